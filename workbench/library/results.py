"""Keeps what each check was asked and what it found. A kept result never changes."""

from collections.abc import Collection
from datetime import UTC, datetime
from enum import StrEnum
from typing import TypeVar

from pydantic import JsonValue
from sqlalchemy import ColumnElement, select

from workbench.documents import Record
from workbench.errors import NotFoundError
from workbench.library import history
from workbench.library.cases import Case, Cases
from workbench.store import tables
from workbench.store.database import insert_missing, upsert
from workbench.text.hashing import derived_id, digest

LONGEST_TITLE = 200


class ResultKind(StrEnum):
    GRAPH = "graph"
    MEMO = "memo"
    ANSWER = "answer"
    CROSS_CHECK = "cross_check"
    CHECKLIST = "checklist"


class Keepable(Record):
    """A result that `Results` can keep."""

    id: str = ""
    """Empty until it is kept."""

    @property
    def cited_ids(self) -> Collection[str]:
        """Every document version whose words the result may hold."""
        raise NotImplementedError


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
    sha256: str
    blanked: bool
    """A document that it cited has been removed, and its findings with it."""


class Results:
    def __init__(self, cases: Cases) -> None:
        self._cases = cases

    def keep(
        self,
        case: Case,
        kind: ResultKind,
        body: Body,
        *,
        title: str,
        request: dict[str, JsonValue],
        revises: str | None = None,
    ) -> Body:
        """The body with its id. Keeping it twice adds nothing."""
        if revises and self.get(revises).case != case.name:
            raise NotFoundError(f"revises: the result “{revises}” belongs to another case.")
        result_id = derived_id("res", case.id, kind, request, revises, digest(body.model_dump_json().encode()))
        body = body.model_copy(update={"id": result_id})
        stored = body.model_dump_json()
        title = " ".join(title.split())[:LONGEST_TITLE]
        with self._cases.changing(case) as connection:
            kept = tables.results.c
            if connection.scalar(select(kept.id).where(kept.id == result_id, kept.body.is_not(None))):
                return body
            facts = {"kind": kind.value, "revises": revises, "sha256": digest(stored.encode())}
            row = {"id": result_id, "case_id": case.id, "title": title, "created_at": datetime.now(UTC)}
            upsert(connection, tables.results, **row, **facts, request=request, body=stored)
            for version_id in sorted(set(body.cited_ids)):
                insert_missing(connection, tables.citations, result_id=result_id, version_id=version_id)
            history.append(connection, case.id, "result_kept", None, result_id=result_id, **facts)
        return body

    def all(self, case: Case, *kinds: ResultKind) -> list[Result]:
        """The case's results of those kinds, or of any, newest first."""
        kept = tables.results.c
        return self._where(kept.case_id == case.id, kept.kind.in_(kinds or list(ResultKind)))

    def get(self, result_id: str) -> Result:
        if found := self._where(tables.results.c.id == result_id):
            return found[0]
        raise NotFoundError(f"id: there is no result “{result_id}”. Check the id or the link.")

    def body(self, result: Result, kind: type[Body]) -> Body:
        with self._cases.database.read() as connection:
            stored = connection.scalar(select(tables.results.c.body).filter_by(id=result.id))
        if stored is None:
            raise NotFoundError("This result was blanked, since a document that it cited was removed. Check it again.")
        return kind.model_validate_json(stored)

    def request(self, result: Result) -> dict[str, JsonValue]:
        with self._cases.database.read() as connection:
            return dict(connection.execute(select(tables.results.c.request).filter_by(id=result.id)).scalar_one())

    def cited(self, result: Result) -> list[str]:
        with self._cases.database.read() as connection:
            return list(connection.scalars(select(tables.citations.c.version_id).filter_by(result_id=result.id)))

    def _where(self, *conditions: ColumnElement[bool]) -> list[Result]:
        kept, cases = tables.results.c, tables.cases
        columns = kept["id", "kind", "title", "created_at", "revises", "sha256"]
        query = (
            select(*columns, cases.c.name.label("case"), kept.body.is_(None).label("blanked"))
            .join_from(tables.results, cases)
            .where(cases.c.tenant_id == self._cases.tenant, *conditions)
            .order_by(kept.created_at.desc())
        )
        with self._cases.database.read() as connection:
            return [Result.model_validate(dict(row)) for row in connection.execute(query).mappings()]
