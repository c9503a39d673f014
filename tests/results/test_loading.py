"""Bodies and requests as release 0.1.0 stored them, changed as a later schema might change them."""

import json
import zipfile
from pathlib import Path

import pytest

from workbench.ask.explaining import why_not_cited
from workbench.errors import UnreadableResultError
from workbench.library.results import REQUESTS
from workbench.requests import AskRequest
from workbench.results.loading import load
from workbench.results.stored import SCHEMA_VERSION, ResultKind

PACK = Path(__file__).parents[1] / "release" / "0.1.0-full" / "pack.zip"


def filed():
    return [json.loads(file.read_bytes()) for file in zipfile.Path(PACK, "results/").iterdir()]


def having(kind, field):
    return next(result for result in filed() if result["kind"] == kind and result["body"][field])


def loaded(result):
    return load(ResultKind(result["kind"]), json.dumps(result["body"]))


def test_an_upgraded_result_is_written_with_its_version_and_reads_back_the_same():
    for result in filed():
        body = loaded(result)
        assert json.loads(body.model_dump_json())["schema_version"] == SCHEMA_VERSION
        assert load(body.result_kind, body.model_dump_json()) == body


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda body: body.update(conflicts=body.pop("findings")), "conflicts: Extra inputs"),
        (lambda body: body.pop("findings"), "it lacks findings"),
        (lambda body: body.pop("summary"), "it lacks summary"),
        (lambda body: body["stats"].pop("judged"), "stats: it lacks judged"),
        (lambda body: body["findings"][0].update(kind="tension"), "findings.0.kind"),
        (lambda body: body.update(schema_version=SCHEMA_VERSION + 1), "newer release"),
        (lambda body: body.update(schema_version="two"), "not in the form"),
    ],
)
def test_a_body_that_does_not_fit_is_refused_and_never_read_as_clean(change, cause):
    result = having("cross_check", "findings")
    change(result["body"])
    with pytest.raises(UnreadableResultError, match=cause):
        loaded(result)


def test_an_answer_opens_with_an_option_and_values_that_have_been_dropped():
    result = having("answer", "citations")
    trace = result["body"]["trace"]
    trace["request"]["rerank"] = True
    trace["plan"]["spans"][0]["origin"] = "keyword"
    result["body"]["citations"][0]["kind"] = "figure"
    answer = loaded(result)
    assert (answer.trace.request["rerank"], answer.trace.plan.spans[0].origin) == (True, "keyword")
    assert answer.model_dump(mode="json")["citations"][0]["kind"] == "figure"


def test_every_stored_request_is_read_whole():
    for result in filed():
        assert REQUESTS[result["kind"]].from_stored(result["request"]).as_stored() == result["request"]


def test_a_stored_request_loses_only_the_options_that_are_gone():
    kept = {"question": "Why?", "document_ids": ["doc_1"], "lang": "de"}
    assert AskRequest.from_stored(kept | {"rerank": True, "top_k": 500}).as_stored() == kept


def test_a_stored_request_without_its_scope_is_not_taken_for_one_on_all_documents():
    with pytest.raises(UnreadableResultError, match="document_ids"):
        AskRequest.from_stored({"question": "Why?", "documents": ["doc_1"]})


@pytest.mark.parametrize(("reason", "told"), [("top_k", "only the best 5 passages"), ("dropped", "but left out")])
def test_a_stored_answer_says_why_a_passage_was_left_out(reason, told):
    result = having("answer", "citations")
    plan = result["body"]["trace"]["plan"]
    span = plan["spans"][0]["span"] | {"start": 10**6, "end": 10**6 + 9}
    plan["rejections"] = [{"span": span, "kind": "passage", "weight": 0.1, "reason": reason}]
    answer = loaded(result)
    assert told in why_not_cited(answer, answer.trace.plan.rejections[0].span)
