"""A page as a picture, with a quotation highlighted as if by a marker pen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pypdfium2
from numpy.typing import NDArray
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
# The share of the page's height that a band keeps above and below the marked words, and its side margin in pixels.
BAND_CONTEXT = 0.09
BAND_MARGIN = 24
# A PDF's signature may stand anywhere in its first kilobyte.
SIGNATURE_WITHIN = 1024


class PageImage(NamedTuple):
    picture: Image.Image
    highlighted: bool


def page_image(
    data: bytes, content: Content, page_no: int, highlights: Sequence[Range], *, whole: bool = True
) -> PageImage:
    """One page of a PDF or an image file, with the words that the ranges of `content.text` touch marked.

    Without `whole`, only the band of the page that holds them.
    """
    if not 1 <= page_no <= content.page_count:
        raise NotFoundError(f"page_no: there is no page {page_no}. The document has {content.page_count}.")
    pixels = _page(data, page_no)
    on_page = [
        Range(start=max(place.start, page.start), end=min(place.end, page.end))
        for page in content.pages
        if page.page_no == page_no
        for place in highlights
        if place.overlaps(page)
    ]
    groups = [words * (pixels.shape[1::-1] * 2) for words in boxes_of(content.boxes, on_page) if len(words)]
    if not groups:
        return PageImage(Image.fromarray(pixels), highlighted=False)
    rows, columns = (slice(0, None), slice(0, None)) if whole else _band(pixels, np.concatenate(groups))
    picture = Image.fromarray(pixels[rows, columns])
    marker = Image.new("RGB", picture.size, "white")
    pen = ImageDraw.Draw(marker)
    for words in groups:
        for left, top, right, bottom in _strokes(words - (columns.start, rows.start) * 2):
            box = (left - PADDING, top - PADDING, right + PADDING, bottom + PADDING)
            pen.rounded_rectangle(box, radius=3, fill=MARKER, outline=MARKER_EDGE)
    return PageImage(ImageChops.multiply(picture, marker), highlighted=True)


def _band(pixels: NDArray[np.uint8], words: Floats) -> tuple[slice, slice]:
    """The rows around the words, and the columns with ink. Without its margins, print is large enough to read."""
    context = BAND_CONTEXT * len(pixels)
    rows = slice(max(0, int(words[:, 1].min() - context)), int(words[:, 3].max() + context))
    inked = np.flatnonzero(pixels[rows].min(axis=0, initial=255).min(axis=1) < 255)
    edges = np.concatenate([inked, words[:, 0], words[:, 2]])
    return rows, slice(max(0, int(edges.min()) - BAND_MARGIN), int(edges.max()) + BAND_MARGIN)


def _page(data: bytes, page_no: int) -> NDArray[np.uint8]:
    if b"%PDF-" not in data[:SIGNATURE_WITHIN]:
        return np.asarray(picture_page(open_picture(data)[0], page_no, LONGEST_SIDE))
    try:
        with opened(data) as document, loaded_page(document, page_no) as page:
            return rendered(page, LONGEST_SIDE / max(page.get_size()))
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
