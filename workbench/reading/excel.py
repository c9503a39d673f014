"""Excel workbooks: each visible sheet, with its cells as they are displayed."""

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from enum import Enum, auto
from typing import Any

import openpyxl
from lxml import etree
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.datetime import from_excel

from workbench.documents import BlockKind, Content, Mark, MarkKind
from workbench.errors import UnreadableFileError
from workbench.progress import Progress
from workbench.reading.draft import Draft
from workbench.reading.gaps import Gap
from workbench.reading.limits import check_characters, check_limit
from workbench.reading.number_formats import exact, show_moment, show_number
from workbench.reading.office import DAMAGED, Package, open_package
from workbench.reading.sheet_colours import Palette, overlays
from workbench.reading.sheet_objects import add_objects, check_boxes
from workbench.reading.sheets import Row, add_sheet, address
from workbench.reading.symbols import in_font
from workbench.reading.tables import WIDEST_SPAN, Entry, Merge, check_cells
from workbench.reading.words import raised, tidy, tidy_cell
from workbench.settings.reading import ReadingSettings

ROWS_PER_REPORT = 2000
# A warning names this many cells, and counts the rest.
CELLS_NAMED = 5
# Excel's own limit.
MOST_COLUMNS = 16_384
_CELL = re.compile(r"[A-Z]{1,3}\d{1,7}")
# "&C" centres what follows, &"Arial,Bold" and "&12" set its type, and "&P" is the page's number.
_HEADER_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-F+-]{6}|\d+|[A-Z])')
_RANGE = re.compile(r"[A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7}")
_STREAMED = re.compile(r"worksheets/[^/]+$|calcChain|pivotCache|externalLink")
# Built-in formats of East Asian and Thai editions. openpyxl does not know them for dates, and gives the day's number.
_ASIAN_DATES = frozenset((*range(27, 37), *range(50, 59), *range(71, 82)))
# The number of 31 December 9999, where days count from 1904.
LAST_DAY = 2_957_003
_TRUE = ("1", "true")
# openpyxl has no error of its own for a malformed file.
_DAMAGE = (LookupError, ValueError, TypeError, ArithmeticError, OSError)


class _Concealment(Enum):
    STRUCK = auto()
    UNSEEN = auto()
    """Like a hidden row it is read, since totals count it and a table's style may yet show it."""


_Rows = Iterator[dict[int, tuple[Entry, _Concealment | None]]]


@dataclass
class _Layout:
    """What openpyxl's streaming mode does not tell of a sheet."""

    merged: list[str] = field(default_factory=list)
    unsaved: list[str] = field(default_factory=list)
    rich_texts: dict[str, CellRichText] = field(default_factory=dict)
    """Formatted text that is stored in its cell, by address."""
    boxes: list[tuple[int, int, str]] = field(default_factory=list)
    running_lines: list[str] = field(default_factory=list)
    rules: list[etree._Element] = field(default_factory=list)
    """Its conditional formatting."""
    hides_cells: bool = False
    cells: int = 0
    rows: int = 0


def read_excel(data: bytes, limits: ReadingSettings, progress: Progress) -> Content:
    draft = Draft()
    with open_package(data, limits) as package, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # They concern what saving would lose.
        for name in package.archive.namelist():
            if name.endswith((".xml", ".rels")) and not _STREAMED.search(name):
                package.markup(name)  # openpyxl holds these whole.
        try:
            book = openpyxl.load_workbook(
                io.BytesIO(data), read_only=True, data_only=True, rich_text=True, keep_links=False
            )
        except _DAMAGE as error:
            raise UnreadableFileError(DAMAGED) from error
        cells = 0
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                draft.warnings.append(f"The hidden sheet “{sheet.title}” was not read. Unhide it if it should count.")
                continue
            layout = _layout(package, sheet, cells, limits)
            cells += layout.cells
            _add_sheet(draft, sheet, _rows(package, sheet, layout), layout, limits, progress)
            _add_around(draft, package, sheet, layout)
        for chart in book.chartsheets:
            draft.add(BlockKind.HEADING, tidy(chart.title), depth=1)
            draft.add(BlockKind.PARAGRAPH, Gap.DIAGRAM.mark)
        return draft.content(title=tidy(package.core_property("title")))


