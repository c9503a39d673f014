"""A table seen as a list of like things, whose columns hold amounts, dates, answers or words."""

import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property

from workbench.ask.working.figures import TOTAL_ROW, cell_amount
from workbench.ask.working.index import IndexedTable
from workbench.ask.working.query import row_span
from workbench.ask.working.wording import FILLER, YEAR, Terms, spelt_out, term, terms
from workbench.documents import Cell, Reading
from workbench.results.working import Input, InputKind
from workbench.text.quantities import Quantity, QuantityKind, cell_quantities

WORD = re.compile(r"(?:[Nn]on-)?[^\W_]+(?:[-/.][0-9]+)*(?:(?<=n)['’]t)?")
YES = frozenset({"yes", "y", "true", "✓", "x"})
_ABSENT = re.compile(r"(?i)[-–—]*|no?|false|n/?a|nil|tb[cd]|missing|(?:none|never|not?)\b.*")
_DENIED = re.compile(r"(?i)not (?:yet )?([a-z]+)")
_IDENTIFIER = re.compile(r"\S*\d\S*")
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


def is_absent(words: str) -> bool:
    return bool(_ABSENT.fullmatch(words))


@dataclass(eq=False)
class Column:
    table: IndexedTable
    index: int
    cells: dict[int, Cell]

    @cached_property
    def name(self) -> str:
        return self.table.table.columns[self.index].replace("_", " ")

    @property
    def measure(self) -> str:
        """Its name without the unit, for a sentence whose figure has the unit: "annual cost"."""
        unit = re.escape(self.like.unit) if self.like and self.like.unit else "(?!)"
        return re.sub(rf"(?i),?\s(?:in\s)?(?:{unit}|[$€£])$|\s?[(\[](?:in\s)?(?:{unit}|[$€£])[)\]]$", "", self.name)

    @cached_property
    def terms(self) -> Terms:
        return terms(self.name)

    @cached_property
    def texts(self) -> dict[int, str]:
        return {row: cell.slice(self.table.document.reading.text) for row, cell in self.cells.items()}

    @cached_property
    def quantities(self) -> dict[int, Quantity]:
        """Empty unless every cell that is filled has one."""
        found = {}
        mixed = any(cell.number and not YEAR.fullmatch(self.texts[row]) for row, cell in self.cells.items())
        for row, cell in self.cells.items():
            if is_absent(self.texts[row]):
                continue
            if cell.day:
                found[row] = cell_quantities(self.table.document.reading.text, cell.place, "", None, cell.day)[0]
            elif amount := cell_amount(self.table.document, cell, self.name, among_amounts=mixed):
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
            if keys := tuple(filter(None, map(key_of, WORD.findall(words)))):
                found[keys].add(row)
        # "Not paid" and "Unpaid" are one value, whichever the question says.
        for words in set(self.texts.values()) if self.holds is Holds.WORDS else ():
            if denied := _DENIED.fullmatch(words):
                keys = tuple(filter(None, map(key_of, WORD.findall(words))))
                prefixed = (term(f"un{denied[1].lower()}"),)
                found[prefixed] |= found[keys]
                found[keys] = found[prefixed]
        return dict(found)

    @cached_property
    def rows_by_word(self) -> dict[str, set[int]]:
        found: defaultdict[str, set[int]] = defaultdict(set)
        for keys, rows in self.rows_by_value.items():
            for key in keys if len(keys) <= LONGEST_VALUE else ():
                found[key] |= rows
        return dict(found)

    def mentioning(self, keys: tuple[str, ...]) -> set[int]:
        """The rows whose cell has these words in a run, and others beside them."""
        runs = {value: rows for value, rows in self.rows_by_value.items() if value != keys and keys[0] in value}
        return set().union(
            *(rows for value, rows in runs.items() if any(value[n : n + len(keys)] == keys for n in range(len(value))))
        )

    def value(self, row: int) -> Decimal:
        """In the unit of `like`."""
        cell = self.quantities[row]
        value = cell.in_unit(self.like.unit) if cell.unit and self.like else cell.value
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
        self.has_total = bool(totals)
        self.columns = [
            Column(indexed, index, {n: rows[n][index] for n in self.rows}) for index in range(len(indexed.columns))
        ]

    @property
    def name(self) -> str:
        name = self.indexed.table.name
        return f"“{name}” in {self.reading.name}" if name and name != self.reading.name else self.reading.name

    def label(self, row: int, shown: list[Column]) -> str:
        """Such as "EQ-02 (Dishwasher; age 11)". No cell is shown that could be taken for another row's id."""
        first, *others = self.columns
        described = next((each for each in others if each.holds is Holds.WORDS), None)
        notes = [described.texts[row]] if described and _IDENTIFIER.fullmatch(first.texts[row]) else []
        notes += [f"{each.name} {each.texts[row] or 'empty'}" for each in shown if each not in (first, described)]
        ids = first.rows_by_value
        notes = [
            note
            for note in notes
            if note
            and not any(
                (key_of(word),) in ids and not word.isdigit() and _IDENTIFIER.fullmatch(word)
                for word in WORD.findall(note)
            )
        ]
        return f"{first.texts[row]} ({'; '.join(notes)})" if notes else first.texts[row]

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


def register_of(table: IndexedTable) -> Register:
    return table.kept(Register)
