"""Erases a case, with all that was kept for it."""

from sqlalchemy import Table, delete, func, select

from workbench.claims import forget
from workbench.documents import Record
from workbench.errors import WorkbenchError
from workbench.library import history
from workbench.library.cases import Case
from workbench.library.names import checked_name
from workbench.library.versions import by_document
from workbench.review import signing
from workbench.review.context import ReviewContext
from workbench.review.events import CASE_ERASED
from workbench.store import tables
from workbench.text.counting import counted


class Erasure(Record):
    """What goes with a case."""

    case: str
    signed: bool
    documents: tuple[str, ...]
    checks: tuple[str, ...]
    lines: tuple[str, ...]
    """Everything, counted, one kind a line."""


def preview(context: ReviewContext, case: Case) -> Erasure:
    if case.name is None:
        raise WorkbenchError("case: the shared library cannot be erased. Remove its documents one by one.")
    versions, results = context.catalogue.versions(case, with_shared=False), context.results.all(case)
    documents, latest = by_document(versions), context.results.latest(case)

    def count(table: Table) -> int:
        with context.cases.database.read() as connection:
            return connection.scalar(select(func.count()).select_from(table).filter_by(case_id=case.id)) or 0

    lines = [
        f"{counted(len(documents), 'document')} in {counted(len(versions), 'version')}, with their files and indexes",
        f"{counted(len(latest), 'check')} in {counted(len(results), 'revision')}",
        f"{counted(count(tables.decisions), 'decision')}, with their notes",
        f"{counted(count(tables.drafts), 'unsent draft')} and {counted(count(tables.jobs), 'job')}",
        f"The history of {counted(count(tables.history), 'event')}{', with the signature' if case.signed_at else ''}",
    ]
    return Erasure(
        case=case.name,
        signed=case.signed_at is not None,
        documents=tuple(series[0].name for series in documents),
        checks=tuple(result.title for result in latest),
        lines=tuple(lines),
    )


def erase(context: ReviewContext, case: Case, reviewer: str | None) -> Erasure:
    """The shared library's history keeps who erased a case and its last hash, but not its name."""
    gone, reviewer = preview(context, case), checked_name("reviewer", reviewer) if reviewer else None
    shared = context.cases.shared
    with context.cases.changing(shared) as connection:
        connection.execute(select(tables.cases.c.id).filter_by(id=case.id).with_for_update())
        ours = tables.readings.join(tables.versions).join(tables.documents)
        query = select(tables.readings.c.id).select_from(ours).where(tables.documents.c.case_id == case.id)
        reading_ids = connection.scalars(query).all()
        last = history.entries(connection, case.id, tables.history.c.number >= signing.last_change(connection, case))
        connection.execute(delete(tables.cases).filter_by(id=case.id))
        last_hash = last[-1].hash if last else None
        history.append(connection, shared.id, CASE_ERASED, reviewer, last_hash=last_hash, signed=gone.signed)
    context.catalogue.forget()
    for reading_id in reading_ids:
        forget(reading_id)
    context.cases.database.forget_deleted()
    return gone
