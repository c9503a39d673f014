"""Finds the tables among a page's lines by where their words stand, since most tables have no rules."""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from workbench.reading.labels import split_label
from workbench.reading.pdf.contents import LEADERS
from workbench.reading.pdf.grids import YEAR, Grid, Row, as_grid, has_figure, is_figure, step
from workbench.reading.pdf.headings import LARGER, LONGEST_LABEL, division_level
from workbench.reading.pdf.lines import Line, Page, level_rows
from workbench.reading.pdf.merged_cells import merged_grids
from workbench.reading.pdf.order import is_prose, stretches
from workbench.text.numbers import CURRENCY_SIGNS

# All in ems.
# A step up the page of this height leads to the next column of text, not to the next cell.
COLUMN_JUMP = 12
# The rows of one table are no further apart, and the lines of one header no further than the second.
WIDEST_STEP = 5.5
HEADER_STEP = 1.5
# More rows than this under one item, none with a figure, are prose after the table.
MOST_PLAIN_ROWS = 12
# A column's name has no more words.
LONGEST_NAME = 9


def with_tables(pages: Sequence[Page], contents: Container[Line]) -> list[Line | Grid]:
    """The pages' lines, with each table in the place of its own."""
    body: list[Line | Grid] = []
    for page in pages:
        # A table may go on from the page before, past a line such as "Carried forward".
        carried = next((part for part in body[:-4:-1] if isinstance(part, Grid) and part.names), None)
        ruled = merged_grids(page, carried)
        if not ruled and not _has_neighbours(page.lines):
            body += page.lines
            continue
        for column in [page.lines] if ruled else _text_columns(page.lines):
            for part in _column_with_tables(column, contents, carried, ruled):
                if not (isinstance(part, Grid) and body and isinstance(body[-1], Grid) and body[-1].absorb(part)):
                    body.append(part)
            carried = None
    return body


def _has_neighbours(lines: list[Line]) -> bool:
    """Whether anything but a label stands beside other text. Most pages of prose need no closer look."""
    if any(above.baseline + line.size / 2 > line.baseline for above, line in pairwise(lines)):
        return True
    gapped = (line for line in lines if line.gaps)
    return any(line.gaps != (len(split_label(line.text)[0]),) for line in gapped) or any(
        ".." in line.text for line in lines
    )


def _text_columns(lines: list[Line]) -> list[list[Line]]:
    parts = stretches(lines)
    columns = [list(part) for part in parts[:1]]
    for before, part in pairwise(parts):
        if before[-1].baseline - part[0].baseline > COLUMN_JUMP * part[0].size and (is_prose(before) or is_prose(part)):
            columns.append([])
        columns[-1] += part
    return columns


def _column_with_tables(
    lines: list[Line], contents: Container[Line], carried: Grid | None, ruled: dict[Line, Grid]
) -> Iterator[Line | Grid]:
    candidates = [line for line in lines if line.text and not line.sideways and line not in contents]
    source = {cell: line for line in candidates if line not in ruled for cell in _cells(line)}
    drawn = {cell: index for index, cell in enumerate(source)}
    owner = dict(ruled)
    for header, body in _regions(level_rows(source)):
        grid = None if header or not carried else as_grid(carried.header_rows, body, drawn, is_carried=True)
        if grid := grid or (as_grid(header, body, drawn) if header or _is_bare_table(body) else None):
            owner.update((source[cell], grid) for row in [*header, *body] for cell in row)
            carried = None
    seen: set[Grid] = set()
    for line in lines:
        if line not in owner:
            yield line
        elif owner[line] not in seen:
            seen.add(owner[line])
            yield owner[line]


def _cells(line: Line) -> list[Line]:
    """A row of dots parts two cells as a gap does. A currency sign set apart stays with its amount."""
    gaps = [gap for gap in line.gaps if line.text[gap - 1] not in CURRENCY_SIGNS or line.text[:gap][-3:-1].strip()]
    cuts = sorted(
        [*((gap, gap + 1) for gap in gaps), *(m.span() for m in LEADERS.finditer(line.text) if "_" not in m[0])]
    )
    if not cuts:
        return [line]
    cells = []
    for (_, start), (end, _) in pairwise([(0, 0), *cuts, (len(line.text), 0)]):
        words = line.text[start:end]
        if words.strip():
            cells.append(line.cut(end - len(words.lstrip()), start + len(words.rstrip())))
    return cells or [line]


def _regions(rows: list[Row]) -> Iterator[tuple[list[Row], list[Row]]]:
    """The header rows and the body rows of each run that may be a table."""
    index = done = 0
    while index < len(rows):
        if _is_header(rows, index):
            start, middle = _header_extent(rows, index, done)
            end = _body_end(rows, middle, rows[index])
        elif _is_figure_row(rows[index]):
            start = middle = index
            end = _body_end(rows, middle, None)
        else:
            start = middle = end = index
        if end > middle:
            yield rows[start:middle], rows[middle:end]
            done = end
        index = max(end if end > middle else 0, index + 1)


def _width(row: Row) -> int:
    """The number of cells, where a point's label and its words are one."""
    first = row[0].text
    if len(row) == 1 or len(first) > LONGEST_LABEL:
        return len(row)
    return len(row) - bool(split_label(first) == (first, "") or division_level(first.partition(".")[0]))


def _is_figure_row(row: Row) -> bool:
    return _width(row) > 1 and has_figure(row)


