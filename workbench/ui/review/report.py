"""The one view of a report, whether it came from a graph, a memo, an answer or a finding."""

from collections.abc import Mapping, Sequence

import streamlit as st

from workbench.graph.summary import CAVEAT
from workbench.results.graph import Coverage, Report, Severity
from workbench.sources.editions import spelled
from workbench.ui import address
from workbench.ui.cards import Card, show_cards
from workbench.ui.deciding import decision_marks
from workbench.ui.deciding.states import Mark
from workbench.ui.review import wording
from workbench.ui.review.chart import show_chart
from workbench.ui.review.graph import show_graph
from workbench.ui.review.selection import Selection
from workbench.ui.review.steps import show_conclusion
from workbench.ui.text import plain, sentence, shortened, show_caution


def show_report(report: Report) -> None:
    """It only draws, and keeps its selection in the URL's `item`, `under` and `part`."""
    selection = Selection.in_address(report)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.markdown(f"**{plain(report.summary.headline)}** :gray[As of {spelled(report.as_of)}.]")
            st.markdown(f":gray[:small[{CAVEAT}]]")
        _show_step_chooser(selection)
    for limit in (*report.summary.limits, *(report.support.notices if report.support else ())):
        show_caution(limit)
    if report.support and report.support.reason:
        st.warning(plain(f"Support was not checked. {report.support.reason}"), icon=":material/warning:")
    show_graph(selection, key="graph")
    parts = {
        "conclusions": f"Conclusions ({len(selection.conclusions)})",
        "findings": f"Findings ({len(report.findings)})",
        "strength": "Declared and computed strength",
        "coverage": "Checked and not checked",
    }
    part, panel = address.tabs("part", parts | ({"answer": "Prose answer"} if report.answer else {}))
    with panel:
        if part == "conclusions":
            decisions = decision_marks(report.id)
            left, right = st.columns([1, 3], gap="medium")
            with left:
                _show_conclusions(selection, decisions)
            with right:
                show_conclusion(selection, decisions)
        elif part == "findings":
            _show_findings(selection)
        elif part == "strength":
            show_chart(selection.conclusions)
        elif part == "coverage":
            not_checked, checked = st.columns(2, gap="large")
            not_checked.markdown(_listed("Not checked", report.not_checked))
            checked.markdown(_listed("These checks ran; what they found is under Findings", report.checked))
        else:
            st.caption("As its author wrote it. Only its quotations were checked; see Findings.")
            st.text(report.answer)


def _show_step_chooser(selection: Selection) -> None:
    """The keyboard's way to every node of the picture."""
    names = {
        node.id: f"{node.id} · {selection.badge(node).words} · {shortened(node.text or wording.name_of(node), 80)}"
        for node in selection.nodes.values()
    }
    st.session_state["step"] = None
    st.selectbox(
        "Go to a step",
        list(names),
        index=None,
        format_func=names.__getitem__,
        key="step",
        on_change=lambda: selection.pick(st.session_state["step"]),
        placeholder="Go to a step",
        label_visibility="collapsed",
        icon=":material/search:",
        width=380,
    )


def _show_conclusions(selection: Selection, decisions: Mapping[str, Mark]) -> None:
    cards = [
        Card(
            id=entry.id,
            heading=entry.id,
            text=entry.statement,
            badges=(
                wording.OUTCOMES[entry.outcome_code],
                *[wording.WEAKER] * entry.came_back_weaker,
                *wording.decided(decisions, entry.id),
            ),
            notes=(f"Suggested: {entry.suggestion}",) if entry.suggestion else (),
        )
        for entry in selection.conclusions
    ]
    opened = selection.conclusion.id if selection.conclusion else None
    show_cards("Conclusions, worst first", cards, key="conclusions", on_pick=selection.pick, selected=opened)


def _show_findings(selection: Selection) -> None:
    findings = sorted(selection.report.findings, key=lambda finding: list(Severity).index(finding.severity))
    if not findings:
        st.markdown("The checks that ran found nothing to report. That does not show that the conclusions hold.")
        return
    cards = [
        Card(
            id=finding.node_id or "",
            heading=" · ".join(filter(None, [finding.node_id, wording.CHECKS[finding.check]])),
            badges=(wording.SEVERITIES[finding.severity],),
            notes=(sentence(finding.message),),
        )
        for finding in findings
    ]
    show_cards("Findings, worst first", cards, key="findings", on_pick=lambda node_id: selection.pick(node_id or None))


def _listed(title: str, checks: Sequence[Coverage]) -> str:
    return "\n".join([f"**{title}**", *(f"- {plain(sentence(check.reason))}" for check in checks)])
