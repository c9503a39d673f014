"""Finds the entries of a printed table of contents, which would otherwise be taken for the clauses that they name."""

import re
from collections.abc import Sequence
from itertools import pairwise

from workbench.reading.contents import TITLE
from workbench.reading.pdf.lines import Line, Page

FEWEST_ENTRIES = 3
LEADERS = re.compile(r"(?:[.·…_] ?){4,}")


def contents_entries(pages: Sequence[Page]) -> set[Line]:
    """Lines that end in rising page numbers, after a row of dots or on the pages that follow the word "Contents"."""
    found: set[Line] = set()
    titled = False
    for page in pages:
        titled = titled or any(len(line.text) < 20 and TITLE.fullmatch(line.text) for line in page.lines)
        entries = [(line, number) for line in page.lines if (number := _page_named(line, titled))]
        rising = sum(a <= b for (_, a), (_, b) in pairwise(entries))
        if len(entries) >= FEWEST_ENTRIES and rising >= 0.9 * (len(entries) - 1) and entries[-1][1] <= 2 * len(pages):
            found.update(line for line, _ in entries)
        else:
            titled = False
    return found


def _page_named(line: Line, titled: bool) -> int:
    words = line.text.rstrip("0123456789")
    if not 0 < len(line.text) - len(words) <= 4:
        return 0
    set_off = titled and len(words) - 1 in line.gaps
    return int(line.text[len(words) :]) if set_off or LEADERS.search(words[-10:]) else 0
