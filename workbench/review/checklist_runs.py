"""Gathers the kept runs of a checklist, and the decisions on their cells."""

from collections import defaultdict
from collections.abc import Sequence

from workbench.errors import ForbiddenError, UnreadableResultError
from workbench.library.results import Result
from workbench.results.checklist import Checklist, cell_key
from workbench.results.stored import ResultKind
from workbench.review import index
from workbench.review.context import ReviewContext
from workbench.review.grid import Grid
from workbench.review.listing import Listing
from workbench.review.records import Decision, Item, ItemKind
from workbench.store import tables


def grid_of(listing: Listing, result_ids: Sequence[str]) -> Grid:
    runs = []
    for result in map(listing.context.results.get, result_ids):
        body = listing.context.results.body(result, Checklist)
        if withheld := _withheld(listing.context, result):
            raise ForbiddenError(f"“{withheld[0]}” is restricted. Ask its owner to release it.")
        runs.append((result, body, listing.of_result(result.id)))
    return Grid.of(runs)


def runs_like(context: ReviewContext, result_id: str) -> list[str]:
    results = context.results

    def rules(result: Result) -> object:
        body = results.body(result, Checklist)
        return body.saved.name if body.saved else [row.id for row in body.rows]

    ours, cases = results.get(result_id), (context.cases.shared, *context.cases.all())
    others = [r for case in cases for r in results.latest(case, ResultKind.CHECKLIST) if r.thread_id != ours.thread_id]
    wanted = rules(ours)

    def is_alike(result: Result) -> bool:
        try:
            return not result.blanked and not _withheld(context, result) and rules(result) == wanted
        except UnreadableResultError:
            return False

    return [ours.id, *(r.id for r in others if is_alike(r))]


def by_supplier(context: ReviewContext, asked: Sequence[Item]) -> dict[str, list[Item]]:
    results, cells = context.results, [item for item in asked if item.kind is ItemKind.CELL]
    bodies = (results.body(results.get(id_), Checklist) for id_ in {item.result_id for item in cells})
    names = {cell_key(row, each): each.name for body in bodies for each in body.suppliers for row in body.rows}
    found = defaultdict(list)
    for item in cells:
        found[names[item.key]].append(item)
    return dict(found)


def row_decision(context: ReviewContext, result: Result, row_id: str) -> Decision | None:
    place = context.cases.get(result.case)
    item_id = index.thread_item_id(place, result, row_id)
    with context.cases.database.read() as connection:
        return next(iter(index.decisions_on(connection, place, [item_id])[item_id]), None)


def _withheld(context: ReviewContext, result: Result) -> list[str]:
    cited = context.catalogue.where(tables.versions.c.id.in_(context.results.cited(result)))
    return [document.name for document in cited if document.withheld]
