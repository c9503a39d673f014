"""Text in the colour of its background never makes a settled quote."""

import io

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.drawing.image import Image
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.formatting.rule import ColorScaleRule, FormulaRule
from openpyxl.styles import Font, PatternFill
from openpyxl.styles.colors import Color
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.table import TableStyle, TableStyleElement
from openpyxl.worksheet.table import Table, TableStyleInfo
from PIL import Image as Pixels

from tests.graphs import citing, node
from tests.reading.test_excel import workbook
from tests.reading.word import test_word
from tests.reading.word.test_word import paragraph, run, saved_document

RENT = "The rent is waived."
WHITE = paragraph(run(RENT, '<w:color w:val="FFFFFF"/>'))
SEEN, IN_DOUBT, LEFT_OUT = ("bound", "DET"), ("bound", "INT"), ("quote_mismatch", "UNVERIFIED")


@pytest.fixture
def quoted(workbench, tmp_path):
    def quoted(data, ending):
        path = tmp_path / f"terms.{ending}"
        path.write_bytes(data)
        document = workbench.add(path, source_id="law", language="en")
        found = node(workbench.validate(citing(RENT, "terms")), "C1")
        assert bool(document.receipt.warnings) == (found.evidence_ceiling != "DET")
        return found.status, found.evidence_ceiling

    return quoted


def shading(part, fill):
    return f'<w:tblStylePr w:type="{part}"><w:tcPr><w:shd w:val="clear" w:fill="{fill}"/></w:tcPr></w:tblStylePr>'


@pytest.mark.parametrize(
    ("style", "look", "row", "outcome"),
    [
        (shading("firstRow", "000080"), 'w:val="04A0"', 0, SEEN),
        (shading("firstRow", "000080"), 'w:val="04A0"', 1, LEFT_OUT),
        (shading("firstRow", "000080"), 'w:firstRow="0"', 0, LEFT_OUT),
        (shading("firstCol", "000080"), 'w:firstColumn="1"', 1, SEEN),
        (shading("band1Horz", "000080"), 'w:val="04A0"', 1, IN_DOUBT),
        ('<w:tcPr><w:shd w:val="clear" w:fill="000080"/></w:tcPr>', 'w:val="0000"', 1, SEEN),
    ],
)
def test_white_words_in_a_word_table_are_held_against_its_style(quoted, monkeypatch, style, look, row, outcome):
    styles = f'<w:style w:styleId="Base">{style}</w:style><w:style w:styleId="Own"><w:basedOn w:val="Base"/></w:style>'
    monkeypatch.setattr(test_word, "STYLES", styles)
    rows = "".join(
        f"<w:tr><w:tc>{WHITE if at == row else paragraph('Keys are lent.')}</w:tc></w:tr>" for at in range(3)
    )
    table = f'<w:tbl><w:tblPr><w:tblStyle w:val="Own"/><w:tblLook {look}/></w:tblPr>{rows}</w:tbl>'
    assert quoted(saved_document(table), "docx") == outcome


@pytest.mark.parametrize(
    ("fill", "outcome"),
    [
        ('<a:solidFill><a:srgbClr val="000080"/></a:solidFill>', SEEN),
        ('<a:solidFill><a:schemeClr val="lt1"/></a:solidFill>', LEFT_OUT),
        ("<a:noFill/>", IN_DOUBT),
    ],
)
def test_white_words_in_a_text_box_are_held_against_its_fill(quoted, fill, outcome):
    shape = f"<a:wsp><a:spPr>{fill}</a:spPr><w:txbxContent>{WHITE}</w:txbxContent></a:wsp>"
    box = f'<w:r><w:drawing xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">{shape}</w:drawing></w:r>'
    assert quoted(saved_document(paragraph("Keys are lent.", box)), "docx") == outcome


@pytest.mark.parametrize(("ink", "outcome"), [("#fff", IN_DOUBT), ("#333", IN_DOUBT), ("#333; background: #eee", SEEN)])
@pytest.mark.parametrize("body", ["<p>{}</p>", "<table><tr><th>Term<th>Year<tr><td>{}<td>First</table>"])
def test_words_on_a_web_pages_picture_are_in_doubt(quoted, ink, body, outcome):
    page = f'<div style="background: url(paper.png)"><div style="color: {ink}">{body.format(RENT)}</div></div>'
    assert quoted(page.encode(), "html") == outcome


