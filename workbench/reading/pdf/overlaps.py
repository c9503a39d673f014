"""Words that stand in the same place on a page, as when one was painted out and another typed over it."""

import unicodedata
from typing import NamedTuple

import numpy as np

from workbench.reading.pdf.glyphs import Glyphs
from workbench.reading.pdf.pdfium import Integers

# In ems of the smaller type. Words whose baselines differ by more are on two lines.
SAME_LINE = 0.5
# Of the narrower word's width. Italics and tight cells overlap by less.
LEAST_OVERLAP = 0.5
# A word is compared with this many that follow it down the page, which is more than a line holds.
MOST_NEIGHBOURS = 200
# Letters and digits. Accents are meant to overlap them, and so is the rule of a blank.
_WORDED = ("Lu", "Ll", "Lo", "Nd")


class Overlap(NamedTuple):
    """The rows of two words' glyphs, in the order of the page's content."""

    first: Integers
    second: Integers


def overlaps(glyphs: Glyphs) -> list[Overlap]:
    worded = [code for code in np.unique(glyphs.code).tolist() if unicodedata.category(chr(code)) in _WORDED]
    rows = np.flatnonzero(np.isin(glyphs.code, worded) & ~glyphs.slanted)
    if not len(rows):
        return []
    steps = (np.diff(glyphs.index[rows]) != 1) | (np.diff(glyphs.run[rows]) != 0)
    starts = np.flatnonzero(np.r_[True, steps])
    ends = np.r_[starts[1:], len(rows)]
    order = np.lexsort((glyphs.baseline[rows[starts]], glyphs.turns[rows[starts]]))
    starts, ends = starts[order], ends[order]
    first, last = rows[starts], rows[ends - 1]
    left, right, baseline, size = glyphs.left[first], glyphs.right[last], glyphs.baseline[first], glyphs.size[first]
    turns, run, width = glyphs.turns[first], glyphs.run[first], right - left
    found = []
    for lag in range(1, min(len(order), MOST_NEIGHBOURS)):
        above, below = slice(-lag), slice(lag, None)
        level = np.abs(baseline[below] - baseline[above]) < SAME_LINE * np.minimum(size[above], size[below])
        if not level.any():
            break
        shared = np.minimum(right[above], right[below]) - np.maximum(left[above], left[below])
        overlapping = shared > LEAST_OVERLAP * np.minimum(width[above], width[below]).clip(0)
        for at in np.flatnonzero(level & overlapping & (turns[above] == turns[below]) & (run[above] != run[below])):
            one, other = sorted((at, at + lag), key=lambda word: starts[word])
            found.append(Overlap(rows[starts[one] : ends[one]], rows[starts[other] : ends[other]]))
    return found
