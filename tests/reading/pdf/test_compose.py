from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reading.pdf.printing import drawn, read
from workbench.documents import Range
from workbench.reading.line_items import with_line_items
from workbench.reading.pdf.word_boxes import boxes_of

WORDS = ["Total", "Qty", "Price", "Article 5", "(a)", "1.", "3", "12.50", "$", "pre-", "and the fee", "Page 1", "•"]
PIECE = st.tuples(
    st.sampled_from(WORDS), st.sampled_from([6, 10, 10, 14]), st.sampled_from([0, 0, 0, 4]), st.booleans()
)
ROW = st.tuples(st.sampled_from([16, 16, 30, 90]), st.lists(st.none() | PIECE, min_size=1, max_size=5))
PAGES = st.lists(st.lists(ROW, max_size=8), min_size=1, max_size=3)


def page_of(rows):
    def draw(canvas):
        y = 830
        for drop, pieces in rows:
            y -= drop
            for column, piece in enumerate(pieces):
                if piece:
                    words, size, rise, bold = piece
                    canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
                    canvas.drawString(50 + 100 * column, y + rise, words)

    return draw


@settings(max_examples=200)
@given(PAGES)
def test_whatever_the_layout_each_printed_letter_is_read_once_on_its_page_and_has_a_box(pages):
    content = with_line_items(read(drawn(*map(page_of, pages))))

    for page_no, rows in enumerate(pages, 1):
        printed = "".join(piece[0] for _, pieces in rows for piece in pieces if piece)
        stored = "".join(page.slice(content.text) for page in content.pages if page.page_no == page_no)
        assert Counter(filter(str.isalnum, stored)) == Counter(filter(str.isalnum, printed))
    letters = [Range(start=n, end=n + 1) for n, letter in enumerate(content.text) if letter.isalnum()]
    assert [len(boxes) for boxes in boxes_of(content.boxes, letters)] == [1] * len(letters)
