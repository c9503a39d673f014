"""Where each word of the text stands on its page, packed into `Content.boxes`."""

import zlib
from collections.abc import Sequence

import numpy as np

from workbench.documents import Range
from workbench.reading.pdf.lines import Line
from workbench.reading.pdf.pdfium import Floats

# Stored readings keep their boxes for good, so a new packing needs a new tag.
TAG = b"words1"
# A box is kept in these parts of its page's width and height: a fifth of a point on A4.
GRID = 4096
# Lines are packed in batches, so that a long file never holds a second copy of all its boxes.
BATCH = 5000


def pack(pieces: Sequence[tuple[int, Line]]) -> bytes:
    """`pieces` are the lines with their offsets in the text."""
    if not pieces:
        return b""
    words = np.concatenate([_words(pieces[start : start + BATCH]) for start in range(0, len(pieces), BATCH)])
    # Neighbouring words differ little, so their differences compress well.
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    return TAG + packer.compress(np.diff(words, axis=0, prepend=0).astype("<i4").T.tobytes()) + packer.flush()


def _words(pieces: Sequence[tuple[int, Line]]) -> Floats:
    lengths = np.array([len(line.text) + 1 for _, line in pieces])
    text = "".join(f"{line.text} " for _, line in pieces)
    inked = np.frombuffer(text.encode("utf-32-le"), np.uint32) != ord(" ")
    starts, ends = np.flatnonzero(np.diff(inked, prepend=False)).reshape(-1, 2).T
    line_of = np.searchsorted(np.cumsum(lengths), starts, side="right")
    boxes = np.concatenate([line.places[:, 2:] for _, line in pieces])
    first, last = boxes[starts - line_of], boxes[ends - 1 - line_of]
    corners = np.c_[np.minimum(first[:, :2], last[:, :2]), np.maximum(first[:, 2:], last[:, 2:])]
    shift = (np.array([offset for offset, _ in pieces]) - np.cumsum(lengths) + lengths)[line_of]
    return np.column_stack((starts + shift, ends + shift, np.rint(corners.clip(0, 1) * GRID)))


def boxes_of(packed: bytes, places: Sequence[Range]) -> list[Floats]:
    """For each range the boxes of the words that it touches: left, top, right and bottom as shares of the page."""
    if not packed.startswith(TAG):
        return []
    words = np.frombuffer(zlib.decompress(packed[len(TAG) :]), "<i4").reshape(6, -1).cumsum(axis=1).T
    return [words[(words[:, 0] < place.end) & (place.start < words[:, 1]), 2:] / GRID for place in places]
