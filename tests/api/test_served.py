"""The routes of a running server, with the real models. Under its default settings, no test may make it call out."""

import io
import json
import re
import time
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest
from PIL import Image, ImageDraw

from tests.browser import PATIENCE_SECONDS, served, watched
from tests.graphs import ACT, DUTY, citing
from tests.no_models import NO_MODELS
from tests.scripted_chat import Say, ScriptedChat
from workbench import Workbench
from workbench.access.keys import Keys
from workbench.models.local import LocalModels
from workbench.settings.models import ModelSettings

pytestmark = pytest.mark.models

RISKS = "Risk,Title,Status,Severity\nR-1,Supplier delay,open,7\nR-2,Power cut,closed,9\nR-3,Late invoice,open,2\n"
POLICY = "# Incident policy\n\nFirms shall report major incidents to the authority within thirty days.\n"
COORDINATES = {"sourceId", "sourceVersionTx", "start", "end"}


@contextmanager
def serving(home, **environment):
    with Workbench(home) as workbench:
        _, secret = Keys(workbench.database).create("agent", "default", admin=True)
    with (
        served(home, **environment) as app,
        httpx.Client(base_url=app.url, headers={"x-api-key": secret}, timeout=600, trust_env=False) as client,
    ):
        client.token = app.token
        yield client


def add(client, file_name, text, **fields):
    reply = client.post("/v1/documents", files={"file": (file_name, text.encode())}, data={"language": "en"} | fields)
    return reply.raise_for_status().json()["id"]


def post(client, path, **body):
    return client.post(path, json=body).raise_for_status().json()


def finished(client, path):
    for _ in range(PATIENCE_SECONDS * 20):
        if (job := client.get(path).json()).get("status", job.get("state")) not in ("queued", "running"):
            return job
        time.sleep(0.2)
    raise AssertionError(f"the job did not end: {job}")


def events(lines):
    text = "\n".join(lines)
    return [(name, json.loads(data)) for name, data in re.findall(r"event: (\w+)\ndata: (.*)", text)]


@pytest.fixture(scope="module")
def watched_server(tmp_path_factory):
    assert [model.problem for model in LocalModels(ModelSettings()).get_all() if model.problem] == []
    variables, calls = watched(tmp_path_factory.mktemp("watch"))
    with serving(tmp_path_factory.mktemp("home"), WORKBENCH_MODELS_OFFLINE="false", **variables) as client:
        client.act = add(client, "ACT.md", ACT, source_id="law")
        client.risks = add(client, "risks.csv", RISKS)
        yield client, calls


@pytest.fixture
def client(watched_server):
    client, calls = watched_server
    yield client
    assert calls.read_text() == ""


def test_a_nul_in_the_address_is_refused_by_name(client):
    reply = client.get("/v1/documents/a%00b")
    assert (reply.status_code, "NUL" in reply.json()["error"]["message"]) == (400, True)


def test_a_graph_sent_to_a_case_comes_back_with_its_review_link(client):
    report = post(client, "/v1/validate", graph=json.dumps(citing()), answer=f"It says “{DUTY}”", case="Q&A 1/2")
    assert {"summary", "nodes", "findings", "checked", "not_checked"} <= set(report)
    assert report["summary"]["conclusions"][0]["evidence_ceiling"] == "DET"
    link = urlsplit(report["review_url"])
    assert (link.path, dict(parse_qsl(link.query))) == ("/review", {"case": "Q&A 1/2", "result": report["id"]})
    assert client.get(report["review_url"]).status_code == 401
    assert client.get(f"{report['review_url']}&token={client.token}", follow_redirects=True).status_code == 200
    assert [result["id"] for result in client.get("/v1/cases/Q&A 1/2").json()["results"]] == [report["id"]]
    span = report["nodes"][0]["span"]
    sliced = client.get(f"/v1/documents/{client.act}/slice", params={"start": span["start"], "end": span["end"]})
    assert sliced.json()["text"] == DUTY


