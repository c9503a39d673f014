"""A sheet as people lay it out: a title and notes above the header, empty rows and columns, remarks below."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.documents import BlockKind
from workbench.reading.draft import Draft
from workbench.reading.tables import LONGEST_NAME, Entry, Merge, add_table, check_cells, is_amount
from workbench.reading.words import Run, join_runs
from workbench.text.dates import is_ambiguous, parse_date

# A header names most of the columns that the rows fill. A line such as "Owner: | Risk team" above it does not.
HEADER_SHARE = 0.6
# No title block is longer, so a sheet whose first rows are all figures has no header.
LONGEST_PREAMBLE = 40

_EMPTY = Entry()
_FAILED_FORMULA = re.compile(r"#(?:[A-Z/0]{3,8}[!?]|N/A|NV)")
_NAMES_DATES = re.compile(
    r"""(?<![a-z]) dates? (?![a-z]) | datum | deadline | expir                      # start_date
      | (?<![a-z]) (?: on | at | start | end | until | signed | delivered ) $      # Approved on, contract_end""",
    re.IGNORECASE | re.VERBOSE,
)
# A spreadsheet counts days from 1900: these are the years 1982 to 2064.
_DAY_COUNT = re.compile(r"[345]\d{4}(?:[.,]\d+)?")


class Row(NamedTuple):
    number: int
    """From 1, as the sheet shows it."""
    cells: dict[int, Entry]
    """The cells that hold something, by their column from 0."""

    @property
    def own(self) -> dict[int, Entry]:
        if not any(entry.merged for entry in self.cells.values()):
            return self.cells
        return {column: entry for column, entry in self.cells.items() if not entry.merged}


def address(column: int, row: int) -> str:
    name = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        name, column = chr(ord("A") + letter) + name, column - 1
    return f"{name}{row}"


def add_sheet(draft: Draft, rows: Sequence[Row], name: str, most_cells: int) -> None:
    """Append a sheet's tables, and as paragraphs the lines around them."""
    for section in _sections([row for row in rows if row.own]):
        top, has_header = _top_of_table(section)
        bottom = _bottom_of_table(section, top)
        _add_lines(draft, section[:top])
        table = section[top:bottom]
        table = [row for n, row in enumerate(table) if not (n and has_header and _texts(row) == _texts(table[0]))]
        columns = sorted({column for row in table for column in row.own})
        check_cells(len(table) * len(columns), most_cells)
        grid = [[row.cells.get(n, _EMPTY) for n in columns] for row in table]
        addresses = [address(n, 1)[:-1] for n in columns], [row.number for row in table]
        height = None if has_header else 0
        add_table(draft, grid, name=name, header_rows=height, most_cells=most_cells, addresses=addresses)
        if table:
            draft.warnings += _lost_values(table, name)
        _add_lines(draft, section[bottom:])


def _lost_values(table: Sequence[Row], name: str) -> Iterator[str]:
    of_sheet = f" of “{name}”" if name else ""
    cells = ((n, row.number, entry.text) for row in table for n, entry in row.cells.items())
    if failed := next((cell for cell in cells if _FAILED_FORMULA.fullmatch(cell[2])), None):
        place = f"Cell {address(*failed[:2])}{of_sheet}"
        yield f"{place} shows the error {failed[2]} instead of a value. Correct its formula, and add the file again."
    for column, heading in table[0].cells.items():
        below = [row.cells[column].text for row in table[1:] if column in row.cells]
        if _NAMES_DATES.search(heading.text) and below and all(map(_DAY_COUNT.fullmatch, below)):
            yield (
                f"Column “{heading.text}”{of_sheet} has numbers such as {below[0]}, which look like dates that lost "
                "their format. They were read as numbers. Format them as dates, and add the file again."
            )


def _texts(row: Row) -> list[str]:
    return [entry.text for entry in row.cells.values()]


def _add_lines(draft: Draft, rows: Sequence[Row]) -> None:
    for row in rows:
        words = join_runs(Run(f"{each.text} ", each.marks[0].kind if each.marks else None) for each in row.own.values())
        draft.add(BlockKind.PARAGRAPH, words.text, marks=words.marks)


def _is_value(entry: Entry) -> bool:
    return is_amount(entry) or bool(entry.day or parse_date(entry.text) or is_ambiguous(entry.text))


