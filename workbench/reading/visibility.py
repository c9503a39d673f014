"""Takes out of a web page what a browser would hide or strike through."""

import re
from collections.abc import Iterable, Iterator

import cssselect2
import tinycss2
from lxml import etree
from tinycss2.color3 import RGBA, parse_color

from workbench.reading.contrast import BLACK, MAY_NOT_SHOW, WHITE, Colour, blends_in, may_blend_in
from workbench.reading.gaps import BLACK_BAR
from workbench.reading.symbols import in_font
from workbench.reading.web_forms import write_out
from workbench.reading.words import raised

STRUCK = "Struck-out text was left out, and cannot be quoted."
HIDDEN = "Hidden text was left out, and cannot be quoted."
CAMOUFLAGED = "data-camouflaged"
"""The attribute that is set on an element whose words may be in the colour of their background."""

_NO_TEXT_TAGS = ("script", "style", "template", "noscript", "noframes", "datalist")
_INLINE_TAGS = ("span", "a", "font", "small", "b", "i", "em", "strong")
_STRUCK_TAGS = ("del", "s", "strike")
_ZERO = r"0*\.?0+(?:[a-z]+|%)?"
_SPECK = re.compile(rf"{_ZERO}|(?:0?\.\d+|1)p[xt]")
_HIDING = {
    name: re.compile(value)
    for name, value in {
        "display": "none",
        "visibility": "hidden|collapse",
        "mso-hide": "all",
        "opacity": _ZERO,
        "color": rf"transparent|rgba\(.*,\s*{_ZERO}\s*\)",
        "clip": r"rect\((?:[01](?:px)?[, ]*){4}\)",
        **dict.fromkeys(("left", "top", "margin-left", "text-indent"), r"-\d{4,}[a-z]+"),
    }.items()
}
_DECORATIONS = ("text-decoration", "text-decoration-line")
_EXTENTS = ("height", "max-height", "width", "max-width")
_BACKGROUNDS = ("background-image", "background-color", "background")
_LOOKS = ("vertical-align", "font-family", "position", "bottom")
_LIFTED = re.compile(r"super|(?:text-)?top|0*[1-9.][\d.]*(?:[a-z]+|%)")
_WATCHED = {*_HIDING, *_DECORATIONS, *_EXTENTS, *_BACKGROUNDS, "font-size", "font", "overflow", "content", *_LOOKS}
# Words or a tick that a style sheet writes. Bullets and quotation marks are only ornament.
_GENERATED = re.compile(r'"([^"\\]*(?:[^\W_]|[☐☒☑✓✔✗✘])[^"\\]*)"')
_ALWAYS_ON_SCREEN = re.compile(r"(?:only )?(?:screen|all)(?:,.*)?")
_STYLING_ATTRIBUTES = {
    "color": "color",
    "bgcolor": "background-color",
    "background": "background-image",
    "face": "font-family",
}
_IMPORTANT = "!"
_NO_BACKGROUND = ("none", "transparent", "inherit", "initial", "unset")

Style = dict[str, str]
Styles = dict[etree._Element, Style]


def drop_unseen(root: etree._Element) -> list[str]:
    """Remove hidden and struck-out text, and return the warnings that say so. What is left is rewritten as it shows.

    Only the page's own style sheets count: linked ones are not fetched.
    """
    styles, paper = _styles(root), None if links_styles(root) else WHITE
    etree.strip_elements(root, *_NO_TEXT_TAGS, with_tail=False)
    write_out(root)
    warnings, gone = set(), []
    for element in root.iter():
        style = styles.get(element, {})
        is_absent = "hidden" in element.attrib or (element.tag == "dialog" and "open" not in element.attrib)
        is_struck = element.tag in _STRUCK_TAGS or any("line-through" in style.get(name, "") for name in _DECORATIONS)
        # Pages hide their body until a script has run.
        if (is_absent or is_struck or (style and _hides(style))) and element.tag not in ("html", "body"):
            gone.append((element, is_absent or style.get("display") == "none"))
            if any(words.strip() for words in element.itertext()):
                warnings.add(STRUCK if is_struck else HIDDEN)
    for element, takes_no_room in gone:
        # An item that still takes room keeps its number, and so do those after it.
        element.tag = "li" if element.tag == "li" and not takes_no_room else "del"
        element.text, element[:] = None, []
    etree.strip_elements(root, "del", with_tail=False)
    if styles and _blank_illegible(root, styles, paper):
        warnings.add(HIDDEN)
    if styles and root.find(f".//*[@{CAMOUFLAGED}]") is not None:
        warnings.add(MAY_NOT_SHOW)
    for element, style in styles.items():
        _apply_looks(element, style)
    return sorted(warnings)


def links_styles(root: etree._Element) -> bool:
    """Whether the page's look on a screen depends on a style sheet that is not in it."""
    sources = [source for source in root.iter("link", "style") if source.get("media") != "print"]
    return any(
        "stylesheet" in each.get("rel", "").lower() or "@import" in (each.text or "").lower() for each in sources
    )


