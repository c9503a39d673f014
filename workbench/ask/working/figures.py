"""The figures of tables and sentences, each with the words that say what it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from workbench.ask.working.index import Entry, Indexed, IndexedTable
from workbench.ask.working.query import row_span
from workbench.ask.working.wording import YEAR, Terms, money_terms, terms, without_years, years
from workbench.claims.extraction import Statement
from workbench.documents import Cell, Span
from workbench.results.working import Input, InputKind
from workbench.text.quantities import Quantity, QuantityKind, cell_quantities

# A longer table is a register, whose rows are filtered and not picked by their labels.
LONGEST_TABLE = 400
LONGEST_LABEL = 70
AMOUNTS = (QuantityKind.MONEY, QuantityKind.NUMBER, QuantityKind.PERCENT, QuantityKind.MEASURE, QuantityKind.DURATION)
TOTAL_ROW = re.compile(r"(?i)\W*(?:sub-?\s?|grand\s)?totals?\b")
NOTHING: Terms = frozenset()

# Any sum of money is what something costs.
_COST = terms("cost")
_DATING = terms("year date")
_ASIDE = re.compile(r"\([^()]*\)|\bnote\s+\d+\w?|(?<=[a-z]{3})\d\b", re.IGNORECASE)
_NIL = re.compile(r"[$€£]?\s?[-–—]{1,2}\s?%?")
_CLAUSE_BREAK = re.compile(r"[;,]\s|\s(?:and|but|while|whereas|against|versus|plus|compared\s(?:to|with))\s")
_TABLE_SCALE = re.compile(r"(?i)\b(thousand|million|billion)s?\b")
_SCALE_WORD = re.compile(r"\d\s(thousand|million|billion)\b")
_LOOSE_ENDS = re.compile(r"(?i)^(?:\W+|(?:and|but|the|an?|of|was|is|were|are|at|to|for)\b)+")
_LAST_WORDS = re.compile(r"(?i)(?:[\s,.:;|(]|\b(?:and|the|an?|of|was|is|were|are|at|to|for|be))+$")


@dataclass(frozen=True, eq=False)
class Figure:
    quantity: Quantity
    what: str
    span: Span
    place: Span
    label: Terms
    """What names it: its row's label, or the words of its clause."""
    column: Terms
    """What sets its column apart from the others."""
    beside: Terms
    """What may be said or left out: its section, its row's other cells, the rest of its sentence."""
    setting: Terms
    """What it shares with its neighbours: captions, headings and the document's name."""
    year: int | None
    holder: int
    """Where its table or sentence starts."""
    cell: tuple[int, int] | None = None
    scale: str = ""
    """Such as "million", where its table or its own words say so."""

    @property
    def value(self) -> Decimal:
        return self.quantity.value

    @property
    def terms(self) -> Terms:
        return self.label | self.column | self.beside

    def shares_holder(self, other: "Figure") -> bool:
        return (self.span.reading_id, self.holder) == (other.span.reading_id, other.holder)

    def in_line_with(self, other: "Figure") -> bool:
        """Whether both stand in one row, one column or one sentence."""
        if self.cell and other.cell and self.cell[0] != other.cell[0] and self.cell[1] != other.cell[1]:
            return False
        return self.shares_holder(other)

    def as_input(self) -> Input:
        kind = InputKind.TABLE if self.cell else InputKind.PASSAGE
        return Input(span=self.span, kind=kind, what=self.what, figure=self.place, value=self.value)


def table_figures(table: IndexedTable) -> list[Figure]:
    return table.kept(_listed_figures)


def _listed_figures(table: IndexedTable) -> list[Figure]:
    return list(_table_figures(table)) if len(table.table.rows) <= LONGEST_TABLE else []


def sentence_figures(entry: Entry) -> list[Figure]:
    statement = entry.statement
    amounts = [each for each in statement.quantities if is_amount(each)]
    if statement.values or not amounts:
        return []
    text, named = statement.text, years(statement.text)
    clauses = clauses_around(text, amounts)
    figures = []
    for quantity, clause in zip(amounts, clauses, strict=True):
        alike = [each for each in amounts if (each.kind, each.unit) == (quantity.kind, quantity.unit)]
        own = years(clause) or named
        year = own[0] if len(own) == 1 else None
        if "respectively" in text and len(named) > 1:
            year = named[alike.index(quantity)] if len(alike) == len(named) else None
        scale = _SCALE_WORD.search(quantity.text)
        figures.append(
            Figure(
                quantity=quantity,
                what=str(year) if year and len(named) > 1 else shortened(clause) or statement.heading,
                span=statement.span,
                place=place_of(quantity, statement),
                label=without_years(terms(clause)),
                column=NOTHING,
                beside=without_years(entry.terms) | (_COST if quantity.kind is QuantityKind.MONEY else NOTHING),
                setting=entry.setting,
                year=year,
                holder=statement.span.start,
                scale=scale[1] if scale else "",
            )
        )
    return figures