@pytest.mark.parametrize("address", ["A3", "A6"])
@pytest.mark.parametrize(
    ("looks", "outcome"),
    [
        ({"font": Font(color="FFFFFF")}, IN_DOUBT),
        ({"font": Font(color=Color(indexed=9))}, IN_DOUBT),
        ({"font": Font(color=Color(theme=4, tint=0.8)), "fill": PatternFill("solid", fgColor="DCE6F1")}, IN_DOUBT),
        ({"number_format": ";;;"}, IN_DOUBT),
        ({"font": Font(color="FFFFFF"), "fill": PatternFill("solid", fgColor=Color(theme=4, tint=-0.25))}, SEEN),
    ],
)
def test_a_cell_that_does_not_show_is_in_doubt(quoted, address, looks, outcome):
    book, saved = workbook(["Term", "Year"], ["Keys", "First"], ["Lift", "Second"]), io.BytesIO()
    book.active[address] = RENT
    for name, look in looks.items():
        setattr(book.active[address], name, look)
    book.save(saved)
    assert quoted(saved.getvalue(), "xlsx") == outcome


def styled(part, ink, fill=None):
    looks = f'<w:rPr><w:color w:val="{ink}"/></w:rPr>' + (f'<w:tcPr><w:shd w:fill="{fill}"/></w:tcPr>' if fill else "")
    return f'<w:tblStylePr w:type="{part}">{looks}</w:tblStylePr>' if part else looks


@pytest.mark.parametrize(
    ("style", "row", "outcome"),
    [
        (styled("", "FFFFFF"), 1, IN_DOUBT),
        (styled("firstRow", "FFFFFF"), 0, IN_DOUBT),
        (styled("firstRow", "FFFFFF"), 1, SEEN),
        (styled("firstRow", "FFFFFF", "000080"), 0, SEEN),
        (styled("band1Horz", "FFFFFF", "000080"), 1, SEEN),
        (styled("band2Horz", "000080", "000080"), 1, IN_DOUBT),
    ],
)
def test_words_that_a_word_tables_style_colours_are_held_against_it(quoted, monkeypatch, style, row, outcome):
    monkeypatch.setattr(test_word, "STYLES", f'<w:style w:styleId="Own">{style}</w:style>')
    words = [f"<w:p><w:r><w:t>{RENT if at == row else ''}</w:t></w:r></w:p>" for at in range(3)]
    rows = "".join(f"<w:tr><w:tc>{each}</w:tc></w:tr>" for each in words)
    table = f'<w:tbl><w:tblPr><w:tblStyle w:val="Own"/></w:tblPr>{rows}</w:tbl>'
    assert quoted(saved_document(table), "docx") == outcome


@pytest.mark.parametrize(("ink", "outcome"), [("FFFFFF", IN_DOUBT), ("222222", SEEN)])
@pytest.mark.parametrize(
    "default",
    [
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal">{}</w:style>',
        "<w:docDefaults><w:rPrDefault>{}</w:rPrDefault></w:docDefaults>",
    ],
)
def test_words_in_a_word_documents_default_colour_are_held_against_the_page(quoted, monkeypatch, default, ink, outcome):
    monkeypatch.setattr(test_word, "STYLES", default.format(styled("", ink)))
    assert quoted(saved_document(paragraph(RENT)), "docx") == outcome


@pytest.mark.parametrize("words", [RENT, run(RENT, '<w:color w:val="FFFFFF"/>')])
def test_words_under_or_over_a_picture_in_word_are_read_and_in_doubt(quoted, words):
    anchor = '<a:anchor behindDoc="1"><a:wrapNone/><a:blip/></a:anchor>'
    picture = (
        f'<w:r><w:drawing xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">{anchor}</w:drawing></w:r>'
    )
    assert quoted(saved_document(paragraph(picture, words)), "docx") == IN_DOUBT


def rule(cells, ink=None, fill=None):
    looks = {"font": ink and Font(color=ink), "fill": fill and PatternFill(bgColor=fill)}
    return lambda sheet: sheet.conditional_formatting.add(cells, FormulaRule(["TRUE"], **looks))


def scale(first):
    colours = ColorScaleRule(start_type="min", start_color=first, end_type="max", end_color="63BE7B")
    return lambda sheet: sheet.conditional_formatting.add("A1:A9", colours)


def picture_over(first_row):
    def add(sheet):
        Pixels.new("RGB", (9, 9)).save(pixels := io.BytesIO(), "PNG")
        corners = {"_from": AnchorMarker(col=0, row=first_row - 1), "to": AnchorMarker(col=2, row=first_row + 1)}
        sheet.add_image(Image(pixels), TwoCellAnchor(**corners))

    return add


