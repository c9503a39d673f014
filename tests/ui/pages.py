"""Runs a page without a browser, and reads what it shows."""

import json
import time

from streamlit.testing.v1 import AppTest

from tests.browser import PATIENCE_SECONDS
from workbench.jobs.board import Board

AWKWARD = "Fee $5,000 or $7,500; *net*; a_b_c; ~3~; :red[x]; <b>x</b> href"


def _run(page):
    import runpy

    from workbench.ui import address

    runpy.run_path(str(address.script(page)))


def _draw(function, arguments, keywords):
    function(*arguments, **keywords)


def open_page(page, **parameters):
    """The page's script with these parameters in its URL. Going to another page ends in an exception here."""
    app = AppTest.from_function(_run, args=(page,), default_timeout=PATIENCE_SECONDS)
    app.query_params.update(parameters)
    app.run()
    assert not app.exception
    return app


def draw(function, *arguments, **keywords):
    app = AppTest.from_function(_draw, args=(function, arguments, keywords), default_timeout=PATIENCE_SECONDS).run()
    assert not app.exception
    return app


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def field(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def components(app, name):
    """The data of each of our own components of that name."""
    mounted = [element.proto for element in app.get("bidi_component")]
    return [json.loads(proto.json) for proto in mounted if proto.component_name == f"workbench_{name}"]


def marked(app, marking):
    passages = components(app, "marked")
    runs = [run for passage in passages for run in passage["runs"]]
    runs += [run for passage in passages for row in passage["rows"] for cell in row for run in cell]
    return [run["text"].strip() for run in runs if marking in run["markings"]]


def words(app):
    """All that the page says, in Markdown and in our components."""
    said = [e.value for kind in ("markdown", "caption", "text", "error", "warning", "info") for e in app.get(kind)]
    return "\n".join(said + [element.proto.json for element in app.get("bidi_component")])


def finish_jobs(workbench, case):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not all(job.finished for job in Board(workbench.cases).all(workbench.cases.get(case))):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def graph(quote, reference="terms:cl_1", statement="The fee is due.", question="What is due?"):
    lookup = {"source_id": "documents", "canonical_ref": reference}
    clause = {"id": "C1", "kind": "clause", "canonical_ref": reference, "lookup": lookup, "quote_language": "en"}
    nodes = [
        clause | {"quote": quote},
        {"id": "K1", "kind": "conclusion", "typing": "DET", "statement": statement, "depends_on": ["C1"]},
    ]
    return {"schema": "ansvar.claim-graph.v2", "question": question, "nodes": nodes}


def boxes(app):
    """The words of the marks on each box of the picture, by its node's id, from the top down."""
    [picture] = components(app, "graph")
    return {node["id"]: [mark["words"] for mark in node["marks"]] for node in picture["nodes"]}
