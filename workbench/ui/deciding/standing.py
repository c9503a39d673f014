"""How a result stands: signed, replaced by a later revision, stale, or changed since the revision before."""

from typing import NoReturn

import streamlit as st

from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.results.stored import ResultKind
from workbench.review.overview import StaleCheck
from workbench.review.signing import Signature
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.cards import badge
from workbench.ui.deciding.changes import show_changes
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.states import STALE, open_result
from workbench.ui.fields import locking
from workbench.ui.job_panel import awaited, show_jobs
from workbench.ui.served import jobs, workbench
from workbench.ui.text import faults_shown, moment, plain

STALE_BADGE = badge(STALE)
_AWAITED = "awaited-recheck"


def show_standing(result_id: str, *, with_changes: bool = True) -> None:
    """Draws nothing for a first revision that is fresh and unsigned. `changes=open` in the URL unfolds the changes."""
    with faults_shown():
        result = workbench().results.get(result_id)
        case, latest = workbench().cases.get(result.case), workbench().results.revisions(result)[0]
        overview = workbench().reviews.overview(case.name)
        if overview.signature:
            _show_signature(overview.signature)
        if latest.id != result.id:
            _show_replaced(case, result, latest)
        for check in overview.stale_checks:
            if check.result.id == result.id and result.id not in being_rechecked(case):
                changed = "Its sources have changed since it was checked"
                show_stale(case, check, title="It must be checked again" if check.result.unreadable else changed)
        show_jobs([case], JobKind.RECHECK, JobKind.SUPPORT, on_result=result.id)
        if awaited() or workbench().results.revisions(result)[0].id != latest.id:
            st.rerun()  # Its job ended while the page was being drawn, so the job panel will not redraw it.
        if result.revises and with_changes:
            unfolded = st.expander(
                "Before and after: what changed since the last check",
                expanded=address.get("changes") == "open",
                key=f"changes-of-{result.id}",
                icon=":material/difference:",
                on_change=lambda: address.put(changes="open" if st.session_state[f"changes-of-{result.id}"] else None),
            )
            if unfolded.open:
                with unfolded:
                    show_changes(result)


def _show_signature(signature: Signature) -> None:
    left = f" It had {counted(len(signature.undecided), 'undecided item')}." if signature.undecided else ""
    st.info(
        f"**Signed by {plain(signature.reviewer)}** on {moment(signature.at)}.{left} "
        "Nothing in the case can change until it is reopened.",
        icon=":material/lock:",
    )


def _show_replaced(case: Case, result: Result, latest: Result) -> None:
    if st.session_state.get(_AWAITED) == latest.revises:
        del st.session_state[_AWAITED]
        open_result(latest, changes="open")
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(
            f":material/history: **This is an earlier revision.** It was checked again on {moment(latest.created_at)}, "
            "and can only be read.",
            width="stretch",
        )
        if st.button("Open the latest", key=f"latest-{latest.id}"):
            open_result(latest, item=address.get("item"))
        about = "It is checked again and becomes the latest revision. The others are kept."
        restoring = st.button("Restore this revision", key=f"restore-{result.id}", **locking(case, about))
    if restoring:
        title = f"Restoring an earlier revision: {result.title}"
        jobs().submit(JobKind.RECHECK, title, case=case.name, result_id=latest.id, restoring=result.id)
        st.session_state[_AWAITED] = latest.id
        st.rerun()


def show_stale(case: Case, check: StaleCheck, *, title: str) -> None:
    """Why a check is stale, with the button that runs it again."""
    result = check.result
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        why = " ".join([*map(plain, check.reasons), concerned(check.items, check.decisions)])
        st.markdown(f"{STALE_BADGE} **{plain(title)}**  \n{why}", width="stretch")
        pressed = st.button("Re-check", key=f"recheck-{result.id}", icon=":material/refresh:", **locking(case))
    if not pressed:
        return
    with refusals_shown():
        if result.kind in (ResultKind.GRAPH, ResultKind.OWN_FINDING):  # No model, so nothing to wait for.
            with st.spinner("Checking the quotes"):
                revision = workbench().reviews.recheck(result.id)
            open_result(revision.after, changes="open")
        start_recheck(result)


def start_recheck(result: Result) -> NoReturn:
    """Its page shows the job, and opens the new revision when there is one."""
    submit_recheck(result)
    st.session_state[_AWAITED] = result.id
    st.rerun()


def concerned(items: int, decisions: int) -> str:
    decided = f" and {counted(decisions, 'decision')}" if decisions else ""
    return f"This concerns {counted(items, 'item')}{decided}." if items else ""


def submit_recheck(result: Result) -> None:
    jobs().submit(JobKind.RECHECK, f"Checking again: {result.title}", case=result.case, result_id=result.id)


def being_rechecked(case: Case) -> set[str]:
    """The ids of the results."""
    return {str(job.arguments["result_id"]) for job in jobs().board.all(case, JobKind.RECHECK) if not job.finished}
