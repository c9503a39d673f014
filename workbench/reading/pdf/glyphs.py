"""The printed characters of a PDF page, with where and how each is set."""

import ctypes
import re
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
import pypdfium2
import pypdfium2.raw as raw

from workbench.reading.pdf.pdfium import Flags, Floats, Integers, all_of, each, filled, pointers
from workbench.reading.symbols import PRIVATE_USE, in_font, symbol_font

ASCENT = 0.8
DESCENT = 0.22
BOLD_FONT = re.compile(rb"bold|black|heavy|demi|cmbx|[-,]bd", re.IGNORECASE)
UNKNOWN = 0xFFFD
# In quarter turns: about ten degrees.
LEAST_SLANT = 0.11

# What each character of the basic plane is stored as, with 0 for nothing. The last entry stands for all beyond.
PRINTED_AS = np.arange(0x10001, dtype=np.uint32)
PRINTED_AS[[*range(0x20), *range(0x7F, 0xA0), 0xFFFF, 0x10000]] = UNKNOWN
PRINTED_AS[0xD800:0xF900] = UNKNOWN
PRINTED_AS[[0x09, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xF020]] = ord(" ")
PRINTED_AS[[0x0A, 0x0D, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), 0x2060, 0xFEFF]] = 0
# PDFium puts U+FFFE or U+0002 for a hyphen that ends a line. A soft hyphen in a PDF is a printed one.
PRINTED_AS[[0x02, 0xAD, 0xFFFE]] = ord("-")
# Word sets its bullets in Symbol and Wingdings, which come out as private-use characters.
PRINTED_AS[[0xF0B7, 0xF0A7, 0xF0D8, 0xF076, 0xF0FC]] = ord("•")


@dataclass(frozen=True, slots=True)
class Glyphs:
    """One row a character, spaces aside, in the order of the page's content.

    `left`, `right` and `baseline` are points from the top left corner of the page when it is turned so that the
    character stands upright.
    """

    index: Integers
    """The character's number in PDFium's text of the page."""
    run: Integers
    """Its place in `text_objects`."""
    code: Integers
    spaced: Flags
    """Whether a space comes before it."""
    turns: Integers
    """Quarter turns, anticlockwise, of its line in the page's own coordinates."""
    left: Floats
    right: Floats
    baseline: Floats
    size: Floats
    font: Integers
    bold: Flags
    slanted: Flags
    """Whether its line runs neither along the page nor across it."""
    box: Floats
    """Left, top, right and bottom, as shares of the page as it is shown."""
    text_objects: list[Any]
    """Pointers to the page's runs of text, each in one font and one ink."""
    addresses: list[int]
    """The same, as numbers."""

    def __len__(self) -> int:
        return len(self.code)

    def only(self, chosen: Flags) -> Self:
        return self if chosen.all() else self.in_order(np.flatnonzero(chosen))

    def in_order(self, rows: Integers) -> Self:
        return replace(self, **{field.name: getattr(self, field.name)[rows] for field in fields(self)[:-2]})


