"""The cross-checks that a case keeps, and the way to a new one."""

from collections.abc import Sequence

import streamlit as st

from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.results.crosscheck import CrossCheck, Status
from workbench.results.stored import ResultKind
from workbench.ui import address, checks
from workbench.ui.crosscheck import forms
from workbench.ui.crosscheck.findings import show_findings
from workbench.ui.deciding import show_standing
from workbench.ui.deciding.standing import start_recheck
from workbench.ui.fields import locking
from workbench.ui.served import workbench
from workbench.ui.text import faults_shown, plain

# The parameters that name a place in one result, and mean nothing in another.
PLACE = ("item", "show", "between", "words", "state", "document", "changes")


def show(case: Case) -> None:
    linked = address.get("result")
    if any(result.id == linked for result in workbench().results.all(case, ResultKind.CHECKLIST)):
        address.go("checklists", result=linked, item=address.get("item"))
    job = checks.awaited_job(case, JobKind.CROSS_CHECK)
    results = workbench().results.all(case, ResultKind.CROSS_CHECK)
    checks.show_work(case, JobKind.CROSS_CHECK)
    if job and not job.finished:
        st.caption("The work goes on if you leave this page. Its result opens here.")
    elif address.get("new") or job or not (results or address.get("result")):
        forms.show_cross_check(case)
        if results:
            st.button("Back to the results", type="tertiary", icon=":material/arrow_back:", on_click=_leave_form)
    else:
        _show_result(case, results)


def _leave_form() -> None:
    address.put(new=None, job=None)


def _show_result(case: Case, results: Sequence[Result]) -> None:
    result = checks.opened(results)
    with st.container(horizontal=True, vertical_alignment="center"):
        checks.show_chooser(case, "Result", results, result, clears=PLACE, placeholder="Choose a cross-check")
        again = result is not None and st.button(
            "Check again", icon=":material/refresh:", **locking(case, result=result)
        )
        st.button(
            "New cross-check",
            type="primary",
            icon=":material/add:",
            on_click=lambda: address.put(new="yes"),
            **locking(case),
        )
    if result is None:
        st.warning("This case has no such cross-check. Choose one above, or open the case that the link came from.")
        return
    if again:
        with faults_shown():
            start_recheck(result)
    show_standing(result.id)
    if check := checks.body_of(result, CrossCheck):
        if check.status is Status.UNAVAILABLE:
            st.warning(plain(check.summary), icon=":material/warning:")
        else:
            show_findings(case, check)
