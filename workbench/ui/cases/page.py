"""The table of cases, and the open one beneath it."""

from collections.abc import Sequence

import streamlit as st

from workbench import demo
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.library.versions import by_document
from workbench.review.case_file import CaseFile, Stage
from workbench.review.overview import Overview
from workbench.text.counting import counted
from workbench.ui import address, tour
from workbench.ui.cases import (
    concluding,
    erasing,
    exporting,
    history,
    items,
    listing,
    pack_check,
    rechecking,
    requests,
    signing,
    welcome,
)
from workbench.ui.deciding.states import open_item
from workbench.ui.own_findings import form
from workbench.ui.own_findings.page import show_finding
from workbench.ui.served import visitor, workbench
from workbench.ui.shell import SHARED_LIBRARY, show_empty
from workbench.ui.text import moment, plain

PARTS = {
    "items": "To decide",
    "checks": "Checks",
    "recheck": "Re-check",
    "requests": "Requests",
    "conclusion": "Conclusion",
    "sign": "Sign and export",
    "history": "History",
    "erase": "Erase",
}


def show(case: Case) -> None:
    if address.get("view") == form.VIEW or address.get("result"):
        _show_finding(case)
        return
    overview, checks = workbench().reviews.overview(case.name), workbench().results.latest(case)
    if address.get("erased"):
        address.put(erased=None)
        st.toast("The case has been erased.", icon=":material/delete_forever:")
    own = [each for each in workbench().cases.all() if not demo.is_demo(each.name)]
    if not (case.name or checks or own or address.get("part")):
        welcome.show_welcome()
        return
    listing.show_cases(case, overview)
    if address.get("find"):
        return
    file = workbench().reviews.file(case.name)
    _show_heading(case, overview, file, checks)
    _show_handover(file)
    rechecking.show_summary(case, overview)
    _show_parts(case, overview, file, checks)
    with st.container(horizontal=True, horizontal_alignment="right", gap="medium"):
        tour.show_offer()
        pack_check.show_offer()


def _show_finding(case: Case) -> None:
    if st.button(f"Back to {plain(case.name or SHARED_LIBRARY)}", type="tertiary", icon=":material/arrow_back:"):
        address.go("cases")
    if address.get("view") == form.VIEW:
        form.show_form(case)
    else:
        show_finding(case, address.get("result") or "")


def _show_heading(case: Case, overview: Overview, file: CaseFile, checks: Sequence[Result]) -> None:
    documents = by_document(workbench().catalogue.versions(case, with_shared=False))
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.header(plain(case.name or SHARED_LIBRARY), anchor=False)
            facts = (plain(file.subject), counted(len(documents), "document"), counted(len(checks), "check"))
            about = f":gray[{' · '.join(filter(None, facts))}]"
            if signed := overview.signature:
                about += f" · :blue[:material/lock: **Signed by {plain(signed.reviewer)}** on {moment(signed.at)}]"
            st.markdown(about)
        if overview.signature or not visitor().may_change:
            return
        if st.button("Add documents", icon=":material/upload_file:"):
            address.go("documents", view="add")
        if st.button("New check", icon=":material/add:"):
            address.go("review", view="new")
        form.show_offer(case)
        onward = overview.undecided and st.button("Next undecided", type="primary", icon=":material/arrow_forward:")
    if onward and (item := workbench().reviews.next_undecided(case.name)):
        open_item(case.name, item)


def _show_handover(file: CaseFile) -> None:
    if file.handover is None:
        return
    by = f"by {plain(file.handover.reviewer)}** on {moment(file.handover.at)}"
    if file.stage is Stage.RETURNED:
        st.warning(f"**Returned {by}: {plain(file.handover.note)}", icon=":material/undo:")
    elif file.stage is Stage.SUBMITTED:
        st.info(f"**Submitted {by}. It awaits approval, under “Sign and export”.", icon=":material/send:")


def _show_counts(overview: Overview) -> None:
    with st.container(border=True, gap="xsmall"):
        undecided, waiting, decided, stale = st.columns(4)
        undecided.metric("Undecided", f"{overview.undecided:,}")
        waiting.metric("More asked for", f"{overview.waiting:,}")
        decided.metric("Decided", f"{overview.decided:,} of {overview.total:,}")
        stale.metric("Stale", f"{overview.stale:,}", help="Items whose sources have changed since they were checked.")
        st.progress(overview.decided / overview.total)


def _show_parts(case: Case, overview: Overview, file: CaseFile, checks: Sequence[Result]) -> None:
    idle = (() if checks else ("checks", "recheck", "requests", "sign")) + (
        () if case.name else ("conclusion", "erase")
    )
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
            items.show_checks(case, checks, overview)
        elif part == "recheck":
            rechecking.show_rechecks(case, overview)
        elif part == "requests":
            requests.show_requests(case)
        elif part == "conclusion":
            concluding.show_concluding(case, file)
        elif part == "sign":
            sign, export = st.columns(2, border=True)
            with sign:
                signing.show_signing(case, overview, file)
            with export:
                exporting.show_export(case, overview)
            signing.show_undecided(case, overview)
        elif checks:
            if overview.total:
                _show_counts(overview)
            items.show_items(case, overview)
        else:
            _show_beginning(case)


def _show_beginning(case: Case) -> None:
    if case.name:
        show_empty("Nothing to decide yet", "Add the case’s documents, then check a memo or ask a question.")
    else:
        show_empty("Nothing to decide here", "Start a case above, one for each matter, such as a supplier.")
    welcome.show_stages()
