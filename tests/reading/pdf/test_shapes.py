import textwrap

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Table

from tests.reading.pdf.printing import DUTY, cells, drawn, laid_out, lines_at, read, texts


def test_boxes_that_are_only_drawn_are_read_as_ticked_or_not():
    def draw(canvas):
        lines_at(700, "We test the alarm.", "We lock the door.", left=90, pitch=30)(canvas)
        canvas.rect(72, 699, 10, 10)
        canvas.rect(72, 669, 10, 10)
        canvas.line(72, 669, 82, 679)

    assert texts(read(drawn(draw))) == ["☐ We test the alarm.", "☒ We lock the door."]


def test_fields_side_by_side_stay_with_the_labels_above_them():
    def draw(canvas):
        for left, label, answer in ((72, "Town:", "Porto"), (320, "Floor:", "Third")):
            canvas.drawString(left, 650, label)
            canvas.acroForm.textfield(name=answer, value=answer, x=left, y=622, width=200, height=20)

    assert "Town: Porto" in read(drawn(draw)).text


@pytest.mark.parametrize("grey", [0.5, 1])
def test_a_word_under_a_bar_of_any_colour_leaves_a_gap(grey):
    def draw(canvas):
        canvas.drawString(72, 600, "We shall never charge for it.")
        canvas.setFillGray(grey)
        canvas.rect(112, 597, 27, 11, fill=1, stroke=0)

    assert read(drawn(draw)).text == "We shall [not read: redaction] charge for it."


def test_a_picture_leaves_a_gap_and_arrows_and_a_fraction_are_told():
    def draw(canvas):
        for left, top, words in ((72, 700, "The credit is"), (140, 708, "Fee x Hours"), (158, 692, "720")):
            canvas.drawString(left, top, words)
        canvas.line(138, 704, 196, 704)
        canvas.drawImage(ImageReader(Image.new("RGB", (30, 10), "grey")), 72, 400, 300, 100)
        for left in (200, 300):
            head = canvas.beginPath()
            head.moveTo(left, 300)
            head.lineTo(left - 8, 304)
            head.lineTo(left - 8, 296)
            head.close()
            canvas.drawPath(head, fill=1)

    content = read(drawn(draw))
    assert "[not read: picture]" in content.text
    assert all(any(kind in warning for warning in content.warnings) for kind in ("diagram", "equation"))


@pytest.mark.parametrize(("left", "step"), [(530, 1), (40, 5)])
def test_line_numbers_in_either_margin_are_left_out(left, step):
    lines = textwrap.wrap(f"{DUTY} " * 4, 70)

    def draw(canvas):
        lines_at(760, *lines)(canvas)
        for number in range(step, len(lines) + 1, step):
            canvas.drawString(left, 772 - 12 * number, str(number))

    assert texts(read(drawn(draw))) == [" ".join(lines)]


def test_a_header_of_merged_cells_names_each_column():
    rows = [["Site", "Time", ""], ["", "Reply", "Repair"], ["Porto", "1 hour", "4 hours"], ["", "2 hours", "8 hours"]]
    spans = [("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0)), ("SPAN", (0, 2), (0, 3))]
    content = read(laid_out(Table(rows, style=[("GRID", (0, 0), (-1, -1), 0.5, "black"), *spans])))
    [table] = content.tables
    assert (table.columns, content.warnings) == (("Site", "Time Reply", "Time Repair"), ())
    assert cells(content, table)[1] == ["Porto", "2 hours", "8 hours"]


def test_a_ruled_row_of_words_goes_on_over_the_page():
    def page(*rows):
        def draw(canvas):
            canvas.grid([70, 120, 330, 400], [700 - 30 * at for at in range(len(rows) + 1)])
            for at, row in enumerate(rows):
                for left, words in zip((75, 125, 335), row, strict=True):
                    canvas.drawString(left, 682 - 30 * at, words)

        return draw

    first = page(("Ref", "Control", "Met"), ("A1", "Doors are locked.", "Yes"), ("A2", "Logs are kept for", "No"))
    content = read(drawn(first, page(("", "a whole year.", ""))))
    assert cells(content, content.tables[0])[-1] == ["A2", "Logs are kept for a whole year.", "No"]


def picture(canvas, *box):
    canvas.drawImage(ImageReader(Image.linear_gradient("L").convert("RGB")), *box)


def test_a_picture_in_a_line_leaves_its_gap_there():
    def draw(canvas):
        canvas.drawString(72, 600, "We shall")
        picture(canvas, 114, 597, 22, 11)
        canvas.drawString(139, 600, "charge for it.")

    assert read(drawn(draw)).text == "We shall [not read: picture] charge for it."


def test_a_picture_of_one_line_leaves_a_gap():
    content = read(drawn(lambda c: (lines_at(600, "We pay.", "We lend.", pitch=60)(c), picture(c, 72, 565, 300, 12))))
    assert texts(content) == ["We pay.", "[not read: picture]", "We lend."]


def test_a_picture_that_a_paragraph_runs_beside_is_told_and_parts_no_sentence():
    content = read(drawn(lambda c: (lines_at(600, *textwrap.wrap(DUTY, 50))(c), picture(c, 360, 550, 80, 60))))
    assert (content.text, content.warnings[0][:33]) == (DUTY, "A picture on page 1 was not read.")


def test_a_picture_under_two_columns_follows_both():
    lines = textwrap.wrap(DUTY, 40)
    lines[4] = lines[4].capitalize()

    def draw(canvas):
        lines_at(700, *lines[:3])(canvas)
        lines_at(700, *lines[3:], left=270)(canvas)
        picture(canvas, 72, 300, 490, 350)

    assert texts(read(drawn(draw))) == [" ".join(lines), "[not read: picture]"]


def test_a_picture_of_a_signatures_size_leaves_a_gap():
    content = read(drawn(lambda c: (lines_at(600, "We pay.", "We lend.", pitch=90)(c), picture(c, 72, 540, 90, 40))))
    assert texts(content) == ["We pay.", "[not read: picture]", "We lend."]


def over_the_page(*pictures):
    """A sentence that runs on to a second page, with a picture or None for each."""
    lines = textwrap.wrap(DUTY, 75)

    def page(top, own, box):
        return lambda canvas: (lines_at(top, *own)(canvas), box and picture(canvas, *box))

    return read(drawn(page(100, lines[:2], pictures[0]), page(700, lines[2:], pictures[1])))


def test_a_picture_at_the_top_of_a_page_parts_the_text_around_it():
    text = over_the_page(None, (72, 730, 400, 30)).text
    assert text.index("The provider") < text.index("[not read: picture]") < text.index("address above")


@pytest.mark.parametrize(("pictures", "pages"), [([(72, 780, 400, 30)] * 2, [1, 2]), ([None, (72, 780, 60, 30)], [2])])
def test_a_letterhead_or_a_logo_is_marked_after_the_text(pictures, pages):
    content = over_the_page(*pictures)
    assert texts(content) == [DUTY]
    marks = [block for block in content.blocks if block.slice(content.text) == "[not read: picture]"]
    assert [content.page_at(mark.start) for mark in marks] == pages
