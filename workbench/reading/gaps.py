"""What a reader cannot turn into text leaves a gap: a visible mark, which no quote crosses, and a line on the receipt.

A reader only writes the mark where the content stood. The rest is done here, for every kind of file.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from itertools import groupby

from workbench.documents import Content, Mark, MarkKind
from workbench.text.counting import counted

UNKNOWN_CHARACTER = "\N{REPLACEMENT CHARACTER}"
# For words in black on black. Unlike a gap's mark, the bars of neighbouring runs join into one.
BLACK_BAR = "██"


class Gap(StrEnum):
    REDACTION = "redaction"
    PICTURE = "picture"
    DIAGRAM = "diagram"
    EQUATION = "equation"
    CHARACTER = "character"
    HANDWRITING = "handwritten mark"
    OVERPRINT = "overprinted words"
    FORM = "dynamic form"
    VALUE = "formula"
    FILE = "embedded file"
    PAGE = "page"
    UNKNOWN = "unknown element"

    @property
    def mark(self) -> str:
        return f"[not read: {self}]"


# A gap without an entry is one that its reader explains, with the name of the file, cell or page.
_REMEDIES = {
    Gap.REDACTION: "Ask for a copy without it if the hidden words matter.",
    Gap.PICTURE: "If it holds text that matters, add it as an image file.",
    Gap.DIAGRAM: "Look at it in the original.",
    Gap.EQUATION: "Look at it in the original.",
    Gap.CHARACTER: "Its font or encoding does not say which it is. Look at it in the original.",
    Gap.HANDWRITING: "It may strike out or change the printed words. Look at the page image.",
    Gap.OVERPRINT: "Some words are printed over others. Look at the page image.",
    Gap.FORM: "Only Adobe's programs show such a form (XFA). Print it to PDF from there, and add that.",
    Gap.UNKNOWN: "Print the file to PDF, and add that, if it matters.",
}
_GAP = re.compile(rf"\[not read: ({'|'.join(Gap)})\]|({UNKNOWN_CHARACTER}+)|█{{2,}}")


def is_gap(words: str) -> bool:
    return _GAP.fullmatch(words) is not None


def with_gaps(content: Content) -> Content:
    """The content with a mark over each gap, and a warning for each kind of gap."""
    places: dict[Gap, list[Mark]] = defaultdict(list)
    for match in _GAP.finditer(content.text):
        gap = Gap(match[1]) if match[1] else Gap.CHARACTER if match[2] else Gap.REDACTION
        places[gap].append(Mark(kind=MarkKind.GAP, start=match.start(), end=match.end()))
    if not places:
        return content
    marks = sorted([*content.marks, *(mark for found in places.values() for mark in found)], key=lambda m: m.start)
    warnings = [_warning(gap, found, content) for gap, found in places.items() if gap in _REMEDIES]
    return content.model_copy(update={"marks": tuple(marks), "warnings": (*content.warnings, *warnings)})


def _warning(gap: Gap, marks: Sequence[Mark], content: Content) -> str:
    pages = sorted({page for mark in marks if (page := content.page_at(mark.start))})
    where = f" on {named_pages(pages)}" if pages else ""
    return f"Not read: {gap}, in {counted(len(marks), 'place')}{where}, marked in the text. {_REMEDIES[gap]}"


def named_pages(pages: Sequence[int]) -> str:
    """Such as "page 4" or "pages 2–5, 9"."""
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    listed = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page {listed}" if len(pages) == 1 else f"pages {listed}"
