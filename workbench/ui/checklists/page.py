"""The checklists that a case has run, the way to a new run, and the saved checklists."""

from collections.abc import Sequence

import streamlit as st

from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.results.checklist import Checklist
from workbench.results.crosscheck import Status
from workbench.results.stored import ResultKind
from workbench.ui import address, checks
from workbench.ui.checklists.overview import show_overview, show_progress
from workbench.ui.checklists.running import show_form
from workbench.ui.checklists.saved import show_saved
from workbench.ui.deciding import show_standing
from workbench.ui.deciding.standing import start_recheck
from workbench.ui.fields import locking
from workbench.ui.served import workbench
from workbench.ui.text import faults_shown, plain

# The parameters that name a place in one result, and mean nothing in another.
PLACE = ("item", "supplier", "show", "changes")


def show(case: Case) -> None:
    view, panel = address.tabs("view", {"suppliers": "Suppliers", "saved": "Saved checklists"})
    with panel:
        if view == "saved":
            show_saved(case)
            return
        job = checks.awaited_job(case, JobKind.CHECKLIST)
        results = workbench().results.all(case, ResultKind.CHECKLIST)
        checks.show_work(case, JobKind.CHECKLIST)
        if job and not job.finished:
            show_progress(job)
        elif address.get("new") or job or not (results or address.get("result")):
            show_form(case, next((result for result in results if result.id == address.get("new")), None))
            if results:
                st.button("Back to the results", type="tertiary", icon=":material/arrow_back:", on_click=_leave_form)
        else:
            _show_result(case, results)


def _leave_form() -> None:
    address.put(new=None, job=None)


def _show_result(case: Case, results: Sequence[Result]) -> None:
    result = checks.opened(results)
    with st.container(horizontal=True, vertical_alignment="center"):
        checks.show_chooser(case, "Result", results, result, clears=PLACE, placeholder="Choose a checklist")
        again = result is not None and st.button(
            "Check again",
            icon=":material/refresh:",
            **locking(case, "With the latest rules and documents, and what your decisions have taught.", result),
        )
        if result and not result.blanked:
            locked = locking(case, result=result)
            st.button("Add suppliers", icon=":material/upload:", on_click=lambda: address.put(new=result.id), **locked)
        st.button(
            "New run", type="primary", icon=":material/add:", on_click=lambda: address.put(new="yes"), **locking(case)
        )
    if result is None:
        st.warning("This case has no such checklist. Choose one above, or open the case that the link came from.")
        return
    if again:
        with faults_shown():
            start_recheck(result)
    show_standing(result.id)
    if checklist := checks.body_of(result, Checklist):
        if checklist.status is Status.UNAVAILABLE:
            st.warning(plain(checklist.summary), icon=":material/warning:")
        else:
            show_overview(case, result, checklist)
