"""Whether a spreadsheet's cell is in the colour of its background."""

from colorsys import hls_to_rgb, rgb_to_hls
from typing import Any

from lxml import etree
from openpyxl.styles.colors import COLOR_INDEX

from workbench.reading.contrast import BLACK, WHITE, Colour, blends_in, from_hex, may_blend_in

# In the order in which cells number them.
_THEME = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
# Under this number format a cell shows nothing.
_BLANK_FORMAT = ";;;"


class Palette:
    def __init__(self, theme: bytes | None) -> None:
        self._theme: dict[int, Colour | None] = {0: WHITE, 1: BLACK}
        root = etree.fromstring(theme, etree.XMLParser(resolve_entities=False, recover=True)) if theme else None
        for number, name in enumerate(_THEME):
            if root is not None and (colour := root.find(f".//{{*}}clrScheme/{{*}}{name}/*")) is not None:
                self._theme[number] = from_hex(colour.get("lastClr") or colour.get("val"))
        self._by_style: dict[int, bool] = {}

    def conceals(self, cell: Any) -> bool:
        if cell._style_id not in self._by_style:
            self._by_style[cell._style_id] = cell.number_format == _BLANK_FORMAT or self._blends_in(cell)
        return self._by_style[cell._style_id]

    def _blends_in(self, cell: Any) -> bool:
        ink, pattern = self._colour(cell.font.color) or BLACK, getattr(cell.fill, "patternType", "gradient")
        if not pattern:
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
