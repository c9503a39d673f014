import io
import zipfile

import pytest

from tests.reading.pdf.printing import marked, texts
from tests.reading.word.test_word import NAMESPACE, paragraph, read, relations, run, saved_document
from workbench.documents import BlockKind, MarkKind
from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings

OTHER = 'xmlns:x="urn:other"'
DRAWING = 'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'


def with_part(relation, name, data, *body):
    """The document with one more part, which it mentions under the id "part"."""
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(saved_document(*body))) as plain, zipfile.ZipFile(saved, "w") as archive:
        for member in plain.namelist():
            link = relations({relation: name}).replace("Type", 'Id="part" Type')
            archive.writestr(member, link if member.endswith("document.xml.rels") else plain.read(member))
        archive.writestr(f"word/{name}", data)
    return read_file(saved.getvalue(), "contract.docx", ReadingSettings(), language="en")


def menu(state, saved_result=""):
    entries = "".join(f'<w:listEntry w:val="{words}"/>' for words in (" ", "does", "does not"))
    begin = f'<w:fldChar w:fldCharType="begin"><w:ffData><w:ddList>{state}{entries}</w:ddList></w:ffData></w:fldChar>'
    steps = f'<w:r>{begin}<w:fldChar w:fldCharType="separate"/></w:r>{run(saved_result)}'
    return f'{steps}<w:r><w:fldChar w:fldCharType="end"/></w:r>'


@pytest.mark.parametrize(
    ("middle", "shown"),
    [
        (menu('<w:result w:val="2"/>'), "does not"),
        (menu('<w:result w:val="2"/>', "does not"), "does not"),
        (menu('<w:default w:val="1"/>'), "does"),
        (menu(""), "[no answer]"),
        (menu("").replace("ddList", "textInput"), "[no answer]"),
        (
            f"<w:sdt><w:sdtPr><w:showingPlcHdr/><w:comboBox/></w:sdtPr><w:sdtContent>{run('Pick')}</w:sdtContent></w:sdt>",
            "[no answer]",
        ),
        (
            '<w:r><w:fldChar w:fldCharType="begin"/><w:instrText>EQ \\f(1,2)</w:instrText>'
            '<w:fldChar w:fldCharType="end"/></w:r>',
            "[not read: equation]",
        ),
        (f'<x:novelty {OTHER} x:val="never"/>', "[not read: unknown element]"),
        (f'<w:sdt><w:sdtPr><x:checkbox {OTHER}><x:checked x:val="1"/></x:checkbox></w:sdtPr></w:sdt>', "☒"),
        (run("þ ¨", '<w:rFonts w:ascii="Wingdings"/>'), "☑ ☐"),
        (run("&#xF0B3; 5", '<w:rFonts w:ascii="Symbol"/>'), "≥ 5"),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="F054"/></w:r>', "☒"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F021"/></w:r>', "�"),
        (run("70") + run("3)", '<w:position w:val="8"/>'), "70³)"),
        (run("１，２００"), "1,200"),
        (f"<w:r><w:ruby><w:rt>{run('きょうと')}</w:rt><w:rubyBase>{run('京都')}</w:rubyBase></w:ruby></w:r>", "京都"),
        (f"<x:oMath {OTHER}><x:r><x:t>≥</x:t></x:r><x:r><x:t>99%</x:t></x:r></x:oMath>", "≥99%"),
        (f"<x:oMath {OTHER}><x:sSup><x:r><x:t>10</x:t></x:r><x:t>6</x:t></x:sSup></x:oMath>", "[not read: equation]"),
        (f"<w:r><w:drawing><x:inline {OTHER}><x:blip/></x:inline></w:drawing></w:r>", "[not read: picture]"),
        (f"<w:r><w:drawing><x:inline {OTHER}><x:chart/></x:inline></w:drawing></w:r>", "[not read: diagram]"),
        (f"<w:r><x:hologram {OTHER}/></w:r>", "[not read: unknown element]"),
        (f"<x:novelty {OTHER}>never</x:novelty>", "[not read: unknown element]"),
    ],
)
def test_what_stands_in_a_sentence_is_read_or_leaves_a_gap(middle, shown):
    content = read(paragraph("It ", middle, " applies."))
    assert content.text == f"It {shown} applies."
    is_gap = "not read" in shown or shown == "�"
    assert marked(content, MarkKind.GAP) == [shown] * is_gap
    assert len(content.warnings) == is_gap


