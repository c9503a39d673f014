"""The people who may sign in, each with one tenant and one role."""

from collections.abc import Mapping
from enum import StrEnum

from sqlalchemy import delete, select

from workbench.documents import Record
from workbench.errors import ForbiddenError, NotFoundError, WorkbenchError
from workbench.library.cases import Cases
from workbench.library.names import LONGEST_NAME, checked_name
from workbench.store import tables
from workbench.store.database import Database, upsert


class Role(StrEnum):
    VIEWER = "viewer"
    """Reads and downloads."""
    REVIEWER = "reviewer"
    """Also adds, checks, decides and signs."""
    ADMIN = "admin"
    """Also changes Settings and erases cases."""


class Member(Record):
    email: str
    tenant_id: str
    role: Role


class Visitor(Record):
    """Who is at the pages."""

    name: str | None
    """What their decisions carry. None where there is no login."""
    tenant: str | None
    role: Role

    @property
    def may_change(self) -> bool:
        return self.role is not Role.VIEWER

    @property
    def is_admin(self) -> bool:
        return self.role is Role.ADMIN


OWNER = Visitor(name=None, tenant=None, role=Role.ADMIN)
"""Without a login, whoever opens the app owns it."""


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

    def visitor(self, identity: Mapping[str, object]) -> Visitor:
        """The member of whom the identity provider says this."""
        if not identity.get("is_logged_in"):
            raise ForbiddenError("Sign in to go on.")
        email = str(identity.get("email") or "").strip().lower()
        # Some providers, such as Entra ID, never send `email_verified`.
        if not email or str(identity.get("email_verified")).lower() == "false":
            raise ForbiddenError("Your sign-in has no verified email address. Verify it with your provider.")
        member = next(iter(self._where(email=email)), None)
        if member is None:
            raise ForbiddenError(f"{email} has no access yet. Ask the operator to add you as a member.")
        # People can often choose their own display name, so the address goes with it.
        called = "".join(filter(str.isprintable, " ".join(str(identity.get("name") or "").split())))
        called = called[: max(0, LONGEST_NAME - len(f" ({email})"))]
        name = f"{called} ({email})" if called else email
        return Visitor(name=name, tenant=member.tenant_id, role=member.role)

    def all(self, tenant: str | None = None) -> list[Member]:
        return self._where(**({"tenant_id": tenant} if tenant else {}))

    def _where(self, **equal: str) -> list[Member]:
        with self._database.read() as connection:
            rows = connection.execute(select(tables.members).filter_by(**equal).order_by("email")).mappings()
            return [Member.model_validate(dict(row)) for row in rows]
