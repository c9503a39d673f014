"""What a click in Review costs, beside a rerun of an empty Streamlit page: `python -m benchmarks.pages --act DORA.pdf`.

Chromium makes the clicks. The cost is the server's CPU time, less what the server spends in as long when idle.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import psutil
from playwright.sync_api import expect

from benchmarks.graphs import graph, real_quotes
from tests.browser import App, Visitor, chromium, running, served, visit
from workbench import Workbench, demo

CLICKS = 12
IDLE_SECONDS = 5
EMPTY_PAGE = """
import streamlit as st

st.title("Empty")
st.session_state["runs"] = st.session_state.get("runs", 0) + 1
st.button(f"Run {st.session_state['runs']}", key="again")
"""


def cpu_seconds(app: App) -> float:
    return float(sum(psutil.Process(app.process.pid).cpu_times()[:2]))


def cost(app: App, click: Callable[[str], None], targets: Sequence[str]) -> float:
    """In milliseconds a click."""
    before = cpu_seconds(app)
    time.sleep(IDLE_SECONDS)
    idle = (cpu_seconds(app) - before) / IDLE_SECONDS
    before, started = cpu_seconds(app), time.monotonic()
    for target in targets:
        click(target)
    return 1000 * (cpu_seconds(app) - before - idle * (time.monotonic() - started)) / len(targets)


def empty_page(visitor: Visitor, app: App) -> float:
    def click(run: str) -> None:
        visitor.page.get_by_role("button", name=f"Run {run}", exact=True).click()
        expect(visitor.page.get_by_role("button", name=f"Run {int(run) + 1}")).to_be_visible()
        visitor.settle()

    visitor.open()
    click("1")
    return cost(app, click, [str(run) for run in range(2, 2 + 2 * CLICKS)])


def review(visitor: Visitor, app: App, nodes: Sequence[str]) -> float:
    def click(node_id: str) -> None:
        visitor.click_node(node_id)
        expect(visitor.box(node_id)).to_have_attribute("aria-current", "true")
        visitor.settle()

    return cost(app, click, nodes)


def main() -> None:
    parser = argparse.ArgumentParser(description="What a click in Review costs.")
    parser.add_argument("--act", type=Path, required=True, help="DORA, as a PDF")
    act, costs = parser.parse_args().act, {}
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        home, script = Path(folder, "home"), Path(folder, "empty.py")
        with Workbench(home) as workbench:
            sample = workbench.validate(demo.samples()[0].graph, case=demo.fill(workbench).name)
            reading = workbench.read(workbench.add(act, "eu-regulations", "DORA", "en", case="large").id)
            workbench.validate(graph(real_quotes(reading), 100) | {"question": "What must we do?"}, case="large")
        script.write_text(EMPTY_PAGE)
        # Run from a checkout, the empty page would take this app's settings, so Streamlit's default is named.
        flags = ["--server.headless=true", "--runner.postScriptGC=true", "--server.port"]
        with running(["streamlit", "run", str(script), *flags]) as app, visit(browser, app) as visitor:
            costs["an empty Streamlit page"] = empty_page(visitor, app)
        with served(home) as app, visit(browser, app) as visitor:
            visitor.open("review", case=demo.CASE, result=sample.id)
            costs["a node of a 16-node graph"] = review(visitor, app, ["C2", "C3", "C4", "C1"] * (CLICKS // 4))
            visitor.open("review", case="large")
            nodes = visitor.page.locator(".box.conclusion").evaluate_all("all => all.map(box => box.dataset.id)")
            nodes = (nodes[1:] * CLICKS)[:CLICKS]
            costs["of 100 nodes, drawing a PDF page"] = review(visitor, app, nodes)
            costs["the same nodes again"] = review(visitor, app, nodes)
            memory = psutil.Process(app.process.pid).memory_info().rss
    for name, milliseconds in costs.items():
        print(f"{name:34}{milliseconds:6.0f} CPU ms {milliseconds / costs['an empty Streamlit page']:5.1f} times")
    print(f"limit: 3 times; the server's memory at the end: {memory / 1024**2:.0f} MB")


if __name__ == "__main__":
    main()
