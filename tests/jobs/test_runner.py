import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from importlib import import_module

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from dbos import DBOS, DBOSClient

from workbench import Workbench
from workbench.access.keys import Keys
from workbench.jobs.board import Board, JobKind, tally
from workbench.jobs.runner import MOST_ATTEMPTS, Jobs, Runner
from workbench.library import intake
from workbench.library.intake import Filing, Upload

TERMS = Upload(file_name="terms.md", data=b"The supplier shall report within 30 days.")

# Hangs inside the job, as a long scan would, once the job has reported progress.
HANGING_PROCESS = """
import time
from workbench import Workbench
from workbench.jobs.runner import Jobs, Runner
from workbench.library import intake

def hang(data, name, limits, progress, language):
    progress("Reading page 1", 1, 80)
    print("reading", flush=True)
    time.sleep(600)

intake.read_file = hang
with Workbench() as workbench, Runner(workbench):
    upload = intake.Upload(file_name="terms.md", data=b"The supplier shall report.")
    Jobs(workbench).add([upload], intake.Filing(language="en"), case="A")
    time.sleep(600)
"""


def settled(workbench, case="A"):
    for _ in range(2400):
        jobs = Board(workbench.cases).all(workbench.cases.get(case))
        if all(job.finished for job in jobs):
            return jobs
        time.sleep(0.05)
    raise AssertionError(f"jobs did not end: {jobs}")


@pytest.fixture
def modelless(no_models, monkeypatch):
    monkeypatch.setenv("WORKBENCH_SERVER_WORKER_SILENCE_SECONDS", "2")
    with Workbench() as workbench:
        yield workbench


@pytest.mark.models
def test_a_batch_is_read_then_embedded_and_a_bad_file_fails_alone(workbench):
    with Runner(workbench):
        Jobs(workbench).add([Upload(file_name="empty.pdf", data=b""), TERMS], Filing(language="en"), case="A")
        empty, terms, embedding = settled(workbench)
    assert (empty.state, "It is empty" in empty.error) == ("failed", True)
    assert (terms.state, embedding.kind, embedding.state) == ("completed", "embed", "completed")
    assert workbench.indexes.is_embedded(terms.outcome.id)


