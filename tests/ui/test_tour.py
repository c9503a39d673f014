import pytest

from tests.ui.pages import draw, finish_jobs, press, words
from workbench import demo
from workbench.jobs.board import Board, JobKind
from workbench.results.graph import Outcome, Report, Status
from workbench.ui import address, tour


@pytest.fixture
def visited(monkeypatch):
    """Where each click would lead, since `AppTest` runs one page only."""
    places = []

    def go(page, **parameters):
        places.append({"page": page} | parameters)
        tour.st.stop()

    monkeypatch.setattr(address, "go", go)
    return places


def banner(**parameters):
    app = draw(tour.show_step)
    app.query_params.update(parameters)
    return app.run()


def test_each_stop_leads_to_what_it_tells_of(workbench, visited):
    press(draw(tour.show_offer), "Take the tour")
    for number in "1234":
        press(banner(case=demo.CASE, tour=number), "Next stop")
    misquote, overclaim, answer, contradiction, pack = visited
    assert [place["page"] for place in visited] == ["review", "review", "ask", "cross-check", "cases"]
    assert [place["tour"] for place in visited] == list(tour.STOPS)

    def opened(place):
        report = workbench.results.body(workbench.results.get(place["result"]), Report)
        return report, next(entry for entry in report.summary.conclusions if entry.id == place["item"])

    report, entry = opened(misquote)
    [quote] = [node for node in report.nodes if node.status is Status.QUOTE_MISMATCH]
    assert "may not delegate" in quote.text
    assert "approval" in entry.statement
    _, entry = opened(overclaim)
    assert (entry.came_back_weaker, entry.outcome_code) == (True, Outcome.ASSUMPTION)
    board = Board(workbench.cases)
    assert (board.get(answer["job"]).kind, board.get(answer["job"]).title) == (JobKind.ASK, demo.SUM)
    assert len(board.get(contradiction["job"]).arguments["document_ids"]) == 4
    assert pack["part"] == "sign"
    finish_jobs(workbench, demo.CASE)


def test_the_banner_stays_through_the_demo_until_the_tour_is_ended(workbench):
    app = banner(case=demo.CASE, tour="2")
    del app.query_params["tour"]
    assert "assumption" in words(app.run())
    app.query_params["case"] = "acme"
    assert words(app.run()) == ""
    app.query_params["case"] = demo.CASE
    assert words(press(app.run(), "End the tour")) == ""
    assert words(banner(case=demo.CASE, tour="6")) == ""


def test_the_cross_check_gets_one_head_start_where_its_models_are_at_hand(workbench, visited, monkeypatch):
    def begun():
        press(draw(tour.show_offer), "Take the tour")
        finish_jobs(workbench, demo.CASE)
        return len(Board(workbench.cases).all(workbench.cases.get(demo.CASE), JobKind.CROSS_CHECK))

    assert begun() == 0
    monkeypatch.setattr(tour, "find", lambda name: f"/models/{name}")
    assert (begun(), begun()) == (1, 1)