def test_a_floating_picture_leaves_its_gap_after_the_paragraph():
    picture = f"<w:r><w:drawing><x:anchor {OTHER}><x:blip/></x:anchor></w:drawing></w:r>"
    assert read(paragraph("It ", picture, "applies.")).text == "It applies.\n\n[not read: picture]"


def test_a_comment_is_a_note_on_its_paragraph():
    note = (
        f'<w:comments {NAMESPACE}><w:comment w:id="4" w:author="Legal">{paragraph("Waived.")}</w:comment></w:comments>'
    )
    call = '<w:r><w:commentReference w:id="4"/></w:r>'
    content = with_part("comments", "comments.xml", note, paragraph("The fee", call, " is due."))
    assert content.without_note_calls.startswith("The fee is due.  ")
    assert marked(content, MarkKind.NOTE_CALL) == ["[Comment 1]"]
    assert marked(content, MarkKind.COMMENT) == ["[Comment 1] Legal: Waived."]


def test_a_watermark_is_named_on_the_receipt():
    lettering = f'<w:r><w:pict><x:shape {OTHER}><x:textpath string="VOID"/></x:shape></w:pict></w:r>'
    content = with_part("header", "header.xml", f"<w:hdr {NAMESPACE}>{paragraph(lettering)}</w:hdr>", paragraph("Yes."))
    assert texts(content, BlockKind.FURNITURE) == ["VOID"]
    assert content.warnings == ("Its pages carry the watermark “VOID”.",)


def test_a_diagram_leaves_a_gap_and_gives_its_words():
    data = f"<a:data {DRAWING}><a:p><a:r><a:t>Detect</a:t></a:r></a:p><a:p><a:r><a:t>Report</a:t></a:r></a:p></a:data>"
    diagram = f'<w:r><w:drawing><x:relIds {OTHER} x:dm="part"/></w:drawing></w:r>'
    content = with_part("diagramData", "data.xml", data, paragraph(diagram))
    assert content.text == "[not read: diagram]\n\nWords in a diagram: Detect; Report"


def test_an_embedded_document_is_read_after_its_host_which_keeps_its_numbers():
    inner = saved_document(paragraph("Inner one.", level=0), paragraph("Inner two.", level=0))
    shown = f'<w:r><w:object><x:OLEObject {OTHER} x:id="part"/></w:object></w:r>'
    host = paragraph("1. Outer one."), paragraph("2. Outer two.", shown)
    content = with_part("package", "side.docx", inner, *host)
    assert content.text.endswith("Attachment: side.docx\n\n1. Inner one.\n\n2. Inner two.")
    assert content.provision("cl_1").slice(content.text) == "1. Outer one."


def table(*rows):
    cells = ("".join(f"<w:tc>{c if c.startswith('<') else paragraph(c)}</w:tc>" for c in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def test_figures_in_one_cell_never_run_together():
    inner = table(("Days", "Fee"), ("5", "12"), ("300", "7"))
    content = read(table(("Plan", "Price"), ("Gold", inner), ("Tin", paragraph("8") + paragraph("500"))))
    assert texts(content, BlockKind.TABLE_ROW) == ["Gold | [Days | Fee; 5 | 12; 300 | 7]", "Tin | 8; 500"]


def test_an_empty_paragraph_with_a_section_break_takes_no_number():
    content = read(paragraph(level=0, properties="<w:sectPr/>"), paragraph("It pays.", level=0))
    assert content.text == "1. It pays."
