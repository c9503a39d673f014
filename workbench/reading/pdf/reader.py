"""Reads a PDF or an image file page by page, and says what it left out."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np
import pypdfium2
import pypdfium2.raw as raw
from PIL import Image

from workbench.documents import Content
from workbench.errors import UnreadableFileError
from workbench.progress import Progress, silent
from workbench.reading.attachments import Attach, Attachment
from workbench.reading.gaps import Gap, named_pages
from workbench.reading.line_items import with_e_invoice
from workbench.reading.pdf import ocr
from workbench.reading.pdf.annotations import Annotations, attached_file
from workbench.reading.pdf.artwork import Artwork, read_artwork
from workbench.reading.pdf.broken_fonts import are_shown, doubtful_words
from workbench.reading.pdf.compose import compose
from workbench.reading.pdf.dead_text import has_layers, invisible, struck_out
from workbench.reading.pdf.glyphs import UNKNOWN, read_glyphs, shown, upright
from workbench.reading.pdf.insets import Inset, set_insets
from workbench.reading.pdf.lines import Page, set_lines
from workbench.reading.pdf.margins import MARGIN
from workbench.reading.pdf.overprints import (
    as_inset,
    drawn_again,
    overprint_gaps,
    overprinted,
    redactions,
    watermarked,
    without_hidden,
    without_line_numbers,
)
from workbench.reading.pdf.pdfium import LOCK, loaded_page, opened, rendered
from workbench.reading.pdf.pictures import open_picture, picture_page
from workbench.reading.pdf.shapes import drawn_boxes, has_equation, picture_gaps, take_loose_boxes
from workbench.reading.words import tidy
from workbench.settings.reading import ReadingSettings

# A page that is mostly picture, with no more text between its margins than a stamp has, is a scan.
SCAN_COVER = 0.5
STAMP_CHARACTERS = 25
# A picture this large may hold a table or a pasted page; a smaller one is a logo.
NOTABLE_PICTURE = 0.25
# With a larger share of characters that have no Unicode value, a text layer is of no use.
MOST_UNKNOWN = 0.2
# Letters turned into outlines are this many shapes at the least; a frame and a few rules are fewer.
FEWEST_OUTLINES = 20
FEWEST_ARROWS = 2
# An e-invoice comes with a few supporting files at most.
MOST_ATTACHMENTS = 20
HEBREW, END_OF_ARABIC = 0x0590, 0x0900
# Where the mark of a gap stands that takes a whole page.
MIDDLE = np.array([0.3, 0.49, 0.7, 0.51])


class Notice(Enum):
    STRUCK = "Struck-out text on {pages} was left out, and cannot be quoted."
    INVISIBLE = "Text that cannot be seen on {pages} was left out, and cannot be quoted."
    PICTURE = "A picture on {pages} was not read. If it holds text that matters, add it as an image file."
    DIAGRAM = "There is a diagram on {pages}. Its words were read without its arrows. Look at the page image."
    EQUATION = "There is an equation on {pages}, whose parts may be out of order. Look at the page image."
    COMMENT = "There are comments on {pages}. They were read, and stand after the text."
    WATERMARK = "There is a watermark on {pages}. Its words stand after the text."
    BROKEN_FONT = "A font on {pages} names other letters than it shows, so its text layer was not used."
    OCR = (
        "The text of {pages} was read by OCR, which can misread letters and digits, and reads struck-out words like "
        "the rest. Check it against the page image."
    )
    RIGHT_TO_LEFT = "There is right-to-left text on {pages}, whose words may be out of order. Check the page image."
    UNREAD = "No text could be read on {pages}. If there is any, add a clearer scan or the original file."
    NO_OCR = "OCR could not be started, so {pages} went unread. Install rapidocr and opencv-python-headless."


Notices = dict[Notice, list[int]]


class _Layer(NamedTuple):
    """A page's text layer and, where that is missing or in doubt, its picture."""

    page: Page
    picture: Image.Image | None = None
    doubtful: Sequence[str] = ()
    notices: Sequence[Notice] = ()


