import json
import re

import pytest
from sqlalchemy import update

from tests.graphs import ACT, citing, clause, conclusion, graph
from tests.review.reviewing import ask_each_supplier, keep_checklist
from tests.ui import test_deciding
from tests.ui.pages import AWKWARD, components, field, finish_jobs, open_page, press, words
from tests.ui.test_deciding import TERMS, decided
from workbench.access.members import Role
from workbench.store import tables
from workbench.ui.text import plain

report, signed_in = test_deciding.report, test_deciding.signed_in
pytestmark = pytest.mark.usefixtures("report")


def cards(app, label):
    return next(mounted["cards"] for mounted in components(app, "cards") if mounted["label"].startswith(label))


def table(app):
    return {row["id"]: row["cells"] for row in components(app, "table")[0]["rows"]}


def badges(card):
    return [badge["words"] for badge in card["badges"]]


def confirm(app, opener, button, **typed):
    """`AppTest` reruns the whole page, and not the dialog alone, so its opener has to be pressed along."""
    for label, text in typed.items():
        field([*app.text_input, *app.text_area], label.replace("_", " ")).set_value(text)
    next(widget for widget in app.button if widget.label == opener).click()
    return press(app, button)


def test_each_case_shows_what_is_undecided_and_stale(workbench, report, add):
    workbench.cases.start(AWKWARD)
    decided(workbench, report, "K1")
    add("terms.txt", TERMS.replace("thirty", "ten"))
    app = open_page("cases", case="acme")
    assert {name: badges(cells[4]) for name, cells in table(app).items()} == {
        AWKWARD: [],
        "acme": ["1 stale", "2 undecided"],
    }
    assert [metric.value for metric in app.metric] == ["2", "0", "1 of 3", "1"]
    worst, second, _ = cards(app, "Items")
    assert badges(worst) == ["Misquoted", "Undecided"]
    assert "Clause 1 changed" in second["notes"][1]
    assert "**1 check to run again.** This concerns 1 item and 1 decision." in words(app)


@pytest.mark.parametrize(
    ("parameters", "names"),
    [
        ({}, ["Zeta", "beta", "acme"]),
        ({"sort": "name"}, ["acme", "beta", "Zeta"]),
        ({"sort": "review"}, ["beta", "Zeta", "acme"]),
        ({"sort": "-to-do"}, ["acme", "Zeta", "beta"]),
        ({"sort": "nonsense"}, ["Zeta", "beta", "acme"]),
        ({"find": "PAYROLL"}, ["Zeta"]),
    ],
)
def test_the_table_is_sorted_and_searched_by_the_url(workbench, parameters, names):
    workbench.reviews.start("beta")
    workbench.reviews.conclude("beta", "rejected", "Reviewer A", "No exit plan.", "2031-03-07")
    workbench.reviews.start("Zeta", "Payroll services")
    assert list(table(open_page("cases", case="acme", **parameters))) == names


def test_a_search_lists_the_decisions_that_have_the_words(workbench, report):
    decided(workbench, report, "K1")
    decided(workbench, report, "K2")
    [found] = cards(open_page("cases", case="acme", find="rejected bound"), "Decisions")
    assert (found["heading"], found["notes"][0].startswith("acme · Item 1.")) == ("We are bound.", True)


def test_starting_a_case_under_a_taken_name_says_so():
    app = open_page("cases", case="acme")
    field(app.text_input, "Name of a new case").set_value(" ACME")
    assert "There is already a case “acme”" in words(press(app, "Start"))


def test_a_submitted_case_is_returned_with_a_note_and_then_approved(workbench):
    settings = open_page("settings", case="acme", view="approval")
    assert not settings.toggle[0].value
    settings.toggle[0].set_value(True).run()
    app = press(open_page("cases", case="acme", part="sign"), "Write your conclusion")
    field(app.text_input, "Your name").set_value("Reviewer A")
    field(app.text_area, "Reasons").set_value(AWKWARD)
    assert "Choose a conclusion" in words(press(app, "Record the conclusion"))
    field(app.segmented_control, "Your conclusion").set_value("rejected")
    submit = "Submit for approval…", "Submit the case"
    confirm(press(press(app, "Record the conclusion"), submit[0]), *submit)
    approve = "Approve and sign…", "Sign the case"
    assert "another person must approve" in words(confirm(press(app, approve[0]), *approve))
    confirm(press(app, "Return…"), "Return…", "Return the case", Your_name="Reviewer B", Note="Decide K2 first.")
    assert "Decide K2 first" in app.warning[0].value

    workbench.reviews.submit("acme", "Reviewer A")
    confirm(press(app.run(), approve[0]), *approve)
    signature = workbench.reviews.overview("acme").signature
    assert (signature.submitted_by, signature.reviewer) == ("Reviewer A", "Reviewer B")
    assert workbench.reviews.file("acme").conclusion.note == AWKWARD


