"""The cases on the left, and the open one on the right."""

from collections.abc import Sequence

import streamlit as st

from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.library.versions import by_document
from workbench.review.records import Overview
from workbench.text.counting import counted
from workbench.ui import address, tour
from workbench.ui.cases import erasing, exporting, history, items, listing, pack_check, rechecking, signing, welcome
from workbench.ui.deciding.states import open_item
from workbench.ui.served import visitor, workbench
from workbench.ui.shell import SHARED_LIBRARY, show_empty
from workbench.ui.text import moment, plain

PARTS = {
    "items": "To decide",
    "checks": "Checks",
    "recheck": "Re-check",
    "sign": "Sign and export",
    "history": "History",
    "erase": "Erase",
}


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
        rechecking.show_summary(case, overview)
        _show_parts(case, overview, checks)


def _show_heading(case: Case, overview: Overview, checks: Sequence[Result]) -> None:
    documents = by_document(workbench().catalogue.versions(case, with_shared=False))
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.header(plain(case.name or SHARED_LIBRARY), anchor=False)
            about = f":gray[{counted(len(documents), 'document')} · {counted(len(checks), 'check')}]"
            if signed := overview.signature:
                about += f" · :blue[:material/lock: **Signed by {plain(signed.reviewer)}** on {moment(signed.at)}]"
            st.markdown(about)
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


def _show_parts(case: Case, overview: Overview, checks: Sequence[Result]) -> None:
    idle = (() if checks else ("checks", "recheck", "sign")) + (() if case.name else ("erase",))
    part, panel = address.tabs("part", {name: title for name, title in PARTS.items() if name not in idle})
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
        elif part == "recheck":
            rechecking.show_rechecks(case, overview)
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
