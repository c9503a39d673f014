"""Every entry of a history names who made it, through whichever door."""

import getpass

import pytest
from starlette.testclient import TestClient

from tests.graphs import ACT, citing
from tests.ui.pages import finish_jobs
from workbench.access.keys import Keys
from workbench.api.app import create_api
from workbench.jobs.runner import Runner
from workbench.library.actors import acting

pytestmark = pytest.mark.usefixtures("no_models")


def actors(workbench, case):
    return {entry.event: entry.actor for entry in workbench.cases.history(workbench.cases.get(case))}


def test_a_program_is_named_by_its_account_unless_it_names_someone(workbench, add_text):
    with acting(None):
        act = add_text(ACT, "ACT.md", source_id="law", case="acme")
    with acting("Reviewer A"):
        workbench.validate(citing(), case="acme")
        workbench.upkeep.restrict(act)
        workbench.remove(act.id)
    account = f"Computer account “{getpass.getuser()}”"
    assert actors(workbench, "acme") == dict.fromkeys(("case_started", "document_added"), account) | dict.fromkeys(
        ("result_kept", "restriction_set", "words_blanked", "document_removed"), "Reviewer A"
    )


def test_a_key_is_named_also_in_the_work_that_a_job_does_for_it(workbench):
    _, secret = Keys(workbench.database).create("intake", "default")
    with Runner(workbench):
        client = TestClient(create_api(lambda: workbench), headers={"x-api-key": secret})
        form = {"source_id": "law", "language": "en", "case": "acme"}
        assert client.post("/v1/documents", files={"file": ("ACT.md", ACT.encode())}, data=form).is_success
        finish_jobs(workbench, "acme")
        assert client.post("/v1/validate", json={"graph": citing(), "case": "acme"}).is_success
    assert actors(workbench, "acme") == dict.fromkeys(
        ("case_started", "document_added", "result_kept"), "API key “intake”"
    )
