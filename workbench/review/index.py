"""The small index of a case's items, so that opening a case reads no result."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import ValidationError
from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, select, update

from workbench.errors import NotFoundError, UnreadableResultError
from workbench.library import history
from workbench.library.cases import Case, storable
from workbench.library.results import Result, check_numbers
from workbench.requests import AskRequest
from workbench.results.stored import Keepable, ResultKind
from workbench.results.upgrades import version_of
from workbench.review.cells import still_stands
from workbench.review.context import ReviewContext
from workbench.review.passages import Passages, Place, without_copied_words
from workbench.review.records import Cause, Decision, Item, ItemKind, Staleness, Summary
from workbench.review.staleness import Versions, WatchedVersion
from workbench.review.subjects import Quote, Subject, subjects_of
from workbench.store import tables
from workbench.text.hashing import derived_id, digest

DECIDED = "decided"
URGENCIES = 10  # More than any kind of result has within one concern.
MOST_VALUES = 5000  # A database takes only so many in one query, and a whole case may have more items.

items, watches = tables.items, tables.watches
WORST_FIRST = (items.c.rank, items.c.age, items.c.position)

DecisionsOf = Callable[[list[str]], Mapping[str, Sequence[Decision]]]
"""Gives at least the decisions on the items with those ids, newest first."""


class Indexed(Summary):
    places: tuple[Place, ...]


class Explained(Indexed):
    """All that is stored of an item, so that opening one costs the same in a result of any size."""

    because: tuple[str, ...] = ()
    suggestion: str | None = None
    quotes: tuple[Quote, ...] = ()
    rests_on: tuple[str, ...] = ()
    carries: tuple[str, ...] = ()
    """With `rests_on`, the ids of items."""


@dataclass(frozen=True)
class Placed:
    """A subject of one result."""

    id: str
    subject: Subject
    places: list[Place]
    basis: str


def item_id(case: Case, result: Result, subject: Subject) -> str:
    """A finding is the same item whichever cross-check of the case comes upon it."""
    if subject.summary.kind is ItemKind.FINDING:
        return finding_id(case, subject.identity)
    return thread_item_id(case, result, subject.identity)


def thread_item_id(case: Case, result: Result, identity: str) -> str:
    return derived_id("item", case.id, result.thread_id, identity)


def finding_id(case: Case, identity: str) -> str:
    return derived_id("item", case.id, None, identity)


def item_number(check: int, position: int) -> str:
    return f"{check}.{position + 1}"


def rank(subject: Subject) -> int:
    return min(subject.summary.concern, subject.doubt) * URGENCIES + subject.urgency


def subjects(context: ReviewContext, result: Result) -> list[Subject]:
    return [] if result.blanked or result.unreadable else subjects_of(context.results.body(result, Keepable))


def placed(
    context: ReviewContext, case: Case, result: Result, passages: Passages, decisions_of: DecisionsOf
) -> Iterator[Placed]:
    """An item keeps the basis of its last decision where only the cut of its quotes has changed."""

    @cache
    def decided_on(result_id: str) -> dict[str, Subject]:
        decided = context.results.get(result_id)
        with suppress(UnreadableResultError):
            return {item_id(case, decided, subject): subject for subject in subjects(context, decided)}
        return {}

    # Release 0.1.0 carried a decision by its hash alone, and a case that it signed must show what was signed.
    by_hash_alone = cache(lambda: version_of(json.loads(context.results.stored(result))) == 1)
    found = [(item_id(case, result, subject), subject) for subject in subjects(context, result)]
    decisions = decisions_of([id_ for id_, _ in found])
    for id_, subject in found:
        places = passages.places(subject)
        basis, last = passages.basis(subject, places), next(iter(decisions.get(id_, ())), None)
        if last and (last.basis, last.result_id) != (basis, result.id) and not by_hash_alone():
            before = decided_on(last.result_id).get(id_)
            if before and subject.summary.kind is ItemKind.CELL:
                basis = last.basis if still_stands(last, before, subject, passages) else digest([basis, last.number])
            elif before and passages.same_grounds(before, subject):
                basis = last.basis
            elif before and basis == last.basis:  # Its own words stand, but a definition or a qualifier changed.
                basis = digest([basis, last.number])
        yield Placed(id_, subject, places, basis)


def decision_of(entry: history.Entry) -> Decision:
    made = {"number": entry.number, "reviewer": entry.actor, "at": entry.at, "note": entry.note or ""}
    return Decision.model_validate((entry.details or {}) | made)


def decisions_on(connection: Connection, case: Case, item_ids: Iterable[str] | None) -> dict[str, list[Decision]]:
    """The decisions on those items, or on all, newest first."""
    decisions = tables.decisions.c  # An item's id is its case's alone, and with both the database reads the whole case.
    made = select(decisions.number).where(
        decisions.case_id == case.id if item_ids is None else decisions.item_id.in_(item_ids)
    )
    found = defaultdict(list)
    for entry in reversed(history.entries(connection, case.id, tables.history.c.number.in_(made))):
        with suppress(ValidationError):  # It was altered. The history says so, and the case must still open.
            decision = decision_of(entry)
            found[decision.item_id].append(decision)
    return found


def standing(decisions: Sequence[Decision], basis: str) -> Decision | None:
    return decisions[0] if decisions and decisions[0].basis == basis else None


def pending(connection: Connection, case: Case) -> list[tuple[str, int, bool]]:
    """The results that the index has not taken in: each one's id, its number and whether it is blanked."""
    kept = tables.results.c
    query = select(kept.id, kept.number, kept.body.is_(None)).where(kept.case_id == case.id, ~kept.indexed)
    return [(id_, number, blanked) for id_, number, blanked in connection.execute(query.order_by(kept.number))]


