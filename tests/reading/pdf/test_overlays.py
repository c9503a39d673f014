"""What stands on a page beside its running text: forms, comments, bars, watermarks and rules."""

import io
import zlib

import pypdfium2
import pytest
from reportlab.platypus import Table

from tests.reading.pdf.printing import cells, drawn, laid_out, lines_at, marked, read, texts
from workbench.documents import BlockKind, MarkKind
from workbench.reading.files import read_file
from workbench.reading.pdf.dead_text import has_layers
from workbench.settings.reading import ReadingSettings

WRAPPED = (
    "The tenant shall give the landlord notice of each defect in the roof that",
    "lets water in and shall allow the workers of the landlord to enter on any",
    "working day between eight and five so that they can inspect and mend it",
    "at the cost of the landlord and with as little noise as the work allows.",
)


def read_whole(pdf):
    return read_file(pdf, "file.pdf", ReadingSettings(), language="en")


def test_each_answer_stands_beside_its_label():
    def form(canvas):
        lines_at(700, "Seats:", "Floor:", "The tenant", pitch=30)(canvas)
        canvas.drawString(200, 640, "sublet the rooms.")
        lines_at(610, "Pets are allowed.", "Heating is included.", left=92, pitch=15)(canvas)
        fields = canvas.acroForm
        fields.textfield(name="seats", value="40", x=200, y=695, width=60, height=16)
        fields.textfield(name="floor", x=200, y=665, width=60, height=16)
        fields.choice(name="sublet", value="may not", options=["may", "may not"], x=125, y=635, width=70, height=16)
        fields.checkbox(name="pets", x=72, y=608, size=11)
        fields.checkbox(name="heat", checked=True, x=72, y=593, size=11)

    assert texts(read(drawn(form))) == [
        "Seats: 40",
        "Floor: [no answer]",
        "The tenant may not sublet the rooms.",
        "☐ Pets are allowed.",
        "☒ Heating is included.",
    ]


def test_a_printed_forms_round_boxes_are_read_and_a_hollow_bullet_is_not():
    def form(canvas):
        lines_at(700, "Pets are allowed.", "Heating is included.", "It is let.", "It is dry.", left=92, pitch=30)(
            canvas
        )
        canvas.circle(78, 704, 5)
        canvas.circle(78, 674, 5)
        canvas.circle(78, 674, 2.5, fill=1)
        canvas.roundRect(73, 639, 10, 10, 2)
        canvas.circle(78, 614, 3)

    assert texts(read(drawn(form))) == ["☐ Pets are allowed.", "☒ Heating is included.", "☐ It is let.", "It is dry."]


def test_a_black_bar_leaves_a_gap_and_a_bar_with_white_words_does_not():
    def page(canvas):
        canvas.drawString(72, 700, "The rent is")
        canvas.drawString(200, 700, "payable monthly.")
        canvas.rect(124, 697, 72, 12, fill=1)
        canvas.rect(72, 600, 200, 16, fill=1)
        canvas.setFillGray(1)
        canvas.drawString(80, 604, "No deposit is due.")

    content = read_whole(drawn(page))
    assert texts(content) == ["The rent is [not read: redaction] payable monthly.", "No deposit is due."]
    assert marked(content, MarkKind.GAP) == ["[not read: redaction]"]


def test_a_comment_and_an_attached_file_are_read():
    def page(canvas):
        canvas.drawString(72, 700, "The rent is due monthly.")
        canvas.textAnnotation("Now quarterly.", Rect=(400, 690, 420, 710))

    saved = io.BytesIO()
    with pypdfium2.PdfDocument(drawn(page)) as document:
        document.new_attachment("rider.txt").set_data(b"Parking is free.")
        document.save(saved)
    content = read_whole(saved.getvalue())
    assert marked(content, MarkKind.COMMENT) == ["[Comment 1] Now quarterly."]
    assert content.text.endswith("Attachment: rider.txt\n\nParking is free.")


@pytest.mark.parametrize("angle", [0, 40])
def test_a_watermark_leaves_the_sentence(angle):
    def page(canvas):
        lines_at(700, *WRAPPED[:2])(canvas)
        canvas.saveState()
        canvas.setFont("Helvetica", 60)
        canvas.setFillGray(0.8)
        canvas.translate(150, 300)
        canvas.rotate(angle)
        canvas.drawString(0, 0, "VOID")
        canvas.restoreState()
        lines_at(676, *WRAPPED[2:])(canvas)

    content = read(drawn(page))
    assert (texts(content), texts(content, BlockKind.FURNITURE)) == ([" ".join(WRAPPED)], ["VOID"])
    assert "watermark on page 1" in content.warnings[0]


@pytest.mark.parametrize(
    "beside", [lines_at(700, "11", "12", "13", "14", left=40), lines_at(700.3, *WRAPPED, left=72.6)]
)
def test_line_numbers_and_a_second_copy_are_no_text(beside):
    assert texts(read(drawn(lambda canvas: (lines_at(700, *WRAPPED)(canvas), beside(canvas))))) == [" ".join(WRAPPED)]


def test_a_cell_that_spans_rows_stands_in_each():
    rows = [["Wing", "Room", "Use"], ["North", "Hall", "Talks"], ["", "Loft", "Files"], ["South", "Yard", "Bikes"]]
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("SPAN", (0, 1), (0, 2)), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
    content = read(laid_out(Table(rows, style=style)))
    assert [row[:2] for row in cells(content, content.tables[0])] == [
        ["North", "Hall"],
        ["North", "Loft"],
        ["South", "Yard"],
    ]


def test_layers_are_noticed_in_a_compressed_catalogue():
    packed = b"1 0 obj <</Type/ObjStm/N 1>> stream\n"
    assert has_layers(packed + zlib.compress(b"<</Type/Catalog/OCProperties<<>>>>" * 3))
    assert not has_layers(packed + zlib.compress(b"<</Type/Catalog>>"))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("wrong-unicode-a.pdf", "within 24 hours"),
        ("row-over-page-a.pdf", "and to its auditors, unless"),
        ("form-unpainted-a.pdf", "Cause: Power cut"),
        ("xfa-form-a.pdf", "[not read: dynamic form]"),
    ],
)
def test_awkward_files(public_data, name, words):
    assert words in read_whole((public_data / "awkward" / name).read_bytes()).text
