"""Starting a case, and the list of cases with what is left to do in each."""

import streamlit as st

from workbench.library.cases import Case
from workbench.review.records import Overview
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.cards import Badge, Card, Tone, show_cards
from workbench.ui.served import visitor, workbench
from workbench.ui.shell import SHARED_LIBRARY
from workbench.ui.text import faults_shown, moment

CASES_A_PAGE = 12


def show_start() -> None:
    if not visitor().may_change:
        return
    with st.form("start-case", border=False), st.container(horizontal=True, gap="xsmall", wrap=False):
        name = st.text_input("Name of a new case", placeholder="Name of a new case", label_visibility="collapsed")
        started = st.form_submit_button("Start", icon=":material/add:")
    if started:
        with faults_shown():
            address.go("documents", case=workbench().cases.start(name).name)


def show_cases(opened: Case, overview: Overview) -> None:
    """`overview` is that of the open case."""
    cases, reviews = workbench().cases.all(), workbench().reviews
    listed = st.container()
    pages = -(-len(cases) // CASES_A_PAGE)
    first = (cases.index(opened) if opened in cases else 0) // CASES_A_PAGE + 1
    page = st.pagination(pages, default=first, max_visible_pages=5, key=f"cases-{opened.id}") if pages > 1 else 1
    shown = [*cases[(page - 1) * CASES_A_PAGE : page * CASES_A_PAGE], workbench().cases.shared]
    with listed:
        show_cards(
            "Cases",
            [_card(case, overview if case.id == opened.id else reviews.overview(case.name)) for case in shown],
            key="cases",
            on_pick=lambda name: st.query_params.from_dict({"case": name}),
            selected=opened.name or "",
            height=460,
        )


def _card(case: Case, overview: Overview) -> Card:
    badges = [Badge(sign="✎", words="Signed", tone=Tone.BLUE)] * bool(overview.signature)
    if overview.stale or overview.stale_checks:
        stale = f"{overview.stale:,} stale" if overview.stale else "Stale"
        badges.append(Badge(sign="↻", words=stale, tone=Tone.ORANGE))
    if overview.undecided:
        badges.append(Badge(words=f"{overview.undecided:,} undecided"))
    if overview.waiting:
        badges.append(Badge(words=f"{overview.waiting:,} waiting"))
    if overview.total and not badges:
        badges.append(Badge(words="Ready to sign" if case.name else "All decided", tone=Tone.BLUE))
    about = f"Started {moment(case.created_at)}" if case.name else "Law and policies for every case"
    return Card(
        id=case.name or "",
        heading=case.name or SHARED_LIBRARY,
        badges=tuple(badges),
        notes=(f"{counted(overview.total, 'item')} · {about}" if overview.total else about,),
    )