def watch_row(case: Case, item: str, watch: WatchedVersion) -> dict[str, str]:
    return {"item_id": item, "case_id": case.id, "watch": watch.model_dump_json(exclude_defaults=True)}


def catch_up(context: ReviewContext, case: Case) -> None:
    """Take in the results that were kept or blanked since. A decision carries over where its basis still holds."""
    while context.cases.database.writable:  # A viewer sees the index as it stands.
        with context.cases.database.read() as connection:
            if not (waiting := pending(connection, case)):
                return
        try:
            _take_in(context, case, waiting)
        except NotFoundError:
            with context.cases.database.read() as connection:
                if pending(connection, case) == waiting:  # Else a document was removed meanwhile.
                    raise


def _take_in(context: ReviewContext, case: Case, waiting: list[tuple[str, int, bool]]) -> None:
    ids, kept = {result_id for result_id, _, _ in waiting}, tables.results.c
    latest = [context.results.revisions(context.results.get(result_id))[0] for result_id in ids]
    if any(result.kind is ResultKind.CROSS_CHECK for result in latest):
        latest += context.results.latest(case, ResultKind.CROSS_CHECK)  # They share findings, and the newest has each.
    threads, versions = {result.thread_id: result for result in latest}, Versions(context.catalogue, case)
    decisions: dict[str, list[Decision]] = defaultdict(list)

    def decisions_of(item_ids: list[str]) -> Mapping[str, Sequence[Decision]]:
        with context.cases.database.read() as connection:  # No decision is taken while a result is waiting.
            decisions.update(decisions_on(connection, case, item_ids if len(item_ids) <= MOST_VALUES else None))
        return decisions

    rows: dict[str, tuple[dict[str, Any], list[WatchedVersion]]] = {}
    unreadable = []
    for result in sorted(threads.values(), key=lambda result: result.number):
        try:
            rows |= _rows(context, case, result, versions, decisions_of)
        except UnreadableResultError:  # It must not block the others. The overview lists it.
            unreadable.append(result.id)
    with context.cases.changing(case, even_if_signed=True) as connection:
        if pending(connection, case) != waiting:
            return
        replaced = select(kept.id).where(kept.thread_id.in_(threads))
        connection.execute(delete(items).where(items.c.result_id.in_(replaced)))
        for id_, (row, watched) in rows.items():
            decision = standing(decisions[id_], row["basis"])
            row["action"] = decision and decision.action.value
            if decision and (span := decision.evidence):
                watched.append(versions.watch(span.document_id, decision.at, attached=span))
        if rows:
            connection.execute(insert(items), [row for row, _ in rows.values()])
        if watching := [watch_row(case, id_, watch) for id_, (_, watched) in rows.items() for watch in watched]:
            connection.execute(insert(watches), watching)
        connection.execute(update(tables.results).where(kept.id.in_(ids)).values(indexed=True))
        if unreadable:
            connection.execute(update(tables.results).where(kept.id.in_(unreadable)).values(unreadable=True))


def _rows(
    context: ReviewContext, case: Case, result: Result, versions: Versions, decisions_of: DecisionsOf
) -> dict[str, tuple[dict[str, Any], list[WatchedVersion]]]:
    asked, cited = context.results.request(result), context.results.cited(result)
    day = asked.pinned_day
    put_to_all = isinstance(asked, AskRequest) and not (asked.document_ids or day or asked.at_tx_time)
    watched = {version_id: versions.watch(version_id, result.created_at, day, cited) for version_id in cited}
    rows = {}
    whole = list(placed(context, case, result, versions.passages, decisions_of))
    for position, (found, summary) in enumerate(_explained(whole)):
        row = {
            "id": found.id,
            "case_id": case.id,
            "result_id": result.id,
            "kind": summary.kind.value,
            "rank": rank(found.subject),
            "age": -result.number,
            "position": position,
            "basis": found.basis,
            "summary": storable(summary.model_dump_json(exclude_defaults=True)),
        }
        used = sorted({place.span.document_id for place in found.places})
        kept = [watched.get(v) or versions.watch(v, result.created_at, day, cited) for v in used]
        if put_to_all and found.subject.searched:
            kept[:1] = [watch.model_copy(update={"declined_at": result.created_at}) for watch in kept[:1]]
        rows[found.id] = row, kept
    return rows


