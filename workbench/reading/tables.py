"""A grid of cells to a table: which rows are its header, and what each column is called."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import NamedTuple

from workbench.documents import BlockKind, Cell, Mark, Table
from workbench.reading.draft import Draft
from workbench.reading.limits import check_characters, check_limit
from workbench.text.numbers import NumberStyle, parse_number

# Financial statements stack a period, a year and a unit; a fifth row is data.
MOST_HEADER_ROWS = 5
# A longer cell is a statement, not a column's name.
LONGEST_NAME = 120
# Pages span "all columns" with a huge number.
WIDEST_SPAN = 50
# For a table in a text. A few wide rows or long spans would otherwise make a small file fill the memory.
MOST_CELLS = 1_000_000

_YEAR = re.compile(r"(?:19|20)\d\d")
_UNIT_NOTE = re.compile(r"(?i)\(.*\)|.*\b(?:in (?:thousands|millions|billions)|years? ended)\b.*")


class Merge(Enum):
    ACROSS = "across"
    DOWN = "down"


class Entry(NamedTuple):
    """A cell before it has its place in the text."""

    text: str = ""
    marks: tuple[Mark, ...] = ()
    number: Decimal | None = None
    day: date | None = None
    merged: Merge | None = None
    """Set where it only repeats the cell that spans it."""


class SpanningCell(NamedTuple):
    entry: Entry
    columns: int = 1
    rows: int = 1


Grid = Sequence[Sequence[Entry]]


def check_cells(count: int, most: int) -> None:
    check_limit(count, most, "cells")


def spread_cells(rows: Sequence[Sequence[SpanningCell]]) -> list[list[Entry]]:
    """A grid in which each cell also stands at every place that it spans."""
    grid: list[dict[int, Entry]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for entry, columns, height in row:
            while left in grid[top]:
                left += 1
            for line in grid[top : top + max(1, height)]:
                for column in range(left, left + min(max(1, columns), WIDEST_SPAN)):
                    line[column] = entry._replace(merged=Merge.ACROSS if column > left else Merge.DOWN)
            grid[top][left] = entry
            check_cells(left * len(rows), MOST_CELLS)
    width = 1 + max((n for line in grid for n, entry in line.items() if not entry.merged), default=-1)
    return [[line.get(column, Entry()) for column in range(width)] for line in grid]


def add_table(
    draft: Draft,
    grid: Grid,
    *,
    name: str = "",
    header_rows: int | None = None,
    most_cells: int = MOST_CELLS,
    addresses: tuple[Sequence[str], Sequence[int]] | None = None,
) -> None:
    """Append a table. Unless the file says how many rows are its header, that is told from the cells.

    `addresses` are a sheet's letter for each column and its number for each row.
    """
    width = max(map(len, grid), default=0)
    check_cells(width * len(grid), most_cells)
    rows = [row if len(row) == width else [*row, *[Entry()] * (width - len(row))] for row in grid]
    check_characters(sum(len(cell.text) for row in rows for cell in row if cell.merged is not Merge.ACROSS))
    height = header_height(rows) if header_rows is None else header_rows
    filled = [n for n, row in enumerate(rows) if any(cell.text and not cell.merged for cell in row)]
    if not filled:
        return
    first_block, body = len(draft.blocks), []
    for n in filled:
        named = [f"{letter}{addresses[1][n]}" for letter in addresses[0]] if addresses else [""] * width
        cells = _add_row(draft, rows[n], named, BlockKind.TABLE_HEADER if n < height else BlockKind.TABLE_ROW)
        body += [cells] if n >= height else []
    columns = _column_names([rows[n] for n in filled if n < height], width)
    start, end = draft.blocks[first_block].start, draft.blocks[-1].end
    draft.tables.append(Table(start=start, end=end, name=name, columns=columns, rows=tuple(body)))


def _add_row(draft: Draft, row: Sequence[Entry], addresses: Sequence[str], kind: BlockKind) -> tuple[Cell, ...]:
    row = [entry if is_printed(entry, kind) else Entry() for entry in row]
    cells = []
    for entry, address, start in zip(row, addresses, draft.add_row([entry.text for entry in row], kind), strict=True):
        draft.marks += [Mark(kind=m.kind, start=m.start + start, end=m.end + start) for m in entry.marks]
        cells.append(
            Cell(start=start, end=start + len(entry.text), number=entry.number, day=entry.day, address=address)
        )
    return tuple(cells)


def is_printed(entry: Entry, kind: BlockKind) -> bool:
    """Words merged down belong to each row's statement. An amount stands once, or a sum would count it again."""
    return not entry.merged or (entry.merged is Merge.DOWN and kind is BlockKind.TABLE_ROW and not is_amount(entry))


