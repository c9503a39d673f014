"""Whether a run of a Word document is in the colour of what lies behind it."""

import re
from collections.abc import Iterator
from itertools import takewhile

from workbench.reading.contrast import BLACK, WHITE, Colour, blends_in, from_hex, may_blend_in
from workbench.reading.word.styles import Element, Styles, W, is_on, value

_HIGHLIGHTS = {"black": BLACK, "white": WHITE}
_SHADED = {f"{W}p": "pPr", f"{W}tc": "tcPr", f"{W}tbl": "tblPr"}
# For each part that a table's style may shade: its switch and bit in `tblLook`, and which row or cell it is.
_TABLE_EDGES = {
    "firstRow": ("firstRow", 0x20, "tr", True),
    "lastRow": ("lastRow", 0x40, "tr", False),
    "firstCol": ("firstColumn", 0x80, "tc", True),
    "lastCol": ("lastColumn", 0x100, "tc", False),
}
_USUAL_LOOK = "04A0"
_BITS = re.compile(r"[0-9a-fA-F]{1,4}")


def is_camouflaged(properties: Element | None, paragraph_style: str | None, styles: Styles) -> bool:
    """Word shows text of automatic colour in white on a dark ground, so only a colour that is set can blend in."""
    ink = from_hex(styles.of_run(properties, paragraph_style, "color"))
    grounds = _grounds(properties, paragraph_style, styles) if ink and properties is not None else []
    return bool(grounds) and all(blends_in(ink, ground) for ground in grounds)


def may_be_camouflaged(run: Element, paragraph_style: str | None, styles: Styles) -> bool:
    """Also by a colour from a table's style or the defaults, which versions of Word rank differently."""
    own = run.find(f"{W}rPr")
    properties = run if own is None else own
    named = styles.of_run(properties, paragraph_style or styles.default, "color")
    return any(
        may_blend_in(ink, ground)
        for code, band in ([(named, [])] if named else _inherited_inks(run, styles))
        if (ink := from_hex(code))
        for ground in band or _grounds(properties, paragraph_style, styles)
    )


def meets_picture(paragraph: Element) -> bool:
    """Whether a picture floats from it with no text flowing around, or fills its box."""
    unwrapped = [anchor for anchor in paragraph.iter("{*}anchor") if anchor.find("{*}wrapNone") is not None]
    unwrapped += [
        shape
        for shape in paragraph.iter("{*}shape")
        if "position:absolute" in shape.get("style", "") and shape.find("{*}wrap[@type]") is None
    ]
    in_picture = any(box.find("{*}spPr/{*}blipFill") is not None for box in paragraph.iterancestors("{*}wsp"))
    return in_picture or any(next(each.iter("{*}blip", "{*}imagedata"), None) is not None for each in unwrapped)


def is_blacked_out(properties: Element | None, paragraph_style: str | None, styles: Styles) -> bool:
    """Black on black. Automatic colour turns white on dark shading, but stays black under a highlight."""
    ink = from_hex(styles.of_run(properties, paragraph_style, "color"))
    if ink is None:
        return styles.of_run(properties, paragraph_style, "highlight") == "black"
    return blends_in(ink, BLACK) and is_camouflaged(properties, paragraph_style, styles)


def _inherited_inks(run: Element, styles: Styles) -> Iterator[tuple[str | None, list[Colour | None]]]:
    """The colours that a run without its own may have. A band's comes with that band's shading."""
    if (table := next(run.iterancestors(f"{W}tbl"), None)) is not None:
        style = value(table, "tblPr/tblStyle")
        for part, is_certain in _style_parts(table, run):
            if (colour := styles.look(style, f"{part}rPr", "color")) is not None:
                yield colour.get(f"{W}val"), [] if is_certain else _fills(styles.look(style, f"{part}tcPr", "shd"))
                if is_certain:
                    return
    yield styles.default_colour, []


def _grounds(properties: Element, paragraph_style: str | None, styles: Styles) -> list[Colour | None]:
    if (highlight := styles.of_run(properties, paragraph_style, "highlight")) not in (None, "none"):
        return [_HIGHLIGHTS[highlight]] if highlight in _HIGHLIGHTS else []
    return _backgrounds(properties, styles)