def _explained(whole: Sequence[Placed]) -> Iterator[tuple[Placed, Explained]]:
    ids, carried = {found.subject.summary.key: found.id for found in whole}, defaultdict(list)
    for found in whole:
        for key in found.subject.rests_on:
            carried[key].append(found.id)
    for found in whole:
        subject = found.subject
        explained = Explained(
            **dict(subject.summary),
            places=tuple(found.places),
            because=subject.because,
            suggestion=subject.suggestion,
            quotes=subject.quotes,
            rests_on=tuple(ids[key] for key in subject.rests_on if key in ids),
            carries=tuple(carried[subject.summary.key]),
        )
        yield found, explained


def explanation(connection: Connection, case: Case, item: str) -> Explained | None:
    stored = connection.scalar(select(items.c.summary).filter_by(id=item, case_id=case.id))
    return None if stored is None else Explained.model_validate_json(stored)


def draws_on_withheld(stale: Iterable[Staleness]) -> bool:
    return any(why.cause is Cause.WITHHELD and not why.attached for why in stale)


@dataclass(frozen=True)
class StaleItem:
    result_id: str
    decided: bool
    reasons: list[Staleness]


def stale_items(connection: Connection, case: Case, versions: Versions) -> dict[str, StaleItem]:
    """By id. Only those items are read whose documents have moved on."""
    stored = connection.scalars(select(watches.c.watch).filter_by(case_id=case.id).distinct()).all()
    moved = {
        text: watch for text in stored if not versions.is_current(watch := WatchedVersion.model_validate_json(text))
    }
    query = select(*items.c["id", "result_id", "action", "summary"], watches.c.watch).join(watches)
    found: dict[str, StaleItem] = {}
    for row in connection.execute(query.where(watches.c.case_id == case.id, watches.c.watch.in_(moved))):
        if why := versions.staleness(moved[row.watch], Indexed.model_validate_json(row.summary).places):
            found.setdefault(row.id, StaleItem(row.result_id, row.action is not None, [])).reasons.append(why)
    return found


def among(item_ids: Iterable[str]) -> ColumnElement[bool]:
    """Written into the query, since a case may have more items than a query has parameters."""
    return items.c.id.in_(bindparam(None, list(item_ids), expanding=True, literal_execute=True))


def read(
    connection: Connection,
    case: Case,
    versions: Versions,
    *conditions: ColumnElement[bool],
    offset: int = 0,
    limit: int | None = None,
) -> list[Item]:
    """Items, the worst first."""
    chosen = select(items.c.id).where(items.c.case_id == case.id, *conditions).order_by(*WORST_FIRST)
    chosen = chosen.offset(offset).limit(limit)
    kept = tables.results.c
    query = (
        select(items, kept.kind.label("result_kind"), kept.title, kept.thread_id)
        .join(tables.results)
        .where(items.c.id.in_(chosen))
    )
    rows = connection.execute(query.order_by(*WORST_FIRST)).all()
    ids = [row.id for row in rows] if len(rows) <= MOST_VALUES else None
    decisions, watched = decisions_on(connection, case, ids), defaultdict(list)
    ours = watches.c.item_id.in_(chosen if ids is None else ids)
    for row in connection.execute(select(watches).where(ours).order_by(watches.c.watch)):
        watched[row.item_id].append(WatchedVersion.model_validate_json(row.watch))
    found, checks = [], check_numbers(connection, case) if rows else {}
    for row in rows:
        summary, decision = Indexed.model_validate_json(row.summary), standing(decisions[row.id], row.basis)
        stale = [why for watch in watched[row.id] if (why := versions.staleness(watch, summary.places))]
        shown = without_copied_words(summary) if draws_on_withheld(stale) else summary
        found.append(
            Item(
                **{field: getattr(shown, field) for field in Summary.model_fields},
                id=row.id,
                number=item_number(checks[row.thread_id], row.position),
                result_id=row.result_id,
                result_kind=row.result_kind,
                result_title=row.title,
                basis=row.basis,
                decision=decision,
                earlier=tuple(decisions[row.id][bool(decision) :]),
                stale=tuple(stale),
            )
        )
    return found
