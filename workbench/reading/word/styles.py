"""A paragraph's or a run's properties, which may be set on it or inherited through styles."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def value(element: Element | None, path: str) -> str | None:
    """The `w:val` of a descendant, given as "numPr/numId": None if it is absent, "" if it has no value."""
    found = None if element is None else element.find(W + path.replace("/", f"/{W}"))
    return None if found is None else found.get(f"{W}val", "")


def whole(text: str | None, default: int) -> int:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) <= 9 else default


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


def _font(properties: Element | None) -> str | None:
    fonts = None if properties is None else properties.find(f"{W}rFonts")
    return None if fonts is None else fonts.get(f"{W}ascii")


class Styles:
    def __init__(self, sheets: Sequence[Element]) -> None:
        self._styles = {style.get(f"{W}styleId"): style for sheet in sheets for style in sheet.iter(f"{W}style")}
        self._fonts = {name: _font(style.find(f"{W}rPr")) for name, style in self._styles.items()}
        self._inherited: dict[tuple[str | None, str], str | None] = {}
        self._looks: dict[tuple[str | None, str, str], Element | None] = {}
        defaults = (name for name, style in self._styles.items() if is_on(style.get(f"{W}default")))
        self.default = next((name for name in defaults if self._styles[name].get(f"{W}type") == "paragraph"), None)
        """The style of a paragraph that names none."""
        self.default_colour = next((value(sheet, "docDefaults/rPrDefault/rPr/color") for sheet in sheets), None)

    def inherited(self, style_id: str | None, path: str) -> str | None:
        """What the style says, or else the nearest style that it is based on."""
        key = (style_id, path)
        if key not in self._inherited:
            settings = (value(style, path) for style in self._lineage(style_id))
            self._inherited[key] = next((setting for setting in settings if setting is not None), None)
        return self._inherited[key]

    def font(self, properties: Element | None, paragraph_style: str | None) -> str | None:
        return _font(properties) or self._fonts.get(value(properties, "rStyle") or paragraph_style)

    def look(self, style_id: str | None, holder: str, name: str) -> Element | None:
        """Such as the "shd" in the style's "rPr", or else in that of the nearest style that it is based on."""
        key = (style_id, holder, name)
        if key not in self._looks:
            looks = (style.find(f"{W}{holder}/{W}{name}") for style in self._lineage(style_id))
            self._looks[key] = next((look for look in looks if look is not None), None)
        return self._looks[key]

    def _lineage(self, style_id: str | None) -> Iterator[Element]:
        seen = set()
        while style_id in self._styles and style_id not in seen:
            seen.add(style_id)
            yield self._styles[style_id]
            style_id = value(self._styles[style_id], "basedOn")

    def of_paragraph(self, paragraph: Element, path: str) -> str | None:
        own = value(paragraph, f"pPr/{path}")
        return self.inherited(value(paragraph, "pPr/pStyle"), f"pPr/{path}") if own is None else own

    def of_run(self, properties: Element | None, paragraph_style: str | None, name: str) -> str | None:
        setting = value(properties, name)
        for style in (value(properties, "rStyle"), paragraph_style):
            setting = self.inherited(style, f"rPr/{name}") if setting is None else setting
        return setting