def _names_columns(row: Row) -> bool:
    if _width(row) < 2 or any(cell.text.count(" ") >= LONGEST_NAME or cell.text.endswith(":") for cell in row):
        return False
    # The words of a justified line can stand as far apart as cells.
    is_sentence = row[0].text[0].isupper() and sum(cell.text[0].islower() for cell in row) > max(1, len(row) / 4)
    return not is_sentence and not any(is_figure(cell.text) and not YEAR.fullmatch(cell.text) for cell in row)


def _is_header(rows: list[Row], index: int) -> bool:
    """Whether figures stand under this row with no better header between, or it is the top of a table of words."""
    row = rows[index]
    if not _names_columns(row):
        return False
    spaced = False
    for above, below in pairwise(rows[index : index + MOST_PLAIN_ROWS]):
        spaced = spaced or step(above, below) > HEADER_STEP
        if step(above, below) > WIDEST_STEP:
            break
        if _names_columns(below):
            rival = spaced and len(below) == len(row) and not _is_bold(row)
            if len(below) > len(row) or (rival and any(map(_is_figure_row, rows[index : index + MOST_PLAIN_ROWS]))):
                return False
        elif _is_figure_row(below):
            return len(row) >= len(below) - 1 and (len(row) > 2 or above is row) and _reaches(row, below)
    if len(row) > 2 and _is_bold(row):
        return True
    starts = [
        other[1].left for other in rows[index + 1 : index + MOST_PLAIN_ROWS] if _width(other) == len(other) == len(row)
    ]
    titled = all(cell.text[0].isupper() and cell.text.count(" ") < 4 for cell in row) and _width(row) == len(row)
    return titled and len(starts) > 1 and abs(starts[0] - starts[1]) < row[0].size and starts[0] > row[0].right


def _is_bold(row: Row) -> bool:
    return all(cell.bold for cell in row)


def _reaches(header: Row, row: Row) -> bool:
    return row[-1].left > header[-2].right or len(row) < len(header)


def _header_extent(rows: list[Row], index: int, done: int) -> tuple[int, int]:
    def stacks(other: int, neighbour: int) -> bool:
        row = rows[other]
        if abs(step(rows[neighbour], row)) > HEADER_STEP or _is_bold(row) != _is_bold(rows[index]):
            return False
        within = all(sum(map(cell.shares_width, rows[index])) <= 1 or cell.left > rows[index][0].right for cell in row)
        return within and (_names_columns(row) or (len(row) == 1 and not is_figure(row[0].text)))

    start, end = index, index + 1
    while (
        start > done
        and index - start < 3
        and stacks(start - 1, start)
        and rows[start - 1][-1].left > rows[index][0].right
    ):
        start -= 1
    while end < len(rows) - 1 and end - index < 4 and stacks(end, end - 1):
        # A line that is no closer to the header than to what follows is the first item's, unless its type says so.
        if (
            not _is_bold(rows[end])
            and len(rows[end]) == 1
            and step(rows[end - 1], rows[end]) > step(rows[end], rows[end + 1]) + 0.1
        ):
            break
        end += 1
    return start, end


def _body_end(rows: list[Row], start: int, header: Row | None) -> int:
    """Where a table ends: at a wide space, a heading, a line of prose or the next table's header."""
    model = header or rows[start]
    end, figures = start, False
    for index in range(start, len(rows)):
        row = rows[index]
        distance = step(rows[index - 1], row) if header or index > start else 0
        if distance > WIDEST_STEP or index - end > MOST_PLAIN_ROWS:
            break
        if _is_figure_row(row) or (len(row) == 1 and figures and is_figure(row[0].text) and distance < HEADER_STEP):
            if not header and abs(row[-1].right - model[-1].right) > 2 * row[-1].size:
                break
            end, figures = index + 1, True
        elif (
            _is_outside(row, model, distance)
            or (figures and _looks_new(row, model) and _is_header(rows, index))
            or (not header and (distance > HEADER_STEP or len(row) > 1))
        ):
            break
        elif (end == index and distance < HEADER_STEP) or (
            row[-1].left > model[0].right and (not figures or _fills(row, model))
        ):
            end = index + 1
    return end


def _looks_new(row: Row, model: Row) -> bool:
    """Whether a row of words among figures could be another table's header, going by its type and its columns."""
    return len(row) > 2 and (_is_bold(row) if _is_bold(model) else len(row) != len(model) or not _fills(row, model))


def _fills(row: Row, model: Row) -> bool:
    """Whether most of the table's columns have a cell of this row, and no cell spans two."""
    spanned = [sum(map(cell.shares_width, model)) for cell in row]
    return len(row) > max(2, len(model) / 2) and max(spanned) < 2


def _is_outside(row: Row, model: Row, distance: float) -> bool:
    first = row[0]
    if _width(row) > 1:
        return False
    heading = first.size > LARGER * max(cell.size for cell in model) and distance > HEADER_STEP
    from_margin = first.left < model[0].right or len(row) > 1
    return heading or (from_margin and row[-1].right > model[min(2, len(model) - 1)].left)


def _is_bare_table(body: list[Row]) -> bool:
    """Without a header, it takes two rows of figures in the same columns, and no address beside them."""
    widths = [len(row) for row in body if _is_figure_row(row)]
    return len(widths) > 1 and max(widths) - min(widths) <= (max(widths) > 3)
