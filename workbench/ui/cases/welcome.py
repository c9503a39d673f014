"""What a newcomer sees: what the product is for, the stages of a case, and three ways to begin."""

import streamlit as st

from workbench.ui import address, tour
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
    st.markdown(
        "An assistant’s answer can misquote the law, drop an exception or invent a deadline, and still sound sure. "
        "Paste it here: each claim is shown beside the source’s real words, and you decide. "
        "Your documents stay on this machine.",
        width=760,
    )
    guided, answer, own = st.columns(3, border=True)
    with guided.container(gap="xsmall"):
        st.markdown(
            "**New here?**  \n:gray[Five minutes in a fictional bank’s case, from a misquote to a signed pack.]"
        )
        tour.show_offer(primary=True)
    with answer.container(gap="xsmall"):
        st.markdown(
            "**Have an answer at hand?**  \n:gray[Paste it as you copied it. Add its sources as they are needed.]"
        )
        if st.button("Check an answer", icon=":material/fact_check:", disabled=not visitor().may_change):
            address.go("review", view="new")
    with own.container(gap="xsmall"):
        st.markdown(
            "**Your first case**  \n:gray[A case holds one matter, such as a supplier. It never sees another’s.]"
        )
        if visitor().may_change:
            show_start()
        else:
            st.caption("There is no case yet, and a viewer cannot start one. Ask a reviewer.")
    st.space("small")
    st.markdown(":gray[:small[**HOW A CASE GOES**]]")
    show_stages()
    pack_check.show_offer()


def show_stages() -> None:
    for column, (icon, title, words) in zip(st.columns(len(STAGES)), STAGES, strict=True):
        with column.container(gap=None):
            st.subheader(f":primary[:material/{icon}:] {title}", anchor=False)
            st.markdown(f":gray[{words}]")
