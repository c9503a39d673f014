"""What each kind of job does. Each may be run again after a crash, so none may do harm when repeated."""

from typing import Any

from workbench.checklists.suppliers import unpacked, with_suppliers
from workbench.claims.results import ExtractionOptions
from workbench.engine import Workbench
from workbench.errors import ModelUnavailableError
from workbench.jobs.board import Job, JobKind, JobOutcome
from workbench.library.intake import Filing, Upload, not_applied
from workbench.progress import Progress
from workbench.results.checklist import Checklist, Outcome
from workbench.results.memo import MemoClaim

WRITING: dict[str, str] = {}
"""What an LLM has written so far, by job. It is unchecked, so it stays in this process's memory."""
CELLS: dict[str, list[tuple[str, str, Outcome]]] = {}
"""The supplier, requirement and outcome of each cell that a checklist has finished, by job."""
JUDGED: dict[str, list[MemoClaim]] = {}
"""The claims of a memo that have been judged so far, by job. They stay in memory too, until the result is kept."""


def perform(workbench: Workbench, job: Job, upload: bytes, progress: Progress) -> JobOutcome:
    """A job's arguments are the keywords of the verb that it runs, and the `actor` who asked for it."""
    arguments: dict[str, Any] = {**job.arguments, "case": job.case, "progress": progress}
    arguments.pop("actor", None)
    match job.kind:
        case JobKind.ADD:
            file = Upload(file_name=arguments.pop("file_name"), data=upload)
            filing, choice = Filing(**arguments.pop("filing")), ExtractionOptions(**arguments.pop("choice"))
            document = workbench.add_upload(file, filing, choice=choice, **arguments)
            return JobOutcome(id=document.id, warnings=not_applied(filing, document))
        case JobKind.FETCH:
            fetched = workbench.fetch(**arguments)
            return JobOutcome(id=fetched.current_id, warnings=fetched.warnings)
        case JobKind.EMBED:
            workbench.indexes.embed(**arguments)
            return JobOutcome()
        case JobKind.MODELS:
            statuses = workbench.models.get_all(progress, arguments.get("names"))
            return JobOutcome(warnings=tuple(status.problem for status in statuses if status.problem))
        case JobKind.CLAIMS:
            rebuilt = workbench.indexes.rebuild_claims(**arguments)
            return JobOutcome(warnings=tuple(f"{r.name}: {f.reason}" for r in rebuilt for f in r.receipt.fallbacks))
        case JobKind.VERIFY:
            return _verify(workbench, job, arguments)
        case JobKind.SUPPORT:
            return JobOutcome(id=workbench.check_support(**arguments).id)
        case JobKind.ASK:
            return _ask(workbench, job, arguments, progress)
        case JobKind.CROSS_CHECK:
            check = workbench.cross_check(**arguments)
            if check.why_not_run is not None:  # A job that fails says so, and costs an API key no use.
                raise ModelUnavailableError(check.why_not_run)
            return JobOutcome(id=check.id)
        case JobKind.CHECKLIST:
            return _checklist(workbench, job, upload, arguments)
        case JobKind.RECHECK:
            latest = workbench.results.revisions(workbench.results.get(arguments["result_id"]))[0]
            if latest.id != arguments["result_id"]:  # An earlier attempt, or another reviewer, has done it.
                return JobOutcome(id=latest.id)
            if earlier := arguments.get("restoring"):
                return JobOutcome(id=workbench.reviews.restore(earlier, progress).after.id)
            return JobOutcome(id=workbench.reviews.recheck(latest.id, progress).after.id)


def _checklist(workbench: Workbench, job: Job, upload: bytes, arguments: dict[str, Any]) -> JobOutcome:
    """The upload holds suppliers' files. With `extends`, the suppliers join that run as its next revision."""
    if upload:
        added = workbench.add_suppliers(unpacked(upload), case=job.case, progress=arguments["progress"])
        arguments |= added.model_dump()
    if extended := arguments.pop("extends", None):
        latest = workbench.results.revisions(workbench.results.get(extended))[0]
        more = workbench.lookups.suppliers(arguments["document_ids"], arguments.get("suppliers"), job.case)
        joined = with_suppliers(workbench.results.body(latest, Checklist).suppliers, more, workbench.lookups.document)
        arguments |= {"document_ids": None, "suppliers": joined, "revises": latest.id}
    cells = CELLS[job.id] = []
    try:
        checklist = workbench.checklist(**arguments, on_cell=lambda name, each, to: cells.append((name, each.text, to)))
    finally:
        del CELLS[job.id]
    if checklist.why_not_run is not None:
        raise ModelUnavailableError(checklist.why_not_run)
    return JobOutcome(id=checklist.id)


def _verify(workbench: Workbench, job: Job, arguments: dict[str, Any]) -> JobOutcome:
    judged = JUDGED[job.id] = []
    try:
        return JobOutcome(id=workbench.verify(**arguments, on_claim=judged.append).id)
    finally:
        JUDGED.pop(job.id, None)


def _ask(workbench: Workbench, job: Job, arguments: dict[str, Any], progress: Progress) -> JobOutcome:
    def on_text(piece: str) -> None:
        WRITING[job.id] = WRITING.get(job.id, "") + piece
        progress("Writing the answer", 0, 1)  # This is also where a job learns that it was cancelled.

    try:
        return JobOutcome(id=workbench.ask(**arguments, on_text=on_text).id)
    finally:
        WRITING.pop(job.id, None)
