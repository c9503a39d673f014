"""One of the reviewer's own findings, with the words that it is about and its decision."""

import streamlit as st

from workbench.errors import NotFoundError
from workbench.library.cases import Case
from workbench.results.own_finding import OwnFinding
from workbench.review.subjects import subjects_of
from workbench.ui import checks
from workbench.ui.deciding import show_decision, show_standing
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.states import inline, outcome_badge
from workbench.ui.own_findings.form import show_offer
from workbench.ui.served import workbench
from workbench.ui.source import show_source
from workbench.ui.text import moment, plain


def show_finding(case: Case, result_id: str) -> None:
    with refusals_shown():
        result = workbench().results.get(result_id)
        if result.case != case.name:
            raise NotFoundError("This link names a result of another case.")
        show_standing(result.id)
        if result.blanked:
            st.subheader(plain(result.title), anchor=False)
            checks.body_of(result, OwnFinding)
            show_offer(case, "Select other words", result=result)
            return
        finding = workbench().results.body(result, OwnFinding)
        [subject] = subjects_of(finding)
        with st.container(horizontal=True, vertical_alignment="center"):
            by = f":gray[Finding by {plain(finding.author)}, {moment(result.created_at)}]"
            st.markdown(f"{inline(outcome_badge(subject.summary))} {by}", width="stretch")
            checks.show_graph_button(case, result.id)
            show_offer(case, "Edit", result=result)
        headline, _, rest = finding.issue.partition("\n")
        st.subheader(plain(headline), anchor=False)
        if rest.strip():
            st.text(rest.strip())
        left, right = st.columns([3, 2], gap="large")
        with left, st.container(gap="xsmall"):
            for number, passage in enumerate(finding.passages):
                show_source(passage.span, key=f"own-{number}", meaning="the selected words", height=240)
        with right:
            show_decision(result.id, subject.summary.key)
