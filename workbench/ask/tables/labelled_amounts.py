"""The figures of tables and sentences, each with the words that say what it is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from workbench.ask.steps import LONGEST_TABLE, TOTAL_ROW, clauses_around, input_of, is_amount, shortened
from workbench.ask.tables.query import row_span
from workbench.ask.tables.wording import YEAR, Terms, name_terms, terms, without_years, years
from workbench.documents import Cell, Reading, Table
from workbench.evidence import Clause, Finder
from workbench.results.working import Input, InputKind
from workbench.text.quantities import Quantity, QuantityKind, cell_quantities

# Of the clauses that share most words with a question, this many are read for figures.
MOST_CLAUSES = 100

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


def figures_near(subject: str, readings: Sequence[Reading], finder: Finder) -> list[Figure]:
    """Those of the sentences that share words with the subject."""
    index = finder.clauses(readings)
    scores = index.keywords.match(subject).scores
    rows = np.flatnonzero(scores)
    located = map(index.locate, rows[np.argsort(-scores[rows], kind="stable")[:MOST_CLAUSES]].tolist())
    return [figure for at, clause in located for figure in _sentence_figures(clause, readings[at])]


def _sentence_figures(clause: Clause, reading: Reading) -> list[Figure]:
    """Empty for a sentence about several years, whose figures cannot be told apart."""
    named = years(clause.text)
    amounts = [] if clause.cells or named[1:] else [each for each in clause.quantities if is_amount(each)]
    headings = clause.statement.headings if clause.statement else ()
    return [
        Figure(
            quantity=quantity,
            source=input_of(clause, quantity, shortened(words) or clause.heading),
            label=without_years(terms(words)),
            beside=without_years(terms(clause.text) | terms("cost" if quantity.kind is QuantityKind.MONEY else "")),
            setting=terms(" ".join([clause.heading, *headings])) | name_terms(reading),
            year=named[0] if named else None,
            holder=clause,
        )
        for quantity, words in zip(amounts, clauses_around(clause.text, amounts), strict=False)
    ]


def _cell_amount(text: str, cell: Cell, header: str) -> Quantity | None:
    """In the table's own scale, in which accounts are discussed. A dash is nought there."""
    if _NIL.fullmatch(words := cell.slice(text)):
        return Quantity(start=cell.start, end=cell.end, kind=QuantityKind.NUMBER, value=Decimal(0), text=words)
    amounts = [each for each in cell_quantities(text, cell.place, header, cell.number, cell.day) if is_amount(each)]
    if not amounts and cell.number and not YEAR.fullmatch(words) and len(words) == 4 and words.isdecimal():
        return Quantity(start=cell.start, end=cell.end, kind=QuantityKind.NUMBER, value=cell.number, text=words)
    return amounts[0] if len(amounts) == 1 else None


def table_figures(reading: Reading, table: Table, caption: Terms) -> list[Figure]:
    text = reading.text
    named = [without_years(terms(each)) for each in table.columns[1:] if terms(each)]
    shared = frozenset.intersection(*named) if len(named) > 1 else frozenset()
    setting = shared | terms(table.columns[0]) | caption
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
        amounts = {c: found for c in range(at + 1, len(row)) if (found := _cell_amount(text, row[c], headers[c]))}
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
                holder=table,
                cell=(r, c),
                scale=scale[1].lower() if scale else "",
            )
            figures.append(figure)
        if not name or TOTAL_ROW.match(name):
            section = section if years(section) else ""
    return figures
