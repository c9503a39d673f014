"""The Documents page's three views, under the jobs that feed them."""

import streamlit as st

from workbench.errors import NotFoundError
from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.ui import address
from workbench.ui.documents import adding, finding, listing, namesakes
from workbench.ui.fields import locking, why_locked
from workbench.ui.job_panel import show_jobs
from workbench.ui.review.revising import check_again
from workbench.ui.served import workbench
from workbench.ui.shell import show_empty
from workbench.ui.text import faults_shown, plain


def show(case: Case) -> None:
    documents = workbench().documents(case=case.name)
    places = [case, workbench().cases.shared]
    _show_way_back(case)
    if not documents:
        show_empty("No documents yet", "Add the contracts, policies and law that your conclusions cite.")
        if not address.get("view"):  # So that the first receipt is not swept away by the first document.
            address.put(view="add")
    view, panel = address.tabs("view", {"browse": "Browse", "search": "Search", "add": "Add documents"})
    with panel:
        if view == "add" and (locked := why_locked(case)):
            st.info(plain(f"No document can be added. {locked}"), icon=":material/lock:")
        elif view == "add":
            forms, receipts = st.columns(2, gap="large")
            with forms:
                adding.show_upload(case)
                adding.show_fetch()
            with receipts:
                st.subheader("Receipts", anchor=False)
                st.caption("What was and was not read of each file. Reading goes on if you leave this page.")
                namesakes.show_questions(case)
                show_jobs(places, JobKind.ADD, JobKind.FETCH, JobKind.EMBED, completed=adding.show_receipt)
        elif documents and view == "search":
            finding.show(case)
            show_jobs(places, JobKind.ADD, JobKind.FETCH, JobKind.EMBED)
        else:
            show_jobs(places, JobKind.ADD, JobKind.FETCH)
            if documents:
                listing.show(case, documents)


def _show_way_back(case: Case) -> None:
    """For a reviewer who came from a report to add what it lacks."""
    try:
        result = workbench().results.get(address.get("result") or "")
    except NotFoundError:
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"Once the document has been read, return to **{plain(result.title)}**", width="stretch")
        again = st.button("Check it again", type="primary", icon=":material/refresh:", **locking(case))
    if again:
        with faults_shown():
            check_again(result)
