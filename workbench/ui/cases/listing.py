"""Starting a case, and the table of all cases, which can be sorted, searched and exported."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from workbench.library.cases import Case
from workbench.library.versions import today
from workbench.review.case_file import Stage
from workbench.review.overview import Overview
from workbench.review.register import ORDERS, CaseRow
from workbench.sources.editions import spelled
from workbench.text.counting import counted
from workbench.text.workbook import MEDIA_TYPE
from workbench.ui import address
from workbench.ui.cards import Badge, Tone
from workbench.ui.cases import items
from workbench.ui.cases.concluding import verdict_badge
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.reviewer import reviewer
from workbench.ui.served import visitor, workbench
from workbench.ui.table import Cell, Column, Row, show_table

CASES_A_PAGE = 5
NEWEST_FIRST = "-started"
COLUMNS = (
    Column(id="name", title="Case", share=25),
    Column(id="owner", title="Owner", share=13),
    Column(id="stage", title="Stage", share=11),
    Column(id="conclusion", title="Conclusion", share=15),
    Column(id="to-do", title="To do", share=14),
    Column(id="review", title="Next review", share=11),
    Column(id="started", title="Started", share=11),
)
_STAGES = {
    Stage.OPEN: ("", Tone.GRAY),
    Stage.RETURNED: ("↩", Tone.ORANGE),
    Stage.SUBMITTED: ("→", Tone.VIOLET),
    Stage.SIGNED: ("✎", Tone.BLUE),
}


def stage_badge(stage: Stage) -> Badge:
    sign, tone = _STAGES[stage]
    return Badge(sign=sign, words=stage, tone=tone)


def show_start() -> None:
    if not visitor().may_change:
        return
    with st.form("start-case", border=False), st.container(horizontal=True, gap="xsmall", wrap=False):
        name = st.text_input("Name of a new case", placeholder="Name of a new case", label_visibility="collapsed")
        started = st.form_submit_button("Start", icon=":material/add:")
    if started:
        with refusals_shown():
            address.go("documents", case=workbench().reviews.start(name, owner=reviewer()).name)


def show_cases(opened: Case, overview: Overview) -> None:
    """`overview` is that of the open case. A search also lists the decisions that it matches."""
    reviews, search, order = workbench().reviews, address.get("find") or "", address.get("sort") or NEWEST_FIRST
    order = order if order.removeprefix("-") in ORDERS else NEWEST_FIRST
    rows = sorted(reviews.register(search), key=ORDERS[order.removeprefix("-")], reverse=order.startswith("-"))
    _show_tools(search, rows)
    if not rows:
        st.caption("No case and no decision has these words." if search else "There is no case yet.")
        return
    listed, pages = st.container(), -(-len(rows) // CASES_A_PAGE)
    page = 1
    if pages > 1:
        ids = [] if search or address.get("sort") else [row.case.id for row in rows]
        first = ids.index(opened.id) // CASES_A_PAGE + 1 if opened.id in ids else 1
        with st.container(horizontal=True, vertical_alignment="center"):
            page = st.pagination(pages, default=first, key=f"cases-{search}-{order}-{pages}-{first}")
            st.caption(counted(len(rows), "case"), text_alignment="right")
    shown = rows[(page - 1) * CASES_A_PAGE : page * CASES_A_PAGE]
    with listed:
        show_table(
            "Cases",
            COLUMNS,
            [_row(row, overview if row.case.id == opened.id else reviews.overview(row.case.name)) for row in shown],
            order=order,
            selected=None if search else opened.name,
            key="cases",
            on_sort=lambda wanted: address.put(sort=wanted),
            on_pick=lambda name: st.query_params.from_dict(
                {"case": name} | ({"sort": order} if address.get("sort") else {})
            ),
        )
    if search:
        items.show_matches([(row.case, item) for row in rows for item in row.matches])


def _show_tools(search: str, rows: Sequence[CaseRow]) -> None:
    finding, starting = st.columns([3, 2], gap="large")
    with finding.container(horizontal=True, gap="xsmall", wrap=False):
        st.session_state["find-cases"] = search
        st.text_input(
            "Search the cases",
            key="find-cases",
            on_change=lambda: address.put(find=st.session_state["find-cases"].strip() or None, on=None),
            placeholder="Search cases, conclusions and decisions",
            icon=":material/search:",
            label_visibility="collapsed",
        )
        st.download_button(
            "Export the table",
            partial(workbench().reviews.register_workbook, rows),
            f"cases-{today()}.xlsx",
            MEDIA_TYPE,
            help="A spreadsheet of the cases that are listed, and of their decisions.",
            icon=":material/download:",
            on_click="ignore",
            disabled=not rows,
        )
    with starting:
        show_start()


def _row(row: CaseRow, overview: Overview) -> Row:
    case, file, conclusion = row.case, row.file, row.file.conclusion
    to_do = []
    if overview.stale or overview.stale_checks:
        to_do.append(
            Badge(sign="↻", words=f"{overview.stale:,} stale" if overview.stale else "Stale", tone=Tone.ORANGE)
        )
    if overview.undecided:
        to_do.append(Badge(words=f"{overview.undecided:,} undecided"))
    if overview.waiting:
        to_do.append(Badge(words=counted(overview.waiting, "request")))
    review = Cell()
    if conclusion and (day := conclusion.next_review):
        review = Cell(text=spelled(day), badges=(Badge(sign="!", words="Due", tone=Tone.RED),) * (day <= today()))
    cells = (
        Cell(text=case.name or "", note=file.subject),
        Cell(text=file.owner),
        Cell(badges=(stage_badge(file.stage),)),
        Cell(badges=(verdict_badge(conclusion.verdict),) if conclusion else ()),
        Cell(badges=tuple(to_do)),
        review,
        Cell(text=spelled(case.created_at.astimezone().date())),
    )
    return Row(id=case.name or "", cells=cells)
