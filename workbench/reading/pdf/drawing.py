"""A page as a picture, with a quotation highlighted as if by a marker pen."""

import io
from collections.abc import Iterator, Sequence

import pypdfium2
from PIL import Image, ImageChops, ImageDraw

from workbench.documents import Content, Range
from workbench.errors import NotFoundError, UnreadableFileError
from workbench.reading.pdf.pdfium import Floats, loaded_page, opened, rendered
from workbench.reading.pdf.pictures import open_picture, picture_page
from workbench.reading.pdf.word_boxes import boxes_of

# In pixels: A4 at 150 dots an inch, which keeps footnotes legible.
LONGEST_SIDE = 1754
MARKER = (255, 226, 102)
# A darker edge lets the highlight show on coloured paper, and without seeing colour.
MARKER_EDGE = (214, 158, 0)
PADDING = 2
# A PDF's signature may stand anywhere in its first kilobyte.
SIGNATURE_WITHIN = 1024


def page_image(data: bytes, content: Content, page_no: int, highlights: Sequence[Range]) -> bytes:
    """A PNG of one page of a PDF or an image file, with the words that the ranges of `content.text` touch marked."""
    if not 1 <= page_no <= content.page_count:
        raise NotFoundError(f"page_no: there is no page {page_no}. The document has {content.page_count}.")
    picture = _page(data, page_no)
    on_page = [
        Range(start=max(place.start, page.start), end=min(place.end, page.end))
        for page in content.pages
        if page.page_no == page_no
        for place in highlights
        if place.overlaps(page)
    ]
    marker = Image.new("RGB", picture.size, "white")
    pen = ImageDraw.Draw(marker)
    for words in boxes_of(content.boxes, on_page):
        for left, top, right, bottom in _strokes(words * (picture.size * 2)):
            box = (left - PADDING, top - PADDING, right + PADDING, bottom + PADDING)
            pen.rounded_rectangle(box, radius=3, fill=MARKER, outline=MARKER_EDGE)
    png = io.BytesIO()
    ImageChops.multiply(picture, marker).save(png, "PNG", compress_level=3)
    return png.getvalue()


def _page(data: bytes, page_no: int) -> Image.Image:
    if b"%PDF-" not in data[:SIGNATURE_WITHIN]:
        return picture_page(open_picture(data)[0], page_no, LONGEST_SIDE)
    try:
        with opened(data) as document, loaded_page(document, page_no) as page:
            return Image.fromarray(rendered(page, LONGEST_SIDE / max(page.get_size())))
    except pypdfium2.PdfiumError as error:
        raise UnreadableFileError(f"Page {page_no} is damaged and cannot be drawn. Export the PDF again.") from error


def _strokes(words: Floats) -> Iterator[tuple[float, float, float, float]]:
    """One box for each run of neighbouring words on a line."""
    stroke = None
    for left, top, right, bottom in words.tolist():
        height = bottom - top
        if stroke and abs(bottom - stroke[3]) < height / 2 and -height < left - stroke[2] < 1.5 * height:
            stroke = (stroke[0], min(stroke[1], top), max(stroke[2], right), max(stroke[3], bottom))
            continue
        if stroke:
            yield stroke
        stroke = (left, top, right, bottom)
    if stroke:
        yield stroke
