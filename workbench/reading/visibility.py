"""Takes out of a web page what a browser would hide or strike through."""

import re
from collections.abc import Iterable, Iterator

import cssselect2
import tinycss2
from lxml import etree

_UNSEEN_TAGS = ("script", "style", "template", "noscript", "del", "s", "strike", "select", "svg", "iframe", "object")
_ZERO = r"0*\.?0+(?:[a-z]+|%)?"
_HIDING = {
    name: re.compile(value)
    for name, value in {
        "display": "none",
        "visibility": "hidden|collapse",
        "mso-hide": "all",
        "opacity": _ZERO,
        "color": "transparent",
        "text-decoration": ".*line-through.*",
        "text-decoration-line": ".*line-through.*",
        "left": r"-\d{4,}[a-z]+",
        "text-indent": r"-\d{4,}[a-z]+",
    }.items()
}
_NO_SIZE = re.compile(_ZERO)
_WATCHED = {*_HIDING, "font-size"}

Style = dict[str, str]


def drop_unseen(root: etree._Element) -> None:
    """Remove hidden and struck-out elements. Only the page's own style sheets count: linked ones are not fetched."""
    styles: dict[etree._Element, Style] = dict(_sheet_styles(root))
    for element in root.iterfind(".//*[@style]"):
        inline = _watched(tinycss2.parse_blocks_contents(element.get("style")))
        styles[element] = styles.get(element, {}) | inline
    for element, style in styles.items():
        if any(name in style and hiding.fullmatch(style[name]) for name, hiding in _HIDING.items()):
            # Pages hide their body until a script has run.
            element.tag = element.tag if element.tag in ("html", "body") else "del"
        elif _NO_SIZE.fullmatch(style.get("font-size", "")):
            _blank(element, styles)
    for element in root.findall(".//*[@hidden]"):
        element.tag = "del"
    etree.strip_elements(root, *_UNSEEN_TAGS, with_tail=False)


def _blank(element: etree._Element, styles: dict[etree._Element, Style]) -> None:
    """Layouts set a size of zero on a wrapper, and the real size on what is inside."""
    element.text = None
    for child in element:
        child.tail = None
        if "font-size" not in styles.get(child, {}):
            _blank(child, styles)


def _sheet_styles(root: etree._Element) -> Iterator[tuple[etree._Element, Style]]:
    sheets = [sheet.text or "" for sheet in root.iter("style") if sheet.get("media") != "print"]
    matcher, needed = cssselect2.Matcher(), False
    for rule in tinycss2.parse_stylesheet("\n".join(sheets)):
        if rule.type == "qualified-rule" and (style := _watched(tinycss2.parse_blocks_contents(rule.content))):
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except cssselect2.SelectorError:  # A browser skips the rule too.
                continue
            needed = True
            for selector in selectors:
                matcher.add_selector(selector, style)
    for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree() if needed else ():
        if matched := [style for *_, pseudo, style in matcher.match(wrapper) if pseudo is None]:
            yield wrapper.etree_element, {name: value for style in matched for name, value in style.items()}


def _watched(declarations: Iterable[tinycss2.ast.Node]) -> Style:
    return {
        declaration.lower_name: tinycss2.serialize(declaration.value).strip().lower()
        for declaration in declarations
        if declaration.type == "declaration" and declaration.lower_name in _WATCHED
    }