def test_a_scan_is_read(client):
    page, scan = Image.new("RGB", (900, 300), "white"), io.BytesIO()
    ImageDraw.Draw(page).text((50, 50), "The Supplier shall keep records.", fill="black", font_size=36)
    page.save(scan, "PDF")
    added = client.post("/v1/documents", files={"file": ("scan.pdf", scan.getvalue())}, data={"case": "scans"}).json()
    assert client.get(f"/v1/documents/{added['id']}/slice?start=4&end=12").json()["text"] == "Supplier"


def test_claims_are_verified_listed_and_rebuilt(client):
    memo = post(client, "/v1/verify", text=[DUTY, DUTY.replace("fourteen", "ninety")], document_id=client.act)
    assert [claim["label"] == "supported" for claim in memo["claims"]] == [True, False]
    assert {"supported", "refuted", "nei", "precision", "coverage", "claim_faithfulness"} <= set(memo["summary"])
    for path in (f"{client.act}/rebuild", "rebuild/all?policy=all"):
        job = post(client, f"/api/v1/claims/{path}")
        assert finished(client, f"/v1/jobs/{job['id']}")["state"] == "completed"
    assert DUTY in client.get(f"/api/v1/claims/{client.act}").text
    assert post(client, "/api/v1/claims/rebuild_fts")["indexed"] > 5


def test_search_and_ask(client):
    scope = {"top_k": 5, "document_id": None, "batch_id": None}
    assert "central bank" in post(client, "/v1/search", query="competent authority", **scope)["hits"][0]["text"]
    asked = post(client, "/v1/ask", query="Who is the competent authority?", lang=None, **scope)
    assert "central bank" in asked["answer"] and asked["truncated"] is False
    assert set(asked["evidence_trail"]) >= {"identity", "passages", "entities", "tables", "claims"}
    assert set(asked["proof"]) >= {"verdict", "weakest_link", "holes", "stats", "steps"}
    cited = {"document_id", "external_item_ref", "page_no", "section", "chunk_id", "snippet", "kind", "source_no"}
    assert set(asked["citations"][0]) >= cited


def test_generate_leaves_a_trace(client):
    question = "Which open risks have severity 5 or higher?"
    unset = dict.fromkeys(("atValidTime", "atTxTime", "budgetTokens", "model", "maxTokens"))
    rows = {"query": {"find": "RISK", "where": {"status": {"$eq": "open"}}}, "semanticModel": "text-embedding-3-small"}
    options = {"k": 16, "expandDepth": 1, "temperature": 0.2, "stream": False, "allowUngrounded": False}
    made = post(client, "/v1/generate", question=question, **unset, **rows, **options)
    assert "R-1" in made["draft"] and "R-2" not in made["draft"] and "R-3" not in made["draft"]
    assert set(made) >= {"model", "promptModel", "planModel", "planHash", "promptHash"}
    assert set(made["citations"][0]) >= COORDINATES | {"marker"}
    assert (set(made["plan"]), set(made["usage"])) == (
        {"budget", "used", "spans", "stats"},
        {"inputTokens", "outputTokens"},
    )
    claim = {"text", "draftSpan", "verdict", "score", "bestSpan", "candidatesConsidered", "citedMarkers"}
    assert made["verification"]["status"] == "verified"
    assert set(made["verification"]["claims"][0]) == claim | {"numericGated"}

    trace = client.get(f"/v1/trace/{made['traceId']}").json()
    assert (trace["kind"], trace["planHash"], trace["verification"]) == ("generation", made["planHash"], "verified")
    assert set(trace) >= {"queryId", "promptHash", "draft", "claims", "usageInputTokens", "usageOutputTokens", "ts"}
    assert (trace["request"]["k"], trace["request"]["semanticModel"]) == (16, "text-embedding-3-small")
    assert set(trace["models"]) >= {"gen", "decompose", "embed", "scoreModel", "planModel", "promptModel"}
    assert set(trace["plan"]["spans"][0]) >= COORDINATES | {"kind", "class", "weight", "tokens"}

    with client.stream("POST", "/v1/generate", json={"question": question, "stream": True}) as reply:
        streamed = events(reply.iter_lines())
    assert re.fullmatch("(chunk )+verification done", " ".join(name for name, _ in streamed))
    assert "".join(data["delta"] for name, data in streamed if name == "chunk") == streamed[-1][1]["draft"]


