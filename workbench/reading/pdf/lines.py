"""Printed lines: what a text layer and OCR both come down to."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from workbench.reading.pdf.glyphs import ASCENT, DESCENT, Glyphs
from workbench.reading.pdf.pdfium import Flags, Floats, Integers

# All in ems.
# A larger step up or down starts a new line; a raised footnote mark steps less.
LINE_STEP = 0.6
# A larger gap is a space even where the file has none, so that a quantity never joins the price beside it.
WORD_GAP = 0.3
# A larger gap may part two cells or two columns.
CELL_GAP = 0.9
# A footnote's mark stands this much higher than its line, in type of at most this share of its size.
RAISE = 0.17
RAISED_SIZE = 0.87

CLOSING_MARKS = [ord(mark) for mark in ",.;:)"]
TOUCHING_LABEL = re.compile(r"\((?:\d{1,3}|[a-z]|[ivx]{2,4})\)(?=[^\W\d]|[‘“])")
WORD = re.compile(r"\S+")


@dataclass(slots=True, eq=False)
class Line:
    """Measures are points from the top left corner of the page, held so that the line stands upright.

    A struck-out line has no text, and keeps its place so that the paragraph around it holds together.
    """

    page_no: int
    text: str
    places: Floats
    """For each character its left and right, then its box as shares of the page as it is shown."""
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    sideways: bool = False
    gaps: tuple[int, ...] = ()
    """The offsets of the spaces that are wide enough to part cells."""
    raised: tuple[tuple[int, int], ...] = ()
    opens_raised: bool = False
    """Whether it starts with a raised mark, be that struck out or not."""

    @property
    def top(self) -> float:
        return self.baseline - ASCENT * self.size

    @property
    def bottom(self) -> float:
        return self.baseline + DESCENT * self.size

    def shares_width(self, other: "Line") -> bool:
        return self.left < other.right and other.left < self.right

    def cut(self, start: int, end: int) -> "Line":
        return replace(
            self,
            text=self.text[start:end],
            places=self.places[start:end],
            left=float(self.places[start, 0]),
            right=float(self.places[end - 1, 1]),
            gaps=tuple(gap - start for gap in self.gaps if start < gap < end),
            raised=tuple((first - start, last - start) for first, last in self.raised if start <= first < last <= end),
            opens_raised=self.opens_raised and start == 0,
        )

    def cells(self) -> list["Line"]:
        if not self.gaps:
            return [self]
        return [self.cut(before + 1, end) for before, end in pairwise([-1, *self.gaps, len(self.text)])]

    def words(self) -> list["Line"]:
        return [self.cut(*word.span()) for word in WORD.finditer(self.text)]


@dataclass(slots=True)
class Page:
    number: int
    height: float
    lines: list[Line] = field(default_factory=list)
    by_ocr: bool = False
    aspect: float = 1.0
    """Its width, as a share of its height."""
    rules: Floats | None = None
    """The left, top, right and bottom of each."""
    comments: list[Line] = field(default_factory=list)
    watermarks: list[Line] = field(default_factory=list)
    loose_pictures: list[Floats] = field(default_factory=list)
    """Those in the margin or among words, which have no gap yet. Their sides are shares of the page."""


def joined(pieces: Sequence[Line]) -> Line:
    """Pieces that stand side by side, from left to right, as one line."""
    if len(pieces) == 1:
        return pieces[0]
    main = max(pieces, key=lambda piece: len(piece.text))
    gaps: list[int] = []
    raised: list[tuple[int, int]] = []
    places = []
    offset = 0
    for before, piece in zip([None, *pieces], pieces, strict=False):
        if before:
            places.append(piece.places[:1])
            if piece.left - before.right > CELL_GAP * main.size:
                gaps.append(offset - 1)
        places.append(piece.places)
        gaps += [offset + gap for gap in piece.gaps]
        raised += [(offset + start, offset + end) for start, end in piece.raised]
        offset += len(piece.text) + 1
    return replace(
        main,
        text=" ".join(piece.text for piece in pieces),
        places=np.concatenate(places),
        left=pieces[0].left,
        right=pieces[-1].right,
        bold=all(piece.bold for piece in pieces),
        gaps=tuple(gaps),
        raised=tuple(raised),
        opens_raised=pieces[0].opens_raised,
    )


def level_rows(lines: Iterable[Line]) -> list[list[Line]]:
    """The lines grouped by the height at which they stand, from top to bottom and from left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if rows and line.baseline - rows[-1][0].baseline < LINE_STEP * min(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def set_lines(glyphs: Glyphs, struck: Flags, page_no: int, turns: int) -> list[Line]:
    """The glyphs as lines, in the order of the page's content. `turns` is the direction of most of its text."""
    em = np.maximum(glyphs.size[1:], glyphs.size[:-1])
    gap = np.r_[0, (glyphs.left[1:] - glyphs.right[:-1]) / em]
    between_cells = (gap[1:] > CELL_GAP) & (np.diff(glyphs.size) == 0)
    steps = (np.abs(np.diff(glyphs.baseline)) > np.where(between_cells, RAISE, LINE_STEP) * em) | (
        np.diff(glyphs.left) < -em
    )
    opens = np.r_[True, steps | (np.diff(glyphs.turns) != 0)]
    starts, line_of = np.flatnonzero(opens), np.cumsum(opens) - 1
    counts = np.diff(starts, append=len(glyphs))
    typical = np.argsort(line_of + glyphs.size / (glyphs.size.max() + 1), kind="stable")[starts + counts * 2 // 3]
    size, baseline = glyphs.size[typical], glyphs.baseline[typical]
    raised = (glyphs.size < RAISED_SIZE * size[line_of]) & (glyphs.baseline < (baseline - RAISE * size)[line_of])
    opens_raised = raised[starts] | (
        raised[np.minimum(starts + 1, len(glyphs) - 1)] & (glyphs.code[starts] == ord("("))
    )

    live = np.flatnonzero(~struck)
    first = np.diff(line_of[live], prepend=-1) != 0
    spaced = (
        np.diff(np.cumsum(glyphs.spaced | (gap > WORD_GAP) | _after_labels(glyphs, starts, raised))[live], prepend=0)
        > 0
    )
    spaced &= ~first
    if struck.any():  # The space before struck-out words goes with them when a comma follows.
        spaced &= ~((np.diff(live, prepend=-1) > 1) & np.isin(glyphs.code[live], CLOSING_MARKS))
    # A space is a second copy of the glyph after it, so that the text and its places cannot drift apart.
    source = np.repeat(live, 1 + spaced)
    spaces = (np.cumsum(1 + spaced) - 2)[spaced]
    codes = glyphs.code[source]
    codes[spaces] = ord(" ")
    text = codes.astype("<u4").tobytes().decode("utf-32-le")
    places = np.column_stack((glyphs.left, glyphs.right, glyphs.box)).astype(np.float32)[source]
    bounds = np.searchsorted(line_of[source], np.arange(len(starts) + 1)).tolist()

    measures = zip(
        pairwise(bounds),
        np.minimum.reduceat(glyphs.left, starts).tolist(),
        np.maximum.reduceat(glyphs.right, starts).tolist(),
        baseline.tolist(),
        size.tolist(),
        (np.add.reduceat(glyphs.bold, starts, dtype=int) >= 0.95 * counts).tolist(),
        (glyphs.turns[starts] != turns).tolist(),
        strict=True,
    )
    lines = [Line(page_no, text[start:end], places[start:end], *rest) for (start, end), *rest in measures]
    for number in np.flatnonzero(opens_raised).tolist():
        lines[number].opens_raised = True
    for space in spaces[gap[source[spaces]] > CELL_GAP].tolist():
        number = line_of[source[space]]
        lines[number].gaps += (space - bounds[number],)
    lifted = raised[source]
    lifted[spaces] = False
    for start, end in np.flatnonzero(np.diff(lifted, prepend=False, append=False)).reshape(-1, 2).tolist():
        number = line_of[source[start]]
        lines[number].raised += ((start - bounds[number], min(end, bounds[number + 1]) - bounds[number]),)
    return lines


def _after_labels(glyphs: Glyphs, starts: Integers, raised: Flags) -> Flags:
    """Where words touch a label such as "(13)" that is set by itself, as in a browser's print of a narrow cell."""
    after = np.zeros(len(glyphs), bool)
    for start in starts[glyphs.code[starts] == ord("(")].tolist():
        label = TOUCHING_LABEL.match("".join(map(chr, glyphs.code[start : start + 7].tolist())))
        if label and not raised[start + 1]:
            end = start + label.end()
            after[end] = glyphs.run[end] != glyphs.run[end - 1]
    return after
