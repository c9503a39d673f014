"""Finds the text that a PDF holds but does not say: what is struck out, and what cannot be seen."""

import ctypes
import re
import zlib
from collections import defaultdict
from contextlib import suppress
from itertools import repeat

import numpy as np
import pypdfium2
import pypdfium2.raw as raw

from workbench.reading.pdf.artwork import Artwork
from workbench.reading.pdf.glyphs import Glyphs, shown, upright
from workbench.reading.pdf.overlaps import overlaps
from workbench.reading.pdf.pdfium import Flags, Floats, Integers, all_of, each, filled, pointers, rendered

# Where a strike runs, in ems above the baseline. An underline is below, and that of the line before is above.
STRIKE_BAND = (0.12, 0.52)
# In points. Nobody can read smaller type, on paper or on a screen.
SMALLEST_TYPE = 1.5
# Of 255. Lighter or fainter ink may vanish on white paper, so the drawn page decides.
LIGHT_INK = 200
FAINT_INK = 60
# Of 255: the least difference between ink and paper that a reader can make out.
LEAST_CONTRAST = 12
# Pixels a point: enough for the stroke of a small letter to leave a trace.
LOOKING_SCALE = 1.5
# Each costs two drawings of the page. A word is seldom typed over more than once.
MOST_LAYERS = 4
BRIGHTNESS = np.array([0.3, 0.59, 0.11])
WHOLE_PAGE = np.array([[0.0, 0.0, 1.0, 1.0]])


_PACKED_OBJECTS = re.compile(rb"/ObjStm.{0,300}?stream\r?\n", re.DOTALL)
# In bytes. A stream of packed objects has a few hundred small ones.
LONGEST_PACK = 200_000


def has_layers(data: bytes) -> bool:
    """PDFium does not tell, and the catalogue that lists them may be packed in a compressed stream."""
    for pack in _PACKED_OBJECTS.finditer(data):
        with suppress(zlib.error):
            if b"/OCProperties" in zlib.decompressobj().decompress(
                data[pack.end() : pack.end() + LONGEST_PACK], 10 * LONGEST_PACK
            ):
                return True
    return b"/OCProperties" in data


def struck_out(glyphs: Glyphs, artwork: Artwork, page: pypdfium2.PdfPage) -> Flags:
    struck = np.zeros(len(glyphs), bool)
    middle = (glyphs.left + glyphs.right) / 2
    for turns in np.flatnonzero(np.bincount(glyphs.turns)).tolist() if artwork.rules else ():
        rules = upright(np.array(artwork.rules), turns, page.get_bbox())
        rules = rules[rules[:, 2] - rules[:, 0] > rules[:, 3] - rules[:, 1]]
        low, high = (glyphs.baseline - height * glyphs.size for height in STRIKE_BAND)
        for left, top, right, bottom in rules.tolist():
            level = (top + bottom) / 2
            if (crossed := (high < level) & (level < low)).any():
                struck |= crossed & (glyphs.turns == turns) & (left < middle) & (middle < right)
    if artwork.struck:
        struck |= within(glyphs, shown(np.array(artwork.struck), page))
    return struck


def invisible(
    glyphs: Glyphs, artwork: Artwork, page: pypdfium2.PdfPage, text_page: pypdfium2.PdfTextPage, *, layered: bool
) -> Flags:
    """Text that is unpainted, tiny, off the page, or leaves no trace when the page is drawn.

    Drawing is slow, so only a page with a suspect is drawn. In a file with layers every character is one.
    """
    objects = glyphs.text_objects
    ink = filled("FPDFPageObj_GetFillColor", objects, rows=len(objects), blank=[255] * 4, dtype=np.uint32, apart=True)
    modes = each("FPDFTextObj_GetTextRenderMode", objects)
    unpainted = (modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE) | (modes == raw.FPDF_TEXTRENDERMODE_CLIP)
    hidden: Flags = unpainted[glyphs.run] | (glyphs.size < SMALLEST_TYPE) | ~within(glyphs, WHOLE_PAGE)

    pale = (ink[:, :3] @ BRIGHTNESS > LIGHT_INK) | (ink[:, 3] < FAINT_INK)
    clips = each("FPDFPageObj_GetClipPath", objects, returns=ctypes.c_size_t)
    clipped = each("FPDFClipPath_CountPaths", pointers(clips.tolist())) > 0
    suspect = (pale | clipped | (modes != raw.FPDF_TEXTRENDERMODE_FILL) | layered)[glyphs.run]
    if artwork.areas:
        suspect |= within(glyphs, shown(np.array(artwork.areas), page))
    suspect &= ~hidden
    if suspect.any():
        layers = _layers(glyphs.only(suspect))[glyphs.run]
        for layer in np.unique(layers[suspect]).tolist():
            chosen = suspect & (layers == layer)
            hidden[chosen] = _leave_no_trace(glyphs.only(chosen), modes, page, text_page)
    return hidden


def _layers(glyphs: Glyphs) -> Integers:
    """A number for each run, which differs where two overlap. Tested together, one would pass on the other's ink."""
    earlier = defaultdict(list)
    for first, second in overlaps(glyphs):
        earlier[glyphs.run[second[0]]].append(glyphs.run[first[0]])
    layers = np.zeros(len(glyphs.text_objects), int)
    for run in sorted(earlier):
        layers[run] = min(set(range(MOST_LAYERS)).difference(layers[earlier[run]].tolist()), default=0)
    return layers


def _leave_no_trace(
    glyphs: Glyphs, modes: Integers, page: pypdfium2.PdfPage, text_page: pypdfium2.PdfTextPage
) -> Flags:
    """Draws the page with and without these characters. A word is judged whole, since a stop leaves little trace."""
    runs = np.unique(glyphs.run)
    objects = [glyphs.text_objects[run] for run in runs.tolist()]
    each("FPDFTextObj_SetTextRenderMode", objects, repeat(raw.FPDF_TEXTRENDERMODE_INVISIBLE))
    without = rendered(page, LOOKING_SCALE)
    each("FPDFTextObj_SetTextRenderMode", objects, modes[runs].tolist())
    drawn = rendered(page, LOOKING_SCALE)
    trace = np.maximum(drawn, without) - np.minimum(drawn, without) >= LEAST_CONTRAST

    index = glyphs.index.tolist()
    tight = filled(
        "FPDFText_GetCharBox", all_of(text_page), index, rows=len(index), blank=[0] * 4, dtype=np.float64, apart=True
    )
    boxes = shown(tight[:, [0, 2, 1, 3]], page) * (trace.shape[1::-1] * 2)
    starts = np.flatnonzero(np.r_[True, (np.diff(glyphs.index) != 1) | (np.diff(glyphs.run) != 0)])
    lows, highs = np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)
    corners = np.add(np.c_[np.floor(lows), np.ceil(highs)], (0, -1, 0, 1)).astype(int).clip(0).tolist()
    patches = (trace[top:bottom, left:right] for left, top, right, bottom in corners)
    # A neighbour's ink can reach into the outermost pixels.
    unseen = [patch.size > 0 and not (patch[:, 1:-1] if patch.shape[1] > 4 else patch).any() for patch in patches]
    return np.repeat(unseen, np.diff(starts, append=len(glyphs)))


def within(glyphs: Glyphs, areas: Floats) -> Flags:
    x, y = (glyphs.box[:, 0] + glyphs.box[:, 2]) / 2, (glyphs.box[:, 1] + glyphs.box[:, 3]) / 2
    inside = np.zeros(len(glyphs), bool)
    for left, top, right, bottom in areas.tolist():
        inside |= (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
    return inside
