from collections import Counter

import pytest

from tests.ui.compared import Compared
from tests.ui.pages import AWKWARD, components, draw, field, finish_jobs, marked, open_page, press, words
from workbench.jobs.board import Board
from workbench.ui.cards import Tone
from workbench.ui.crosscheck.heat_map import figure
from workbench.ui.crosscheck.sides import show_side


@pytest.fixture
def compared(workbench):
    return Compared(workbench)


def page(**parameters):
    return open_page("cross-check", case="acme", **parameters)


def listed(app):
    return [card["id"] for cards in components(app, "cards") for card in cards["cards"]]


def previewed(app):
    return [card["text"] for card in components(app, "cards")[0]["cards"]]


def test_one_document_is_too_few(workbench, add):
    add("terms.md", "The fee is due.")
    assert "needs two documents" in words(page())


def test_a_missing_model_is_told_before_the_job_and_as_its_failure(workbench, compared):
    app = page()
    assert "Downloads are turned off" in words(app)
    field(app.multiselect, "Documents").set_value([compared.ids["policy"]])
    assert "two documents or more" in press(app, "Cross-check them").error[0].value
    field(app.multiselect, "Documents").select(compared.ids["audit"])
    press(app, "Cross-check them")
    finish_jobs(workbench, "acme")
    assert "Failed" in words(app.run())
    assert "model" in app.error[0].value
    assert "Nothing was compared" in words(page())


def test_pairs_stand_side_by_side_and_are_filtered_by_kind_and_document(compared):
    compared.cross_check()
    app = page()
    assert (listed(app), marked(app, "quoted")) == (["late", "rare"], ["30 days", "45 days"])
    field(app.selectbox, "Between").select(f"{compared.ids['policy']},{compared.ids['audit']}").run()
    assert (listed(app), marked(app, "quoted")) == (["rare"], ["every two years", "every year"])
    assert listed(page(between=compared.ids["contract"])) == ["late"]
    assert listed(page(show="support")) == ["paid"]
    nothing = page(between=f"{compared.ids['audit']},{compared.ids['contract']}")
    assert "No contradiction was found in contract against audit." in nothing.info[0].value
    assert listed(page(show="nonsense", between="nonsense", item="nonsense")) == ["late", "rare"]


def test_pairs_are_grouped_by_subject_and_a_third_document_stands_with_the_two(compared):
    pairs = [
        ("late", ("policy", "30 days"), ("contract", "45 days"), "Payment"),
        ("odd", ("contract", AWKWARD), ("audit", "every two years"), ""),
        ("rare", ("audit", "every two years"), ("policy", "every year"), "Training"),
        ("early", ("contract", "45 days"), ("audit", "20 days"), "payment"),
    ]
    compared.cross_check(findings=[compared.finding(id_, "contradiction", *rest) for id_, *rest in pairs], leads=[])
    app = page()
    cards = components(app, "cards")[0]["cards"]
    assert [(card["id"], card["group"]) for card in cards] == [
        ("late", "Payment · 3 documents"),
        ("early", "Payment · 3 documents"),
        ("rare", "Training · 2 documents"),
        ("odd", "Other points"),
    ]
    assert cards[0]["text"] == "30 days here, 45 days there."
    assert marked(app, "quoted") == ["30 days", "45 days", "20 days"]
    narrowed = page(between=f"{compared.ids['policy']},{compared.ids['contract']}")
    assert (listed(narrowed), marked(narrowed, "quoted")) == (["late"], ["30 days", "45 days", "20 days"])


