"""The commands that open the app and fill its demo."""

import os
import sys
from typing import Annotated

import typer

from workbench.cli.terminal import AsJson, Home, say, say_json
from workbench.demo import fill
from workbench.engine import Workbench
from workbench.site import SITE

LOOPBACK = "127.0.0.1"


def serve(
    home: Home = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: 8501, or the next that is free.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
) -> None:
    """Open the app."""
    from streamlit.web import cli as streamlit

    with Workbench(home) as workbench:  # A home that cannot be opened is told here, not on a blank page.
        os.environ["WORKBENCH_HOME"] = str(workbench.home)
    options = [f"--server.address={LOOPBACK}", *([f"--server.port={port}"] if port else [])]
    if not browser or not sys.stdout.isatty():
        options.append("--server.headless=true")
    streamlit.main(["run", str(SITE / "app.py"), *options], prog_name="workbench")


def demo(home: Home = None, as_json: AsJson = False) -> None:
    """Fill the case "demo" with a fictional bank's documents and sample graphs."""
    with Workbench(home) as workbench:
        case = fill(workbench)
        results = workbench.results.all(case)
    if as_json:
        say_json(results)
    else:
        say(f"The case “{case.name}” is ready, with {len(results)} checks. Run “workbench” to open it.")
