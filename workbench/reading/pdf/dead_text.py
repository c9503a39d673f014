"""Finds the text that a PDF holds but does not say: what is struck out, and what cannot be seen."""

import ctypes

import numpy as np
import pypdfium2
import pypdfium2.raw as raw

from workbench.reading.pdf.artwork import Artwork
from workbench.reading.pdf.glyphs import Glyphs, shown, upright
from workbench.reading.pdf.pdfium import Flags, Floats, address, each, filled, rendered

# Where a strike runs, in ems above the baseline. An underline is below, and that of the line before is above.
STRIKE_BAND = (0.12, 0.52)
# In points. Nobody can read smaller type, on paper or on a screen.
SMALLEST_TYPE = 1.5
# Of 255. Lighter or fainter ink may vanish on white paper, so the drawn page decides.
LIGHT_INK = 200
FAINT_INK = 60
# Of 255: the least difference within a character's box that a reader can make out.
LEAST_CONTRAST = 12
# Pixels a point: enough for the stroke of a small letter to leave a trace.
LOOKING_SCALE = 1.5
UNPAINTED = [raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP]


def struck_out(glyphs: Glyphs, artwork: Artwork, page: pypdfium2.PdfPage) -> Flags:
    struck = np.zeros(len(glyphs), bool)
    middle = (glyphs.left + glyphs.right) / 2
    for turns in np.unique(glyphs.turns).tolist() if artwork.rules else ():
        rules = upright(np.array(artwork.rules), turns, page.get_bbox())
        rules = rules[rules[:, 2] - rules[:, 0] > rules[:, 3] - rules[:, 1]]
        low, high = (glyphs.baseline - height * glyphs.size for height in STRIKE_BAND)
        for left, top, right, bottom in rules.tolist():
            level = (top + bottom) / 2
            struck |= (glyphs.turns == turns) & (high < level) & (level < low) & (left < middle) & (middle < right)
    if artwork.struck:
        struck |= _within(glyphs, shown(np.array(artwork.struck), page))
    return struck


def invisible(
    glyphs: Glyphs, artwork: Artwork, page: pypdfium2.PdfPage, text_page: pypdfium2.PdfTextPage, *, layered: bool
) -> Flags:
    """Text that is unpainted, tiny, off the page, or leaves no trace when the page is drawn.

    Drawing is slow, so only a page with a suspect is drawn. In a file with layers every character is one.
    """
    opens_run = np.r_[True, glyphs.text_object[1:] != glyphs.text_object[:-1]]
    run, objects = np.cumsum(opens_run) - 1, glyphs.text_object[opens_run].tolist()
    ink = filled("FPDFPageObj_GetFillColor", objects, shape=(len(objects), 4), dtype=np.uint32, apart=True, blank=255)
    mode = each("FPDFTextObj_GetTextRenderMode", objects)
    unpainted = np.isin(mode, UNPAINTED) | ((mode == raw.FPDF_TEXTRENDERMODE_FILL) & (ink[:, 3] == 0))
    hidden = unpainted[run] | (glyphs.size < SMALLEST_TYPE) | ~_within(glyphs, np.array([[0.0, 0.0, 1.0, 1.0]]))

    pale = (ink[:, :3] @ np.array([0.3, 0.59, 0.11]) > LIGHT_INK) | (ink[:, 3] < FAINT_INK)
    clips = each("FPDFPageObj_GetClipPath", objects, returns=ctypes.c_size_t).tolist()
    clipped = each("FPDFClipPath_CountPaths", clips) > 0
    suspect = (pale | clipped | (mode != raw.FPDF_TEXTRENDERMODE_FILL) | layered)[run]
    if artwork.areas:
        suspect |= _within(glyphs, shown(np.array(artwork.areas), page))
    suspect &= ~hidden
    if suspect.any():
        hidden[suspect] = _leave_no_trace(glyphs.only(suspect), page, text_page)
    return hidden


def _leave_no_trace(glyphs: Glyphs, page: pypdfium2.PdfPage, text_page: pypdfium2.PdfTextPage) -> Flags:
    grey = rendered(page, LOOKING_SCALE, grey=True)
    height, width = grey.shape
    handle, index = address(text_page.raw), glyphs.index.tolist()
    tight = filled("FPDFText_GetCharBox", handle, index, shape=(len(index), 4), dtype=np.float64, apart=True)
    boxes = shown(tight[:, [0, 2, 1, 3]], page) * [width, height, width, height]
    # A word is judged whole: the box of a stop or a dash is all ink, and that of a letter can touch its neighbour.
    apart = (np.diff(glyphs.index) != 1) | (np.diff(glyphs.text_object) != 0)
    starts = np.flatnonzero(np.r_[True, apart])
    corners = np.c_[np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)]
    # Where that box is too small to hold both ink and paper, it takes in the paper around it.
    margin = np.where(corners[:, 2:] - corners[:, :2] < 4, 1.5, 0)
    corners = np.rint(corners + np.c_[-margin, margin]).astype(int).clip(0)
    patches = (grey[top:bottom, left:right] for left, top, right, bottom in corners.tolist())
    flat = [patch.size > 0 and patch.max() - patch.min() < LEAST_CONTRAST for patch in patches]
    return np.repeat(flat, np.diff(starts, append=len(glyphs)))


def _within(glyphs: Glyphs, areas: Floats) -> Flags:
    x, y = (glyphs.box[:, 0] + glyphs.box[:, 2]) / 2, (glyphs.box[:, 1] + glyphs.box[:, 3]) / 2
    inside = np.zeros(len(glyphs), bool)
    for left, top, right, bottom in areas.tolist():
        inside |= (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
    return inside
