"""Reads a PDF or an image file page by page, and says what it left out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum
from itertools import groupby

import numpy as np
import pypdfium2
from PIL import Image

from workbench.documents import Content
from workbench.errors import UnreadableFileError
from workbench.progress import Progress, silent
from workbench.reading.line_items import with_e_invoice
from workbench.reading.pdf import ocr
from workbench.reading.pdf.artwork import Artwork, read_artwork
from workbench.reading.pdf.compose import compose
from workbench.reading.pdf.dead_text import invisible, struck_out
from workbench.reading.pdf.glyphs import UNKNOWN, read_glyphs, shown
from workbench.reading.pdf.lines import Page, set_lines
from workbench.reading.pdf.margins import MARGIN
from workbench.reading.pdf.pdfium import LOCK, loaded_page, opened, rendered
from workbench.reading.pdf.pictures import open_picture, picture_page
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
# An e-invoice comes with a few supporting files at most.
MOST_ATTACHMENTS = 20


class Notice(Enum):
    STRUCK = "Struck-out text on {pages} was left out, and cannot be quoted."
    INVISIBLE = "Text that cannot be seen on {pages} was left out, and cannot be quoted."
    PICTURE = "A large picture on {pages} was not read. If it holds text that matters, add it as an image file."
    OCR = "The text of {pages} was read by OCR, which can misread letters and digits. Check it against the page image."
    UNREAD = "No text could be read on {pages}. If there is any, add a clearer scan or the original file."
    NO_OCR = "OCR could not be started, so {pages} went unread. Install rapidocr and opencv-python-headless."


Notices = dict[Notice, list[int]]


def read_pdf(data: bytes, limits: ReadingSettings, progress: Progress = silent) -> Content:
    """The live text of a PDF, from its text layer or else by OCR. Raises `UnreadableFileError`."""
    notices: Notices = defaultdict(list)
    pages = []
    with opened(data) as document:
        with LOCK:
            count, title = len(document), tidy(_title(document))
        _check_length(count, limits)
        layered = b"/OCProperties" in data
        for page_no in range(1, count + 1):
            progress("Reading pages", page_no - 1, count)
            try:
                with loaded_page(document, page_no) as source:
                    page = _read_page(source, page_no, notices, layered=layered)
            except pypdfium2.PdfiumError:
                notices[Notice.UNREAD].append(page_no)
                page = Page(page_no, 0)
            pages.append(page if isinstance(page, Page) else _read_scan(page, page_no, count, notices, progress))
        progress("Reading pages", count, count)
        with LOCK:
            attached = list(_attached_xml(document))
    return with_e_invoice(_with_notices(compose(pages, title=title), notices), attached)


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
    return _with_notices(compose(pages), notices)


def _title(document: pypdfium2.PdfDocument) -> str:
    try:
        return str(document.get_metadata_value("Title"))
    except UnicodeDecodeError:
        return ""


def _attached_xml(document: pypdfium2.PdfDocument) -> Iterator[bytes]:
    for index in range(min(document.count_attachments(), MOST_ATTACHMENTS)):
        with suppress(pypdfium2.PdfiumError, UnicodeDecodeError):
            attachment = document.get_attachment(index)
            if attachment.get_name().lower().endswith(".xml"):
                yield bytes(attachment.get_data())


def _check_length(count: int, limits: ReadingSettings) -> None:
    if count > limits.max_pages:
        raise UnreadableFileError(
            f"This file has {count:,} pages, and the limit is {limits.max_pages:,}. "
            "Split it into parts, or raise the max_pages setting."
        )


def _read_page(source: pypdfium2.PdfPage, page_no: int, notices: Notices, *, layered: bool) -> Page | Image.Image:
    """The page's lines or, if it takes OCR to read them, its picture."""
    text_page = source.get_textpage()
    glyphs = read_glyphs(source, text_page)
    artwork = read_artwork(source, glyphs.addresses if glyphs else ())
    hides_text = False
    if glyphs is not None:
        hidden = invisible(glyphs, artwork, source, text_page, layered=layered)
        glyphs, hides_text = glyphs.only(~hidden), bool(hidden.any())
    pictured = _pictured_share(artwork, source)
    if glyphs is None or not len(glyphs):
        needs_ocr = bool(artwork.areas) or len(artwork.rules) >= FEWEST_OUTLINES
    else:
        garbled = np.mean(glyphs.code == UNKNOWN) > MOST_UNKNOWN
        in_body = (np.abs(glyphs.box[:, :2] - 0.5) < 0.5 - MARGIN / 2).all(axis=1).sum()
        needs_ocr = bool(garbled or (pictured > SCAN_COVER and in_body < STAMP_CHARACTERS))
    if needs_ocr:
        return Image.fromarray(rendered(source, ocr.LONGEST_SIDE / max(source.get_size())))

    if hides_text:
        notices[Notice.INVISIBLE].append(page_no)
    if pictured > NOTABLE_PICTURE:
        notices[Notice.PICTURE].append(page_no)
    if glyphs is None or not len(glyphs):
        return Page(page_no, source.get_height())
    struck = struck_out(glyphs, artwork, source)
    if struck.any():
        notices[Notice.STRUCK].append(page_no)
    turns = int(np.bincount(glyphs.turns).argmax())
    left, bottom, right, top = source.get_bbox()
    return Page(page_no, right - left if turns % 2 else top - bottom, set_lines(glyphs, struck, page_no, turns))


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


def _with_notices(content: Content, notices: Notices) -> Content:
    warnings = [notice.value.format(pages=_named(notices[notice])) for notice in Notice if notices[notice]]
    unread = tuple(sorted(notices[Notice.UNREAD] + notices[Notice.NO_OCR]))
    return content.model_copy(update={"warnings": (*warnings, *content.warnings), "unread_pages": unread})


def _named(pages: Sequence[int]) -> str:
    """Such as "page 4" or "pages 2–5, 9"."""
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    listed = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page {listed}" if len(pages) == 1 else f"pages {listed}"
