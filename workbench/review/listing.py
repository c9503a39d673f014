"""Reads a case's items for a page: a list of them, one in detail, or the next to decide."""

from collections.abc import Collection
from datetime import date
from enum import StrEnum
from functools import lru_cache
from math import ceil

from sqlalchemy import ColumnElement, Connection, func, select, tuple_

from workbench.documents import Record
from workbench.errors import NotFoundError, WorkbenchError
from workbench.library.cases import Case
from workbench.review import deciding, index
from workbench.review.context import ReviewContext
from workbench.review.index import WORST_FIRST, items
from workbench.review.passages import Excerpt
from workbench.review.records import Action, Item, ItemKind
from workbench.review.staleness import Versions
from workbench.review.subjects import Quote

PAGE_SIZE = 25
LARGEST_PAGE = 1000
CACHED_RESULTS = 16


class ItemFilter(StrEnum):
    ALL = "all"
    UNDECIDED = "undecided"
    WAITING = "waiting"
    """More was asked for."""
    DECIDED = "decided"
    STALE = "stale"


class Page(Record):
    items: tuple[Item, ...]
    total: int
    number: int
    """From 1. A page past the end gives the last."""
    pages: int


class Related(Record):
    rests_on: tuple[Item, ...]
    """A conclusion's facts and assumptions."""
    carries: tuple[Item, ...]
    """The conclusions that rest on a fact or an assumption."""


class Detail(Related):
    item: Item
    because: tuple[str, ...]
    suggestion: str | None
    """What a model suggests, which is neither a found quote nor a decision."""
    excerpts: tuple[Excerpt, ...]
    attached: Excerpt | None
    """The standing decision's evidence."""


class Listing:
    """A case is given by its name, and None is the shared library."""

    def __init__(self, context: ReviewContext) -> None:
        self.context = context
        # A result never changes, and one that is blanked is another key.
        self._findings = lru_cache(CACHED_RESULTS)(
            lambda case, kept: [index.item_id(case, kept, subject) for subject in index.subjects(context, kept)]
        )

    def open(self, case: str | None) -> tuple[Case, Versions]:
        """The case, with its index brought up to date."""
        place = self.context.cases.get(case)
        index.catch_up(self.context, place)
        return place, Versions(self.context.catalogue, place)

    def read(
        self, case: Case, versions: Versions, *conditions: ColumnElement[bool], limit: int | None = None
    ) -> list[Item]:
        with self.context.cases.database.read() as connection:
            return index.read(connection, case, versions, *conditions, limit=limit)

    def page(
        self,
        case: str | None,
        showing: ItemFilter,
        kinds: Collection[ItemKind],
        result_id: str | None,
        page: int,
        size: int,
    ) -> Page:
        if not 1 <= size <= LARGEST_PAGE:
            raise WorkbenchError(f"size: a page holds 1 to {LARGEST_PAGE:,} items.")
        place, versions = self.open(case)
        with self.context.cases.database.read() as connection:
            conditions: list[ColumnElement[bool]] = [items.c.kind.in_(kinds)] if kinds else []
            conditions += [items.c.result_id == result_id] if result_id else []
            conditions += _shown(showing, connection, place, versions)
            total = connection.scalar(select(func.count()).where(items.c.case_id == place.id, *conditions)) or 0
            pages = max(1, ceil(total / size))
            number = min(max(1, page), pages)
            found = index.read(connection, place, versions, *conditions, offset=(number - 1) * size, limit=size)
        return Page(items=tuple(found), total=total, number=number, pages=pages)

    def of_result(self, result_id: str) -> dict[str, Item]:
        result = self.context.results.get(result_id)
        place, versions = self.open(result.case)
        if self.context.results.revisions(result)[0].id != result.id:
            return {}
        ours: ColumnElement[bool] = items.c.result_id == result.id
        if result.kind == "cross_check":  # A later cross-check may hold the same finding.
            ours = items.c.id.in_(self._findings(place, result))
        return {item.key: item for item in self.read(place, versions, ours)}

    def item(self, case: str | None, item_id: str) -> Item:
        if found := self.read(*self.open(case), items.c.id == item_id, limit=1):
            return found[0]
        raise NotFoundError(deciding.NO_SUCH_ITEM)

    def detail(self, case: str | None, item_id: str) -> Detail:
        item, (place, versions) = self.item(case, item_id), self.open(case)
        explained, excerpt = self._explanation(place, item), versions.passages.excerpt
        evidence = item.decision and item.decision.evidence
        return Detail(
            item=item,
            because=() if index.draws_on_withheld(item.stale) else explained.because,
            suggestion=explained.suggestion,
            excerpts=tuple(map(excerpt, explained.quotes)),
            attached=evidence and excerpt(Quote("Attached by the reviewer", evidence)),
            **dict(self._related(place, versions, explained)),
        )

    def related(self, item: Item) -> Related:
        place, versions = self.open(self.context.results.get(item.result_id).case)
        return self._related(place, versions, self._explanation(place, item))

    def next_undecided(self, case: str | None, after: str | None) -> Item | None:
        place, versions = self.open(case)
        undecided = items.c.action.is_(None)
        with self.context.cases.database.read() as connection:
            here = connection.execute(select(*WORST_FIRST).where(items.c.id == (after or ""), undecided)).first()
        later = self.read(place, versions, undecided, tuple_(*WORST_FIRST) > tuple(here), limit=1) if here else []
        return next(iter(later or self.read(place, versions, undecided, limit=1)), None)

    def requests(self, case: str | None) -> list[Item]:
        waiting = self.read(*self.open(case), items.c.action == Action.ASK_FOR_MORE.value)
        return sorted(waiting, key=lambda item: (item.decision and item.decision.due) or date.max)

    def forget(self) -> None:
        self._findings.cache_clear()

    def _explanation(self, case: Case, item: Item) -> index.Explained:
        with self.context.cases.database.read() as connection:
            if explained := index.explanation(connection, case, item.id):
                return explained
        raise NotFoundError(deciding.NO_SUCH_ITEM)

    def _related(self, case: Case, versions: Versions, explained: index.Explained) -> Related:
        rests_on, carries = (
            tuple(self.read(case, versions, items.c.id.in_(ids))) if ids else ()
            for ids in (explained.rests_on, explained.carries)
        )
        return Related(rests_on=rests_on, carries=carries)


def _shown(showing: ItemFilter, connection: Connection, case: Case, versions: Versions) -> list[ColumnElement[bool]]:
    match ItemFilter(showing):
        case ItemFilter.ALL:
            return []
        case ItemFilter.UNDECIDED:
            return [items.c.action.is_(None)]
        case ItemFilter.WAITING:
            return [items.c.action == Action.ASK_FOR_MORE.value]
        case ItemFilter.DECIDED:
            return [items.c.action != Action.ASK_FOR_MORE.value]
        case ItemFilter.STALE:
            return [index.among(index.stale_items(connection, case, versions))]
