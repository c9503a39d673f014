"""The demo case: a fictional bank's cloud outsourcing, with sample graphs and a memo. Nothing here downloads."""

import json
from contextlib import suppress
from datetime import date

from workbench.documents import Record
from workbench.engine import Workbench
from workbench.errors import NotFoundError
from workbench.library.cases import Case
from workbench.library.versions import today
from workbench.models.download import find
from workbench.progress import Progress, silent
from workbench.results.crosscheck import Comparing, Status
from workbench.results.stored import ResultKind
from workbench.site import SITE

CASE = "demo"
SAMPLES = SITE / "sample_graphs"
DOCUMENTS = SAMPLES / "documents"

LOOKUP = "How quickly must a security incident be reported?"
SUM = "What is the total annual cost of the Material arrangements?"
RULE = "Does Nimbrel's cyber liability cover meet the policy?"
FILTER = "Which arrangements have a residual risk of 15 or higher?"
QUESTIONS = (LOOKUP, SUM, RULE, FILTER)
# The policy's required contract terms, and the document that is to meet them.
REQUIREMENTS, CONTRACT = "outsourcing-policy:cl_3", "cloud-agreement"


class Sample(Record):
    title: str
    graph: str
    answer: str | None


def samples() -> list[Sample]:
    """Each sample graph, with the prose answer that lies beside it."""
    found = []
    for path in sorted(SAMPLES.glob("*.json")):
        graph, prose = path.read_text(encoding="utf-8"), path.with_suffix(".md")
        answer = prose.read_text(encoding="utf-8") if prose.exists() else None
        found.append(Sample(title=json.loads(graph)["title"], graph=graph, answer=answer))
    return found


def memo() -> str:
    """A memo on the demo's documents, with a wrong deadline, a wrong clause, a misquote and an invented fact."""
    return (SAMPLES / "memo.md").read_text(encoding="utf-8")


def fill(workbench: Workbench) -> Case:
    """Add the demo's documents and check its graphs, which needs no model. A filled demo is left as it is."""
    case = workbench.cases.start(CASE)
    if case.signed_at or len(workbench.results.all(case, ResultKind.GRAPH)) >= len(samples()):
        return case
    workbench.reviews.describe(CASE, "Cloud outsourcing to Nimbrel", "Compliance")
    for name in ("cloud-agreement.md", "audit-summary.md", "risk-register.csv"):
        workbench.add(DOCUMENTS / name, language="en", case=CASE)
    workbench.add(DOCUMENTS / "legal-opinion.md", language="en", case=CASE, restricted=True)
    for name, first_day, last_day in (
        ("outsourcing-policy-2023.md", date(2023, 1, 1), date(2024, 12, 31)),
        ("outsourcing-policy.md", date(2025, 1, 1), None),
    ):
        version = workbench.add(
            DOCUMENTS / name,
            name="outsourcing-policy",
            language="en",
            case=CASE,
            valid_from=first_day,
            valid_to=last_day,
        )
        workbench.upkeep.confirm_edition(version, "Policy owner")
    for sample in reversed(samples()):  # Results are listed newest first.
        workbench.validate(sample.graph, sample.answer, case=CASE)
    return case


def cross_check(workbench: Workbench, progress: Progress = silent) -> str | None:
    """Cross-check the filled demo and run its checklist, once. Where that cannot be done yet, says why."""
    case = workbench.cases.get(CASE)
    documents = [d for d in workbench.catalogue.scope(case, None, today()) if d.case == CASE]
    if case.signed_at or len(documents) < 2 or _has_run(workbench, case, ResultKind.CROSS_CHECK):
        return None
    if missing := [name for name in comparing_models(workbench) if find(name) is None]:
        return (
            f"The demo’s cross-check awaits a download of {', '.join(dict.fromkeys(missing))}. "
            "Start it on the Cross-check page, or run “workbench models” and then “workbench demo” again."
        )
    check = workbench.cross_check([document.id for document in documents], case=CASE, progress=progress)
    if check.status is Status.UNAVAILABLE:
        return f"The demo’s cross-check could not run. {check.reason}"
    contracts = [document.id for document in documents if document.name == CONTRACT]
    if contracts and not _has_run(workbench, case, ResultKind.CHECKLIST):
        with suppress(NotFoundError):  # The reviewer may have removed or restricted the policy.
            workbench.checklist(REQUIREMENTS, contracts, case=CASE, progress=progress)
    return None


def _has_run(workbench: Workbench, case: Case, kind: ResultKind) -> bool:
    results = workbench.results
    return any(r.blanked or results.body(r, Comparing).status is Status.COMPLETED for r in results.all(case, kind))


def comparing_models(workbench: Workbench) -> tuple[str, ...]:
    """All that a cross-check or a checklist may load."""
    models = workbench.settings.models
    return models.embedder, models.reranker, models.nli
