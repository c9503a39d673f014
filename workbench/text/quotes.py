"""The one quote binder: where a quotation stands in a document, word for word."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from workbench.documents import Content, MarkKind, Range, Record
from workbench.text.folding import INVISIBLE, QUOTATION_MARKS, Folded, fold

# A phrase can recur hundreds of times. The first few places are enough to choose the fittest among.
MOST_PLACES = 24

_OMISSION = re.compile(r"[\[(]\s?(?:…|\.\s?\.\s?\.)\s?[\])]|…|\.\s?\.\s?\.(?:\s?\.)?")
_BRACKETED_CAPITAL = re.compile(r"^\[([^\W\d_])\](?=\w)")
_WRAPPING = QUOTATION_MARKS + INVISIBLE + " "
_STOPS = ".,;:"
_WORD = re.compile(r"[^\W_]")


class Quotation(Record):
    """A quote, cut at its marked omissions."""

    pieces: tuple[str, ...]
    marked_head: bool
    marked_tail: bool

    @classmethod
    def parse(cls, quote: str) -> "Quotation":
        pieces = [piece.strip() for piece in _OMISSION.split(" ".join(quote.split()))]
        worded = [bool(_WORD.search(piece)) for piece in pieces]
        kept = tuple(piece for piece, has_words in zip(pieces, worded, strict=True) if has_words)
        return cls(pieces=kept, marked_head=not worded[0], marked_tail=not worded[-1])


class Piece:
    """The words between two omissions, without the quotation marks and the last stop that a writer may add."""

    def __init__(self, text: str) -> None:
        opened = text.lstrip(_WRAPPING)
        core = opened.rstrip(_WRAPPING + _STOPS)
        self._opening = Folded(text[: len(text) - len(opened)]).skeleton
        self._closing = Folded(opened[len(core) :]).skeleton
        core = _BRACKETED_CAPITAL.sub(r"\1", core)
        # "US" and "IT" are other words than "uS" and "iT", so only a word's sole capital may change.
        first_letters = {core[0]} if core[1:2].isupper() else {core[0], core[0].lower(), core[0].upper()}
        self._spellings = [Folded(letter + core[1:]) for letter in sorted(first_letters)]

    def first_in(self, source: Folded, start: int, end: int) -> Range | None:
        places = [next(source.occurrences(spelling, start, end), None) for spelling in self._spellings]
        place = min(filter(None, places), key=lambda place: place.start, default=None)
        return place and self._with_punctuation(place, source.text, start, end)

    def _with_punctuation(self, place: Range, text: str, first: int, last: int) -> Range:
        start, end = place.start, place.end
        for mark in reversed(self._opening):
            start -= start > first and fold(text[start - 1]) == mark
        for mark in self._closing:
            end += end < last and fold(text[end]) == mark
        return Range(start=start, end=end)


class Binder:
    """Binds any number of quotes to one document. Making one costs a pass over the text, so keep it."""

    def __init__(self, content: Content) -> None:
        self.content = content

    @cached_property
    def prose(self) -> Folded:
        return self._folded(self.content.without_note_calls)

    @cached_property
    def _sources(self) -> list[Folded]:
        with_calls = [] if self.prose.text == self.content.text else [self._folded(self.content.text)]
        return [self.prose, *with_calls]

    def _folded(self, text: str) -> Folded:
        breaks = (mark.start for mark in self.content.marks if mark.kind is MarkKind.LINE_END_HYPHEN)
        return Folded(text, frozenset(breaks))

    def places(self, quotation: Quotation, within: Range | None = None) -> list[tuple[Range, ...]]:
        """Each way in which the quotation's pieces stand, in order, in the range or else in the whole text."""
        start, end = (within.start, within.end) if within else (0, len(self.content.text))
        pieces = [Piece(text) for text in quotation.pieces]
        for source in self._sources if pieces else []:
            placements = (placed for placed in _tightest(pieces, source, start, end) if not self._crosses_gap(placed))
            if found := list(islice(placements, MOST_PLACES)):
                return found
        return []

    def _crosses_gap(self, placed: tuple[Range, ...]) -> bool:
        """Not even an ellipsis may stand for words that nobody could read."""
        return self.content.is_marked(Range(start=placed[0].start, end=placed[-1].end), MarkKind.GAP)


def _tightest(pieces: list[Piece], source: Folded, start: int, end: int) -> Iterator[tuple[Range, ...]]:
    """Successive placements, each leaving out as little as it can."""
    while placed := _in_order(pieces, source, start, end):
        for i in reversed(range(len(pieces) - 1)):
            while later := pieces[i].first_in(source, placed[i].end, placed[i + 1].start):
                placed[i] = later
        yield tuple(placed)
        start = placed[0].end


def _in_order(pieces: list[Piece], source: Folded, start: int, end: int) -> list[Range]:
    placed = []
    for piece in pieces:
        place = piece.first_in(source, start, end)
        if place is None:
            return []
        placed.append(place)
        start = place.end
    return placed
