"""A graph as a table, for correcting it without JSON."""

from typing import Any

import pandas as pd
import streamlit as st
from pydantic import TypeAdapter, ValidationError

from workbench.graph.corrections import sources_words
from workbench.graph.editing import Row, rows_of, with_rows
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.results.graph import Report
from workbench.ui import address
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.review.drafts import Draft
from workbench.ui.review.revising import open_checked, revise_graph
from workbench.ui.review.wording import KINDS
from workbench.ui.served import workbench
from workbench.ui.source import may_show
from workbench.ui.text import plain

_ROWS = TypeAdapter(list[Row])
_KIND_NAMED = {name: kind for kind, name in KINDS.items()}
# Room for four lines of a quote.
ROW_HEIGHT = 84
ROWS_IN_VIEW = 6


def show(case: Case, result: Result, report: Report) -> None:
    draft, key = Draft(case, f"table.{result.id}", ("rows",)), f"table-{result.id}"
    st.subheader(f"Edit: {plain(result.title)}", anchor=False)
    st.markdown(
        ":gray[Double-click a cell to change it. Add a step in the last row, or tick a row and press Delete. "
        "The result is a new revision, and this one is kept.]"
    )
    # The table holds its edits against the rows that it started with, so those must not move while it is shown.
    if key not in st.session_state:
        st.session_state["table-start"] = _kept_rows(draft, report)
    start: list[Row] = st.session_state["table-start"]
    sources = {document.source_id for document in workbench().documents(case=case.name)}
    columns, says = _columns(sorted(sources | {row.source for row in start} - {""})), _sources_words(report)
    edited = st.data_editor(
        pd.DataFrame([dict(row) | {"kind": KINDS[row.kind], "says": says.get(row.id, "")} for row in start]),
        column_order=list(columns),
        disabled=["says"],
        key=key,
        num_rows="dynamic",
        hide_index=True,
        row_height=ROW_HEIGHT,
        height=ROW_HEIGHT * min(ROWS_IN_VIEW, len(start) + 1) + 38,
        column_config=columns,
        placeholder="",
        alt="The graph’s steps",
    )
    rows = [_row(cells) for cells in edited.to_dict("records")]
    if rows != start or draft["rows"]:
        draft.keep(rows=_ROWS.dump_json(rows).decode())
    changed = rows != rows_of(report.graph)
    with st.container(horizontal=True, vertical_alignment="center"):
        checked = st.button("Check the changes", type="primary", icon=":material/fact_check:")
        discarded = st.button("Discard them" if changed else "Back to the report", key="discard")
        if changed:
            st.caption("Your changes are kept until you check or discard them.")
    if checked and changed:
        with refusals_shown():
            revised = revise_graph(report, with_rows(report.graph, rows))
            draft.start_over()
            open_checked(revised, address.get("item"))
    elif checked or discarded:
        draft.start_over()
        address.go("review", result=result.id, item=address.get("item"))


def _sources_words(report: Report) -> dict[str, str]:
    cited = {node.id: node.citation for node in report.nodes if node.citation and may_show([node.citation.document_id])}
    return {node_id: sources_words(citation, workbench().lookups.reading_at) for node_id, citation in cited.items()}


def _kept_rows(draft: Draft, report: Report) -> list[Row]:
    try:
        return _ROWS.validate_json(draft["rows"])
    except ValidationError:  # There is no draft, or it was blanked along with a removed document.
        return rows_of(report.graph)


def _row(cells: dict[Any, Any]) -> Row:
    filled = {name: value for name, value in cells.items() if not pd.isna(value)}
    return Row.model_validate(filled | {"kind": _KIND_NAMED.get(filled.get("kind", ""), Row().kind)})


def _columns(sources: list[str]) -> dict[str, Any]:
    text, choice = st.column_config.TextColumn, st.column_config.SelectboxColumn
    return {
        "id": text("Name", width=75, help="Short, and used once, such as K3."),
        "kind": choice("Kind", options=list(_KIND_NAMED), default=KINDS[Row().kind], width=110),
        "text": text("Statement or quote", width=340, help="A quote must be exact. Mark an omission with [...]."),
        "says": text("The source says", width=340, help="As of the last check. Copy the cell to use its words."),
        "rests_on": text("Rests on", width=90, help="The names of the steps beneath it, such as C1, F1."),
        "settled": st.column_config.CheckboxColumn(
            "Certain", width=85, default=False, help="The quotes settle it. Otherwise it is a reading."
        ),
        "reference": text("Cites", width=180, help="Such as DORA:art_19. See “Codes and details” on Documents."),
        "source": choice("Source", options=sources, width=110),
        "pinpoint": text("Paragraph", width=100, help="Such as (1)(c)."),
        "language": text("Language", width=95, help="The quote’s language, such as en."),
    }
