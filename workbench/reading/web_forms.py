"""Rewrites what a web page shows without words of its own: the answers in its form, and what cannot be read."""

import re

from lxml import etree

from workbench.reading.gaps import Gap
from workbench.reading.symbols import NO_ANSWER, box

_SILENT_INPUTS = ("hidden", "submit", "reset", "button", "image", "password", "file", "search")
_GAPS = {"img": Gap.PICTURE, "svg": Gap.DIAGRAM, "canvas": Gap.DIAGRAM, "math": Gap.EQUATION} | dict.fromkeys(
    ("iframe", "frame", "embed", "object", "video", "audio", "meter", "progress"), Gap.UNKNOWN
)
# Spacers and the pixels that report an opened mail are no larger.
_SPECK = re.compile(r"[0-3](?:px)?")
_ICON = re.compile(
    r"\b(?:fa|bi|mdi|glyphicon|icon)-(?:(?P<tick>check|tick)|times|xmark|x|cross|close)(?:-circle)?(?!\S)"
)
_NO_NEED_OF_WORDS = ("nav", "button", "head")


def write_out(root: etree._Element) -> None:
    for element in list(root.iter("input", "select", "textarea", *_GAPS)):
        words = _gap(element) if element.tag in _GAPS else _answer(element)
        # The parser does not know that an embed has no end tag, and puts what follows inside it.
        kept = (element.text or "", list(element)) if element.tag == "embed" else ("", [])
        element.tag, element.text, element[:] = "span", words + kept[0], kept[1]
    for element in root.iter(etree.Element):
        if not len(element) and not element.text and "aria-checked" not in element.attrib:
            element.text = _drawn_by_code(element)
        elif element.tag == "label" and not element.tail:
            element.tail = " "
    for element in root.iterfind(".//*[@aria-checked]"):
        element.text = f" {box(element.get('aria-checked') == 'true')} {element.text or ''}"
    for reading in root.iter("rt"):
        reading.text, reading.tail = f"({reading.text or ''}", f"){reading.tail or ''}"
    etree.strip_elements(root, "rp", with_tail=False)


def _drawn_by_code(empty: etree._Element) -> str | None:
    """A tick or a cross from a font of icons, or a page's own kind of field."""
    if next(empty.iterancestors(*_NO_NEED_OF_WORDS, "a"), None) is not None:
        return None
    if icon := _ICON.search(empty.get("class", "")):
        return " ✓ " if icon["tick"] else " ✗ "
    return f" {Gap.UNKNOWN.mark} " if "-" in str(empty.tag) and {"value", "checked"} & {*empty.attrib} else None


def _answer(field: etree._Element) -> str:
    kind = field.get("type", "").lower()
    if field.tag == "select":
        options = list(field.iter("option"))
        chosen = [option for option in options if "selected" in option.attrib]
        shown = chosen if "multiple" in field.attrib else chosen[-1:] or options[:1]
        words = ", ".join(option.get("label") or _text(option) for option in shown)
    elif field.tag == "textarea":
        words = _text(field)
    elif kind in ("checkbox", "radio"):
        words = box("checked" in field.attrib)
    elif kind in _SILENT_INPUTS:
        return ""
    else:
        words = field.get("value", "")
    closes_up = (field.tail or "").startswith(tuple(".,;:%)"))
    return f" {words.strip() or NO_ANSWER}{'' if closes_up else ' '}"


def _gap(element: etree._Element) -> str:
    described = element.get("alt")
    if described and len(described) <= 2 and not described.isalnum():  # A tick or an emoji.
        return described
    is_ornament = (
        described == ""
        or element.get("aria-hidden") == "true"
        or any(_SPECK.fullmatch(element.get(side, "")) for side in ("width", "height"))
        or next(element.iterancestors(*_NO_NEED_OF_WORDS), None) is not None
    )
    return "" if is_ornament else f" {_GAPS[str(element.tag)].mark} "


def _text(element: etree._Element) -> str:
    return "".join(map(str, element.itertext()))
