"""What a checklist says of each requirement for each supplier."""

from collections import Counter
from enum import StrEnum

from workbench.results.crosscheck import Basis, ComparisonResult, Side, Status
from workbench.results.stored import Fields, ResultKind, Stored, derived
from workbench.text.counting import counted
from workbench.text.hashing import derived_id


class Requirement(Stored):
    text: str
    """Stands alone: a point has its lead-in."""
    label: str = ""
    """Such as "Article 30(2)(a)", or a spreadsheet's own reference."""
    point: str = ""
    """What it asks for, without a lead-in that it shares with other points. Empty where that is all of `text`."""
    source: Side | None = None
    """None for one that was typed in, or saved."""
    firms: tuple[tuple[str, str], ...] = ()
    cited: tuple[str, ...] = ()
    """Only results of 0.1.0 have these two: the firms that `text` names, and the provisions that it cites."""
    examples: tuple[str, ...] = ()
    """Clauses of the kind that it asks for, which came with it."""


class Outcome(StrEnum):
    """The worst first."""

    CONFLICT = "conflict"
    NOT_CHECKED = "not checked"
    NOTHING_FOUND = "nothing found"
    EVIDENCE_FOUND = "evidence found"
    """The document has words on the point that agree with it. Whether they suffice is the reviewer's to decide."""


class ChecklistCell(Stored):
    document_id: str
    """The document that it quotes first, or else the supplier's first."""
    outcome: Outcome
    explanation: str
    basis: Basis | None = None
    confidence: float | None = None
    quotes: tuple[Side, ...] = ()
    """The evidence or the conflicting words, the deciding ones first."""
    nearest: Side | None = None
    """Where nothing was found, the clause that came closest. It is no evidence."""
    candidates: tuple[Side, ...] = ()
    """The likeliest clauses that are not among `quotes`."""

    @property
    def clauses(self) -> tuple[Side, ...]:
        """All that it shows."""
        return (*self.quotes, *(self.candidates or filter(None, [self.nearest])))


class ChecklistRow(Stored):
    id: str
    """Made of the requirement's label and words, so it is the same when the checklist runs again."""
    requirement: Requirement
    cells: tuple[ChecklistCell, ...]
    """One for each of the checklist's suppliers, in their order."""
    learned_from: tuple[str, ...] = ()
    """The ids of the examples from reviewers' decisions that were used. Their words stay with their documents."""


class Incorporated(Stored):
    """A document that a contract makes part of itself, and that is not among the supplier's."""

    name: str
    clause: Side


class Supplier(Stored):
    name: str
    document_ids: tuple[str, ...]
    missing: tuple[Incorporated, ...] = ()


class Origin(Stored):
    """The saved checklist that was run."""

    name: str
    version: int
    document_id: str | None
    """The document from which its rules were taken."""


def cell_key(row: ChecklistRow, supplier: Supplier) -> str:
    return derived_id("cell", row.id, supplier.name.casefold())


def _summary(checklist: Fields) -> str:
    if checklist["status"] is Status.UNAVAILABLE:
        return f"Nothing was checked. {checklist['reason']}"
    rows, suppliers = checklist["rows"], checklist["suppliers"]
    outcomes = Counter(cell.outcome for row in rows for cell in row.cells)
    tally = ", ".join(f"{outcome}: {outcomes[outcome]}" for outcome in Outcome if outcomes[outcome])
    return f"{counted(len(rows), 'requirement')} against {counted(len(suppliers), 'supplier')} ({tally})."


class Checklist(ComparisonResult):
    result_kind = ResultKind.CHECKLIST

    saved: Origin | None = None
    suppliers: tuple[Supplier, ...] = ()
    rows: tuple[ChecklistRow, ...] = ()
    decided_by_row: bool = False
    """In release 0.1.0, one decision covered a whole row."""
    summary: str = derived(_summary)

    @property
    def cited_ids(self) -> list[str]:
        sources = [row.requirement.source.document_id for row in self.rows if row.requirement.source]
        sources += [self.saved.document_id] if self.saved and self.saved.document_id else []
        return list(dict.fromkeys([*(document.document_id for document in self.documents), *sources]))
