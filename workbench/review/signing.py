"""Signs a case, which freezes it, and reopens it."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from importlib.metadata import version
from typing import Any, TypeVar

from sqlalchemy import Connection, Row, func, select, update

from workbench.documents import Document, Record
from workbench.errors import ConflictError, WorkbenchError
from workbench.library import history
from workbench.library.cases import Case
from workbench.library.names import checked_name
from workbench.library.results import alterations
from workbench.review import index
from workbench.review.context import ReviewContext
from workbench.review.deciding import checked_note
from workbench.review.staleness import Versions
from workbench.store import tables
from workbench.text.hashing import derived_id, digest

SIGNED, REOPENED, EXPORTED = "signed", "reopened", "exported"
DISAGREE = "The history and the case disagree on whether it is signed."
MOST_READS = 4

Read = TypeVar("Read")


class Signature(Record):
    number: int
    reviewer: str
    at: datetime
    note: str
    undecided: tuple[str, ...]
    """The ids of the items that had no decision."""
    submitted_by: str | None = None
    """Whose conclusion the signer approved. None where one person signed alone."""


class State(Record):
    """All that a pack says of a case and that could change outside it. A signature holds it, in the chain."""

    case: str | None
    release: str
    latest: tuple[str, ...]
    """The results that no revision has replaced."""
    documents: tuple[Document, ...]
    """The case's own versions, and the shared ones that it cites."""
    cited: tuple[str, ...]
    standing: dict[str, int]
    """The number of the decision that stands, by item."""
    undecided: tuple[str, ...]
    stale: dict[str, tuple[str, ...]]
    submitted_by: str | None = None


def state_of(context: ReviewContext, connection: Connection, case: Case) -> State:
    found = index.read(connection, case, Versions(context.catalogue, case))
    citations = select(tables.citations.c.version_id).join(tables.results).where(tables.results.c.case_id == case.id)
    attached = select(tables.decisions.c.version_id).filter_by(case_id=case.id)
    used = set(connection.scalars(citations.union(attached)))
    documents = [d for d in context.catalogue.versions(case) if d.id in used or (case.name and d.case == case.name)]
    return State(
        case=case.name,
        release=version("claim-workbench"),
        latest=tuple(result.id for result in context.results.latest(case)),
        documents=tuple(documents),
        cited=tuple(document.id for document in documents if document.id in used),
        standing={item.id: item.decision.number for item in found if item.decision},
        undecided=tuple(item.id for item in found if not item.decision),
        stale={item.id: tuple(why.message for why in item.stale) for item in found if item.stale},
    )


def last_change(connection: Connection, case: Case) -> int:
    entries = tables.history.c
    query = select(entries.number).where(entries.case_id == case.id, entries.event != EXPORTED)
    return connection.scalar(query.order_by(entries.number.desc()).limit(1)) or 0


def signing_entry(connection: Connection, case: Case) -> history.Entry | None:
    """The signature that stands."""
    entries = tables.history.c
    last = select(func.max(entries.number)).where(entries.case_id == case.id, entries.event.in_((SIGNED, REOPENED)))
    return standing_signature(
        history.entries(connection, case.id, entries.number == last.correlate(None).scalar_subquery())
    )


def standing_signature(chain: Sequence[history.Entry]) -> history.Entry | None:
    last = next((entry for entry in reversed(chain) if entry.event in (SIGNED, REOPENED)), None)
    return last if last and last.event == SIGNED else None


def signature_of(entry: history.Entry) -> Signature:
    signed = {"number": entry.number, "reviewer": entry.actor, "at": entry.at, "note": entry.note or ""}
    return Signature.model_validate((entry.details or {}) | signed)


def read_consistently(context: ReviewContext, case: Case, read: Callable[[Case, list[history.Entry]], Read]) -> Read:
    """What `read` makes of the case and its history, taken while nobody changed it. It holds up no other reviewer."""
    for _ in range(MOST_READS):
        chain = context.cases.history(case)
        result = read(context.cases.get(case.name), chain)
        with context.cases.database.read() as connection:
            if last_change(connection, case) <= (chain[-1].number if chain else 0):
                return result
    raise ConflictError("The case kept changing while it was being read. Try again when its checks have ended.")