def is_amount(entry: Entry) -> bool:
    """A year is a number too, but it heads a column as often as it fills one."""
    if not entry.text or _YEAR.fullmatch(entry.text):
        return False
    return entry.number is not None or parse_number(entry.text, NumberStyle.ENGLISH) is not None


def has_header(rows: Grid) -> bool:
    """Whether the first row names the columns, where the file does not say. In a form, it is already a field."""
    first = rows[0]
    is_field = len(first) == 2 and first[0].text.endswith(":") and not first[1].text.endswith(":")
    return not is_field and not any(is_amount(cell) or len(cell.text) > LONGEST_NAME for cell in first)


def header_height(rows: Grid) -> int:
    """The first row, and those under it that go on naming the columns of figures."""
    top = rows[: MOST_HEADER_ROWS + 2]
    first_figures = next((n for n, row in enumerate(top) if any(map(is_amount, row[1:]))), 0)
    height = 1
    while height < min(len(rows) - 1, MOST_HEADER_ROWS):
        above, row = rows[:height], rows[height]
        names_columns = any(cell.text for cell in row[1:]) and not any(map(is_amount, row))
        unnamed = any(cell.text and not any(line[n].text for line in above) for n, cell in enumerate(row) if n)
        splits_a_span = any(
            cell.merged is Merge.ACROSS and row[n].text and not row[n].merged for n, cell in enumerate(above[-1]) if n
        )
        has_no_subject = not row[0].text or bool(row[0].merged) or bool(_UNIT_NOTE.fullmatch(row[0].text))
        over_figures = height < first_figures and (unnamed or has_no_subject)
        # Under names of groups, each column has a name of its own. A row of data without figures repeats "n/a".
        names_each = height + 1 == first_figures and len({cell.text for cell in row} - {""}) == len(row)
        is_lower_tier = splits_a_span and (has_no_subject or names_each or not above[-1][0].text)
        if not (names_columns and (over_figures or is_lower_tier)):
            break
        height += 1
    return height


def _column_names(header: Grid, width: int) -> tuple[str, ...]:
    lines = [[cell.text for cell in row] for row in header]
    if len(lines) > 1 and not any(cell.merged for row in header for cell in row):
        named = [n for n in range(1, width) if any(line[n] for line in lines)]
        fullest = max(range(len(lines)), key=lambda n: sum(map(bool, lines[n][1:])))
        lines = [line if n == fullest else _spread(line, named) for n, line in enumerate(lines)]
    return tuple(" ".join(dict.fromkeys(line[n] for line in lines if line[n])) for n in range(width))


def _spread(line: list[str], columns: list[int]) -> list[str]:
    """Where merged cells were lost, as in Markdown, "2019 | | 2018 | " still heads two pairs of columns."""
    headings = sum(bool(line[n]) for n in columns)
    if not headings or len(columns) % headings:
        return line
    size = len(columns) // headings
    spread = list(line)
    for start in range(0, len(columns), size):
        group = columns[start : start + size]
        written = [line[n] for n in group if line[n]]
        if len(written) != 1:
            return line
        for n in group:
            spread[n] = written[0]
    return spread
