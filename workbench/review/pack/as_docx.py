"""The same blocks as a Word file, which a reviewer can go on writing in."""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from workbench.review.pack import blocks
from workbench.review.pack.blocks import Heading, PageBreak, Paper, Run, Style, Table, Text, faint, strong, text
from workbench.review.pack.cards import shortened

FONT = "Arial"
A4_MM, MARGIN_MM = (210, 297), 18
WIDTH_MM = A4_MM[0] - 2 * MARGIN_MM
LONGEST_PROPERTY = 200  # Word allows 255 characters.
_CELL = "Table Text"
# Size in points, colour, and the space before and after.
_STYLES = {
    "Normal": (9.5, blocks.INK, 0, 6),
    _CELL: (8.5, blocks.INK, 2, 2),
    "Title": (18, blocks.INK, 0, 4),
    "Heading 1": (13, blocks.ACCENT, 12, 5),
    "Heading 2": (11, blocks.INK, 10, 3),
}
_COLOURS = {Style.FAINT: blocks.FAINT, Style.REMOVED: blocks.STRUCK, Style.ADDED: blocks.INSERTED}


def as_docx(paper: Paper) -> bytes:
    document, file = docx.Document(), BytesIO()
    _set_up(document, paper)
    _write(document.add_paragraph(), text(strong(paper.kind.upper())))
    _write(document.add_paragraph(style="Title"), text(paper.title))
    _write(document.add_paragraph(), text(faint(paper.subtitle)))
    new_page = False
    for block in paper.blocks:
        match block:
            case Heading():
                heading = document.add_heading(block.words.shown, block.level)
                heading.paragraph_format.page_break_before = new_page
            case Text():
                paragraph = document.add_paragraph()
                if block.tone:
                    _box(paragraph, block.tone)
                    _add_gap(document)
                _write(paragraph, block)
            case Table():
                _add_table(document, block)
        new_page = isinstance(block, PageBreak)
    document.save(file)
    return file.getvalue()


def _set_up(document: Any, paper: Paper) -> None:
    about = document.core_properties
    about.title = shortened(Run(f"{paper.kind}: {paper.title}").shown, LONGEST_PROPERTY)
    about.author = about.comments = about.last_modified_by = ""
    about.created = about.modified = datetime.now(UTC)
    document.styles.add_style(_CELL, document.styles["Normal"].type).base_style = document.styles["Normal"]
    for name, (size, colour, before, after) in _STYLES.items():
        style = document.styles[name]
        style.element.get_or_add_rPr().get_or_add_rFonts().attrib.clear()  # The theme's font would win.
        style.font.name, style.font.size, style.font.color.rgb = FONT, Pt(size), _rgb(colour)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.05
    document.styles["Title"].font.bold = True
    section = document.sections[0]
    section.page_width, section.page_height = map(Mm, A4_MM)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(MARGIN_MM)
    section.header_distance = section.footer_distance = Mm(MARGIN_MM / 2)
    header, footer = section.header.paragraphs[0], section.footer.paragraphs[0]
    header.alignment = footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    _write(header, text(strong(paper.standing)))
    _write(footer, text(faint("Page ")))
    number = _element("fldSimple", instr="PAGE")
    footer._p.append(number)
    number.append(footer.add_run("1")._r)


def _write(paragraph: Any, given: Text) -> None:
    for run in (run for run in given.runs if run.text):
        font = paragraph.add_run(run.shown).font
        if run.style in _COLOURS:
            font.color.rgb = _rgb(_COLOURS[run.style])
        match run.style:
            case Style.STRONG:
                font.bold = True
            case Style.MARKED:
                font.highlight_color = WD_COLOR_INDEX.YELLOW
            case Style.REMOVED:
                font.strike = True
            case Style.ADDED:
                font.underline = True


def _box(paragraph: Any, fill: str) -> None:
    """A border in the fill's own colour gives the text its padding."""
    border = _element("pBdr")
    for side in ("top", "left", "bottom", "right"):
        border.append(_element(side, val="single", sz="4", space="4", color=fill))
    paragraph._p.get_or_add_pPr().extend([border, _element("shd", val="clear", fill=fill)])
    layout = paragraph.paragraph_format
    layout.space_after, layout.right_indent = Pt(0), Pt(10)


def _add_table(document: Any, given: Table) -> None:
    table = document.add_table(0, len(given.widths))
    table.autofit = False
    borders = _element("tblBorders")
    for side in ("top", "left", "bottom", "right", "insideH") if given.card else ("bottom", "insideH"):
        borders.append(_element(side, val="single", sz="4", color=blocks.RULE.lstrip("#")))
    table._tbl.tblPr.find(qn("w:tblLayout")).addprevious(borders)  # Word wants its properties in the schema's order.
    for column, share in zip(table.columns, given.widths, strict=True):
        column.width = Mm(WIDTH_MM * share / 100)
    style_id = document.styles[_CELL].style_id
    if given.head:
        head = _add_row(table, given.head, style_id, blocks.SHADE.lstrip("#"))
        head._tr.get_or_add_trPr().append(_element("tblHeader"))
        for cell in head.cells:
            cell.paragraphs[0].paragraph_format.keep_with_next = True
    for cells in given.rows:
        _add_row(table, cells, style_id, None)
    _add_gap(document)


def _add_gap(document: Any) -> None:
    """Word joins two tables, or two boxes, that touch."""
    gap = document.add_paragraph().paragraph_format
    gap.space_after, gap.line_spacing = Pt(0), Pt(7)


def _add_row(table: Any, cells: Sequence[Text], style_id: str, fill: str | None) -> Any:
    row = table.add_row()
    for cell, given in zip(row.cells, cells, strict=True):
        paragraph = cell.paragraphs[0]
        paragraph._p.style = style_id  # By name, the library would search all styles for each cell.
        _write(paragraph, given)
        if colour := given.tone or fill:
            cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", fill=colour))
    return row


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})


def _rgb(colour: str) -> RGBColor:
    return RGBColor.from_string(colour.lstrip("#").upper())
