"""The one view of a report, whether it came from a graph, a memo, an answer or a finding."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from workbench.results.graph import Check, Coverage, Report, Severity
from workbench.sources.editions import spelled
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.cards import Card, Tone, show_cards, worst_tone
from workbench.ui.review import wording
from workbench.ui.review.chart import show_chart
from workbench.ui.review.missing import changeable
from workbench.ui.review.picture import HEIGHT, show_picture
from workbench.ui.review.revising import start_memo
from workbench.ui.review.selection import Selection
from workbench.ui.review.steps import show_selected
from workbench.ui.review.table import show_steps
from workbench.ui.suggestion import SUPPORT_NOT_CHECKED, show_why_not_checked
from workbench.ui.text import plain, show_caution

_CAVEAT = "A quote that matches is real, and may still not support the conclusion."


def show_report(report: Report) -> None:
    """It only draws, and keeps its selection in the URL's `item`, `under` and `part`."""
    selection = Selection.in_address(report)
    left, right = st.columns([9, 10], gap="medium")
    with left, st.container(gap="xxsmall"):
        st.markdown(f"**{headline(selection)}**")
        _show_parts(selection)
        st.caption(f"As of {spelled(report.as_of)}. {_CAVEAT}")
        for limit in (*report.summary.limits, *(report.support.notices if report.support else ())):
            show_caution(limit)
        if report.support and report.support.reason:
            show_why_not_checked(report.support.reason)
    with right:
        show_selected(selection)


def headline(selection: Selection) -> str:
    if not (marks := [selection.marks(node) for node in selection.conclusions]):
        return "This graph draws no conclusion."
    tones = Counter(worst_tone(m.found) if m.suggested == SUPPORT_NOT_CHECKED else m.tone for m in marks)
    faulty, doubtful, total = tones[Tone.RED], tones[Tone.ORANGE], counted(len(marks), "conclusion")
    told = [f"{faulty} {'has' if faulty == 1 else 'have'} a serious problem"] * bool(faulty)
    told += [f"{doubtful} {'needs' if doubtful == 1 else 'need'} a closer look"] * bool(doubtful)
    found = f"Of {total}, {' and '.join(told)}." if told else f"{total}, and no fault found in the quotes."
    if not (unchecked := sum(each.suggested == SUPPORT_NOT_CHECKED for each in marks)):
        return found
    return f"{found} Support was not checked{f' for {unchecked}' * bool(selection.suggestions)}."


def _show_parts(selection: Selection) -> None:
    report = selection.report
    parts = {"picture": "Picture", "table": "Table", "findings": f"Findings ({len(report.findings)})"}
    parts |= {"strength": "Certainty", "coverage": "Not checked"} | ({"answer": "Prose"} if report.answer else {})
    part, panel = address.tabs("part", parts)
    with panel, st.container(height="content" if part in ("picture", "findings") else HEIGHT + 30, border=False):
        if part == "picture":
            show_picture(selection)
        elif part == "table":
            show_steps(selection)
        elif part == "findings":
            _show_findings(selection)
        elif part == "strength":
            entries = {entry.id: entry for entry in report.summary.conclusions}
            show_chart([entries[node.id] for node in selection.conclusions])
        elif part == "coverage":
            st.markdown(_listed(selection, "Not checked", report.not_checked))
            st.markdown(_listed(selection, "These checks ran; what they found is under Findings", report.checked))
        else:
            _show_prose(report)


def _show_findings(selection: Selection) -> None:
    findings = sorted(selection.report.findings, key=lambda finding: list(Severity).index(finding.severity))
    if not findings:
        st.markdown("The checks that ran found nothing to report. That does not show that the conclusions hold.")
        return
    cards = [
        Card(
            id=finding.node_id or "",
            heading=" · ".join(filter(None, [wording.CHECKS[finding.check], finding.node_id])),
            badges=(wording.SEVERITIES[finding.severity],),
            notes=(wording.OVERCLAIM if finding.check is Check.OVERCLAIM else selection.told(finding.message),),
        )
        for finding in findings
    ]
    show_cards(
        "Findings, worst first", cards, key="findings", on_pick=lambda id_: selection.pick(id_ or None), height=HEIGHT
    )


def _show_prose(report: Report) -> None:
    st.caption("What its author wrote beside the graph. Only its quotations were checked; see Findings.")
    if (found := changeable(report.id)) and st.button("Check its claims too", icon=":material/fact_check:"):
        address.go("review", result=report.id, job=start_memo(found[0], report.answer or "").id)
    st.text(report.answer)


def _listed(selection: Selection, title: str, checks: Sequence[Coverage]) -> str:
    return "\n".join([f"**{title}**", *(f"- {plain(selection.told(check.reason))}" for check in checks)])
