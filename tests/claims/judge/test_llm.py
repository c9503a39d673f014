import pytest

from tests.claims.judge.sources import CONTRACT, claims, judge
from tests.scripted_chat import Fail, ScriptedChat
from workbench.models.chat import ChatClient
from workbench.results.verification import JudgedBy, Label, Status, Wording

pytestmark = pytest.mark.models

PLAIN = "The Supplier must encrypt its backups."
DOUBTFUL = "The Customer may audit the Supplier's accounts."


def opinion(label="supported", ids=("E1",)):
    return {"label": label, "confidence": 0.99, "evidence_ids": list(ids), "rationale": "It says so."}


def verify(strategy, texts, *steps, **models):
    with ScriptedChat(*steps) as server, ChatClient(server.settings(concurrency=1)) as chat:
        return judge(strategy, chat, **models).verify(claims(*texts), [CONTRACT]), server.requests


def test_the_llm_names_an_id_and_the_quote_is_ours():
    result, _ = verify("llm", [PLAIN], opinion())
    (claim,) = result.claims
    assert (claim.label, claim.judged_by, claim.wording) == (Label.SUPPORTED, JudgedBy.LLM, Wording.POSSIBLY)
    assert claim.evidence[0].snippet == claim.best_span.slice(CONTRACT.text) == "encrypt all backups; and"
    assert "scripted" in result.models


@pytest.mark.parametrize("ids", [["E1"], ["E2", "E1"], ["E1", "E2"]])
def test_a_confident_llm_cannot_overrule_the_check_of_figures(ids):
    text = "The Supplier shall notify the Customer of a data breach within 120 minutes."
    (claim,) = verify("llm", [text], opinion(ids=ids))[0].claims
    assert claim.label is not Label.SUPPORTED
    assert claim.numeric_gated


@pytest.mark.parametrize(("reply", "cause"), [(opinion(ids=["E99"]), "E99"), (opinion(ids=[]), "without naming")])
def test_an_opinion_without_real_evidence_is_reported_and_not_used(reply, cause):
    result, _ = verify("llm", [PLAIN, PLAIN], reply, opinion())
    assert [claim.wording for claim in result.claims] == [Wording.NOT_CHECKED, Wording.POSSIBLY]
    assert cause in result.notices[0]


def test_hybrid_asks_only_where_the_local_models_are_unsure():
    result, requests = verify("hybrid", [PLAIN, DOUBTFUL, "The moon is made of green cheese."], opinion("nei"))
    assert [DOUBTFUL in request.prompt for request in requests] == [True]
    assert [claim.judged_by is JudgedBy.LLM for claim in result.claims] == [False, True, False]


def test_hybrid_keeps_the_local_result_when_the_llm_fails():
    result, _ = verify("hybrid", [DOUBTFUL], Fail(401))
    assert result.claims[0].judged_by is JudgedBy.NLI
    assert "1 of 1" in result.notices[0]


def test_hybrid_turns_to_the_llm_when_the_nli_model_is_missing():
    result, _ = verify("hybrid", [PLAIN], opinion(), nli="/no/such/model")
    assert result.claims[0].judged_by is JudgedBy.LLM
    assert "judged alone" in result.notices[0]


def test_the_nli_strategy_sends_nothing():
    assert verify("nli", [DOUBTFUL], opinion())[1] == []


def test_the_llm_strategy_without_a_working_llm_is_unavailable():
    assert verify("llm", [PLAIN], Fail(401))[0].status is Status.UNAVAILABLE
    assert "none is connected" in judge("llm").verify(claims(PLAIN), [CONTRACT]).reason
