"""The graph as a table, which lists every node and every edge however large it is."""

from collections import defaultdict

from workbench.ui import address
from workbench.ui.review.picture import LONGEST_WORDS, in_order
from workbench.ui.review.selection import Selection
from workbench.ui.table import Cell, Column, Row, show_table
from workbench.ui.text import shortened

_COLUMNS = (
    Column(id="step", title="Step", share=48),
    Column(id="found", title="Found", share=30),
    Column(id="links", title="Links", share=22),
)


def show_steps(selection: Selection) -> None:
    carried = defaultdict(list)
    for node in selection.nodes.values():
        for needed in node.evidence_checks.dependencies:
            carried[needed].append(node.id)
    order = address.get("order") or ""
    weights = {
        "step": {id_: at for at, id_ in enumerate(selection.nodes)},
        "found": {id_: state.urgency for id_, state in selection.states.items()},
        "links": {id_: -len(carried[id_]) - len(n.evidence_checks.dependencies) for id_, n in selection.nodes.items()},
    }.get(order.removeprefix("-"), {})
    rows = []
    for node in sorted(in_order(selection), key=lambda node: weights.get(node.id, 0), reverse=order.startswith("-")):
        links = {"Rests on": node.evidence_checks.dependencies, "Used by": carried[node.id]}
        cells = (
            Cell(text=f"{node.id} · {selection.name(node)}", note=shortened(node.text, LONGEST_WORDS)),
            Cell(badges=selection.marks(node).badges),
            Cell(text=" ".join(f"{how} {', '.join(ids)}." for how, ids in links.items() if ids)),
        )
        rows.append(Row(id=node.id, cells=cells))
    show_table(
        "Every step of the graph",
        _COLUMNS,
        rows,
        order=order,
        selected=selection.selected.id if selection.selected else None,
        key="steps",
        on_sort=lambda order: address.put(order=order),
        on_pick=selection.pick,
    )
