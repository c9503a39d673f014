"""The token that stands in for a login, against the running app."""

import sys
import threading
import time
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect
from websockets import InvalidStatus
from websockets.sync.client import connect

from tests.browser import LOOPBACK, PATIENCE_SECONDS, chromium, running, served, visit
from tests.graphs import citing
from workbench.engine.links import review_url
from workbench.ui.token import CHALLENGE_PATH, Token

EXPORT_THE_KEY = """async () => {
  const resultOf = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await resultOf(indexedDB.open("workbench"));
  const [key] = await resultOf(database.transaction("keys").objectStore("keys").getAll());
  return crypto.subtle.exportKey("raw", key).then(() => "exported", (error) => error.name);
}"""


def client_of(app):
    return httpx.Client(base_url=app.url, trust_env=False, follow_redirects=True)


def session(app, signature):
    stream = f"{app.url.replace('http', 'ws')}/_stcore/stream"
    return connect(stream, subprotocols=["streamlit", "none", signature], origin=app.url, proxy=None)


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
        earlier = client.get(CHALLENGE_PATH).text
    assert f"{app.url}/?token={app.token}" in capsys.readouterr().out
    assert (tmp_path / "token").stat().st_mode & 0o077 == 0

    with served(tmp_path, app.port) as again, client_of(again) as later:
        later.cookies = client.cookies
        challenge = later.get(CHALLENGE_PATH).text
        for signature in (app.access.signed(earlier), Token(tmp_path, app.port + 1).signed(challenge)):
            with pytest.raises(InvalidStatus, match="403"):
                session(again, signature)
        with session(again, app.access.signed(challenge)) as opened:
            assert opened.subprotocol == "streamlit"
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
def test_a_review_link_opens_once_the_token_is_pasted(workbench, act):
    link = httpx.URL(review_url(workbench, workbench.validate(citing(), case="A").id))
    with served(workbench.home) as app, chromium() as browser:
        for lost in ("indexeddb", "indexeddb,cookies"):
            with visit(browser, app) as visitor:
                page = visitor.page
                emptied = {"origin": app.url, "storageTypes": lost}
                page.context.new_cdp_session(page).send("Storage.clearDataForOrigin", emptied)
                page.goto(str(link.copy_with(port=app.port)))
                page.get_by_label("Token").fill(app.token)
                page.get_by_role("button", name="Open").click()
                expect(page.get_by_text("We must report.").first).to_be_visible()
                assert "token" not in visitor.parameters
                page.reload()
                expect(page.get_by_text("We must report.").first).to_be_visible()


@pytest.mark.browser
def test_another_server_on_the_port_cannot_read_the_key_and_an_open_tab_outlasts_the_restart(tmp_path):
    home, site = tmp_path / "home", tmp_path / "site"
    site.mkdir()
    with chromium() as browser, ExitStack() as first_run:
        app = first_run.enter_context(served(home))
        with visit(browser, app) as visitor:
            visitor.open()
            first_run.close()
            with ThreadingHTTPServer((LOOPBACK, app.port), partial(SimpleHTTPRequestHandler, directory=site)) as other:
                threading.Thread(target=other.serve_forever, daemon=True).start()
                with visitor.page.context.new_page() as tab:
                    tab.goto(app.url)
                    assert tab.evaluate(EXPORT_THE_KEY) == "InvalidAccessError"
                    assert app.access.key not in tab.evaluate("JSON.stringify(localStorage) + document.cookie")
                other.shutdown()
            with served(home, app.port):
                expect(visitor.page.get_by_test_id("stApp")).to_have_attribute(
                    "data-test-connection-state", "CONNECTED"
                )
                visitor.page.get_by_role("link", name="Settings").click()
                expect(visitor.page.get_by_role("heading", name="Settings", level=1)).to_be_visible()
