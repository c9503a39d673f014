"""Uploaded files whose names are taken, kept until the reviewer says whether each is a new version."""

from datetime import UTC, datetime
from uuid import uuid4

from sqlalchemy import delete, insert, select

from workbench.documents import Record
from workbench.errors import NotFoundError
from workbench.library.cases import Case, Cases
from workbench.library.intake import Filing, Upload
from workbench.store import tables
from workbench.text.hashing import digest

_held = tables.held_uploads


class Question(Record):
    file_name: str
    filing: Filing
    place: str | None
    """The case that it is for, or None for the shared library."""
    claims: bool | None
    taken: str


class HeldUploads:
    def __init__(self, cases: Cases) -> None:
        self._cases = cases

    def hold(self, case: Case, question: Question, data: bytes) -> None:
        row = insert(_held).values(id=uuid4().hex, case_id=case.id, held_at=datetime.now(UTC))
        with self._cases.changing(case) as connection:
            connection.execute(row.values(question=question.model_dump(mode="json"), sha256=digest(data), data=data))

    def all(self, case: Case) -> dict[str, Question]:
        """By their keys, oldest first."""
        query = select(_held.c.id, _held.c.question).filter_by(case_id=case.id).order_by(_held.c.held_at)
        with self._cases.database.read() as connection:
            return {row.id: Question.model_validate(row.question) for row in connection.execute(query)}

    def upload(self, key: str) -> Upload:
        with self._cases.database.read() as connection:
            row = connection.execute(select(_held.c.question, _held.c.data).filter_by(id=key)).first()
        if row is None:
            raise NotFoundError("Someone has answered for this file meanwhile. Reload the page.")
        return Upload(file_name=row.question["file_name"], data=row.data)

    def drop(self, key: str) -> None:
        with self._cases.database.write() as connection:
            connection.execute(delete(_held).filter_by(id=key))
