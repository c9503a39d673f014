"""What is printed over a page's text or beside it: second copies, other words, watermarks, bars and line numbers."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pypdfium2

from workbench.reading.gaps import Gap
from workbench.reading.pdf.artwork import Artwork
from workbench.reading.pdf.dead_text import BRIGHTNESS, within
from workbench.reading.pdf.glyphs import Glyphs, shown
from workbench.reading.pdf.insets import Inset
from workbench.reading.pdf.lines import Line, level_rows
from workbench.reading.pdf.overlaps import overlaps
from workbench.reading.pdf.pdfium import Flags, Floats, filled, rendered

# In ems. The narrowest letters stand twice as far apart.
COPY_OFFSET = 0.11
# In points: the bands in which copies are looked for.
BAND = 4
# Type that is larger than this against the words under it is a stamp, through which they can be read.
STAMP_SIZE = 1.5
# In points: the least size of a watermark that runs aslant, and of one that is only pale.
SLANTED_WATERMARK, LEVEL_WATERMARK = 18, 40
# Of 255. White type is a title on a dark ground.
PALE_INK = (150, 250)
# In points: a bar that is lower is a rule. Of 255: one that is lighter is shading.
LOWEST_BAR = 5
BLACK = 50
# A bar that reaches this close to the page's edge, as a share of it, is an ornament.
EDGE = 0.04
# Against the height of the letters beside it. A shaded cell is taller.
TALLEST_BAR = 1.5
# By their step: every line, or every fifth.
FEWEST_LINE_NUMBERS = {1: 4, 5: 2}
# Numbers count lines, not points or rows, where this share of the lines go on with a sentence in this many words.
RUNNING_ON, PROSE_WORDS = 0.15, 4


def drawn_again(glyphs: Glyphs) -> Flags:
    """Bold type and shadows are often made by drawing the same letters twice, a little apart."""
    again = np.zeros(len(glyphs), bool)
    for shift in (0, 0.5):
        order = np.lexsort((glyphs.left, np.floor(glyphs.baseline / BAND + shift), glyphs.code))
        same = (np.diff(glyphs.code[order]) == 0) & (np.diff(glyphs.run[order]) != 0)
        for measure in (glyphs.left, glyphs.baseline):
            same &= np.abs(np.diff(measure[order])) < COPY_OFFSET * glyphs.size[order[1:]]
        again[np.maximum(order[1:], order[:-1])[same]] = True
    return again


def without_hidden(glyphs: Glyphs, hidden: Flags) -> Glyphs:
    """Words that were typed over hidden ones, and so come late in the page's content, take their place in the line."""
    if not hidden.any():
        return glyphs
    places, spaced = np.arange(len(glyphs)), glyphs.spaced.copy()
    for under, over in sorted(overlaps(glyphs), key=lambda pair: -pair.first[0]):
        if hidden[under].any() and not hidden[over].any():
            typed, gone = np.flatnonzero(glyphs.run == glyphs.run[over[0]]), under[hidden[under]][0]
            places[typed], spaced[typed[0]] = gone, glyphs.spaced[gone]
    order = np.argsort(places, kind="stable")
    return replace(glyphs, spaced=spaced).in_order(order[~hidden[order]])


def overprinted(glyphs: Glyphs, struck: Flags) -> Flags:
    """Words that both show in one place, so that nobody can tell which of them holds."""
    garbled = np.zeros(len(glyphs), bool)
    for pair in overlaps(glyphs):
        shorter, longer = sorted((glyphs.code[rows].tobytes() for rows in pair), key=len)
        smaller, larger = sorted(glyphs.size[rows[0]] for rows in pair)
        if shorter not in longer and larger < STAMP_SIZE * smaller and not struck[np.concatenate(pair)].any():
            garbled[np.concatenate(pair)] = True
    return garbled


def overprint_gaps(garbled: Glyphs) -> Iterator[Inset]:
    """One for each stretch of a line."""
    order = np.lexsort((garbled.left, np.floor(garbled.baseline / garbled.size.max(initial=1))))
    apart = np.abs(np.diff(garbled.left[order])) > 2 * garbled.size[order[1:]]
    for rows in np.split(order, np.flatnonzero(apart) + 1) if len(order) else ():
        yield Inset(Gap.OVERPRINT.mark, as_inset(garbled.in_order(rows)).box)


def watermarked(glyphs: Glyphs) -> Flags:
    marked: Flags = glyphs.slanted & (glyphs.size >= SLANTED_WATERMARK)
    if (large := glyphs.size >= LEVEL_WATERMARK).any():
        runs = glyphs.text_objects
        ink = filled("FPDFPageObj_GetFillColor", runs, rows=len(runs), blank=[0] * 4, dtype=np.uint32, apart=True)
        on_white = 255 - (255 - ink[:, :3] @ BRIGHTNESS) * ink[:, 3] / 255
        marked |= large & ((PALE_INK[0] < on_white) & (on_white < PALE_INK[1]))[glyphs.run]
    return marked


