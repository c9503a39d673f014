"""Keeps what each check was asked and what it found. A kept result never changes."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, TypeVar

from pydantic import JsonValue
from sqlalchemy import ColumnElement, Connection, func, select

from workbench.documents import Record
from workbench.errors import ConflictError, NotFoundError, WorkbenchError
from workbench.library import history
from workbench.library.cases import Case, Cases, storable
from workbench.requests import (
    AskRequest,
    ChecklistRequest,
    CrossCheckRequest,
    GraphRequest,
    OwnFindingRequest,
    Request,
    VerifyRequest,
)
from workbench.results.loading import load
from workbench.results.stored import Keepable, ResultKind
from workbench.store import tables
from workbench.store.database import insert_missing, upsert
from workbench.text.hashing import derived_id, digest

LONGEST_TITLE = 200
KEPT = "result_kept"
REQUESTS: dict[ResultKind, type[Request]] = {
    ResultKind.GRAPH: GraphRequest,
    ResultKind.MEMO: VerifyRequest,
    ResultKind.ANSWER: AskRequest,
    ResultKind.CROSS_CHECK: CrossCheckRequest,
    ResultKind.CHECKLIST: ChecklistRequest,
    ResultKind.OWN_FINDING: OwnFindingRequest,
}

Body = TypeVar("Body", bound=Keepable)


class Result(Record):
    """A kept result, as listed."""

    id: str
    case: str | None
    kind: ResultKind
    title: str
    created_at: datetime
    revises: str | None
    """The result that this one corrects or checks again."""
    thread_id: str
    """The same for all results that revise one another."""
    number: int
    """Its entry in the case's history."""
    sha256: str
    """Of its body as canonical JSON."""
    blanked: bool
    """A document that it cited has been removed, and its findings with it."""
    unreadable: bool = False
    """It does not fit its schema, so its findings cannot be shown."""


class FullResult(Record):
    """A kept result in full, as plain JSON. The history holds a hash of each part."""

    id: str
    kind: str
    title: str
    revises: str | None
    request: Any
    body: Any
    """None once it is blanked."""


def alterations(
    chain: Sequence[history.Entry],
    results: Iterable[FullResult],
    left_out: Collection[str] = (),
    masked: Collection[str] = (),
) -> list[str]:
    """Each way in which a case's results are not those that its history recorded.

    `left_out` names those that may come without their body, and `masked` those that lack other words too.
    """
    recorded: dict[str, tuple[int, dict[str, JsonValue]]] = {}
    blanked: set[str] = set()
    for entry in chain:
        details = entry.details or {}
        if entry.event == KEPT:
            recorded[str(details.get("result_id"))] = entry.number, details
            blanked.discard(str(details.get("result_id")))
        elif entry.event == history.WORDS_BLANKED and isinstance(ids := details.get("results"), list):
            blanked.update(map(str, ids))
            for id_, sha256 in trimmed.items() if isinstance(trimmed := details.get("trimmed"), dict) else ():
                if id_ in recorded:
                    recorded[id_] = recorded[id_][0], recorded[id_][1] | {"sha256": sha256}
            for id_, hashes in requests.items() if isinstance(requests := details.get("requests"), dict) else ():
                if id_ in recorded and isinstance(hashes, dict):
                    recorded[id_] = recorded[id_][0], recorded[id_][1] | hashes
    found = []
    for result in results:
        if result.id not in recorded:
            found.append(f"The result {result.id} is not in the history.")
            continue
        number, details = recorded.pop(result.id)
        facts: dict[str, JsonValue] = {"kind": result.kind, "revises": result.revises}
        if (result.id not in blanked and result.id not in masked) or result.body is not None:
            parts = {"sha256": result.body, "request_sha256": result.request, "title_sha256": result.title}
            facts |= {name: digest(part) for name, part in parts.items()}
        if result.id in left_out and result.body is None:
            facts.pop("sha256", None)
        if any(details.get(name) != fact for name, fact in facts.items()):
            found.append(f"The result {result.id} is not the one that history entry {number} recorded.")
    return found + [f"The result {id_} of history entry {number} is missing." for id_, (number, _) in recorded.items()]


def check_numbers(connection: Connection, case: Case) -> dict[str, int]:
    """By thread, from 1 in the order in which each was first run, so that a re-check renumbers nothing."""
    kept = tables.results.c
    query = select(kept.id).where(kept.case_id == case.id, kept.revises.is_(None)).order_by(kept.number)
    return {thread_id: number for number, thread_id in enumerate(connection.scalars(query), 1)}


def _hold(connection: Connection, version_ids: Sequence[str]) -> None:
    """Keeps the versions from being removed until the result is stored, where a removal finds it and blanks it."""
    versions = tables.versions.c
    there = select(versions.id).where(versions.id.in_(version_ids)).with_for_update(read=True, key_share=True)
    if len(connection.scalars(there).all()) < len(version_ids):
        raise NotFoundError("A document was removed while this check ran, so its result was not kept. Run it again.")


