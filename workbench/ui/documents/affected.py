"""The checks, in every case, that a change to one document has made stale."""

import pandas as pd
import streamlit as st

from workbench.documents import Document
from workbench.jobs.board import JobKind
from workbench.text.counting import counted
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.standing import STALE_BADGE, being_rechecked, concerned, submit_recheck
from workbench.ui.job_panel import show_jobs
from workbench.ui.served import visitor, workbench
from workbench.ui.shell import SHARED_LIBRARY


def show_affected(document: Document) -> None:
    if not (stale := workbench().reviews.made_stale(document.id)):
        return
    cases = {check.result.case: workbench().cases.get(check.result.case) for check in stale}
    running = {result_id for case in cases.values() for result_id in being_rechecked(case)}
    waiting = [c.result for c in stale if c.result.id not in running and not cases[c.result.case].signed_at]
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            affected = concerned(sum(check.items for check in stale), sum(check.decisions for check in stale))
            title = f"{counted(len(stale), 'check')} to run again, in {counted(len(cases), 'case')}."
            st.markdown(f"{STALE_BADGE} **{title}** {affected}", width="stretch")
            idle = not (waiting and visitor().may_change)
            pressed = st.button("Re-check all", type="primary", icon=":material/refresh:", disabled=idle)
        rows = [
            {
                "Case": (check.result.case or SHARED_LIBRARY) + " (signed)" * bool(cases[check.result.case].signed_at),
                "Check": check.result.title,
                "Decisions": check.decisions,
                "Why": " ".join(check.reasons),
            }
            for check in stale
        ]
        st.dataframe(pd.DataFrame(rows), hide_index=True)
        if any(case.signed_at for case in cases.values()):
            st.caption("A signed case is checked again only once it has been reopened.")
        show_jobs(list(cases.values()), JobKind.RECHECK)
    if pressed:
        with refusals_shown():
            for result in waiting:
                submit_recheck(result)
            st.rerun()
