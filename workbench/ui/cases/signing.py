"""Signing a case, with all that is left open in plain sight, and reopening it."""

import streamlit as st

from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.review.records import Overview, Showing
from workbench.text.counting import counted
from workbench.ui.cases.items import show_page
from workbench.ui.deciding.notes import drop_note, note_input
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.reviewer import named_reviewer, show_name
from workbench.ui.served import jobs, visitor, workbench
from workbench.ui.text import moment, plain

UNDECIDED_A_PAGE = 5


def show_signing(case: Case, overview: Overview) -> None:
    signature = overview.signature
    st.subheader("Signed" if signature else "Sign", anchor=False)
    if case.name is None:
        st.markdown("The shared library cannot be signed. Start a case, and run the checks there.")
    elif signature:
        left = f", with {counted(len(signature.undecided), 'item')} undecided" if signature.undecided else ""
        st.markdown(f"By **{plain(signature.reviewer)}** on {moment(signature.at)}{left}.")
        if signature.note:
            st.text(signature.note)
        st.markdown(":gray[To change anything, reopen the case. The signature stays in the history, with your reason.]")
        if visitor().may_change and st.button("Reopen…", icon=":material/lock_open:"):
            _confirm_reopening(case)
    else:
        st.markdown(":gray[Signing freezes the documents, the checks and the decisions as they now stand.]")
        _show_left_open(case, overview)
        if visitor().may_change and st.button("Sign…", type="primary", icon=":material/signature:"):
            _confirm_signing(case, overview)


def show_undecided(case: Case, overview: Overview) -> None:
    if case.name and overview.undecided:
        st.markdown(f"**{'Undecided when it was signed' if overview.signature else 'Still undecided'}**")
        show_page(case, Showing.UNDECIDED, UNDECIDED_A_PAGE)


def _show_left_open(case: Case, overview: Overview) -> None:
    lines = []
    if overview.undecided:
        lines.append(f"**{counted(overview.undecided, 'item')} undecided**, which the signature will list")
    if overview.waiting:
        lines.append(f"**{counted(overview.waiting, 'item')}** on which more was asked for")
    if overview.stale or overview.stale_checks:
        stale = counted(overview.stale, "item") if overview.stale else counted(len(overview.stale_checks), "check")
        lines.append(f"**{stale} stale**, since the sources have changed")
    if running := [job for job in jobs().board.all(case) if not job.finished and job.kind is not JobKind.EMBED]:
        lines.append(f"**{counted(len(running), 'task')} still running**, which a signed case can no longer take in")
    settled = ":blue[:material/done_all:] Every item is decided, and none is stale."
    nothing = ":blue[:material/info:] The checks found no item to decide on."
    st.markdown(
        "  \n".join(f":orange[:material/warning:] {line}" for line in lines) or (settled if overview.total else nothing)
    )


@st.dialog("Sign this case?")
def _confirm_signing(case: Case, overview: Overview) -> None:
    """A dialog keeps its arguments, so `overview` is what the reviewer saw, whatever others do meanwhile."""
    st.markdown(f"**{plain(case.name or '')}** has {counted(overview.total, 'item')}, {overview.decided:,} decided.")
    _show_left_open(case, overview)
    key = f"sign-{case.id}"
    note = note_input("Note", case.name, "signature", key=key, placeholder="A note for the pack, if you wish")
    show_name("sign")
    if st.button("Sign the case", type="primary", icon=":material/signature:"):
        with refusals_shown():
            workbench().reviews.sign(case.name, named_reviewer(), note, seen=overview.seen)
            drop_note(case.name, "signature", key)
            st.rerun()


@st.dialog("Reopen this case?")
def _confirm_reopening(case: Case) -> None:
    st.markdown("Packs that were exported stay as they are. New ones say DRAFT until the case is signed again.")
    key = f"reopen-{case.id}"
    reason = note_input("Reason", case.name, "reopening", key=key, placeholder="Why is it reopened?")
    show_name("reopen")
    if st.button("Reopen the case", type="primary", icon=":material/lock_open:"):
        with refusals_shown():
            workbench().reviews.reopen(case.name, named_reviewer(), reason)
            drop_note(case.name, "reopening", key)
            st.rerun()
