"""A case's history: appended only, each entry chained to the one before by its hash."""

from datetime import UTC, datetime

from pydantic import JsonValue
from sqlalchemy import Connection, insert, select

from workbench.documents import Record
from workbench.store import tables
from workbench.text.hashing import digest

SCHEMA = 1


class Entry(Record):
    """The chain covers the hash of `details`, not the details, so blanking them does not break it."""

    number: int
    schema_version: int
    at: str
    event: str
    actor: str | None
    details: dict[str, JsonValue] | None
    details_hash: str
    previous_hash: str
    hash: str


def entry_hash(entry: Entry) -> str:
    return digest(entry.model_dump(exclude={"details", "hash"}))


def append(connection: Connection, case_id: str, event: str, actor: str | None = None, **details: JsonValue) -> Entry:
    """Record an event in the caller's transaction, which must hold the case's lock."""
    history = tables.history
    last = connection.execute(
        select(history.c.number, history.c.hash)
        .where(history.c.case_id == case_id)
        .order_by(history.c.number.desc())
        .limit(1)
    ).first()
    entry = Entry(
        number=last.number + 1 if last else 1,
        schema_version=SCHEMA,
        at=datetime.now(UTC).isoformat(),
        event=event,
        actor=actor,
        details=details,
        details_hash=digest(details),
        previous_hash=last.hash if last else digest(case_id),
        hash="",
    )
    entry = entry.model_copy(update={"hash": entry_hash(entry)})
    connection.execute(insert(history).values(case_id=case_id, **entry.model_dump()))
    return entry


def entries(connection: Connection, case_id: str) -> list[Entry]:
    history = tables.history
    rows = connection.execute(select(history).where(history.c.case_id == case_id).order_by(history.c.number))
    return [Entry.model_validate(dict(row)) for row in rows.mappings()]
