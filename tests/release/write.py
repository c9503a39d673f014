"""At a release, `python -m tests.release.write` keeps its interface, a home and a pack for later ones to be held to."""

import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

from tests.graphs import ACT, DUTY, citing
from tests.release.interface import interface
from workbench import Workbench
from workbench.access.keys import Keys
from workbench.access.members import Members, Role
from workbench.store.database import FILE_NAME

HERE = Path(__file__).parent
CASE = "supplier"


def fill(workbench):
    """Every kind of result, each with a decision, in a signed case."""
    ids = []
    for name, text in {"ACT": ACT, "policy": DUTY.replace("fourteen", "thirty")}.items():
        (workbench.home / f"{name}.md").write_text(text, encoding="utf-8")
        ids.append(workbench.add(workbench.home / f"{name}.md", "law", language="en", case=CASE).id)
    workbench.validate(citing(), case=CASE)
    workbench.verify([DUTY], ids[:1], case=CASE)
    workbench.ask("Who is the competent authority?", case=CASE)
    workbench.cross_check(ids, case=CASE)
    workbench.checklist([DUTY], ids[1:], case=CASE)
    for item in workbench.reviews.items(CASE).items:
        workbench.reviews.decide(CASE, item.id, "accept", "Reviewer A", "Read and agreed.", seen=item.seen)
    workbench.reviews.sign(CASE, "Reviewer A")
    Keys(workbench.database).create("agent", "default")
    Members(workbench.database).admit("audit@example.org", "default", Role.VIEWER)


if __name__ == "__main__":
    folder = HERE / version("claim-workbench")
    folder.mkdir()
    (folder / "interface.txt").write_text("\n".join(sorted(interface())) + "\n")
    with tempfile.TemporaryDirectory() as home:
        with Workbench(home) as opened:
            fill(opened)
            opened.reviews.export(CASE, folder / "pack.zip")
        with zipfile.ZipFile(folder / "home.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(Path(home, FILE_NAME), FILE_NAME)
