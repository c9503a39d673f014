"""What a checklist says of each requirement in each document."""

from collections import Counter
from enum import StrEnum

from workbench.results.crosscheck import Basis, Comparing, Side, Status
from workbench.results.stored import Fields, ResultKind, Stored, derived
from workbench.text.counting import counted


class Requirement(Stored):
    text: str
    """Stands alone: a point has its lead-in."""
    label: str = ""
    """Such as "Article 30(2)(a)", or a spreadsheet's own reference."""
    point: str = ""
    """What it asks for, without a lead-in that it shares with other points. Empty where that is all of `text`."""
    source: Side | None = None
    """None for one that was typed in."""
    firms: tuple[tuple[str, str], ...] = ()
    """Each word for a firm in `text`, such as "the Bank", with the name that its own document gives that firm."""
    cited: tuple[str, ...] = ()
    """What it refers to in its own document: an article's title, or a paragraph's first sentence."""


class Outcome(StrEnum):
    """The worst first."""

    CONFLICT = "conflict"
    NOT_CHECKED = "not checked"
    NOTHING_FOUND = "nothing found"
    EVIDENCE_FOUND = "evidence found"
    """The document has words on the point that agree with it. Whether they suffice is the reviewer's to decide."""


class ChecklistCell(Stored):
    document_id: str
    outcome: Outcome
    explanation: str
    basis: Basis | None = None
    confidence: float | None = None
    quotes: tuple[Side, ...] = ()
    """The evidence or the conflicting words, the strongest first."""
    nearest: Side | None = None
    """Where nothing was found, the statement that came closest. It is no evidence."""


class ChecklistRow(Stored):
    id: str
    """Made of the requirement's label and words, so it is the same when the checklist runs again."""
    requirement: Requirement
    cells: tuple[ChecklistCell, ...]
    """One for each of the checklist's documents, in their order."""


def _summary(checklist: Fields) -> str:
    if checklist["status"] is Status.UNAVAILABLE:
        return f"Nothing was checked. {checklist['reason']}"
    rows, documents = checklist["rows"], checklist["documents"]
    outcomes = Counter(cell.outcome for row in rows for cell in row.cells)
    tally = ", ".join(f"{outcome}: {outcomes[outcome]}" for outcome in Outcome if outcomes[outcome])
    return f"{counted(len(rows), 'requirement')} against {counted(len(documents), 'document')} ({tally})."


class Checklist(Comparing):
    result_kind = ResultKind.CHECKLIST

    rows: tuple[ChecklistRow, ...] = ()
    summary: str = derived(_summary)

    @property
    def cited_ids(self) -> list[str]:
        sources = [row.requirement.source.document_id for row in self.rows if row.requirement.source]
        return list(dict.fromkeys([*(document.document_id for document in self.documents), *sources]))