def breaks(context: ReviewContext, case: Case, chain: list[history.Entry]) -> list[str]:
    """The chain's own breaks, and each way in which the signature, decisions and results disagree with it."""
    found = history.breaks(case.id, chain)
    if bool(standing_signature(chain)) != bool(case.signed_at):
        found.append(DISAGREE)
    with context.cases.database.read() as connection:
        numbers = set(connection.scalars(select(tables.decisions.c.number).filter_by(case_id=case.id)))
    decided = {entry.number for entry in chain if entry.event == index.DECIDED}
    found += [f"The decision of history entry {number} is missing." for number in sorted(numbers ^ decided)]
    return found + alterations(chain, map(context.results.filed, context.results.all(case)))


def stored_readings(connection: Connection, document: Document) -> list[Row[str, int, str]]:
    """The id, reader's version and stored JSON of each."""
    readings = tables.readings.c
    query = select(readings.id, readings.reader_version, readings.content).filter_by(version_id=document.id)
    return list(connection.execute(query.order_by(readings.id)))


def source_breaks(document: Document, file: bytes, readings: Iterable[Sequence[Any]]) -> list[str]:
    """Ids are made from content, and results name them, so the chain reaches each cited file and stored text."""
    found = []
    if digest(file) != document.sha256 or derived_id("doc", document.series_id, document.sha256) != document.id:
        found.append(f"The file of “{document.name}” is not the one that was added.")
    if any(derived_id("rd", document.id, reader, digest(stored.encode())) != id_ for id_, reader, stored in readings):
        found.append(f"The stored text of “{document.name}” is not the one that was checked.")
    return found


def refuse_unseen(connection: Connection, case: Case, seen: int | None) -> None:
    if index.pending(connection, case) or seen not in (None, last_change(connection, case)):
        raise ConflictError("The case changed while you were looking at it. Look at it again first.")


def sign(
    context: ReviewContext, case: Case, reviewer: str, note: str, seen: int | None, submitted_by: str | None
) -> Signature:
    reviewer, note = checked_name("reviewer", reviewer), checked_note("note", note)
    if case.name is None:
        raise WorkbenchError("case: the shared library cannot be signed. Start a case, and run the checks there.")
    with context.cases.changing(case) as connection:
        refuse_unseen(connection, case, seen)
        chain = history.entries(connection, case.id)
        _refuse(breaks(context, context.cases.get(case.name), chain))
        state = state_of(context, connection, case).model_copy(update={"submitted_by": submitted_by})
        for document in (document for document in state.documents if document.id in state.cited):
            _refuse(source_breaks(document, context.catalogue.file(document), stored_readings(connection, document)))
        if not state.latest:
            raise WorkbenchError("case: nothing in it has been checked, so there is nothing to sign. Run a check.")
        entry = history.append_noted(connection, case.id, SIGNED, reviewer, note, state.model_dump(mode="json"))
        signed_at = datetime.fromisoformat(entry.at)
        connection.execute(update(tables.cases).filter_by(id=case.id).values(signed_at=signed_at))
    return signature_of(entry)


def _refuse(broken: list[str]) -> None:
    if broken:
        raise ConflictError(f"{broken[0]} A case whose record was altered cannot be signed. Restore a backup.")


def reopen(context: ReviewContext, case: Case, reviewer: str, reason: str) -> None:
    reviewer, reason = checked_name("reviewer", reviewer), checked_note("reason", reason)
    if not any(map(str.isalnum, reason)):
        raise WorkbenchError("reason: say why the case is reopened. It stays in the history.")
    with context.cases.changing(case, even_if_signed=True) as connection:
        if not connection.scalar(select(tables.cases.c.signed_at).filter_by(id=case.id)):
            raise ConflictError("case: it is not signed, so it is open already.")
        history.append_noted(connection, case.id, REOPENED, reviewer, reason, {})
        connection.execute(update(tables.cases).filter_by(id=case.id).values(signed_at=None))
