from datetime import date

import pytest

from tests.graphs import assumption, clause, conclusion, graph
from tests.ui.pages import AWKWARD, draw, field, finish_jobs, marked, press, words
from workbench.access.members import Role, Visitor
from workbench.jobs.board import Board, JobKind
from workbench.jobs.runner import Jobs
from workbench.ui import served
from workbench.ui.deciding import decision_marks, show_decision, show_standing
from workbench.ui.text import plain

TERMS = "1. The fee is due within thirty days.\n\n2. Either party may leave.\n\n3. Notices are given in writing.\n"


@pytest.fixture
def report(workbench, add):
    add("terms.txt", TERMS)
    nodes = (
        clause("C1", "The fee is due within thirty days.", "terms:cl_1", "documents"),
        clause("C2", "Neither party may leave.", "terms:cl_2", "documents"),
        assumption("A1", "An invoice was sent."),
        conclusion("K1", "C1", "A1", statement="We must pay."),
        conclusion("K2", "C2", statement="We are bound."),
    )
    return workbench.validate(graph(*nodes), case="acme")


@pytest.fixture
def signed_in(workbench, monkeypatch):
    """Pages keep their own name for `visitor`, so what it falls back on is replaced."""

    def sign_in(role):
        monkeypatch.setattr(served, "OWNER", Visitor(name="Reviewer S", tenant=workbench.cases.tenant, role=role))

    return sign_in


def marks(result_id):
    return {key: " · ".join(b.words for b in mark.badges) for key, mark in decision_marks(result_id).items()}


def decide(app, button, note=None, name="Reviewer A"):
    if name:
        field(app.text_input, "Your name").set_value(name)
    if note:
        field(app.text_area, "Note").set_value(note)
    return press(app, button)


def decided(workbench, report, key, action="reject", reviewer="Reviewer A"):
    item = workbench.reviews.of_result(report.id)[key]
    workbench.reviews.decide("acme", item.id, action, reviewer, seen=item.seen)


def test_a_decision_needs_a_name_and_accepting_a_misquote_a_reason(workbench, report):
    app = draw(show_decision, report.id, "K2")
    assert "Type your name first" in words(decide(app, "Accept", name=None))
    assert "Say why you accept it" in words(decide(app, "Accept"))
    assert marks(report.id) == {}

    decide(app, "Accept", AWKWARD)
    made = workbench.reviews.of_result(report.id)["K2"].decision
    assert (made.action, made.reviewer, made.note) == ("accept", "Reviewer A", AWKWARD)
    assert [text.value for text in app.text] == [AWKWARD]
    assert field(app.text_area, "Note").value == ""
    assert marks(report.id) == {"K2": "Accepted"}


def test_a_later_decision_supersedes_and_the_earlier_stays_in_sight(report):
    app = draw(show_decision, report.id, "K1")
    field(app.text_input, "Who follows").set_value("Procurement")
    field(app.date_input, "Due").set_value(date(2031, 3, 7))
    decide(app, "Record the request", "Send the invoice.", name=AWKWARD)
    decide(app, "Reject", name="Reviewer B")
    assert "**Rejected** by Reviewer B" in words(app)
    assert f"**More asked for** by {plain(AWKWARD)}" in words(app)
    assert "Send the invoice." in words(app)
    assert "Owner: Procurement, due 7 March 2031" in words(app)


def test_an_assumption_is_confirmed_or_disputed_and_names_what_rests_on_it(report):
    app = draw(show_decision, report.id, "A1")
    labels = [button.label for button in app.button]
    assert {"Confirm", "Dispute"} <= set(labels)
    assert "Accept" not in labels
    assert [label.split("**")[1] for label in labels if "**" in label] == ["K1"]

    decide(app, "Dispute")
    resting = draw(show_decision, report.id, "K1")
    assert any("An invoice was sent" in button.label and "Disputed" in button.label for button in resting.button)