def test_pairs_are_filtered_by_words_and_by_decision(workbench, compared):
    item = workbench.reviews.of_result(compared.cross_check().id)["late"]
    app = page()
    assert listed(field(app.text_input, "Filter by words").set_value("TRAINED staff").run()) == ["rare"]
    assert "The filters hide 2 pairs" in field(app.text_input, "Filter by words").set_value("zebra").run().info[0].value
    assert listed(press(app, "Clear the filters")) == ["late", "rare"]

    field(app.selectbox, "Decision").select("open").run()
    workbench.reviews.decide("acme", item.id, "reject", "Reviewer A", "Other invoices.", seen=item.seen)
    assert listed(app.run()) == ["late", "rare"], "the open pair stays"
    assert (listed(page(state="open")), listed(page(state="decided"))) == (["rare"], ["late"])


def test_both_sources_open_together(compared):
    compared.cross_check()
    labels = [passage["label"] for passage in components(press(page(), "Open both sources"), "marked")]
    assert {"Text of policy", "Text of contract"} <= set(labels)


def test_a_link_to_a_lead_opens_it_apart_from_the_findings(compared):
    app = page(result=compared.cross_check().id, item="odd")
    assert (listed(app), marked(app, "quoted")) == (["odd"], [AWKWARD, "20 days"])
    assert "Dismiss" not in [button.label for button in app.button]


def test_a_tables_row_shows_its_first_and_its_marked_cells_by_name(compared, add):
    compared.ids["contract"] = add("contract.csv", "id,firm,tier,owner,terms\nV-1,Alder,A,Legal,45 days\n").id
    row = compared.finding("row", "contradiction", ("policy", "30 days"), ("contract", "45 days"))
    app = draw(show_side, row.b, key="side")
    [shown] = components(app, "marked")
    assert "".join(run["text"] for run in shown["runs"]) == "id: V-1\nfirm: Alder\ntier: A\nterms: 45 days\n[…]"
    assert marked(app, "quoted") == ["45 days"]


def test_an_empty_result_says_how_much_was_compared_and_what_was_not(compared):
    compared.cross_check(findings=[], leads=[], not_examined=["The budget left out 7 pairs."])
    app = page()
    assert "No contradiction was found" in app.info[0].value
    assert "9 pairs among 6 statements" in app.info[0].value
    assert "The budget left out 7 pairs." in words(app)


def test_a_dismissed_finding_shows_as_such(workbench, compared):
    item = workbench.reviews.of_result(compared.cross_check().id)["rare"]
    workbench.reviews.decide("acme", item.id, "reject", "Reviewer A", "Other staff.", seen=item.seen)
    late, rare = components(page(), "cards")[0]["cards"]
    assert [badge["words"] for badge in late["badges"]] == ["Possible contradiction"]
    assert [(badge["words"], badge["tone"]) for badge in rare["badges"]] == [("Dismissed", "gray")]


def test_a_restricted_documents_words_leave_the_page(workbench, compared):
    results = compared.cross_check(), compared.checklist()
    workbench.upkeep.restrict(workbench.document(compared.ids["contract"]))
    for result in results:
        said = words(page(result=result.id))
        assert "restricted" in said
        assert "45 days" not in said


def test_the_heat_map_has_each_pair_once_and_names_as_text():
    names = {"a": "<b>x</b>", "b": "contract", "c": "audit"}
    chart = figure(names, Counter({("a", "b"): 2, ("b", "c"): 1}), Tone.RED, None)
    assert [list(row) for row in chart.data[0].z] == [[2, None], [0, 1]]
    assert chart.layout.xaxis.ticktext == ("&lt;b&gt;x&lt;/b&gt;", "contract")
    within = figure(names, Counter({("c", "c"): 3}), Tone.RED, None)
    assert list(within.data[0].z[2]) == [0, 0, 3]


def test_a_checklist_opens_at_its_worst_cell_and_any_other_can_be_linked(compared):
    compared.cross_check()
    checklist = compared.checklist()
    app = page(result=checklist.id)
    [grid] = components(app, "grid")
    assert grid["columns"] == ["Requirement", "contract", "audit"]
    assert [cell["badge"]["words"] for cell in grid["rows"][1]["cells"]] == ["Conflict", "Evidence found"]
    assert marked(app, "quoted") == ["30 days", "45 days"]
    linked = page(result=checklist.id, item="payment", document=compared.ids["audit"])
    assert marked(linked, "quoted") == ["30 days", "20 days"]
    assert listed(page(result=checklist.id, view="cross_check")) == ["late", "rare"]


