"""What `workbench serve` refuses, and what it keeps out of the log."""

import logging
import os

import httpx
import pytest
from streamlit import config, error_util
from streamlit.web import cli

from tests.browser import served
from tests.ui.test_login import login_at
from workbench import WorkbenchError
from workbench.access.logs import keep_messages_out_of_logs
from workbench.cli.serving import serve

SECRET = "the words of a document"


@pytest.fixture
def flags(monkeypatch):
    """Those with which Streamlit would have been started."""
    given, factory = [], logging.getLogRecordFactory()
    monkeypatch.setattr(cli, "main", lambda arguments, prog_name: given.extend(arguments))
    monkeypatch.setattr(os, "environ", dict(os.environ))
    yield given
    logging.setLogRecordFactory(factory)


@pytest.mark.parametrize(
    ("host", "url", "field"),
    [("0.0.0.0", "http://localhost", "--host"), ("127.0.0.1", "https://app.example.org", "WORKBENCH_SERVER_URL")],
)
def test_an_app_that_others_can_reach_needs_a_login(flags, host, url, field):
    os.environ["WORKBENCH_SERVER_URL"] = url
    with pytest.raises(WorkbenchError, match=f"{field}: .* --without-login"):
        serve(host=host)
    assert not flags
    serve(without_login=True)
    assert flags


def test_streamlits_own_metrics_are_behind_the_login(tmp_path):
    with served(tmp_path, **login_at(1)) as app:
        assert httpx.get(f"{app.url}/_stcore/metrics", trust_env=False).status_code == 401


def test_a_fault_on_a_page_is_logged_without_its_message(flags, monkeypatch, caplog, capsys):
    keep_messages_out_of_logs()
    assert config.get_option("logger.enableRich") is False
    monkeypatch.setattr(error_util, "_LOGGER", logging.getLogger("page"))
    with pytest.raises(ValueError) as caught:
        raise ValueError(SECRET) from KeyError(SECRET)
    error_util._log_uncaught_app_exception(caught.value)
    logged = caplog.text + "".join(capsys.readouterr())
    assert [words in logged for words in ("ValueError", "KeyError", "test_serving.py", SECRET)] == [True] * 3 + [False]
