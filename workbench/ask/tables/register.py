"""A table seen as a list of like things, whose columns hold amounts, dates, answers or words."""

import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property

from workbench.ask.steps import TOTAL_ROW
from workbench.ask.tables.index import IndexedTable
from workbench.ask.tables.labelled_amounts import cell_amount
from workbench.ask.tables.query import row_span
from workbench.ask.tables.wording import FILLER, YEAR, Terms, spelt_out, term, terms
from workbench.documents import Reading
from workbench.evidence import registers
from workbench.results.working import Input, InputKind
from workbench.text.quantities import Quantity, QuantityKind

WORD = re.compile(r"(?:[Nn]on-)?[^\W_]+(?:[-/.][0-9]+)*(?:(?<=n)['’]t)?")
YES = frozenset({"yes", "y", "true", "✓", "x"})
_ABSENT = re.compile(r"(?i)[-–—]*|no?|false|n/?a|nil|tb[cd]|missing|(?:none|never|not?)\b.*")
_DENIED, _PREFIXED = re.compile(r"(?i)^not (?:yet )?([a-z]+)$"), re.compile(r"(?i)^un([a-z]+)$")
_IDENTIFIER = re.compile(r"\S*\d\S*")
_PLAIN_NOUNS = re.compile(r"(?i)(?!total|average|sum\b)[a-z]{2,}(?: [a-z]+){0,3}")
# A cell of more words is a remark, in which a word may stand for any reason.
LONGEST_VALUE = 8


class UnclearError(Exception):
    """A question fits a register in more than one way, or asks what its cells cannot tell."""


class Holds(Enum):
    AMOUNTS = auto()
    DATES = auto()
    ANSWERS = auto()
    """Yes or no."""
    WORDS = auto()


def key_of(word: str) -> str | None:
    """A word as it is matched with a cell's. In capitals, "US" and "IT" are values and not filler."""
    if word.lower() in FILLER and not (word.isupper() and word != "I"):
        return None
    return term(spelt_out(word)) if word.replace("-", "").isalpha() else word.lower()


@dataclass(eq=False)
class Column(registers.Column):
    """With what a question may ask of it."""

    @property
    def measure(self) -> str:
        """Its name after "the total": "annual cost" reads well there, and "2024" or "cost (EUR)" does not."""
        name = re.sub(rf"(?i),?\s?[\s(\[](?:in\s)?(?:{re.escape(self.unit) or '(?!)'}|[$€£])[)\]]?$", "", self.name)
        if not _PLAIN_NOUNS.fullmatch(name):
            return f"of “{name}”"
        return name.lower() if name.istitle() or name[1:].islower() else name

    @property
    def unit(self) -> str:
        return self.like.unit if self.like else ""

    @cached_property
    def terms(self) -> Terms:
        return terms(self.name)

    @cached_property
    def filled(self) -> set[int]:
        """The rows whose cell is neither empty nor a word for that, such as "n/a"."""
        return {row for row, text in self.texts.items() if not _ABSENT.fullmatch(text)}

    @cached_property
    def quantities(self) -> dict[int, Quantity]:
        """In the table's own scale. Empty unless every cell that is filled has one."""
        found = {}
        mixed = any(cell.number and not YEAR.fullmatch(self.texts[row]) for row, cell in self.cells.items())
        for row, cell in self.cells.items():
            if row not in self.filled:
                continue
            if cell.day:
                found[row] = self.figures[row]
            elif amount := cell_amount(self.reading, cell, self.name, among_amounts=mixed):
                found[row] = amount
            else:
                return {}
        return found if len({each.kind is QuantityKind.DATE for each in found.values()}) == 1 else {}

    @cached_property
    def like(self) -> Quantity | None:
        """A cell that shows the column's unit."""
        listed = list(self.quantities.values())
        return next((each for each in listed if each.unit), listed[0] if listed else None)

    @cached_property
    def holds(self) -> Holds:
        if self.like:
            return Holds.DATES if self.like.kind is QuantityKind.DATE else Holds.AMOUNTS
        answers = {words.lower() for words in self.texts.values()}
        return Holds.ANSWERS if answers & (YES | {"no"}) and len(answers - YES - {""}) <= 2 else Holds.WORDS

    @cached_property
    def rows_by_value(self) -> dict[tuple[str, ...], set[int]]:
        found = defaultdict(set)
        for row, words in self.texts.items() if self.holds is Holds.WORDS else ():
            # "Not paid" and "Unpaid" are one value, whichever the question says.
            for spelling in {words, _DENIED.sub(r"un\1", words), _PREFIXED.sub(r"not \1", words)}:
                found[tuple(filter(None, map(key_of, WORD.findall(spelling))))].add(row)
        return dict(found)

    @cached_property
    def _values_by_word(self) -> dict[str, list[tuple[str, ...]]]:
        found = defaultdict(list)
        for value in self.rows_by_value:
            for key in value if len(value) <= LONGEST_VALUE else ():
                found[key].append(value)
        return dict(found)

    def having(self, keys: tuple[str, ...]) -> set[int]:
        """The rows whose cell has all these words, with or without others."""
        values = (value for value in self._values_by_word.get(keys[0], ()) if set(keys) <= set(value))
        return {row for value in values for row in self.rows_by_value[value]}

    def value(self, row: int) -> Decimal:
        """In the unit of `like`."""
        cell = self.quantities[row]
        value = cell.in_unit(self.unit) if cell.unit else cell.value
        if value is None:
            raise UnclearError
        return value

    @property
    def is_distinct(self) -> bool:
        return len(set(self.texts.values())) == len(self.texts)


