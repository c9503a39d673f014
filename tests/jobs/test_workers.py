"""Several `workbench worker` processes on one PostgreSQL database."""

import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from tests.crosscheck.test_checker import CONTRACT, REPORT
from tests.jobs.test_runner import settled
from workbench import Workbench
from workbench.jobs.board import JobKind
from workbench.jobs.runner import Jobs, Runner
from workbench.results.crosscheck import CrossCheck


@contextmanager
def worker():
    command = [sys.executable, "-u", "-m", "workbench.cli", "worker"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline().startswith("Taking jobs")
            yield process
        finally:
            process.kill()


def stated(check):
    return [(finding.kind, finding.a.quote, finding.b.quote) for finding in check.findings]


@pytest.mark.models
def test_a_killed_workers_cross_check_is_finished_once_by_the_other(postgres, monkeypatch, tmp_path):
    bundle = [tmp_path / "contract.md", tmp_path / "report.md"]
    for path, text in zip(bundle, (CONTRACT, REPORT), strict=True):
        path.write_text(text, encoding="utf-8")
    monkeypatch.setenv("WORKBENCH_DATABASE_URL", postgres)
    monkeypatch.setenv("WORKBENCH_SERVER_TAKES_JOBS", "false")
    with Workbench() as workbench, Runner(workbench), worker() as first:
        ids, jobs = [workbench.add(path, case="A").id for path in bundle], Jobs(workbench)
        job = jobs.submit(JobKind.CROSS_CHECK, "All", case="A", document_ids=ids)
        while jobs.board.get(job.id).state == "queued":
            assert first.poll() is None
            time.sleep(0.1)
        with worker():
            while (job := jobs.board.get(job.id)).stage in ("Waiting", "Starting") and not job.finished:
                time.sleep(0.1)
            first.kill()
            assert job.state == "running"
            [job] = settled(workbench)

        assert (job.state, job.attempts) == ("completed", 2)
        [kept] = workbench.results.all(workbench.cases.get("A"))
        undisturbed = workbench.for_tenant("other")
        again = undisturbed.cross_check([undisturbed.add(path).id for path in bundle])
        assert stated(workbench.results.body(kept, CrossCheck)) == stated(again) != []
