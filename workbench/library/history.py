"""A case's history: appended only, each entry chained to the one before by its hash."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from pydantic import JsonValue
from sqlalchemy import ColumnElement, Connection, insert, select

from workbench.documents import Record
from workbench.library import actors
from workbench.store import tables
from workbench.text.hashing import digest

SCHEMA = 1
WORDS_BLANKED = "words_blanked"


class Entry(Record):
    """The chain covers the hash of `details`, and they hold the hash of `note`."""

    number: int
    schema_version: int
    at: str
    event: str
    actor: str | None
    """None only in what release 0.1.0 recorded."""
    details: dict[str, JsonValue] | None
    details_hash: str
    previous_hash: str
    hash: str
    note: str | None = None
    """What a reviewer wrote. It alone can be blanked, and a later entry then records its new hash."""


def entry_hash(entry: Entry) -> str:
    return digest(entry.model_dump(exclude={"details", "hash", "note"}))


def append(connection: Connection, case_id: str, event: str, actor: str | None = None, **details: JsonValue) -> Entry:
    """Record an event in the caller's transaction, which must hold the case's lock."""
    return append_noted(connection, case_id, event, actor, "", details)


def append_noted(
    connection: Connection, case_id: str, event: str, actor: str | None, note: str, details: dict[str, JsonValue]
) -> Entry:
    """As `append`, with a reviewer's own words."""
    history = tables.history
    details = details | {"note_sha256": digest(note)} if note else details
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
        actor=actor or actors.actor(),
        details=details,
        details_hash=digest(details),
        previous_hash=last.hash if last else digest(case_id),
        hash="",
        note=note or None,
    )
    entry = entry.model_copy(update={"hash": entry_hash(entry)})
    connection.execute(insert(history).values(case_id=case_id, **entry.model_dump()))
    return entry


def entries(connection: Connection, case_id: str, *conditions: ColumnElement[bool]) -> list[Entry]:
    history = tables.history
    query = select(history).where(history.c.case_id == case_id, *conditions).order_by(history.c.number)
    return [Entry.model_validate(dict(row)) for row in connection.execute(query).mappings()]


def breaks(case_id: str, chain: Sequence[Entry], masked: Collection[int] = ()) -> list[str]:
    """Each way in which a whole history is not as it was written. Entries cut from its end leave no trace here.

    `masked` numbers the entries whose notes are known to lack some words.
    """
    blanked: dict[str, JsonValue] = {}
    for entry in chain:
        if entry.event == WORDS_BLANKED and isinstance(notes := (entry.details or {}).get("notes"), dict):
            blanked |= notes
    found = [] if chain else ["The history is empty."]
    number, previous = 0, digest(case_id)
    for entry in chain:
        note_hash = blanked.get(str(entry.number), (entry.details or {}).get("note_sha256"))
        if entry.number != number + 1:
            found.append(f"History entry {number + 1} is missing or out of place.")
        elif entry.previous_hash != previous:
            found.append(f"History entry {entry.number} does not follow from the one before it.")
        if entry_hash(entry) != entry.hash or digest(entry.details) != entry.details_hash:
            found.append(f"History entry {entry.number} was changed.")
        elif entry.number not in masked and note_hash != (digest(entry.note) if entry.note else None):
            found.append(f"The note of history entry {entry.number} was changed.")
        number, previous = entry.number, entry.hash
    return found
