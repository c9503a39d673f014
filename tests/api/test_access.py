"""Keys, tenants and limits. None of it needs a model."""

import json
import re

import pytest
from starlette.testclient import TestClient

from tests.graphs import ACT, DUTY, citing
from workbench import Workbench, WorkbenchError
from workbench.access.keys import Keys
from workbench.api.app import create_api
from workbench.jobs.runner import Runner
from workbench.store import tables


@pytest.fixture
def workbench(no_models, monkeypatch):
    monkeypatch.setenv("WORKBENCH_SERVER_TAKES_JOBS", "false")
    monkeypatch.setenv("WORKBENCH_SERVER_REQUESTS_PER_MINUTE", "60")
    monkeypatch.setenv("WORKBENCH_SERVER_MAX_BODY_BYTES", "5000")
    with Workbench() as opened:
        yield opened


@pytest.fixture
def connect(workbench):
    api = create_api(lambda: workbench)

    def connect(tenant="north", use_limit=None, admin=False):
        _, secret = Keys(workbench.database).create("agent", tenant, use_limit, admin=admin)
        return TestClient(api, headers={"x-api-key": secret})

    return connect


def upload(client, text=ACT, name="ACT", **fields):
    form = {"name": name, "source_id": "law", "language": "en"} | fields
    return client.post("/v1/documents", files={"file": (f"{name}.md", text.encode())}, data=form)


def fault(reply):
    assert set(reply.json()) == {"error"} and reply.json()["error"]["message"]
    return reply.status_code, reply.json()["error"]["code"]


def guarded_routes(client):
    paths = client.get("/openapi.json").json()["paths"]
    found = {(method.upper(), path) for path in paths for method in paths[path] if path.startswith(("/v1", "/api"))}
    assert ("POST", "/v1/verify") in found
    return found


def test_every_route_wants_a_key(connect):
    client = connect()
    for method, path in guarded_routes(client):
        for key in ("", "cw_guessed"):
            reply = client.request(method, re.sub("{.+?}", "x", path), headers={"x-api-key": key})
            assert fault(reply) == (401, "UNAUTHORIZED"), path


def test_a_key_comes_in_either_header_is_stored_as_a_hash_and_can_be_revoked(workbench, connect):
    client, keys = connect(), Keys(workbench.database)
    secret = client.headers.pop("x-api-key")
    with workbench.database.read() as connection:
        assert secret not in repr(connection.execute(tables.api_keys.select()).all())
    for headers in ({"x-api-key": secret}, {"Authorization": f"bearer {secret}"}):
        assert client.get("/v1/cases", headers=headers).status_code == 200
    keys.revoke(keys.all("north")[0].id)
    assert client.get("/v1/cases", headers={"x-api-key": secret}).status_code == 401


def test_another_tenant_finds_nothing_on_any_route(workbench, connect):
    ours, theirs = connect("north"), connect("south")
    with Runner(workbench):
        document = upload(ours, case="merger").json()["id"]
        pair = [document, upload(ours, "Reports are due within 30 days.", "policy", case="merger").json()["id"]]
        report = ours.post("/v1/validate", json={"graph": citing(), "case": "merger"}).json()["id"]
        trace = ours.post("/v1/ask", json={"query": "Who is the authority?", "case": "merger"}).json()["trace_id"]
        job = ours.post("/v1/cross-check", json={"document_ids": pair}).json()["id"]
        ids = {"document_id": document, "media_id": document, "job_id": job, "trace_id": trace, "name": "merger"}
        in_case, of_document = {"params": {"case": "merger"}}, {"document_id": document}
        by_id = {
            ("POST", "/v1/validate"): {"json": {"graph": citing(), "revises": report}},
            ("POST", "/v1/verify"): {"json": {"text": DUTY} | of_document},
            ("POST", "/v1/search"): {"json": {"query": "report"} | of_document},
            ("POST", "/v1/ask"): {"json": {"query": "Who reports?", "batch_id": "merger"}},
            ("POST", "/v1/generate"): {"json": {"question": "Who reports?", "stream": True} | of_document},
            ("POST", "/v1/cross-check"): {"json": {"document_ids": pair}},
            ("POST", "/v1/checklist"): {"json": {"requirements": [DUTY], "suppliers": {"A": pair}}},
            ("GET", "/v1/documents"): in_case,
            ("POST", "/api/v1/claims/rebuild/all"): in_case,
            ("POST", "/api/v1/claims/rebuild_fts"): in_case,
        }
        without_id = {("GET", "/v1/cases"), ("GET", "/v1/checklists"), ("POST", "/v1/cases"), ("POST", "/v1/documents")}
        for method, path in sorted(guarded_routes(ours) - without_id):
            assert "{" in path or (method, path) in by_id, f"say how {path} names a tenant's things"
            sent = by_id.get((method, path), {"params": {"start": 0, "end": 5}})
            assert fault(theirs.request(method, path.format(**ids), **sent)) == (404, "NOT_FOUND"), path

    assert theirs.get("/v1/cases").json() == []
    assert theirs.post("/v1/cases", json={"name": "merger"}).status_code == 200
    assert theirs.get("/v1/cases/merger").json()["documents"] == []
    checked = theirs.post("/v1/validate", json={"graph": citing(), "case": "merger"}).json()
    assert checked["nodes"][0]["status"] == "not_served"
    assert upload(theirs, case="merger").json()["id"] != document
    assert ours.get(f"/v1/documents/{document}").status_code == 200


