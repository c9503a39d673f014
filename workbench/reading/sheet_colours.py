"""Whether a spreadsheet's cell may not show: in the colour of its background, or under a picture."""

import re
from collections import defaultdict
from collections.abc import Iterator
from colorsys import hls_to_rgb, rgb_to_hls
from typing import Any, NamedTuple

from lxml import etree
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.styles.colors import COLOR_INDEX, Color
from openpyxl.utils.cell import range_boundaries

from workbench.reading.contrast import BLACK, WHITE, Colour, blends_in, from_hex, may_blend_in
from workbench.reading.office import Package

# In the order in which cells number them.
_THEME = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
# Under this number format a cell shows nothing.
_BLANK_FORMAT = ";;;"
_CELLS = re.compile(r"[A-Z]{1,3}\d+(?::[A-Z]{1,3}\d+)?|[A-Z]{1,3}:[A-Z]{1,3}|\d+:\d+")
# Each cell is held against each range in which it could be hidden. Past this many, it is taken to be hidden.
MOST_RANGES = 200

Bounds = tuple[int | None, ...]
"""Left, top, right and bottom, from 1. None where the range is whole rows or columns."""


class Overlay(NamedTuple):
    """What may lie over the looks of some cells. A rule's condition is not evaluated."""

    ranges: list[Bounds]
    ink: Color | None = None
    fill: Color | None = None
    covers: bool = False


def overlays(package: Package, sheet: Any, rules: list[Any]) -> Iterator[Overlay]:
    """Of the sheet's `conditionalFormatting` elements, its tables' own styles and its pictures."""
    book, part = sheet.parent, sheet._worksheet_path
    styled: dict[str, list[Bounds]] = defaultdict(list)
    for formatting in rules:
        ranges = _ranges(formatting.get("sqref", ""))
        for number in {rule.get("dxfId", "") for rule in formatting}:
            styled[number] += ranges[: MOST_RANGES + 1]
        for stop in formatting.iterfind("*/{*}colorScale/{*}color"):
            yield Overlay(ranges, fill=Color.from_tree(stop))
    styles = {style.name: style.tableStyleElement for style in getattr(book._table_styles, "tableStyle", ())}
    for table in map(package.xml, package.related(part, "table")):
        for element in (each for info in table.iter("{*}tableStyleInfo") for each in styles.get(info.get("name"), ())):
            styled[str(element.dxfId)] += _ranges(table.get("ref", ""))
    for index, looks in enumerate(book._differential_styles.styles):
        if ranges := styled[str(index)]:
            # A rule's fill is its `bgColor`. openpyxl gives black for a colour that is not set.
            fill = getattr(looks.fill, "bgColor", None)
            fill = looks.fill.fgColor if fill == Color() else fill
            is_blank = looks.numFmt is not None and looks.numFmt.formatCode == _BLANK_FORMAT
            yield Overlay(ranges, looks.font and looks.font.color, fill, is_blank)
    for anchor in (each for drawing in package.related(part, "drawing") for each in package.xml(drawing)):
        corners = [int(at.text or 0) + 1 for at in anchor.iter("{*}col", "{*}row")]
        if corners and anchor.find("{*}pic") is not None:
            yield Overlay([(*corners[:2], *corners[-2:])], covers=True)


def _ranges(listed: str) -> list[Bounds]:
    """Of "A1:B9 D:D". One that was lost, "#REF!", applies to no cell."""
    return [range_boundaries(cells) for cells in listed.replace("$", "").split() if _CELLS.fullmatch(cells)]


class Palette:
    def __init__(self, theme: bytes | None, overlays: list[Overlay]) -> None:
        self._overlays = overlays
        self._theme: dict[int, Colour | None] = {0: WHITE, 1: BLACK}
        root = etree.fromstring(theme, etree.XMLParser(resolve_entities=False, recover=True)) if theme else None
        for number, name in enumerate(_THEME):
            if root is not None and (colour := root.find(f".//{{*}}clrScheme/{{*}}{name}/*")) is not None:
                self._theme[number] = from_hex(colour.get("lastClr") or colour.get("val"))
        self._by_style: dict[int, list[Bounds] | None] = {}
        """The ranges in which a cell of each style may be hidden. None for everywhere."""

    def conceals(self, cell: Any, value: Any) -> bool:
        if cell._style_id not in self._by_style:
            hiding = [each for each in self._overlays if each.covers or self._blends_in(cell, each.ink, each.fill)]
            ranges = list({bounds for each in hiding for bounds in each.ranges})
            is_hidden = cell.number_format == _BLANK_FORMAT or self._blends_in(cell) or len(ranges) > MOST_RANGES
            self._by_style[cell._style_id] = None if is_hidden else ranges
        over = self._by_style[cell._style_id]
        runs = [run for run in value if isinstance(run, TextBlock)] if isinstance(value, CellRichText) else ()
        if over is None or any(run.text.strip() and self._blends_in(cell, run.font.color) for run in runs):
            return True
        return any(
            (left or 0) <= cell.column <= (right or cell.column) and (top or 0) <= cell.row <= (bottom or cell.row)
            for left, top, right, bottom in over
        )

    def _blends_in(self, cell: Any, other_ink: Color | None = None, other_fill: Color | None = None) -> bool:
        ink = self._colour(other_ink or cell.font.color) or BLACK
        if ground := self._colour(other_fill):
            return blends_in(ink, ground)
        if not (pattern := getattr(cell.fill, "patternType", "gradient")):
            return blends_in(ink, WHITE)
        return may_blend_in(ink, self._colour(cell.fill.fgColor) if pattern == "solid" else None)

    def _colour(self, colour: Any) -> Colour | None:
        if colour is None:
            return None
        if colour.type == "theme":
            plain = self._theme.get(colour.theme)
        elif colour.type == "indexed":
            plain = from_hex(COLOR_INDEX[colour.indexed]) if 0 <= colour.indexed < len(COLOR_INDEX) else None
        else:
            plain = from_hex(colour.rgb) if colour.type == "rgb" else None
        return plain and _tinted(plain, colour.tint)


def _tinted(colour: Colour, tint: float) -> Colour:
    """A tint of 1 is white, and one of -1 black."""
    hue, lightness, saturation = rgb_to_hls(*colour)
    return hls_to_rgb(hue, lightness + tint * (lightness if tint < 0 else 1 - lightness), saturation)