def _layout(package: Package, sheet: Any, cells_before: int, limits: ReadingSettings) -> _Layout:
    layout = _Layout(boxes=list(check_boxes(package, sheet._worksheet_path)))
    tags = ("{*}c", "{*}row", "{*}col", "{*}mergeCell", "{*}headerFooter", "{*}conditionalFormatting")
    columns = 0
    with package.archive.open(sheet._worksheet_path) as source:
        for _, element in etree.iterparse(source, tag=tags, resolve_entities=False):
            columns = columns + 1 if element.tag.endswith("}c") else 0
            if columns:
                check_limit(columns, MOST_COLUMNS, "columns")
                continue
            if element.tag.endswith("conditionalFormatting"):
                layout.rules.append(element)
                continue
            layout.hides_cells |= element.get("hidden") in _TRUE
            if element.tag.endswith("mergeCell") and _RANGE.fullmatch(element.get("ref", "")):
                layout.merged.append(element.get("ref", ""))
            elif element.tag.endswith("headerFooter"):
                layout.running_lines += [tidy(_HEADER_CODE.sub(" ", line.text or "")) for line in element]
            elif element.tag.endswith("row"):
                layout.rows += 1
                layout.cells += sum(len(cell) > 0 for cell in element)
                check_cells(cells_before + layout.cells, limits.max_cells)
                for inline in (each for each in element.iter("{*}is") if each.find("{*}r") is not None):
                    layout.rich_texts[inline.getparent().get("r")] = CellRichText.from_tree(inline)
                formulas = (formula.getparent() for formula in element.iter("{*}f"))
                layout.unsaved += [c.get("r", "?") for c in formulas if not c.findtext("{*}v") and c.get("t") != "str"]
            element.clear()
    return layout


def _add_around(draft: Draft, package: Package, sheet: Any, layout: _Layout) -> None:
    add_objects(draft, package, sheet._worksheet_path, sheet.title)
    for words in dict.fromkeys(filter(None, layout.running_lines)):
        draft.add(BlockKind.FURNITURE, words)


def _add_sheet(
    draft: Draft, sheet: Any, read: _Rows, layout: _Layout, limits: ReadingSettings, progress: Progress
) -> None:
    rows: dict[int, Row] = {}
    struck, unseen, characters = [], [], 0
    for number, cells in enumerate(read, 1):
        if number % ROWS_PER_REPORT == 1:
            progress(f"Reading the sheet “{sheet.title}”", min(number, layout.rows), layout.rows)
        struck += [address(column, number) for column, (_, how) in cells.items() if how is _Concealment.STRUCK]
        unseen += [address(column, number) for column, (_, how) in cells.items() if how is _Concealment.UNSEEN]
        if entries := {column: entry for column, (entry, _) in cells.items() if entry.text}:
            rows[number] = Row(number, entries)
            characters += sum(len(entry.text) for entry in entries.values())
            check_characters(characters)
    unsaved = (coordinate_to_tuple(cell) for cell in layout.unsaved if _CELL.fullmatch(cell))
    for number, column, words in [*layout.boxes, *((row, column - 1, Gap.VALUE.mark) for row, column in unsaved)]:
        filled = rows.setdefault(number, Row(number, {})).cells
        filled[column] = Entry(f"{words} {filled.get(column, Entry()).text}".strip())
    if layout.boxes or layout.unsaved:
        rows = {number: Row(number, dict(sorted(row.cells.items()))) for number, row in sorted(rows.items())}
    _spread_merged(rows, layout.merged)
    if rows:
        draft.add(BlockKind.HEADING, tidy(sheet.title), depth=1)
        add_sheet(draft, list(rows.values()), sheet.title, limits.max_cells)
    where = f"On the sheet “{sheet.title}”,"
    if layout.unsaved:
        draft.warnings.append(
            f"{where} formulas have no saved value and were not read ({_named(layout.unsaved)}). "
            "Open the file in Excel, save it, and add it again."
        )
    if struck:
        draft.warnings.append(f"{where} struck-out text was left out ({_named(struck)}).")
    if unseen:
        draft.warnings.append(
            f"{where} cells that their colour or a picture may hide ({_named(unseen)}) were read like the rest."
        )
    if layout.hides_cells and rows:
        draft.warnings.append(f"{where} some rows or columns are hidden or filtered out. They were read like the rest.")


