"""A checklist with the reviewer's decisions beside the machine's outcomes, over one case or many."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from workbench.library.results import Result
from workbench.results.checklist import Checklist, ChecklistCell, ChecklistRow, Supplier, cell_key
from workbench.review.records import Action, Decision, Item


class Standing(StrEnum):
    """Her decision where there is one, and else the machine's outcome. The worst first."""

    GAP = "Gap"
    CONFLICT = "Conflict"
    PARTLY = "Partly"
    NOTHING_FOUND = "Nothing found"
    NOT_CHECKED = "Not checked"
    EVIDENCE_FOUND = "Evidence found"
    MET = "Met"
    NOT_APPLICABLE = "Not applicable"


_DECIDED = {
    Action.REJECT: Standing.GAP,
    Action.PARTLY: Standing.PARTLY,
    Action.ACCEPT: Standing.MET,
    Action.NOT_APPLICABLE: Standing.NOT_APPLICABLE,
}
# For ordering suppliers. A possible conflict counts as a gap, and what is unknown as half of one.
_WEIGHTS = {
    Standing.GAP: 2,
    Standing.CONFLICT: 2,
    Standing.PARTLY: 1,
    Standing.NOTHING_FOUND: 1,
    Standing.NOT_CHECKED: 1,
}


@dataclass(frozen=True)
class GridCell:
    key: str
    """Of its item. Where one decision covered the row, all its cells have that item."""
    row: ChecklistRow
    found: ChecklistCell
    item: Item | None
    by_row: bool

    @property
    def decision(self) -> Decision | None:
        return self.item.decision if self.item else None

    @property
    def is_decided(self) -> bool:
        return not self.by_row and self.decision is not None and self.decision.action in _DECIDED

    @property
    def standing(self) -> Standing:
        if self.decision and self.is_decided:
            return _DECIDED[self.decision.action]
        return Standing(self.found.outcome.capitalize())

    @property
    def stale(self) -> list[str]:
        return [why.message for why in self.item.stale] if self.item else []


@dataclass(frozen=True)
class GridColumn:
    """One supplier in one run."""

    result: Result
    checklist: Checklist
    supplier: Supplier
    cells: Mapping[str, GridCell]
    """By the id of their row."""

    @cached_property
    def tally(self) -> Counter[Standing]:
        return Counter(cell.standing for cell in self.cells.values())

    @property
    def weight(self) -> tuple[int, ...]:
        total = sum(weight * self.tally[standing] for standing, weight in _WEIGHTS.items())
        return total, *(self.tally[standing] for standing in _WEIGHTS)

    @property
    def why(self) -> str:
        """Such as "Gap: 2; conflict: 1"."""
        said = "; ".join(f"{standing}: {self.tally[standing]}" for standing in _WEIGHTS if self.tally[standing])
        return said.capitalize() or "No open point"


@dataclass(frozen=True)
class Grid:
    columns: Sequence[GridColumn]
    """The worst first."""

    @classmethod
    def of(cls, runs: Sequence[tuple[Result, Checklist, Mapping[str, Item]]]) -> "Grid":
        columns = [column for run in runs for column in _columns(*run)]
        return cls(sorted(columns, key=lambda column: column.weight, reverse=True))

    @cached_property
    def rows(self) -> dict[str, ChecklistRow]:
        return {id_: cell.row for column in self.columns for id_, cell in column.cells.items()}

    def number(self, row_id: str) -> int:
        return list(self.rows).index(row_id) + 1

    def label(self, row_id: str) -> str:
        return " · ".join(filter(None, (f"No. {self.number(row_id)}", self.rows[row_id].requirement.label)))


def _columns(result: Result, checklist: Checklist, items: Mapping[str, Item]) -> Iterator[GridColumn]:
    by_row = checklist.decided_by_row
    for at, supplier in enumerate(checklist.suppliers):
        keys = {row.id: row.id if by_row else cell_key(row, supplier) for row in checklist.rows}
        cells = {r.id: GridCell(keys[r.id], r, r.cells[at], items.get(keys[r.id]), by_row) for r in checklist.rows}
        yield GridColumn(result, checklist, supplier, cells)
