import pytest

from tests.evidence.library import reading
from tests.judge.sources import CONTRACT, claims, judge
from tests.scripted_chat import Fail, ScriptedChat
from workbench.models.chat import ChatClient
from workbench.results.verification import JudgedBy, Label, Status, Wording

pytestmark = pytest.mark.models

PLAIN = "The Supplier must encrypt its backups."
OPEN = "The Supplier holds cyber insurance."


def opinion(label="supported", ids=("E1",)):
    return {"label": label, "confidence": 0.99, "evidence_ids": list(ids), "rationale": "It says so."}


def verify(strategy, texts, *steps, source=CONTRACT, **models):
    with ScriptedChat(*steps) as server, ChatClient(server.settings(concurrency=1)) as chat:
        return judge(strategy, chat, **models).verify(claims(*texts), [source]), server.requests


def test_the_llm_names_an_id_and_the_quote_is_ours():
    result, _ = verify("llm", [PLAIN], opinion())
    (claim,) = result.claims
    assert (claim.label, claim.judged_by, claim.wording) == (Label.SUPPORTED, JudgedBy.LLM, Wording.POSSIBLY)
    assert claim.evidence[0].snippet == claim.best_span.slice(CONTRACT.text) == "encrypt all backups; and"
    assert "scripted" in result.models


def test_the_llm_gets_a_clause_with_its_place_parties_definitions_and_exception():
    _, [request] = verify("llm", ["Arden must restore the platform within two hours."], opinion())
    first = request.prompt.partition("E1")[2].partition("E2")[0]
    for words in ("contract, Clause 1.2", "is Arden Hosting Ltd", "ten minutes or more", "not apply during a flood"):
        assert words in first


def test_the_llm_judges_another_language():
    french = reading("Le prestataire chiffre toutes les sauvegardes.", "contrat", "fr")
    result, _ = verify("llm", ["Les sauvegardes sont chiffrées par le prestataire."], opinion(), source=french)
    assert (result.claims[0].label, result.notices) == (Label.SUPPORTED, ())


@pytest.mark.parametrize(("reply", "cause"), [(opinion(ids=["E99"]), "E99"), (opinion(ids=[]), "without naming")])
def test_an_opinion_without_real_evidence_is_reported_and_not_used(reply, cause):
    result, _ = verify("llm", [PLAIN, PLAIN], reply, opinion())
    assert [claim.wording for claim in result.claims] == [Wording.NOT_CHECKED, Wording.POSSIBLY]
    assert cause in result.notices[0]


def test_hybrid_asks_only_where_the_local_judge_is_not_sure():
    result, requests = verify("hybrid", [PLAIN, OPEN], opinion("nei"))
    assert [OPEN in request.prompt for request in requests] == [True]
    assert [claim.judged_by for claim in result.claims] == [JudgedBy.NLI, JudgedBy.LLM]


def test_hybrid_keeps_the_local_result_when_the_llm_fails():
    result, _ = verify("hybrid", [OPEN], Fail(401))
    assert result.claims[0].judged_by is JudgedBy.NLI
    assert "1 of 1" in result.notices[0]


def test_without_the_nli_model_the_llm_judges_alone():
    result, _ = verify("hybrid", [PLAIN], opinion(), nli="/no/such/model")
    assert result.claims[0].judged_by is JudgedBy.LLM
    assert "judged alone" in result.notices[0]


def test_the_nli_strategy_sends_nothing():
    assert verify("nli", [OPEN], opinion())[1] == []


def test_the_llm_strategy_without_a_working_llm_is_unavailable():
    assert verify("llm", [PLAIN], Fail(401))[0].status is Status.UNAVAILABLE
    assert "none is connected" in judge("llm").verify(claims(PLAIN), [CONTRACT]).reason
