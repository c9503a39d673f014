import pytest
from starlette.testclient import TestClient

from tests.graphs import DUTY
from tests.scripted_chat import Say, ScriptedChat
from workbench.access.keys import Keys
from workbench.api.app import create_api

pytestmark = pytest.mark.models

UNSURE = '{"label": "nei", "confidence": 0.5, "evidence_ids": [], "rationale": "Not said."}'


@pytest.fixture
def one_other_model(monkeypatch):
    monkeypatch.setenv("WORKBENCH_JUDGE_OTHER_NLI_MODELS", "/models/one, /models/two")


@pytest.fixture
def verify(one_other_model, workbench, act):
    key = Keys(workbench.database).create("agent", "default")[1]
    client = TestClient(create_api(lambda: workbench), headers={"x-api-key": key})
    return lambda text=(DUTY,), **options: client.post("/v1/verify", json={"text": text} | options).json()


def test_only_a_model_that_the_operator_allows_is_taken(verify):
    assert verify(nli_model="/models/three")["error"]["message"].startswith("nli_model:")
    assert "no model at /models/two" in verify(nli_model="/models/two")["reason"]
    assert verify(nli_modle="/models/two")["error"]["code"] == "UNPROCESSABLE"


def test_top_k_and_concurrency_bound_what_the_llm_is_sent_and_a_re_check_keeps_them(verify, workbench):
    with ScriptedChat(Say(UNSURE, delay=0.05)) as llm:
        workbench.llm.connect(llm.url)
        verify(claim_verifier="llm", claim_extractor="openai")
        assert 'label="E2"' in llm.requests.pop().prompt
        memo = verify([DUTY] * 3, claim_verifier="llm", top_k=1, claims_concurrency=1)
        workbench.reviews.recheck(memo["id"])
    assert (len(llm.requests), llm.most_at_once) == (6, 1)
    assert not any('label="E2"' in request.prompt for request in llm.requests)
