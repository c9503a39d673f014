"""A correction, a new check and an earlier revision are never taken for one another."""

import json

import pytest

from tests.ui.pages import field, finish_jobs, graph, open_page, press, words
from workbench.errors import ConflictError
from workbench.jobs.board import Board, JobKind, JobState

pytestmark = pytest.mark.usefixtures("on_one_page", "terms")

RIGHT, WRONG = "The fee is due within thirty days.", "The fee is due within sixty days."


@pytest.fixture
def terms(add):
    return add("terms.md", f"1. {RIGHT}\n\n2. Either party may leave.")


@pytest.fixture
def corrected(workbench):
    misquote = workbench.validate(graph(WRONG), case="acme")
    return misquote, workbench.validate(graph(RIGHT), case="acme", revises=misquote.id)


def latest(workbench):
    return workbench.results.latest(workbench.cases.get("acme"))


def with_menu_open(app):
    app.session_state["more"] = True
    return app.run()


def reject_all(workbench):
    for item in workbench.reviews.items("acme").items:
        workbench.reviews.decide("acme", item.id, "reject", "Reviewer A", seen=item.seen)


def test_a_memo_pasted_after_an_abandoned_edit_is_a_second_check(workbench):
    workbench.verify(RIGHT, case="acme")
    reject_all(workbench)
    app = press(press(press(open_page("review", case="acme"), "Edit"), "Back to the reports"), "New check")
    assert field(app.run().text_area, "Paste").value == ""
    press(field(app.text_area, "Paste").set_value("Either party may leave.").run(), "Check it")
    finish_jobs(workbench, "acme")
    assert [result.revises for result in latest(workbench)] == [None, None]


def test_a_graph_pasted_after_an_abandoned_correction_is_a_second_check(workbench):
    workbench.validate(graph(WRONG), case="acme")
    reject_all(workbench)
    app = press(with_menu_open(open_page("review", case="acme")), "Paste a new answer")
    app = press(press(app, "Back to the reports"), "New check")
    other = graph("Either party may leave.", "terms:cl_2", "We may leave.")
    press(field(app.text_area, "Paste").set_value(json.dumps(other)).run(), "Check it")
    states = {item.text: item.state for item in workbench.reviews.items("acme").items}
    assert states == {"The fee is due.": "Rejected", "We may leave.": "Undecided"}


@pytest.mark.parametrize(("typed_meanwhile", "left"), [(None, ""), ("Another memo.", "Another memo.")])
def test_a_checked_memo_leaves_its_form_though_the_reviewer_went_elsewhere(workbench, typed_meanwhile, left):
    app = open_page("review", case="acme", view="new")
    press(field(app.text_area, "Paste").set_value(RIGHT).run(), "Check it")
    finish_jobs(workbench, "acme")
    if typed_meanwhile:
        workbench.cases.keep_draft(workbench.cases.get("acme"), "review.reply.text.", typed_meanwhile)
    assert field(open_page("review", case="acme", view="new").text_area, "Paste").value == left


def test_an_earlier_revision_is_read_only(workbench, corrected):
    misquote, right = corrected
    for change in (
        lambda: workbench.check_support(misquote.id),
        lambda: workbench.validate(graph(WRONG, statement="It is late."), case="acme", revises=misquote.id),
    ):
        with pytest.raises(ConflictError, match=f"read-only. Revise “{right.id}”"):
            change()
    app = with_menu_open(open_page("review", case="acme", result=misquote.id, view="edit"))
    disabled = {button.label for button in app.button if button.disabled}
    assert disabled >= {"Check support", "Edit", "Check again", "Paste a new answer"}
    assert [result.id for result in latest(workbench)] == [right.id]


def test_restoring_an_earlier_revision_is_an_act_of_its_own(workbench, corrected):
    app = press(open_page("review", case="acme", result=corrected[0].id), "Restore this revision")
    finish_jobs(workbench, "acme")
    [restored] = latest(workbench)
    assert (restored.revises, app.run().query_params["result"]) == (corrected[1].id, restored.id)
    assert workbench.reviews.items("acme").items[0].outcome == "Misquoted"
    assert workbench.reviews.history("acme").events[-1].words == "Revision 1 of “What is due?” restored"


def test_the_picker_tells_checks_and_revisions_apart(workbench, corrected):
    workbench.validate(graph("Either party may leave.", "terms:cl_2"), case="acme")
    titles = field(open_page("review", case="acme", result=corrected[1].id).selectbox, "Check").options
    starts = (
        "Check 2 · Claim graph: What is due?  (",
        "Check 1 · Claim graph: What is due?  (revision 2 of 2, ",
        "↳ Earlier: What is due?  (revision 1 of 2, ",
    )
    assert all(title.startswith(start) for title, start in zip(titles, starts, strict=True))


def test_a_failed_recheck_shows_only_on_its_own_result(workbench, add):
    failed, other = (workbench.validate(graph(quote), case="acme") for quote in (RIGHT, WRONG))
    add("terms.md", "1. The fee is due at once.\n\n2. Either party may leave.")
    board = Board(workbench.cases)
    job = board.post(
        workbench.cases.get("acme"), JobKind.RECHECK, "Again", {"result_id": failed.id}, None, lambda *job: None
    )
    board.end(job, JobState.FAILED, error="The disk was full")
    pages = (open_page("review", case="acme", result=report.id) for report in (failed, other))
    assert ["The disk was full" in words(app) for app in pages] == [True, False]
