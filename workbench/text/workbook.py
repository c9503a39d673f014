"""The one XLSX writer. Text is always written as text, so that nobody's words run as a formula."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from enum import StrEnum
from io import BytesIO
from typing import Any

from workbench.errors import WorkbenchError

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# Excel's own limits.
LONGEST_CELL = 32_767
LONGEST_SHEET_NAME = 31
MOST_ROWS = 1_048_576
# In characters: a column is as wide as its longest line, within these.
NARROWEST, WIDEST = 10, 70

CUT_MARK = " [cut: too long for a cell]"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_A_NAME = re.compile(r"[\\/*?:\[\]'\s]+")
# Excel reads "_x0041_" as "A", unless the first underscore is itself written that way.
_READS_AS_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_FORMULA_STARTS = ("=", "+", "-", "@")
_HEADER_FILL = "E8EBF0"

Value = str | int | float | Decimal | bool | date | datetime | None


class Tone(StrEnum):
    """A cell's background. Its words must say the same, since colour never carries meaning alone."""

    GOOD = "E2F2E6"
    DOUBTFUL = "FDF1D6"
    BAD = "FBE1DF"


@dataclass(frozen=True)
class Toned:
    value: Value
    tone: Tone


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Value | Toned]]


def workbook(sheets: Sequence[Sheet]) -> bytes:
    """An XLSX file. Each sheet has a frozen header with filters, and wrapped cells. Times are given in UTC."""
    from openpyxl import Workbook

    book = Workbook()
    for sheet in sheets:
        if len(sheet.rows) >= MOST_ROWS:
            raise WorkbenchError(f"{sheet.name}: a spreadsheet holds {MOST_ROWS - 1:,} rows at most. Export fewer.")
        _fill(book.create_sheet(_free_name(sheet.name, book.sheetnames[1:])), sheet)
    if sheets:
        book.remove(book.worksheets[0])
    file = BytesIO()
    book.save(file)
    return file.getvalue()


def _fill(page: Any, sheet: Sheet) -> None:
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter

    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)
    fills = {colour: PatternFill("solid", fgColor=str(colour)) for colour in (*Tone, _HEADER_FILL)}
    widths: dict[int, int] = {}
    for row_no, row in enumerate([sheet.columns, *sheet.rows], 1):
        for column_no, given in enumerate(row, 1):
            value = _storable(given.value if isinstance(given, Toned) else given)
            cell = page.cell(row_no, column_no, value)
            cell.alignment = wrapped
            if isinstance(value, str):
                cell.data_type = "s"
                if value.lstrip().startswith(_FORMULA_STARTS):
                    cell.quotePrefix = True  # Keeps it text when someone edits the cell.
            if row_no == 1:
                cell.font, cell.fill = bold, fills[_HEADER_FILL]
            elif isinstance(given, Toned):
                cell.fill = fills[given.tone]
            widths[column_no] = max(widths.get(column_no, NARROWEST), *map(len, str(value).split("\n")))
    for column_no, width in widths.items():
        page.column_dimensions[get_column_letter(column_no)].width = min(width + 3, WIDEST)
    page.freeze_panes = "A2"
    if sheet.rows:
        page.auto_filter.ref = page.dimensions


def _storable(value: Value) -> Value:
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC).replace(tzinfo=None)
    if not isinstance(value, str):
        return value
    text = _READS_AS_ESCAPE.sub("_x005F_", _NOT_IN_XML.sub("\ufffd", value))
    return text if len(text) <= LONGEST_CELL else text[: LONGEST_CELL - len(CUT_MARK)] + CUT_MARK


def _free_name(wanted: str, taken: Sequence[str]) -> str:
    stem = _NOT_IN_A_NAME.sub(" ", _NOT_IN_XML.sub("", wanted)).strip() or "Table"
    name, number = stem[:LONGEST_SHEET_NAME], 1
    while name.lower() in map(str.lower, taken):
        number += 1
        name = f"{stem[: LONGEST_SHEET_NAME - len(str(number)) - 1]} {number}"
    return name