class Results:
    def __init__(self, cases: Cases) -> None:
        self._cases = cases
        self.after_keeping: Callable[[Case], None] = lambda case: None
        self.before_revising: Callable[[Result, Keepable], None] = lambda revised, body: None

    def keep(
        self,
        case: Case,
        kind: ResultKind,
        body: Body,
        *,
        title: str,
        request: Request,
        revises: str | None = None,
    ) -> Body:
        """The body with its id. Keeping it twice adds nothing."""
        revised = self.get(revises) if revises else None
        if revised and revised.case != case.name:
            raise NotFoundError(f"revises: the result “{revises}” belongs to another case.")
        if revised and revised.kind is not kind:
            raise WorkbenchError(f"revises: “{revises}” is another kind of result. Name one of the same kind.")
        if revised:
            self.before_revising(revised, body)
        asked = request.as_stored()
        result_id = derived_id("res", case.id, kind, asked, revises, digest(body.model_dump_json().encode()))
        body = body.model_copy(update={"id": result_id})
        stored = body.model_dump_json()
        title = " ".join(storable(title).split())[:LONGEST_TITLE]
        facts = {"kind": kind.value, "revises": revises, "sha256": digest(json.loads(stored))}
        cited = sorted(set(body.cited_ids))
        with self._cases.changing(case) as connection:
            _hold(connection, cited)
            kept = tables.results.c
            if connection.scalar(select(kept.id).where(kept.id == result_id, kept.body.is_not(None))):
                return body
            if revised:
                self.refuse_earlier(revised)
            hashes = {"request_sha256": digest(asked), "title_sha256": digest(title)}
            entry = history.append(connection, case.id, KEPT, None, result_id=result_id, **hashes, **facts)
            order = {"number": entry.number, "thread_id": revised.thread_id if revised else result_id, "indexed": False}
            row = {"id": result_id, "case_id": case.id, "title": title, "created_at": datetime.now(UTC)}
            upsert(connection, tables.results, **row, **facts, **order, request=asked, body=stored)
            for version_id in cited:
                insert_missing(connection, tables.citations, result_id=result_id, version_id=version_id)
        self.after_keeping(case)
        return body

    def all(self, case: Case, *kinds: ResultKind) -> list[Result]:
        """The case's results of those kinds, or of any, newest first."""
        kept = tables.results.c
        return self._where(kept.case_id == case.id, kept.kind.in_(kinds or list(ResultKind)))

    def latest(self, case: Case, *kinds: ResultKind) -> list[Result]:
        """As `all`, less the results that a later revision has replaced."""
        kept, other = tables.results.c, tables.results.alias().c
        last = select(func.max(other.number)).where(other.case_id == case.id).group_by(other.thread_id)
        return self._where(kept.case_id == case.id, kept.kind.in_(kinds or list(ResultKind)), kept.number.in_(last))

    def revisions(self, result: Result) -> list[Result]:
        """The result and all that it revises or is revised by, newest first."""
        return self._where(tables.results.c.thread_id == result.thread_id)

    def check_numbers(self, case: Case) -> dict[str, int]:
        with self._cases.database.read() as connection:
            return check_numbers(connection, case)

    def refuse_earlier(self, result: Result) -> None:
        if (latest := self.revisions(result)[0]).id != result.id:
            raise ConflictError(f"revises: this is an earlier revision, which is read-only. Revise “{latest.id}”.")

    def get(self, result_id: str) -> Result:
        if found := self._where(tables.results.c.id == result_id):
            return found[0]
        raise NotFoundError(f"id: there is no result “{result_id}”. Check the id or the link.")

    def body(self, result: Result, record: type[Body]) -> Body:
        """As today's record, whichever release wrote it. Ask for `Keepable` where any kind will do."""
        body = load(result.kind, self.stored(result))
        if not isinstance(body, record):
            raise NotFoundError(f"id: “{result.id}” is another kind of result. Check the id or the link.")
        return body

    def stored(self, result: Result) -> str:
        """The body as the JSON in which it was kept."""
        with self._cases.database.read() as connection:
            stored: str | None = connection.scalar(select(tables.results.c.body).filter_by(id=result.id))
        if stored is None:
            raise NotFoundError("This result was blanked, since a document that it cited was removed. Check it again.")
        return stored

    def filed(self, result: Result) -> FullResult:
        with self._cases.database.read() as connection:
            request, body = connection.execute(
                select(*tables.results.c["request", "body"]).filter_by(id=result.id)
            ).one()
        with suppress(ValueError):  # It was altered, which `alterations` will say.
            body = body and json.loads(body)
        return FullResult(**result.model_dump(include=set(FullResult.model_fields)), request=request, body=body)

    def request(self, result: Result) -> Request:
        with self._cases.database.read() as connection:
            stored = connection.execute(select(tables.results.c.request).filter_by(id=result.id)).scalar_one()
        return REQUESTS[result.kind].from_stored(stored)

    def cited(self, result: Result) -> list[str]:
        with self._cases.database.read() as connection:
            return list(connection.scalars(select(tables.citations.c.version_id).filter_by(result_id=result.id)))

    def _where(self, *conditions: ColumnElement[bool]) -> list[Result]:
        kept, cases = tables.results.c, tables.cases
        columns = kept["id", "kind", "title", "created_at", "revises", "thread_id", "number", "sha256", "unreadable"]
        query = (
            select(*columns, cases.c.name.label("case"), kept.body.is_(None).label("blanked"))
            .join_from(tables.results, cases)
            .where(cases.c.tenant_id == self._cases.tenant, *conditions)
            .order_by(kept.number.desc())
        )
        with self._cases.database.read() as connection:
            return [Result.model_validate(dict(row)) for row in connection.execute(query).mappings()]