def test_uses_are_counted_up_to_the_limit_and_a_failed_call_is_free(workbench, connect):
    client = connect(use_limit=2)
    assert upload(client).status_code == 200
    assert fault(upload(client, "", "empty")) == (422, "UNPROCESSABLE")
    assert fault(client.post("/v1/validate", json={"graph": "{"})) == (400, "BAD_REQUEST")
    assert client.post("/v1/verify", json={"text": DUTY}).json()["status"] == "unavailable"
    assert not client.post("/v1/ask", json={"query": "Who is the competent authority?"}).json()["answered"]
    assert not client.post("/v1/generate", json={"question": "Who is the competent authority?"}).json()["answered"]
    assert client.post("/v1/validate", json={"graph": citing()}).status_code == 200
    assert fault(client.post("/v1/validate", json={"graph": citing()})) == (402, "insufficient_credit")
    assert client.get("/v1/documents").status_code == 200
    assert [key.uses for key in Keys(workbench.database).all("north")] == [2]


def test_a_large_body_is_refused_whether_or_not_it_says_its_length(connect):
    client, body = connect(), b'{"query": "' + b"fee " * 2000 + b'"}'
    for content in (body, iter([body[:4000], body[4000:]])):
        reply = client.post("/v1/search", content=content, headers={"content-type": "application/json"})
        assert fault(reply) == (413, "TOO_LARGE")


def test_a_key_that_calls_too_often_is_told_how_long_to_wait(connect):
    hasty, other = connect(), connect()
    refused = next(reply for reply in (hasty.get("/v1/cases") for _ in range(600)) if reply.status_code != 200)
    assert fault(refused) == (429, "RATE_LIMITED")
    assert 1 <= int(refused.headers["Retry-After"]) <= 60
    assert other.get("/v1/cases").status_code == 200


def test_only_an_admins_key_removes_from_the_shared_library(connect):
    client = connect()
    own, shared = (f"/v1/documents/{upload(client, **place).json()['id']}" for place in ({"case": "merger"}, {}))
    assert client.delete(own).status_code == 204
    assert (fault(client.delete(shared)), client.get(shared).status_code) == ((403, "FORBIDDEN"), 200)
    assert (connect(admin=True).delete(shared).status_code, client.get(shared).status_code) == (204, 404)


def test_a_restricted_document_gives_no_text(connect):
    client = connect()
    document = upload(client, restricted="true").json()["id"]
    for path in (f"/v1/documents/{document}", f"/v1/documents/{document}/slice?start=0&end=9"):
        assert fault(client.get(path)) == (403, "FORBIDDEN")
    assert "fourteen" not in client.post("/v1/search", json={"query": "report major incidents"}).text


def test_a_trace_gives_no_text_once_its_document_is_restricted(workbench, connect):
    client, north = connect(), workbench.for_tenant("north")
    document = client.post("/v1/documents", files={"file": ("fees.csv", b"supplier,fee\nAlpha,12\nBeta,34\n")}).json()
    trace = client.post("/v1/generate", json={"question": "What is the total fee?"}).json()["traceId"]
    assert "46" in client.get(f"/v1/trace/{trace}").json()["draft"]
    north.upkeep.restrict(north.lookups.document(document["id"]))
    assert fault(client.get(f"/v1/trace/{trace}")) == (403, "FORBIDDEN")


def test_half_a_character_is_refused_by_the_name_of_its_field(connect):
    client, cut = connect(), "Thanks \ud83d"
    for path, field, sent in (
        ("/v1/ask", "query", {"query": cut}),
        ("/v1/ask", "document_id", {"query": "Who?", "document_id": cut}),
        ("/v1/validate", "revises", {"graph": citing(), "revises": cut}),
        ("/v1/generate", "query", {"question": "Who?", "query": {"find": "fees", "where": {"a": {"$eq": cut}}}}),
    ):
        reply = client.post(path, content=json.dumps(sent), headers={"content-type": "application/json"})
        assert fault(reply) == (422, "UNPROCESSABLE")
        assert f"{field} holds half of a character" in reply.text


def test_no_route_changes_a_signed_case_and_none_begins_to_stream(workbench, connect):
    client, reviews = connect(), workbench.for_tenant("north").reviews
    ids = [upload(client, name=name, case="A").json()["id"] for name in ("ACT", "Other")]
    client.post("/v1/validate", json={"graph": citing(), "case": "A"})
    reviews.sign("A", "Reviewer A")
    signed = reviews.history("A")
    replies = [
        upload(client, "New words.", case="A"),
        client.delete(f"/v1/documents/{ids[1]}"),
        client.post("/v1/validate", json={"graph": citing(), "case": "A"}),
        client.post("/v1/verify", json={"text": DUTY, "case": "A"}),
        client.post("/v1/ask", json={"query": "Who?", "document_id": ids[0]}),
        client.post("/v1/generate", json={"question": "Who?", "case": "A", "stream": True}),
        client.post("/v1/cross-check", json={"document_ids": ids}),
        client.post("/v1/checklist", json={"requirements": [DUTY], "document_ids": ids}),
    ]
    assert [reply.status_code for reply in replies] == [409] * len(replies)
    assert reviews.history("A") == signed


def test_a_nul_in_an_id_or_a_files_name_is_refused_by_name(workbench, connect):
    client = connect()
    for look_up in (workbench.read, workbench.results.get, lambda id_: workbench.validate(citing(), revises=id_)):
        with pytest.raises(WorkbenchError, match="id: it holds a NUL"):
            look_up("a\0")
    parts = [('name="name"', "terms"), ('name="file"; filename="a\0.md"', "The fee is due.")]
    body = "".join(f"--x\r\nContent-Disposition: form-data; {head}\r\n\r\n{text}\r\n" for head, text in parts)
    reply = client.post(
        "/v1/documents", content=f"{body}--x--\r\n", headers={"content-type": "multipart/form-data; boundary=x"}
    )
    assert (reply.status_code, reply.json()["error"]["message"][:10]) == (400, "file_name:")
    assert client.get("/v1/documents").json() == []
