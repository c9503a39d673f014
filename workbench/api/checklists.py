"""Routes that keep checklists, and run them over suppliers."""

from fastapi import APIRouter, Response
from pydantic import Field

from workbench.api.faults import Fault
from workbench.api.gate import Calling
from workbench.api.wire import RequestBody, Text
from workbench.checklists.saved import SavedChecklist
from workbench.documents import Record
from workbench.engine.links import review_url
from workbench.errors import NotFoundError
from workbench.jobs.board import Job, JobKind, JobState
from workbench.jobs.runner import Jobs
from workbench.requests import Rule
from workbench.results.checklist import Checklist
from workbench.results.stored import ResultKind
from workbench.text.workbook import MEDIA_TYPE

router = APIRouter(tags=["checklists"])


class ChecklistToRun(RequestBody):
    requirements: Text | list[Text | Rule] = Field(description="A saved checklist's name, a reference, or a list.")
    document_ids: list[Text] | None = Field(None, description="Each is a supplier of its own.")
    suppliers: dict[Text, list[Text]] | None = Field(None, description="Each supplier's name, with its documents' ids.")
    case: Text | None = None


class ChecklistJob(Record):
    id: str
    status: JobState
    done: int
    total: int
    error: Fault | None = None
    result: Checklist | None = None
    review_url: str | None = None


@router.get("/v1/checklists")
def list_checklists(caller: Calling) -> list[SavedChecklist]:
    """The latest version of each saved checklist."""
    return caller.workbench.checklists.all()


@router.post("/v1/checklist", status_code=202)
def start_checklist(sent: ChecklistToRun, caller: Calling) -> ChecklistJob:
    """Queue a run of the requirements over the suppliers."""
    workbench = caller.workbench
    ids = [*(sent.document_ids or ()), *(id_ for own in (sent.suppliers or {}).values() for id_ in own)]
    case = workbench.lookups.case_of(ids) if sent.case is None else sent.case
    workbench.lookups.suppliers(sent.document_ids, sent.suppliers, case)
    title = f"Checking against {workbench.lookups.requirements(sent.requirements, case).title}"
    arguments = sent.model_dump(mode="json", exclude={"case"})
    with caller.charged():
        job = Jobs(workbench).submit(JobKind.CHECKLIST, title, case=case, charged_key=caller.key.id, **arguments)
    return read_checklist(job.id, caller)


@router.get("/v1/checklist/{job_id}")
def read_checklist(job_id: str, caller: Calling) -> ChecklistJob:
    """Polling is never counted as a use."""
    job = _job(job_id, caller)
    told = ChecklistJob(id=job.id, status=job.state, done=job.done, total=job.total)
    if job.outcome and job.outcome.id:
        result = caller.kept(job.outcome.id, ResultKind.CHECKLIST, Checklist)
        return told.model_copy(update={"result": result, "review_url": review_url(caller.workbench, result.id)})
    if job.finished:
        fault = Fault(code=job.state.upper(), message=job.error or "A reviewer cancelled it.")
        return told.model_copy(update={"status": JobState.FAILED, "error": fault})
    return told


@router.get("/v1/checklist/{job_id}/xlsx", response_class=Response)
def download_checklist(job_id: str, caller: Calling) -> Response:
    """The latest revision as a spreadsheet, with the reviewers' decisions."""
    if not ((outcome := _job(job_id, caller).outcome) and outcome.id):
        raise NotFoundError("id: this checklist has no result yet. Poll it until it is completed.")
    results = caller.workbench.results
    latest = results.revisions(results.get(outcome.id))[0]
    return Response(caller.workbench.reviews.checklist_workbook([latest.id]), media_type=MEDIA_TYPE)


def _job(job_id: str, caller: Calling) -> Job:
    job = Jobs(caller.workbench).board.get(job_id)
    if job.kind is not JobKind.CHECKLIST:
        raise NotFoundError(f"id: “{job_id}” is no checklist. Use the id that starting one gave.")
    return job