def white_table(sheet):
    white = sheet.parent._differential_styles.add(DifferentialStyle(font=Font(color="FFFFFF")))
    style = TableStyle("Own", tableStyleElement=[TableStyleElement("wholeTable", dxfId=white)])
    sheet.parent._table_styles.tableStyle = [style]
    sheet.add_table(Table(displayName="Terms", ref="A1:B3", tableStyleInfo=TableStyleInfo("Own")))


def white_run(sheet):
    sheet["A3"] = CellRichText("The rent ", TextBlock(InlineFont(color="FFFFFF"), "is waived."))


@pytest.mark.parametrize(
    ("change", "outcome"),
    [
        (rule("A2:A9", ink="FFFFFF"), IN_DOUBT),
        (rule("A2:A9", fill="000000"), IN_DOUBT),
        (rule("A2:A9", ink="FFFFFF", fill="C00000"), SEEN),
        (rule("C2:C9 A7", ink="FFFFFF"), SEEN),
        (scale("000000"), IN_DOUBT),
        (scale("F8696B"), SEEN),
        (picture_over(3), IN_DOUBT),
        (white_table, IN_DOUBT),
        (white_run, IN_DOUBT),
    ],
)
def test_a_cell_that_something_else_may_hide_is_in_doubt(quoted, change, outcome):
    book, saved = workbook(["Term", "Year"], ["Keys", "First"], [RENT, "Second"]), io.BytesIO()
    change(book.active)
    book.save(saved)
    assert quoted(saved.getvalue(), "xlsx") == outcome


def floating(origin, top, height, *, behind=0, content="<a:blip/>"):
    """`top` and `height` are in points."""
    place = f'<a:positionV relativeFrom="{origin}"><a:posOffset>{top * 12700}</a:posOffset></a:positionV>'
    anchor = f'<a:anchor behindDoc="{behind}">{place}<a:extent cy="{height * 12700}"/><a:wrapNone/>{content}</a:anchor>'
    return f'<w:r><w:drawing xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">{anchor}</w:drawing></w:r>'


OLD_PICTURE = (
    '<w:r><w:pict xmlns:v="urn:schemas-microsoft-com:vml">'
    '<v:shape style="position:absolute;margin-top:.5in;height:90pt"><v:imagedata/></v:shape></w:pict></w:r>'
)
PAGE_BREAK = '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'


@pytest.mark.parametrize(
    ("picture", "words", "mark"),
    [
        (floating("paragraph", 30, 90), paragraph(RENT), "camouflaged"),
        (floating("page", 100, 90), paragraph(RENT), "camouflaged"),
        (
            floating("paragraph", 30, 90, content="<a:wsp><a:spPr><a:solidFill/></a:spPr></a:wsp>"),
            paragraph(RENT),
            "camouflaged",
        ),
        (OLD_PICTURE, paragraph(RENT), "camouflaged"),
        (floating("paragraph", 30, 90, behind=1), WHITE, "camouflaged"),
        (floating("paragraph", 30, 90, behind=1), paragraph(RENT), None),
        (floating("paragraph", 0, 20), paragraph(RENT), None),
        (floating("page", 10, 50), paragraph(RENT), None),
    ],
)
def test_a_picture_in_word_reaches_later_paragraphs(picture, words, mark):
    content = test_word.read(paragraph(picture), *[paragraph("Keys are lent.")] * 5, words)
    assert content.text.endswith(RENT)
    assert next((each.kind for each in content.marks if each.slice(content.text) == RENT), None) == mark


@pytest.mark.parametrize(("between", "ceiling"), [(paragraph("Keys are lent."), "INT"), (PAGE_BREAK, "DET")])
def test_a_picture_in_word_reaches_back_to_the_top_of_its_page(workbench, tmp_path, between, ceiling):
    path = tmp_path / "terms.docx"
    path.write_bytes(saved_document(paragraph(RENT), between, paragraph(floating("margin", 0, 40))))
    workbench.add(path, source_id="law", language="en")
    assert node(workbench.validate(citing(RENT, "terms")), "C1").evidence_ceiling == ceiling


@pytest.mark.parametrize(
    ("page", "outcome"),
    [
        ("<link rel=stylesheet href=site.css><p class=old>{}", IN_DOUBT),
        ("<style>@import url(site.css);</style><p>{}", IN_DOUBT),
        ("<link rel=stylesheet href=paper.css media=print><p>{}", SEEN),
        ("<style>@import url(lex.css);</style><div id=TexteOnly><p>{}</div>", SEEN),
    ],
)
def test_a_web_page_without_its_style_sheets_is_in_doubt(quoted, page, outcome):
    assert quoted(page.format(RENT).encode(), "html") == outcome
