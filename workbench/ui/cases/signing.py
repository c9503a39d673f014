"""Submitting, returning, signing and reopening a case, with all that is left open in plain sight."""

import streamlit as st

from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.review.approval import same_person
from workbench.review.case_file import CaseFile, Stage
from workbench.review.listing import ItemFilter
from workbench.review.overview import Overview
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.cases.concluding import show_conclusion
from workbench.ui.cases.items import show_page
from workbench.ui.deciding.notes import drop_note, note_input
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.reviewer import named_reviewer, reviewer, show_name
from workbench.ui.served import jobs, visitor, workbench
from workbench.ui.text import moment, plain

UNDECIDED_A_PAGE = 5


def show_signing(case: Case, overview: Overview, file: CaseFile) -> None:
    signature, four_eyes = overview.signature, workbench().reviews.four_eyes() or file.stage is Stage.SUBMITTED
    st.subheader("Signed" if signature else "Approval" if four_eyes else "Sign", anchor=False)
    if file.conclusion:
        show_conclusion(file.conclusion)
    if case.name is None:
        st.markdown("The shared library cannot be signed. Start a case, and run the checks there.")
    elif signature:
        left = f", with {counted(len(signature.undecided), 'item')} undecided" if signature.undecided else ""
        signed = "Conclusion approved and signed" if signature.submitted_by else "Signed"
        st.markdown(f"{signed} by **{plain(signature.reviewer)}** on {moment(signature.at)}{left}.")
        if signature.note:
            st.text(signature.note)
        st.markdown(":gray[To change anything, reopen the case. The signature stays in the history, with your reason.]")
        if visitor().may_change and st.button("Reopen…", icon=":material/lock_open:"):
            _confirm_reopening(case)
    elif four_eyes:
        _show_approval(case, overview, file)
    else:
        st.markdown(":gray[Signing freezes the documents, the checks and the decisions as they now stand.]")
        _show_left_open(case, overview, file)
        if visitor().may_change and st.button("Sign…", type="primary", icon=":material/signature:"):
            _confirm_signing(case, overview, file)


def _show_approval(case: Case, overview: Overview, file: CaseFile) -> None:
    submitted = file.handover if file.stage is Stage.SUBMITTED else None
    if submitted:
        st.markdown(f"Submitted by **{plain(submitted.reviewer)}** on {moment(submitted.at)}.")
        if submitted.note:
            st.text(submitted.note)
    elif file.handover and file.stage is Stage.OPEN:
        st.markdown(":orange[:material/warning:] The case changed after it was submitted. Submit it again.")
    else:
        st.markdown(":gray[You submit the case with your conclusion. Another person then approves it or returns it.]")
    _show_left_open(case, overview, file)
    if not visitor().may_change:
        return
    # With no login, whoever sits down next can type another name.
    if submitted and visitor().name and same_person(submitted.reviewer, reviewer()):
        st.caption("Another person must approve it. If anything in the case changes, it has to be submitted again.")
    elif submitted:
        with st.container(horizontal=True, gap="xsmall"):
            approving = st.button("Approve and sign…", type="primary", icon=":material/signature:")
            returning = st.button("Return…", icon=":material/undo:")
        if approving:
            _confirm_signing(case, overview, file)
        elif returning:
            _confirm_returning(case)
    elif file.conclusion and (not reviewer() or same_person(file.conclusion.reviewer, reviewer())):
        if st.button("Submit for approval…", type="primary", icon=":material/send:"):
            _confirm_submitting(case, overview, file)
    else:
        st.button("Write your conclusion", type="primary", on_click=address.put, kwargs={"part": "conclusion"})


def show_undecided(case: Case, overview: Overview) -> None:
    if case.name and overview.undecided:
        st.markdown(f"**{'Undecided when it was signed' if overview.signature else 'Still undecided'}**")
        show_page(case, ItemFilter.UNDECIDED, UNDECIDED_A_PAGE)


def _show_left_open(case: Case, overview: Overview, file: CaseFile) -> None:
    lines = [] if file.conclusion else ["**No conclusion** is recorded, so the report opens without one"]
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
def _confirm_signing(case: Case, overview: Overview, file: CaseFile) -> None:
    """A dialog keeps its arguments, so `overview` is what the reviewer saw, whatever others do meanwhile."""
    st.markdown(f"**{plain(case.name or '')}** has {counted(overview.total, 'item')}, {overview.decided:,} decided.")
    if file.conclusion:
        show_conclusion(file.conclusion)
    _show_left_open(case, overview, file)
    key = f"sign-{case.id}"
    note = note_input("Note", case.name, "signature", key=key, placeholder="A note for the pack, if you wish")
    show_name("sign")
    if st.button("Sign the case", type="primary", icon=":material/signature:"):
        with refusals_shown():
            workbench().reviews.sign(case.name, named_reviewer(), note, seen=overview.seen)
            drop_note(case.name, "signature", key)
            st.rerun()


@st.dialog("Submit this case for approval?")
def _confirm_submitting(case: Case, overview: Overview, file: CaseFile) -> None:
    _show_left_open(case, overview, file)
    key = f"submit-{case.id}"
    note = note_input("Note", case.name, "submission", key=key, placeholder="A note for the approver, if you wish")
    show_name("submit")
    if st.button("Submit the case", type="primary", icon=":material/send:"):
        with refusals_shown():
            workbench().reviews.submit(case.name, named_reviewer(), note, seen=overview.seen)
            drop_note(case.name, "submission", key)
            st.rerun()


@st.dialog("Return this case?")
def _confirm_returning(case: Case) -> None:
    key = f"return-{case.id}"
    note = note_input("Note", case.name, "return", key=key, placeholder="Why is it returned, and what is to be done?")
    show_name("return")
    if st.button("Return the case", type="primary", icon=":material/undo:"):
        with refusals_shown():
            workbench().reviews.send_back(case.name, named_reviewer(), note)
            drop_note(case.name, "return", key)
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
