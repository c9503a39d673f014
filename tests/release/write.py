"""At a release, `make release` keeps its interface, a home, a pack and what the home's case showed."""

import json
import shutil
import sys
import tempfile
import tomllib
import zipfile
from importlib.metadata import version
from itertools import cycle
from pathlib import Path

from tests.graphs import ACT, DUTY, citing
from tests.no_models import ABSENT
from tests.release.interface import ROOT, promised
from workbench import Workbench, demo
from workbench.access.keys import Keys
from workbench.access.members import Members, Role
from workbench.requests import Rule
from workbench.results.own_finding import OwnFinding
from workbench.settings import Settings
from workbench.settings.models import ModelSettings
from workbench.store.database import FILE_NAME

HERE = Path(__file__).parent
CASE = "supplier"


def run_checks(workbench):
    """Every kind of result, with proof steps, leads, revisions and checks that could not run."""

    def add_act(text):
        (workbench.home / "ACT.md").write_text(text, encoding="utf-8")
        return workbench.add(workbench.home / "ACT.md", "law", language="en", case=CASE).id

    names = ("outsourcing-policy.md", "cloud-agreement.md", "audit-summary.md", "risk-register.csv")
    policy, agreement, audit, register = (
        workbench.add(demo.DOCUMENTS / name, language="en", case=CASE).id for name in names
    )
    act = add_act(ACT)
    review, misquotes = (workbench.validate(s.graph, s.answer, case=CASE) for s in demo.samples()[:2])
    results = [review, misquotes, workbench.check_support(review.id, case=CASE)]
    results += [workbench.validate(citing(), case=CASE), workbench.verify([DUTY], [act], case=CASE)]
    results += [workbench.verify(demo.memo(), [agreement, audit], case=CASE)]
    results += [workbench.ask(question, [policy, agreement, register], case=CASE) for question in demo.QUESTIONS]
    results += [workbench.ask("Who designed the bank's logo?", [agreement], case=CASE, top_k=2)]
    results += [workbench.cross_check([policy, agreement, audit], case=CASE)]
    results += [workbench.checklist(demo.REQUIREMENTS, [agreement, audit], case=CASE)]
    saved = workbench.checklists.save("Cloud rules", [Rule(text="The supplier must report incidents.")])
    results += [workbench.checklist(saved.name, suppliers={"Nimbrel": [agreement, audit]}, case=CASE)]
    bound = next(node.span for node in review.nodes if node.span)
    own = workbench.reviews.write_finding(CASE, "This clause needs a second look.", "low", [bound], "Reviewer A")
    results += [workbench.results.body(workbench.results.get(own.result_id), OwnFinding)]

    absent = {name: ABSENT for name, value in ModelSettings() if isinstance(value, str)}
    with Workbench(workbench.home, settings=Settings(models=ModelSettings(offline=True, **absent))) as bare:
        results += [bare.ask("Who may inspect the premises?", [agreement], case=CASE)]
        results += [bare.verify(["The Supplier screens its personnel."], [agreement], case=CASE)]
        results += [bare.cross_check([agreement, register], case=CASE)]

    decide_all(workbench)
    add_act(ACT.replace("fourteen", "ten"))
    revision = workbench.reviews.recheck(results[3].id)
    return [*results, workbench.results.body(revision.after, type(results[3]))]


def decide_all(workbench):
    items = workbench.reviews.items(CASE, size=1000).items
    for item, turn in zip(items, cycle((0, 1, 0, 2))):
        action = item.choices[turn].action
        workbench.reviews.decide(CASE, item.id, action, "Reviewer A", f"Note on {item.label}.", seen=item.seen)


def shown(workbench):
    """What a reviewer sees of each item."""
    details = (workbench.reviews.detail(CASE, item.id) for item in workbench.reviews.items(CASE, size=1000).items)
    return [
        detail.item.model_dump(mode="json", include={"id", "result_id", "label", "text", "outcome", "ceiling", "state"})
        | detail.model_dump(mode="json", include={"because", "suggestion"})
        | {"note": detail.item.decision and detail.item.decision.note}
        | {"quotes": [[excerpt.role, excerpt.where, excerpt.text] for excerpt in detail.excerpts]}
        for detail in details
    ]


def write(folder):
    (folder / "interface.txt").write_text("\n".join(sorted(promised())) + "\n")
    with tempfile.TemporaryDirectory() as home:
        with Workbench(home) as workbench:
            results = {result.id: result.model_dump(mode="json") for result in run_checks(workbench)}
            workbench.reviews.conclude(CASE, "approved", "Reviewer A", "The gaps are known.")
            workbench.reviews.sign(CASE, "Reviewer B")
            Keys(workbench.database).create("agent", "default")
            Members(workbench.database).admit("audit@example.org", "default", Role.VIEWER)
            workbench.reviews.export(CASE, folder / "pack.zip")
            seen = {"results": results, "items": shown(workbench)}
        with zipfile.ZipFile(folder / "home.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(Path(home, FILE_NAME), FILE_NAME)
    with zipfile.ZipFile(folder / "shown.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("shown.json", json.dumps(seen, indent=1, ensure_ascii=False))


def main():
    release = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    if version("claim-workbench") != release:  # The pack and the signature record the installed version.
        sys.exit(f"Release {release} is not the one installed. `make release` installs it first.")
    if (HERE / release).exists():
        sys.exit(f"{HERE / release} is there already. Raise the version in pyproject.toml.")
    with tempfile.TemporaryDirectory() as folder:  # A run that fails leaves nothing behind.
        write(Path(folder))
        shutil.copytree(folder, HERE / release)


if __name__ == "__main__":
    main()
