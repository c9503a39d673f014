"""One checklist: requirements against documents, and the open row with its quotes."""

from collections.abc import Mapping

import streamlit as st

from workbench.checklists import as_workbook
from workbench.documents import Record
from workbench.results.checklist import Checklist, ChecklistCell, ChecklistRow, Outcome
from workbench.text.workbook import MEDIA_TYPE
from workbench.ui import address
from workbench.ui.cards import Badge, Tone, badge, page_around
from workbench.ui.components import mount
from workbench.ui.crosscheck.coverage import show_summary
from workbench.ui.crosscheck.sides import basis_in_words, headline, show_side
from workbench.ui.deciding import decision_marks, show_decision
from workbench.ui.deciding.states import Mark, mark_badges
from workbench.ui.text import plain

ROWS_A_PAGE = 50
OUTCOMES = {
    outcome: Badge(sign=sign, words=outcome.capitalize(), tone=tone)
    for outcome, sign, tone in (
        (Outcome.CONFLICT, "✕", Tone.RED),
        (Outcome.NOT_CHECKED, "–", Tone.GRAY),
        (Outcome.NOTHING_FOUND, "?", Tone.ORANGE),
        (Outcome.EVIDENCE_FOUND, "=", Tone.BLUE),
    )
}


class _Cell(Record):
    id: str
    badge: Badge
    quote: str


class _Row(Record):
    label: str
    text: str
    badges: tuple[Badge, ...]
    cells: tuple[_Cell, ...]


class _Grid(Record):
    columns: tuple[str, ...]
    rows: tuple[_Row, ...]
    selected: str


def show_checklist(checklist: Checklist) -> None:
    names = address.distinct({document.document_id: document.label for document in checklist.documents})
    rows, decisions = {row.id: row for row in checklist.rows}, decision_marks(checklist.id)
    labels = {row.id: row.requirement.label or f"Requirement {no}" for no, row in enumerate(checklist.rows, 1)}
    row = rows.get(address.get("item") or "") or min(rows.values(), key=lambda row: min(map(_urgency, row.cells)))
    cell = min(row.cells, key=lambda cell: (cell.document_id != address.get("document"), _urgency(cell)))
    show_summary(checklist, lambda: _show_download(checklist))
    left, right = st.columns([3, 2], gap="large")
    with left, st.container(gap="xsmall"):
        page = page_around(list(rows), row.id, ROWS_A_PAGE, key="page-of-rows", on_pick=_pick)
        grid = _Grid(
            columns=("Requirement", *names.values()),
            rows=tuple(_row(each, labels[each.id], decisions) for each in list(rows.values())[page]),
            selected=f"{row.id},{cell.document_id}",
        )
        mount("grid", grid, key="grid", on_pick=_pick)
        st.caption(
            "“Evidence found” means that words on the point agree with it. Whether they suffice is yours to decide. "
            "“Nothing found” does not show that a clause is missing."
        )
    with right:
        with st.container(gap="xsmall"):
            _show_requirement(row, labels[row.id])
            _show_cell(cell, names[cell.document_id])
        shown = next(iter(cell.quotes), cell.nearest)
        show_decision(checklist.id, row.id, evidence_in=list(names), evidence_like=shown.quote if shown else "")


def _urgency(cell: ChecklistCell) -> int:
    return list(Outcome).index(cell.outcome)


def _pick(cell_id: str) -> None:
    row_id, _, document_id = cell_id.partition(",")
    address.put(item=row_id, document=document_id or None)


def _row(row: ChecklistRow, label: str, decisions: Mapping[str, Mark]) -> _Row:
    cells = [
        _Cell(id=f"{row.id},{cell.document_id}", badge=OUTCOMES[cell.outcome], quote=_glimpse(cell))
        for cell in row.cells
    ]
    text = row.requirement.point or row.requirement.text
    return _Row(label=label, text=text, badges=tuple(mark_badges(decisions.get(row.id))), cells=tuple(cells))


def _glimpse(cell: ChecklistCell) -> str:
    if cell.quotes:
        return f"“{cell.quotes[0].quote}”"
    return f"Nearest: “{cell.nearest.quote}”" if cell.nearest else ""


def _show_download(checklist: Checklist) -> None:
    st.download_button(
        "Download as a spreadsheet",
        lambda: as_workbook(checklist),
        "checklist.xlsx",
        MEDIA_TYPE,
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def _show_requirement(row: ChecklistRow, label: str) -> None:
    if source := row.requirement.source:
        show_side(source, key="requirement", height=170)
    else:
        st.markdown(f"**{plain(label)}**  \n{plain(row.requirement.text)}")


def _show_cell(cell: ChecklistCell, name: str) -> None:
    st.markdown(f"{badge(OUTCOMES[cell.outcome])} {plain(headline(cell.explanation, name))}")
    meaning = "the words that differ" if cell.outcome is Outcome.CONFLICT else "what was compared"
    for number, side in enumerate(cell.quotes):
        show_side(side, key=f"quote-{number}", meaning=meaning, height=170)
    if cell.basis:
        st.caption(basis_in_words(cell.basis, cell.confidence))
    if cell.nearest and not cell.quotes:
        st.caption(f"The nearest that {plain(name)} comes. Read it, since the check can miss a clause that suffices:")
        show_side(cell.nearest, key="nearest", height=170)