def as_inset(glyphs: Glyphs) -> Inset:
    words = "".join(
        " " * spaced + chr(code) for code, spaced in zip(glyphs.code.tolist(), glyphs.spaced.tolist(), strict=True)
    )
    return Inset(words.strip(), np.r_[glyphs.box[:, :2].min(axis=0), glyphs.box[:, 2:].max(axis=0)])


def redactions(glyphs: Glyphs, artwork: Artwork, page: pypdfium2.PdfPage) -> Iterator[Inset]:
    """Bars on which nothing can be read, whether the words are still under them or not.

    A black one counts anywhere. One of another colour, white included, counts between two words of a line.
    """
    bars = [b for b in (*artwork.areas, *artwork.boxes) if min(b[2] - b[0], b[3] - b[1]) >= LOWEST_BAR]
    inside = [bar for bar in shown(np.array(bars), page) if bar.min() > EDGE and bar.max() < 1 - EDGE] if bars else []
    pixels = None
    found: list[Floats] = []
    for bar in inside:
        width, height = (bar[2:] - bar[:2]) * page.get_size()
        if width < 1.3 * height or within(glyphs, bar[None]).any():  # A square is a bullet or a legend.
            continue
        pixels = rendered(page, 1) if pixels is None else pixels
        left, top, right, bottom = np.rint(bar * (pixels.shape[1::-1] * 2)).astype(int)
        patch = pixels[top + 2 : bottom - 2, left + 2 : right - 2]
        is_new = not any((np.abs(bar - other) * page.get_height() < LOWEST_BAR).all() for other in found)
        if patch.size and is_new and (patch.max() < BLACK or (np.ptp(patch) == 0 and _in_a_line(bar, glyphs))):
            patch[:] = np.resize((0, 255), patch.shape)  # A bar inside this one is no second bar.
            found.append(bar)
            yield Inset(Gap.REDACTION.mark, bar)


def _in_a_line(bar: Floats, glyphs: Glyphs) -> bool:
    """Whether it is about as high as the type, with letters close on both sides."""
    left, top, right, bottom = glyphs.box.T
    reach = bottom - top
    level = (bar[1] < (top + bottom) / 2) & ((top + bottom) / 2 < bar[3]) & (bar[3] - bar[1] < TALLEST_BAR * reach)
    return bool((level & (np.abs(right - bar[0]) < reach)).any() and (level & (np.abs(left - bar[2]) < reach)).any())


def without_line_numbers(lines: list[Line]) -> list[Line]:
    """Drafts and court papers number every line, or every fifth, in the left or the right margin."""
    return _without_numbers(_without_numbers(lines, on_left=True), on_left=False)


def _without_numbers(lines: list[Line], *, on_left: bool) -> list[Line]:
    def inner_edge(number: Line) -> float:
        return number.right if on_left else -number.left

    def outer_edge(line: Line) -> float:
        return line.left if on_left else -line.right

    ends = (
        (line, line.cells()[0 if on_left else -1])
        for line in lines
        if line.text[0 if on_left else -1 :][:1].isdecimal()
    )
    numbers = {line: end for line, end in ends if end.text.isdecimal() and len(end.text) < 5}
    if not numbers:
        return lines
    margin = min(inner_edge(number) + number.size for number in numbers.values())
    numbered = sorted((line for line in numbers if outer_edge(line) < margin), key=lambda line: line.baseline)
    steps = {int(numbers[b].text) - int(numbers[a].text) for a, b in pairwise(numbered)}
    if steps not in ({1}, {5}) or len(numbered) < FEWEST_LINE_NUMBERS[step := steps.pop()]:
        return lines
    rests = {
        line: line.cut(line.gaps[0] + 1, len(line.text)) if on_left else line.cut(0, line.gaps[-1])
        for line in numbered
        if line.gaps
    }
    kept = [rests.get(line, line) for line in lines if line in rests or line not in numbered]
    top, bottom = numbered[0].top, numbered[-1].bottom
    beside = [line for line in kept if line.text and not line.sideways and top < line.baseline < bottom]
    running_on = sum(
        line.text[0].islower() and line.text.count(" ") + 1 >= PROSE_WORDS and not line.gaps for line in beside
    )
    counts_lines = len(level_rows(beside)) <= 1.1 * len(numbered) * step
    is_margin = all(outer_edge(line) > margin - line.size for line in beside)
    return kept if counts_lines and is_margin and running_on >= max(2, RUNNING_ON * len(beside)) else lines
