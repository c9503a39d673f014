"""Which paragraphs a floating picture or a filled shape may lie over or under.

Only Word lays the pages out. So text is taken to be set in small print, and too many paragraphs are named.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from enum import Enum
from itertools import accumulate
from typing import NamedTuple

from workbench.reading.drawings import FALLBACK
from workbench.reading.word.styles import Element, W

# In points: a line of small print, and the text on an A4 page with narrow margins.
LOWEST_LINE, TALLEST_PAGE = 9, 800
MOST_LETTERS_A_LINE = 160
USUAL_MARGIN = 72
EMU_A_POINT, TWIPS_A_POINT = 12_700, 20

_POINTS = {"pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "px": 0.75, "": 0.75}
_LENGTH = re.compile(r"\s*(-?\d{0,12}\.?\d{1,12})(pt|in|cm|mm|px|)\s*")


class Overlay(Enum):
    IN_FRONT = "in front"
    BEHIND = "behind"


class _Float(NamedTuple):
    top: float | None
    """None where it is only aligned, and may be anywhere on its page."""
    height: float | None
    origin: str
    overlay: Overlay


def overlays(body: Element) -> dict[Element, Overlay]:
    """For each paragraph that is within the reach of one."""
    floats = [
        (paragraph, each)
        for shape in body.iter("{*}anchor", "{*}shape", "{*}rect")
        for paragraph, each in _float(shape)
    ]
    if not floats:
        return {}
    paragraphs = list(body.iter(f"{W}p"))
    index = {paragraph: at for at, paragraph in enumerate(paragraphs)}
    tops = list(accumulate(map(_least_height, paragraphs), initial=0))
    page_starts = [0, *(at for at, paragraph in enumerate(paragraphs) if _breaks_page(paragraph))]
    margin = min((_number(each.get(f"{W}top")) or 0 for each in body.iter(f"{W}pgMar")), default=None)
    reaches = []
    for paragraph, each in floats:
        at = index[paragraph]
        above, below = _reach(each, USUAL_MARGIN if margin is None else margin / TWIPS_A_POINT)
        first = bisect_right(tops, tops[at] - above) - 1 if above > 0 else at
        first = max(first, page_starts[max(0, bisect_left(page_starts, at) - 1)])
        reaches.append((each.overlay, first, bisect_left(tops, tops[at] + below) if below > 0 else at))
    found: dict[Element, Overlay] = {}
    for overlay in (Overlay.BEHIND, Overlay.IN_FRONT):
        done = 0  # Each paragraph is visited once, however many pictures reach it.
        for first, end in sorted((first, end) for kind, first, end in reaches if kind is overlay):
            found |= dict.fromkeys(paragraphs[max(first, done) : end], overlay)
            done = max(done, end)
    return found


def _reach(shape: _Float, margin: float) -> tuple[float, float]:
    """How far above and below the top of its paragraph it may lie."""
    if shape.top is None or shape.height is None:
        return TALLEST_PAGE, TALLEST_PAGE
    bottom = shape.top + shape.height
    if shape.origin in ("paragraph", "line", "text"):
        return min(-shape.top, TALLEST_PAGE), min(bottom, TALLEST_PAGE)
    if shape.origin == "bottomMargin" and shape.top >= 0:
        return 0, 0
    bottom -= 0 if shape.origin == "margin" else margin
    return (TALLEST_PAGE, min(bottom, TALLEST_PAGE)) if bottom > 0 else (0, 0)


def _float(shape: Element) -> Iterator[tuple[Element, _Float]]:
    """Nothing for one that text flows around, or that has nothing to hide it with."""
    paragraph = next(shape.iterancestors(f"{W}p"), None)
    if paragraph is None or next(shape.iterancestors(FALLBACK), None) is not None:
        return
    is_pictured = next(shape.iter("{*}blip", "{*}imagedata"), None) is not None
    is_wordless = next(shape.iter(f"{W}t"), None) is None
    if shape.find("{*}wrapNone") is not None:
        if is_pictured or (is_wordless and shape.find(".//{*}spPr/{*}solidFill") is not None):
            yield paragraph, _drawn(shape)
    elif "position:absolute" in shape.get("style", "") and shape.find("{*}wrap[@type]") is None:
        is_filled = str(shape.tag).endswith("}rect") and shape.get("filled") not in ("f", "false")
        if is_pictured or (is_wordless and is_filled):
            yield paragraph, _drawn_of_old(shape)


def _drawn(anchor: Element) -> _Float:
    position, extent = anchor.find("{*}positionV"), anchor.find("{*}extent")
    is_at_top = anchor.findtext("{*}positionV/{*}align") == "top"
    top = 0 if is_at_top else _number(anchor.findtext("{*}positionV/{*}posOffset"))
    height = None if extent is None else _number(extent.get("cy"))
    origin = "" if position is None else position.get("relativeFrom", "")
    overlay = Overlay.BEHIND if anchor.get("behindDoc") in ("1", "true") else Overlay.IN_FRONT
    return _Float(top and top / EMU_A_POINT, height and height / EMU_A_POINT, origin, overlay)


def _drawn_of_old(shape: Element) -> _Float:
    """VML gives the same in CSS."""
    style = {
        name.strip(): set_to for name, _, set_to in (each.partition(":") for each in shape.get("style", "").split(";"))
    }
    is_placed = style.get("mso-position-vertical", "absolute") in ("absolute", "top")
    top = _points(style.get("margin-top", "0")) if is_placed else None
    origin = style.get("mso-position-vertical-relative", "text")
    overlay = Overlay.BEHIND if style.get("z-index", "").strip().startswith("-") else Overlay.IN_FRONT
    return _Float(top, _points(style.get("height", "")), origin, overlay)


def _least_height(paragraph: Element) -> int:
    """Nought for one that stands beside others, in a text box or a later cell."""
    for around in paragraph.iterancestors(f"{W}txbxContent", f"{W}tc"):
        if around.tag != f"{W}tc" or next(around.itersiblings(f"{W}tc", preceding=True), None) is not None:
            return 0
    letters = sum(len(words.text or "") for words in paragraph.iterfind(f"{W}r/{W}t"))
    return LOWEST_LINE * (1 + letters // MOST_LETTERS_A_LINE)


def _breaks_page(paragraph: Element) -> bool:
    marks = (f"{W}r/{W}lastRenderedPageBreak", f"{W}r/{W}br[@{W}type='page']")
    return any(paragraph.find(mark) is not None for mark in marks)


def _number(written: str | None) -> float | None:
    match = _LENGTH.fullmatch(written or "")
    return float(match[1]) if match else None


def _points(written: str) -> float | None:
    match = _LENGTH.fullmatch(written)
    return float(match[1]) * _POINTS[match[2]] if match else None