def _backgrounds(properties: Element, styles: Styles) -> list[Colour | None]:
    """The colours that may lie behind the run, with None for one that is not known. Banded rows have two."""
    holders = [properties]
    for around in properties.iterancestors():
        holders += around.findall(W + _SHADED[str(around.tag)]) if around.tag in _SHADED else []
        holders += [around] if around.tag in (f"{W}txbxContent", f"{W}tbl") else []
    possible: list[Colour | None] = []
    for holder in holders:
        if holder.tag == f"{W}txbxContent":
            return [*possible, _box_fill(holder)]
        if holder.tag == f"{W}tbl":
            for shading, is_certain in _table_shadings(holder, properties, styles):
                possible += _fills(shading)
                if is_certain and _fills(shading):
                    return possible
            continue
        own, style = holder.find(f"{W}shd"), value(holder, "rStyle") or value(holder, "pStyle")
        if fills := _fills(styles.look(style, str(holder.tag).removeprefix(W), "shd") if own is None else own):
            return [*possible, *fills]
    page = properties.getroottree().getroot().find(f"{W}background")
    return [*possible, WHITE if page is None else from_hex(page.get(f"{W}color"))]


def _fills(shading: Element | None) -> list[Colour | None]:
    """Empty where what lies behind shows through."""
    if shading is None:
        return []
    if shading.get(f"{W}val") not in (None, "clear", "nil"):
        return [from_hex(shading.get(f"{W}color")) if shading.get(f"{W}val") == "solid" else None]
    return [fill] if (fill := from_hex(shading.get(f"{W}fill"))) else []


def _box_fill(content: Element) -> Colour | None:
    """Known only where the box names it outright, or takes the theme's paper."""
    shape = next(content.iterancestors("{*}wsp", "{*}shape", "{*}rect", "{*}roundrect"), None)
    if shape is None:
        return None
    colour = shape.find("{*}spPr/{*}solidFill/*")
    name = shape.get("fillcolor", "").lstrip("#")[:6] if colour is None or len(colour) else colour.get("val")
    return WHITE if name in ("lt1", "bg1", "white") else from_hex(name)


def _table_shadings(table: Element, inner: Element, styles: Styles) -> Iterator[tuple[Element | None, bool]]:
    style = value(table, "tblPr/tblStyle")
    for part, is_certain in _style_parts(table, inner):
        yield styles.look(style, f"{part}tcPr", "shd"), is_certain
    yield styles.look(style, "tblPr", "shd"), True


def _style_parts(table: Element, inner: Element) -> Iterator[tuple[str, bool]]:
    """The paths into the table's style for the cell, the strongest first, each with whether it is certain to apply."""
    look = table.find(f"{W}tblPr/{W}tblLook")
    lineage = list(takewhile(lambda around: around is not table, inner.iterancestors()))
    for part, (switch, bit, tag, is_first) in _TABLE_EDGES.items():
        line = next((around for around in reversed(lineage) if around.tag == W + tag), None)
        is_edge = line is not None and next(line.itersiblings(W + tag, preceding=is_first), None) is None
        is_header = part == "firstRow" and is_on(value(line, "trPr/tblHeader"))
        if (is_edge or is_header) and _is_switched_on(look, switch, bit):
            yield f"tblStylePr[@{W}type='{part}']/{W}", True
    for band in ("band1Horz", "band2Horz", "band1Vert", "band2Vert"):
        yield f"tblStylePr[@{W}type='{band}']/{W}", False
    yield "", True


def _is_switched_on(look: Element | None, switch: str, bit: int) -> bool:
    """Older versions of Word write the switches as the bits of one number."""
    if look is not None and look.get(W + switch) is not None:
        return is_on(look.get(W + switch))
    bits = _USUAL_LOOK if look is None else look.get(f"{W}val", "")
    return bool(_BITS.fullmatch(bits) and int(bits, 16) & bit)
