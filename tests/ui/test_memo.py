import pytest

from tests.scripted_chat import ScriptedChat
from tests.ui.pages import AWKWARD, components, field, finish_jobs, graph, marked, open_page, press, words
from workbench import demo
from workbench.documents import Range
from workbench.models.local import LocalModels
from workbench.results.graph import Report
from workbench.results.stored import ResultKind
from workbench.results.verification import Evidence, Label, Wording
from workbench.settings.models import ModelSettings
from workbench.ui.review.memo import evidence_by_provision
from workbench.ui.review.memo_text import stretches

pytestmark = pytest.mark.usefixtures("on_one_page")

TERMS = "1. The fee is due within thirty days.\n\n2. Either party may end this agreement."
MEMO = f"""\
# Memo 😀

## Fees

The fee is due **within thirty days**. The fee is due within sixty days.

## Leaving

Under clause 2, “Either party must end this agreement” at once. Clause 9 sets a penalty.

{AWKWARD} is owed.
"""
AGREES = {"label": "supported", "confidence": 0.9, "evidence_ids": ["E1"], "rationale": "It says so."}


@pytest.fixture
def terms(add):
    return add("terms.md", TERMS)


@pytest.fixture
def agreeable_llm(workbench, monkeypatch):
    """It is the only judge. The real embedder finds the evidence."""
    monkeypatch.setattr(workbench, "models", LocalModels(ModelSettings(nli=str(workbench.home / "absent"))))
    with ScriptedChat(AGREES) as server:
        workbench.connect_chat(server.url, "scripted")
        yield


def latest(workbench, kind):
    return workbench.results.all(workbench.cases.get("acme"), kind)[0]


def with_menu_open(app):
    app.session_state["more"] = True
    return app.run()


def shown_text(stretch):
    return "".join(run["text"] for run in stretch["runs"] if "markup" not in run["markings"])


def test_an_uploaded_memo_is_checked_as_a_job_and_opens_when_it_is_done(workbench, terms):
    app = open_page("review", case="acme", kind="memo")
    app.file_uploader[0].set_value(("memo.html", b"<h1>Fees</h1><p>The fee is due.</p>", "text/html")).run()
    assert field(open_page("review", case="acme", kind="memo").text_area, "Paste").value == "# Fees\n\nThe fee is due."
    press(app, "Check the memo")
    finish_jobs(workbench, "acme")
    app.run()
    assert app.query_params["result"] == latest(workbench, ResultKind.MEMO).id
    assert field(open_page("review", case="acme", view="new", kind="memo").text_area, "Paste").value == ""


def test_the_demo_offers_a_sample_memo(workbench):
    workbench.cases.start(demo.CASE)
    app = press(open_page("review", case=demo.CASE, kind="memo"), "Try the sample memo")
    assert field(app.text_area, "Paste").value == demo.memo()
    assert "Try the sample memo" not in [
        button.label for button in open_page("review", case="acme", kind="memo").button
    ]


def test_an_empty_memo_starts_no_job(workbench, terms):
    assert "memo first" in press(open_page("review", case="acme", kind="memo"), "Check the memo").error[0].value


@pytest.mark.models
def test_claims_are_marked_in_the_text_and_each_opens_its_evidence(workbench, terms, agreeable_llm):
    workbench.verify(MEMO, case="acme")
    app = open_page("review", case="acme")
    [drawn] = components(app, "memo")
    claims = {shown_text(stretch): stretch["badge"]["words"] for stretch in drawn["stretches"] if stretch["id"]}
    assert claims["The fee is due within thirty days."] == "Possibly supported"
    assert claims["The fee is due within sixty days."] != "Possibly supported"
    assert f"{AWKWARD} is owed." in "".join(map(shown_text, drawn["stretches"]))
    assert "".join(run["text"] for stretch in drawn["stretches"] for run in stretch["runs"]) == MEMO
    app = open_page("review", case="acme", item="c1")
    assert marked(app, "quoted") == ["The fee is due within thirty days."]
    assert "by its own word" in words(app)
    assert "Accept" in [button.label for button in app.button]


def test_without_a_model_nothing_is_called_supported_and_citations_are_still_looked_up(workbench, terms):
    workbench.verify(MEMO, case="acme")
    app = open_page("review", case="acme")
    remarks = {s["id"]: r["words"] for s in components(app, "memo")[0]["stretches"] for r in s["remarks"]}
    assert remarks == {"c3": "Quote at fault", "c4": "Reference not found"}
    assert "Support was not checked" in app.warning[0].value
    assert {s["badge"]["words"] for s in components(app, "memo")[0]["stretches"] if s["id"]} == {"Not checked"}
    assert (marked(app, "removed"), marked(app, "added")) == (["must"], ["may"])
    assert "Clause 9: " in words(open_page("review", case="acme", item="c4"))


