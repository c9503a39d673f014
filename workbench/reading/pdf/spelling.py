"""A paragraph's lines as one string: broken words mended, and footnote marks set apart from what they touch."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from workbench.documents import Mark, MarkKind
from workbench.reading.pdf.lines import Line

# After "short-" comes "and long-term", with its space.
CONJUNCTIONS = frozenset(("and", "or", "und", "oder", "bzw", "sowie", "et", "ou"))
# Shorter pieces, such as "in", "to" and "be", are syllables as often as words.
SHORTEST_WORD = 4
# So many real hyphens at line ends, and no broken word, show that a document was set without hyphenation.
CONVINCING = 3
# English keeps its hyphen after these, whether or not a short document shows that elsewhere.
HYPHENATED_PREFIXES = frozenset(("non", "self", "cross", "third", "well", "quasi"))
PUNCTUATION = "\"'“”‘’„«»()[]{}.,;:!?*"

LAST_LETTERS = re.compile(r"[^\W\d_]+$")
FIRST_LETTERS = re.compile(r"[^\W\d_]*")
NOTE_MARK = re.compile(r"\(?(?:\d{1,3}|[*†‡]{1,3}|[a-z])\)?,?|\d{1,3}(?:,\d{1,3}){1,5}|[-−]\d")
HAS_POWER = re.compile(r"(?:(?<![^\W\d])(?:[kcdm]?m|ft)|(?<![\w.,/])10)$")
SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


class Spelled(NamedTuple):
    text: str
    marks: list[Mark]
    pieces: list[tuple[int, Line]]
    """Each line as it was spelled, and its offset in `text`."""


class Speller:
    def __init__(self, lines: Sequence[Line], notes: Iterable[tuple[int, str]] = ()) -> None:
        """`lines` are the whole document's. `notes` are the page and the label of each footnote."""
        self._notes = frozenset(notes)
        whole = []
        for before, line in zip([None, *lines], lines, strict=False):
            text = line.text.partition(" ")[2] if before and before.text.endswith("-") else line.text
            whole.append(text.rpartition(" ")[0] if text.endswith("-") else text)
        self._words: Counter[str] = Counter()
        self._compounds: Counter[tuple[str, str]] = Counter()
        for token, count in Counter(" ".join(whole).lower().split()).items():
            parts = token.strip(PUNCTUATION).split("-")
            for part in parts:
                self._words[part] += count
            for pair in pairwise(parts):
                self._compounds[pair] += count
        self._heads = {head for head, _ in self._compounds}
        verdicts = Counter(
            self._evidence(*_around_hyphen(before.text, line.text))
            for before, line in pairwise(lines)
            if before.text.endswith("-") and line.text[:1].islower()
        )
        # A word processor seldom breaks words, so that its line-end hyphens are real ones; a typesetter does.
        self._breaks_words = verdicts[False] > verdicts[True]
        self._never_breaks_words = not verdicts[False] and verdicts[True] >= CONVINCING

    def spell(self, lines: Sequence[Line]) -> Spelled:
        texts: list[str] = []
        marks: list[Mark] = []
        pieces: list[tuple[int, Line]] = []
        offset = 0
        for index, printed in enumerate(lines):
            following = lines[index + 1] if index + 1 < len(lines) else None
            line, calls = self._with_calls(printed) if printed.raised else (printed, [])
            marks += [Mark(kind=MarkKind.NOTE_CALL, start=offset + start, end=offset + end) for start, end in calls]
            joint = " " if following else ""
            if following and _is_broken(line.text, following.text):
                joint, hyphen = "", offset + len(line.text) - 1
                if not self._keeps_hyphen(line.text, following.text):
                    line = line.cut(0, len(line.text) - 1)
                marks.append(Mark(kind=MarkKind.LINE_END_HYPHEN, start=hyphen, end=offset + len(line.text)))
            elif following and line.text.endswith(("/", "–", "@")) and line.text[-2:-1].strip():
                joint = ""
            pieces.append((offset, line))
            texts.append(line.text + joint)
            offset += len(texts[-1])
        return Spelled("".join(texts), marks, pieces)

    def _keeps_hyphen(self, before: str, after: str) -> bool:
        head, tail = _around_hyphen(before, after)
        if not head or not tail or (after[0].isupper() != before[-2].isupper()):
            return True
        if (known := self._evidence(head, tail)) is not None:
            return known
        if head in HYPHENATED_PREFIXES or self._never_breaks_words:
            return True
        is_word = len(tail) >= SHORTEST_WORD and self._words[tail] > 0
        if is_word and (head in self._heads or (len(head) >= SHORTEST_WORD and self._words[head] > 0)):
            return True
        return not self._breaks_words and (is_word or head in self._heads or self._words[head] > 0)

    def _evidence(self, head: str, tail: str) -> bool | None:
        """Whether the word has a hyphen elsewhere, in the singular or plural. None if it is not written elsewhere."""
        tails = {tail, tail.removesuffix("s"), tail + "s"}
        apart = sum(self._compounds[head, form] for form in tails)
        together = sum(self._words[head + form] for form in tails)
        return apart >= together if apart or together else None

    def _with_calls(self, line: Line) -> tuple[Line, list[tuple[int, int]]]:
        """A bare mark goes in square brackets, so that "2554" and a raised "1" never read as one number."""
        source: list[int] = []
        text, calls, done = "", [], 0
        for start, end in line.raised:
            mark, before = line.text[start:end], line.text[:start]
            if not NOTE_MARK.fullmatch(mark) or (mark.isalpha() and before[-1:].isalnum()):
                continue
            if before.endswith("(") and line.text[end : end + 1] == ")":
                start, end, mark = start - 1, end + 1, f"({mark})"
            is_power = HAS_POWER.search(before[-4:]) and (line.page_no, mark) not in self._notes and mark[-1].isdigit()
            text += line.text[done:start]
            source += range(done, start)
            if is_power or mark[0] in "-−":
                text += mark.translate(SUPERSCRIPTS)
                source += range(start, end)
            else:
                written = mark if mark[0] == "(" else f"[{mark}]"
                calls.append((len(text), len(text) + len(written)))
                text += written
                source += range(start, end) if mark[0] == "(" else [start, *range(start, end), end - 1]
            done = end
        source += range(done, len(line.text))
        return replace(
            line, text=text + line.text[done:], places=line.places[np.array(source)], gaps=(), raised=()
        ), calls


def _is_broken(before: str, after: str) -> bool:
    if not before.endswith("-") or before[-2:-1] in ("", " ", "-"):
        return False
    return after.partition(" ")[0].rstrip(".") not in CONJUNCTIONS


def _around_hyphen(before: str, after: str) -> tuple[str, str]:
    head, tail = LAST_LETTERS.search(before[-40:-1]), FIRST_LETTERS.match(after)
    return (head[0].lower() if head else ""), (tail[0].lower() if tail else "")
