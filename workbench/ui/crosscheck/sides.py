"""A statement as a finding or a checklist quotes it, one click from its place in the document."""

import streamlit as st

from workbench.documents import Range
from workbench.reading.frames import column_names
from workbench.results.crosscheck import Basis, Side
from workbench.ui.marked import Marking, Run, runs_of, show_marked
from workbench.ui.served import workbench
from workbench.ui.source import show_source
from workbench.ui.text import plain, sentence
from workbench.ui.titles import Titles

# Enough of a row's first cells to tell which row it is.
NAMING_CELLS = 3
_BASES = {
    Basis.VALUES: "Code compared the values. That both are about the same thing is a model’s opinion",
    Basis.RULE: "Code held a rule against a fact. That the rule applies to it is a model’s opinion",
    Basis.NLI: "A model on this machine read the two statements",
    Basis.REVIEWER: "It follows an earlier decision on the same words, and still needs yours",
    Basis.LLM: "An LLM read the two statements",
}


def basis_in_words(basis: Basis, confidence: float | None) -> str:
    # Rounding must not make a model certain.
    sure = "" if confidence is None else f" (confidence {min(confidence, 0.99):.0%})"
    return f":material/smart_toy: {_BASES.get(basis, 'An earlier release compared the two statements')}{sure}."


def headline(explanation: str, titles: Titles) -> str:
    """As a sentence, though a document's name keeps its small first letter."""
    told = titles.told(explanation)
    return told if told.startswith(tuple(titles.by_id.values())) else sentence(told)


def show_side(
    side: Side, titles: Titles, *, key: str, meaning: str = "the words that differ", height: int = 220, number: str = ""
) -> None:
    title = titles.by_id.get(side.document_id, side.document_name)
    with st.container(gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            place = f" :gray[· {plain(side.place)}]" if side.place else ""
            opening = f":gray[{plain(number)} ·] " * bool(number)
            st.markdown(f"{opening}**{plain(title)}**{place}", width="stretch")
            if st.button("Source", key=f"{key}-open", type="tertiary", icon=":material/description:"):
                _show_in_document(side)
        cells = _named_cells(side)
        runs = cells or runs_of(side.quote, Range(start=0, end=len(side.quote)), {Marking.QUOTED: side.differing})
        show_marked(f"Quote from {title}", runs, {Marking.QUOTED: meaning}, key=key, height=height)
        if not cells and len(side.statement.split()) > len(side.quote.split()):
            st.caption(f"Read as: {plain(side.statement)}")


def _named_cells(side: Side) -> list[Run]:
    """A table's row, a cell a line under its column's name. Of a wide one, the first cells and the marked ones."""
    reading, start = workbench().lookups.reading_at(side.span), side.span.start
    marks = [Range(start=start + mark.start, end=start + mark.end) for mark in side.differing]
    cells = [
        (name, cell)
        for table in reading.tables
        if table.overlaps(side.span)
        for row in table.rows
        for name, cell in zip(column_names(table), row, strict=True)
        if cell.start < cell.end and side.span.holds(cell.place)
    ]
    shown = [
        (name, cell)
        for number, (name, cell) in enumerate(cells)
        if number < NAMING_CELLS or not marks or any(cell.place.overlaps(mark) for mark in marks)
    ]
    runs: list[Run] = []
    for name, cell in shown:
        runs.append(Run(text=("\n" if runs else "") + f"{name}: ", markings=(Marking.HEADING,)))
        runs += runs_of(reading.text, cell.place, {Marking.QUOTED: marks})
    return runs + [Run(text="\n[…]")] * (len(shown) < len(cells))


@st.dialog("Both sources", width="large")
def show_both_in_documents(a: Side, b: Side) -> None:
    for column, side, key in zip(st.columns(2, gap="medium"), (a, b), "ab", strict=True):
        with column:
            show_source(side.span, key=f"side-{key}", height=440)


@st.dialog("The source", width="medium")
def _show_in_document(side: Side) -> None:
    show_source(side.span, key="side", height=440)
