"""API keys. Each belongs to a tenant, is stored only as a hash, and counts its uses."""

import secrets
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, insert, or_, select, update

from workbench.documents import Record
from workbench.errors import NotFoundError, UseLimitError
from workbench.library.cases import Cases
from workbench.library.names import checked_name
from workbench.store import tables
from workbench.store.database import Database
from workbench.text.hashing import digest

PREFIX = "cw_"
_keys = tables.api_keys


class Key(Record):
    id: str
    tenant_id: str
    name: str
    created_at: datetime
    revoked_at: datetime | None
    uses: int
    use_limit: int | None
    admin: bool


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, name: str, tenant: str, use_limit: int | None = None, *, admin: bool = False) -> tuple[Key, str]:
        """The key's record, and its secret, which cannot be had again."""
        secret = PREFIX + secrets.token_urlsafe(32)
        key = Key(
            id=f"key_{secrets.token_hex(6)}",
            tenant_id=Cases(self._database, tenant).tenant,
            name=checked_name("name", name),
            created_at=datetime.now(UTC),
            revoked_at=None,
            uses=0,
            use_limit=use_limit,
            admin=admin,
        )
        with self._database.write() as connection:
            connection.execute(insert(_keys).values(**dict(key), sha256=_hashed(secret)))
        return key, secret

    def holder(self, secret: str) -> Key | None:
        """The key with this secret, unless it has been revoked."""
        return next(iter(self._where(_keys.c.sha256 == _hashed(secret), _keys.c.revoked_at.is_(None))), None)

    def all(self, tenant: str | None = None) -> list[Key]:
        return self._where(*([_keys.c.tenant_id == tenant] if tenant else []))

    def revoke(self, key_id: str) -> None:
        if not self._where(_keys.c.id == key_id):
            raise NotFoundError(f"key: there is no key “{key_id}”. “workbench key list” shows their ids.")
        with self._database.write() as connection:
            connection.execute(update(_keys).filter_by(id=key_id, revoked_at=None).values(revoked_at=datetime.now(UTC)))

    def charge(self, key: Key) -> None:
        """Count a use before the work, so that calls made at once cannot pass the limit together."""
        within = or_(_keys.c.use_limit.is_(None), _keys.c.uses < _keys.c.use_limit)
        with self._database.write() as connection:
            counted = connection.execute(
                update(_keys).where(_keys.c.id == key.id, within).values(uses=_keys.c.uses + 1)
            )
        if not counted.rowcount:
            raise UseLimitError(f"This key has had all its {key.use_limit} uses. Ask the operator for another.")

    def refund(self, key: Key) -> None:
        with self._database.write() as connection:
            refund(connection, key.id)

    def _where(self, *conditions: ColumnElement[bool]) -> list[Key]:
        with self._database.read() as connection:
            rows = connection.execute(select(_keys).where(*conditions).order_by(_keys.c.created_at)).mappings()
            return [Key.model_validate(dict(row)) for row in rows]


def refund(connection: Connection, key_id: str) -> None:
    connection.execute(update(_keys).filter_by(id=key_id).values(uses=_keys.c.uses - 1))


def _hashed(secret: str) -> str:
    """A secret is 256 random bits, so a slow hash would add nothing."""
    return digest(secret.encode(errors="replace"))
