"""The Cases page: starting a case, and what each one holds."""

import streamlit as st

from workbench.library.cases import Case
from workbench.library.versions import by_document
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.served import workbench
from workbench.ui.shell import SHARED_LIBRARY, show_empty
from workbench.ui.text import faults_shown, moment, plain

LATEST_CHECKS = 3


def show_start() -> None:
    st.markdown(
        ":gray[See what an AI’s conclusions really rest on. A case holds the documents and checks of one matter, "
        "such as one supplier. Cases never see each other’s documents.]"
    )
    with st.form("start-case", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name of a new case", placeholder="Such as: Cloud provider renewal", width=420)
        started = st.form_submit_button("Start the case", type="primary", icon=":material/add:")
    if started:
        with faults_shown():
            address.go("documents", case=workbench().cases.start(name).name)


def show_all() -> None:
    cases = workbench().cases.all()
    if not cases:
        show_empty("No cases yet", "Start one above, and add the documents that it is about.")
    for case in [*cases, workbench().cases.shared]:
        _show_case(case)


def _show_case(case: Case) -> None:
    documents = by_document(workbench().catalogue.versions(case, with_shared=False))
    results = workbench().results.all(case)
    with st.container(border=True):
        about, latest, actions = st.columns([3, 5, 2], vertical_alignment="center")
        with about.container(gap="xxsmall"):
            st.subheader(plain(case.name or SHARED_LIBRARY), anchor=False)
            signed = " :blue-badge[Signed]" if case.signed_at else ""
            st.markdown(f"{counted(len(documents), 'document')} · {counted(len(results), 'check')}{signed}")
            st.caption(f"Started {moment(case.created_at)}" if case.name else "Law and policies for every case")
        with latest.container(gap=None):
            st.caption("Latest checks" if results else "Nothing has been checked yet.")
            for result in results[:LATEST_CHECKS]:
                if st.button(plain(result.title), key=result.id, type="tertiary", icon=":material/chevron_right:"):
                    address.go("review", case=case.name or "", result=result.id)
        with actions.container(horizontal=True, horizontal_alignment="right"):
            if st.button("Documents", key=f"documents-{case.id}"):
                address.go("documents", case=case.name or "")
            if st.button("Review", key=f"review-{case.id}", type="primary" if results else "secondary"):
                address.go("review", case=case.name or "")
