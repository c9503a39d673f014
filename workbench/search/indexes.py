"""What is kept in memory between searches: each reading's passages, and an index for each set of readings."""

import hashlib
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from cachetools import LRUCache

from workbench.documents import Range, Reading
from workbench.models.transformer import Floats
from workbench.search.keywords import KeywordIndex, Terms
from workbench.search.passages import Passage, passages

# For each of the two caches: some 15,000 pages. A larger scope is still searched, and is then kept alone.
CACHED_PASSAGES = 100_000
# What even an empty entry counts for, so that their number is bounded too.
LEAST_ENTRY = 50


class ReadingIndex:
    def __init__(self, reading: Reading) -> None:
        self.passages = tuple(passages(reading))
        self.wordings = [passage.wording(reading.text) for passage in self.passages]
        self.vectors: Floats | None = None
        self.embedding = threading.Lock()
        self._language = reading.language

    @cached_property
    def terms(self) -> list[Terms]:
        return [Terms.of(wording, self._language) for wording in self.wordings]

    @cached_property
    def digest(self) -> str:
        """Changes when passages are cut or worded differently, so that old vectors are never taken for theirs."""
        return hashlib.sha256("\0".join(self.wordings).encode(errors="replace")).hexdigest()[:16]


class ScopeIndex:
    """The passages of several readings, numbered through as rows."""

    def __init__(self, parts: Sequence[ReadingIndex]) -> None:
        self.parts = parts
        self.starts = [0, *accumulate(len(part.passages) for part in parts)]
        self.size = self.starts[-1]
        self.keywords = KeywordIndex([terms for part in parts for terms in part.terms])

    def locate(self, row: int) -> tuple[int, Passage]:
        """Which reading the row is of, and its passage."""
        at = bisect_right(self.starts, row) - 1
        return at, self.parts[at].passages[row - self.starts[at]]

    def wording(self, row: int) -> str:
        at, _ = self.locate(row)
        return self.parts[at].wordings[row - self.starts[at]]

    def rows(self, at: int, place: Range) -> range:
        """The rows of one reading that overlap a place in it."""
        passages = self.parts[at].passages
        first = bisect_right(passages, place.start, key=lambda passage: passage.end)
        end = bisect_left(passages, place.end, key=lambda passage: passage.start)
        return range(self.starts[at] + first, self.starts[at] + end)


class Indexes:
    """Readings never change, so an entry is never stale. Building holds no lock, and so delays no other search."""

    def __init__(self, most_passages: int = CACHED_PASSAGES) -> None:
        def weight(passages: int) -> int:
            return min(passages + LEAST_ENTRY, most_passages)

        self._readings: LRUCache[str, ReadingIndex] = LRUCache(most_passages, lambda part: weight(len(part.passages)))
        self._scopes: LRUCache[tuple[str, ...], ScopeIndex] = LRUCache(most_passages, lambda scope: weight(scope.size))
        self._lock = threading.Lock()

    def of_reading(self, reading: Reading) -> ReadingIndex:
        with self._lock:
            part = self._readings.get(reading.id)
        if part is None:
            built = ReadingIndex(reading)
            with self._lock:
                part = self._readings.setdefault(reading.id, built)
        return part

    def of_scope(self, readings: Sequence[Reading]) -> ScopeIndex:
        ids = tuple(reading.id for reading in readings)
        with self._lock:
            scope = self._scopes.get(ids)
        if scope is None:
            built = ScopeIndex([self.of_reading(reading) for reading in readings])
            with self._lock:
                scope = self._scopes.setdefault(ids, built)
        return scope

    def forget(self, reading_id: str) -> None:
        with self._lock:
            self._readings.pop(reading_id, None)
            for ids in [ids for ids in self._scopes if reading_id in ids]:
                del self._scopes[ids]