def read_glyphs(page: pypdfium2.PdfPage, text_page: pypdfium2.PdfTextPage) -> Glyphs | None:
    """None for a page without text."""
    codes = _codes(text_page)
    printed = PRINTED_AS[np.minimum(codes, 0x10000)]
    is_space = printed == ord(" ")
    index = np.flatnonzero(~is_space & (printed != 0))
    objects = _text_objects(text_page, index)
    index, objects = index[objects != 0], objects[objects != 0]
    if not len(index):
        return None

    opens_run = np.r_[True, objects[1:] != objects[:-1]]
    run, firsts = np.cumsum(opens_run) - 1, index[opens_run].tolist()
    addresses = objects[opens_run].tolist()
    handles = pointers(addresses)
    crop = page.get_bbox()
    a, b, c, d, e, f = _asked("FPDFText_GetMatrix", text_page, firsts, 6).T
    font_size = each("FPDFText_GetFontSize", all_of(text_page), firsts, returns=ctypes.c_double)
    size = np.abs(font_size * (a * d - b * c)) / np.maximum(np.hypot(a, b), 1e-9)
    angle = np.arctan2(b * font_size, a * font_size) / (np.pi / 2)
    turns = np.rint(angle).astype(int) % 4
    baseline = upright(np.column_stack((e, f, e, f)), turns, crop)[:, 1]

    loose = _asked("FPDFText_GetLooseCharBox", text_page, index.tolist(), 4)
    boxes = upright(loose, turns[run], crop)
    left, top, right, bottom = boxes[opens_run].T
    # Bitmap fonts state a size that has nothing to do with their letters.
    misstated = (size < (bottom - top) / 4) | (size > np.maximum(bottom - top, right - left) * 12)
    size = np.where(misstated & (bottom > top), bottom - top, size)
    baseline = np.where((baseline < top - size) | (baseline > bottom + size), bottom - DESCENT * size, baseline)
    fonts = each("FPDFTextObj_GetFont", handles, returns=ctypes.c_size_t)[run]
    code, bold = np.where((codes > 0xFFFF) & (codes <= 0x10FFFF), codes, printed)[index], np.zeros(len(index), bool)
    for font in np.unique(fonts).tolist():
        name = _font_name(font)
        if BOLD_FONT.search(name):
            bold |= fonts == font
        if family := symbol_font(name.decode("latin-1")):
            # PDFium knows the Symbol font's own codes, but not their private-use twins.
            coded = (fonts == font) & (
                (codes[index] >> 8 == PRIVATE_USE >> 8) | ((code <= 0xFF) & (family != "symbol"))
            )
            code[coded] = [ord(in_font(chr(each_code), family)) for each_code in codes[index][coded].tolist()]
    return Glyphs(
        index=index,
        run=run,
        code=code,
        spaced=np.diff(np.cumsum(is_space)[index], prepend=0) > 0,
        turns=turns[run],
        left=boxes[:, 0],
        right=boxes[:, 2],
        baseline=baseline[run],
        size=size[run],
        font=fonts,
        bold=bold,
        slanted=(np.abs(angle - np.rint(angle)) > LEAST_SLANT)[run],
        box=_shares(boxes, page) if (turns == page.get_rotation() // 90).all() else shown(loose, page),
        text_objects=handles,
        addresses=addresses,
    )


def _text_objects(text_page: pypdfium2.PdfTextPage, index: Integers) -> Integers:
    """Each character's text object. A word whose ends share one has no other, which saves most calls."""

    def ask(chosen: Flags) -> Integers:
        return each("FPDFText_GetTextObject", all_of(text_page), index[chosen].tolist(), returns=ctypes.c_size_t)

    objects = np.zeros(len(index), ctypes.c_size_t)
    first = np.diff(index, prepend=-2) > 1
    last = np.roll(first, -1)
    objects[first | last] = ask(first | last)
    word = np.cumsum(first) - 1
    mixed = (objects[first] != objects[last])[word]
    objects = np.where(mixed, objects, objects[first][word])
    objects[mixed & ~first & ~last] = ask(mixed & ~first & ~last)
    return objects


def _asked(name: str, text_page: pypdfium2.PdfTextPage, characters: list[int], fields: int) -> Floats:
    answers: Floats = filled(
        name, all_of(text_page), characters, rows=len(characters), blank=[0] * fields, dtype=np.float32
    )
    return answers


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
    return _shares(upright(boxes, page.get_rotation() // 90, page.get_bbox()), page)


def _shares(boxes: Floats, page: pypdfium2.PdfPage) -> Floats:
    shares: Floats = np.divide(boxes, page.get_size() * 2, dtype=np.float32)
    return shares


def _codes(text_page: pypdfium2.PdfTextPage) -> Integers:
    count = text_page.count_chars()
    text = text_page.get_text_range() if count > 0 else ""
    if len(text) == count:
        return np.frombuffer(text.encode("utf-32-le"), np.uint32)
    # The page's text leaves out what has no Unicode value, so its offsets are not those of the boxes.
    codes = each("FPDFText_GetUnicode", all_of(text_page), range(count), returns=ctypes.c_uint32)
    high = np.flatnonzero((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))
    codes[high] = 0x10000 + ((codes[high] & 0x3FF) << 10) + (codes[high + 1] & 0x3FF)
    codes[high + 1] = 0xFEFF
    return codes


def _font_name(font: int) -> bytes:
    name = ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(ctypes.cast(font, raw.FPDF_FONT), name, len(name))
    return name.value
