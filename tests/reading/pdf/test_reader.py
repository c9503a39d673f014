import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth

from tests.reading.pdf.printing import drawn, lines_at, marked, read, scanned
from workbench.documents import MarkKind, Range
from workbench.errors import NotFoundError, UnreadableFileError
from workbench.reading.pdf import page_image, read_image, read_pdf
from workbench.reading.pdf.drawing import MARKER
from workbench.settings.reading import ReadingSettings

SENTENCE = "The provider shall report within four hours."
PLAIN = drawn(lines_at(700, SENTENCE))
LIMITS = ReadingSettings()


@pytest.mark.parametrize(
    ("pdf", "message"),
    [
        (drawn(lines_at(700, SENTENCE), encrypt="secret"), "encrypted.*password"),
        (PLAIN[:300], "damaged.*again"),
        (drawn(*[lines_at(700, SENTENCE)] * 4), "4 pages, and the limit is 3. Split"),
    ],
    ids=["encrypted", "damaged", "too long"],
)
def test_a_file_that_cannot_be_read_names_the_remedy(pdf, message):
    with pytest.raises(UnreadableFileError, match=message):
        read(pdf, max_pages=3)


def test_a_blank_page_is_counted_and_is_not_unread():
    content = read(drawn(lambda canvas: None, lines_at(700, SENTENCE)))
    assert (content.page_count, content.page_at(0), content.unread_pages, content.warnings) == (2, 2, (), ())


def test_each_page_is_reported():
    reports = []
    read_pdf(drawn(*[lines_at(700, SENTENCE)] * 2), LIMITS, lambda stage, done, total: reports.append((done, total)))
    assert reports == [(0, 2), (1, 2), (2, 2)]


def test_what_was_typed_into_a_form_is_read():
    def form(canvas):
        canvas.drawString(72, 700, "Notice period:")
        canvas.acroForm.textfield(name="days", value="45 days", x=150, y=694, height=18, fontSize=10)

    assert "45 days" in read(drawn(form)).text


def test_many_threads_read_and_draw_at_once():
    def work(number):
        pdf = drawn(*[lines_at(400, f"Fee {number}.")] * 3)
        content = read(pdf)
        return content.text.count(f"Fee {number}."), page_image(
            pdf, content, 1, []
        ).picture.mode if number < 2 else "RGB"

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(work, range(24))) == {(3, "RGB")}


def highlight(data, content, words, page_no=1, **band):
    """The highlight's left, top, right and bottom, as shares of the picture."""
    start = content.text.index(words)
    pixels = np.asarray(
        page_image(data, content, page_no, [Range(start=start, end=start + len(words))], **band).picture
    )
    ys, xs = np.nonzero((pixels == MARKER).all(axis=2))
    return np.array([xs.min(), ys.min(), xs.max(), ys.max()]) / (pixels.shape[1::-1] * 2) if len(xs) else None


def turned(box, quarter_turns):
    for _ in range(quarter_turns):
        box = (1 - box[3], box[0], 1 - box[1], box[2])
    return box


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_the_highlight_covers_just_the_words_on_a_cropped_and_rotated_page(rotation):
    file = io.BytesIO()
    with pypdfium2.PdfDocument(PLAIN) as document:
        document[0].set_cropbox(50, 500, 450, 800)
        document[0].set_rotation(rotation)
        document.save(file)
    pdf = file.getvalue()
    left, right = (22 + stringWidth(text, "Helvetica", 10) for text in ("The provider ", "The provider shall report"))
    expected = turned((left / 400, 91 / 300, right / 400, 102 / 300), rotation // 90)

    assert highlight(pdf, read(pdf), "shall report") == pytest.approx(expected, abs=0.008)


def test_a_band_has_the_words_at_its_middle_and_narrow_margins():
    pdf = drawn(lines_at(700, SENTENCE))
    left, top, right, bottom = highlight(pdf, read(pdf), SENTENCE, whole=False)
    assert (left, (top + bottom) / 2, right) == pytest.approx((0.05, 0.5, 0.95), abs=0.02)


def test_a_landscape_table_page_is_read_along_its_lines():
    def sideways(canvas):
        canvas.rotate(90)
        lines_at(-100, "The provider shall report every incident to the", "customer within four hours.")(canvas)

    assert read(drawn(sideways)).text == "The provider shall report every incident to the customer within four hours."


def test_only_the_asked_page_is_highlighted():
    pdf = drawn(lines_at(700, "First page."), lines_at(400, SENTENCE))
    content = read(pdf)
    assert highlight(pdf, content, "four hours", page_no=1) is None
    assert highlight(pdf, content, "four hours", page_no=2) is not None
    with pytest.raises(NotFoundError, match="no page 3"):
        page_image(pdf, content, 3, [])


def strip_of(sentence):
    return scanned(drawn(lines_at(800, sentence)), scale=2).crop((100, 0, 700, 450))


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.models
def test_a_scanned_page_is_read_by_ocr_and_its_hidden_layer_is_not(capfd):
    def scan(canvas):
        canvas.setPageSize((600, 120))
        canvas.drawImage(ImageReader(strip_of(SENTENCE).crop((0, 20, 600, 140))), 0, 0, 600, 120)
        canvas.drawString(40, 60, "The provider need never report.", mode=3)

    content = read(drawn(lines_at(700, "Typed."), scan))

    assert content.text == f"Typed.\n\n{SENTENCE}"
    assert marked(content, MarkKind.OCR) == [SENTENCE]
    assert "page 2 was read by OCR" in content.warnings[0]
    assert capfd.readouterr() == ("", "")


@pytest.mark.models
def test_a_photograph_is_turned_as_its_camera_says():
    exif = Image.Exif()
    exif[0x0112] = 6
    photo = saved(strip_of(SENTENCE).rotate(90, expand=True), "JPEG", exif=exif, quality=95)
    content = read_image(photo, LIMITS)

    assert content.text == SENTENCE
    assert highlight(photo, content, "The provider")[:2] == pytest.approx((0.07, 0.15), abs=0.03)


@pytest.mark.models
def test_each_page_of_a_tiff_is_read_whichever_way_it_lies_and_one_without_text_is_named():
    specks = Image.new("RGB", (600, 450), "white")
    specks.paste("black", (100, 100, 500, 350))
    pages = [strip_of(SENTENCE).rotate(90, expand=True), specks, strip_of("The fee is due in thirty days.").rotate(180)]
    tiff = saved(pages[0], "TIFF", save_all=True, append_images=pages[1:])
    content = read_image(tiff, LIMITS)

    assert content.text == f"{SENTENCE}\n\n[not read: page]\n\nThe fee is due in thirty days."
    assert content.unread_pages == (2,)
    assert "No text could be read on page 2" in content.warnings[-1]
    assert highlight(tiff, content, "The provider")[[0, 3]] == pytest.approx((0.15, 0.93), abs=0.03)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: saved(Image.new("1", (10_000, 8_500)), "PNG"), "million pixels"),
        (lambda: saved(Image.effect_noise((300, 300), 60), "PNG")[:2000], "damaged"),
    ],
    ids=["too large", "cut short"],
)
def test_an_image_that_cannot_be_read_names_the_remedy(make, message):
    with pytest.raises(UnreadableFileError, match=message):
        read_image(make(), LIMITS)


def test_a_large_picture_among_text_is_named():
    def page(canvas):
        lines_at(700, SENTENCE)(canvas)
        canvas.drawImage(ImageReader(Image.new("RGB", (9, 9), "grey")), 0, 0, A4[0], 400)

    assert "A picture on page 1 was not read" in read(drawn(page)).warnings[0]
