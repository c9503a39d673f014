"""A block's words as they are stored: single spaces, nothing invisible, and marks that keep their place."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from workbench.documents import Mark, MarkKind
from workbench.reading.gaps import UNKNOWN_CHARACTER
from workbench.reading.labels import split_label

# Soft hyphens, zero-width spaces, direction marks and control codes print nothing, so nobody would quote them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff]"
)
_BARE_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2})*) (?=[A-ZÄÖÜ])")
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_FULL_WIDTH_FIGURE = re.compile(r"（[０-９]+）|[０-９]+(?:[，．][０-９]+)*％?")
# These mean something in one font only. Word's bullets keep their codes when a list is pasted elsewhere.
_PRIVATE_USE = re.compile("[\ue000-\uf8ff]")
_PASTED_BULLETS = "\uf0b7\uf0a7\uf0d8\uf076"
_STACKED_FIGURES = re.compile(r"(?<=\d)[ \t]*[\r\n]+\s*(?=\d)")
# Longer raised text is set so for its looks, and is no power or footnote mark.
LONGEST_RAISED = 12


class Run(NamedTuple):
    """A stretch of text as the file has it."""

    text: str
    mark: MarkKind | None = None


class Words(NamedTuple):
    text: str
    marks: tuple[Mark, ...] = ()

    def split_label(self, after: str = "") -> tuple[str, "Words"]:
        label, rest = split_label(self.text, after=after)
        return label, self.last(len(rest))

    def split_heading(self) -> tuple[str, "Words"]:
        """A heading's number needs no stop: "5 Subcontracting"."""
        number = _BARE_NUMBER.match(self.text)
        return (number[1], self.last(len(self.text) - number.end())) if number else self.split_label()

    def last(self, length: int) -> "Words":
        cut = len(self.text) - length
        kept = (mark for mark in self.marks if mark.end > cut or mark.start == mark.end)
        marks = (Mark(kind=m.kind, start=max(0, m.start - cut), end=max(0, m.end - cut)) for m in kept)
        return Words(self.text[cut:], tuple(marks)) if cut else self


def tidy(text: str) -> str:
    return " ".join(_visible(text).split())


def _visible(text: str) -> str:
    """Composed, too: macOS saves "é" as two characters."""
    text = _INVISIBLE.sub("", text)
    if text.isascii():
        return text
    text = _FULL_WIDTH_FIGURE.sub(lambda figure: unicodedata.normalize("NFKC", figure[0]), text)
    text = _PRIVATE_USE.sub(lambda sign: "•" if sign[0] in _PASTED_BULLETS else UNKNOWN_CHARACTER, text)
    return unicodedata.normalize("NFC", text)


def tidy_cell(text: str) -> str:
    """40 above 250 in one cell is not 40 250."""
    return tidy(_STACKED_FIGURES.sub("; ", text) if "\n" in text else text)


def raised(text: str) -> str:
    """Raised digits as their own characters, so that 10²⁵ is not read as 1025."""
    mark = text.strip()
    return text.translate(_RAISED) if len(mark) <= LONGEST_RAISED and mark.lstrip("-−+,")[:1].isdigit() else text


def join_runs(runs: Iterable[Run]) -> Words:
    """The runs end to end, with a space only where one of them had white space.

    A marked run without words leaves an empty mark at the next word, unless words with that mark stand beside it.
    """
    pieces: list[str] = []
    marks: list[Mark] = []
    length, spaced = 0, False
    vacant: MarkKind | None = None
    for run in runs:
        raw = _visible(run.text)
        if words := " ".join(raw.split()):
            gap = " " if length and (spaced or raw[0].isspace()) else ""
            start = length + len(gap)
            if vacant and vacant is not run.mark:
                marks.append(Mark(kind=vacant, start=start, end=start))
            vacant = None
            if run.mark:
                extends = marks and marks[-1].kind is run.mark and marks[-1].end == length
                marks.append(Mark(kind=run.mark, start=marks.pop().start if extends else start, end=start + len(words)))
            pieces.append(gap + words)
            length = start + len(words)
        elif not raw and run.mark is MarkKind.PENDING_INSERTION:
            vacant = None if marks and marks[-1].kind is run.mark and marks[-1].end == length else run.mark
        spaced = raw[-1].isspace() if raw else spaced
    if vacant and pieces:
        marks.append(Mark(kind=vacant, start=length, end=length))
    return Words("".join(pieces), tuple(marks))
