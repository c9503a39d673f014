import pytest
from reportlab.pdfbase import pdfdoc
from reportlab.pdfbase.pdfmetrics import stringWidth

from tests.reading.pdf.printing import drawn, lines_at, read

BEFORE, WORD, AFTER = "The provider shall ", "not", " disclose the data."
LEFT = 72 + stringWidth(BEFORE, "Helvetica", 10)
RIGHT = LEFT + stringWidth(WORD, "Helvetica", 10)


def whole(canvas):
    canvas.drawString(72, 700, BEFORE + WORD + AFTER)


def stroke(canvas):
    canvas.line(LEFT, 703, RIGHT, 703)


def thin_rectangle(canvas):
    canvas.rect(LEFT, 702.6, RIGHT - LEFT, 0.6, stroke=0, fill=1)


def one_path_for_many_rules(canvas):
    canvas.lines([(LEFT, 703, RIGHT, 703), (72, 400, 300, 400)])


def inside_a_form(canvas):
    canvas.beginForm("rule")
    canvas.line(0, 3, (RIGHT - LEFT) / 2, 3)
    canvas.endForm()
    canvas.translate(LEFT, 700)
    canvas.scale(2, 1)
    canvas.doForm("rule")


def annotation(canvas):
    corners = [LEFT, 709, RIGHT, 709, LEFT, 698, RIGHT, 698]
    entries = {"Subtype": "/StrikeOut", "Rect": pdfdoc.PDFArray([LEFT, 698, RIGHT, 709])}
    canvas._addAnnotation(pdfdoc.PDFDictionary({**entries, "QuadPoints": pdfdoc.PDFArray(corners)}))


@pytest.mark.parametrize("strike", [stroke, thin_rectangle, one_path_for_many_rules, inside_a_form, annotation])
def test_struck_out_words_are_left_out_with_a_warning(strike):
    content = read(drawn(lambda canvas: (whole(canvas), strike(canvas))))
    assert content.text == "The provider shall disclose the data."
    assert content.warnings == ("Struck-out text on page 1 was left out, and cannot be quoted.",)


def test_underlined_words_and_ruled_cells_stay():
    content = read(drawn(lambda c: (whole(c), c.line(LEFT, 698.5, RIGHT, 698.5), c.rect(70, 696, 300, 14))))
    assert (content.text, content.warnings) == (BEFORE + WORD + AFTER, ())


def test_a_paragraph_holds_together_around_struck_out_lines():
    lines = (
        "The provider shall keep a record of every incident, and",
        "shall never tell the customer of any of them, and",
    )
    content = read(drawn(lambda c: (lines_at(700, *lines, "shall report it.")(c), c.line(72, 691, 400, 691))))
    assert content.text == f"{lines[0]} shall report it."


def word(canvas, **options):
    canvas.drawString(LEFT, 700, WORD, **options)


def patch(canvas, grey):
    canvas.setFillGray(grey)
    canvas.rect(LEFT - 1, 696, RIGHT - LEFT + 2, 14, stroke=0, fill=1)


def clipped(canvas):
    path = canvas.beginPath()
    path.rect(0, 0, 10, 10)
    canvas.clipPath(path, stroke=0)
    word(canvas)


HIDINGS = {
    "white": lambda c: (c.setFillGray(1), word(c)),
    "unpainted": lambda c: word(c, mode=3),
    "transparent": lambda c: (c.setFillAlpha(0), word(c)),
    "tiny": lambda c: (c.setFont("Helvetica", 0.5), word(c)),
    "off the page": lambda c: c.drawString(-200, 700, WORD),
    "covered": lambda c: (word(c), patch(c, 1)),
    "blacked out": lambda c: (patch(c, 0), word(c)),
    "clipped": clipped,
}


def sentence_with(middle):
    def draw(canvas):
        canvas.drawString(72, 700, BEFORE)
        canvas.saveState()
        middle(canvas)
        canvas.restoreState()
        canvas.drawString(RIGHT, 700, AFTER)

    return drawn(draw)


@pytest.mark.parametrize("hiding", HIDINGS)
def test_invisible_words_are_left_out_with_a_warning(hiding):
    content = read(sentence_with(HIDINGS[hiding]))
    assert content.text == "The provider shall disclose the data."
    assert content.warnings == ("Text that cannot be seen on page 1 was left out, and cannot be quoted.",)


@pytest.mark.parametrize(("paper", "ink"), [(0, (1, 1, 1)), (0.9, (0, 0, 0)), (0.3, (1, 0, 0))])
def test_words_that_show_on_a_coloured_ground_stay(paper, ink):
    content = read(sentence_with(lambda c: (patch(c, paper), c.setFillColorRGB(*ink), word(c))))
    assert (content.text, content.warnings) == (BEFORE + WORD + AFTER, ())


@pytest.mark.parametrize(("rise", "size"), [(0, 10), (1.5, 9)])
def test_a_word_that_is_painted_out_and_typed_over_gives_way_to_the_new_one(rise, size):
    def draw(canvas):
        lines_at(700, "The provider shall keep every record for 30 days after the end", "of the contract.")(canvas)
        left = 72 + stringWidth("The provider shall keep every record for ", "Helvetica", 10)
        canvas.setFillGray(1)
        canvas.rect(left - 1, 697, 13, 12, stroke=0, fill=1)
        canvas.setFillGray(0)
        canvas.setFont("Helvetica", size)
        canvas.drawString(left, 700 + rise, "90")

    content = read(drawn(draw))
    assert content.text == "The provider shall keep every record for 90 days after the end of the contract."
    assert content.warnings == ("Text that cannot be seen on page 1 was left out, and cannot be quoted.",)


def test_a_line_under_a_patch_does_not_pass_on_the_ink_of_the_line_on_it():
    def draw(canvas):
        canvas.drawString(72, 700, "The provider may sell the data.")
        canvas.setFillGray(1)
        canvas.rect(70, 696, 300, 14, stroke=0, fill=1)
        canvas.setFillGray(0)
        canvas.drawString(72, 700, "No data shall ever be sold by it.")

    assert read(drawn(draw)).text == "No data shall ever be sold by it."


def test_words_that_are_printed_over_each_other_leave_a_gap():
    def draw(canvas):
        lines_at(700, BEFORE + WORD + AFTER, "It keeps them safe.", pitch=40)(canvas)
        canvas.drawString(LEFT, 700, "yet")

    assert read(drawn(draw)).text.startswith("The provider shall [not read: overprinted words] disclose the data.")


def test_an_answer_that_is_typed_on_the_rule_of_a_blank_is_no_overprint():
    content = read(drawn(lambda c: (lines_at(700, "Town: __________", "Floor: 3")(c), c.drawString(105, 701, "Porto"))))
    assert "Porto" in content.text and content.warnings == ()
