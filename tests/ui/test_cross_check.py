from collections import Counter

import pytest

from tests.ui.compared import Compared
from tests.ui.pages import AWKWARD, components, draw, field, finish_jobs, marked, open_page, press, words
from workbench.ui.cards import Tone
from workbench.ui.crosscheck.heat_map import figure
from workbench.ui.crosscheck.sides import show_side
from workbench.ui.titles import Titles


@pytest.fixture
def compared(workbench):
    return Compared(workbench)


def page(**parameters):
    return open_page("cross-check", case="acme", **parameters)


def listed(app):
    return [card["id"] for cards in components(app, "cards") for card in cards["cards"]]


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
    app = draw(show_side, row.b, Titles([]), key="side")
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
    results = {"cross-check": compared.cross_check(), "checklists": compared.checklist()}
    workbench.upkeep.restrict(workbench.lookups.document(compared.ids["contract"]))
    for name, result in results.items():
        said = words(open_page(name, case="acme", result=result.id))
        assert "restricted" in said
        assert "45 days" not in said


def test_the_heat_map_has_each_pair_once_and_names_as_text():
    names = {"a": "<b>x</b>", "b": "contract", "c": "audit"}
    chart = figure(names, Counter({("a", "b"): 2, ("b", "c"): 1}), Tone.RED, None)
    assert [list(row) for row in chart.data[0].z] == [[2, None], [0, 1]]
    assert chart.layout.xaxis.ticktext == ("&lt;b&gt;x&lt;/b&gt;", "contract")
    within = figure(names, Counter({("c", "c"): 3}), Tone.RED, None)
    assert list(within.data[0].z[2]) == [0, 0, 3]


@pytest.mark.parametrize("count", [3, 6])
def test_the_heat_map_tells_apart_long_titles_that_differ_at_their_ends(count):
    names = {str(no): f"Agreement on the Processing of Personal Data (supplier {no})" for no in range(count)}
    layout = figure(names, Counter(), Tone.RED, None).layout
    assert len(set(layout.xaxis.ticktext)) == len(set(layout.yaxis.ticktext)) == count - 1


def test_a_limit_is_told_without_the_name_of_its_setting(compared):
    compared.cross_check(not_examined=["Choose fewer documents, or raise WORKBENCH_CROSSCHECK_MAX_PAIRS."])
    assert "Choose fewer documents, or have the operator raise the limit." in words(page())


def test_a_signed_case_can_be_read_and_not_checked_again(workbench, compared):
    compared.cross_check()
    workbench.reviews.sign("acme", "Reviewer A", "Signed with items open.")
    app = page()
    assert listed(app) == ["late", "rare"]
    assert all(field(app.button, label).disabled for label in ("Check again", "New cross-check", "Open as a claim"))
