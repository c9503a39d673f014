"""What the open case is about, whose it is, and the reviewer's conclusion."""

import streamlit as st

from workbench.library.cases import Case
from workbench.library.names import LONGEST_NAME
from workbench.review.case_file import CaseFile, Conclusion, Stage, Verdict
from workbench.sources.editions import spelled
from workbench.ui import address
from workbench.ui.cards import Badge, Tone, badge
from workbench.ui.deciding.notes import drop_note, note_input
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.reviewer import named_reviewer, show_name
from workbench.ui.fields import day_input, locking, why_locked
from workbench.ui.served import workbench
from workbench.ui.text import moment, plain

_TONES = {Verdict.APPROVED: Tone.BLUE, Verdict.WITH_CONDITIONS: Tone.ORANGE, Verdict.REJECTED: Tone.RED}


def verdict_badge(verdict: Verdict) -> Badge:
    return Badge(sign="✎", words=verdict.capitalize(), tone=_TONES[verdict])


def show_conclusion(conclusion: Conclusion) -> None:
    with st.container(gap="xsmall"):
        by = f":gray[Concluded by {plain(conclusion.reviewer)} on {moment(conclusion.at)}]"
        st.markdown(f"{badge(verdict_badge(conclusion.verdict))} {by}")
        st.text(conclusion.note)
        if conclusion.next_review:
            st.caption(f"Next review on {spelled(conclusion.next_review)}")


def show_concluding(case: Case, file: CaseFile) -> None:
    concluding, describing = st.columns([3, 2], border=True)
    with concluding:
        st.subheader("Conclusion", anchor=False)
        if file.conclusion:
            show_conclusion(file.conclusion)
        if locked := why_locked(case):
            st.caption(f"{'' if file.conclusion else 'None was recorded. '}{locked}")
        elif file.conclusion:
            with st.expander("Conclude again", key=f"again-{case.id}-{file.conclusion.number}", type="compact"):
                _show_conclusion_form(case, file)
        else:
            _show_conclusion_form(case, file)
    with describing:
        st.subheader("About the case", anchor=False)
        _show_description_form(case, file)


def _show_conclusion_form(case: Case, file: CaseFile) -> None:
    last = file.conclusion
    key = f"conclusion-{case.id}-{last.number if last else 0}"
    verdict = st.segmented_control(
        "Your conclusion",
        [each.value for each in Verdict],
        default=last.verdict.value if last else None,
        format_func=str.capitalize,
        key=f"{key}-verdict",
    )
    reasons = note_input(
        "Reasons and conditions",
        case.name,
        "conclusion",
        key=key,
        placeholder="They open the report, so write for someone who reads no further.",
        initial=last.note if last else "",
        label_visibility="visible",
        height=130,
    )
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        day = day_input("Next review", value=last.next_review if last else None, key=f"{key}-day")
        show_name("conclusion")
    if file.stage is Stage.SUBMITTED:
        st.caption("The case awaits approval. After any change it has to be submitted again.")
    if st.button("Record the conclusion", type="primary", icon=":material/gavel:"):
        with refusals_shown():
            workbench().reviews.conclude(case.name, verdict or "", named_reviewer(), reasons, day)
            drop_note(case.name, "conclusion", key)
            address.put(part="sign")
            st.rerun()


def _show_description_form(case: Case, file: CaseFile) -> None:
    locked = bool(why_locked(case))
    with st.form(f"about-{case.id}", border=False):
        example = "Such as “Cloud hosting for the payments system”"
        subject = st.text_input("Subject", file.subject, max_chars=LONGEST_NAME, placeholder=example, disabled=locked)
        owner = st.text_input("Owner", file.owner, max_chars=LONGEST_NAME, disabled=locked)
        saved = st.form_submit_button("Save", **locking(case))
    if saved:
        with refusals_shown():
            workbench().reviews.describe(case.name, subject, owner)
            st.rerun()
