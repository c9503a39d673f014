"""One checklist's suppliers, the worst first, and the open cell beside them."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from workbench.jobs.board import Job
from workbench.jobs.tasks import CELLS
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.results.checklist import Checklist
from workbench.review.grid import Grid, GridCell, GridColumn, Standing
from workbench.text.workbook import MEDIA_TYPE
from workbench.ui import address
from workbench.ui.cards import Card, page_around, show_cards
from workbench.ui.checklists.cell import show_cell
from workbench.ui.checklists.heat_map import BADGES, Tile, show_heat_map
from workbench.ui.crosscheck.coverage import show_summary
from workbench.ui.deciding.states import STALE
from workbench.ui.job_panel import POLL_SECONDS
from workbench.ui.pasting import show_chat_window
from workbench.ui.served import workbench
from workbench.ui.text import plain

REQUIREMENTS_A_PAGE = 30
_SETTLED = (Standing.EVIDENCE_FOUND, Standing.MET, Standing.NOT_APPLICABLE)
FILTERS: dict[str, tuple[str, Callable[[GridCell], bool]]] = {
    "all": ("All cells", lambda cell: True),
    "open": ("Gaps and doubts", lambda cell: cell.standing not in _SETTLED),
    "worst": ("Gaps and conflicts", lambda cell: cell.standing in (Standing.GAP, Standing.CONFLICT)),
    "undecided": ("Undecided", lambda cell: not cell.is_decided),
    "stale": ("Stale", lambda cell: bool(cell.stale)),
}
_STEPS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
_STEP_NAMES = {"Left": "Previous", "Right": "Next", "Up": "Worse supplier", "Down": "Better supplier"}


def show_progress(job: Job) -> None:
    """The cells that are finished, where the job runs in this process."""

    @st.fragment(run_every=POLL_SECONDS)
    def so_far() -> None:
        cells = list(CELLS.get(job.id, ()))
        suppliers, texts = (list(dict.fromkeys(cell[at] for cell in cells)) for at in (0, 1))
        tiles = [
            Tile(texts.index(text), suppliers.index(name), Standing(outcome.capitalize()), text)
            for name, text, outcome in cells
        ]
        if tiles:
            show_heat_map(suppliers, range(1, len(texts) + 1), tiles)

    st.caption("The work goes on if you leave this page. Its result opens here.")
    so_far()


def show_overview(case: Case, result: Result, checklist: Checklist) -> None:
    reviews, everywhere = workbench().reviews, address.get("cases") == "all"
    ids = reviews.runs_like(result.id) if everywhere else [result.id]

    def beside() -> None:
        show_chat_window(case, result, "each open or doubtful cell, with its requirement")
        st.download_button(
            "Download as a spreadsheet",
            lambda: reviews.checklist_workbook(ids),
            "checklist.xlsx",
            MEDIA_TYPE,
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )

    grid = reviews.grid(ids)
    left, right = st.columns([9, 10], gap="medium")
    with left, st.container(gap="xsmall"):
        show_summary(checklist, beside)
        columns, keep = _filtered(grid)
        rows = [id_ for id_ in grid.rows if any(id_ in c.cells and keep(c.cells[id_]) for c in columns)]
        if not rows:
            st.markdown(":gray[No cell is left by these filters.]")
            return
        column, cell = _opened(columns, rows, result)
        rows = rows[page_around(rows, cell.row.id, REQUIREMENTS_A_PAGE, key="rows", on_pick=_picker(column))]
        _show_map(grid, columns, rows, keep, (rows.index(cell.row.id), columns.index(column)))
        _show_supplier(grid, column, [column.cells[id_] for id_ in rows if id_ in column.cells], cell)
    with right:
        show_cell(column, cell, grid.label(cell.row.id))


def _filtered(grid: Grid) -> tuple[list[GridColumn], Callable[[GridCell], bool]]:
    hidden: dict[str, Any] = {"label_visibility": "collapsed"}
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        titles = {name: title for name, (title, _) in FILTERS.items()}
        keep = FILTERS[address.choice("Show", "show", titles, default="all", **hidden) or "all"][1]
        address.choice("Cases", "cases", {"one": "This case", "all": "All cases"}, default="one", **hidden)
        typed = st.text_input(
            "Supplier", placeholder="Supplier", icon=":material/search:", label_visibility="collapsed"
        )
    named = [column for column in grid.columns if typed.strip().casefold() in column.supplier.name.casefold()]
    return [column for column in named if any(map(keep, column.cells.values()))], keep


def _id(column: GridColumn) -> str:
    return f"{column.result.thread_id[-8:]}.{column.checklist.suppliers.index(column.supplier)}"


def _opened(columns: Sequence[GridColumn], rows: Sequence[str], result: Result) -> tuple[GridColumn, GridCell]:
    """The cell that the URL names, or else the worst supplier's worst."""
    item, supplier, order = address.get("item"), address.get("supplier"), list(Standing)

    def rank(pair: tuple[GridColumn, GridCell]) -> tuple[int, ...]:
        column, cell = pair
        named = (item != cell.key, supplier != _id(column), bool(item) and column.result.id != result.id)
        return *named, columns.index(column), order.index(cell.standing)

    column, cell = min(((c, c.cells[id_]) for c in columns for id_ in rows if id_ in c.cells), key=rank)
    # So that a decision, which reorders the suppliers, does not move her to another cell.
    address.put(item=cell.key, supplier=_id(column))
    return column, cell


def _picker(column: GridColumn) -> Callable[[str], None]:
    return lambda row_id: address.put(
        item=column.cells[row_id].key if row_id in column.cells else None, supplier=_id(column)
    )


def _show_map(
    grid: Grid,
    columns: Sequence[GridColumn],
    rows: Sequence[str],
    keep: Callable[[GridCell], bool],
    selected: tuple[int, int],
) -> None:
    def pick(x: int, y: int) -> None:
        _picker(columns[y % len(columns)])(rows[x % len(rows)])

    several = len({column.result.case for column in grid.columns}) > 1
    names = [c.supplier.name + f" ({c.result.case or 'shared library'})" * several for c in columns]
    tiles = [
        Tile(x, y, cell.standing, cell.row.requirement.point or cell.row.requirement.text, bool(cell.stale))
        for y, column in enumerate(columns)
        for x, id_ in enumerate(rows)
        if (cell := column.cells.get(id_)) and keep(cell)
    ]
    show_heat_map(names, [grid.number(id_) for id_ in rows], tiles, selected, pick)
    with st.container(horizontal=True, gap="small"):
        for key, (dx, dy) in _STEPS.items():
            if dx or len(columns) > 1:
                place = selected[0] + dx, selected[1] + dy
                st.button(_STEP_NAMES[key], type="tertiary", shortcut=key, on_click=pick, args=place)


def _show_supplier(grid: Grid, column: GridColumn, cells: Sequence[GridCell], opened: GridCell) -> None:
    st.markdown(f"**{plain(column.supplier.name)}** :gray[· {plain(column.why)}]")
    cards = [
        Card(
            id=cell.row.id,
            heading=grid.label(cell.row.id),
            text=cell.row.requirement.point or cell.row.requirement.text,
            badges=(BADGES[cell.standing], *[STALE] * bool(cell.stale)),
        )
        for cell in cells
    ]
    show_cards("Requirements", cards, key="requirements", on_pick=_picker(column), selected=opened.row.id, height=420)
