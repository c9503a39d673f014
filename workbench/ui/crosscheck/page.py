"""The cross-checks and checklists that a case keeps, and the way to a new one."""

from collections.abc import Sequence

import streamlit as st

from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.results.checklist import Checklist
from workbench.results.crosscheck import CrossCheck, Status
from workbench.results.stored import ResultKind
from workbench.ui import address, checks
from workbench.ui.crosscheck import forms
from workbench.ui.crosscheck.findings import show_findings
from workbench.ui.crosscheck.grid import show_checklist
from workbench.ui.deciding import show_standing
from workbench.ui.deciding.standing import start_recheck
from workbench.ui.fields import locking
from workbench.ui.served import workbench
from workbench.ui.text import faults_shown, plain

VIEWS = {ResultKind.CROSS_CHECK: "Documents against each other", ResultKind.CHECKLIST: "Checklist of requirements"}
NOUNS = {ResultKind.CROSS_CHECK: "cross-check", ResultKind.CHECKLIST: "checklist"}
# The parameters that name a place in one result, and mean nothing in another.
PLACE = ("item", "show", "between", "words", "state", "document", "changes")


def show(case: Case) -> None:
    results = workbench().results.all(case, *VIEWS)
    linked = next((result.kind for result in results if result.id == address.get("result")), None)
    view, panel = address.tabs("view", {kind.value: title for kind, title in VIEWS.items()}, default=linked)
    if view != ResultKind.CROSS_CHECK:  # So that the tab stays open when its result leaves the URL.
        address.put(view=view)
    if linked and linked != view:
        address.put(**dict.fromkeys(("result", "new", *PLACE)))
    kind, job = ResultKind(view), checks.awaited_job(case, JobKind(view))
    if job and job.kind is not JobKind(view):
        address.put(job=None)
        st.rerun()
    results = workbench().results.all(case, kind)
    with panel:
        checks.show_work(case, JobKind(view))
        if job and not job.finished:
            st.caption("The work goes on if you leave this page. Its result opens here.")
        elif address.get("new") or job or not (results or address.get("result")):
            (forms.show_cross_check if kind is ResultKind.CROSS_CHECK else forms.show_checklist)(case)
            if results:
                st.button("Back to the results", type="tertiary", icon=":material/arrow_back:", on_click=_leave_form)
        else:
            _show_result(case, kind, results)


def _leave_form() -> None:
    address.put(new=None, job=None)


def _show_result(case: Case, kind: ResultKind, results: Sequence[Result]) -> None:
    result = checks.opened(results)
    with st.container(horizontal=True, vertical_alignment="center"):
        checks.show_chooser(case, "Result", results, result, clears=PLACE, placeholder=f"Choose a {NOUNS[kind]}")
        again = result is not None and st.button(
            "Check again", icon=":material/refresh:", **locking(case, result=result)
        )
        st.button(
            f"New {NOUNS[kind]}",
            type="primary",
            icon=":material/add:",
            on_click=lambda: address.put(new="yes"),
            **locking(case),
        )
    if result is None:
        st.warning(f"This case has no such {NOUNS[kind]}. Choose one above, or open the case that the link came from.")
        return
    if again:
        with faults_shown():
            start_recheck(result)
    show_standing(result.id)
    if kind is ResultKind.CROSS_CHECK:
        if (check := checks.body_of(result, CrossCheck)) and _ran(check):
            show_findings(case, check)
    elif (checklist := checks.body_of(result, Checklist)) and _ran(checklist):
        show_checklist(checklist)


def _ran(body: CrossCheck | Checklist) -> bool:
    if body.status is Status.UNAVAILABLE:
        st.warning(plain(body.summary), icon=":material/warning:")
    return body.status is Status.COMPLETED