def read_pdf(
    data: bytes, limits: ReadingSettings, progress: Progress = silent, attach: Attach | None = None
) -> Content:
    """The live text of a PDF, from its text layer or else by OCR. Raises `UnreadableFileError`."""
    notices: Notices = defaultdict(list)
    pages: list[Page] = []
    invoices: list[bytes] = []

    def found(file: Attachment) -> None:
        if file.name.lower().endswith(".xml") and len(invoices) < MOST_ATTACHMENTS:
            invoices.append(file.data)
        elif attach:
            attach(file)

    with opened(data) as document:
        with LOCK:
            count, title = len(document), tidy(_title(document))
            is_dynamic = document.get_formtype() == raw.FORMTYPE_XFA_FULL
        _check_length(count, limits)
        layered = has_layers(data)
        for page_no in range(1, count + 1):
            progress("Reading pages", page_no - 1, count)
            notes = Annotations()
            try:
                with loaded_page(document, page_no, notes.take) as source:
                    layer = _read_page(source, page_no, notes.insets, layered=layered)
            except pypdfium2.PdfiumError:
                layer = _Layer(Page(page_no, ocr.PAGE_HEIGHT), notices=[Notice.UNREAD])
            page = _checked_by_ocr(layer, count, notices, progress)
            set_insets(page, [*notes.insets, *[Inset(Gap.FORM.mark, MIDDLE)] * (is_dynamic and page_no == 1)])
            page.comments = [comment.as_line(page) for comment in notes.comments]
            notices[Notice.COMMENT] += [page_no] if notes.comments else []
            pages.append(page)
            for file in notes.files:
                found(file)
        progress("Reading pages", count, count)
        with LOCK:
            for index in range(document.count_attachments()):
                found(attached_file(document.get_attachment(index)))
    return with_e_invoice(_composed(pages, notices, title), invoices)


def read_image(data: bytes, limits: ReadingSettings, progress: Progress = silent) -> Content:
    """The text of a PNG, a JPEG or each page of a TIFF, by OCR. Raises `UnreadableFileError`."""
    image, count = open_picture(data)
    _check_length(count, limits)
    notices: Notices = defaultdict(list)
    pages = [
        _read_scan(picture_page(image, page_no, ocr.LONGEST_SIDE), page_no, count, notices, progress)
        for page_no in range(1, count + 1)
    ]
    progress("Reading scanned pages", count, count)
    return _composed(pages, notices)


def _title(document: pypdfium2.PdfDocument) -> str:
    try:
        return str(document.get_metadata_value("Title"))
    except UnicodeDecodeError:
        return ""


def _check_length(count: int, limits: ReadingSettings) -> None:
    if count > limits.max_pages:
        raise UnreadableFileError(
            f"This file has {count:,} pages, and the limit is {limits.max_pages:,}. "
            "Split it into parts, or raise the max_pages setting."
        )


