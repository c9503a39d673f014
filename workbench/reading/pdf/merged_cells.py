"""Ruled tables in which a cell spans rows or goes on over the page. Only the rules tell where its words belong."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from workbench.reading.pdf.grids import Cell, Grid, goes_on, is_figure
from workbench.reading.pdf.lines import Line, Page, level_rows
from workbench.reading.pdf.pdfium import Floats

# In points. Rules that are closer are one.
SNAP = 3.5
MOST_HEADER_ROWS = 3


def merged_grids(page: Page, carried: Grid | None) -> dict[Line, Grid]:
    """Each line of such a table, with the table."""
    if page.rules is None:
        return {}
    widths, heights = (page.rules[:, 2:] - page.rules[:, :2]).T
    across, down = page.rules[widths > heights], page.rules[heights > widths]
    owners: dict[Line, Grid] = {}
    for top, bottom in _bands(down):
        sides = down[(down[:, 1] >= top) & (down[:, 3] <= bottom)]
        xs = _levels(sides[:, 0::2].mean(axis=1).tolist())
        ys = _levels(y for y in across[:, 1::2].mean(axis=1).tolist() if top - SNAP < y < bottom + SNAP)
        if len(xs) < 3 or len(ys) < 2:
            continue
        lines = [line for line in page.lines if line.text and ys[0] < line.baseline < ys[-1]]
        if not lines or not all(xs[0] - SNAP < line.left and line.right < xs[-1] + SNAP for line in lines):
            continue
        grid = _grid(lines, xs, ys, across, sides) if len(ys) > 3 else None
        if not grid and carried and page.lines[0] in lines and len(carried.names) == len(xs) - 1:
            grid = _continued(lines, xs, ys, carried)
        if grid:
            owners.update(dict.fromkeys(lines, grid))
    return owners


def _bands(down: Floats) -> Iterator[list[float]]:
    band: list[float] = []
    for top, bottom in sorted(down[:, 1::2].tolist()):
        if band and top > band[1] + SNAP:
            yield band
            band = []
        band = [band[0], max(band[1], bottom)] if band else [top, bottom]
    if band:
        yield band


def _levels(places: Iterable[float]) -> list[float]:
    return [place for before, place in pairwise([-2 * SNAP, *sorted(places)]) if place - before > SNAP]


def _grid(lines: list[Line], xs: list[float], ys: list[float], across: Floats, sides: Floats) -> Grid | None:
    """None unless some cell's words stand beside several rows, under a header that names every column."""
    tops = [[0] * (len(xs) - 1)]
    for row, y in enumerate(ys[1:-1], 1):
        rules = across[abs(across[:, 1::2].mean(axis=1) - y) <= SNAP]
        ruled = [((rules[:, 0] < (a + b) / 2) & ((a + b) / 2 < rules[:, 2])).any() for a, b in pairwise(xs)]
        tops.append([row if is_ruled else above for is_ruled, above in zip(ruled, tops[-1], strict=True)])
    if all(top == row for row, starts in enumerate(tops) for top in starts):
        return None
    cells: dict[tuple[int, int], Cell] = defaultdict(list)
    header_rows = next((row for row, starts in enumerate(tops) if min(starts) > 0), len(tops))
    for line in lines:
        row = bisect_right(ys[1:-1], line.baseline)
        walls = sides[(sides[:, 1] < line.baseline) & (line.baseline < sides[:, 3]), 0]
        ruled_xs = [xs[0], *(x for x in xs[1:-1] if (abs(walls - x) <= SNAP).any()), xs[-1]]
        for piece in _parted(line, ruled_xs):
            at = bisect_right(ruled_xs[1:-1], piece.left + 1)
            spanned = range(xs.index(ruled_xs[at]), xs.index(ruled_xs[at + 1]))
            for column in spanned if row < header_rows else spanned[:1]:
                cells[tops[row][column], column].append(piece)
    names = [
        list(chain(*level_rows(piece for row in range(header_rows) for piece in cells[row, column])))
        for column in range(len(xs) - 1)
    ]
    rows, repeats = [], False
    for row, starts in enumerate(tops[header_rows:], header_rows):
        placed = [list(chain(*level_rows(cells[top, column]))) for column, top in enumerate(starts)]
        if any(cell for cell, top in zip(placed, starts, strict=True) if top == row):
            # An amount stands once, or a sum would count it again.
            rows.append(
                [[] if top < row and c and is_figure(c[0].text) else c for c, top in zip(placed, starts, strict=True)]
            )
            repeats = repeats or any(cell for cell, top in zip(placed, starts, strict=True) if 0 < top < row)
    if not repeats or not all(names) or header_rows > MOST_HEADER_ROWS:
        return None
    return Grid([[cell[-1] for cell in names]], names, rows, is_carried=False)


def _continued(lines: list[Line], xs: list[float], ys: list[float], carried: Grid) -> Grid | None:
    """The table of the page before, if this page begins with the rest of its last row."""
    cells: dict[tuple[int, int], Cell] = defaultdict(list)
    for piece in (piece for line in lines for piece in _parted(line, xs)):
        cells[bisect_right(ys[1:-1], piece.baseline), bisect_right(xs[1:-1], piece.left + 1)].append(piece)
    rows = [[list(chain(*level_rows(cells[row, n]))) for n in range(len(xs) - 1)] for row in range(len(ys) - 1)]
    rows = [row for row in rows if any(row)]
    repeats_header = [[p.text for p in cell] for cell in rows[0]] == [[p.text for p in cell] for cell in carried.names]
    names = rows.pop(0) if repeats_header else carried.names
    if not rows or not goes_on(rows[0], carried.rows[-1]):
        return None
    return Grid(carried.header_rows, names, rows, is_carried=not repeats_header)


def _parted(line: Line, xs: list[float]) -> Iterator[Line]:
    start = 0
    for space in (n for n, character in enumerate(line.text) if character == " "):
        if bisect_right(xs, line.places[space - 1, 0]) != bisect_right(xs, line.places[space + 1, 1]):
            yield line.cut(start, space)
            start = space + 1
    yield line.cut(start, len(line.text))
