"""The numbers and dates behind a table's cells. A column that reads two ways is named in a warning."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from workbench.documents import Cell, Content, Table
from workbench.text import dates, numbers
from workbench.text.dates import DateOrder
from workbench.text.numbers import NumberStyle

# "00417" is an identifier, and would lose its zeros as a number.
_IDENTIFIER = re.compile(r"0\d+")
# In prose, "5.1" may be a clause; only a grouped amount with its cents proves a style.
_PROSE_AMOUNT = re.compile(r"(?<![\d.,])\d{1,3}(?:(?:,\d{3}){1,4}\.\d\d|(?:\.\d{3}){1,4},\d\d)(?![\d])")
_DIGIT = re.compile(r"\d")


def with_cell_values(content: Content) -> Content:
    """Give each cell that has no value yet the number or the day that its text names.

    How to read "1,500" or 01/02/2024 is told by its column, else by its table, else by the whole document.
    """
    if not content.tables:
        return content
    texts = [[_open_texts(column, content.text) for column in zip(*t.rows, strict=True)] for t in content.tables]
    everything = [text for table in texts for column in table for text in column]

    @cache
    def document_style() -> NumberStyle:
        return numbers.number_style([*everything, *_PROSE_AMOUNT.findall(content.text)])

    @cache
    def document_order() -> DateOrder:
        return dates.date_order(everything)

    warnings = list(content.warnings)
    tables = tuple(
        _typed(table, columns, content, document_style, document_order, warnings)
        for table, columns in zip(content.tables, texts, strict=True)
    )
    return content.model_copy(update={"tables": tables, "warnings": tuple(dict.fromkeys(warnings))})


def _open_texts(column: Sequence[Cell], text: str) -> list[str]:
    """The distinct texts in a column that may name a value which the file did not save."""
    unsaved = (cell.slice(text) for cell in column if cell.number is None and cell.day is None)
    return [words for words in dict.fromkeys(unsaved) if _DIGIT.search(words) and not _IDENTIFIER.fullmatch(words)]


def _typed(
    table: Table,
    columns: list[list[str]],
    content: Content,
    document_style: Callable[[], NumberStyle],
    document_order: Callable[[], DateOrder],
    warnings: list[str],
) -> Table:
    table_style = cache(lambda: numbers.number_style(text for column in columns for text in column))
    values = []
    for index, texts in enumerate(columns):
        place = _column_name(table, index)
        style, order = NumberStyle.UNKNOWN, DateOrder.UNKNOWN
        if doubtful := next(filter(numbers.is_ambiguous, texts), None):
            witnesses = (lambda: numbers.number_style(texts), table_style, document_style)  # noqa: B023
            style = next((s for witness in witnesses if (s := witness()) is not NumberStyle.UNKNOWN), style)
            if style is NumberStyle.UNKNOWN:
                style = _style_by_language(doubtful, content.language, is_sheet=bool(table.rows[0][index].address))
                warnings.append(_number_warning(place, doubtful, style))
        if doubtful := next(filter(dates.is_ambiguous, texts), None):
            order = dates.date_order(texts)
            order = document_order() if order is DateOrder.UNKNOWN else order
            if order is DateOrder.UNKNOWN:
                warnings.append(
                    f"{place} has dates such as {doubtful}, where day and month could be either way round. They can "
                    "be quoted, but are not compared as dates. Write them as year-month-day to settle it."
                )
        values.append({text: _value(text, style, order) for text in texts})

    def with_value(cell: Cell, known: dict[str, dict[str, object]]) -> Cell:
        value = known.get(cell.slice(content.text)) if cell.number is None and cell.day is None else None
        return cell.model_copy(update=value) if value else cell

    return table.model_copy(update={"rows": tuple(tuple(map(with_value, row, values)) for row in table.rows)})


def _value(text: str, style: NumberStyle, order: DateOrder) -> dict[str, object]:
    if (number := numbers.parse_number(text, style)) is not None:
        return {"number": number}
    return {"day": day} if (day := dates.parse_date(text, order)) else {}


def _style_by_language(doubtful: str, language: str | None, *, is_sheet: bool) -> NumberStyle:
    """A sheet is saved in the style of a computer, not of its words, so there three decimals are not assumed."""
    style = numbers.style_of_language(language)
    decimal_mark = "." if style is NumberStyle.ENGLISH else ","
    return NumberStyle.UNKNOWN if is_sheet and decimal_mark in doubtful else style


def _number_warning(place: str, doubtful: str, style: NumberStyle) -> str:
    outcome = (
        "They can be quoted, but are not calculated with."
        if style is NumberStyle.UNKNOWN
        else f"Going by the document's language, it was read as {numbers.parse_number(doubtful, style)}."
    )
    return (
        f"{place} has numbers such as {doubtful}, whose separator could mark thousands or decimals. {outcome} "
        "Write them without thousands separators, or with two decimals, to settle it."
    )


def _column_name(table: Table, index: int) -> str:
    column = f"Column “{table.columns[index]}”" if table.columns[index] else f"Column {index + 1}"
    return f"{column} of “{table.name}”" if table.name else column
