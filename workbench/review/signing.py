"""Signs a case, which freezes it, and reopens it."""

import json
from datetime import datetime
from importlib.metadata import version

from sqlalchemy import Connection, func, select, update

from workbench.documents import Document, Record
from workbench.errors import ConflictError, WorkbenchError
from workbench.library import history
from workbench.library.cases import Case
from workbench.library.names import checked_name
from workbench.review import index
from workbench.review.deciding import checked_note
from workbench.review.desk import Desk
from workbench.review.records import Signature
from workbench.review.staleness import Versions
from workbench.store import tables
from workbench.text.hashing import digest

SIGNED, REOPENED, EXPORTED = "signed", "reopened", "exported"


class State(Record):
    """All that a pack says of a case and that could change outside it. A signature holds it, in the chain."""

    case: str | None
    release: str
    latest: tuple[str, ...]
    """The results that no revision has replaced."""
    documents: tuple[Document, ...]
    """The case's own versions, and the shared ones that it cites."""
    cited: tuple[str, ...]
    texts: dict[str, dict[str, str]]
    """The hash of each stored text of each cited version, by the ids of the version and the reading."""
    standing: dict[str, int]
    """The number of the decision that stands, by item."""
    undecided: tuple[str, ...]
    stale: dict[str, tuple[str, ...]]


def state_of(desk: Desk, connection: Connection, case: Case) -> State:
    found = index.read(connection, case, Versions(desk.catalogue, case))
    citations = select(tables.citations.c.version_id).join(tables.results).where(tables.results.c.case_id == case.id)
    attached = select(tables.decisions.c.version_id).filter_by(case_id=case.id)
    used = set(connection.scalars(citations.union(attached)))
    documents = [d for d in desk.catalogue.versions(case) if d.id in used or (case.name and d.case == case.name)]
    cited = [document for document in documents if document.id in used]
    texts = {}
    for document in cited:
        ids = connection.scalars(select(tables.readings.c.id).filter_by(version_id=document.id)).all()
        texts[document.id] = {id_: digest(desk.catalogue.reading(document, id_).text.encode()) for id_ in sorted(ids)}
    return State(
        case=case.name,
        release=version("claim-workbench"),
        latest=tuple(result.id for result in desk.results.latest(case)),
        documents=tuple(documents),
        cited=tuple(document.id for document in cited),
        texts=texts,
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
    found = history.entries(connection, case.id, entries.number == last.correlate(None).scalar_subquery())
    return next((entry for entry in found if entry.event == SIGNED), None)


def signature_of(entry: history.Entry) -> Signature:
    signed = {"number": entry.number, "reviewer": entry.actor, "at": entry.at, "note": entry.note or ""}
    return Signature.model_validate((entry.details or {}) | signed)


def breaks(desk: Desk, case: Case, chain: list[history.Entry]) -> list[str]:
    """The chain's own breaks, and each way in which what is stored beside it disagrees with it."""
    found = history.breaks(case.id, chain)
    marks = [entry.event for entry in chain if entry.event in (SIGNED, REOPENED)]
    if (marks[-1:] == [SIGNED]) != bool(case.signed_at):
        found.append("The history and the case disagree on whether it is signed.")
    head = chain[-1].number if chain else 0
    with desk.cases.database.read() as connection:
        numbers = set(connection.scalars(select(tables.decisions.c.number).filter_by(case_id=case.id)))
        whole = last_change(connection, case) <= head  # Else another reviewer has added to it since it was read.
    decided = {entry.number for entry in chain if entry.event == index.DECIDED}
    if whole:
        found += [f"The decision of history entry {number} is missing." for number in sorted(numbers ^ decided)]
    return found


def _changed_results(desk: Desk, case: Case, chain: list[history.Entry]) -> list[str]:
    kept = {entry.number: (entry.details or {}).get("sha256") for entry in chain}
    return [
        f"The result of history entry {result.number} was changed."
        for result in desk.results.all(case)
        if not result.blanked and digest(json.loads(desk.results.stored(result))) != kept.get(result.number)
    ]


def sign(desk: Desk, case: Case, reviewer: str, note: str, seen: int | None) -> Signature:
    reviewer, note = checked_name("reviewer", reviewer), checked_note("note", note)
    if case.name is None:
        raise WorkbenchError("case: the shared library cannot be signed. Start a case, and run the checks there.")
    with desk.cases.changing(case) as connection:
        if index.pending(connection, case) or seen not in (None, last_change(connection, case)):
            raise ConflictError("The case changed while you were looking at it. Look at it again, and then sign.")
        chain = history.entries(connection, case.id)
        if broken := breaks(desk, case, chain) + _changed_results(desk, case, chain):
            raise ConflictError(f"{broken[0]} A case whose record was altered cannot be signed. Restore a backup.")
        state = state_of(desk, connection, case)
        if not state.latest:
            raise WorkbenchError("case: nothing in it has been checked, so there is nothing to sign. Run a check.")
        entry = history.append_noted(connection, case.id, SIGNED, reviewer, note, state.model_dump(mode="json"))
        signed_at = datetime.fromisoformat(entry.at)
        connection.execute(update(tables.cases).filter_by(id=case.id).values(signed_at=signed_at))
    return signature_of(entry)


def reopen(desk: Desk, case: Case, reviewer: str, reason: str) -> None:
    reviewer, reason = checked_name("reviewer", reviewer), checked_note("reason", reason)
    if not any(map(str.isalnum, reason)):
        raise WorkbenchError("reason: say why the case is reopened. It stays in the history.")
    with desk.cases.changing(case, even_if_signed=True) as connection:
        if not connection.scalar(select(tables.cases.c.signed_at).filter_by(id=case.id)):
            raise ConflictError("case: it is not signed, so it is open already.")
        history.append_noted(connection, case.id, REOPENED, reviewer, reason, {})
        connection.execute(update(tables.cases).filter_by(id=case.id).values(signed_at=None))
