"""Keeps what was worked out from readings, within a budget of memory."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from cachetools import RRCache

from workbench.documents import Reading

T = TypeVar("T")

# About 3,000 pages. Past that, entries go at random: a question walks through every document in turn, so dropping the
# oldest would always drop the one that is needed next.
KEPT_CHARACTERS = 12_000_000
# So that countless tiny readings fill the cache too.
LEAST_WEIGHT = 1000

_caches: list[RRCache[tuple[str, str, str], Any]] = []
_lock = threading.Lock()


def forget(reading_id: str) -> None:
    """Drop what is held in memory of a removed document."""
    with _lock:
        for cache in _caches:
            for key in [key for key in cache if key[0] == reading_id]:
                del cache[key]


def kept_by_reading(work: Callable[[Reading], T]) -> Callable[[Reading], T]:
    """Readings are immutable, so one with the same id and text gives the same result."""
    cache: RRCache[tuple[str, str, str], tuple[T, int]] = RRCache(KEPT_CHARACTERS, getsizeof=lambda kept: kept[1])
    _caches.append(cache)

    @wraps(work)
    def cached(reading: Reading) -> T:
        key = reading.id, reading.document_id, reading.text
        with _lock:
            kept = cache.get(key)
        if kept is None:
            kept = work(reading), min(max(len(reading.text), LEAST_WEIGHT), KEPT_CHARACTERS)
            with _lock:
                cache[key] = kept
        return kept[0]

    return cached
