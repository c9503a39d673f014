import pytest

from tests.ask.asking import agreement, ask, paged, policy, register, span_of, version
from workbench import Workbench
from workbench.ask import as_graph, why_not_cited
from workbench.models.local import LocalModels
from workbench.results.answer import Answer, NoticeKind
from workbench.settings.models import ModelSettings

pytestmark = pytest.mark.models

OUTAGE = "How quickly must Birchline tell us about an incident?"


@pytest.fixture(scope="module")
def answer():
    return ask(OUTAGE, [agreement, register])


def test_a_question_in_other_words_gets_the_document_s_sentence(answer):
    [citation] = answer.citations
    assert answer.answer == f"{citation.quote} [S1]"
    assert "within 72 hours" in citation.quote == citation.span.slice(agreement[1].text)
    assert (citation.section, citation.source_id, answer.leads) == ("Clause 3.1", "series-hosting", ())
    assert (answer.sentences[0].verdict, answer.proof.verdict) == ("supported", "verified")
    assert answer.sentences[0].span.slice(answer.answer) == answer.answer


def test_the_same_question_on_the_same_documents_has_the_same_plan_hash(answer):
    assert ask(OUTAGE, [register, agreement]).trace.plan_hash == answer.trace.plan_hash


def test_an_answer_survives_being_kept(answer):
    kept = answer.model_copy(update={"id": "res_1"})
    assert Answer.model_validate_json(kept.model_dump_json()) == kept
    assert kept.model_dump()["trace_id"] == "res_1"
    assert "hosting" in kept.cited_ids


@pytest.mark.parametrize(
    ("of", "words", "why"),
    [
        (agreement, "72 hours", "It was cited, as S1."),
        (agreement, "unplanned loss", "another sentence answered the question better"),
        (policy, "24 hours", "was not among those"),
    ],
)
def test_the_trace_tells_why_a_passage_was_not_cited(answer, of, words, why):
    assert why in why_not_cited(answer, span_of(of, words))


def test_a_near_miss_is_declined_with_leads_and_the_unread_pages():
    scan = paged("scan", "The Supplier shall keep insurance.", "Letters go by courier.", unread_pages=(3,))
    answer = ask("How much is the insurance premium?", [scan])
    assert (answer.answered, answer.citations, answer.proof) == (False, (), None)
    assert answer.leads[0].quote == "The Supplier shall keep insurance."
    assert "Page 3 of scan could not be read" in answer.with_notices


def test_another_document_s_different_answer_is_a_notice():
    answer = ask("How soon must the supplier report an incident?", [agreement, policy])
    [rival] = [notice for notice in answer.notices if notice.kind is NoticeKind.RIVAL_ANSWER]
    assert {answer.citations[0].document_id, rival.places[0].document_id} == {"hosting", "supplier-policy"}
    assert len(answer.citations) == 1


def test_the_same_answer_in_other_units_is_no_rival():
    same = version("A supplier must report an incident within three days.", "same")
    assert ask("How soon must the supplier report an incident?", [agreement, same]).notices == ()


def test_a_named_page_is_a_scope():
    prices = paged("prices", "The delivery fee is £10.", "The delivery fee is £25.")
    answer = ask("What is the delivery fee on page 2?", [prices])
    assert answer.answer == "The delivery fee is £25. [S1]"
    assert {source.page_no for source in answer.trace.plan.spans} == {2}
    assert "names page 2" in why_not_cited(answer, span_of(prices, "£10"))


def test_a_page_of_no_one_document_narrows_nothing_and_says_so():
    answer = ask("What is on page 2?", [paged("one", "Fees.", "Dates."), paged("two", "Names.", "Places.")])
    assert answer.trace.plan.page is None
    assert any("names a page, but not whose" in notice.message for notice in answer.notices)


def test_a_question_that_says_where_to_look_is_answered_from_there():
    question = "According to {}, how soon must the supplier report an incident?"
    assert "72 hours" in ask(question.format("hosting"), [agreement, policy]).answer
    assert "24 hours" in ask(question.format("the supplier policy"), [agreement, policy]).answer


def test_a_violated_rule_on_the_cited_sentence_is_told_although_nobody_asked():
    order = version("No package shall weigh more than 900 kg.", "order")
    waybill = version("The heaviest package weighs 950 kg.", "waybill")
    answer = ask("How heavy is the heaviest package?", [order, waybill])
    [notice] = [notice for notice in answer.notices if notice.kind is NoticeKind.VIOLATED_RULE]
    assert [place.document_name for place in notice.places] == ["order", "waybill"]
    assert "appears to be violated" in answer.with_notices


def test_the_two_times_choose_the_version(workbench, add_text):
    old = add_text("## 1. Fees\n\n1.1 The late fee is £30.\n", valid_from="2024-01-01", extract_claims=False)
    add_text("## 1. Fees\n\n1.1 The late fee is £45.\n", valid_from="2025-01-01", extract_claims=False)

    def said(**times):
        return workbench.ask("What does clause 1.1 say?", **times).answer

    assert said() == "The late fee is £45. [S1]"
    assert said(at_valid_time="2024-06-01") == said(at_tx_time=old.recorded_at) == "The late fee is £30. [S1]"


def test_a_named_clause_is_read_out():
    assert ask("What does clause 5.1 say?", [agreement]).answer == "Nothing is delivered on a public holiday. [S1]"


def test_a_query_alone_selects_and_counts_rows():
    query = {"find": "RISK", "where": {"status": {"$eq": "open"}, "severity": {"$gte": 5}}}
    answer = ask("Show them", [agreement, register], query=query, search=False)
    assert answer.answer == "The query selects 1 row. id: R-1; status: open; severity: 7. [S1]"
    assert (len(answer.trace.plan.spans), answer.proof.steps[-1].recomputed) == (1, "1")


def test_what_does_not_fit_the_budget_is_not_said():
    answer = ask(OUTAGE, [agreement], budget_tokens=5)
    assert (answer.answered, answer.trace.plan.used) == (False, 0)
    assert "Raise budget_tokens" in answer.notices[0].message


def test_a_missing_model_is_not_reported_as_not_found():
    offline = LocalModels(ModelSettings(offline=True, answer_reader="nobody/nothing"))
    answer = ask(OUTAGE, [agreement], models=offline)
    assert not answer.answered
    assert answer.answer.startswith("The documents could not be read for an answer. The model nobody/nothing")
    assert answer.leads


def test_no_documents_is_said():
    assert ask(OUTAGE, []).answer == "There is no document to ask. Add one first."


def test_an_answer_opens_as_a_graph_whose_quotes_bind(tmp_path):
    (tmp_path / "terms.md").write_text("## 1. Fees\n\n1.1 The late fee is £30.\n")
    with Workbench(tmp_path / "home") as wb:
        document = wb.add(tmp_path / "terms.md")
        scope = [(document, wb.read(document.id))]
        report = wb.validate(as_graph(ask("How much is the late fee?", scope), scope))
    assert [node.status for node in report.nodes] == ["bound", "analysed"]


def test_a_declined_question_turns_stale_when_a_document_arrives(workbench, add_text):
    terms = add_text("Letters go by courier.", case="acme")
    to_all, _ = (workbench.ask("Who insures the ship?", ids, case="acme") for ids in (None, [terms.id]))
    assert workbench.reviews.overview("acme").stale_checks == ()
    add_text("The ship is insured by Keel Mutual.", "cover.md", case="acme")
    [stale] = workbench.reviews.overview("acme").stale_checks
    assert (stale.result.id, stale.reasons) == (to_all.id, ("1 document arrived after it found no answer.",))
