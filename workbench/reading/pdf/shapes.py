"""What a page says with drawings and not with letters: tick boxes, pictures, arrows and fractions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import pypdfium2
from numpy.typing import NDArray

from workbench.reading.gaps import Gap
from workbench.reading.pdf.artwork import Artwork
from workbench.reading.pdf.dead_text import LIGHT_INK, within
from workbench.reading.pdf.glyphs import Glyphs, shown
from workbench.reading.pdf.insets import WIDEST_SPACE, Inset, set_insets
from workbench.reading.pdf.lines import Line, Page
from workbench.reading.pdf.margins import MARGIN
from workbench.reading.pdf.pdfium import Floats, rendered
from workbench.reading.symbols import BOXES, box

# In points: the sides of a box that is there to be ticked.
BOX_SIDES = (6, 18)
# Pixels a point, and the share of each side that is the frame's own ink.
BOX_SCALE, BOX_FRAME = 3, 0.22
# Of the page's area, and of its width. A picture that is smaller in both is a logo or a signature.
SMALLEST_PICTURE, NARROWEST_PICTURE = 0.04, 0.3
# Against the height of the letters beside it. A picture that is no taller stands in their line, as a word or a tick.
TALLEST_IN_LINE = 2
# In ems: how far the words above and below a fraction's bar stand from it, and from its middle.
FRACTION_REACH, OFF_CENTRE = 1.3, 0.5
_BOX_SIGNS = (*BOXES, "□", "❏", "❑", "✓", "✔", "✗", "✘")


def drawn_boxes(glyphs: Glyphs, artwork: Artwork, page: pypdfium2.PdfPage, fields: Sequence[Inset]) -> Iterator[Inset]:
    """Those of a form that was printed or flattened. One with a letter in it, or a field over it, is read as that."""
    sides = ((frame, frame[2] - frame[0], frame[3] - frame[1]) for frame in artwork.frames)
    squares = [frame for frame, wide, high in sides if BOX_SIDES[0] <= wide <= BOX_SIDES[1] and abs(wide - high) < 1]
    if not squares:
        return
    pixels, taken = rendered(page, BOX_SCALE), [field.box for field in fields]
    for square in shown(np.array(squares), page):
        middle = (square[:2] + square[2:]) / 2
        if within(glyphs, square[None]).any() or any(((o[:2] < middle) & (middle < o[2:])).all() for o in taken):
            continue
        inner = square + np.tile(square[2:] - square[:2], 2) * (BOX_FRAME * np.array([1, 1, -1, -1]))
        left, top, right, bottom = np.rint(inner * (pixels.shape[1::-1] * 2)).astype(int).clip(0)
        patch = pixels[top:bottom, left:right]
        if patch.size and patch.max() > LIGHT_INK:  # A solid square is a bullet or a legend.
            taken.append(square)
            yield Inset(box(bool(patch.min() < LIGHT_INK)), square)


def take_loose_boxes(page: Page) -> Iterator[Inset]:
    """Signs that the file draws apart from the words that they stand before."""
    for sign in [line for line in page.lines if line.text in _BOX_SIGNS]:
        level = (line for line in page.lines if abs(line.baseline - sign.baseline) < sign.size / 2)
        if any(line.text and 0 < line.left - sign.right < WIDEST_SPACE * sign.size for line in level):
            page.lines.remove(sign)
            yield Inset(sign.text, sign.places[0, 2:].astype(np.float64))


def picture_gaps(
    glyphs: Glyphs, artwork: Artwork, page: pypdfium2.PdfPage, loose: list[Floats]
) -> Iterator[Inset | None]:
    """A gap for each picture that stands in a line or between two. None for one that has words on it or around it.

    Those in the margin, and small ones with words on them, are added to `loose`.
    """
    middles, heights = (glyphs.box[:, 1] + glyphs.box[:, 3]) / 2, glyphs.box[:, 3] - glyphs.box[:, 1]
    drawn = cache(lambda: rendered(page, 1))
    for picture in shown(np.array(artwork.pictures), page).clip(0, 1) if artwork.pictures else ():
        left, top, right, bottom = picture.tolist()
        level = (top <= middles) & (middles <= bottom)
        is_bare = not within(glyphs, picture[None]).any()
        is_large = (right - left) * (bottom - top) >= SMALLEST_PICTURE
        if is_bare and level.any() and bottom - top < TALLEST_IN_LINE * np.median(heights[level]):
            if not _is_shading(picture, drawn()):
                yield Inset(Gap.PICTURE.mark, picture)
        elif not MARGIN < (top + bottom) / 2 < 1 - MARGIN or (level.any() and not is_bare and not is_large):
            loose += [picture] if right > left and bottom > top else []
        elif level.any():
            yield None
        elif not _is_logo_sized(picture) or not _is_shading(picture, drawn()):
            yield Inset(Gap.PICTURE.mark, picture)


def mark_loose_pictures(pages: Sequence[Page]) -> list[Line]:
    """One that may carry the text on over a page break leaves its gap there. Returns a mark for each page's others."""
    pages_with = Counter(key for page in pages for key in set(map(_position, page.loose_pictures)))
    marks = []
    for page in pages:
        aside = []
        for picture in page.loose_pictures:
            top, bottom = (picture[1::2] * page.height).tolist()
            is_edge = page is (pages[0] if top + bottom < page.height else pages[-1])
            is_level = any(top <= line.baseline - line.size / 3 <= bottom for line in page.lines)
            if is_edge or is_level or _is_logo_sized(picture) or pages_with[_position(picture)] > 1:
                aside.append(picture)
            else:
                set_insets(page, [Inset(Gap.PICTURE.mark, picture)])
        marks += [Inset(Gap.PICTURE.mark, picture).as_line(page) for picture in aside[:1]]
    return marks


def _position(picture: Floats) -> tuple[float, ...]:
    """A letterhead has the same one on several pages."""
    return tuple(picture.round(2).tolist())


def _is_logo_sized(picture: Floats) -> bool:
    wide, high = (picture[2:] - picture[:2]).tolist()
    return bool(wide * high < SMALLEST_PICTURE and wide < NARROWEST_PICTURE)


def _is_shading(picture: Floats, pixels: NDArray[np.uint8]) -> bool:
    left, top, right, bottom = np.rint(picture * (pixels.shape[1::-1] * 2)).astype(int)
    patch = pixels[top + 1 : bottom - 1, left + 1 : right - 1]
    return not patch.size or not np.ptp(patch, axis=(0, 1)).any()


def has_equation(page: Page) -> bool:
    """Mathematical letters, or a bar in a line of text with words centred above and below it."""
    if any(not line.text.isascii() and any("𝐀" <= sign <= "𝟿" for sign in line.text) for line in page.lines):
        return True
    bars = [] if page.rules is None else page.rules[page.rules[:, 2] - page.rules[:, 0] > BOX_SIDES[0]].tolist()
    for left, level, right, _ in bars:
        near = [line for line in page.lines if abs(line.baseline - line.size / 3 - level) < FRACTION_REACH * line.size]
        stacked = [
            line.baseline < level
            for line in near
            if abs(line.left + line.right - left - right) < 2 * OFF_CENTRE * line.size
            and line.left > left - 1
            and not line.gaps
        ]
        beside = (line for line in near if abs(line.baseline - line.size / 3 - level) < line.size / 4)
        if len(set(stacked)) == 2 and any(0 < left - line.right < WIDEST_SPACE * line.size for line in beside):
            return True
    return False
