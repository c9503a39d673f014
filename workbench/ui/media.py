"""Who may fetch a download or a page image. Streamlit serves each to anyone who has its address."""

import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from cachetools import LRUCache
from streamlit.runtime.media_file_manager import MediaFileManager

from workbench.access.members import Visitor
from workbench.errors import WorkbenchError

# Each redraw renews a page's offers, so only those of closed pages fall out.
OFFERS_KEPT = 50_000


class Offers:
    """To whom each file was offered, and when. Streamlit has no hook for this, so its manager's methods are wrapped."""

    def __init__(self, manager: MediaFileManager, visitor: Callable[[], Visitor]) -> None:
        self._offers: LRUCache[str, dict[Visitor, datetime]] = LRUCache(OFFERS_KEPT)
        self._lock = threading.Lock()
        self._visitor = visitor
        execute = manager.execute_deferred

        def execute_deferred(file_id: str) -> str:
            """A file that is made at a click belongs to whoever was offered the button."""
            url = execute(file_id)
            with self._lock:
                self._offers[url] = self._offers.get(url, {}) | self._offers.get(file_id, {})
            return url

        vars(manager).update(
            add=self._noting(manager.add),
            add_deferred=self._noting(manager.add_deferred),
            execute_deferred=execute_deferred,
        )

    def made_at(self, url: str, visitor: Visitor) -> datetime | None:
        with self._lock:
            return self._offers.get(url, {}).get(visitor)

    def _noting(self, add: Callable[..., str]) -> Callable[..., str]:
        def noted(*arguments: Any, **keywords: Any) -> str:
            address = add(*arguments, **keywords)
            with suppress(WorkbenchError):  # Nobody is signed in.
                offer = {self._visitor(): datetime.now(UTC)}
                with self._lock:
                    self._offers[address] = self._offers.get(address, {}) | offer
            return address

        return noted
