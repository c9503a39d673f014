"""The token that stands in for a login, against the running app."""

import sys
import time
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect
from websockets import InvalidStatus
from websockets.sync.client import connect

from tests.browser import PATIENCE_SECONDS, chromium, running, served, visit
from tests.graphs import citing
from workbench.engine.links import review_url


def client_of(app):
    return httpx.Client(base_url=app.url, trust_env=False, follow_redirects=True)


def test_the_printed_link_lets_in_and_its_cookie_outlasts_a_restart(tmp_path, capsys):
    with served(tmp_path) as app, client_of(app) as client:
        for path in ("/", "/review?case=A", "/?token=wrong", "/?token=", "/?token=é", "/media/x.pdf"):
            refusal = client.get(path)
            assert refusal.status_code == 401 and str(tmp_path / "token") in refusal.text
            assert app.token not in refusal.text
        assert [client.get(path).status_code for path in ("/healthz", "/docs", "/v1/cases")] == [200, 200, 401]
        with pytest.raises(InvalidStatus, match="403"):
            connect(f"{app.url.replace('http', 'ws')}/_stcore/stream", origin=app.url, proxy=None)
        assert client.get(f"/review?case=A&token={app.token}").status_code == 200
    assert f"{app.url}/?token={app.token}" in capsys.readouterr().out
    assert (tmp_path / "token").stat().st_mode & 0o077 == 0

    with served(tmp_path) as again, client_of(again) as later:
        later.cookies = client.cookies
        assert later.get("/review").status_code == 200
        assert later.get(f"{again.url.replace('127.0.0.1', 'localhost')}/review").status_code == 200


def test_the_cookie_which_every_port_is_sent_opens_no_session_and_tells_no_secret(tmp_path):
    with served(tmp_path) as app, client_of(app) as client:
        client.get(f"/?token={app.token}")
        [(name, cookie)] = [each for each in client.cookies.items() if each[0].startswith("workbench")]
        stream, options = f"{app.url.replace('http', 'ws')}/_stcore/stream", {"origin": app.url, "proxy": None}
        for protocols in (None, ["streamlit", "none"], ["streamlit", "none", cookie]):
            with pytest.raises(InvalidStatus, match="403"):
                connect(stream, subprotocols=protocols, additional_headers={"Cookie": f"{name}={cookie}"}, **options)
        pages = [client.get(path, headers={"Accept": "text/html"}) for path in ("/", "/?token=", f"/?token={cookie}")]
        assert [page.status_code for page in pages] == [200, 401, 401]
        assert not any(secret in page.text for page in pages for secret in (app.token, app.access.key))
        with connect(stream, subprotocols=["streamlit", "none", app.access.key], **options) as session:
            assert session.subprotocol == "streamlit"


def test_a_shared_demo_needs_no_token(tmp_path):
    start = ["workbench.cli", "serve", f"--home={tmp_path}", "--no-browser", "--without-login", "--port"]
    with running(start) as app, client_of(app) as client:
        assert client.get("/").status_code == 200


def test_streamlit_run_opens_a_link_that_works_once(tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser.py"
    browser.write_text(f"import sys, pathlib; pathlib.Path({str(opened)!r}).write_text(sys.argv[1])")
    start = ["streamlit", "run", str(Path(__file__).parents[2] / "app.py"), "--server.headless=false", "--server.port"]
    with running(start, WORKBENCH_HOME=str(tmp_path), BROWSER=f"{sys.executable} {browser} %s") as app:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (opened.exists() and opened.read_text()) and time.monotonic() < deadline:
            time.sleep(0.1)
        with client_of(app) as owner, client_of(app) as onlooker:
            assert [client.get(opened.read_text()).status_code for client in (owner, onlooker)] == [200, 401]


@pytest.mark.browser
@pytest.mark.sqlite
@pytest.mark.parametrize("keeps_cookie", [False, True])
def test_a_review_link_opens_once_the_token_is_pasted(workbench, act, keeps_cookie):
    link = httpx.URL(review_url(workbench, workbench.validate(citing(), case="A").id))
    with served(workbench.home) as app, chromium() as browser, visit(browser, app) as visitor:
        visitor.page.goto(f"{app.url}/healthz")
        visitor.page.evaluate("localStorage.clear()")
        if not keeps_cookie:
            visitor.page.context.clear_cookies()
        visitor.page.goto(str(link.copy_with(port=httpx.URL(app.url).port)))
        visitor.page.get_by_label("Token").fill(app.token)
        visitor.page.get_by_role("button", name="Open").click()
        expect(visitor.page.get_by_text("We must report.").first).to_be_visible()
        assert "token" not in visitor.parameters
        visitor.page.reload()
        expect(visitor.page.get_by_text("We must report.").first).to_be_visible()
