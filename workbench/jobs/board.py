"""The record of each job: what it was asked, how far it is, and how it ended."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any
from uuid import uuid4

from pydantic import JsonValue
from sqlalchemy import ColumnElement, delete, insert, select, update

from workbench.documents import Record
from workbench.errors import NotFoundError
from workbench.library.cases import Case, Cases
from workbench.store import tables

_jobs = tables.jobs


class JobKind(StrEnum):
    ADD = "add"
    FETCH = "fetch"
    EMBED = "embed"
    MODELS = "models"
    CLAIMS = "claims"
    VERIFY = "verify"
    SUPPORT = "support"
    ASK = "ask"
    CROSS_CHECK = "cross_check"
    CHECKLIST = "checklist"


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (JobState.QUEUED, JobState.RUNNING)


class JobOutcome(Record):
    id: str | None = None
    """The document or result that the job made."""
    warnings: tuple[str, ...] = ()


class Job(Record):
    id: str
    case: str | None
    kind: JobKind
    title: str
    created_at: datetime
    state: JobState
    stage: str
    done: int
    total: int
    attempts: int
    arguments: dict[str, JsonValue]
    outcome: JobOutcome | None
    error: str | None

    @property
    def finished(self) -> bool:
        return self.state not in UNFINISHED


class Board:
    def __init__(self, cases: Cases) -> None:
        self._cases = cases
        self._database = cases.database

    def post(self, case: Case, kind: JobKind, title: str, arguments: dict[str, JsonValue], upload: bytes | None) -> Job:
        job_id = f"job_{uuid4().hex}"
        start = {"state": JobState.QUEUED, "stage": "Waiting", "done": 0, "total": 0, "attempts": 0}
        task = {"kind": kind, "title": title, "arguments": arguments, "upload": upload}
        with self._cases.changing(case) as connection:
            connection.execute(
                insert(_jobs).values(id=job_id, case_id=case.id, created_at=datetime.now(UTC), **start, **task)
            )
        return self.get(job_id)

    def get(self, job_id: str) -> Job:
        if found := self._where(_jobs.c.id == job_id):
            return found[0]
        raise NotFoundError(f"id: there is no job “{job_id}”. Check the id.")

    def all(self, case: Case, *kinds: JobKind) -> list[Job]:
        """The case's jobs of those kinds, or of any, oldest first."""
        return self._where(_jobs.c.case_id == case.id, _jobs.c.kind.in_(kinds or list(JobKind)))

    def upload(self, job: Job) -> bytes:
        with self._database.read() as connection:
            return connection.scalar(select(_jobs.c.upload).filter_by(id=job.id)) or b""

    def advance(self, job: Job, **values: Any) -> bool:
        """Update an unfinished job. False when it has ended meanwhile, as by being cancelled."""
        with self._database.write() as connection:
            unfinished = update(_jobs).where(_jobs.c.id == job.id, _jobs.c.state.in_(UNFINISHED))
            return connection.execute(unfinished.values(values)).rowcount > 0

    def end(self, job: Job, state: JobState, outcome: JobOutcome | None = None, error: str | None = None) -> None:
        """The file goes now, and a completed job's arguments too: what matters of them is in its result."""
        emptied: dict[str, JsonValue] = {"arguments": {}} if state is JobState.COMPLETED else {}
        ended = outcome and outcome.model_dump(mode="json")
        self.advance(job, state=state, outcome=ended, error=error, upload=None, **emptied)

    def cancel(self, job_id: str) -> None:
        """A running job stops at its next report of progress."""
        self.end(self.get(job_id), JobState.CANCELLED)

    def dismiss(self, job_id: str) -> None:
        """Forget a job that has ended."""
        job = self.get(job_id)
        with self._database.write() as connection:
            connection.execute(delete(_jobs).where(_jobs.c.id == job.id, _jobs.c.state.not_in(UNFINISHED)))

    def _where(self, *conditions: ColumnElement[bool]) -> list[Job]:
        columns = [column for column in _jobs.c if column.name in Job.model_fields]
        query = (
            select(*columns, tables.cases.c.name.label("case"))
            .join_from(_jobs, tables.cases)
            .where(tables.cases.c.tenant_id == self._cases.tenant, *conditions)
            .order_by(_jobs.c.created_at)
        )
        with self._database.read() as connection:
            return [Job.model_validate(dict(row)) for row in connection.execute(query).mappings()]