def test_a_row_with_nothing_found_leads_to_the_clause_that_the_check_may_have_missed(compared):
    app = page(result=compared.checklist().id, item="typed")
    near, none = (cell["quote"] for cell in components(app, "grid")[0]["rows"][0]["cells"])
    assert (near.startswith("Nearest: “"), "45 days" in near, none) == (True, True, "")
    assert {"It is met", "It is not met"} <= {button.label for button in app.button}
    assert "45 days" in components(press(app, "Attach a passage"), "cards")[0]["cards"][0]["text"]


def test_a_passage_for_a_requirement_is_looked_for_in_the_checked_documents_and_not_in_the_policy(compared):
    app = press(page(result=compared.checklist().id, item="payment"), "Attach a passage")
    found = {card["heading"].split(" · ")[0] for card in components(app, "cards")[0]["cards"]}
    assert "contract" in found <= {"contract", "audit"}


def test_requirements_come_from_a_provision_a_spreadsheet_or_typing(workbench, compared):
    app = page(view="checklist")
    assert "Give the requirements first" in press(app, "Run the checklist").error[0].value
    field(app.selectbox, "Document").select(compared.ids["policy"]).run()
    assert len(previewed(app)) == 2
    field(app.selectbox, "Provision").select("cl_2").run()
    assert previewed(app) == ["Staff must be trained every year."]

    app.radio[0].set_value("A spreadsheet").run()
    sheet = b"Ref;Requirement\nA1;Keys must be kept in a safe.\nA2;Visitors must sign in.\n"
    app.file_uploader[0].set_value(("controls.csv", sheet, "text/csv")).run()
    assert previewed(app) == ["Keys must be kept in a safe.", "Visitors must sign in."]
    app.file_uploader[0].set_value(("broken.xlsx", b"PK\x03\x04 no workbook", "application/zip")).run()
    assert "broken.xlsx" in app.error[0].value

    app.radio[0].set_value("Typed in").run()
    app.text_area[0].set_value("Doors must be locked.\n\n Logs must be kept. ").run()
    reloaded = page(view="checklist")
    reloaded.radio[0].set_value("Typed in").run()
    assert previewed(reloaded) == ["Doors must be locked.", "Logs must be kept."]
    field(reloaded.multiselect, "Documents to check").select(compared.ids["contract"])
    press(reloaded, "Run the checklist")
    finish_jobs(workbench, "acme")
    [job] = Board(workbench.cases).all(workbench.cases.get("acme"))
    assert (job.title, job.arguments["document_ids"]) == (
        "Checking 2 requirements against 1 document",
        [compared.ids["contract"]],
    )


def test_one_paragraph_of_an_article_can_be_the_requirements(workbench, add):
    act = add(
        "act.md",
        "Article 1\n\nScope\n\nIt binds firms.\n\nArticle 2\n\nContracts\n\n1. Contracts shall be in writing.\n\n"
        "2. Contracts shall include:\n\n(a) a description of the service;\n\n(b) the notice period.",
    )
    app = page(view="checklist")
    field(app.selectbox, "Document").select(act.id).run()
    field(app.selectbox, "Provision").select("art_2").run()
    assert len(previewed(app)) == 3
    field(app.selectbox, "Paragraph").select("(2)").run()
    assert previewed(app) == ["a description of the service", "the notice period"]


def test_a_signed_case_can_be_read_and_not_checked_again(workbench, compared):
    compared.cross_check()
    workbench.reviews.sign("acme", "Reviewer A", "Signed with items open.")
    app = page()
    assert listed(app) == ["late", "rare"]
    assert all(field(app.button, label).disabled for label in ("Check again", "New cross-check", "Open as a claim"))
