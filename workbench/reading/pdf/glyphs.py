"""The printed characters of a PDF page, with where and how each is set."""

import ctypes
import re
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import pypdfium2
import pypdfium2.raw as raw

from workbench.reading.pdf.pdfium import Flags, Floats, Integers, address, each, filled

ASCENT = 0.8
DESCENT = 0.22
BOLD_FONT = re.compile(rb"bold|black|heavy|demi|cmbx|[-,]bd", re.IGNORECASE)
SPACES = [0x09, 0x20, 0xA0, *range(0x2000, 0x200B), 0x202F, 0x3000]
NOTHING = [0x0A, 0x0D, 0x200B, 0xFEFF]
# PDFium puts U+FFFE or U+0002 for a hyphen that ends a line. A soft hyphen in a PDF is a printed one.
HYPHENS = [0x02, 0xAD, 0xFFFE]
# Word sets its bullets in Symbol and Wingdings, which come out as private-use characters.
BULLETS = [0xF0B7, 0xF0A7, 0xF0D8, 0xF076, 0xF0FC]
UNKNOWN = 0xFFFD


@dataclass(frozen=True, slots=True)
class Glyphs:
    """One row a character, spaces aside, in the order of the page's content.

    `left`, `right` and `baseline` are points from the top left corner of the page when it is turned so that the
    character stands upright.
    """

    index: Integers
    """The character's number in PDFium's text of the page."""
    text_object: Integers
    code: Integers
    spaced: Flags
    """Whether a space comes before it."""
    turns: Integers
    """Quarter turns, anticlockwise, of its line in the page's own coordinates."""
    left: Floats
    right: Floats
    baseline: Floats
    size: Floats
    bold: Flags
    box: Floats
    """Left, top, right and bottom, as shares of the page as it is shown."""

    def __len__(self) -> int:
        return len(self.code)

    def only(self, chosen: Flags) -> Self:
        return self if chosen.all() else type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))


def read_glyphs(page: pypdfium2.PdfPage, text_page: pypdfium2.PdfTextPage) -> Glyphs | None:
    """None for a page without text."""
    handle = address(text_page.raw)
    codes = _codes(text_page)
    is_space = np.isin(codes, SPACES)
    index = np.flatnonzero(~is_space & ~np.isin(codes, NOTHING))
    objects = each("FPDFText_GetTextObject", handle, index.tolist(), returns=ctypes.c_size_t)
    index, objects = index[objects != 0], objects[objects != 0]
    if not len(index):
        return None

    loose = filled("FPDFText_GetLooseCharBox", handle, index.tolist(), shape=(len(index), 4), dtype=np.float32)
    opens_run = np.r_[True, objects[1:] != objects[:-1]]
    run, firsts = np.cumsum(opens_run) - 1, index[opens_run].tolist()
    a, b, c, d, e, f = filled("FPDFText_GetMatrix", handle, firsts, shape=(len(firsts), 6), dtype=np.float32).T
    font_size = each("FPDFText_GetFontSize", handle, firsts, returns=ctypes.c_double)
    size = (np.abs(font_size * (a * d - b * c)) / np.maximum(np.hypot(a, b), 1e-9))[run]
    turns = (np.rint(np.arctan2(b * font_size, a * font_size) / (np.pi / 2)).astype(int) % 4)[run]

    crop = page.get_bbox()
    left, top, right, bottom = upright(loose, turns, crop).T
    baseline = upright(np.c_[e, f, e, f][run], turns, crop)[:, 1]
    # Bitmap fonts state a size that has nothing to do with their letters.
    misstated = (size < (bottom - top) / 4) | (size > np.maximum(bottom - top, right - left) * 12)
    size = np.where(misstated & (bottom > top), bottom - top, size)
    baseline = np.where((baseline < top - size) | (baseline > bottom + size), bottom - DESCENT * size, baseline)
    spaced = np.diff(np.cumsum(is_space)[index], prepend=0) > 0
    bold = _bold(objects[opens_run])[run]
    return Glyphs(
        index, objects, _printable(codes[index]), spaced, turns, left, right, baseline, size, bold, shown(loose, page)
    )


def upright(boxes: Floats, turns: Integers | int, crop: tuple[float, float, float, float]) -> Floats:
    """Boxes in a page's own coordinates, as left, top, right and bottom for a reader of text with these turns."""
    xs, ys = boxes[:, 0::2], boxes[:, 1::2]
    x0, x1 = np.minimum(xs[:, 0], xs[:, 1]), np.maximum(xs[:, 0], xs[:, 1])
    y0, y1 = np.minimum(ys[:, 0], ys[:, 1]), np.maximum(ys[:, 0], ys[:, 1])
    left, bottom, right, top = crop
    result = np.column_stack((x0 - left, top - y1, x1 - left, top - y0))
    width, height = right - left, top - bottom
    for turn in range(1, int(np.max(turns, initial=0)) + 1):
        turned = np.column_stack((height - result[:, 3], result[:, 0], height - result[:, 1], result[:, 2]))
        result = np.where(np.reshape(turns >= turn, (-1, 1)), turned, result)
        width, height = height, width
    return result


def shown(boxes: Floats, page: pypdfium2.PdfPage) -> Floats:
    """Boxes in a page's own coordinates, as shares of the page once it is cropped and rotated."""
    return upright(boxes, page.get_rotation() // 90, page.get_bbox()) / np.array(page.get_size() * 2, np.float32)


def _codes(text_page: pypdfium2.PdfTextPage) -> Integers:
    count = text_page.count_chars()
    text = text_page.get_text_range() if count > 0 else ""
    if len(text) == count:
        return np.frombuffer(text.encode("utf-32-le"), np.uint32).copy()
    # The page's text leaves out what has no Unicode value, so its offsets are not those of the boxes.
    codes = each("FPDFText_GetUnicode", address(text_page.raw), range(count), returns=ctypes.c_uint32)
    high = np.flatnonzero((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))
    codes[high] = 0x10000 + ((codes[high] & 0x3FF) << 10) + (codes[high + 1] & 0x3FF)
    codes[high + 1] = NOTHING[-1]
    return codes


def _printable(codes: Integers) -> Integers:
    codes[np.isin(codes, HYPHENS)] = ord("-")
    codes[np.isin(codes, BULLETS)] = ord("•")
    control = (codes < 0x20) | ((codes >= 0x7F) & (codes < 0xA0))
    codes[control | ((codes >= 0xD800) & (codes < 0xF900)) | (codes > 0x10FFFF)] = UNKNOWN
    return codes


def _bold(text_objects: Integers) -> Flags:
    fonts = each("FPDFTextObj_GetFont", text_objects.tolist(), returns=ctypes.c_size_t)
    name = ctypes.create_string_buffer(256)
    bold = []
    for font in np.unique(fonts).tolist():
        name.value = b""
        raw.FPDFFont_GetBaseFontName(ctypes.cast(font, raw.FPDF_FONT), name, len(name))
        if BOLD_FONT.search(name.value):
            bold.append(font)
    return np.isin(fonts, bold)
