"""A table seen as a list of like things, whose columns hold amounts, dates, answers or words."""

import heapq
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property

from workbench.ask.steps import TOTAL_ROW, is_amount
from workbench.ask.tables.labelled_amounts import Figure, table_figures
from workbench.ask.tables.query import row_span
from workbench.ask.tables.wording import WORD, Terms, key_of, name_terms, terms
from workbench.claims.reading_cache import cached_by_reading
from workbench.documents import LineItem, Reading, Table
from workbench.evidence import registers
from workbench.results.working import Input, InputKind
from workbench.text.quantities import Quantity, QuantityKind

YES = frozenset({"yes", "y", "true", "✓", "x"})
_ABSENT = re.compile(r"(?i)[-–—]*|no?|false|n/?a|nil|tb[cd]|missing|(?:none|never|not?)\b.*")
_DENIED, _PREFIXED = re.compile(r"(?i)^not (?:yet )?([a-z]+)$"), re.compile(r"(?i)^un([a-z]+)$")
_IDENTIFIER = re.compile(r"\S*\d\S*")
_PLAIN_NOUNS = re.compile(r"(?i)(?!total|average|sum\b)[a-z]{2,}(?: [a-z]+){0,3}")
# A cell of more words is a remark, in which a word may stand for any reason.
LONGEST_VALUE = 8
MOST_REGISTERS = 8


class UnclearError(Exception):
    """A question fits a register in more than one way, or asks what its cells cannot tell."""


class Holds(Enum):
    AMOUNTS = auto()
    DATES = auto()
    ANSWERS = auto()
    """Yes or no."""
    WORDS = auto()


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
        """Empty unless every cell that is filled has an amount, or every one a date."""
        if not self.filled or not self.figure(min(self.filled)):  # Spares reading a long column of remarks.
            return {}
        found = {row: each for row, each in self.figures.items() if row in self.filled}
        are_dates = all(each.kind is QuantityKind.DATE for each in found.values())
        return found if len(found) == len(self.filled) and (are_dates or all(map(is_amount, found.values()))) else {}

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

    @property
    def has_line_amounts(self) -> bool:
        """Whether the reader took it for the amounts of an invoice's lines."""
        return [cell.number for cell in self.cells.values()] == [item.amount for item in self.reading.line_items]


class Register:
    """Any table. What a question needs of it is worked out once, when it is first needed."""

    def __init__(self, reading: Reading, table: Table) -> None:
        self.reading, self.table = reading, table
        before = reading.block_at(table.start - 1)
        is_caption = before and not any(map(before.overlaps, reading.tables))
        caption = before.slice(reading.text) if before and is_caption else ""
        self.setting = terms(f"{table.name} {caption}") | name_terms(reading)
        self.vocabulary = terms(table.slice(reading.text)) | self.setting

    @cached_property
    def figures(self) -> list[Figure]:
        return table_figures(self.reading, self.table, self.setting)

    @cached_property
    def rows(self) -> list[int]:
        """Its entries. What follows the first total, such as tax and freight, is none."""
        return list(range(self._totals[0] if self._totals else len(self.table.rows)))

    @cached_property
    def _totals(self) -> list[int]:
        """The rows that are totals, or empty."""
        firsts = (next(filter(None, (cell.slice(self.reading.text) for cell in row)), "") for row in self.table.rows)
        return [at for at, words in enumerate(firsts) if not words or TOTAL_ROW.match(words)]

    @cached_property
    def is_plain(self) -> bool:
        """Whether it lists several entries, with no sections or subtotals among them."""
        filled = ([cell.end > cell.start for cell in self.table.rows[row]] for row in self.rows)
        ends_with_totals = len(self.table.rows) - len(self.rows) <= 3 * len(self._totals)
        are_entries = all(row[0] and (any(row[1:]) or not row[2:]) for row in filled)
        return len(self.rows) > 1 and ends_with_totals and are_entries

    @property
    def has_total(self) -> bool:
        stated = self.reading.line_item_totals
        return bool(self._totals) or (stated is not None and stated.stated_total is not None)

    @property
    def line_items(self) -> list[LineItem]:
        return [item for item in self.reading.line_items if item.place and item.place.overlaps(self.table)]

    @cached_property
    def columns(self) -> list[Column]:
        return [Column(self.reading, self.table, at, self.rows) for at in range(len(self.table.columns))]

    @property
    def naming_columns(self) -> list[Column]:
        """Those that say what its rows are: the first, and the second unless it holds figures or answers."""
        return [self.columns[0], *(each for each in self.columns[1:2] if each.holds is Holds.WORDS)]

    @property
    def things(self) -> Terms:
        return frozenset().union(*(each.terms for each in self.naming_columns))

    @property
    def name(self) -> str:
        name = self.table.name
        return f"“{name}” in {self.reading.name}" if name and name != self.reading.name else self.reading.name

    def label(self, row: int, shown: list[Column]) -> str:
        """Such as "EQ-02 (Dishwasher; age 11)"."""
        first, *others = self.columns
        described = next((each for each in others if each.holds is Holds.WORDS), None)
        notes = [described.texts[row]] if described and _IDENTIFIER.fullmatch(first.texts[row]) else []
        notes += [f"{each.name} {each.texts[row] or 'empty'}" for each in shown if each is not first]
        return f"{first.texts[row]} ({'; '.join(filter(None, notes))})" if any(notes) else first.texts[row]

    def row_input(self, row: int, column: Column | None = None) -> Input:
        span = row_span(self.reading, self.table, row)
        what = self.label(row, [])
        if column is None:
            return Input(span=span, kind=InputKind.TABLE, what=what)
        quantity = column.quantities[row]
        figure = self.reading.span(quantity.start, quantity.end)
        return Input(
            span=span, kind=InputKind.TABLE, what=f"{what}, {column.name}", figure=figure, value=quantity.value
        )

    def table_input(self) -> Input:
        return Input(span=self.reading.span(self.table.start, self.table.end), kind=InputKind.TABLE, what=self.name)


def registers_near(question: str, readings: Sequence[Reading]) -> list[Register]:
    """The tables that hold most of the question's words."""
    said = terms(question)
    shared = {each: len(said & each.vocabulary) for reading in readings for each in _registers(reading)}
    return heapq.nlargest(MOST_REGISTERS, filter(shared.__getitem__, shared), key=shared.__getitem__)


@cached_by_reading
def _registers(reading: Reading) -> list[Register]:
    return [Register(reading, table) for table in reading.tables if table.rows]
