"""The structured query, which selects rows of registers."""

import operator
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from pydantic import JsonValue

from workbench.documents import Reading, Span, Table
from workbench.errors import WorkbenchError
from workbench.requests import RowQuery
from workbench.text.dates import parse_date
from workbench.text.numbers import NumberStyle, parse_number
from workbench.text.stems import stems, words

if TYPE_CHECKING:
    import pandas as pd

_COMPARISONS = {"$eq": operator.eq, "$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}
OPERATORS = ("$eq", "$ne", "$gt", "$gte", "$lt", "$lte", "$in")


def select_rows(query: RowQuery, readings: Sequence[Reading]) -> list[Span]:
    """The matching rows, in the order of the readings. Raises `WorkbenchError` for a query that cannot be run."""
    conditions = [(column, *test) for column, tests in query.where.items() for test in _tests(column, tests)]
    registers = _named(query.find, readings)
    fitting = [
        (reading, table)
        for reading, table in registers
        if all(_column(table, column) is not None for column in query.where)
    ]
    if not fitting:
        known = dict.fromkeys(name for _, table in registers for name in table.columns if name)
        missing = [name for name in query.where if all(_column(table, name) is None for _, table in registers)]
        raise WorkbenchError(
            f"query.where: no register has the column {' together with '.join(map(repr, missing[:1] or query.where))}. "
            f"Use one of: {', '.join(list(known)[:40])}."
        )
    return [
        row_span(reading, table, row)
        for reading, table in fitting
        for row in _matching_rows(reading, table, conditions)
    ]


def row_span(reading: Reading, table: Table, row: int) -> Span:
    """The whole row, as the stored text shows it."""
    cells = table.rows[row]
    block = reading.block_at(cells[0].start)
    if block and block.holds(cells[-1].place):
        return reading.span(block.start, block.end)
    return reading.span(min(cell.start for cell in cells), max(cell.end for cell in cells))


def _tests(column: str, tests: JsonValue) -> list[tuple[str, JsonValue]]:
    listed = tests if isinstance(tests, Mapping) else {"$eq": tests}
    for name, value in listed.items() or [("", None)]:
        if name not in OPERATORS:
            raise WorkbenchError(f"query.where.{column}: {name!r} is no operator. Use one of: {', '.join(OPERATORS)}.")
        values = value if isinstance(value, list) else [value]
        if (name == "$in") != isinstance(value, list) or any(isinstance(item, dict | list) for item in values):
            raise WorkbenchError(f"query.where.{column}.{name}: give $in a list of values, and any other one value.")
    return list(listed.items())


def _named(find: str, readings: Sequence[Reading]) -> list[tuple[Reading, Table]]:
    tables = [(reading, table) for reading in readings for table in reading.tables if table.rows]
    wanted = set(stems(find))
    by_name = [(r, table) for r, table in tables if wanted <= set(stems(f"{r.name} {r.title} {table.name}"))]
    found = by_name or [(r, table) for r, table in tables if wanted <= set(stems(" ".join(table.columns)))]
    if not found:
        names = ", ".join(list(dict.fromkeys(reading.name for reading, _ in tables))[:40])
        remedy = f"Use one of: {names}." if names else "Add a spreadsheet, or a document with a table."
        raise WorkbenchError(f"query.find: there is no register called {find!r}. {remedy}")
    return found


def _column(table: Table, name: str) -> int | None:
    return next((index for index, column in enumerate(table.columns) if words(column) == words(name)), None)


def _matching_rows(reading: Reading, table: Table, conditions: list[tuple[str, str, JsonValue]]) -> list[int]:
    from workbench.reading.frames import data_frame

    frame = data_frame(table, reading.text)
    for column, name, value in conditions:
        series = frame[frame.columns[_column(table, column) or 0]]
        if name in ("$in", "$ne"):
            equal = series.isna() & False
            for item in value if isinstance(value, list) else [value]:
                equal |= _compared(series, column, "$eq", item)
            frame = frame[equal if name == "$in" else ~equal]
        else:
            frame = frame[_compared(series, column, name, value)]
    return [int(index) for index in frame.index]


def _compared(series: "pd.Series[Any]", column: str, name: str, value: JsonValue) -> "pd.Series[bool]":
    """An empty cell equals null, and is neither more nor less than anything."""
    import pandas as pd

    wanted: object
    if series.dtype == "string":
        if name != "$eq":
            raise WorkbenchError(f"query.where.{column}: {name} needs a column of numbers or dates. Use $eq or $in.")
        spellings = {True: ("true", "yes", "y"), False: ("false", "no", "n")}[value] if isinstance(value, bool) else ()
        return series.str.strip().str.casefold().isin(spellings or ["" if value is None else str(value).casefold()])
    if value is None and name == "$eq":
        return series.isna()
    if series.dtype == object:
        is_number = isinstance(value, int | float) and not isinstance(value, bool) and Decimal(value).is_finite()
        wanted = Decimal(str(value)) if is_number else parse_number(str(value), NumberStyle.ENGLISH)
    else:
        day = parse_date(str(value))
        wanted = pd.Timestamp(day) if day else None
    if wanted is None:
        example = "a number" if series.dtype == object else "a date, such as 2025-03-31"
        raise WorkbenchError(f"query.where.{column}: {value!r} does not fit this column. Give {example}.")
    filled = series.dropna()
    result: pd.Series[bool] = _COMPARISONS[name](filled, wanted).reindex(series.index, fill_value=False)
    return result
