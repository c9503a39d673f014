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
from workbench.ui.own_findings.selecting import passage_input
from workbench.ui.served import workbench
from workbench.ui.text import moment, plain, show_caution
from workbench.ui.titles import Titles

OWN, NONE = "Another", "None"


def show_cell(column: GridColumn, cell: GridCell, label: str) -> None:
    found, requirement = cell.found, cell.row.requirement
    titles = Titles.of(column.supplier.document_ids)
    with st.container(gap="xsmall"):
        st.markdown(
            f":gray[:small[**{plain(column.supplier.name)}** · {plain(label)}]]  \n**{plain(requirement.text)}**"
        )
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
        for at, side in enumerate(found.clauses):
            role = "Quoted" if at < len(found.quotes) else "Also likely" if found.quotes else "Nearest"
            show_side(side, titles, key=f"clause-{at}", height=120, number=f"{at + 1}. {role}")
    if cell.by_row:
        st.caption("In this earlier run, one decision covers all suppliers. Check again to decide cell by cell.")
        show_decision(column.result.id, cell.key, evidence_in=[each.document_id for each in column.checklist.documents])
        return
    if old := workbench().reviews.row_decision(column.result, cell.row.id):
        when = f"by {plain(old.reviewer)} on {moment(old.at)}"
        st.caption(f"Decided earlier for the whole row: **{old.words}** {when}. {plain(old.note)}")
    locked = why_read_only(workbench().cases.get(column.result.case), column.result)
    show_decision(column.result.id, cell.key, clause=None if locked else _clause_input(column, cell))


def _clause_input(column: GridColumn, cell: GridCell) -> Span | None:
    spans, key = {str(at): side.span for at, side in enumerate(cell.found.clauses, 1)}, f"{column.result.id}-{cell.key}"
    options = [*spans, OWN, NONE]
    first = 0 if cell.found.quotes else options.index(NONE)
    chosen = st.radio("The clause that you decide on", options, first, horizontal=True, key=f"clause-{key}")
    if chosen != OWN:
        return spans.get(chosen)
    names = address.distinct(Titles.of(column.supplier.document_ids).by_id)
    return passage_input("Document", names, cell.found.document_id, key=f"own-{key}")
