"""The clauses that reviewers have decided on, from which a checklist learns.

Only a clause's place is kept. So it goes when its document or its case does, and is not read while it is restricted.
"""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Connection, delete, insert, select

from workbench.documents import Record, Span
from workbench.errors import NotFoundError
from workbench.library.cases import Case
from workbench.library.catalogue import Catalogue
from workbench.store import tables
from workbench.text.hashing import derived_id
from workbench.text.stems import words

# The newest are used. More than twenty add little.
MOST_USED = 40


class Lesson(StrEnum):
    MEETS = "meets it"
    FALLS_SHORT = "falls short"
    BESIDE_THE_POINT = "beside the point"


class Example(Record):
    id: str
    lesson: Lesson
    span: Span
    text: str
    document_name: str
    case: str | None
    reviewer: str
    at: datetime


def record(
    connection: Connection,
    case: Case,
    item_id: str,
    requirement: str,
    taught: tuple[Lesson, Span] | None,
    reviewer: str,
    at: datetime,
) -> None:
    """A cell has one example at most, that of its last decision."""
    connection.execute(delete(tables.examples).filter_by(item_id=item_id))
    if taught:
        lesson, span = taught
        row = {"case_id": case.id, "item_id": item_id, "rule": _rule(requirement), "version_id": span.document_id}
        told = {"lesson": lesson.value, "span": span.model_dump(), "reviewer": reviewer, "at": at}
        connection.execute(insert(tables.examples).values(id=derived_id("ex", row, at.isoformat()), **row, **told))


class Examples:
    """One tenant's, over all its cases."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._cases = catalogue, catalogue.cases

    def of(self, requirement: str) -> list[Example]:
        """Those that a run would use, the newest first."""
        kept, cases, versions = tables.examples, tables.cases, tables.versions
        ours = cases.c.tenant_id == self._cases.tenant, kept.c.rule == _rule(requirement)
        query = select(kept, cases.c.name.label("case")).join(cases).where(*ours).order_by(kept.c.at.desc())
        with self._cases.database.read() as connection:
            rows = connection.execute(query).all()
        cited = self._catalogue.where(versions.c.id.in_({row.version_id for row in rows})) if rows else []
        unrestricted = {document.id: document for document in cited if not document.withheld}
        found = []
        for row in [row for row in rows if row.version_id in unrestricted][:MOST_USED]:
            span, document = Span.model_validate(row.span), unrestricted[row.version_id]
            text = span.slice(self._catalogue.reading(document, span.reading_id).text)
            found.append(Example.model_validate({**row._mapping, "text": text, "document_name": document.name}))
        return found

    def drop(self, example_id: str) -> None:
        """The decision stands, and nothing more is learned from it."""
        kept, ours = tables.examples, select(tables.cases.c.id).filter_by(tenant_id=self._cases.tenant)
        with self._cases.database.write() as connection:
            if not connection.execute(delete(kept).where(kept.c.id == example_id, kept.c.case_id.in_(ours))).rowcount:
                raise NotFoundError("id: there is no such example. It may have been dropped already.")


def _rule(requirement: str) -> str:
    return derived_id("rule", words(requirement))