def test_a_job_survives_kill_9(modelless):
    with subprocess.Popen([sys.executable, "-c", HANGING_PROCESS], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "reading\n"
        finally:
            process.kill()
    [job] = Board(modelless.cases).all(modelless.cases.get("A"))
    assert (job.state, job.stage, job.done, job.total) == ("running", "Reading page 1", 1, 80)
    assert tally(modelless.database) == {"running": 1}
    with Runner(modelless):
        added, embedding = settled(modelless)
    assert (added.state, added.attempts) == ("completed", 2)
    assert modelless.read(added.outcome.id).text == "The supplier shall report."
    assert (embedding.state, "absent-model" in embedding.error) == ("failed", True)


def test_a_running_job_stops_when_cancelled(modelless, monkeypatch):
    started, stopped = threading.Event(), threading.Event()

    def endless(data, name, limits, progress, language):
        try:
            for page in range(6000):
                progress("Reading", page, 6000)
                started.set()
                time.sleep(0.01)
        finally:
            stopped.set()

    monkeypatch.setattr("workbench.library.intake.read_file", endless)
    with Runner(modelless):
        jobs = Jobs(modelless)
        [job] = jobs.add([TERMS], Filing(), case="A")
        assert started.wait(60)
        jobs.board.cancel(job.id)
        assert stopped.wait(30)
    assert (jobs.board.get(job.id).state, jobs.board.upload(job), modelless.documents(case="A")) == (
        "cancelled",
        b"",
        [],
    )


@contextmanager
def taking_no_jobs(workbench):
    server = workbench.settings.server.model_copy(update={"takes_jobs": False})
    with Workbench(settings=workbench.settings.model_copy(update={"server": server})) as front, Runner(front):
        yield front


def queued(workbench, count, **options):
    with taking_no_jobs(workbench) as front:
        return [Jobs(front).submit(JobKind.CLAIMS, "Claims", case="A", **options) for _ in range(count)]


def test_a_job_that_cannot_be_queued_is_not_posted(modelless, monkeypatch):
    enqueue = DBOSClient.enqueue_in_transaction
    monkeypatch.setattr(DBOSClient, "enqueue_in_transaction", lambda *job: enqueue(*job) and 1 / 0)
    with Runner(modelless):
        with pytest.raises(ZeroDivisionError):
            Jobs(modelless).add([TERMS], Filing(), case="A")
        assert (DBOS.list_workflows(), settled(modelless)) == ([], [])


def test_a_waiting_job_that_is_cancelled_never_starts_and_its_key_is_refunded_once(modelless):
    keys, board = Keys(modelless.database), Board(modelless.cases)
    key, _ = keys.create("agent", "default")
    first, _ = queued(modelless, 2, charged_key=key.id)
    for _ in range(2):
        keys.charge(key)
        board.cancel(first.id)
    assert tally(modelless.database) == {"cancelled": 1, "queued": 1}
    with Runner(modelless):
        DBOS.retrieve_workflow(first.id).get_result()
        assert [(job.state, job.attempts) for job in settled(modelless)] == [("cancelled", 0), ("completed", 1)]
    assert keys.all()[0].uses == 1


def test_the_jobs_of_the_first_release_keep_their_endings_and_the_unfinished_run(modelless):
    old, board = queued(modelless, 5), Board(modelless.cases)
    states = ["completed", "failed", "cancelled", "running", "queued"]
    with modelless.database.write() as connection:
        connection.exec_driver_sql("ALTER TABLE jobs RENAME ending TO state")
        for job, state in zip(old, states, strict=True):
            connection.exec_driver_sql(f"UPDATE jobs SET state = '{state}' WHERE id = '{job.id}'")
        with Operations.context(MigrationContext.configure(connection)):
            import_module("workbench.store.migrations.versions.0006_job_endings").upgrade()
    assert [board.get(job.id).state for job in old] == [*states[:3], "queued", "queued"]
    with Runner(modelless):
        ended = [(job.state, job.attempts) for job in settled(modelless)]
    assert ended == [("completed", 0), ("failed", 0), ("cancelled", 0), ("completed", 1), ("completed", 1)]


def test_a_job_that_keeps_killing_its_process_is_given_up(modelless):
    Board(modelless.cases).advance(queued(modelless, 1)[0], attempts=MOST_ATTEMPTS)
    with Runner(modelless):
        [job] = settled(modelless)
    assert (job.state, "stopped 3 times" in job.error) == ("failed", True)


def test_a_job_starts_over_after_a_restart_of_postgresql(postgres, modelless, monkeypatch):
    if not (control := os.environ.get("TEST_POSTGRES_CTL", "").split()):
        pytest.skip("TEST_POSTGRES_CTL is not set, so this server is not the tests' own to restart")
    read_file, lost = intake.read_file, threading.Event()

    def read_while_it_is_down(data, name, limits, progress, language):
        if not lost.is_set():
            try:
                subprocess.run([*control, "stop"], check=True)
                progress("Reading page 1", 1, 2)
            finally:
                lost.set()
        return read_file(data, name, limits, progress, language=language)

    monkeypatch.setattr(intake, "read_file", read_while_it_is_down)
    with Runner(modelless):
        Jobs(modelless).add([TERMS], Filing(language="en"), case="A")
        lost.wait(120)
        subprocess.run([*control, "restart"], check=True)
        added, _ = settled(modelless)
    assert (added.state, added.attempts, len(modelless.documents(case="A"))) == ("completed", 2, 1)


def test_a_job_whose_workflow_ended_in_a_fault_goes_back_to_its_queue_at_the_next_start(modelless, monkeypatch):
    with monkeypatch.context() as broken, Runner(modelless):
        broken.setattr(Jobs, "run", lambda jobs, job_id: 1 / 0)
        [job] = Jobs(modelless).add([TERMS], Filing(language="en"), case="A")
        with pytest.raises(ZeroDivisionError):
            DBOS.retrieve_workflow(job.id).get_result()
    with taking_no_jobs(modelless):
        again = DBOS.get_workflow_status(job.id)
        assert (again.status, again.queue_name) == ("ENQUEUED", "reading")
    with Runner(modelless):
        assert settled(modelless)[0].state == "completed"
