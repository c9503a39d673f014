"""Hands jobs to DBOS, which keeps its queues in our own database and resumes them after a crash."""

import logging
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar, Self

from dbos import DBOS, DBOSClient, EnqueueOptions
from dbos import error as dbos_error
from pydantic import JsonValue
from sqlalchemy import Connection

from workbench.access.logs import kind_and_place
from workbench.claims.extractor import BY_SETTINGS
from workbench.claims.results import ExtractionOptions
from workbench.documents import Document
from workbench.engine import Workbench
from workbench.errors import DatabaseLostError, NotFoundError, StorageError, WorkbenchError
from workbench.jobs.board import Board, Job, JobKind, JobOutcome, JobState
from workbench.jobs.heartbeat import Heartbeat
from workbench.jobs.tasks import perform
from workbench.library.actors import acting, actor
from workbench.library.intake import Filing, Upload, batch_filings

log = logging.getLogger(__name__)

APPLICATION = "claim-workbench"
# Each queue with the jobs that it runs at once. A long scan must not hold up a contract, nor embedding a question.
QUEUES = {"reading": 2, "checking": 2, "indexing": 1}
_QUEUE_OF = {
    JobKind.ADD: "reading",
    JobKind.FETCH: "reading",
    JobKind.EMBED: "indexing",
    JobKind.MODELS: "indexing",
    JobKind.CLAIMS: "indexing",
}
POLL_SECONDS = 0.25
# Each report is a write to the database, and also how a job learns that it was cancelled.
REPORT_SECONDS = 0.4
# A job that keeps taking its process down, as by exhausting memory, must not do so at every start.
MOST_ATTEMPTS = 3
# A request gives up the interpreter at each query, and by default waits 5 ms to get it back from a busy job.
SWITCH_SECONDS = 0.0002
# For a job that has just ended to tell DBOS so. Its thread would otherwise outlive the database, and retry for ever.
CLOSING_SECONDS = 5
# Between the tries of a job whose database is away. It is tried for as long as that lasts.
RETRY_SECONDS = 3


class _CancelledError(BaseException):
    """Not an `Exception`, so that no fallback on the way up mistakes it for a failure to recover from."""


class _StoppingError(BaseException):
    """The process is closing. DBOS lets it pass, and so keeps the workflow as unfinished."""


class Jobs:
    """One tenant's jobs. A process that submits them must have a `Runner` open."""

    def __init__(self, workbench: Workbench) -> None:
        self._workbench = workbench
        self.board = Board(workbench.cases)

    def submit(
        self,
        kind: JobKind,
        title: str,
        *,
        case: str | None,
        upload: bytes | None = None,
        charged_key: str | None = None,
        **arguments: JsonValue,
    ) -> Job:
        arguments["actor"] = actor()
        return self.board.post(self._workbench.cases.start(case), kind, title, arguments, upload, _enqueue, charged_key)

    def add(
        self,
        uploads: Sequence[Upload],
        filing: Filing,
        *,
        case: str | None,
        claims: bool | None = None,
        choice: ExtractionOptions = BY_SETTINGS,
    ) -> list[Job]:
        """One job for each file, so that a bad file fails alone."""
        return [
            self.submit(
                JobKind.ADD,
                upload.file_name,
                case=case,
                upload=upload.data,
                file_name=upload.file_name,
                filing=own.model_dump(mode="json"),
                claims=claims,
                choice=choice.model_dump(mode="json"),
            )
            for upload, own in zip(uploads, batch_filings(uploads, filing), strict=True)
        ]

    def run(self, job_id: str) -> None:
        try:
            job = self.board.get(job_id)
        except NotFoundError:
            return  # It was cancelled and dismissed, or its case erased, while it waited.
        if job.attempts >= MOST_ATTEMPTS:
            error = (
                f"The app or its database stopped {job.attempts} times during this work. "
                "It may need more memory; try a part of it."
            )
            self.board.end(job, JobState.FAILED, error=error)
        elif self.board.advance(job, stage="Starting", attempts=job.attempts + 1):
            with acting(str(job.arguments.get("actor", ""))):
                self._attempt(job)

    def _attempt(self, job: Job) -> None:
        try:
            outcome = perform(self._workbench, job, self.board.upload(job), _Reporter(self.board, job))
            self._follow_up(job, outcome)
        except _CancelledError:
            return
        except DatabaseLostError:
            raise  # DBOS runs the step again.
        except WorkbenchError as error:
            self.board.end(job, JobState.FAILED, error=str(error))
        except Exception as error:
            log.error("Job %s failed: %s", job.id, kind_and_place(error))
            message = f"An unexpected fault stopped this work ({type(error).__name__}). The app's log says where."
            self.board.end(job, JobState.FAILED, error=message)
        else:
            self.board.end(job, JobState.COMPLETED, outcome)

    def _follow_up(self, job: Job, outcome: JobOutcome) -> None:
        """A document can be quoted and searched by keyword at once. Its vectors follow."""
        if job.kind in (JobKind.ADD, JobKind.FETCH) and outcome.id:
            self.embed_later([self._workbench.catalogue.document(outcome.id)])

    def embed_later(self, documents: Sequence[Document]) -> None:
        """Queue the embedding of each document that has no vectors and is not waiting for them."""
        for document in documents:
            if document.withheld or self._workbench.indexes.is_embedded(document.id):
                continue
            case = self._workbench.cases.get(document.case)
            namesakes = self.board.titled(case, JobKind.EMBED, document.name)
            earlier = [job for job in namesakes if job.arguments.get("document_id") == document.id]
            if all(job.finished for job in earlier) and not case.signed_at:
                for job in earlier:
                    self.board.dismiss(job.id)
                self.submit(JobKind.EMBED, document.name, case=document.case, document_id=document.id)