def test_a_request_is_listed_as_overdue_until_its_reply_is_recorded(workbench, report):
    item = workbench.reviews.of_result(report.id)["A1"]
    workbench.reviews.decide(
        "acme", item.id, "ask_for_more", "Reviewer A", "Send it.", seen=item.seen, due="2020-01-31"
    )
    app = open_page("cases", case="acme", part="requests")
    assert "Overdue" in words(app)
    confirm(press(app, "Record a reply"), "Record a reply", "Keep the reply", Your_name="Reviewer A", Reply=AWKWARD)
    assert ("Overdue" in words(app), [text.value for text in app.text]) == (False, ["Send it.", AWKWARD])


def test_with_several_suppliers_the_letter_waits_until_one_is_chosen(workbench, add):
    contracts = [add(f"{name}.md", f"{name} hosts the data.") for name in ("North", "South")]
    ask_each_supplier(workbench, keep_checklist(workbench, contracts, ["4.1"]), "acme")
    app = open_page("cases", case="acme", part="requests")
    assert field(app.get("download_button"), "Letter").disabled
    assert field(app.selectbox, "Whose letter").options == ["North", "South", "Every request, in one letter"]
    assert not field(
        field(app.selectbox, "Whose letter").select("North").run().get("download_button"), "Letter"
    ).disabled


def test_a_signed_case_offers_no_finding_reply_or_conclusion(workbench, report):
    decided(workbench, report, "K1", "ask_for_more")
    workbench.reviews.sign("acme", "Reviewer A")
    places = ({"part": "requests"}, {"part": "conclusion"}, {"view": "finding"})
    pages = [*(open_page("cases", case="acme", **place) for place in places), open_page("documents", case="acme")]
    changing = {"Record a reply", "Record the conclusion", "Save", "Save the finding", "Write a finding"}
    offered = {button.label: button.disabled for app in pages for button in app.button if button.label in changing}
    assert offered == {"Record a reply": True, "Save": True, "Write a finding": True}


def test_one_button_rechecks_all_that_is_stale(workbench, add):
    workbench.validate(
        graph(clause("C1", "The fee is due", "terms:cl_1", "documents"), conclusion("K1", "C1")), case="acme"
    )
    add("terms.txt", TERMS.replace("thirty", "ten"))
    app = press(open_page("cases", case="acme"), "Re-check all")
    finish_jobs(workbench, "acme")
    assert [button.label for button in app.run().button].count("Before and after") == 2
    assert "No check is stale" in words(app)


@pytest.mark.parametrize(
    ("parameters", "shown"),
    [
        ({}, 10),
        ({"on": "2"}, 5),
        ({"on": "99"}, 5),
        ({"on": "²", "showing": "?"}, 10),
        ({"showing": "decided"}, 1),
    ],
)
def test_items_are_filtered_and_paged_by_the_url(workbench, report, parameters, shown):
    quote = clause("C1", "Either party may leave.", "terms:cl_2", "documents")
    workbench.validate(graph(quote, *(conclusion(f"K{n}", "C1") for n in range(12))), case="acme")
    decided(workbench, report, "K1")
    assert len(cards(open_page("cases", case="acme", **parameters), "Items")) == shown


def test_signing_lists_the_undecided_and_reopening_needs_a_reason(workbench, report):
    decided(workbench, report, "K1")
    app = open_page("cases", case="acme", part="sign")
    assert [card["heading"] for card in cards(app, "Items")] == ["We are bound.", "An invoice was sent."]
    confirm(press(app, "Sign…"), "Sign…", "Sign the case", Your_name="Reviewer A", Note="Good enough")
    signature = workbench.reviews.overview("acme").signature
    assert (signature.reviewer, signature.note, len(signature.undecided)) == ("Reviewer A", "Good enough", 2)

    assert "Say why the case is reopened" in words(confirm(press(app, "Reopen…"), "Reopen…", "Reopen the case"))
    confirm(app, "Reopen…", "Reopen the case", Reason=AWKWARD)
    assert workbench.cases.get("acme").signed_at is None
    newest = open_page("cases", case="acme", part="history").table[0].value.iloc[0]
    assert newest["Who"] == "Reviewer A"
    assert newest["What"].startswith("Case reopened")
    assert plain(AWKWARD) in newest["What"]


