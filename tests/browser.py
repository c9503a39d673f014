"""The real app on a free loopback port, and Chromium to look at it.

with served(home) as app, chromium() as browser, visit(browser, app) as visitor:
    visitor.open("review", case="demo")
    expect(visitor.page.get_by_role("heading", name="Review")).to_be_visible()
    assert visitor.outside_requests == []
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx
from playwright.sync_api import expect, sync_playwright

from workbench.ui.token import CHALLENGE_PATH, Token

# Only a failing test waits this long, and a busy machine may need it.
PATIENCE_SECONDS = 60
# For a job in which the models load and read.
JUDGING_MS = 600_000
LOOPBACK = "127.0.0.1"
_AT_REST = "document.getAnimations().every(a => a.playState != 'running' || a.effect.getTiming().iterations > 1)"


@dataclass
class App:
    url: str
    process: subprocess.Popen
    access: Token | None = None

    @property
    def port(self):
        return urlsplit(self.url).port

    @property
    def token(self):
        return self.access and self.access.value


@contextmanager
def served(home, port=0, **environment):
    """`workbench serve` on that home. It downloads no model unless the environment says otherwise."""
    with running(["workbench.cli", "serve", f"--home={home}", "--no-browser", "--port"], port, **environment) as app:
        app.access = Token(Path(home), app.port) if Path(home, "token").exists() else None
        yield app


@contextmanager
def running(module, port=0, **environment):
    """A Streamlit server: a module with its arguments, the last of which takes the port."""
    with socket.create_server((LOOPBACK, port)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", *module, str(port)]
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("WORKBENCH_")}
    with tempfile.TemporaryFile("w+") as log:
        variables = inherited | {"WORKBENCH_MODELS_OFFLINE": "true"} | environment
        app = App(f"http://{LOOPBACK}:{port}", subprocess.Popen(command, env=variables, stdout=log, stderr=log))
        try:
            _wait_until_up(app)
            yield app
        finally:
            app.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                app.process.wait(10)
            app.process.kill()
            app.process.wait()
            log.seek(0)
            print(log.read())


def watched(folder):
    """The variables under which a process's calls beyond loopback are stopped, and the file that lists them."""
    (calls := folder / "calls").touch()
    # A proxy on loopback would carry a call out unseen.
    variables = {name: "" for name in os.environ if name.lower().endswith("_proxy")} | {"OUTSIDE_CALLS": str(calls)}
    here = Path(__file__).parent
    return variables | {"PYTHONPATH": os.pathsep.join(map(str, (here / "watched", here.parent)))}, calls


def _wait_until_up(app):
    deadline = time.monotonic() + 120
    while app.process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if httpx.get(f"{app.url}/_stcore/health", trust_env=False).is_success:
                return
        time.sleep(0.2)
    raise AssertionError("The app did not start. Its log is in the captured output.")


@contextmanager
def chromium():
    """The Chromium on PATH, or else Playwright's own."""
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


class Visitor:
    """One tab, with every address that it asked for and every script error that it met."""

    def __init__(self, page, url):
        self.page, self.url = page, url
        self.requests, self.errors = [], []
        page.context.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", lambda websocket: self.requests.append(websocket.url))
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    @property
    def outside_requests(self):
        ours = urlsplit(self.url).netloc
        return [url for url in self.requests if urlsplit(url).netloc not in ("", ours)]

    @property
    def parameters(self):
        return dict(parse_qsl(urlsplit(self.page.url).query, keep_blank_values=True))

    def open(self, page="", **parameters):
        self.page.goto(f"{self.url}/{page}?{urlencode(parameters)}")
        self.settle()

    def settle(self):
        """Waits until a page is drawn and its script has stopped."""
        expect(self.page.get_by_role("heading", level=1)).to_be_visible()
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)

    def option(self, label, name):
        """Opens a list to choose from, and opens it again if a rerun or an unfolding section has closed it."""
        option = self.page.get_by_role("option", name=name)
        for _ in range(PATIENCE_SECONDS // 2):
            self.page.wait_for_function(_AT_REST)
            self.page.get_by_role("combobox", name=label).click()
            with suppress(AssertionError):
                expect(option).to_be_visible(timeout=2000)
                break
        return option

    def box(self, node_id):
        return self.page.locator(f".box[data-id='{node_id}']")

    def click_node(self, node_id):
        self.box(node_id).click()


@contextmanager
def visit(browser, app, color_scheme="light"):
    """In a browser that has opened the printed link before."""
    context = browser.new_context(viewport={"width": 1440, "height": 900}, color_scheme=color_scheme)
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    try:
        if app.token:
            with context.new_page() as first, first.expect_request(f"{app.url}{CHALLENGE_PATH}"):
                first.route("**/static/**", lambda route: route.abort())  # The key is stored without the app's files.
                first.goto(f"{app.url}/?token={app.token}")
        yield Visitor(context.new_page(), app.url)
    finally:
        context.close()
