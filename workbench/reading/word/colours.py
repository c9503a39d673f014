"""Whether a run of a Word document is in the colour of what lies behind it."""

from workbench.reading.contrast import BLACK, WHITE, Colour, blends_in, from_hex
from workbench.reading.word.styles import Element, Styles, W, value

_HIGHLIGHTS = {"black": BLACK, "white": WHITE}
_SHADED = {f"{W}p": "pPr", f"{W}tc": "tcPr", f"{W}tbl": "tblPr"}


def is_camouflaged(properties: Element | None, paragraph_style: str | None, styles: Styles) -> bool:
    """Word shows text of automatic colour in white on a dark ground, so only a colour that is set can blend in."""
    ink = from_hex(styles.of_run(properties, paragraph_style, "color"))
    if ink is None or properties is None:
        return False
    if (highlight := styles.of_run(properties, paragraph_style, "highlight")) not in (None, "none"):
        return blends_in(ink, _HIGHLIGHTS.get(highlight or ""))
    return blends_in(ink, _background(properties, styles))


def is_blacked_out(properties: Element | None, paragraph_style: str | None, styles: Styles) -> bool:
    """Black on black. Automatic colour turns white on dark shading, but stays black under a highlight."""
    ink = from_hex(styles.of_run(properties, paragraph_style, "color"))
    if ink is None:
        return styles.of_run(properties, paragraph_style, "highlight") == "black"
    return blends_in(ink, BLACK) and is_camouflaged(properties, paragraph_style, styles)


def _background(properties: Element, styles: Styles) -> Colour | None:
    """None where a table's style or a text box may colour it."""
    holders = [properties]
    for around in properties.iterancestors():
        holders += around.findall(W + _SHADED[str(around.tag)]) if around.tag in _SHADED else []
        holders += [around] if around.tag == f"{W}txbxContent" else []
    for holder in holders:
        own = holder.find(f"{W}shd")
        style = value(holder, "rStyle") or value(holder, "pStyle")
        shading = styles.fill(style, str(holder.tag).removeprefix(W)) if own is None else own
        if shading is not None and shading.get(f"{W}val") not in (None, "clear", "nil"):
            return None  # A pattern.
        if shading is not None and (fill := from_hex(shading.get(f"{W}fill"))):
            return fill
        named = (value(holder, name) for name in ("rStyle", "pStyle", "tblStyle"))
        if holder.tag == f"{W}txbxContent" or any(styles.shades(style) for style in named):
            return None
    page = properties.getroottree().getroot().find(f"{W}background")
    return WHITE if page is None else from_hex(page.get(f"{W}color"))
