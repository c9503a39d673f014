"""Cuts a long reply into pages, since a client drops or truncates one that is too long for its model."""

import json
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

from cachetools import LRUCache

from workbench.errors import NotFoundError

Json = dict[str, Any]

# About 10,000 tokens. Common clients refuse a reply of over 25,000.
PAGE_CHARACTERS = 40_000
PAGES_KEPT = 2000


class Pages:
    """A page has the shape of the whole. Joining the pages' lists and texts, field by field, gives the whole."""

    def __init__(self) -> None:
        self._waiting: LRUCache[str, Json] = LRUCache(PAGES_KEPT)

    def first(self, reply: Json) -> Json:
        if _size(reply) <= PAGE_CHARACTERS:
            return reply
        pages, reply_id = _pages_of(reply), uuid4().hex[:12]
        for number, page in reversed(list(enumerate(pages, 1))):
            following = f"{reply_id}-{number + 1}" if number < len(pages) else None
            page["paging"] = {"page": number, "pages": len(pages), "next_cursor": following}
            self._waiting[f"{reply_id}-{number}"] = page
        return pages[0]

    def at(self, cursor: str) -> Json:
        if page := self._waiting.get(cursor):
            return page
        raise NotFoundError("cursor: there is no such page any more. Make the first call again.")


def _pages_of(reply: Json) -> list[Json]:
    pages: list[Json] = []
    room = 0
    for (*parents, name), piece in _pieces((), reply):
        size = _size({name: piece})
        if size > room:
            pages.append({})
            room = PAGE_CHARACTERS
        room -= size
        place = pages[-1]
        for parent in parents:
            place = place.setdefault(parent, {})
        place[name] = place[name] + piece if name in place else piece
    return pages


def _pieces(path: tuple[str, ...], value: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Short fields come first, so that the first page has the ids and the summary. No item of a list is cut."""
    step = PAGE_CHARACTERS // 8
    if _size(value) <= step:
        yield path, value
    elif isinstance(value, dict):
        for name in sorted(value, key=lambda name: _size(value[name])):
            yield from _pieces((*path, name), value[name])
    elif isinstance(value, list):
        yield from ((path, [item]) for item in value)
    else:
        yield from ((path, value[start : start + step]) for start in range(0, len(value), step))


def _size(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False))
