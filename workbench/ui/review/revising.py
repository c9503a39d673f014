"""Starts a check or a revision from the page, and opens what comes of it."""

from collections.abc import Mapping
from typing import Any, NoReturn

import streamlit as st

from workbench.jobs.board import Job, JobKind
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.models.download import find
from workbench.results.graph import Report
from workbench.results.stored import ResultKind
from workbench.settings.judge import Strategy
from workbench.text.markdown import first_line
from workbench.ui import address
from workbench.ui.served import jobs, workbench
from workbench.ui.text import shortened


def open_checked(report: Report, item: str | None = None) -> NoReturn:
    """Where the local models are at hand, its support is checked too. Nobody asked for an LLM, so none is called."""
    job, kept = None, workbench().results.get(report.id)
    latest = workbench().results.revisions(kept)[0]  # The same graph may have been pasted before.
    if latest.id == kept.id and report.conclusions and all(map(find, workbench().checks.judge_models)):
        job = start_support(kept, strategy=Strategy.NLI)
    is_same = workbench().results.request(latest) == workbench().results.request(kept)
    address.go("review", result=latest.id if is_same else kept.id, item=item, job=job.id if job else None)


def start_support(result: Result, **options: Any) -> Job:
    """The job that is under way, or else a new one."""
    title = "A model is reading each conclusion beside its sources"
    running = _support_jobs(result)
    return (
        running[0]
        if running
        else jobs().submit(JobKind.SUPPORT, title, case=result.case, report_id=result.id, **options)
    )


def stop_support(result: Result) -> None:
    """Its revision would take the place of the one that is being corrected."""
    for job in _support_jobs(result):
        jobs().board.cancel(job.id)
        jobs().board.dismiss(job.id)


def _support_jobs(result: Result) -> list[Job]:
    listed = jobs().board.all(workbench().cases.get(result.case), JobKind.SUPPORT)
    return [job for job in listed if not job.finished and job.arguments["report_id"] == result.id]


def revise_graph(report: Report, graph: Mapping[str, Any]) -> Report:
    result = workbench().results.get(report.id)
    as_of = workbench().results.request(result).pinned_day
    stop_support(result)
    with st.spinner("Checking the quotes"):
        return workbench().runs.own_graph(graph, report.answer, result.case, as_of, revises=result.id)


def start_memo(case: Case, text: Any, **options: Any) -> Job:
    """`text` is a memo, or a list of claims."""
    title = f"Checking “{shortened(first_line(''.join(text[:200])), 70)}”"
    return jobs().submit(JobKind.VERIFY, title, case=case.name, text_or_list_of_claims=text, **options)


def revise_memo(memo_id: str, *, text: str | None = None, meanings: Mapping[str, str] | None = None) -> NoReturn:
    """Checks it again with another text, or with the documents that some more of its names mean."""
    result = workbench().results.get(memo_id)
    asked: dict[str, Any] = workbench().results.request(result).as_stored()
    asked["meanings"] = asked.get("meanings", {}) | dict(meanings or {})
    if asked["document_ids"]:
        asked["document_ids"] = list(dict.fromkeys([*asked["document_ids"], *asked["meanings"].values()]))
    before = asked.pop("text")
    job = start_memo(workbench().cases.get(result.case), text or before, revises=result.id, **asked)
    address.go("review", result=result.id, item=address.get("item"), job=job.id)


def check_again(result: Result) -> NoReturn:
    """Check the same graph or memo against today's documents, and open the new revision."""
    if result.kind is ResultKind.GRAPH:
        stop_support(result)
        with st.spinner("Checking the quotes"):
            revision = workbench().reviews.recheck(result.id).after
        open_checked(workbench().results.body(revision, Report), address.get("item"))
    job = jobs().submit(JobKind.RECHECK, f"Checking again: {result.title}", case=result.case, result_id=result.id)
    address.go("review", result=result.id, item=address.get("item"), job=job.id)
