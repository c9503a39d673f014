import json

import pytest

from tests.checklists.test_suppliers import zipped
from tests.ui.compared import Compared
from tests.ui.pages import AWKWARD, components, field, finish_jobs, marked, open_page, press, words
from workbench.jobs.board import Board

DECISIONS = {"Met", "Partly", "Gap", "Not applicable"}


@pytest.fixture
def compared(workbench):
    return Compared(workbench)


def page(**parameters):
    return open_page("checklists", case="acme", **parameters)


def suppliers(app):
    return [name.strip() for name in json.loads(app.get("plotly_chart")[0].proto.spec)["layout"]["yaxis"]["ticktext"]]


def test_it_opens_at_the_worst_suppliers_worst_cell_and_the_arrows_move_on(compared):
    app = page(result=compared.checklist().id)
    assert (suppliers(app), marked(app, "quoted")) == (["contract", "audit"], ["45 days"])
    assert components(app, "cards")[0]["cards"][0]["text"] == AWKWARD
    assert marked(press(app, "Better supplier"), "quoted") == ["20 days"]
    assert suppliers(page(show="worst")) == ["contract"]


def test_a_finding_of_her_own_starts_in_the_open_suppliers_document(compared, on_one_page):
    checklist = compared.checklist()
    app = press(page(result=checklist.id), "Write a finding")
    assert app.query_params["document"] == checklist.rows[1].cells[0].document_id


def test_the_likeliest_clause_stands_above_the_decision_and_another_joins_it_once_picked(compared):
    def above_the_decision(app):
        drawn = [each.value for each in app.markdown]
        end = next(at for at, said in enumerate(drawn) if "**DECISION**" in said)
        return [role for role in ("Quoted", "Also likely") if any(role in said for said in drawn[:end])]

    row = compared.checklist().rows[1]
    cell = row.cells[0].model_copy(update={"candidates": (compared.side("contract", AWKWARD),)})
    app = page(result=compared.checklist(rows=[row.model_copy(update={"cells": (cell, row.cells[1])})]).id)
    assert "Also likely" in words(app)
    assert above_the_decision(app) == ["Quoted"]
    assert above_the_decision(field(app.radio, "The clause").set_value("2").run()) == ["Quoted", "Also likely"]


def test_a_decision_takes_the_picked_clause_and_keeps_her_on_that_cell(workbench, compared):
    app = page(result=compared.checklist().id)
    assert {button.label for button in app.button} >= DECISIONS
    field(app.text_input, "Your name").set_value("Reviewer A").run()
    press(app, "Met")
    assert "Say why you accept it" in words(app), "The clause that is picked at first is the conflict."
    field(app.text_area, "Note").set_value("Finance has agreed to 45 days.").run()
    press(app, "Met")
    [example] = workbench.examples.of("Straße 😀 invoices must be paid within 30 days.")
    assert (example.lesson, example.text) == ("meets it", "Invoices shall be paid within 45 days.")
    assert marked(app, "quoted")[0] == "45 days" and "**Met** by Reviewer A" in words(app)


def test_a_run_of_the_first_release_keeps_its_decision_on_the_whole_row(workbench, compared):
    old = compared.checklist(decided_by_row=True)
    item = workbench.reviews.of_result(old.id)["payment"]
    workbench.reviews.decide("acme", item.id, "reject", "Reviewer A", seen=item.seen)
    app = page(result=old.id)
    assert "one decision covers all suppliers" in words(app) and "**Not met** by Reviewer A" in words(app)
    case, kept = workbench.cases.get("acme"), workbench.results.get(old.id)
    body, request = old.model_copy(update={"decided_by_row": False}), workbench.results.request(kept)
    new = workbench.results.keep(case, kept.kind, body, title="Again", request=request, revises=old.id)
    assert "Decided earlier for the whole row: **Not met**" in words(page(result=new.id))


def test_a_checklist_is_saved_from_typing_a_spreadsheet_or_a_provision(workbench, compared):
    def saved(app, name):
        field(app.text_input, "Name").set_value(name)
        press(app, "Save the checklist")
        return [rule.text for rule in workbench.checklists.find(name).rules]

    page(view="saved", new="list").text_area[0].set_value(
        "Security\nDoors must be locked.\n\n Logs must be kept. "
    ).run()
    assert saved(page(view="saved", new="list"), "Typed") == ["Doors must be locked.", "Logs must be kept."]

    app = page(view="saved", new="list").radio[0].set_value("A spreadsheet").run()
    app.file_uploader[0].set_value(("broken.xlsx", b"PK\x03\x04 no workbook", "application/zip")).run()
    assert "broken.xlsx" in app.error[0].value.lower()
    app.file_uploader[0].set_value(("controls.csv", b"Ref;Requirement\nA1;Keys must be kept safe.\n", "text/csv")).run()
    assert saved(app, "Sheet") == ["Keys must be kept safe."]
    assert len(workbench.documents(case="acme")) == 3

    app = page(view="saved", new="list").radio[0].set_value("A law or policy").run()
    field(app.selectbox, "Document").select(compared.ids["policy"]).run()
    field(app.selectbox, "Provision").select("cl_2").run()
    assert saved(app, "Policy") == ["Staff must be trained every year."]


def test_a_run_needs_a_supplier_and_says_when_its_models_are_missing(workbench, compared):
    app = page()
    assert "at least one supplier" in press(app, "Run the checklist").error[0].value
    field(app.multiselect, "Or documents").select(compared.ids["contract"])
    press(app, "Run the checklist")
    finish_jobs(workbench, "acme")
    [job] = Board(workbench.cases).all(workbench.cases.get("acme"))
    assert (job.title, job.state) == ("Checking 1 supplier", "failed") and "not on this machine" in job.error


def test_a_folder_of_many_suppliers_contracts_can_be_taken_apart(compared):
    archive = zipped({"Contracts/north.md": "Fees are due.", "Contracts/south.md": "Fees are late."})
    app = page().file_uploader[0].set_value([("all.zip", archive, "application/zip")]).run()
    assert list(app.dataframe[0].value["Supplier"]) == ["Contracts", "Contracts"]
    assert list(field(app.toggle, "Each file").set_value(True).run().dataframe[0].value["Supplier"]) == [
        "north",
        "south",
    ]


def test_a_folder_named_like_an_earlier_supplier_is_another_until_she_says_otherwise(compared, add):
    add("Contracts - terms.md", "Fees are due.")
    archive = zipped({"Contracts/terms.md": "Fees are late."})
    app = page().file_uploader[0].set_value([("all.zip", archive, "application/zip")]).run()
    assert list(app.dataframe[0].value["Supplier"]) == ["Contracts (2)"]
    field(app.toggle, "Folders named like").set_value(True).run()
    assert list(app.dataframe[0].value["Supplier"]) == ["Contracts"]