def _read_page(source: pypdfium2.PdfPage, page_no: int, fields: Sequence[Inset], *, layered: bool) -> _Layer:
    text_page = source.get_textpage()
    glyphs = read_glyphs(source, text_page)
    artwork = read_artwork(source, glyphs.addresses if glyphs else ())
    hides_text = False
    if glyphs is not None:
        hidden = invisible(glyphs, artwork, source, text_page, layered=layered)
        glyphs, hides_text = without_hidden(glyphs, hidden), bool(hidden.any())
    pictured = _pictured_share(artwork, source)
    if glyphs is None or not len(glyphs):
        needs_ocr = bool(artwork.areas) or len(artwork.rules) >= FEWEST_OUTLINES
    else:
        garbled = np.mean(glyphs.code == UNKNOWN) > MOST_UNKNOWN
        in_body = (np.abs(glyphs.box[:, :2] - 0.5) < 0.5 - MARGIN / 2).all(axis=1).sum()
        needs_ocr = bool(garbled or (pictured > SCAN_COVER and in_body < STAMP_CHARACTERS))
    if needs_ocr:
        return _Layer(Page(page_no, 0), _picture(source))

    noticed = [Notice.INVISIBLE] * hides_text + [Notice.PICTURE] * (pictured > NOTABLE_PICTURE)
    width, height = source.get_size()
    page = Page(page_no, height, aspect=width / height)
    if glyphs is not None and (marked := watermarked(glyphs)).any():
        page.watermarks = [as_inset(glyphs.only(marked)).as_line(page)]
        noticed.append(Notice.WATERMARK)
        glyphs = glyphs.only(~marked)
    if glyphs is None or not len(glyphs):
        return _Layer(page, notices=noticed)
    glyphs = glyphs.only(~drawn_again(glyphs))
    struck = struck_out(glyphs, artwork, source)
    garbled_words = overprinted(glyphs, struck)
    noticed += [Notice.STRUCK] * bool(struck.any())
    noticed += [Notice.RIGHT_TO_LEFT] * bool(((glyphs.code >= HEBREW) & (glyphs.code < END_OF_ARABIC)).any())
    turns = int(np.bincount(glyphs.turns).argmax())
    left, bottom, right, top = crop = source.get_bbox()
    page.height = right - left if turns % 2 else top - bottom
    page.lines = without_line_numbers(set_lines(glyphs, struck | garbled_words, page_no, turns))
    if rules := artwork.rules + artwork.borders:
        page.rules = upright(np.array(rules), turns, crop)
    noticed += [Notice.EQUATION] * has_equation(page) + [Notice.DIAGRAM] * (artwork.arrowheads >= FEWEST_ARROWS)
    boxes = [*take_loose_boxes(page), *drawn_boxes(glyphs, artwork, source, fields)]
    pictures = list(picture_gaps(glyphs, artwork, source, page.loose_pictures))
    noticed += [Notice.PICTURE] * (Notice.PICTURE not in noticed and any(gap is None for gap in pictures))
    gaps = [*redactions(glyphs, artwork, source), *overprint_gaps(glyphs.only(garbled_words)), *filter(None, pictures)]
    set_insets(page, [*boxes, *gaps])
    doubtful = doubtful_words(glyphs)
    return _Layer(page, _picture(source) if doubtful else None, doubtful, noticed)


def _picture(source: pypdfium2.PdfPage) -> Image.Image:
    return Image.fromarray(rendered(source, ocr.LONGEST_SIDE / max(source.get_size())))


def _checked_by_ocr(layer: _Layer, count: int, notices: Notices, progress: Progress) -> Page:
    page, noticed = layer.page, list(layer.notices)
    if layer.picture:
        of_scan: Notices = defaultdict(list)
        scan = _read_scan(layer.picture, page.number, count, of_scan, progress)
        if not layer.doubtful or not are_shown(list(layer.doubtful), scan):
            page, noticed = scan, [*of_scan, *[Notice.BROKEN_FONT] * bool(layer.doubtful)]
            page.aspect = layer.picture.width / layer.picture.height
    for notice in noticed:
        notices[notice].append(page.number)
    return page


def _pictured_share(artwork: Artwork, source: pypdfium2.PdfPage) -> float:
    if not artwork.pictures:
        return 0.0
    boxes = shown(np.array(artwork.pictures), source).clip(0, 1)
    return float(np.prod(boxes[:, 2:] - boxes[:, :2], axis=1).sum())


def _read_scan(picture: Image.Image, page_no: int, count: int, notices: Notices, progress: Progress) -> Page:
    progress("Reading scanned pages", page_no - 1, count)
    if ocr.is_blank(picture):
        return Page(page_no, ocr.PAGE_HEIGHT)
    try:
        page = ocr.read_picture(picture, page_no)
    except ImportError:  # OpenCV needs system libraries that a bare server may lack.
        notices[Notice.NO_OCR].append(page_no)
        return Page(page_no, ocr.PAGE_HEIGHT)
    notices[Notice.OCR if page.lines else Notice.UNREAD].append(page_no)
    return page


def _composed(pages: Sequence[Page], notices: Notices, title: str = "") -> Content:
    unread = tuple(sorted(notices[Notice.UNREAD] + notices[Notice.NO_OCR]))
    if any(page.lines for page in pages):
        for page_no in unread:
            set_insets(pages[page_no - 1], [Inset(Gap.PAGE.mark, MIDDLE)])
    content = compose(pages, title=title)
    warnings = [notice.value.format(pages=named_pages(notices[notice])) for notice in Notice if notices[notice]]
    return content.model_copy(update={"warnings": (*warnings, *content.warnings), "unread_pages": unread})
