"""The Review page: the graphs and memos that a case keeps, and the box that takes new ones."""

import streamlit as st

from workbench.errors import UnreadableResultError
from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.results.graph import Report
from workbench.results.memo import Memo
from workbench.results.stored import ResultKind
from workbench.ui import address
from workbench.ui.checks import opened, show_chooser
from workbench.ui.deciding import show_standing
from workbench.ui.fields import locking, why_locked, why_read_only
from workbench.ui.job_panel import awaited, show_jobs
from workbench.ui.review import editor, form
from workbench.ui.review.memo import show_memo, show_so_far
from workbench.ui.review.onward import show_decision_made
from workbench.ui.review.report import show_report
from workbench.ui.review.toolbar import run_pressed, show_actions
from workbench.ui.served import jobs, workbench
from workbench.ui.shell import show_empty
from workbench.ui.text import plain, shortened

# The parameters that name a place in one result, and mean nothing in another.
PLACE = ("item", "under", "part", "cited", "job", "changes", "order")
BODIES_CACHED = 8


def show(case: Case) -> None:
    show_jobs([case], JobKind.VERIFY)
    if made := awaited():
        if address.get("view") == "new":
            form.drop_if_checked(form.draft_of(case, address.get("revises")))
        address.put(result=made, job=None, view=None, revises=None)
    if running := [j for j in jobs().board.all(case, JobKind.VERIFY) if j.id == address.get("job") and not j.finished]:
        show_so_far(running[0])
        return
    results = workbench().results.all(case, ResultKind.GRAPH, ResultKind.MEMO)
    if not results or address.get("view") == "new":
        address.put(view="new")
        _show_form(case, can_go_back=bool(results))
        return
    result = opened(results)
    try:
        body = _body(result.id, result) if result and not result.blanked else None
    except UnreadableResultError:  # The other checks must stay within reach.
        body = None
    if result and isinstance(body, Report) and address.get("view") == "edit" and not why_read_only(case, result):
        editor.show(case, result, body)
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        show_chooser(case, "Check", results, result, clears=PLACE, placeholder="Choose a check")
        if result:
            show_actions(case, result, body)
        if st.button("New check", type="primary", icon=":material/add:", **locking(case)):
            address.go("review", view="new")
    run_pressed()
    if result is None:
        st.warning("This case has no such check. Choose one above, or open the case that the link came from.")
        return
    # A model's suggestions make a revision in which nothing that could be compared has changed.
    show_standing(result.id, with_changes=not (isinstance(body, Report) and body.support))
    if isinstance(body, Report):
        show_report(body)
    elif body:
        show_memo(body)
    elif result.blanked:
        st.warning(
            "This report was blanked, because a document that it cited has been removed. "
            "Add the document again, then choose Edit and put back the quotes that went with it.",
            icon=":material/visibility_off:",
        )
    else:
        st.warning("This report cannot be read. Choose More, then Check again.", icon=":material/warning:")
    show_decision_made()


@st.cache_resource(max_entries=BODIES_CACHED, ttl="10m", show_spinner=False)
def _body(result_id: str, _result: Result) -> Report | Memo:
    """A kept result never changes, so a click need not read it again."""
    results = workbench().results
    return results.body(_result, Report) if _result.kind is ResultKind.GRAPH else results.body(_result, Memo)


def _show_form(case: Case, *, can_go_back: bool) -> None:
    if locked := why_locked(case):
        st.info(plain(f"Nothing new can be checked. {locked}"), icon=":material/lock:")
    else:
        if revises := address.get("revises"):
            st.subheader(f"Correct “{plain(shortened(workbench().results.get(revises).title, 80))}”", anchor=False)
        form.show(case)
    if not can_go_back:
        show_empty("Nothing has been checked here yet", "Paste an answer above.")
    elif st.button("Back to the reports", type="tertiary", icon=":material/arrow_back:"):
        address.go("review", result=address.get("revises"))
