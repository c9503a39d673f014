"""The demo case: a fictional bank's cloud outsourcing, and sample graphs about it. It needs no network."""

import json
from datetime import date

from workbench.documents import Record
from workbench.engine import Workbench
from workbench.library.cases import Case
from workbench.site import SITE

CASE = "demo"
SAMPLES = SITE / "sample_graphs"
DOCUMENTS = SAMPLES / "documents"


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


def fill(workbench: Workbench) -> Case:
    """Add the demo's documents and check its graphs. A demo that is filled already is left as it is."""
    case = workbench.cases.start(CASE)
    if case.signed_at or len(workbench.results.all(case)) >= len(samples()):
        return case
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
