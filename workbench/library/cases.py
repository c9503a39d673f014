"""A tenant's cases, and the shared library that every case can cite."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from pydantic import JsonValue
from sqlalchemy import Connection, delete, select, update

from workbench.documents import Record
from workbench.errors import ConflictError, NotFoundError
from workbench.library import history
from workbench.library.names import checked_name, folded_name
from workbench.store import tables
from workbench.store.database import UNSTORABLE, Database, insert_missing, upsert
from workbench.text.hashing import derived_id


def storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)


class Case(Record):
    id: str
    name: str | None
    """None for the shared library."""
    created_at: datetime
    signed_at: datetime | None


def _signed(case: Case) -> ConflictError:
    return ConflictError(f"case: “{case.name}” is signed, so nothing in it can change. Reopen it first.")


class Cases:
    def __init__(self, database: Database, tenant: str) -> None:
        self.database = database
        self.tenant = checked_name("tenant", tenant)
        self.shared = self.start(None)

    def find(self, name: str | None) -> Case | None:
        with self.database.read() as connection:
            row = connection.execute(select(tables.cases).where(tables.cases.c.id == self._id(name))).mappings().first()
        return None if row is None else Case.model_validate(dict(row))

    def get(self, name: str | None) -> Case:
        if case := self.find(name):
            return case
        raise NotFoundError(f"case: there is no case “{name}”. Check the name, or add a document to start it.")

    def start(self, name: str | None) -> Case:
        """The case of that name, made when missing."""
        if case := self.find(name):
            return case
        name = None if name is None else checked_name("case", name)
        with self.database.write() as connection:
            insert_missing(connection, tables.tenants, id=self.tenant, preferences={})
            row = {"id": self._id(name), "tenant_id": self.tenant, "name": name, "created_at": datetime.now(UTC)}
            if insert_missing(connection, tables.cases, **row):
                history.append(connection, self._id(name), "case_started", name=name)
        return self.get(name)

    def start_new(self, name: str) -> Case:
        if taken := self.find(name):
            raise ConflictError(f"case: there is already a case “{taken.name}”. Open it, or choose another name.")
        return self.start(name)

    def all(self) -> list[Case]:
        """The named cases, newest first."""
        cases = tables.cases
        query = select(cases).where(cases.c.tenant_id == self.tenant, cases.c.name.is_not(None))
        with self.database.read() as connection:
            rows = connection.execute(query.order_by(cases.c.created_at.desc())).mappings()
            return [Case.model_validate(dict(row)) for row in rows]

    @contextmanager
    def changing(self, case: Case, *, even_if_signed: bool = False) -> Iterator[Connection]:
        """A transaction that holds the case's lock, so that its history stays one line."""
        cases = tables.cases
        with self.database.write() as connection:
            row = connection.execute(select(cases.c.signed_at).where(cases.c.id == case.id).with_for_update()).first()
            if row is None:
                raise NotFoundError(f"case: “{case.name}” has been erased.")
            if row.signed_at and not even_if_signed:
                raise _signed(case)
            yield connection

    def refuse_signed(self, name: str | None) -> None:
        """Before long work whose result a signed case could not take in."""
        if (case := self.find(name)) and case.signed_at:
            raise _signed(case)

    def history(self, case: Case) -> list[history.Entry]:
        with self.database.read() as connection:
            return history.entries(connection, case.id)

    def draft(self, case: Case, key: str) -> str:
        drafts = tables.drafts
        with self.database.read() as connection:
            return (
                connection.scalar(select(drafts.c.text).where(drafts.c.case_id == case.id, drafts.c.key == key)) or ""
            )

    def keep_draft(self, case: Case, key: str, text: str) -> None:
        """Keep what a reviewer has typed but not sent. Empty text drops the draft."""
        drafts = tables.drafts
        with self.database.write() as connection:
            if text:
                upsert(connection, drafts, case_id=case.id, key=key, text=storable(text))
            else:
                connection.execute(delete(drafts).where(drafts.c.case_id == case.id, drafts.c.key == key))

    def preferences(self) -> dict[str, JsonValue]:
        """What the tenant chose on the Settings page."""
        with self.database.read() as connection:
            query = select(tables.tenants.c.preferences).where(tables.tenants.c.id == self.tenant)
            return dict(connection.execute(query).scalar_one())

    def prefer(self, **choices: JsonValue) -> None:
        tenants, ours = tables.tenants, tables.tenants.c.id == self.tenant
        with self.database.write() as connection:
            kept = connection.execute(select(tenants.c.preferences).where(ours).with_for_update()).scalar_one()
            connection.execute(update(tenants).where(ours).values(preferences=kept | choices))

    def _id(self, name: str | None) -> str:
        return derived_id("case", self.tenant, None if name is None else folded_name(checked_name("case", name)))