def is_amount(quantity: Quantity) -> bool:
    return quantity.kind in AMOUNTS and quantity.upper is None and not (quantity.weak or quantity.ambiguous)


def clauses_around(text: str, quantities: list[Quantity]) -> list[str]:
    """For each quantity, the words that are nearer to it than to another, parted at a comma or a conjunction."""
    cuts = [0]
    for left, right in pairwise(quantities):
        pause = _CLAUSE_BREAK.search(text, left.end, right.start)
        cuts.append(pause.start() if pause else left.end)
    cuts.append(len(text))
    return [
        f"{text[start : each.start].rstrip()} {text[each.end : end].lstrip()}"
        for each, start, end in zip(quantities, cuts, cuts[1:], strict=False)
    ]


def place_of(quantity: Quantity, statement: Statement) -> Span:
    """Where a quantity stands in the stored text; the whole statement if it comes from a lead-in."""
    from_end = statement.text[quantity.end :].count(quantity.text)
    at = len(statement.quote)
    for _ in range(from_end + 1):
        at = statement.quote.rfind(quantity.text, 0, max(at, 0))
    start = statement.span.start + at
    return statement.span.model_copy(update={"start": start, "end": start + len(quantity.text)} if at >= 0 else {})


def shortened(words: str) -> str:
    words = " ".join(words.split())
    if len(words) > LONGEST_LABEL:
        words = words[:LONGEST_LABEL].rpartition(" ")[0] + "…"
    return _LAST_WORDS.sub("", _LOOSE_ENDS.sub("", words))


def cell_amount(document: Indexed, cell: Cell, header: str, *, among_amounts: bool = False) -> Quantity | None:
    """The one amount of a cell. A dash is nought, as in accounts.

    Four bare digits are a year only where they could be one, and neither the header nor the column says otherwise.
    """
    text = document.reading.text
    words = cell.slice(text)
    if _NIL.fullmatch(words):
        return Quantity(start=cell.start, end=cell.end, kind=QuantityKind.NUMBER, value=Decimal(0), text=words)
    found = cell_quantities(text, cell.place, header, cell.number, cell.day)
    if found and found[0].kind is QuantityKind.DATE and words.isdecimal() and not cell.day:
        named = terms(header)
        could_be_year = YEAR.fullmatch(words) and not among_amounts and not named & money_terms()
        if not could_be_year and not named & _DATING:
            return found[0].model_copy(update={"kind": QuantityKind.NUMBER, "unit": ""})
    amounts = [each for each in found if is_amount(each)]
    return amounts[0] if len(amounts) == 1 else None


def _table_figures(indexed: IndexedTable) -> Iterator[Figure]:
    table, document = indexed.table, indexed.document
    reading = document.reading
    text = reading.text
    named = [without_years(each) for each in indexed.columns[1:] if each]
    shared = frozenset.intersection(*named) if len(named) > 1 else NOTHING
    setting = shared | indexed.columns[0] | indexed.caption | document.name
    scale = _TABLE_SCALE.search(" ".join((table.name, *table.columns)))
    headers = list(table.columns)
    section = ""
    for r, row in enumerate(table.rows):
        cells = [cell.slice(text) for cell in row]
        if any(cells[1:]) and all(YEAR.fullmatch(words[-4:]) for words in cells[1:] if words) and not cells[0]:
            # A second table, under the first and with years of its own.
            headers, section = cells, ""
            continue
        at = next((c for c, cell in enumerate(row[:2]) if cell.number is None or YEAR.fullmatch(cells[c])), 0)
        name = cells[at]
        amounts = {c: found for c in range(at + 1, len(row)) if (found := cell_amount(document, row[c], headers[c]))}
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
            yield Figure(
                quantity=quantity,
                what=", ".join(filter(None, (shortened(bare) or shortened(section) or "Total", shortened(header)))),
                span=row_span(reading, table, r),
                place=reading.span(quantity.start, quantity.end),
                label=label,
                column=without_years(terms(header)) - shared,
                beside=without_years(beside | (terms(headers[c]) - terms(header) - shared)),
                setting=setting,
                year=dated[0] if len(dated) == 1 else None,
                holder=table.start,
                cell=(r, c),
                scale=scale[1].lower() if scale else "",
            )
        if not name or TOTAL_ROW.match(name):
            section = section if years(section) else ""
