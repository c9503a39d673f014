"""The people who may sign in, each with one tenant and one role."""

from enum import StrEnum

from sqlalchemy import delete, select

from workbench.documents import Record
from workbench.errors import NotFoundError, WorkbenchError
from workbench.library.cases import Cases
from workbench.library.names import checked_name
from workbench.store import tables
from workbench.store.database import Database, upsert


class Role(StrEnum):
    VIEWER = "viewer"
    """Reads and downloads."""
    REVIEWER = "reviewer"
    """Also adds, checks, decides and signs."""
    ADMIN = "admin"
    """Also changes Settings."""


class Member(Record):
    email: str
    tenant_id: str
    role: Role


class Members:
    def __init__(self, database: Database) -> None:
        self._database = database

    def admit(self, email: str, tenant: str, role: Role) -> Member:
        """Admitting someone again changes their tenant and role."""
        if "@" not in email:
            raise WorkbenchError("email: give the address with which this person signs in.")
        address = checked_name("email", email).lower()
        member = Member(email=address, tenant_id=Cases(self._database, tenant).tenant, role=role)
        with self._database.write() as connection:
            upsert(connection, tables.members, **dict(member))
        return member

    def remove(self, email: str) -> None:
        with self._database.write() as connection:
            if not connection.execute(delete(tables.members).filter_by(email=email.strip().lower())).rowcount:
                raise NotFoundError(f"email: “{email}” is not a member. “workbench member list” shows who is.")

    def find(self, email: str) -> Member | None:
        return next(iter(self._where(email=email.strip().lower())), None)

    def all(self, tenant: str | None = None) -> list[Member]:
        return self._where(**({"tenant_id": tenant} if tenant else {}))

    def _where(self, **equal: str) -> list[Member]:
        with self._database.read() as connection:
            rows = connection.execute(select(tables.members).filter_by(**equal).order_by("email")).mappings()
            return [Member.model_validate(dict(row)) for row in rows]
