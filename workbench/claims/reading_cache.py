"""Keeps what was worked out from readings, under one cap for the whole process."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from cachetools import RRCache

from workbench.documents import Reading

T = TypeVar("T")

# Each thing that is kept of a reading (statements, glossary, indexes) counts as the length of its text, and takes
# about ten bytes a character. Past the cap, entries go at random: a check walks through every document in turn, so
# dropping the oldest would always drop the one that is needed next.
KEPT_CHARACTERS = 60_000_000
# So that countless tiny readings fill the cache too.
LEAST_WEIGHT = 1000

_cache: RRCache[tuple[Any, ...], tuple[Any, int]] = RRCache(KEPT_CHARACTERS, getsizeof=lambda kept: kept[1])
_lock = threading.Lock()


def forget(reading_id: str) -> None:
    """Drop what is held in memory of a removed document."""
    with _lock:
        for key in [key for key in _cache if key[0] == reading_id]:
            del _cache[key]


def cached_by_reading(work: Callable[[Reading], T]) -> Callable[[Reading], T]:
    """Readings are immutable, so one with the same id, name and text gives the same result."""

    @wraps(work)
    def cached(reading: Reading) -> T:
        key = reading.id, reading.document_id, reading.name, reading.text, work
        with _lock:
            kept = _cache.get(key)
        if kept is None:
            built = work(reading), min(max(len(reading.text), LEAST_WEIGHT), KEPT_CHARACTERS)
            with _lock:
                kept = _cache.setdefault(key, built)
        return cast(T, kept[0])

    return cached
