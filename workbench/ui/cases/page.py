"""The cases on the left, and the open one on the right."""

from collections.abc import Sequence

import streamlit as st

from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.library.versions import by_document
from workbench.review.records import Overview
from workbench.text.counting import counted
from workbench.ui import address, tour
from workbench.ui.cases import erasing, exporting, history, items, listing, pack_check, signing, welcome
from workbench.ui.deciding.standing import show_signature, show_stale
from workbench.ui.deciding.states import open_item, open_result
from workbench.ui.job_panel import show_jobs
from workbench.ui.served import visitor, workbench
from workbench.ui.shell import SHARED_LIBRARY, show_empty
from workbench.ui.text import plain

MOST_STALE_SHOWN = 3


def show(case: Case) -> None:
    overview, checks = workbench().reviews.overview(case.name), workbench().results.latest(case)
    if address.get("erased"):
        address.put(erased=None)
        st.toast("The case has been erased.", icon=":material/delete_forever:")
    if not (case.name or checks or workbench().cases.all() or address.get("part")):
        welcome.show_welcome()
        return
    left, right = st.columns([1, 3], gap="large")
    with left:
        listing.show_start()
        listing.show_cases(case, overview)
        tour.show_offer()
        pack_check.show_offer()
    with right:
        _show_heading(case, overview, checks)
        if overview.total:
            _show_counts(overview)
        _show_standing(case, overview)
        _show_parts(case, overview, checks)


def _show_heading(case: Case, overview: Overview, checks: Sequence[Result]) -> None:
    documents = by_document(workbench().catalogue.versions(case, with_shared=False))
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.header(plain(case.name or SHARED_LIBRARY), anchor=False)
            st.markdown(f":gray[{counted(len(documents), 'document')} · {counted(len(checks), 'check')}]")
        if overview.signature or not visitor().may_change:
            return
        if st.button("Add documents", icon=":material/upload_file:"):
            address.go("documents", view="add")
        if st.button("New check", icon=":material/add:"):
            address.go("review", view="new")
        onward = overview.undecided and st.button("Next undecided", type="primary", icon=":material/arrow_forward:")
    if onward and (item := workbench().reviews.next_undecided(case.name)):
        open_item(case.name, item)


def _show_counts(overview: Overview) -> None:
    with st.container(border=True, gap="xsmall"):
        undecided, waiting, decided, stale = st.columns(4)
        undecided.metric("Undecided", f"{overview.undecided:,}")
        waiting.metric("More asked for", f"{overview.waiting:,}")
        decided.metric("Decided", f"{overview.decided:,} of {overview.total:,}")
        stale.metric("Stale", f"{overview.stale:,}", help="Items whose sources have changed since they were checked.")
        st.progress(overview.decided / overview.total)


def _show_standing(case: Case, overview: Overview) -> None:
    with st.container(gap="xsmall"):
        if overview.signature:
            show_signature(overview.signature)
        for check in overview.stale_checks[:MOST_STALE_SHOWN]:
            show_stale(case, check, titled=True)
        if rest := overview.stale_checks[MOST_STALE_SHOWN:]:
            with st.expander(f"{counted(len(rest), 'more stale check')}", type="compact"):
                for check in rest:
                    show_stale(case, check, titled=True)
        show_jobs([case], JobKind.RECHECK, completed=lambda job, result_id: _show_rechecked(job.id, result_id))


def _show_rechecked(job_id: str, result_id: str) -> None:
    result = workbench().results.get(result_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(result.title)}** :blue-badge[Checked again]", width="stretch")
        if st.button("Before and after", key=f"changes-{job_id}"):
            open_result(result, changes="open")


def _show_parts(case: Case, overview: Overview, checks: Sequence[Result]) -> None:
    parts = {"items": "To decide", "checks": "Checks", "sign": "Sign and export"} if checks else {"items": "To decide"}
    part, panel = address.tabs("part", parts | {"history": "History"} | ({"erase": "Erase"} if case.name else {}))
    # The parts share one pager, and each begins on its first page.
    if st.session_state.setdefault("cases-part", part) != part:
        st.session_state["cases-part"] = part
        address.put(on=None)
    with panel:
        if part == "history":
            history.show_history(case)
        elif part == "erase" and case.name:
            erasing.show_erasing(case.name)
        elif part == "checks":
            items.show_checks(checks, overview)
        elif part == "sign":
            sign, export = st.columns(2, border=True)
            with sign:
                signing.show_signing(case, overview)
            with export:
                exporting.show_export(case, overview)
            signing.show_undecided(case, overview)
        elif checks:
            items.show_items(case, overview)
        else:
            _show_beginning(case)


def _show_beginning(case: Case) -> None:
    if case.name:
        show_empty("Nothing to decide yet", "Add the case’s documents, then check a memo or ask a question.")
    else:
        show_empty("Nothing to decide here", "Start a case on the left, one for each matter, such as a supplier.")
    welcome.show_stages()
