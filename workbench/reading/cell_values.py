"""The numbers and dates behind a table's cells. A column that reads two ways is named in a warning."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cached_property

from workbench.documents import Cell, Content, Table
from workbench.text import dates, numbers
from workbench.text.dates import DateOrder
from workbench.text.numbers import NumberStyle

# "00417" is an identifier, and would lose its zeros as a number.
_IDENTIFIER = re.compile(r"0\d+")
# In prose "5.1" may be a clause, so only money and percentages are witnesses to a style.
_PROSE_AMOUNT = re.compile(
    r"""
      (?: [$€£] | EUR | USD | GBP ) \s? ( \d [\d.,]{0,20} \d )      # $12.5 million
    | (?<![\d.,]) ( \d [\d.,]{0,20} \d ) \s? (?: [%€] | EUR )       # 4,5 %
    """,
    re.VERBOSE,
)
_DIGIT = re.compile(r"\d")


def with_cell_values(content: Content) -> Content:
    """Give each cell that has no value yet the number or the day that its text names.

    How to read "1,500" or 01/02/2024 is told by its column, else by its table, else by the whole document.
    """
    if not content.tables:
        return content
    texts = [[_open_texts(column, content.text) for column in zip(*t.rows, strict=True)] for t in content.tables]
    document = _FormatEvidence([text for table in texts for column in table for text in column], prose=content.text)
    tables, warnings = [], list(content.warnings)
    for table, columns in zip(content.tables, texts, strict=True):
        reading = _TableReading(
            table, _FormatEvidence([t for column in columns for t in column], document), content.language
        )
        values = [reading.values(index, column) for index, column in enumerate(columns)]
        rows = tuple(
            tuple(_with_value(cell, known, content.text) for cell, known in zip(row, values, strict=True))
            for row in table.rows
        )
        tables.append(table.model_copy(update={"rows": rows}))
        warnings += reading.warnings()
    return content.model_copy(update={"tables": tuple(tables), "warnings": tuple(dict.fromkeys(warnings))})


def _open_texts(column: Sequence[Cell], text: str) -> list[str]:
    """The distinct texts in a column that may name a value which the file did not save."""
    unsaved = (cell.slice(text) for cell in column if cell.number is None and cell.day is None)
    return [words for words in dict.fromkeys(unsaved) if _DIGIT.search(words) and not _IDENTIFIER.fullmatch(words)]


def _with_value(cell: Cell, known: dict[str, Decimal | date | None], text: str) -> Cell:
    value = known.get(cell.slice(text)) if cell.number is None and cell.day is None else None
    if value is None:
        return cell
    return replace(cell, number=value) if isinstance(value, Decimal) else replace(cell, day=value)


class _FormatEvidence:
    """Texts that may prove how numbers and dates are written, and the wider circle to ask if they do not."""

    def __init__(self, texts: list[str], wider: "_FormatEvidence | None" = None, prose: str = "") -> None:
        self._texts, self._wider, self._prose = texts, wider, prose

    @cached_property
    def style(self) -> NumberStyle:
        amounts = (before or after for before, after in _PROSE_AMOUNT.findall(self._prose))
        style = numbers.number_style([*self._texts, *amounts])
        return self._wider.style if style is NumberStyle.UNKNOWN and self._wider else style

    @cached_property
    def order(self) -> DateOrder:
        order = dates.date_order(self._texts)
        return self._wider.order if order is DateOrder.UNKNOWN and self._wider else order


class _TableReading:
    def __init__(self, table: Table, witnesses: _FormatEvidence, language: str | None) -> None:
        self._table, self._witnesses, self._language = table, witnesses, language
        self._doubtful_numbers: dict[NumberStyle, dict[int, str]] = defaultdict(dict)
        self._doubtful_dates: dict[int, str] = {}

    def values(self, index: int, texts: list[str]) -> dict[str, Decimal | date | None]:
        column = _FormatEvidence(texts, self._witnesses)
        style, order = NumberStyle.UNKNOWN, DateOrder.UNKNOWN
        if example := next(filter(numbers.is_ambiguous, texts), None):
            style = column.style
            if style is NumberStyle.UNKNOWN:
                style = self._style_by_language(example)
                self._doubtful_numbers[style][index] = example
        if example := next(filter(dates.is_ambiguous, texts), None):
            order = column.order
            if order is DateOrder.UNKNOWN:
                self._doubtful_dates[index] = example
        return {text: _value(text, style, order) for text in texts}

    def _style_by_language(self, example: str) -> NumberStyle:
        """A sheet is saved in the style of a computer, not of its words, so there three decimals are not assumed."""
        style = numbers.style_of_language(self._language)
        decimal_mark = "." if style is NumberStyle.ENGLISH else ","
        return NumberStyle.UNKNOWN if self._table.rows[0][0].address and decimal_mark in example else style

    def warnings(self) -> Iterable[str]:
        for style, examples in self._doubtful_numbers.items():
            example = next(iter(examples.values()))
            outcome = (
                "They can be quoted, but are not calculated with."
                if style is NumberStyle.UNKNOWN
                else f"Going by the document's language, it was read as {numbers.parse_number(example, style)}."
            )
            yield (
                f"{self._place(examples)}, the separator in numbers such as {example} could mark thousands or "
                f"decimals. {outcome} Write them without thousands separators, or with two decimals, to settle it."
            )
        if examples := self._doubtful_dates:
            yield (
                f"{self._place(examples)}, day and month in dates such as {next(iter(examples.values()))} could be "
                "either way round. They can be quoted, but are not compared as dates. Write them as year-month-day "
                "to settle it."
            )

    def _place(self, indexes: Iterable[int]) -> str:
        names = [f"“{self._table.columns[n]}”" if self._table.columns[n] else str(n + 1) for n in indexes]
        table = f" of “{self._table.name}”" if self._table.name else ""
        return f"In column{'s' * (len(names) > 1)} {', '.join(names)}{table}"


def _value(text: str, style: NumberStyle, order: DateOrder) -> Decimal | date | None:
    number = numbers.parse_number(text, style)
    return dates.parse_date(text, order) if number is None else number
