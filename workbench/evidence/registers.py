"""A table as columns of words and figures, which Ask filters and the cross-check holds against another table's."""

from dataclasses import dataclass
from functools import cached_property

from workbench.claims.document import statements_at
from workbench.documents import Cell, Reading, Table
from workbench.text.quantities import Quantity, QuantityKind, cell_quantities
from workbench.text.quantities.scales import Scale

FIRST_YEAR, LAST_YEAR = 1800, 2099


@dataclass(eq=False)
class Column:
    reading: Reading
    table: Table
    index: int
    rows: list[int]
    """Those of the table that take part."""

    @cached_property
    def name(self) -> str:
        return self.table.columns[self.index].replace("_", " ")

    @cached_property
    def cells(self) -> dict[int, Cell]:
        return {row: self.table.rows[row][self.index] for row in self.rows}

    @cached_property
    def texts(self) -> dict[int, str]:
        return {row: cell.slice(self.reading.text) for row, cell in self.cells.items()}

    @cached_property
    def figures(self) -> dict[int, Quantity]:
        """At their full value, for the cells that hold little but a figure."""
        found = {row: figure for row in self.rows if (figure := self.figure(row))}
        # Four bare digits read as a year, which they are only where the whole column could be years.
        dates = {row: each for row, each in found.items() if each.kind is QuantityKind.DATE}
        bare = {row: each.value for row, each in dates.items() if each.value == self.cells[row].number}
        if len(dates) < len(found) or not all(FIRST_YEAR <= value <= LAST_YEAR for value in bare.values()):
            found |= {row: found[row].model_copy(update={"kind": QuantityKind.NUMBER, "unit": ""}) for row in bare}
        return found

    def figure(self, row: int) -> Quantity | None:
        """As the cell reads without the rest of its column."""
        cell = self.cells[row]
        inside = cell_quantities(self.reading.text, cell.place, self.name, cell.number, cell.day, self.scale(row))
        return next((each for each in inside if 2 * len(each.text) > cell.end - cell.start), None)

    @cached_property
    def keys(self) -> dict[str, int]:
        """Its rows by their value, where that is a word or a code that no other row has."""
        filled = [(text.casefold(), row) for row, text in self.texts.items() if text]
        return rows if len(rows := dict(filled)) == len(filled) and not self.figures else {}

    def scale(self, row: int) -> Scale | None:
        """Such as millions, where a header, a row's label or the table's caption says so."""
        values = (value for said in statements_at(self.reading, self.cells[row].place) for value in said.values)
        return next((value.scale for value in values if value.column == self.table.columns[self.index]), None)
