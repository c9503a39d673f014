import pytest

from tests.ui.pages import draw, finish_jobs, press, words
from workbench import demo
from workbench.engine.links import PAGE_OF
from workbench.jobs.board import Board, JobKind
from workbench.results.graph import Report, State, Status
from workbench.ui import address, shell, tour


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
    app = draw(shell.start_page, "Review")
    app.query_params.update(parameters)
    return app.run()


def test_each_stop_leads_to_what_it_tells_of(workbench, visited):
    press(draw(tour.show_offer), "Take the tour")
    for number in "123456":
        press(banner(case=demo.CASE, tour=number), "Next stop")
    picture, misquote, figure, answer, contradiction, checklist, pack = visited
    assert [place["page"] for place in visited] == [
        *["review"] * 3,
        "ask",
        "cross-check",
        PAGE_OF["checklist"],
        "cases",
    ]
    assert [place["tour"] for place in visited] == list(tour.STOPS)

    def opened(place):
        report = workbench.results.body(workbench.results.get(place["result"]), Report)
        return report, next(entry for entry in report.summary.conclusions if entry.id == place["item"])

    report, entry = opened(misquote)
    [quote] = [node for node in report.nodes if node.status is Status.QUOTE_MISMATCH]
    assert "may not delegate" in quote.text
    assert "approval" in entry.statement
    assert (opened(picture)[1].state, opened(figure)[1].state) == (State.MISQUOTED, State.FIGURE)
    board = Board(workbench.cases)
    assert (board.get(answer["job"]).kind, board.get(answer["job"]).title) == (JobKind.ASK, demo.SUM)
    assert len(board.get(contradiction["job"]).arguments["document_ids"]) == 3
    assert board.get(checklist["job"]).kind is JobKind.CHECKLIST
    assert list(board.get(checklist["job"]).arguments["suppliers"]) == ["Nimbrel"]
    assert pack["part"] == "sign"
    finish_jobs(workbench, demo.CASE)


def test_the_banner_stays_through_the_demo_until_the_tour_is_ended(workbench):
    workbench.cases.start(demo.CASE)
    app = banner(case=demo.CASE, tour="3")
    del app.query_params["tour"]
    assert "working days" in words(app.run())
    app.query_params["case"] = "acme"
    assert words(app.run()) == ""
    app.query_params["case"] = demo.CASE
    assert not app.run().selectbox
    assert words(press(app, "End the tour")) == ""
    assert app.selectbox[0].value == demo.CASE
    assert words(banner(case=demo.CASE, tour="8")) == ""


def test_missing_models_are_fetched_behind_the_first_stops_and_then_the_cross_check_starts(
    workbench, visited, monkeypatch
):
    def begun():
        press(banner(case=demo.CASE, tour="1"), "Next stop")
        return [job.kind for job in Board(workbench.cases).all(workbench.cases.get(demo.CASE))]

    monkeypatch.setattr("workbench.jobs.runner._enqueue", lambda *job: None)
    demo.fill(workbench)
    assert begun() == []
    online = workbench.settings.models.model_copy(update={"offline": False})
    monkeypatch.setattr(workbench, "settings", workbench.settings.model_copy(update={"models": online}))
    assert begun() == begun() == [JobKind.MODELS]
    assert "Fetching the models" in words(banner(case=demo.CASE, tour="2"))
    monkeypatch.setattr(tour, "find", lambda name: f"/models/{name}")
    assert begun() == begun() == [JobKind.MODELS, JobKind.CROSS_CHECK]


def test_each_visitor_gets_a_copy_of_their_own_and_can_start_over(workbench, visited):
    demo.fill(workbench)
    for _ in range(2):
        press(draw(tour.show_offer), "Take the tour")
    workbench.reviews.sign(demo.CASE, "Reviewer A")
    press(banner(case=demo.CASE, tour="7"), "Start over")
    assert [place["case"] for place in visited] == ["demo", "demo copy 2", "demo copy 3"]
    assert [bool(workbench.cases.get(place["case"]).signed_at) for place in visited] == [True, False, False]