def test_an_answer_is_not_listed_in_its_words_once_its_document_is_restricted(workbench, add):
    register = add("fees.csv", "supplier,annual fee\nAlpha,1200\nBeta,3400\n")
    answer = workbench.ask("What is the total annual fee?", [register.id], case="acme")

    def listed():
        shown = cards(open_page("cases", case="acme"), "Items")
        return next(card["heading"] for card in shown if " · Answer · " in card["notes"][0])

    assert listed().startswith(f"{answer.question} — {answer.answer[:20]}")
    workbench.upkeep.restrict(register, True)
    assert listed() == "This answer draws on a restricted document, so it is not shown."


def test_an_altered_history_is_called_broken(workbench, report):
    decided(workbench, report, "K1")
    assert "The chain holds" in words(open_page("cases", case="acme", part="history"))
    with workbench.database.write() as connection:
        ours = {"case_id": workbench.cases.get("acme").id, "event": "decided"}
        connection.execute(update(tables.history).filter_by(**ours).values(actor="Reviewer B"))
    said = words(open_page("cases", case="acme", part="history"))
    assert "The chain is broken" in said
    assert "The chain holds" not in said


def test_a_pack_shows_its_fingerprint_until_the_case_changes(workbench, report):
    app = press(open_page("cases", case="acme", part="sign"), "Export a draft")
    assert re.fullmatch("[0-9a-f]{64}", app.code[0].value)
    newest = open_page("cases", case="acme", part="history").table[0].value.iloc[0]
    assert "".join(newest["What"].split()[-2:]) == app.code[0].value
    decided(workbench, report, "K1")
    assert not app.run().code


def test_erasing_lists_what_will_go_and_wants_the_name(workbench):
    app = press(open_page("cases", case="acme", part="erase"), "Erase this case…")
    assert "1 document in 1 version" in words(app)
    assert "**Documents:** terms" in words(app)
    confirm(app, "Erase this case…", "Erase it for good", To_confirm="acne")
    assert "nothing was erased" in words(app)
    assert workbench.cases.find("acme")
    confirm(app, "Erase this case…", "Erase it for good", To_confirm=" Acme ")
    assert workbench.cases.find("acme") is None


def test_a_viewer_downloads_a_pack_and_adds_nothing_to_the_history(workbench, report, signed_in):
    before = workbench.reviews.history("acme")
    signed_in(Role.VIEWER)
    app = press(open_page("cases", case="acme", part="sign"), "Export a draft")
    assert re.fullmatch("[0-9a-f]{64}", app.code[0].value)
    assert workbench.reviews.history("acme") == before


@pytest.mark.parametrize(
    ("role", "offered"),
    [(Role.VIEWER, {"Export a draft"}), (Role.REVIEWER, {"Start", "Sign…", "Export a draft"})],
)
def test_a_role_is_offered_only_what_it_may_do(signed_in, role, offered):
    signed_in(role)
    pages = [open_page("cases", case="acme", part=part) for part in ("sign", "erase", "history")]
    labels = {button.label for app in pages for button in app.button}
    assert labels & {"Start", "Sign…", "Export a draft", "Erase this case…"} == offered
    assert not any(app.error for app in pages)


def test_a_result_that_cannot_be_read_blocks_no_other_and_can_be_run_again(workbench, add):
    add("ACT.md", ACT, source_id="law")
    others = workbench.reviews.overview("acme").total
    damaged = workbench.validate(citing(), case="acme")
    with workbench.database.write() as connection:
        connection.execute(tables.results.update().filter_by(id=damaged.id).values(body="{}", indexed=False))
    workbench.cases.start("other")
    assert not open_page("cases", case="other").error
    review = open_page("review", case="acme", result=damaged.id)
    assert "cannot be read" in words(review) and "New check" in [button.label for button in review.button]
    workbench.validate(citing(statement="We may report."), case="acme")
    assert "cannot be read" in words(open_page("cases", case="acme"))
    assert workbench.reviews.overview("acme").total == others + 1
    workbench.reviews.recheck(damaged.id)
    overview = workbench.reviews.overview("acme")
    assert (overview.total, overview.stale_checks) == (others + 2, ())


def test_a_deep_graph_that_an_earlier_release_kept_opens(workbench, add, monkeypatch):
    add("ACT.md", ACT, source_id="law")
    others = workbench.reviews.overview("acme").total
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("workbench.graph.parsing.DEEPEST_NESTING", 1000)
        earlier_release.setattr(workbench.results, "after_keeping", lambda case: None)
        workbench.validate(citing() | {"notes": json.loads("[" * 200 + "]" * 200)}, case="acme")
    assert not open_page("cases", case="acme").error
    assert workbench.reviews.overview("acme").total == others + 1
