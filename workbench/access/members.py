"""The people who may sign in, each with one tenant and one role."""

from collections.abc import Mapping
from contextlib import suppress
from enum import StrEnum

from sqlalchemy import delete, select, update

from workbench.documents import Document, Record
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
    """Also changes Settings, lifts restrictions, removes from the shared library and erases cases."""


class SignedOutError(ForbiddenError):
    """Nobody is signed in, or the sign-in has been ended."""


class Member(Record):
    email: str
    tenant_id: str
    role: Role
    issuer: str | None = None
    """With `subject`, who they are to their provider. Both are bound at the first sign-in."""
    subject: str | None = None
    latest_sign_in: int | None = None
    ended_sign_in: int | None = None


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


def may_remove(document: Document, *, admin: bool) -> bool:
    """What leaves the shared library is blanked in every case."""
    return admin or document.case is not None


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
            upsert(connection, tables.members, **member.model_dump(exclude_unset=True))
        return member

    def remove(self, email: str) -> None:
        with self._database.write() as connection:
            if not connection.execute(delete(tables.members).filter_by(email=email.strip().lower())).rowcount:
                raise NotFoundError(f"email: “{email}” is not a member. “workbench member list” shows who is.")

    def visitor(self, identity: Mapping[str, object]) -> Visitor:
        """The member of whom the identity provider says this."""
        member = self._member(identity)
        email = member.email
        # People can often choose their own display name, so the address goes with it.
        called = "".join(filter(str.isprintable, " ".join(str(identity.get("name") or "").split())))
        called = called[: max(0, LONGEST_NAME - len(f" ({email})"))]
        name = f"{called} ({email})" if called else email
        return Visitor(name=name, tenant=member.tenant_id, role=member.role)

    def sign_out(self, identity: Mapping[str, object]) -> None:
        """End every sign-in that the member has made so far, in every tab and browser."""
        with suppress(ForbiddenError):
            email = self._member(identity).email
            self._change(email, ended_sign_in=tables.members.c.latest_sign_in)

    def _member(self, identity: Mapping[str, object]) -> Member:
        issuer, subject, issued = identity.get("iss"), identity.get("sub"), identity.get("iat")
        if not (identity.get("is_logged_in") and issuer and subject and isinstance(issued, int | float)):
            raise SignedOutError("Sign in to go on.")
        known = {"issuer": str(issuer), "subject": str(subject)}
        member = next(iter(self._where(**known)), None) or self._bind(identity, known)
        if member.ended_sign_in is not None and int(issued) <= member.ended_sign_in:
            raise SignedOutError("You have signed out. Sign in to go on.")
        if int(issued) > (member.latest_sign_in or 0):
            self._change(member.email, latest_sign_in=int(issued))
        return member

    def _bind(self, identity: Mapping[str, object], known: dict[str, str]) -> Member:
        """An address can be changed or given to someone else, so it counts only at the first sign-in."""
        email = str(identity.get("email") or "").strip().lower()
        # Entra ID never sends `email_verified`. It can be set to send `xms_edov` in its place.
        if not email or any(str(identity.get(c)).lower() in ("false", "0") for c in ("email_verified", "xms_edov")):
            raise ForbiddenError("Your sign-in has no verified email address. Verify it with your provider.")
        if not self._where(email=email):
            raise ForbiddenError(f"{email} has no access yet. Ask the operator to add you as a member.")
        with self._database.write() as connection:
            connection.execute(update(tables.members).filter_by(email=email, subject=None).values(known))
        if bound := self._where(**known):
            return bound[0]
        raise ForbiddenError(
            f"{email} belongs to another account here. If yours is new, ask the operator to remove and add you again."
        )

    def _change(self, email: str, **values: object) -> None:
        with self._database.write() as connection:
            connection.execute(update(tables.members).filter_by(email=email).values(values))

    def all(self, tenant: str | None = None) -> list[Member]:
        return self._where(**({"tenant_id": tenant} if tenant else {}))

    def _where(self, **equal: str) -> list[Member]:
        with self._database.read() as connection:
            rows = connection.execute(select(tables.members).filter_by(**equal).order_by("email")).mappings()
            return [Member.model_validate(dict(row)) for row in rows]
