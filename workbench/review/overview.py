"""Counts a case's items, and names the checks that need a re-check."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from sqlalchemy import func, select

from workbench.documents import Record
from workbench.library.blanking import cases_using
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.review import index, signing
from workbench.review.context import ReviewContext
from workbench.review.index import items
from workbench.review.listing import Listing
from workbench.review.records import Action
from workbench.review.signing import Signature

BLANKED = "A document that it cited has been removed, and its findings with it."
UNREADABLE = "Its stored result cannot be read, so its findings are not shown."


class StaleCheck(Record):
    """A result that needs a re-check."""

    result: Result
    items: int
    decisions: int
    reasons: tuple[str, ...]
    version_ids: tuple[str, ...]
    """Those of the versions that it used which have changed, ended or been withheld."""


class Overview(Record):
    """Each item is undecided, waiting or decided. Any of them may be stale as well."""

    total: int
    undecided: int
    waiting: int
    decided: int
    stale: int
    stale_decisions: int
    stale_checks: tuple[StaleCheck, ...]
    signature: Signature | None
    seen: int
    """The last change to the case. `Reviews.sign` takes it back."""


def overview_of(listing: Listing, case: str | None) -> Overview:
    place, versions = listing.open(case)
    with listing.context.cases.database.read() as connection:
        by_action = select(items.c.action, func.count()).filter_by(case_id=place.id).group_by(items.c.action)
        actions: Counter[str | None] = Counter(dict(connection.execute(by_action).all()))
        stale = index.stale_items(connection, place, versions)
        entry = signing.signing_entry(connection, place) if place.signed_at else None
        return Overview(
            total=actions.total(),
            undecided=actions[None],
            waiting=actions[Action.ASK_FOR_MORE],
            decided=actions.total() - actions[None] - actions[Action.ASK_FOR_MORE],
            stale=len(stale),
            stale_decisions=sum(item.decided for item in stale.values()),
            stale_checks=_stale_checks(listing.context, place, stale.values()),
            signature=entry and signing.signature_of(entry),
            seen=signing.last_change(connection, place),
        )


def made_stale(listing: Listing, document_id: str) -> list[StaleCheck]:
    catalogue = listing.context.catalogue
    ids = [version.id for version in catalogue.versions_of(catalogue.document(document_id))]
    with listing.context.cases.database.read() as connection:
        citing = cases_using(connection, ids)
    stale = (check for case in citing for check in overview_of(listing, case.name).stale_checks)
    return sorted((check for check in stale if set(ids) & set(check.version_ids)), key=lambda c: c.result.case or "")


def _stale_checks(context: ReviewContext, case: Case, stale: Iterable[index.StaleItem]) -> tuple[StaleCheck, ...]:
    by_result = defaultdict(list)
    for item in stale:
        if not all(why.attached for why in item.reasons):
            by_result[item.result_id].append(item)

    def check(result: Result, stale: list[index.StaleItem]) -> StaleCheck:
        causes = {why for item in stale for why in item.reasons if not why.attached}
        lost = BLANKED if result.blanked else UNREADABLE if result.unreadable else None
        return StaleCheck(
            result=result,
            items=len(stale),
            decisions=sum(item.decided for item in stale),
            reasons=(lost,) if lost else tuple(sorted({why.message for why in causes})),
            version_ids=tuple(sorted({why.before_id for why in causes})),
        )

    latest = context.results.latest(case)
    return tuple(
        check(result, by_result[result.id])
        for result in latest
        if result.blanked or result.unreadable or result.id in by_result
    )
