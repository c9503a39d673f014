"""Ruled tables in which a cell spans several rows. Only the rules tell which rows its words belong to."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from workbench.reading.pdf.grids import Cell, Grid, is_figure
from workbench.reading.pdf.lines import Line, Page, level_rows
from workbench.reading.pdf.pdfium import Floats

# In points. Rules that are closer are one.
SNAP = 3.5


def merged_grids(page: Page) -> dict[Line, Grid]:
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
        if len(xs) < 3 or len(ys) < 4:
            continue
        lines = [line for line in page.lines if line.text and ys[0] < line.baseline < ys[-1]]
        if all(xs[0] - SNAP < line.left and line.right < xs[-1] + SNAP for line in lines) and (
            grid := _grid(lines, xs, ys, across)
        ):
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


def _grid(lines: list[Line], xs: list[float], ys: list[float], across: Floats) -> Grid | None:
    """None unless some cell's words stand beside several rows, under a header that names every column."""
    tops = [[0] * (len(xs) - 1)]
    for row, y in enumerate(ys[1:-1], 1):
        rules = across[abs(across[:, 1::2].mean(axis=1) - y) <= SNAP]
        ruled = [((rules[:, 0] < (a + b) / 2) & ((a + b) / 2 < rules[:, 2])).any() for a, b in pairwise(xs)]
        tops.append([row if is_ruled else above for is_ruled, above in zip(ruled, tops[-1], strict=True)])
    if all(top == row for row, starts in enumerate(tops) for top in starts):
        return None
    cells: dict[tuple[int, int], Cell] = defaultdict(list)
    for piece in (piece for line in lines for piece in _parted(line, xs)):
        column = bisect_right(xs[1:-1], piece.left + 1)
        cells[tops[bisect_right(ys[1:-1], piece.baseline)][column], column].append(piece)
    rows, repeats = [], False
    for row, starts in enumerate(tops):
        placed = [list(chain(*level_rows(cells[top, column]))) for column, top in enumerate(starts)]
        if any(cell for cell, top in zip(placed, starts, strict=True) if top == row):
            # An amount stands once, or a sum would count it again.
            rows.append(
                [[] if top < row and c and is_figure(c[0].text) else c for c, top in zip(placed, starts, strict=True)]
            )
            repeats = repeats or any(cell for cell, top in zip(placed, starts, strict=True) if 0 < top < row)
    if not repeats or not all(rows[0]) or min(tops[1]) == 0:
        return None
    return Grid([[cell[0] for cell in rows[0]]], rows[0], rows[1:], is_carried=False)


def _parted(line: Line, xs: list[float]) -> Iterator[Line]:
    start = 0
    for space in (n for n, character in enumerate(line.text) if character == " "):
        if bisect_right(xs, line.places[space - 1, 0]) != bisect_right(xs, line.places[space + 1, 1]):
            yield line.cut(start, space)
            start = space + 1
    yield line.cut(start, len(line.text))
