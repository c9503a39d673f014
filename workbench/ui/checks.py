"""What the pages share that run a check as a job: choosing documents, awaiting the result, and opening it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import streamlit as st

from workbench.documents import Document
from workbench.errors import NotFoundError
from workbench.jobs.board import Job, JobKind
from workbench.library.cases import Case
from workbench.library.results import Body, Result
from workbench.library.versions import today
from workbench.models.download import find
from workbench.review.events import CHECKS
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.fields import locking
from workbench.ui.job_panel import awaited, show_jobs
from workbench.ui.served import jobs, workbench
from workbench.ui.source import show_withheld
from workbench.ui.text import faults_shown, moment, shortened, show_caution
from workbench.ui.titles import Titles


def usable(case: Case) -> dict[str, Document]:
    """The versions that apply today, in the case and the shared library, less the restricted ones."""
    return {version.id: version for version in workbench().catalogue.scope(case, None, today())}


def names_of(documents: Collection[Document]) -> dict[str, str]:
    titles = Titles(documents).by_id
    shared = {d.id for d in documents if not d.case and not titles[d.id].endswith("shared library)")}
    return address.distinct({id_: title + " (shared library)" * (id_ in shared) for id_, title in titles.items()})


def documents_input(label: str, documents: Collection[Document], chosen: Sequence[str] = (), **style: Any) -> list[str]:
    names, style = names_of(documents), {"placeholder": "Choose documents"} | style
    return st.multiselect(label, list(names), [id_ for id_ in chosen if id_ in names], names.__getitem__, **style)


def start(kind: JobKind, title: str, case: Case, **arguments: Any) -> None:
    """Submit the job and name it in the URL, so that its result opens when it ends, also after a reload."""
    with faults_shown():
        job = jobs().submit(kind, title, case=case.name, **arguments)
        address.put(**dict.fromkeys(st.query_params.keys() - {"case", "view"}), job=job.id)
        st.rerun()


def awaited_job(case: Case, kind: JobKind) -> Job | None:
    """The job that the URL names, until it has a result. Then the URL names that instead.

    A reviewer who comes back from another page has lost the URL, and gets the newest job that is still at work.
    """
    if made := awaited():
        address.put(job=None, result=made)
    elif st.query_params.keys() <= {"case", "view"}:
        address.put(job=next((job.id for job in reversed(jobs().board.all(case, kind)) if not job.finished), None))
    try:
        return jobs().board.get(job_id) if (job_id := address.get("job")) else None
    except NotFoundError:
        return None


def show_work(case: Case, *kinds: JobKind) -> None:
    show_jobs([case], *kinds)
    if awaited():  # It ended while the page was being drawn, so the panel is not watching it.
        st.rerun()


def opened(results: Sequence[Result]) -> Result | None:
    """The result that the URL names, or else the newest, which it then names. None for one that is not among them."""
    if not address.get("result") and results:
        address.put(result=results[0].id)
    return next((result for result in results if result.id == address.get("result")), None)


def show_chooser(case: Case, label: str, results: Sequence[Result], shown: Result | None, **style: Any) -> None:
    """The latest revision of each check, under its number in the case, and beneath the open one its earlier ones."""
    numbers, threads = workbench().results.check_numbers(case), defaultdict(list)
    for result in results:
        threads[result.thread_id].append(result)
    titles, cited = {}, Titles.in_case(case.name)
    for thread_id, revisions in threads.items():
        latest, count = revisions[0], len(revisions)
        for age, result in enumerate(revisions if shown and shown.thread_id == thread_id else [latest]):
            revision = f"revision {count - age} of {count}, " * (count > 1)
            name = "↳ Earlier" if age else f"Check {numbers[thread_id]} · {CHECKS[result.kind]}"
            when = f"{revision}{moment(result.created_at)}{', blanked' * result.blanked}"
            titles[result.id] = f"{name}: {shortened(cited.of_check(result.kind, result.title), 100)}  ({when})"
    address.choice(label, "result", titles, default=shown.id if shown else None, label_visibility="collapsed", **style)


def body_of(result: Result, kind: type[Body]) -> Body | None:
    """None, after saying why, where it holds words that may no longer be shown."""
    if result.blanked:
        st.warning(
            "This result was blanked, because a document that it drew on has been removed.",
            icon=":material/visibility_off:",
        )
        return None
    body = workbench().results.body(result, kind)
    withheld = [document for id_ in body.cited_ids if (document := workbench().lookups.document(id_)).withheld]
    for document in withheld:
        show_withheld(document)
    return None if withheld else body


def show_graph_button(case: Case, result_id: str, part: str | None = None) -> None:
    if st.button("Open as a claim graph", icon=":material/account_tree:", type="tertiary", **locking(case)):
        with faults_shown():
            address.go("review", result=workbench().as_graph(result_id, part).id)


def show_downloads_needed(*models: str) -> None:
    """Tells beforehand that the first check will wait for a download, or cannot have one."""
    if not (missing := {name for name in models if find(name) is None}):
        return
    needs = f"This machine still lacks {counted(len(missing), 'model')} for this page."
    if workbench().settings.models.offline:
        show_caution(f"{needs} Downloads are turned off; see Settings.")
    else:
        st.caption(f":material/download: {needs} The first check waits for the download. None of your text is sent.")
