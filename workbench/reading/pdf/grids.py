"""The printed rows of a table as a grid: its columns, and which lines make up each cell."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, pairwise

from workbench.reading.pdf.lines import Line, level_rows

# The pieces of text that stand at one height, from left to right.
Row = list[Line]
Cell = list[Line]

# In ems: the narrowest space that parts two columns, and the largest step between two lines of one cell.
NARROWEST_GUTTER = 0.25
CELL_STEP = 1.65
# A step is one within a cell when it is at most this share of the step between items.
CLOSER = 0.88
# A single row of words under a header is a table only with this many cells. With fewer it may be signatures.
FEWEST_LONE_CELLS = 4

YEAR = re.compile(r"(?:19|20)\d\d")
NUMBERS = re.compile(r"\d[\d.,]*(?: \d[\d.,]*)+(?: ?[%$€£])?")
THOUSANDS = re.compile(r"\d{3}(?!\d)")
FIGURE = re.compile(
    r"""
    [-+−–(]? (?: [A-Z]{0,2} [$€£¥] | [A-Z]{3} \s )? \s? [-−(]?      # -$  EUR  (
    \d [\d.,'’ ]{0,20} [-–)]?                                       # 1.500,25
    (?: \s? (?: [%$€£¥] | [A-Z]{3} ) \)? )?                         # %  €  CHF
    """,
    re.VERBOSE,
)


@dataclass(slots=True, eq=False)
class Grid:
    header_rows: list[Row]
    """The header as it was printed, on this page or an earlier one."""
    names: list[Cell]
    rows: list[list[Cell]]
    is_carried: bool
    """Whether its header stands on an earlier page."""
    repeated_headers: list[Line] = field(default_factory=list)

    @property
    def header(self) -> list[list[Cell]]:
        return [self.names] if self.names and not self.is_carried else []

    def absorb(self, following: "Grid") -> bool:
        """Take in the table that follows, if it is this one going on over the page."""
        ours, theirs = ([[line.text for line in cell] for cell in grid.names] for grid in (self, following))
        pages = [next(line.page_no for cell in row for line in cell) for row in (self.rows[-1], following.rows[0])]
        if not ours or ours != theirs or pages[0] == pages[1]:
            return False
        if goes_on(following.rows[0], self.rows[-1]):
            self.rows[-1] = [upper + cell for upper, cell in zip(self.rows[-1], following.rows.pop(0), strict=True)]
        self.rows += following.rows
        self.repeated_headers += [line for row in following.header for cell in row for line in cell]
        return True


def goes_on(row: list[Cell], above: list[Cell]) -> bool:
    """Whether a page's first row is the rest of the one that the page before broke off."""
    pairs = [(cell[0].text, upper[-1].text if upper else "") for cell, upper in zip(row, above, strict=True) if cell]
    if any(is_figure(rest) or not start for rest, start in pairs):
        return False
    mid_sentence = [rest[0].islower() and not start.endswith(".") for rest, start in pairs]
    return (mid_sentence[0] and above[0][0].text[0].isupper()) if row[0] and above[0] else bool(above[0])


def is_figure(text: str) -> bool:
    return FIGURE.fullmatch(text) is not None


def has_figure(row: Row) -> bool:
    return any(is_figure(cell.text) for cell in row[1:])


def step(above: Row, below: Row) -> float:
    """From one row down to another, in ems."""
    return (below[0].baseline - above[0].baseline) / max(above[0].size, below[0].size)


def as_grid(header: list[Row], body: list[Row], drawn: Mapping[Line, int], *, is_carried: bool = False) -> Grid | None:
    """None if the rows do not line up. `drawn` is the order of the pieces in the page's content."""
    columns = _Columns(header, body)
    if len(columns) < 2:
        return None
    placed = [columns.sort(row) for row in body]
    names = _stacked([columns.sort(row, is_header=True) for row in header]) if header else []
    if is_carried and (not all(names) or not any(sum(map(bool, row)) > max(2, len(names) / 2) for row in placed)):
        return None
    rows = [_stacked(placed[start:end]) for start, end in pairwise(_item_starts(body, placed, drawn))]
    filled = [sum(map(bool, row)) for row in rows]
    if not any(map(has_figure, body)) and sum(count > 1 for count in filled) < 2 and max(filled) < FEWEST_LONE_CELLS:
        return None
    return Grid(header, names, rows, is_carried)


def _stacked(rows: Sequence[list[Cell]]) -> list[Cell]:
    return [list(chain(*level_rows(chain(*column)))) for column in zip(*rows, strict=True)]


class _Columns:
    """The stretches of the page's width that a table's cells fill."""

    def __init__(self, header: list[Row], body: list[Row]) -> None:
        fullest = max(map(len, body))
        full = [row for row in body if len(row) >= max(2, 0.7 * fullest)]
        self._spans: list[list[float]] = []
        for word in sorted((word for row in full for cell in row for word in cell.words()), key=lambda word: word.left):
            if self._spans and not _is_gutter(self._spans[-1][1], word, full):
                self._spans[-1][1] = max(self._spans[-1][1], word.right)
            else:
                self._spans.append([word.left, word.right])
        self._add_names([cell for row in sorted(header, key=len, reverse=True) for cell in row])

    def __len__(self) -> int:
        return len(self._spans)

    def _add_names(self, names: list[Line]) -> None:
        """A name that stands over no cell belongs to the nameless column beside it, or else to an empty one."""
        for name in names:
            if self._under(name):
                continue
            place = sum(right <= name.left for _, right in self._spans)
            beside = [span for span in self._spans[max(0, place - 1) : place + 1] if not _meets(span, names)]
            if beside:
                span = min(beside, key=lambda span: max(span[0] - name.right, name.left - span[1]))
                span[:] = min(span[0], name.left), max(span[1], name.right)
            else:
                self._spans.insert(place, [name.left, name.right])

    def _under(self, piece: Line) -> list[int]:
        return [n for n, (left, right) in enumerate(self._spans) if left < piece.right and piece.left < right]

    def _nearest(self, piece: Line) -> int:
        overlaps = [min(right, piece.right) - max(left, piece.left) for left, right in self._spans]
        return overlaps.index(max(overlaps))

    def sort(self, row: Row, *, is_header: bool = False) -> list[Cell]:
        """The row's pieces by column. One that crosses columns is cut at the gutters, unless it may be a note."""
        cells: list[Cell] = [[] for _ in self._spans]
        for piece in row:
            under = self._under(piece)
            parted = len(under) > 1 and (len(row) > (1 if is_header else 2) or NUMBERS.fullmatch(piece.text))
            words = piece.words() if parted else []
            if not words or any(len(self._under(word)) > 1 for word in words):
                cells[under[0] if under and not is_figure(piece.text) else self._nearest(piece)].append(piece)
                continue
            homes = list(accumulate(map(self._nearest, words), max))
            ends = list(accumulate(len(word.text) + 1 for word in words))
            start = 0
            for home, following, end in zip(homes, [*homes[1:], -1], ends, strict=True):
                if home != following:
                    cells[home].append(piece.cut(start, end - 1))
                    start = end
        return cells


def _is_gutter(low: float, word: Line, rows: list[Row]) -> bool:
    """Whether the space that all rows leave before a word parts columns. A narrow one does only between numbers."""
    width = (word.left - low) / word.size
    if not NARROWEST_GUTTER < width <= 1:
        return width > 1
    for cell in (cell for row in rows for cell in row if cell.left < low and word.left < cell.right):
        after = next((other for other in cell.words() if other.left >= word.left), cell)
        if not NUMBERS.fullmatch(cell.text) or THOUSANDS.match(after.text) or not after.text[0].isdigit():
            return False
    return True


def _meets(span: list[float], pieces: list[Line]) -> bool:
    return any(span[0] < piece.right and piece.left < span[1] for piece in pieces)


def _item_starts(body: list[Row], placed: list[list[Cell]], drawn: Mapping[Line, int]) -> list[int]:
    """Which printed rows start a row of the table, and last their number. No row gets two of the main figure."""
    figured = [{n for n, cell in enumerate(row) if n and cell and is_figure(cell[0].text)} for row in placed]
    filled = Counter(n for row in figured for n in row)
    main = max(filled, key=lambda n: (filled[n], n), default=None)
    anchors = [index for index, row in enumerate(figured) if main in row]
    steps = [0.0, *(step(above, below) for above, below in pairwise(body))]
    # In a table of words, a row starts where the first column is filled again.
    fresh = [steps[index] for index in range(1, len(body)) if placed[index][0] and not placed[index - 1][0]]
    apart = [max(steps[a + 1 : b + 1]) for a, b in pairwise(anchors)] if anchors else fresh or [max(steps)]
    between = min(apart, default=2 * CELL_STEP)

    goes_on = [False]
    fullest = placed[0]
    for (above, row), distance in zip(pairwise(placed), steps[1:], strict=True):
        close = distance < CLOSER * between and not _is_whole(row, fullest)
        goes_on.append((not anchors and not row[0]) or (distance < CELL_STEP and (close or _wraps(row, above))))
        fullest = max(fullest, row, key=lambda cells: sum(map(bool, cells))) if goes_on[-1] else row
    # Content that is drawn cell by cell climbs back from a cell's last line to the next cell's first.
    height = {piece: index for index, row in enumerate(body) for piece in row}
    anchors_before = [0, *accumulate(main in row for row in figured)]
    for piece, following in pairwise(sorted(height, key=drawn.__getitem__)):
        top, bottom = height[following], height[piece]
        if top < bottom and following.left > piece.left and anchors_before[bottom + 1] - anchors_before[top] < 2:
            goes_on[top + 1 : bottom + 1] = [True] * (bottom - top)
    for a, b in pairwise(anchors):
        if all(goes_on[a + 1 : b + 1]):
            goes_on[max(range(a + 1, b + 1), key=lambda index: (round(steps[index], 1), index))] = False
    return [*(index for index, joined in enumerate(goes_on) if not joined), len(body)]


def _is_whole(row: list[Cell], above: list[Cell]) -> bool:
    """Whether a row starts afresh in three of the columns that an earlier line of the item fills."""
    return sum(bool(cell and upper) for cell, upper in zip(row, above, strict=True)) > 2 and bool(row[0])


def _wraps(row: list[Cell], above: list[Cell]) -> bool:
    """Whether a row only finishes the cells above it: it starts in lower case, or is in smaller type."""
    pairs = [(cell[0], upper[-1] if upper else None) for cell, upper in zip(row, above, strict=True) if cell]
    return any(
        upper and (piece.text[0].islower() or piece.size < 0.93 * upper.size) for piece, upper in pairs
    ) and not any(is_figure(piece.text) for piece, _ in pairs)