def _rows(package: Package, sheet: Any, layout: _Layout) -> _Rows:
    sheet.reset_dimensions()  # Some programs declare a smaller sheet than they write.
    try:
        palette = Palette(sheet.parent.loaded_theme, list(overlays(package, sheet, layout.rules)))
        for cells in sheet.iter_rows():
            filled = (cell for cell in cells if cell.value is not None)
            yield {cell.column - 1: _with_concealment(cell, palette, layout) for cell in filled}
    except _DAMAGE as error:
        raise UnreadableFileError(DAMAGED) from error


def _with_concealment(cell: Any, palette: Palette, layout: _Layout) -> tuple[Entry, _Concealment | None]:
    value = layout.rich_texts.get(cell.coordinate, cell.value) if layout.rich_texts else cell.value
    entry, struck = _entry(cell, value)
    if not (entry.text and palette.conceals(cell, value)):
        return entry, _Concealment.STRUCK if struck else None
    marked = entry._replace(marks=(Mark(kind=MarkKind.CAMOUFLAGED, start=0, end=len(entry.text)),))
    return marked, _Concealment.STRUCK if struck else _Concealment.UNSEEN


def _entry(cell: Any, value: Any) -> tuple[Entry, bool]:
    """The cell as displayed, and whether any of it is struck out."""
    struck = bool(cell.font.strike)
    if isinstance(value, CellRichText):
        live = [_run_text(run, cell) for run in value if not (run.font.strike if hasattr(run, "font") else struck)]
        return Entry(tidy_cell("".join(live))), len(live) < len(value)
    if struck:
        return Entry(), True
    if isinstance(value, bool):
        return Entry(str(value).upper()), False
    number_format = cell.number_format
    if isinstance(value, int | float) and cell.style_array.numFmtId in _ASIAN_DATES and 0 <= value <= LAST_DAY:
        value = from_excel(value, cell.parent.parent.epoch)
        number_format = "hh:mm:ss" if isinstance(value, time) else "General"
    if isinstance(value, int | float):
        number = exact(value)
        return Entry(tidy(show_number(number, number_format)), number=number), False
    if isinstance(value, date | time | timedelta):
        day = value.date() if isinstance(value, datetime) else value if isinstance(value, date) else None
        return Entry(tidy(show_moment(value, number_format)), day=day), False
    return Entry(tidy_cell(_run_text(value, cell))), False


def _run_text(run: Any, cell: Any) -> str:
    font, name = (run.font, run.font.rFont) if hasattr(run, "font") else (cell.font, cell.font.name)
    words = in_font(str(run).replace("_x000D_", " "), name)
    return raised(words) if font.vertAlign == "superscript" else words


def _spread_merged(rows: dict[int, Row], ranges: list[str]) -> None:
    for merged in ranges:
        left, top, right, bottom = (edge or 0 for edge in range_boundaries(merged))
        if top not in rows or (entry := rows[top].cells.get(left - 1)) is None:
            continue
        for number in filter(rows.__contains__, range(top, min(bottom, top + len(rows)) + 1)):
            for column in range(left - 1, min(right, left + WIDEST_SPAN)):
                rows[number].cells[column] = entry._replace(merged=Merge.ACROSS if column >= left else Merge.DOWN)
        rows[top].cells[left - 1] = entry


def _named(addresses: list[str]) -> str:
    more = len(addresses) - CELLS_NAMED
    return ", ".join(addresses[:CELLS_NAMED]) + (f" and {more:,} more" if more > 0 else "")
