"""CSV files, with whichever separator the program that saved them uses."""

import csv
import io
import re
from collections import Counter
from functools import lru_cache
from itertools import islice

from workbench.documents import Content
from workbench.errors import UnreadableFileError
from workbench.reading.draft import Draft
from workbench.reading.limits import check_characters
from workbench.reading.lines import unfenced
from workbench.reading.sheets import Row, add_sheet
from workbench.reading.tables import Entry, check_cells
from workbench.reading.words import tidy_cell
from workbench.settings.reading import ReadingSettings

# In order of trust: where semicolons fit as well as commas, the commas are decimal marks.
SEPARATORS = "\t;|,"
SAMPLE_ROWS = 200
SAMPLE_CHARACTERS = 100_000
# Cells with the same words share one entry, which a register has many of.
SHARED_ENTRIES = 30_000

_DECLARED = re.compile(r'"?sep=(.)"?[\r\n]+')
_AS_TEXT = re.compile(r'="(.*)"')


def read_delimited(text: str, limits: ReadingSettings) -> Content:
    check_characters(len(text))
    text = unfenced(text)
    declared = _DECLARED.match(text)
    separator = declared[1] if declared else max(SEPARATORS, key=lambda mark: _fit(text[:SAMPLE_CHARACTERS], mark))
    text = text[declared.end() :] if declared else text
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows, widths, cells = [], {}, 0
    entry_of = lru_cache(SHARED_ENTRIES)(lambda field: Entry(_shown(field)))
    try:
        _check_quotes(text, separator)
        for number, fields in enumerate(reader, 1):
            cells += max(1, len(fields))
            check_cells(cells, limits.max_cells)
            row = Row(number, {n: entry for n, entry in enumerate(map(entry_of, fields)) if entry.text})
            rows.append(row)
            if len(row.cells) > 1:
                widths[number] = (len(fields), max(row.cells) + 1)
    except csv.Error as error:
        raise UnreadableFileError(
            f"Line {reader.line_num} is not valid CSV ({error}). Save the file again from a spreadsheet program."
        ) from error
    draft = Draft()
    add_sheet(draft, rows, "", limits.max_cells)
    usual = Counter(written for written, _ in widths.values()).most_common(1)
    if overlong := [number for number, (_, filled) in widths.items() if filled > usual[0][0]][:1]:
        draft.warnings.append(
            f"Row {overlong[0]} has more cells than the others, so its values may stand in the wrong columns. "
            f"Put quotation marks around any cell that contains “{separator}”."
        )
    return draft.content()


def _shown(field: str) -> str:
    """Exports write ="00417" to keep a spreadsheet from dropping the zeros."""
    kept = _AS_TEXT.fullmatch(field)
    return tidy_cell(kept[1] if kept else field)


def _fit(sample: str, separator: str) -> int:
    """How many rows the separator cuts into the same number of cells. It fits nothing if it cuts only a few."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    widths = [len(fields) for fields in islice(reader, SAMPLE_ROWS) if fields]
    return max(Counter(width for width in widths if width > 1).values(), default=0)


def _check_quotes(text: str, separator: str) -> None:
    """A quotation mark that is never closed would swallow every row after it."""
    mark = re.escape(separator)
    quoted_cell = re.compile(
        rf"""
        (?<! [^{mark}\r\n] ) [ ]*+ " (?P<cell> (?: [^"]++ | "" )*+ )
        (?P<closed> " [ ]* (?! [^{mark}\r\n] ) )?
        """,
        re.VERBOSE,
    )
    for opening in quoted_cell.finditer(text):
        if not opening["closed"] and ("\n" in opening["cell"] or "\r" in opening["cell"]):
            line = len(text[: opening.start() + 1].splitlines())
            raise UnreadableFileError(
                f"A quotation mark on line {line} is never closed. Close or remove it, and add the file again."
            )