class Register:
    def __init__(self, indexed: IndexedTable) -> None:
        self.indexed = indexed
        self.reading: Reading = indexed.document.reading
        text, rows = self.reading.text, indexed.table.rows
        filled = [[words for cell in row if (words := cell.slice(text))] for row in rows]
        self.rows = [n for n, row in enumerate(filled) if row and not TOTAL_ROW.match(row[0])]
        totals = sorted(set(range(len(rows))) - set(self.rows))
        # What follows the first total, such as tax and freight, is no longer an entry.
        self.is_plain = not totals or len(rows) - totals[0] <= max(len(totals) * 3, 1)
        self.rows = [n for n in self.rows if not totals or n < totals[0]]
        self.is_plain &= all(rows[n][0].slice(text) and (len(filled[n]) > 1 or len(rows[n]) <= 2) for n in self.rows)
        stated = self.reading.line_item_totals
        self.has_total = bool(totals) or (stated is not None and stated.stated_total is not None)
        self.setting = indexed.caption | indexed.document.name
        places = range(len(indexed.table.columns))
        self.columns = [Column(self.reading, indexed.table, at, self.rows) for at in places]

    @property
    def things(self) -> Terms:
        """What its rows are, as its first columns name them."""
        return self.columns[0].terms.union(*(each.terms for each in self.columns[1:2] if each.holds is Holds.WORDS))

    @property
    def name(self) -> str:
        name = self.indexed.table.name
        return f"“{name}” in {self.reading.name}" if name and name != self.reading.name else self.reading.name

    def label(self, row: int, shown: list[Column]) -> str:
        """Such as "EQ-02 (Dishwasher; age 11)"."""
        first, *others = self.columns
        described = next((each for each in others if each.holds is Holds.WORDS), None)
        notes = [described.texts[row]] if described and _IDENTIFIER.fullmatch(first.texts[row]) else []
        notes += [f"{each.name} {each.texts[row] or 'empty'}" for each in shown if each is not first]
        return f"{first.texts[row]} ({'; '.join(filter(None, notes))})" if any(notes) else first.texts[row]

    def row_input(self, row: int, column: Column | None = None) -> Input:
        span = row_span(self.reading, self.indexed.table, row)
        what = self.label(row, [])
        if column is None:
            return Input(span=span, kind=InputKind.TABLE, what=what)
        quantity = column.quantities[row]
        figure = self.reading.span(quantity.start, quantity.end)
        return Input(
            span=span, kind=InputKind.TABLE, what=f"{what}, {column.name}", figure=figure, value=quantity.value
        )

    def table_input(self) -> Input:
        table = self.indexed.table
        return Input(span=self.reading.span(table.start, table.end), kind=InputKind.TABLE, what=self.name)
