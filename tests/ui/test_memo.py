import json
import re

import pytest

from tests.scripted_chat import ScriptedChat
from tests.ui.pages import AWKWARD, boxes, components, field, finish_jobs, graph, marked, open_page, press, words
from workbench import demo
from workbench.documents import Range
from workbench.engine import pasting
from workbench.evidence import Finder
from workbench.jobs import tasks
from workbench.jobs.board import Board, JobKind
from workbench.models.local import LocalModels
from workbench.results.graph import Report
from workbench.results.stored import ResultKind
from workbench.results.verification import Evidence, Label, Wording
from workbench.settings.models import ModelSettings
from workbench.ui.review.memo import evidence_by_provision
from workbench.ui.review.memo_text import pieces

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
    models = LocalModels(ModelSettings(nli=str(workbench.home / "absent")))
    monkeypatch.setattr(workbench.checks, "models", models)
    monkeypatch.setattr(workbench.checks, "finder", Finder(models, workbench.catalogue))
    with ScriptedChat(AGREES) as server:
        workbench.llm.connect(server.url, "scripted")
        yield


def latest(workbench, kind):
    return workbench.results.all(workbench.cases.get("acme"), kind)[0]


def with_menu_open(app):
    app.session_state["more"] = True
    return app.run()


def shown_claims(app):
    [drawn] = components(app, "memo")
    return drawn["claims"]


def test_an_uploaded_memo_is_checked_as_a_job_and_opens_when_it_is_done(workbench, terms):
    app = open_page("review", case="acme")
    app.file_uploader[0].set_value(("memo.html", b"<h1>Fees</h1><p>The fee is due.</p>", "text/html")).run()
    assert field(open_page("review", case="acme").text_area, "Paste").value == "# Fees\n\nThe fee is due."
    press(app, "Check it")
    finish_jobs(workbench, "acme")
    app.run()
    assert app.query_params["result"] == latest(workbench, ResultKind.MEMO).id
    assert field(open_page("review", case="acme", view="new").text_area, "Paste").value == ""


def test_the_demo_offers_a_sample_memo(workbench):
    workbench.cases.start(demo.CASE)
    app = field(open_page("review", case=demo.CASE).selectbox, "Try a").select_index(0).run()
    assert field(app.text_area, "Paste").value == demo.memo()


def test_an_empty_memo_starts_no_job(workbench, terms):
    assert "answer first" in press(open_page("review", case="acme"), "Check it").error[0].value


@pytest.mark.models
def test_claims_are_marked_in_the_text_and_each_opens_its_evidence(workbench, terms, agreeable_llm):
    workbench.verify(MEMO, case="acme")
    app = open_page("review", case="acme")
    claims = {claim["text"]: (claim["badge"]["words"], claim["tone"]) for claim in shown_claims(app).values()}
    assert claims["The fee is due within thirty days."] == ("Unsure, please check", "orange")
    app = open_page("review", case="acme", item="c1")
    assert marked(app, "quoted") == ["The fee is due within thirty days."]
    assert "by its own word" in words(app)
    assert "Accept" in [button.label for button in app.button]


def test_a_prompt_is_copied_by_a_button_and_the_pasted_reply_says_what_it_found(workbench, terms, agreeable_llm):
    workbench.llm.connect(None)
    workbench.verify("**Short answer:** the fee is due within thirty days.", case="acme")
    app = press(open_page("review", case="acme"), "Copy a prompt")
    [copied] = components(app, "copy")
    [task] = re.findall(r"=== Task (T\w{10})", copied["text"])
    result = workbench.results.get(
        pasting.with_reply(workbench, app.query_params["result"], json.dumps({"replies": {task: AGREES}}))
    )
    assert result.title == "Short answer: the fee is due within thirty days."
    assert "**An LLM suggests that it is supported:** It says so." in words(
        open_page("review", case="acme", result=result.id)
    )


def test_without_a_model_nothing_is_called_supported_and_citations_are_still_looked_up(workbench, terms):
    workbench.verify(MEMO, case="acme")
    app = open_page("review", case="acme")
    remarks = {id_: remark["words"] for id_, claim in shown_claims(app).items() for remark in claim["remarks"]}
    assert remarks == {"c3": "Misquoted", "c4": "Reference not found"}
    assert "Support was not checked" in words(app)
    assert {claim["badge"]["words"] for claim in shown_claims(app).values()} == {"Not checked"}
    assert (marked(app, "removed"), marked(app, "added")) == (["must"], ["may"])
    assert "Clause 9: " in words(open_page("review", case="acme", item="c4"))


