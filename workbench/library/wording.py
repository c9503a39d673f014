"""Finds one document's words in other texts, and tells a quotation of them from a writer's own sentence."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache

from workbench.documents import Document, Range
from workbench.library.catalogue import Catalogue
from workbench.text.overlap import find_words, runs

# A shorter run of words is common to many texts.
SHORTEST_RUN = 5
# Nobody types this many of a document's words in a row without copying them.
COPIED_RUN = 12
# A misquote is still a quotation while it has this share of the document's words.
LEAST_QUOTED_SHARE = 0.5

_QUOTED = re.compile(
    r"""(?<=“)[^”]+ | (?<=„)[^“”]+ | (?<=«)[^»]+ | (?<=「)[^」]+ | (?<=『)[^』]+
      | (?<=") (?<!\S") [^"]+ (?=") | (?<=[(:]") [^"]+ (?=")
      | (?<=[‘']) (?<!\w.) .+? (?=[’'](?!\w)) | (?<=^>) .+""",
    re.VERBOSE | re.MULTILINE,
)


class Wording:
    """`common` gives those of the runs that other documents have too. They are not this document's alone.

    With `spares_misquotes`, neither is a stretch that differs from those documents by less than a run.
    """

    def __init__(
        self, own: Collection[int], common: Callable[[], Collection[int]], mark: str, *, spares_misquotes: bool
    ) -> None:
        self._own, self._common, self.mark = own, cache(common), mark
        self._fewest_own_words = SHORTEST_RUN if spares_misquotes else 0

    def stretches(self, text: str) -> list[Range]:
        return [place for place, own_words in self._stretches(text) if own_words >= self._fewest_own_words]

    def is_repeated_by(self, text: str) -> bool:
        """Also by a misquote that is spared."""
        return any(self._stretches(text))

    def _stretches(self, text: str) -> Iterator[tuple[Range, int]]:
        """Each with the number of its words that stand in no common run."""
        words = find_words(text)
        found: list[tuple[int, int, dict[int, int]]] = []
        for first, run in enumerate(runs(words, SHORTEST_RUN)):
            if run in self._own:
                start, _, held = found.pop() if found and first <= found[-1][1] else (first, 0, {})
                held[first] = run
                found.append((start, first + SHORTEST_RUN, held))
        for start, end, held in found:
            common = [first for first, run in held.items() if run in self._common()]
            if len(common) < len(held):
                covered = {at for first in common for at in range(first, first + SHORTEST_RUN)}
                yield Range(start=words[start].start(), end=words[end - 1].end()), end - start - len(covered)

    def is_quoted_by(self, quote: str) -> bool:
        held = sum(place.end - place.start for place in self.stretches(quote))
        return held > 0 and held >= LEAST_QUOTED_SHARE * len(quote)

    def blank(self, text: str) -> str:
        """Less every run of the document's words."""
        return self.without(text, self.stretches(text))

    def blank_marked(self, text: str) -> str:
        """Less what stands in quotation marks and has the document's words."""
        return self.without(text, self._marked(text))

    def blank_quotations(self, text: str) -> str:
        return self.without(text, self.quotations(text))

    def quotations(self, text: str) -> list[Range]:
        """What stands in quotation marks, and the runs that follow a colon or are too long to have been retyped."""
        marked = self._marked(text)
        for place in marked:
            text = text[: place.start] + "x" * (place.end - place.start) + text[place.end :]
        copied = [
            place
            for place in self.stretches(text)
            if text[: place.start].rstrip().endswith((":", "：")) or len(find_words(place.slice(text))) >= COPIED_RUN
        ]
        return sorted([*marked, *copied], key=lambda place: place.start)

    def _marked(self, text: str) -> list[Range]:
        marked = _QUOTED.finditer(text) if self.stretches(text) else ()
        return [Range(start=each.start(), end=each.end()) for each in marked if self.stretches(each[0])]

    def without(self, text: str, places: Sequence[Range]) -> str:
        for place in reversed(places):
            text = text[: place.start] + self.mark + text[place.end :]
        return text


class Wordings:
    """The wording of some versions, as seen from each case. Other documents are read only once a run is found."""

    def __init__(self, catalogue: Catalogue, versions: Iterable[Document], mark: str) -> None:
        def runs_of(version: Document) -> list[int]:
            return runs(find_words(catalogue.reading(version).text), SHORTEST_RUN)

        self._own, self._mark = {run for version in versions for run in runs_of(version)}, mark
        self._shared = cache(lambda other: self._own.intersection(runs_of(other)))

    def beside(self, others: Callable[[], Iterable[Document]], *, spares_misquotes: bool = False) -> Wording:
        def common() -> set[int]:
            return {run for other in others() for run in self._shared(other)}

        return Wording(self._own, common, self._mark, spares_misquotes=spares_misquotes)
