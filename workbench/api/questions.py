"""Routes that search the documents and answer from them."""

import json
import threading
from collections.abc import Iterator
from contextvars import copy_context
from itertools import chain
from queue import SimpleQueue

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic import Field

from workbench.api.faults import Failure, fault_of
from workbench.api.gate import Caller, Calling
from workbench.api.generation import Generated, ToGenerate, Traced, Translation
from workbench.api.wire import Scoped, Text
from workbench.ask.writing import OnText
from workbench.documents import Record
from workbench.engine.links import review_url
from workbench.evidence import SearchResult
from workbench.results.answer import Answer, Citation, EvidenceTrail, Lead, Notice
from workbench.results.proof import Proof
from workbench.results.stored import ResultKind
from workbench.results.verification import Verification

router = APIRouter(tags=["questions"])
EVENTS = "text/event-stream"


class Query(Scoped):
    query: Text
    top_k: int = Field(5, ge=1, le=20)


class Question(Query):
    lang: Text | None = None


class ReferencedCitation(Citation):
    external_item_ref: str
    """The name under which the document was added."""


class Asked(Record):
    query: str
    answer: str
    """With any notice, such as a violated rule, added to its text."""
    answered: bool
    truncated: bool
    evidence_trail: EvidenceTrail
    proof: Proof | None
    citations: list[ReferencedCitation]
    leads: tuple[Lead, ...]
    notices: tuple[Notice, ...]
    verification: Verification
    trace_id: str
    review_url: str


@router.post("/v1/search")
def search(sent: Query, caller: Calling) -> SearchResult:
    with caller.charged():
        return caller.workbench.search(sent.query, sent.top_k, sent.ids, case=sent.case_in(caller.workbench))


@router.post("/v1/ask")
def ask(sent: Question, caller: Calling) -> Asked:
    """An answer with its citations and its proof."""
    workbench = caller.workbench
    with caller.charged():
        case = sent.open_case_in(workbench)
        answer = workbench.ask(sent.query, sent.ids, case=case, top_k=sent.top_k, lang=sent.lang)
    caller.refund_unless_run(answer)
    own = {
        "query": sent.query,
        "answer": answer.with_notices,
        "citations": [dict(cited) | {"external_item_ref": cited.document_name} for cited in answer.citations],
        "trace_id": answer.id,
        "review_url": review_url(workbench, answer.id),
    }
    return Asked.model_validate(dict(answer) | own)


@router.post("/v1/generate", response_model=Generated, responses={200: {"content": {EVENTS: {}}}})
def generate(sent: ToGenerate, caller: Calling) -> Generated | StreamingResponse:
    """With `stream`, the events are `chunk` for each piece of text, then `verification` and `done`, or else `error`."""
    if not sent.stream:
        return _generate(sent, caller)
    events = _events(sent, caller)
    # A fault before the first event is still an HTTP error.
    first = next(events)
    return StreamingResponse(chain([first], events), media_type=EVENTS, headers={"X-Accel-Buffering": "no"})


@router.get("/v1/trace/{trace_id}")
def read_trace(trace_id: str, caller: Calling) -> Traced:
    return Translation(caller.workbench, caller.kept(trace_id, ResultKind.ANSWER, Answer)).traced()


def _generate(sent: ToGenerate, caller: Caller, on_text: OnText | None = None) -> Generated:
    workbench = caller.workbench
    with caller.charged():
        case = sent.open_case_in(workbench)
        answer = workbench.ask(document_ids=sent.ids, case=case, on_text=on_text, **sent.options())
    caller.refund_unless_run(answer)
    return Translation(workbench, answer).generated(review_url(workbench, answer.id))


def _events(sent: ToGenerate, caller: Caller) -> Iterator[str]:
    """The answer is made in a thread of its own, so it is finished and kept even when the client goes away."""
    news: SimpleQueue[str | Generated | Exception] = SimpleQueue()

    def work() -> None:
        try:
            news.put(_generate(sent, caller, news.put))
        except Exception as error:
            news.put(error)

    threading.Thread(target=copy_context().run, args=(work,), daemon=True).start()
    streamed = ""
    while isinstance(latest := news.get(), str):
        streamed += latest
        yield _event("chunk", json.dumps({"delta": latest}))
    if isinstance(latest, Exception):
        if not streamed:
            raise latest
        yield _event("error", Failure(error=fault_of(latest)[1]).model_dump_json())
        return
    if latest.draft.startswith(streamed) and (notices := latest.draft.removeprefix(streamed)):
        yield _event("chunk", json.dumps({"delta": notices}))
    yield _event("verification", latest.verification.model_dump_json())
    yield _event("done", latest.model_dump_json(exclude={"verification"}))


def _event(name: str, data: str) -> str:
    return f"event: {name}\ndata: {data}\n\n"
