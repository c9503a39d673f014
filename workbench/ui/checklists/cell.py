"""One requirement for one supplier: its likeliest clauses, and the decision."""

import streamlit as st

from workbench.documents import Span
from workbench.results.checklist import Outcome
from workbench.review.grid import GridCell, GridColumn, Standing
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.cards import badge
from workbench.ui.checklists.heat_map import BADGES
from workbench.ui.crosscheck.sides import basis_in_words, headline, show_side
from workbench.ui.deciding import show_decision
from workbench.ui.fields import why_read_only
from workbench.ui.own_findings.form import show_offer
from workbench.ui.own_findings.selecting import passage_input
from workbench.ui.served import workbench
from workbench.ui.text import moment, plain, show_caution
from workbench.ui.titles import Titles

OWN, NONE = "Another", "None"
ALSO_LIKELY = "Also likely"


def show_cell(column: GridColumn, cell: GridCell, label: str) -> None:
    found, requirement = cell.found, cell.row.requirement
    titles = Titles.of(column.supplier.document_ids)
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, wrap=False):
            place = f":gray[:small[**{plain(column.supplier.name)}** · {plain(label)}]]"
            st.markdown(f"{place}  \n**{plain(requirement.text)}**", width="stretch")
            show_offer(workbench().cases.get(column.result.case), quiet=True, document=found.document_id)
        st.markdown(
            f"{badge(BADGES[Standing(found.outcome.capitalize())])} {plain(headline(found.explanation, titles))}"
        )
        learned = len(cell.row.learned_from)
        remarks = [basis_in_words(found.basis, found.confidence)] if found.basis else []
        if remarks := remarks + [f"It learned from {counted(learned, 'decision')}."] * bool(learned):
            st.caption(" ".join(remarks))
        if column.supplier.missing and found.outcome is Outcome.NOTHING_FOUND:
            names = " or ".join(f"“{each.name}”" for each in column.supplier.missing)
            show_caution(f"It may stand in {names}, which was not handed in.")
        leading = st.container(gap="xsmall")
        picked = _show_deciding(column, cell, titles)
        following = st.container(gap="xsmall")
    # Further clauses follow the decision, so that a laptop shows it. Where nothing was found, all must be read first.
    for at, side in enumerate(found.clauses):
        role = "Quoted" if at < len(found.quotes) else ALSO_LIKELY if found.quotes else "Nearest"
        with leading if role != ALSO_LIKELY or side.span == picked else following:
            show_side(side, titles, key=f"clause-{at}", height=120, number=f"{at + 1}. {role}")


def _show_deciding(column: GridColumn, cell: GridCell, titles: Titles) -> Span | None:
    """Gives the clause that is picked."""
    if cell.by_row:
        st.caption("In this earlier run, one decision covers all suppliers. Check again to decide cell by cell.")
        show_decision(column.result.id, cell.key, evidence_in=[each.document_id for each in column.checklist.documents])
        return None
    if old := workbench().reviews.row_decision(column.result, cell.row.id):
        when = f"by {plain(old.reviewer)} on {moment(old.at)}"
        st.caption(f"Decided earlier for the whole row: **{old.words}** {when}. {plain(old.note)}")
    locked = why_read_only(workbench().cases.get(column.result.case), column.result)
    picked = None if locked else _clause_input(column, cell, titles)
    show_decision(column.result.id, cell.key, clause=picked)
    return picked


def _clause_input(column: GridColumn, cell: GridCell, titles: Titles) -> Span | None:
    spans, key = {str(at): side.span for at, side in enumerate(cell.found.clauses, 1)}, f"{column.result.id}-{cell.key}"
    options, label = [*spans, OWN, NONE], "The clause that you decide on"
    first = 0 if cell.found.quotes else options.index(NONE)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f":small[{label}:]", width="content")
        chosen = st.radio(label, options, first, horizontal=True, key=f"clause-{key}", label_visibility="collapsed")
    if chosen != OWN:
        return spans.get(chosen)
    return passage_input("Document", address.distinct(titles.by_id), cell.found.document_id, key=f"own-{key}")
