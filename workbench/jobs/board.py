"""Each job's request, progress and ending, where removal and erasure reach them. DBOS knows if it waits or runs."""

from collections.abc import Callable
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any
from uuid import uuid4

from pydantic import JsonValue
from sqlalchemy import ColumnElement, Connection, case, delete, func, insert, select, update

from workbench.access.keys import refund
from workbench.documents import Record
from workbench.errors import NotFoundError
from workbench.library.cases import Case, Cases, storable
from workbench.store import tables
from workbench.store.database import Database
from workbench.store.workflows import is_running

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
    RECHECK = "recheck"


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"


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
        return self.state not in (JobState.QUEUED, JobState.RUNNING)


class Board:
    def __init__(self, cases: Cases) -> None:
        self._cases = cases
        self._database = cases.database

    def post(
        self,
        case: Case,
        kind: JobKind,
        title: str,
        arguments: dict[str, JsonValue],
        upload: bytes | None,
        enqueue: Callable[[Connection, str, str, JobKind], None],
        charged_key: str | None = None,
    ) -> Job:
        """`enqueue` gets the tenant, the job's id and its kind, in the transaction that posts the job."""
        job_id = f"job_{uuid4().hex}"
        row = insert(_jobs).values(id=job_id, case_id=case.id, kind=kind, title=storable(title), arguments=arguments)
        with self._cases.changing(case) as connection:
            connection.execute(row.values(upload=upload, charged_key=charged_key, created_at=datetime.now(UTC)))
            enqueue(connection, self._cases.tenant, job_id, kind)
        return self.get(job_id)

    def get(self, job_id: str) -> Job:
        if found := self._where(_jobs.c.id == job_id):
            return found[0]
        raise NotFoundError(f"id: there is no job “{job_id}”. Check the id.")

    def all(self, case: Case, *kinds: JobKind) -> list[Job]:
        """The case's jobs of those kinds, or of any, oldest first."""
        return self._where(_jobs.c.case_id == case.id, _jobs.c.kind.in_(kinds or list(JobKind)))

    def titled(self, case: Case, kind: JobKind, title: str) -> list[Job]:
        return self._where(_jobs.c.case_id == case.id, _jobs.c.kind == kind, _jobs.c.title == title)

    def upload(self, job: Job) -> bytes:
        with self._database.read() as connection:
            return connection.scalar(select(_jobs.c.upload).filter_by(id=job.id)) or b""

    def advance(self, job: Job, **values: Any) -> bool:
        """Update an unfinished job. False when it has ended meanwhile, as by being cancelled."""
        with self._database.write() as connection:
            return connection.execute(update(_jobs).filter_by(id=job.id, ending=None).values(values)).rowcount > 0

    def end(self, job: Job, state: JobState, outcome: JobOutcome | None = None, error: str | None = None) -> None:
        """A job ends once. Its file goes then, and an API key gets its use back unless the job completed.

        DBOS cannot hold this: it cancels and gives up in transactions of its own, which could do neither.
        """
        ending = update(_jobs).filter_by(id=job.id, ending=None).values(ending=state, error=error and storable(error))
        if outcome:  # Its arguments may be a whole memo, and are in its result.
            kept = {name: value for name, value in job.arguments.items() if name in ("document_id", "document_ids")}
            ending = ending.values(outcome=outcome.model_dump(mode="json"), arguments=kept)
        with self._database.write() as connection:
            key_id = connection.scalar(ending.values(upload=None).returning(_jobs.c.charged_key))
            if key_id and state is not JobState.COMPLETED:
                refund(connection, key_id)

    def cancel(self, job_id: str) -> None:
        """A running job stops at its next report of progress."""
        self.end(self.get(job_id), JobState.CANCELLED)

    def dismiss(self, job_id: str) -> None:
        """Forget a job that has ended."""
        job = self.get(job_id)
        with self._database.write() as connection:
            connection.execute(delete(_jobs).where(_jobs.c.id == job.id, _jobs.c.ending.is_not(None)))

    def _where(self, *conditions: ColumnElement[bool]) -> list[Job]:
        columns = [column for column in _jobs.c if column.name in Job.model_fields]
        query = select(*columns, tables.cases.c.name.label("case")).join_from(_jobs, tables.cases)
        query = query.where(tables.cases.c.tenant_id == self._cases.tenant, *conditions).order_by(_jobs.c.created_at)
        with self._database.read() as connection:
            rows = connection.execute(query.add_columns(_state(connection))).mappings()
            return [Job.model_validate(dict(row)) for row in rows]


def _state(connection: Connection) -> ColumnElement[str]:
    unfinished = case((is_running(connection, _jobs.c.id), JobState.RUNNING), else_=JobState.QUEUED)
    return func.coalesce(_jobs.c.ending, unfinished).label("state")


def tally(database: Database) -> dict[str, int]:
    """How many jobs are in each state, over all tenants."""
    with database.read() as connection:
        return dict(connection.execute(select(_state(connection), func.count()).group_by("state")).all())