def test_no_claims_is_not_a_success(workbench, terms):
    workbench.verify("Thank you for asking.", case="acme")
    assert "nothing was checked" in open_page("review", case="acme").info[0].value


def test_words_of_two_claims_show_the_worse(workbench, terms):
    [claim] = workbench.verify(["The fee is due."], case="acme").claims
    good = claim.model_copy(update={"id": "good", "wording": Wording.LIKELY})
    bad = claim.model_copy(update={"id": "bad", "wording": Wording.CONTRADICTED, "span": Range(start=8, end=15)})
    found = pieces("The fee is due.", claim.span, [good, bad])
    assert [(piece.claim, piece.text) for piece in found if piece.text] == [("good", "The fee "), ("bad", "is due.")]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_memo_keeps_its_tables_lists_and_headings_and_its_text_stays_text(workbench, terms, line_end):
    text = (
        "# Fees\n\n| Firm | Fee |\n|--|--|\n| R&amp;D | 2*3*4 |\n\n7. We pay <b>$5</b> [here](https://example.org/a).\n"
    )
    memo = workbench.verify(text.replace("\n", line_end), case="acme")
    found = list(pieces(memo.text, Range(start=0, end=len(memo.text)), memo.claims))
    tags = "h1 table thead tr th th tbody tr td td ol li a"
    assert [piece.opens for piece in found if piece.opens] == tags.split()
    assert [piece.number for piece in found if piece.opens == "li"] == ["7"]
    said = {id_: "".join(piece.text for piece in found if piece.claim == id_) for id_ in (None, "c1", "c2")}
    assert said == {None: "FeesFirmFee", "c1": "R&D2*3*4", "c2": "We pay <b>$5</b> here."}


def test_claims_show_as_they_are_judged_and_no_stored_stage_holds_them(workbench, terms, monkeypatch):
    board, first = Board(workbench.cases), workbench.verify(MEMO, case="acme").claims[0]
    job = board.post(
        workbench.cases.get("acme"),
        JobKind.VERIFY,
        "Checking",
        {"text_or_list_of_claims": MEMO},
        None,
        lambda *job: None,
    )
    seen = []

    def verify(on_claim, **arguments):
        on_claim(first)
        seen.append((list(shown_claims(open_page("review", case="acme", job=job.id))), board.get(job.id).stage))
        return first

    monkeypatch.setattr(workbench, "verify", verify)
    tasks.perform(workbench, job, b"", lambda *progress: None)
    assert (seen, tasks.JUDGED) == ([(["c1"], "Waiting")], {})


def test_an_ambiguous_reference_is_settled_by_a_click(workbench, terms, add):
    add("other.md", "1. Nothing is due.\n\n2. Nobody may leave.")
    workbench.verify("Clause 1 sets the fee. Clause 2 lets us leave.", case="acme")
    app = open_page("review", case="acme")
    assert [claim["remarks"][0]["words"] for claim in shown_claims(app).values()] == ["Reference unclear"] * 2
    press(app, "It means terms")
    finish_jobs(workbench, "acme")
    assert [claim["remarks"] for claim in shown_claims(app.run()).values()] == [[], []]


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
    assert list(shown_claims(open_page("review", case="acme", item="c120"))) == [f"c{n}" for n in range(101, 131)]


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
    press(field(app.text_area, "Correct").set_value("The fee is due.").run(), "Check it")
    finish_jobs(workbench, "acme")
    assert latest(workbench, ResultKind.MEMO).revises == memo.id


@pytest.mark.models
def test_a_suggestion_stands_beside_the_outcome_and_leaves_it_as_it_was(workbench, terms, agreeable_llm):
    workbench.validate(graph("The fee is due within thirty days."), case="acme")
    app = open_page("review", case="acme")
    assert boxes(app)["K1"] == ["Quotes matched", "Support not checked"]
    press(app, "Check support")
    finish_jobs(workbench, "acme")
    app = open_page("review", case="acme")
    assert boxes(app)["K1"] == ["Quotes matched", "Model: unsure, please check"]
    [row] = components(open_page("cases", case="acme"), "cards")[0]["cards"]
    assert ([badge["words"] for badge in row["badges"][:2]], row["tone"]) == (boxes(app)["K1"], "orange")
    assert "It says so." in words(app)
    assert with_menu_open(app).get("download_button")
    workbench.upkeep.restrict(terms)
    assert "It says so." not in words(with_menu_open(app))
    assert not app.get("download_button")


def test_support_that_could_not_be_checked_says_why(workbench, terms):
    report = workbench.validate(graph("The fee is due within thirty days."), case="acme")
    workbench.check_support(report.id)
    assert "Support was not checked" in words(open_page("review", case="acme"))
