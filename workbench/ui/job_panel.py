"""The one job panel: progress, cancelling, and how each job ended."""

from collections.abc import Callable, Sequence

import streamlit as st

from workbench.errors import NotFoundError
from workbench.jobs.board import Job, JobKind, JobState
from workbench.library.cases import Case
from workbench.ui import address
from workbench.ui.served import jobs, visitor
from workbench.ui.text import plain, show_fault

POLL_SECONDS = 1


def show_jobs(
    cases: Sequence[Case],
    *kinds: JobKind,
    completed: Callable[[Job, str], None] | None = None,
    on_result: str | None = None,
) -> None:
    """The jobs of those kinds, or those among them that work on the result `on_result`.

    `completed` draws one that made something, given that thing's id. Any other job that ends well shows only its
    warnings. The panel polls only while a job is unfinished, and redraws the whole page when one ends.
    """

    def listed() -> list[Job]:
        unique = {case.id: case for case in cases}.values()
        found = (job for case in unique for job in jobs().board.all(case, *kinds))
        return sorted((job for job in found if not on_result or on_result in job.arguments.values()), key=_worst_first)

    def is_shown(job: Job) -> bool:
        return job.state is not JobState.COMPLETED or bool(_warnings(job) or (completed and _made(job)))

    key = "-".join(kinds)
    listed_now = [job for job in listed() if is_shown(job)]
    unfinished = {job.id for job in listed_now if not job.finished}

    @st.fragment(run_every=POLL_SECONDS if unfinished else None)
    def panel() -> None:
        now = listed()
        if {job.id for job in now if not job.finished} != unfinished:
            st.rerun()
        shown = [job for job in now if is_shown(job)]
        for job in shown:
            _show_job(job, completed, key=f"{key}-{job.id}")
        ended = [job for job in shown if job.finished]
        if len(ended) > 1 and visitor().may_change:
            st.button("Dismiss all", key=f"dismiss-{key}", type="tertiary", on_click=_dismiss, args=tuple(ended))

    if listed_now:
        panel()


def awaited() -> str | None:
    """The id of what the job in the URL's `job` has made, once it has."""
    try:
        return _made(jobs().board.get(job_id)) if (job_id := address.get("job")) else None
    except NotFoundError:
        return None


def _worst_first(job: Job) -> tuple[bool, bool, bool, float]:
    """Embedding comes last, since nothing waits for it."""
    return job.kind is JobKind.EMBED, job.state is not JobState.FAILED, job.finished, -job.created_at.timestamp()


def _warnings(job: Job) -> tuple[str, ...]:
    return job.outcome.warnings if job.outcome else ()


def _made(job: Job) -> str | None:
    return job.outcome.id if job.outcome else None


def _dismiss(*ended: Job) -> None:
    for job in ended:
        jobs().board.dismiss(job.id)


def _show_job(job: Job, completed: Callable[[Job, str], None] | None, *, key: str) -> None:
    title = f"Preparing “{job.title}” for search by meaning" if job.kind is JobKind.EMBED else job.title
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(gap="xsmall"):
            if not job.finished:
                count = f" ({job.done:,} of {job.total:,})" if job.total > 1 else ""
                share = min(1, job.done / job.total) if job.total else 0.0
                stage = "" if job.kind is JobKind.EMBED else job.stage.removesuffix(f" {job.title}")
                st.progress(share, f"**{plain(title)}**{f' · {plain(stage)}' * bool(stage)}{count}")
            elif job.state is JobState.FAILED and job.kind is JobKind.EMBED:
                st.markdown(f"**{plain(title)}** :orange-badge[! Failed]")
                st.caption(f"It can still be quoted, and searched by its words. {plain(job.error or '')}")
            elif job.state is JobState.FAILED:
                st.markdown(f"**{plain(title)}** :red-badge[✕ Failed]")
                show_fault(job.error or "")
            elif job.state is JobState.CANCELLED:
                st.markdown(f"**{plain(title)}** :gray-badge[Cancelled]")
            elif completed and (made := _made(job)):
                completed(job, made)
            else:
                st.markdown(f"**{plain(title)}** :gray-badge[Finished]")
            for warning in _warnings(job):
                st.warning(plain(warning), icon=":material/warning:")
        if not visitor().may_change:
            return
        if job.finished:
            st.button("Dismiss", key=f"dismiss-{key}", type="tertiary", on_click=_dismiss, args=(job,))
        else:
            st.button("Cancel", key=f"cancel-{key}", on_click=jobs().board.cancel, args=(job.id,))