def test_a_note_begun_before_the_name_becomes_that_reviewers_draft(workbench, report):
    app, item = draw(show_decision, report.id, "K1"), workbench.reviews.of_result(report.id)["K1"]
    field(app.text_area, "Note").set_value("Half a thou").run()
    assert field(draw(show_decision, report.id, "K1").text_area, "Note").value == "Half a thou"

    field(app.text_input, "Your name").set_value("Reviewer A").run()
    assert [workbench.reviews.draft("acme", item.id, name) for name in ("", "Reviewer A")] == ["", "Half a thou"]


def test_a_redraw_does_not_let_a_reviewer_overrule_another_unseen(workbench, report):
    app = draw(show_decision, report.id, "K1")
    decided(workbench, report, "K1", reviewer="Reviewer B")
    decide(app.run(), "Accept", "Mine")
    assert "Reviewer B decided this item while you had it open" in words(app)
    assert field(app.text_area, "Note").value == "Mine"
    assert marks(report.id) == {"K1": "Rejected"}


def test_a_signed_in_name_is_carried_and_cannot_be_typed_over(workbench, report, signed_in):
    signed_in(Role.REVIEWER)
    app = draw(show_decision, report.id, "K1")
    app.session_state["reviewer-name"] = "Somebody else"
    assert field(app.text_input, "Your name").disabled
    press(app, "Reject")
    assert workbench.reviews.of_result(report.id)["K1"].decision.reviewer == "Reviewer S"


def test_a_viewer_sees_decisions_and_staleness_and_can_change_neither(workbench, report, add, signed_in):
    decided(workbench, report, "K1")
    add("terms.txt", TERMS.replace("thirty", "ten"))
    signed_in(Role.VIEWER)
    panel, standing = draw(show_decision, report.id, "K1"), draw(show_standing, report.id)
    assert "**Rejected** by Reviewer A" in words(panel)
    assert "Stale" in words(standing)
    assert not panel.text_area
    assert [button.disabled for button in standing.button] == [True]


def test_a_signed_case_takes_no_decision(workbench, report):
    workbench.reviews.sign("acme", "Reviewer A")
    assert not draw(show_decision, report.id, "K1").text_area
    assert "Signed by Reviewer A" in words(draw(show_standing, report.id))


def test_a_fresh_result_has_no_banner_and_a_step_no_panel(report):
    assert words(draw(show_standing, report.id)) == words(draw(show_decision, report.id, "C1")) == ""


def test_a_new_version_makes_it_stale_and_the_recheck_shows_the_changed_words(workbench, report, add):
    decided(workbench, report, "K1")
    decided(workbench, report, "K2")
    add("terms.txt", TERMS.replace("thirty", "ten"))
    assert marks(report.id) == {"K1": "Rejected · Stale", "K2": "Rejected"}
    assert "1 item and 1 decision" in words(draw(show_standing, report.id))

    after = workbench.reviews.recheck(report.id).after
    app = draw(show_standing, after.id)
    assert marked(app, "added") == []
    app.query_params["changes"] = "open"
    app.run()
    assert (marked(app, "removed"), marked(app, "added")) == (["thirty"], ["ten"])
    for said in ("Rests on an assumption", "Misquoted", "at most: unverified", "has to be decided again"):
        assert said in words(app)
    assert marks(after.id) == {"K1": "Changed since decided", "K2": "Rejected"}
    assert "earlier revision" in words(draw(show_standing, report.id))


def test_a_recheck_job_that_is_run_twice_makes_one_revision(workbench, report, add):
    add("terms.txt", TERMS.replace("thirty", "ten"))
    for _ in range(2):
        Jobs(workbench).submit(JobKind.RECHECK, "Again", case="acme", result_id=report.id)
        finish_jobs(workbench, "acme")
    latest, _ = workbench.results.revisions(workbench.results.get(report.id))
    jobs = Board(workbench.cases).all(workbench.cases.get("acme"), JobKind.RECHECK)
    assert [job.outcome.id for job in jobs] == [latest.id, latest.id]