def test_a_cross_check_is_queued_and_then_polled(client):
    policy = add(client, "policy.md", POLICY, case="audit")
    started = client.post("/v1/cross-check", json={"document_ids": [client.act, policy], "lang": None})
    assert (started.status_code, set(started.json())) == (202, {"id", "status", "documents"})
    assert started.json()["documents"][1] == {"document_id": policy, "label": "policy"}
    done = finished(client, f"/v1/cross-check/{started.json()['id']}")
    assert done["status"] == "completed" and {"version", "stats", "cost", "review_url"} <= set(done)
    found = done["findings"][0]
    assert found["kind"] == "contradiction" and "thirty days" in found["a"]["quote"] + found["b"]["quote"]
    assert set(found["a"]) >= {"document_id", "node_id", "statement", "quote", "page_no", "span"}
    assert client.delete(f"/v1/documents/{policy}").status_code == 204
    assert client.get(f"/v1/documents/{policy}").status_code == 404


def test_a_checklist_is_queued_polled_and_downloaded(client):
    sent = {"requirements": [{"text": DUTY, "examples": ["Incidents are reported."]}], "suppliers": {"A": [client.act]}}
    path = f"/v1/checklist/{client.post('/v1/checklist', json=sent | {'case': 'audit'}).json()['id']}"
    done = finished(client, path)
    assert done["result"]["rows"][0]["cells"][0]["outcome"] == "evidence found" and "/checklists?" in done["review_url"]
    assert client.get(f"{path}/xlsx").content.startswith(b"PK")
    assert "DORA Article 30" in [each["name"] for each in client.get("/v1/checklists").json()]


def test_an_operator_can_watch_it_without_a_key(client):
    client.get("/v1/cases")
    told = {
        path: httpx.get(client.base_url.join(path), trust_env=False) for path in ("/healthz", "/readyz", "/metrics")
    }
    assert {reply.status_code for reply in told.values()} == {200}
    assert 'workbench_request_seconds_count{route="/v1/cases",status="200"}' in told["/metrics"].text
    assert "claims_provider_budget_exhausted_total" in told["/metrics"].text


def test_the_openapi_page_loads_only_our_own_files(client):
    addresses = re.findall(r'(?:src|href)="([^"]+)"', client.get("/docs").text)
    assert addresses and all(address.startswith("/docs/") for address in addresses)
    assert all("html" not in client.get(address).headers["content-type"] for address in addresses)


def test_a_dropped_stream_loses_no_answer_and_the_log_holds_no_text_or_key(tmp_path, capsys):
    with ScriptedChat(Say("The central bank is the competent authority. [S1]", delay=0.1)) as llm:
        chat = {"BASE_URL": llm.settings().base_url, "MODEL": "scripted", "API_KEY": "sk-private"}
        variables = {f"WORKBENCH_CHAT_{name}": value for name, value in chat.items()}
        with serving(tmp_path, **NO_MODELS, **variables) as client:
            add(client, "ACT.md", ACT, case="A")
            client.post("/v1/validate", json={"graph": DUTY})
            asked = {"question": "Who is the competent authority?", "stream": True, "case": "A"}
            with client.stream("POST", "/v1/generate", json=asked) as reply:
                assert next(reply.iter_lines()) == "event: chunk"
            for _ in range(PATIENCE_SECONDS * 5):
                if kept := client.get("/v1/cases/A").json()["results"]:
                    break
                time.sleep(0.2)
            trace = client.get(f"/v1/trace/{kept[0]['id']}")
    assert "central bank" in trace.json()["draft"] and "sk-private" not in trace.text
    log = capsys.readouterr().out
    assert str(client.base_url.port) in log
    assert not re.search(f"central bank|incidents|competent|sk-private|{client.headers['x-api-key']}", log)
