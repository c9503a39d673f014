"""A table as typed rows in pandas."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from workbench.documents import Cell, Table

# What people put in a column of figures where there is none.
NO_VALUE = frozenset({"", "-", "–", "—", "--", "n/a", "na", "n.a.", "nil", "none", "tbd", "tbc", "k.a."})
TOTALS = frozenset({"total", "totals", "grand total", "sum", "summe", "gesamt", "gesamtsumme"})


def data_frame(table: Table, text: str, *, with_total: bool = False) -> pd.DataFrame:
    """One row for each of `table.rows`, at the same index; `text` is the text that the cells point into.

    A column of numbers holds exact `Decimal`s, and None where there is none. A column of dates is `datetime64`. Any
    other holds its cells as displayed, also where only some are numbers, so that no sum silently skips a cell.
    A column without a name is "Column 3"; a name that repeats becomes "Amount (2)". A last row that is headed
    "Total" is left out unless asked for, since a count or a sum would include it.
    """
    rows = table.rows[:-1] if table.rows and not with_total and _is_total(table.rows[-1], text) else table.rows
    columns = [[row[index] for row in rows] for index in range(len(table.columns))]
    return pd.DataFrame({name: _series(cells, text) for name, cells in zip(column_names(table), columns, strict=True)})


def _is_total(row: Sequence[Cell], text: str) -> bool:
    words = [cell.slice(text) for cell in row if cell.number is None and cell.end > cell.start]
    return len(words) == 1 and words[0].rstrip(":").lower() in TOTALS


def column_names(table: Table) -> list[str]:
    names: dict[str, None] = {}
    for number, written in enumerate(table.columns, 1):
        name = base = written or f"Column {number}"
        repeat = 1
        while name in names:
            repeat += 1
            name = f"{base} ({repeat})"
        names[name] = None
    return list(names)


def _series(cells: Sequence[Cell], text: str) -> "pd.Series[Any]":
    filled = [cell for cell in cells if cell.slice(text).strip("$€£% ").lower() not in NO_VALUE]
    if filled and all(cell.number is not None for cell in filled):
        return pd.Series([cell.number for cell in cells], dtype=object)
    if filled and all(cell.day is not None for cell in filled):
        return pd.Series([cell.day for cell in cells], dtype="datetime64[s]")
    return pd.Series([cell.slice(text) for cell in cells], dtype="string")
