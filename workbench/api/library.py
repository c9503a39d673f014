"""Routes for cases, documents and their stored claims."""

from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, UploadFile

from workbench.access.members import may_remove
from workbench.api.gate import Calling
from workbench.api.wire import RequestBody, Text
from workbench.claims.results import Claim, ClaimReceipt, ExtractionOptions
from workbench.documents import Document, Edition, Reading, Record, Span
from workbench.errors import ForbiddenError, WorkbenchError
from workbench.jobs.board import Job, JobKind, JobState
from workbench.jobs.runner import Jobs
from workbench.library.cases import Case
from workbench.library.intake import DEFAULT_SOURCE, Filing, Upload
from workbench.library.results import Result
from workbench.library.versions import today

router = APIRouter(tags=["library"])


class NewCase(RequestBody):
    name: Text


class CaseContents(Case):
    documents: list[Document]
    results: list[Result]


class NewDocument(RequestBody):
    file: UploadFile
    case: Text | None = None
    source_id: Text = DEFAULT_SOURCE
    name: Text | None = None
    language: Text | None = None
    jurisdiction: Text | None = None
    valid_from: date | None = None
    valid_to: date | None = None
    restricted: bool = False
    separate: bool = False
    new_version: bool = False
    perform_claims_extraction: bool | None = None
    claims_extractor_mode: Text | None = None
    claims_max_per_chunk: int | None = None


class Slice(Record):
    span: Span
    text: str
    page_no: int | None


class StoredClaims(Record):
    media_id: str
    claims: tuple[Claim, ...]
    receipt: ClaimReceipt | None


class Queued(Record):
    """`GET /v1/jobs/{id}` follows it."""

    id: str
    status: JobState


class Indexed(Record):
    status: Literal["ok"] = "ok"
    indexed: int


@router.get("/v1/cases")
def list_cases(caller: Calling) -> list[Case]:
    return caller.workbench.cases.all()


@router.post("/v1/cases")
def start_case(new: NewCase, caller: Calling) -> Case:
    """Start a case, unless there is one of that name."""
    return caller.workbench.cases.start(new.name)


@router.get("/v1/cases/{name:path}")
def read_case(name: str, caller: Calling) -> CaseContents:
    workbench = caller.workbench
    case = workbench.cases.get(name)
    documents = workbench.catalogue.versions(case, with_shared=False)
    return CaseContents(**dict(case), documents=documents, results=workbench.results.all(case))


@router.post("/v1/documents")
def add_document(new: Annotated[NewDocument, Form(media_type="multipart/form-data")], caller: Calling) -> Document:
    """The document can be quoted, searched and asked about once this returns."""
    dates = Edition(valid_from=new.valid_from, valid_to=new.valid_to) if new.valid_from or new.valid_to else None
    filing = Filing(**new.model_dump(include=set(Filing.model_fields)), edition=dates)
    upload = Upload(file_name=new.file.filename or "", data=new.file.file.read())
    choice = ExtractionOptions.of(new.claims_extractor_mode, new.claims_max_per_chunk)
    with caller.charged():
        return caller.workbench.add_upload(
            upload, filing, case=new.case, claims=new.perform_claims_extraction, choice=choice
        )


@router.get("/v1/documents")
def list_documents(caller: Calling, case: str | None = None) -> list[Document]:
    """Every version in the case and in the shared library."""
    return caller.workbench.documents(case=case)


@router.get("/v1/documents/{document_id}", response_model_exclude={"boxes"})
def read_document(document_id: str, caller: Calling) -> Reading:
    return caller.workbench.read(document_id)


@router.get("/v1/documents/{document_id}/slice")
def slice_document(
    document_id: str,
    start: Annotated[int, Query(ge=0)],
    end: Annotated[int, Query(ge=0)],
    caller: Calling,
    reading_id: str | None = None,
) -> Slice:
    """The stored text at a span. Offsets count code points."""
    reading = caller.workbench.lookups.unrestricted_reading(document_id, reading_id)
    if not start <= end <= len(reading.text):
        raise WorkbenchError(f"end: give a number from start to {len(reading.text)}, the length of the text.")
    return Slice(span=reading.span(start, end), text=reading.text[start:end], page_no=reading.page_at(start))


@router.delete("/v1/documents/{document_id}", status_code=204)
def remove_document(document_id: str, caller: Calling) -> None:
    """Remove the document with all its versions, and blank the results that used it."""
    if not may_remove(caller.workbench.lookups.document(document_id), admin=caller.key.admin):
        raise ForbiddenError("Only a key that was made with --admin removes from the shared library.")
    caller.workbench.remove(document_id)


@router.get("/v1/jobs/{job_id}")
def read_job(job_id: str, caller: Calling) -> Job:
    return Jobs(caller.workbench).board.get(job_id)


@router.post("/api/v1/claims/rebuild/all")
def rebuild_all_claims(
    caller: Calling, policy: Literal["missing", "stale", "all"] = "missing", case: str | None = None
) -> Queued:
    caller.workbench.cases.get(case)
    job = Jobs(caller.workbench).submit(JobKind.CLAIMS, "Claims of all documents", case=case, policy=policy)
    return Queued(id=job.id, status=job.state)


@router.post("/api/v1/claims/rebuild_fts")
def rebuild_word_index(caller: Calling, case: str | None = None) -> Indexed:
    workbench = caller.workbench
    return Indexed(
        indexed=workbench.checks.claim_store().rebuild_word_index(workbench.lookups.readings(case, None, today()))
    )


@router.get("/api/v1/claims/{media_id}")
def list_claims(media_id: str, caller: Calling) -> StoredClaims:
    """`media_id` is a document's id."""
    stored = caller.workbench.checks.claim_store().get(caller.workbench.lookups.unrestricted_reading(media_id).id)
    return StoredClaims(
        media_id=media_id, claims=stored.claims if stored else (), receipt=stored.receipt if stored else None
    )


@router.post("/api/v1/claims/{media_id}/rebuild")
def rebuild_claims(media_id: str, caller: Calling) -> Queued:
    document = caller.workbench.lookups.document(media_id)
    job = Jobs(caller.workbench).submit(JobKind.CLAIMS, document.name, case=document.case, document_ids=[document.id])
    return Queued(id=job.id, status=job.state)