def _apply_looks(element: etree._Element, style: Style) -> None:
    """A style can raise a digit or add words, and a font can show a letter as a tick."""
    shifted_up = style.get("position") == "relative" and (
        style.get("top", "").startswith("-") or _LIFTED.fullmatch(style.get("bottom", ""))
    )
    is_lifted = shifted_up or _LIFTED.fullmatch(style.get("vertical-align", ""))
    if is_lifted and element.tag in _INLINE_TAGS and raised(words := "".join(map(str, element.itertext()))) != words:
        element.tag, element[:], element.text = "sup", [], words
    before, after = (_GENERATED.fullmatch(style.get(f"::{side}", "")) for side in ("before", "after"))
    if before:
        element.text = before[1] + (element.text or "")
    if after:
        etree.SubElement(element, "span").text = after[1]
    font = style.get("font-family", "").partition(",")[0].strip("\"' ")
    if element.text and element.tag in _INLINE_TAGS:
        element.text = in_font(element.text, font)


def _hides(style: Style) -> bool:
    cropped = style.get("overflow") == "hidden" and any(_SPECK.fullmatch(style.get(name, "")) for name in _EXTENTS)
    return cropped or any(name in style and hiding.fullmatch(style[name]) for name, hiding in _HIDING.items())


def _blank_illegible(root: etree._Element, styles: Styles, paper: Colour | None) -> bool:
    """Text of no size, or in its background's colour. Both are inherited, and what is inside may set them anew."""
    blanked = False
    waiting: list[tuple[etree._Element, bool, Colour | None, Colour | None, bool]]
    waiting = [(root, False, paper and BLACK, paper, False)]
    while waiting:
        element, tiny, ink, background, on_picture = waiting.pop()
        style = styles.get(element, {})
        if size := style.get("font-size") or style.get("font", "").partition("/")[0]:
            tiny = bool(_SPECK.fullmatch(size))
        if "color" in style or element.tag == "a":
            ink = _colour(style.get("color", ""))
        if fills := [style[name] for name in _BACKGROUNDS if style.get(name, "none") not in _NO_BACKGROUND]:
            background = _colour(fills[0])
            on_picture = "url(" in fills[0] or bool(element.get("background"))
        elif style.get("position") in ("absolute", "fixed"):
            background = None
        if tiny or blends_in(ink, background):
            blanked = blanked or _has_words(element)
            is_black = not tiny and blends_in(ink, BLACK)
            element.text = element.text and _blank(element.text, is_black=is_black)
            for child in element:
                child.tail = child.tail and _blank(child.tail, is_black=is_black)
        elif (on_picture or may_blend_in(ink, background)) and _has_words(element):
            element.set(CAMOUFLAGED, "")
        waiting += [(child, tiny, ink, background, on_picture) for child in element]
    return blanked


def _has_words(element: etree._Element) -> bool:
    return any((words or "").strip() for words in (element.text, *(child.tail for child in element)))


def _blank(words: str, *, is_black: bool) -> str:
    """Black on black shows as a redaction. Anything else shows as the space between its neighbours."""
    return BLACK_BAR if is_black and words.strip() else " " * any(map(str.isspace, words))


def _colour(written: str) -> Colour | None:
    parsed = parse_color(written)
    return (parsed.red, parsed.green, parsed.blue) if isinstance(parsed, RGBA) and parsed.alpha == 1 else None


def _styles(root: etree._Element) -> Styles:
    """Each element's own, from the weakest source to the strongest."""
    styles: Styles = {}
    for attribute, name in _STYLING_ATTRIBUTES.items():
        for element in root.iterfind(f".//*[@{attribute}]"):
            styles.setdefault(element, {})[name] = element.get(attribute, "").strip().lower()
    for element, style in _sheet_styles(root):
        styles.setdefault(element, {}).update(style)
    for element in root.iterfind(".//*[@style]"):
        if inline := _watched(tinycss2.parse_blocks_contents(element.get("style"))):
            styles.setdefault(element, {}).update(inline)
    for style in styles.values():
        style.update({name[1:]: value for name, value in style.items() if name.startswith(_IMPORTANT)})
    return styles


def _sheet_styles(root: etree._Element) -> Iterator[tuple[etree._Element, Style]]:
    sheets = [sheet.text or "" for sheet in root.iter("style") if sheet.get("media") != "print"]
    matcher, needed = cssselect2.Matcher(), False
    for rule in _screen_rules(tinycss2.parse_stylesheet("\n".join(sheets))):
        if style := _watched(tinycss2.parse_blocks_contents(rule.content)):
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except cssselect2.SelectorError:  # A browser skips the rule too.
                continue
            needed = True
            for selector in selectors:
                matcher.add_selector(selector, style)
    for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree() if needed else ():
        matches = [(pseudo, style) for *_, pseudo, style in matcher.match(wrapper)]
        own = {name: value for pseudo, style in matches if pseudo is None for name, value in style.items()}
        own |= {f"::{pseudo}": style["content"] for pseudo, style in matches if pseudo and "content" in style}
        if own:
            yield wrapper.etree_element, own


def _screen_rules(rules: Iterable[tinycss2.ast.Node]) -> Iterator[tinycss2.ast.QualifiedRule]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
            media = tinycss2.serialize(rule.prelude).strip().lower()
            yield from (
                _screen_rules(tinycss2.parse_rule_list(rule.content)) if _ALWAYS_ON_SCREEN.fullmatch(media) else ()
            )


def _watched(declarations: Iterable[tinycss2.ast.Node]) -> Style:
    return {
        _IMPORTANT * declaration.important + declaration.lower_name: tinycss2.serialize(declaration.value)
        .strip()
        .lower()
        for declaration in declarations
        if declaration.type == "declaration" and declaration.lower_name in _WATCHED
    }