def _names_columns(row: Row) -> bool:
    """Dates may head columns, as in a plan, but then they are several, after a name."""
    first, *others = row.own.values()
    values = [entry for entry in others if _is_value(entry)]
    periods = len(values) > 1 and len(values) == len(others) and not any(map(is_amount, values))
    return not _is_value(first) and (periods or not values)


def _sections(rows: list[Row]) -> list[list[Row]]:
    """Cut where a second table starts: after an empty row, under a title or in other columns, names head figures."""
    starts, figures = [0], set[int]()
    title = None
    for index, row in enumerate(rows[:-1]):
        after_gap = index > 0 and row.number > rows[index - 1].number + 1
        if len(row.own) == 1:
            title = index if title is None and after_gap else title
            continue
        set_apart = title is not None or (after_gap and max(row.own) != max(rows[index - 1].own))
        if figures and set_apart and _names_columns(row) and _heads_figures(row, rows[index + 1]):
            starts.append(index if title is None else title)
            figures = set()
        elif not figures and index > starts[-1] and rows[index - 1].own.keys() >= row.own.keys():
            is_first_row = _names_columns(rows[index - 1]) and not after_gap
            figures = {column for column, entry in row.own.items() if is_first_row and _is_value(entry)}
        title = None
    return [rows[start:end] for start, end in zip(starts, [*starts[1:], len(rows)], strict=True) if rows]


def _heads_figures(row: Row, below: Row) -> bool:
    figures = {column for column, entry in below.own.items() if _is_value(entry)}
    return bool(figures) and figures <= row.own.keys()


def _top_of_table(rows: Sequence[Row]) -> tuple[int, bool]:
    """The index of the table's first row, and whether that row is a header."""
    widths = Counter(len(row.own) for row in rows)
    usual = max(widths, key=lambda width: widths[width] * (width - 1) + width / 1000)
    if usual == 1:
        is_prose = len(rows) <= 2 or any(len(text) > LONGEST_NAME for row in rows for text in _texts(row))
        return (len(rows), False) if is_prose else (0, _names_columns(rows[0]))
    top = rows[:LONGEST_PREAMBLE]
    wide = [n for n, row in enumerate(top) if len(row.own) >= max(2, HEADER_SHARE * usual)]
    wide = [n for n in wide if not _is_field(rows, n)] or wide
    if not wide:
        return 0, False
    header = wide[0]
    if not _names_columns(rows[header]):
        # Fields such as "Exported | 1 May" may stand above the header, and then an empty row or its width sets it off.
        set_off = (n for n in wide[1:] if rows[n].number > rows[n - 1].number + 1 or _is_wider(rows, n))
        header = next(set_off, header)
        if header + 1 == len(rows) or not _names_columns(rows[header]):
            return wide[0], False
    elif header + 2 < len(rows) and _is_wider(rows, header + 1) and _is_title_line(rows, header):
        header += 1
    return header - (header > 0 and _spans_columns(rows[header - 1], rows[header])), True


def _is_wider(rows: Sequence[Row], index: int) -> bool:
    return len(rows[index].own) > len(rows[index - 1].own)


def _is_title_line(rows: Sequence[Row], index: int) -> bool:
    row, below = rows[index : index + 2]
    return len(row.cells) == 2 and min(below.own) == min(row.own) and _names_columns(below)


def _is_field(rows: Sequence[Row], index: int) -> bool:
    first, *others = rows[index].own.values()
    return first.text.endswith(":") and not all(entry.text.endswith(":") for entry in others)


def _spans_columns(above: Row, header: Row) -> bool:
    """Whether the row above is the header's upper tier, and no title."""
    spans = any(entry.merged is Merge.ACROSS for entry in above.cells.values())
    leaves_first = min(above.own) > min(header.cells) or any(e.merged is Merge.DOWN for e in header.cells.values())
    return spans and leaves_first and above.number + 1 == header.number


def _bottom_of_table(rows: Sequence[Row], top: int) -> int:
    """Lone cells after an empty row, at the end, are remarks."""
    bottom = len(rows)
    if all(len(row.own) == 1 for row in rows[top : top + 2]):
        return bottom
    for index in range(len(rows) - 1, top, -1):
        if len(rows[index].own) > 1:
            break
        if rows[index].number > rows[index - 1].number + 1:
            bottom = index
    return bottom
