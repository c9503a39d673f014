import json

import pytest

from tests.ui.pages import graph, open_page, press
from workbench.graph.editing import rows_of
from workbench.results.graph import Report

pytestmark = pytest.mark.usefixtures("on_one_page")


@pytest.fixture
def report(workbench, add):
    add("terms.md", "1. The fee is due within thirty days.\n\n2. Either party may leave.")
    return workbench.validate(graph("The fee is due within sixty days."), case="acme")


def reopened(workbench, report, clause, conclusion):
    """The table after a reload, with these cells changed before it. Only a browser can type into it."""
    rows = [row.model_dump() | cells for row, cells in zip(rows_of(report.graph), (clause, conclusion), strict=True)]
    workbench.cases.keep_draft(workbench.cases.get("acme"), f"review.table.{report.id}.rows.", json.dumps(rows))
    return open_page("review", case="acme", result=report.id, view="edit")


def test_an_edit_is_checked_as_a_revision(workbench, report):
    app = press(reopened(workbench, report, {"text": "The fee is due within thirty days."}, {}), "Check the changes")
    revision = workbench.results.get(app.query_params["result"])
    assert revision.revises == report.id
    assert workbench.results.body(revision, Report).nodes[0].status == "bound"


def test_a_fault_names_the_step_and_keeps_the_edits(workbench, report):
    assert "C1" in press(reopened(workbench, report, {}, {"id": "C1"}), "Check the changes").error[0].value
    again = open_page("review", case="acme", result=report.id, view="edit")
    assert list(again.dataframe[0].value["id"]) == ["C1", "C1"]


def test_an_unchanged_table_makes_no_revision(workbench, report):
    press(open_page("review", case="acme", result=report.id, view="edit"), "Check the changes")
    assert len(workbench.results.all(workbench.cases.get("acme"))) == 1
