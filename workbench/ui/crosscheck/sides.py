"""A statement as a finding or a checklist quotes it, one click from its place in the document."""

import streamlit as st

from workbench.crosscheck import Basis, Side
from workbench.documents import Range
from workbench.ui.marked import Marking, runs_of, show_marked
from workbench.ui.source import show_source
from workbench.ui.text import plain

_BASES = {
    Basis.VALUES: "Code compared the figures. That both are about the same thing is a model’s opinion",
    Basis.RULE: "Code held a rule against a fact. That the rule applies to it is a model’s opinion",
    Basis.NLI: "A model on this machine read the two statements",
    Basis.LLM: "The connected LLM read the two statements",
}


def basis_in_words(basis: Basis, confidence: float | None) -> str:
    sure = "" if confidence is None else f" (confidence {confidence:.0%})"
    return f":material/smart_toy: {_BASES[basis]}{sure}."


def show_side(side: Side, *, key: str, meaning: str = "the words that differ", height: int = 220) -> None:
    with st.container(gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            place = f" :gray[· {plain(side.place)}]" if side.place else ""
            st.markdown(f"**{plain(side.document_name)}**{place}", width="stretch")
            if st.button("Source", key=f"{key}-open", type="tertiary", icon=":material/description:"):
                _show_in_document(side)
        runs = runs_of(side.quote, Range(start=0, end=len(side.quote)), {Marking.QUOTED: side.differing})
        show_marked(f"Quote from {side.document_name}", runs, {Marking.QUOTED: meaning}, key=key, height=height)
        if len(side.statement.split()) > len(side.quote.split()) or " | " in side.quote:
            st.caption(f"Read as: {plain(side.statement)}")


@st.dialog("The source", width="medium")
def _show_in_document(side: Side) -> None:
    show_source(side.span, key="side", height=440)
