"""The figures of tables and sentences, each with the words that say what it is."""

import re
from dataclasses import dataclass
from decimal import Decimal

from workbench.ask.steps import TOTAL_ROW, clauses_around, input_of, is_amount, shortened
from workbench.ask.tables.index import Entry, IndexedTable
from workbench.ask.tables.query import row_span
from workbench.ask.tables.wording import MONEY, YEAR, Terms, terms, without_years, years
from workbench.documents import Cell, Reading
from workbench.results.working import Input, InputKind
from workbench.text.quantities import Quantity, QuantityKind, cell_quantities

# A longer table is a register, whose rows are filtered and not picked by their labels.
LONGEST_TABLE = 400

_DATING = terms("year date")
_ASIDE = re.compile(r"\([^()]*\)|\bnote\s+\d+\w?|(?<=[a-z]{3})\d\b", re.IGNORECASE)
_NIL = re.compile(r"[$€£]?\s?[-–—]{1,2}\s?%?")
_TABLE_SCALE = re.compile(r"(?i)\b(thousand|million|billion)s?\b")


@dataclass(frozen=True, eq=False)
class Figure:
    quantity: Quantity
    source: Input
    label: Terms
    """What names it: its row's label, or the words of its clause."""
    beside: Terms
    """What may be said or left out: its section, its row's other cells, the rest of its sentence."""
    setting: Terms
    """What it shares with its neighbours: captions, headings and the document's name."""
    year: int | None
    holder: object
    """Its table or its sentence."""
    column: Terms = frozenset()
    """What sets its column apart from the others."""
    cell: tuple[int, int] | None = None
    scale: str = ""
    """Such as "million", where its table says so."""

    @property
    def value(self) -> Decimal:
        return self.quantity.value

    @property
    def terms(self) -> Terms:
        return self.label | self.column | self.beside

    def in_line_with(self, other: "Figure") -> bool:
        """Whether both stand in one row, one column or one sentence."""
        in_line = not (self.cell and other.cell) or self.cell[0] == other.cell[0] or self.cell[1] == other.cell[1]
        return in_line and self.holder is other.holder


def sentence_figures(entry: Entry) -> list[Figure]:
    """Empty for a sentence about several years, whose figures cannot be told apart."""
    statement, named = entry.statement, years(entry.statement.text)
    amounts = [each for each in statement.quantities if is_amount(each) and not statement.values and not named[1:]]
    return [
        Figure(
            quantity=quantity,
            source=input_of(statement, quantity, shortened(clause) or statement.heading),
            label=without_years(terms(clause)),
            beside=without_years(entry.terms | terms("cost" if quantity.kind is QuantityKind.MONEY else "")),
            setting=entry.setting,
            year=named[0] if named else None,
            holder=entry,
        )
        for quantity, clause in zip(amounts, clauses_around(statement.text, amounts), strict=True)
    ]


def cell_amount(reading: Reading, cell: Cell, header: str, *, among_amounts: bool = False) -> Quantity | None:
    """The one amount of a cell. A dash is nought, as in accounts.

    Four bare digits are a year only where they could be one, and neither the header nor the column says otherwise.
    """
    text = reading.text
    words = cell.slice(text)
    if _NIL.fullmatch(words):
        return Quantity(start=cell.start, end=cell.end, kind=QuantityKind.NUMBER, value=Decimal(0), text=words)
    found = cell_quantities(text, cell.place, header, cell.number, cell.day)
    if found and found[0].kind is QuantityKind.DATE and words.isdecimal() and not cell.day:
        named = terms(header)
        could_be_year = YEAR.fullmatch(words) and not among_amounts and not named & MONEY
        if not could_be_year and not named & _DATING:
            return found[0].model_copy(update={"kind": QuantityKind.NUMBER, "unit": ""})
    amounts = [each for each in found if is_amount(each)]
    return amounts[0] if len(amounts) == 1 else None


def table_figures(indexed: IndexedTable) -> list[Figure]:
    table, document = indexed.table, indexed.document
    reading = document.reading
    text = reading.text
    named = [without_years(terms(each)) for each in table.columns[1:] if terms(each)]
    shared = frozenset.intersection(*named) if len(named) > 1 else frozenset()
    setting = shared | terms(table.columns[0]) | indexed.caption | document.name
    scale = _TABLE_SCALE.search(" ".join((table.name, *table.columns)))
    headers = list(table.columns)
    section, figures = "", []
    for r, row in enumerate(table.rows if len(table.rows) <= LONGEST_TABLE else ()):
        cells = [cell.slice(text) for cell in row]
        if any(cells[1:]) and all(YEAR.fullmatch(words[-4:]) for words in cells[1:] if words) and not cells[0]:
            # A second table, under the first and with years of its own.
            headers, section = cells, ""
            continue
        at = next((c for c, cell in enumerate(row[:2]) if cell.number is None or YEAR.fullmatch(cells[c])), 0)
        name = cells[at]
        amounts = {c: found for c in range(at + 1, len(row)) if (found := cell_amount(reading, row[c], headers[c]))}
        if not amounts:
            section = name if not any(cells[1:]) else section
            continue
        bare = _ASIDE.sub(" ", name)
        label = without_years(terms(bare) or terms(name or "total"))
        others = " ".join(words for c, words in enumerate(cells) if row[c].number is None)
        beside = terms(f"{section} {others}") - label
        for c, quantity in amounts.items():
            dated = years(headers[c]) or years(name) or years(section) or years(headers[0])
            header = _ASIDE.sub(" ", headers[c])
            what = ", ".join(filter(None, (shortened(bare) or shortened(section) or "Total", shortened(header))))
            span, place = row_span(reading, table, r), reading.span(quantity.start, quantity.end)
            figure = Figure(
                quantity=quantity,
                source=Input(span=span, kind=InputKind.TABLE, what=what, figure=place, value=quantity.value),
                label=label,
                column=without_years(terms(header)) - shared,
                beside=without_years(beside | (terms(headers[c]) - terms(header) - shared)),
                setting=setting,
                year=dated[0] if len(dated) == 1 else None,
                holder=indexed,
                cell=(r, c),
                scale=scale[1].lower() if scale else "",
            )
            figures.append(figure)
        if not name or TOTAL_ROW.match(name):
            section = section if years(section) else ""
    return figures
