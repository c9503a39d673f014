"""The record of each job: what it was asked, how far it is, and how it ended."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any
from uuid import uuid4

from pydantic import JsonValue
from sqlalchemy import ColumnElement, Update, delete, func, insert, select, update

from workbench.access.keys import refund
from workbench.documents import Record
from workbench.errors import NotFoundError
from workbench.library.cases import Case, Cases, storable
from workbench.store import tables
from workbench.store.database import Database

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

    def post(
        self,
        case: Case,
        kind: JobKind,
        title: str,
        arguments: dict[str, JsonValue],
        upload: bytes | None,
        charged_key: str | None = None,
    ) -> Job:
        job_id = f"job_{uuid4().hex}"
        start = {"state": JobState.QUEUED, "stage": "Waiting", "done": 0, "total": 0, "attempts": 0}
        task = {
            "kind": kind,
            "title": storable(title),
            "arguments": arguments,
            "upload": upload,
            "charged_key": charged_key,
        }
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

    def titled(self, case: Case, kind: JobKind, title: str) -> list[Job]:
        return self._where(_jobs.c.case_id == case.id, _jobs.c.kind == kind, _jobs.c.title == title)

    def upload(self, job: Job) -> bytes:
        with self._database.read() as connection:
            return connection.scalar(select(_jobs.c.upload).filter_by(id=job.id)) or b""

    def advance(self, job: Job, **values: Any) -> bool:
        """Update an unfinished job. False when it has ended meanwhile, as by being cancelled."""
        with self._database.write() as connection:
            return connection.execute(_if_unfinished(job).values(values)).rowcount > 0

    def end(self, job: Job, state: JobState, outcome: JobOutcome | None = None, error: str | None = None) -> None:
        """A job ends once. Its file goes then, and an API key gets its use back unless the job completed."""
        ending = _if_unfinished(job).values(state=state, error=error and storable(error), upload=None)
        if outcome:  # Its arguments may be a whole memo, and are in its result.
            kept = {name: value for name, value in job.arguments.items() if name in ("document_id", "document_ids")}
            ending = ending.values(outcome=outcome.model_dump(mode="json"), arguments=kept)
        with self._database.write() as connection:
            key_id = connection.scalar(ending.returning(_jobs.c.charged_key))
            if key_id and state is not JobState.COMPLETED:
                refund(connection, key_id)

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


def _if_unfinished(job: Job) -> Update:
    return update(_jobs).where(_jobs.c.id == job.id, _jobs.c.state.in_(UNFINISHED))


def tally(database: Database) -> dict[str, int]:
    """How many jobs are in each state, over all tenants."""
    with database.read() as connection:
        return dict(connection.execute(select(_jobs.c.state, func.count()).group_by(_jobs.c.state)).all())
