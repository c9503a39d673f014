"""Word-by-word differences, and the text nearest to a quote that did not bind. Neither ever binds anything."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from rapidfuzz.distance import Indel

from workbench.documents import Range, Record
from workbench.text.folding import DASHES, QUOTATION_MARKS, Folded

# A misquote keeps long runs of its source. Runs this long are rare enough to vote for one place.
ANCHOR_LENGTH = 14
MOST_ANCHORS = 12
MOST_VOTES_AN_ANCHOR = 8
# With fewer of its words in common, the "nearest" text is another sentence, and a diff would mislead.
LEAST_SHARED_WORDS = 0.5

_WORD = re.compile(r"\w+(?:[-‐‑'’.,/]\w+)*|\S")
_TYPOGRAPHY = str.maketrans(dict.fromkeys(DASHES, "-") | dict.fromkeys(QUOTATION_MARKS, "'"))


class Change(StrEnum):
    SAME = "same"
    REMOVED = "removed"
    ADDED = "added"


class DiffRun(Record):
    change: Change
    text: str
    """With the space that follows it."""


def word_diff(before: str, after: str) -> tuple[DiffRun, ...]:
    """What must be removed from `before` and added to it to give `after`, leaving typography aside."""
    old, new = list(_WORD.finditer(before)), list(_WORD.finditer(after))
    runs = []
    for step in Indel.opcodes(_keys(old), _keys(new)):
        if step.tag == "delete":
            runs.append(DiffRun(change=Change.REMOVED, text=_run(before, old, step.src_start, step.src_end)))
        else:
            change = Change.SAME if step.tag == "equal" else Change.ADDED
            run = DiffRun(change=change, text=_run(after, new, step.dest_start, step.dest_end))
            runs.append(run)
    for i in range(len(runs) - 1):  # Readers expect the old word before the new.
        if (runs[i].change, runs[i + 1].change) == (Change.ADDED, Change.REMOVED):
            runs[i], runs[i + 1] = runs[i + 1], runs[i]
    return tuple(runs)


def word_keys(text: str) -> list[str]:
    """The words and marks that a diff compares."""
    return _keys(list(_WORD.finditer(text)))


def nearest(quote: str, source: Folded, within: Range) -> Range | None:
    """The stretch of the source that the quote most resembles, if any does."""
    window = _window(Folded(quote).skeleton, source, within)
    if window is None:
        return None
    words, quoted = list(_WORD.finditer(source.text, window.start, window.end)), list(_WORD.finditer(quote))
    shared = [block for block in Indel.opcodes(_keys(words), _keys(quoted)).as_matching_blocks() if block.size]
    solid = [block for block in shared if block.size > 1]
    if not solid or sum(block.size for block in shared) < LEAST_SHARED_WORDS * len(quoted):
        return None
    first = max(0, solid[0].a - solid[0].b)
    last = min(len(words), solid[-1].a + len(quoted) - solid[-1].b) - 1
    return Range(start=words[first].start(), end=words[last].end())


def _window(skeleton: str, source: Folded, within: Range) -> Range | None:
    first, last = source.index_of(within.start), source.index_of(within.end)
    size = len(skeleton)
    length = max(1, min(ANCHOR_LENGTH, size // 3))
    starts = []
    for at in range(0, size - length + 1, max(length, size // MOST_ANCHORS)):
        index = first
        for _ in range(MOST_VOTES_AN_ANCHOR):
            if (index := source.skeleton.find(skeleton[at : at + length], index, last)) < 0:
                break
            starts.append(index - at)
            index += length
    if not starts:
        return None
    [(best, _)] = Counter(starts).most_common(1)
    near = [start for start in starts if abs(start - best) <= size]
    start, end = max(first, min(near) - ANCHOR_LENGTH), min(last, max(near) + size + ANCHOR_LENGTH)
    return Range(start=source.offset_of(start), end=source.offset_of(end - 1) + 1)


def _keys(words: Sequence[re.Match[str]]) -> list[str]:
    return [word[0].translate(_TYPOGRAPHY) for word in words]


def _run(text: str, words: Sequence[re.Match[str]], first: int, after: int) -> str:
    return text[words[first].start() : words[after].start() if after < len(words) else len(text)]