def test_no_claims_is_not_a_success(workbench, terms):
    workbench.verify("Thank you for asking.", case="acme")
    assert "nothing was checked" in open_page("review", case="acme").info[0].value


def test_words_of_two_claims_show_the_worse(workbench, terms):
    [claim] = workbench.verify(["The fee is due."], case="acme").claims
    good = claim.model_copy(update={"id": "good", "wording": Wording.LIKELY})
    bad = claim.model_copy(update={"id": "bad", "wording": Wording.CONTRADICTED, "span": Range(start=8, end=15)})
    found = stretches("The fee is due.", claim.span, [good, bad], {})
    assert [(stretch.id, stretch.runs[0].text) for stretch in found] == [("good", "The fee "), ("bad", "is due.")]


def test_the_decisive_evidence_is_shown_first_and_apart_from_other_provisions(workbench, terms):
    [claim] = workbench.verify(["The fee is due."], case="acme").claims
    late, early, later = (workbench.read(terms.id).span(start, start + 5) for start in (40, 3, 50))
    places = {late: "Clause 2(a)", early: "Clause 1", later: "Clause 2(b)"}
    evidence = [Evidence(snippet="", span=span, score=1, section=section) for span, section in places.items()]
    refuted = claim.model_copy(update={"label": Label.REFUTED, "evidence": evidence})
    assert evidence_by_provision(refuted) == [("Clause 2", [late, later]), ("Clause 1", [early])]


def test_a_claim_that_rests_on_nothing_has_no_quoted_words_to_decide_on(workbench, terms):
    made = workbench.as_graph(workbench.verify(["The moon is blue."], case="acme").id)
    said = words(open_page("review", case="acme", result=made.id))
    assert ("reaches no provision" in said, "bear this reading" in said) == (True, False)


def test_a_memo_that_calls_itself_one_is_told_from_its_graph(workbench, terms):
    workbench.as_graph(workbench.verify("# Memo on fees\n\nThe fee is due.", case="acme").id)
    titles = field(open_page("review", case="acme").selectbox, "Check").options
    assert [title.partition("  (")[0] for title in titles] == [
        "Check 2 · Claim graph: Memo on fees",
        "Check 1 · Memo: Memo on fees",
    ]


def test_a_long_memo_opens_at_the_page_of_the_selected_claim(workbench, terms):
    workbench.verify([f"Fee {number} is due." for number in range(1, 131)], case="acme")
    [drawn] = components(open_page("review", case="acme", item="c120"), "memo")
    assert [stretch["id"] for stretch in drawn["stretches"] if stretch["id"]] == [f"c{n}" for n in range(101, 131)]


def test_a_memo_opens_as_a_graph_whole_or_by_section(workbench, terms):
    memo = workbench.verify(MEMO, case="acme")
    for label, conclusions in (("Open as a graph", 5), ("Fees", 2)):
        app = press(with_menu_open(open_page("review", case="acme", result=memo.id)), label)
        opened = workbench.results.body(workbench.results.get(app.query_params["result"]), Report)
        assert len(opened.conclusions) == conclusions


def test_an_edited_memo_is_a_revision(workbench, terms):
    memo = workbench.verify(MEMO, case="acme")
    app = press(open_page("review", case="acme"), "Edit")
    assert field(app.text_area, "Correct").value == MEMO
    press(field(app.text_area, "Correct").set_value("The fee is due.").run(), "Check the memo")
    finish_jobs(workbench, "acme")
    assert latest(workbench, ResultKind.MEMO).revises == memo.id


@pytest.mark.models
def test_a_suggestion_stands_beside_the_outcome_and_leaves_it_as_it_was(workbench, terms, agreeable_llm):
    workbench.validate(graph("The fee is due within thirty days."), case="acme")
    app = open_page("review", case="acme")
    before = components(app, "cards")[0]["cards"][0]
    press(app, "Check support")
    finish_jobs(workbench, "acme")
    app = open_page("review", case="acme")
    after = components(app, "cards")[0]["cards"][0]
    assert (before["notes"], after["notes"]) == ([], ["Suggested: possibly supported"])
    assert after["badges"] == before["badges"]
    assert "It says so." in words(app)
    assert with_menu_open(app).get("download_button")
    workbench.upkeep.restrict(terms)
    assert "It says so." not in words(with_menu_open(app))
    assert not app.get("download_button")


def test_support_that_could_not_be_checked_says_why(workbench, terms):
    report = workbench.validate(graph("The fee is due within thirty days."), case="acme")
    workbench.check_support(report.id)
    assert "Support was not checked" in open_page("review", case="acme").warning[0].value
