"""The commands that run until they are stopped, and the one that fills the demo."""

import os
import signal
import socket
import sys
import threading
from collections.abc import Sequence
from typing import Annotated
from urllib.parse import urlsplit

import typer

from workbench.access.logs import keep_messages_out_of_logs
from workbench.cli.terminal import AsJson, Home, complain, progress_bar, say, say_json
from workbench.demo import cross_check, fill
from workbench.engine import DEFAULT_TENANT, Workbench
from workbench.errors import WorkbenchError
from workbench.library.actors import acting, actor
from workbench.network import is_loopback
from workbench.settings import Settings
from workbench.site import SITE

LOOPBACK = "127.0.0.1"
USUAL_PORTS = range(8501, 8521)


def serve(
    home: Home = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: 8501, or the next that is free.")] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Beyond this machine, it needs a login.")
    ] = LOOPBACK,
    without_login: Annotated[
        bool,
        typer.Option("--without-login", help="Ask for no token, for a shared demo. Anyone can then read it all."),
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
) -> None:
    """Open the app, and offer the REST routes on the same port."""
    from streamlit.web import cli as streamlit

    with Workbench(home) as workbench:  # A home that cannot be opened is told here, not on a blank page.
        if not (without_login or workbench.settings.server.without_login):
            _refuse_open_doors(host, workbench.settings)
    port = _free_port(host, [port] if port else USUAL_PORTS)
    os.environ["WORKBENCH_HOME"] = str(workbench.home)
    if without_login:
        os.environ["WORKBENCH_SERVER_WITHOUT_LOGIN"] = "true"
    os.environ.setdefault("WORKBENCH_SERVER_URL", f"http://{LOOPBACK if host == LOOPBACK else 'localhost'}:{port}")
    options = {
        "server.address": host,
        "server.port": port,
        "server.maxUploadSize": -(-workbench.settings.reading.max_bytes // 1024**2),
        "server.headless": not (browser and sys.stdout.isatty()),
    }
    flags = [f"--{name}={value}" for name, value in options.items()]
    if is_loopback(host):  # A web page elsewhere must not get in by pointing its own name at this machine.
        public = urlsplit(os.environ["WORKBENCH_SERVER_URL"]).hostname
        flags += [f"--server.allowedHosts={name}" for name in (host, "localhost", public)]
    streamlit.main(["run", str(SITE / "app.py"), *flags], prog_name="workbench")


def worker(
    home: Home = None,
    metrics_port: Annotated[int | None, typer.Option(min=1, max=65535, help="Offer Prometheus metrics here.")] = None,
    metrics_host: Annotated[str, typer.Option(help="The address on which to offer them.")] = LOOPBACK,
) -> None:
    """Take jobs from the database's queues, until stopped."""
    from prometheus_client import start_http_server

    from workbench.jobs.runner import Runner

    if metrics_port:
        start_http_server(_free_port(metrics_host, [metrics_port]), metrics_host)
    stopped = threading.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: stopped.set())
    os.environ["WORKBENCH_SERVER_TAKES_JOBS"] = "true"
    keep_messages_out_of_logs()
    with Workbench(home) as workbench, Runner(workbench):
        say("Taking jobs. Ctrl-C stops this worker, and another then takes over its work.")
        while not stopped.wait(1):  # On Windows, a wait without a time-out cannot be interrupted.
            pass


def mcp(
    tenant: Annotated[str, typer.Option(help="Whose cases the agent sees.")] = DEFAULT_TENANT, home: Home = None
) -> None:
    """Offer the checks to an agent, as MCP tools on standard input and output."""
    from workbench.mcp.server import create_server

    keep_messages_out_of_logs()
    with Workbench(home, tenant=tenant) as workbench, acting(f"An agent, through MCP. {actor()}"):
        create_server(workbench).run()


def demo(home: Home = None, as_json: AsJson = False) -> None:
    """Fill the case "demo" with a fictional bank's documents and sample graphs."""
    with Workbench(home) as workbench, progress_bar() as progress:
        case = fill(workbench)
        awaited = cross_check(workbench, progress)
        results = workbench.results.all(case)
    if as_json:
        say_json(results)
    else:
        say(f"The case “{case.name}” is ready, with {len(results)} checks. Run “workbench” to open it.")
    if awaited:
        complain(awaited)


def _refuse_open_doors(host: str, settings: Settings) -> None:
    """Behind a proxy the app listens on loopback, and only its public address tells that others reach it."""
    for field, name in (("--host", host), ("WORKBENCH_SERVER_URL", urlsplit(settings.server.url).hostname or "")):
        if not (settings.login.metadata_url or is_loopback(name)):
            raise WorkbenchError(
                f"{field}: at “{name}”, other people reach the app. Set up a login (WORKBENCH_LOGIN_METADATA_URL), "
                "or let anyone read every document with --without-login."
            )


def _free_port(host: str, ports: Sequence[int]) -> int:
    """Chosen here rather than by Streamlit, so that review links name it."""
    for port in ports:
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
        except OSError as error:
            cause = error.strerror
        else:
            return port
    raise WorkbenchError(f"port: {host} cannot listen on {ports[0]} ({cause}). Choose another port or address.")
