"""The reports that a case keeps: reopening one, checking it again, and downloading it."""

from typing import Any

import streamlit as st

from workbench.graph.report import Report
from workbench.library.cases import Case
from workbench.library.results import Result, ResultKind
from workbench.ui import address
from workbench.ui.review.bringing import revise, show_form
from workbench.ui.review.report import show_report
from workbench.ui.served import workbench
from workbench.ui.shell import show_empty
from workbench.ui.text import faults_shown, moment


def show(case: Case) -> None:
    results = {result.id: result for result in workbench().results.all(case, ResultKind.GRAPH)}
    if not results:
        show_empty("Nothing has been checked here yet", "Bring a claim graph below.")
    if not results or address.get("view") == "new":
        show_form(case, can_go_back=bool(results))
        return
    # The newest check changes, so the URL must name the one that is open.
    wanted = address.get("result") or next(iter(results))
    if not address.get("result"):
        address.put(result=wanted)
    result = results.get(wanted)
    report = workbench().results.body(result, Report) if result and not result.blanked else None
    with st.container(horizontal=True, vertical_alignment="center"):
        address.choice(
            "Check",
            "result",
            {other.id: _title(other) for other in results.values()},
            default=None if result is None else wanted,
            clears=("conclusion", "node", "part"),
            label_visibility="collapsed",
            placeholder="Choose a check",
        )
        again = st.button("Check again", icon=":material/refresh:", disabled=result is None)
        correct = st.button("Correct", icon=":material/edit:", disabled=result is None)
        if report:
            _show_downloads(report)
        if st.button("New check", type="primary", icon=":material/add:"):
            address.go("review", view="new")
    if result is None:
        st.warning("This case has no such check. Choose one above, or open the case that the link came from.")
    elif again:
        check_again(result)
    elif correct:
        revise(case, result)
    if report:
        show_report(report)
    elif result:
        st.warning(
            "This report was blanked, because a document that it cited has been removed. "
            "Add the document again, then choose Correct and put back the quotes that went with it.",
            icon=":material/visibility_off:",
        )


def check_again(result: Result) -> None:
    """Check the same graph against today's documents, and open the new report."""
    request: dict[str, Any] = workbench().results.request(result)
    with faults_shown(), st.spinner("Checking the quotes"):
        report = workbench().validate(**request, case=result.case, revises=result.id)
        address.go("review", case=result.case or "", result=report.id)


def _title(result: Result) -> str:
    notes = [moment(result.created_at), *["checked again"] * bool(result.revises), *["blanked"] * result.blanked]
    return f"{result.title}  ({', '.join(notes)})"


def _show_downloads(report: Report) -> None:
    with st.popover("Download", icon=":material/download:"):
        for label, ending, mime, text in (
            ("Summary as Markdown", "md", "text/markdown", lambda: report.summary.display_markdown),
            ("Full report as JSON", "json", "application/json", lambda: report.model_dump_json(indent=2)),
        ):
            name = f"claim-check-{report.as_of}.{ending}"
            st.download_button(label, text, name, mime, on_click="ignore", width="stretch")
