"""Text in the colour of its background never makes a settled quote."""

import io

import pytest
from openpyxl.styles import Font, PatternFill
from openpyxl.styles.colors import Color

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


@pytest.mark.parametrize(("ink", "outcome"), [("#fff", IN_DOUBT), ("#333", SEEN)])
@pytest.mark.parametrize("body", ["<p>{}</p>", "<table><tr><th>Term<th>Year<tr><td>{}<td>First</table>"])
def test_pale_words_on_a_web_pages_picture_are_in_doubt(quoted, ink, body, outcome):
    page = f'<div style="background: url(paper.png); color: {ink}">{body.format(RENT)}</div>'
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