class _Reporter:
    def __init__(self, board: Board, job: Job) -> None:
        self._board, self._job = board, job
        self._stage, self._next = "", 0.0

    def __call__(self, stage: str, done: int, total: int, /) -> None:
        if Runner.open is None:
            self._board.advance(self._job, stage="Waiting", attempts=self._job.attempts)
            raise _StoppingError
        if stage != self._stage or time.monotonic() >= self._next:
            self._stage, self._next = stage, time.monotonic() + REPORT_SECONDS
            if not self._board.advance(self._job, stage=stage, done=done, total=total):
                raise _CancelledError


class Runner:
    """Takes jobs from the queues while it is open. DBOS allows one in a process."""

    open: ClassVar["Runner | None"] = None

    def __init__(self, workbench: Workbench) -> None:
        self.workbench = workbench
        self._heartbeat = Heartbeat(workbench.database, workbench.settings.server.worker_silence_seconds)

    def __enter__(self) -> Self:
        Runner.open = self
        sys.setswitchinterval(SWITCH_SECONDS)
        self._heartbeat.write()
        DBOS(
            config={
                "name": APPLICATION,
                "system_database_url": self.workbench.database.url.render_as_string(hide_password=False),
                "executor_id": self._heartbeat.id,
                # DBOS resumes only its own version's workflows, and ours can resume in any release.
                "application_version": "1",
                "log_level": "WARNING",
            }
        )
        if not self.workbench.settings.server.takes_jobs:
            DBOS.listen_queues([])
        DBOS.launch()
        for name, at_once in QUEUES.items():
            DBOS.register_queue(name, worker_concurrency=at_once, polling_interval_sec=POLL_SECONDS)
        # Release 0.1.0 let a workflow end in a fault when it lost the database.
        for failed in DBOS.list_workflows(status="ERROR", load_input=False, load_output=False):
            with suppress(dbos_error.DBOSException):  # Another process that is starting has done it.
                DBOS.rewind_workflow(failed.workflow_id)
        self._heartbeat.start()
        return self

    def __exit__(self, *error: object) -> None:
        """A running job stops at its next report of progress, and the next process to look takes it over."""
        Runner.open = None
        self._heartbeat.stop()
        DBOS.destroy(workflow_completion_timeout_sec=CLOSING_SECONDS)
        self._heartbeat.leave()


def _enqueue(connection: Connection, tenant: str, job_id: str, kind: JobKind) -> None:
    """In the transaction that posts the job, so that a crash leaves both or neither."""
    options = EnqueueOptions(workflow_name="run_job", workflow_id=job_id, queue_name=_QUEUE_OF.get(kind, "checking"))
    client = DBOSClient(system_database_engine=connection.engine, application_name=APPLICATION, lazy=True)
    client.enqueue_in_transaction(connection, options, tenant, job_id)


@DBOS.workflow(name="run_job")
def _run_job(tenant: str, job_id: str) -> None:
    _perform_step(tenant, job_id)


@DBOS.step(
    name="perform",
    retries_allowed=True,
    should_retry=lambda error: isinstance(error, StorageError),
    max_attempts=sys.maxsize,
    backoff_rate=1,
    interval_seconds=RETRY_SECONDS,
)
def _perform_step(tenant: str, job_id: str) -> None:
    if Runner.open is None:
        raise _StoppingError
    Jobs(Runner.open.workbench.for_tenant(tenant)).run(job_id)
