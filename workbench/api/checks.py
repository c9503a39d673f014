"""Routes that check a graph, a memo or several documents against each other."""

from datetime import date
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from workbench.api.faults import Fault
from workbench.api.gate import Caller, Calling
from workbench.api.wire import RequestBody, Scoped, Text
from workbench.documents import Record
from workbench.engine.links import review_url
from workbench.errors import NotFoundError
from workbench.jobs.board import Job, JobKind, JobState
from workbench.jobs.runner import Jobs
from workbench.requests import JudgeOptions
from workbench.results.crosscheck import CrossCheck, Finding, Stats
from workbench.results.graph import Report
from workbench.results.memo import Memo
from workbench.results.stored import ResultKind
from workbench.settings.claims import ExtractionMode
from workbench.settings.judge import Strategy

router = APIRouter(tags=["checks"])
CROSS_CHECK_VERSION = "xchk-v1"


class GraphToCheck(RequestBody):
    graph: dict[str, Any] | str
    answer: Text | None = None
    case: Text | None = None
    as_of: date | None = None
    revises: Text | None = Field(None, description="The id of the report that this graph corrects.")


class LinkedReport(Report):
    review_url: str


class MemoToCheck(Scoped, JudgeOptions):
    model_config = RequestBody.model_config

    text: Text | list[Text] = Field(description="A memo, or a list of claims.")
    claim_extractor: ExtractionMode | None = None
    claim_verifier: Strategy | None = None
    as_of: date | None = None


class LinkedMemo(Memo):
    review_url: str


class DocumentsToCheck(RequestBody):
    document_ids: list[Text]
    lang: Text | None = None
    case: Text | None = None


class Labelled(Record):
    document_id: str
    label: str


class Cost(Record):
    uses: int


class CrossCheckJob(Record):
    """Only `id`, `status` and `documents` are sent while it is queued or running."""

    id: str
    status: JobState
    documents: list[Labelled]
    error: Fault | None = None
    version: str | None = None
    summary: str | None = None
    findings: tuple[Finding, ...] | None = None
    leads: tuple[Finding, ...] | None = None
    stats: Stats | None = None
    not_examined: tuple[str, ...] | None = None
    cost: Cost | None = None
    review_url: str | None = None


@router.post("/v1/validate")
def validate(sent: GraphToCheck, caller: Calling) -> LinkedReport:
    """Find each quote of a claim graph in its source, and work out how much each conclusion can carry."""
    with caller.charged():
        report = caller.workbench.validate(**dict(sent))
    return LinkedReport(**dict(report), review_url=review_url(caller.workbench, report.id))


@router.post("/v1/verify")
def verify(sent: MemoToCheck, caller: Calling) -> LinkedMemo:
    """Judge whether the documents support each claim."""
    workbench = caller.workbench
    with caller.charged():
        memo = workbench.verify(
            sent.text,
            sent.ids,
            case=sent.open_case_in(workbench),
            as_of=sent.as_of,
            mode=sent.claim_extractor,
            strategy=sent.claim_verifier,
            **sent.model_dump(include=set(JudgeOptions.model_fields)),
        )
    caller.refund_unless_run(memo)
    return LinkedMemo(**dict(memo), review_url=review_url(workbench, memo.id))


@router.post("/v1/cross-check", status_code=202, response_model_exclude_unset=True)
def start_cross_check(sent: DocumentsToCheck, caller: Calling) -> CrossCheckJob:
    """Queue a search for contradictions between the documents."""
    workbench = caller.workbench
    case = workbench.lookups.case_of(sent.document_ids) if sent.case is None else sent.case
    title = ", ".join(reading.name for reading in workbench.lookups.compared(sent.document_ids, case))
    with caller.charged():
        job = Jobs(workbench).submit(
            JobKind.CROSS_CHECK, title, case=case, charged_key=caller.key.id, **sent.model_dump(exclude={"case"})
        )
    return _told(caller, job)


@router.get("/v1/cross-check/{job_id}", response_model_exclude_unset=True)
def read_cross_check(job_id: str, caller: Calling) -> CrossCheckJob:
    """Polling is never counted as a use."""
    job = Jobs(caller.workbench).board.get(job_id)
    if job.kind is not JobKind.CROSS_CHECK:
        raise NotFoundError(f"id: “{job_id}” is no cross-check. Use the id that starting one gave.")
    return _told(caller, job)


def _told(caller: Caller, job: Job) -> CrossCheckJob:
    workbench = caller.workbench
    ids: Any = job.arguments["document_ids"]
    documents = [Labelled(document_id=id_, label=workbench.lookups.document(id_).name) for id_ in ids]
    told: dict[str, Any] = {"id": job.id, "status": job.state, "documents": documents}
    if job.outcome and job.outcome.id:
        check = caller.kept(job.outcome.id, ResultKind.CROSS_CHECK, CrossCheck)
        told |= check.model_dump(include={"summary", "findings", "leads", "stats", "not_examined"})
        told |= {"version": CROSS_CHECK_VERSION, "cost": Cost(uses=1), "review_url": review_url(workbench, check.id)}
    elif job.finished:
        fault = Fault(code=job.state.upper(), message=job.error or "A reviewer cancelled it.")
        told |= {"status": JobState.FAILED, "error": fault}
    return CrossCheckJob(**told)
