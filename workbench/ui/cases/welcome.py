"""What a newcomer sees: what the product is for, the stages of a case, and two ways to begin."""

import streamlit as st

from workbench.ui import tour
from workbench.ui.cases import pack_check
from workbench.ui.cases.listing import show_start
from workbench.ui.served import visitor

STAGES = (
    ("upload_file", "Add the documents", "Contracts, policies, registers and law, as PDF, Word, Excel or scans."),
    ("fact_check", "Check", "An AI’s conclusions, a memo or an answer, against the very words that they cite."),
    ("gavel", "Decide", "The worst comes first. Each decision stands beside the result, named and dated."),
    ("signature", "Sign and export", "One sealed pack, which an auditor can check a year later."),
)


def show_welcome() -> None:
    st.space("small")
    st.header("See what an AI’s conclusions really rest on", anchor=False)
    st.markdown(":gray[Check each quote against its source, decide on what it supports, and prove later what you did.]")
    st.space("small")
    show_stages()
    own, guided = st.columns(2)
    with own.container(border=True, gap="xsmall", height="stretch"):
        st.markdown(
            "**Your first case**  \n:gray[A case holds one matter, such as a supplier. It never sees another’s.]"
        )
        if visitor().may_change:
            show_start()
        else:
            st.caption("There is no case yet, and a viewer cannot start one. Ask a reviewer.")
    with guided:
        tour.show_offer(primary=True)
    pack_check.show_offer()


def show_stages() -> None:
    for column, (icon, title, words) in zip(st.columns(len(STAGES), border=True), STAGES, strict=True):
        with column.container(gap=None):
            st.subheader(f":primary[:material/{icon}:] {title}", anchor=False)
            st.markdown(f":gray[{words}]")
