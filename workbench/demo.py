"""The demo case: a fictional bank's cloud outsourcing, with sample graphs and a memo. Nothing here downloads."""

import json
import re
import threading
from contextlib import suppress
from datetime import date
from itertools import count

from workbench.documents import Record
from workbench.engine import Workbench
from workbench.errors import NotFoundError
from workbench.graph.replies import as_reply
from workbench.library.cases import Case
from workbench.library.versions import today
from workbench.models.download import find
from workbench.progress import Progress, silent
from workbench.results.crosscheck import ComparisonResult, Status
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
# The policy's required contract terms, and the document that is to meet them, with its supplier.
REQUIREMENTS, CONTRACT, SUPPLIER = "outsourcing-policy:cl_3", "cloud-agreement", "Nimbrel"
REGISTER = "risk-register"

_COPY = re.compile(rf"{CASE}(?: copy \d+)?")
_TAKEN = "demo.taken"
_taking = threading.Lock()


class Sample(Record):
    title: str
    graph: str
    answer: str | None

    @property
    def reply(self) -> str:
        return as_reply(self.graph, self.answer)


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


def is_demo(case_name: str | None) -> bool:
    return _COPY.fullmatch(case_name or "") is not None


def fresh_copy(workbench: Workbench) -> Case:
    """A filled demo that no other visitor has been given, and in which nothing is decided."""
    with _taking:
        names = (f"{CASE} copy {number}" if number > 1 else CASE for number in count(1))
        case = workbench.cases.start(next(name for name in names if _is_free(workbench, name)))
        workbench.cases.keep_draft(case, _TAKEN, "yes")
    return fill(workbench, case.name or CASE)


def _is_free(workbench: Workbench, name: str) -> bool:
    if (case := workbench.cases.find(name)) is None:
        return True
    overview = workbench.reviews.overview(name)
    return not (case.signed_at or workbench.cases.draft(case, _TAKEN) or overview.undecided < overview.total)


def fill(workbench: Workbench, case_name: str = CASE) -> Case:
    """Add the demo's documents and check its graphs, which needs no model. A filled demo is left as it is."""
    case = workbench.cases.start(case_name)
    if case.signed_at or len(workbench.results.all(case, ResultKind.GRAPH)) >= len(samples()):
        return case
    workbench.reviews.describe(case_name, "Cloud outsourcing to Nimbrel", "Compliance")
    for name in ("cloud-agreement.md", "audit-summary.md", "risk-register.csv"):
        workbench.add(DOCUMENTS / name, language="en", case=case_name)
    workbench.add(DOCUMENTS / "legal-opinion.md", language="en", case=case_name, restricted=True)
    for name, first_day, last_day in (
        ("outsourcing-policy-2023.md", date(2023, 1, 1), date(2024, 12, 31)),
        ("outsourcing-policy.md", date(2025, 1, 1), None),
    ):
        version = workbench.add(
            DOCUMENTS / name,
            name="outsourcing-policy",
            language="en",
            case=case_name,
            valid_from=first_day,
            valid_to=last_day,
        )
        workbench.upkeep.confirm_edition(version, "Policy owner")
    for sample in reversed(samples()):  # Results are listed newest first.
        workbench.validate(sample.graph, sample.answer, case=case_name)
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
            workbench.checklist(REQUIREMENTS, suppliers={SUPPLIER: contracts}, case=CASE, progress=progress)
    return None


def _has_run(workbench: Workbench, case: Case, kind: ResultKind) -> bool:
    results = workbench.results
    return any(
        r.blanked or results.body(r, ComparisonResult).status is Status.COMPLETED for r in results.all(case, kind)
    )


def comparing_models(workbench: Workbench) -> tuple[str, ...]:
    """All that a cross-check or a checklist may load."""
    models = workbench.settings.models
    return models.embedder, models.question_embedder, models.reranker, models.nli


def tour_models(workbench: Workbench) -> tuple[str, ...]:
    """All that the tour's checks and its question may load."""
    return *comparing_models(workbench), workbench.settings.models.answer_reader
