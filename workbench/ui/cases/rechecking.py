"""What is stale in the open case and why, and checking it again."""

import streamlit as st

from workbench.jobs.board import Job, JobKind
from workbench.library.cases import Case
from workbench.review.overview import Overview
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.cases.items import page_asked, show_pager
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.standing import STALE_BADGE, being_rechecked, concerned, show_stale, submit_recheck
from workbench.ui.deciding.states import open_result
from workbench.ui.fields import locking
from workbench.ui.job_panel import show_jobs
from workbench.ui.served import workbench
from workbench.ui.text import plain
from workbench.ui.titles import Titles

STALE_A_PAGE = 6
MOST_REASONS = 2


def show_summary(case: Case, overview: Overview) -> None:
    if not (stale := overview.stale_checks):
        return
    reasons = list(dict.fromkeys(reason for check in stale for reason in check.reasons))
    more = [f"And {counted(len(reasons) - MOST_REASONS, 'other reason')}."] * (len(reasons) > MOST_REASONS)
    affected = concerned(sum(check.items for check in stale), sum(check.decisions for check in stale))
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        why = " ".join(map(plain, [*reasons[:MOST_REASONS], *more]))
        st.markdown(
            f"{STALE_BADGE} **{counted(len(stale), 'check')} to run again.** {affected}  \n{why}", width="stretch"
        )
        pressed = st.button("Re-check all", type="primary", icon=":material/refresh:", **locking(case))
    if pressed:
        with refusals_shown():
            running = being_rechecked(case)
            for check in stale:
                if check.result.id not in running:
                    submit_recheck(check.result)
            address.put(part="recheck")


def show_rechecks(case: Case, overview: Overview) -> None:
    show_jobs([case], JobKind.RECHECK, completed=_show_rechecked)
    if workbench().reviews.overview(case.name).seen != overview.seen:
        st.rerun()  # A job ended while the page was being drawn, so the job panel will not redraw it.
    running = being_rechecked(case)
    stale = [check for check in overview.stale_checks if check.result.id not in running]
    if not overview.stale_checks:
        st.markdown(
            "**No check is stale.** :gray[When a new version changes what a check cites, it is listed here. "
            "A decision carries over where its provisions, and the text that bears on them, have not changed.]"
        )
    pages = max(1, -(-len(stale) // STALE_A_PAGE))
    number = min(page_asked(), pages)
    titles = Titles.in_case(case.name)
    for check in stale[(number - 1) * STALE_A_PAGE : number * STALE_A_PAGE]:
        show_stale(case, check, title=titles.of_check(check.result.kind, check.result.title))
    show_pager(number, pages)


def _show_rechecked(job: Job, result_id: str) -> None:
    result = workbench().results.get(result_id)
    title = Titles.in_case(result.case).of_check(result.kind, result.title)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f":blue-badge[Checked again] **{plain(title)}**", width="stretch")
        if st.button("Before and after", key=f"changes-{job.id}", icon=":material/difference:"):
            open_result(result, changes="open")
