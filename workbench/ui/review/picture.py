"""The graph as a picture: on the left what is cited and assumed, and on the right what is concluded from it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyvis
import streamlit as st
from pyvis.network import Network

from workbench.documents import Record
from workbench.results.graph import Kind, NodeResult
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.components import load_library, mount
from workbench.ui.review.onward import focus_token
from workbench.ui.review.selection import Selection
from workbench.ui.text import shortened

# pyvis's own page loads Bootstrap from a CDN and cannot report a click, so we draw with the library that it bundles.
VIS_NETWORK = Path(pyvis.__file__).parent / "lib" / "vis-9.1.2" / "vis-network.min.js"

# With more nodes than this, what has no part in the selection is folded.
MOST_UNFOLDED = 24
# In a longer chain than this, so is all but the selected step and its neighbours.
LONGEST_OPEN_CHAIN = 10
# More sources than this do not fit a laptop's screen, so those with no part in the selection take two lines.
MOST_OPEN_SOURCES = 6
LONGEST_WORDS = 240
HEIGHT = 500
_ALL_STEPS = ""


class Picture(Record):
    nodes: tuple[dict[str, Any], ...]
    """In each column from the top down."""
    edges: tuple[dict[str, Any], ...]
    selected: str | None
    open: str | None
    folded_away: str
    focus: int = 0
    height: int = HEIGHT


def show_picture(selection: Selection) -> None:
    def picked(node_id: str) -> None:
        if node_id == _ALL_STEPS:
            address.put(part="table")
        else:
            selection.pick(node_id)

    with st.container(gap=None):
        mount("graph", picture(selection).model_copy(update={"focus": focus_token()}), key="graph", on_pick=picked)
        load_library(VIS_NETWORK)


def picture(selection: Selection) -> Picture:
    nodes, selected, conclusion = selection.nodes, selection.selected, selection.conclusion
    near = _with_neighbours(selection, selected) if selected else set()
    lit = {*selection.chain, *([conclusion.id] if conclusion else []), *near}
    shown = unfolded = set(nodes)
    if len(nodes) > MOST_UNFOLDED:
        shown = lit | selection.chains.keys()
        few = next(ids for ids in (lit, near, set()) if len(ids) <= LONGEST_OPEN_CHAIN)
        unfolded = few | {node.id for node in (selected, conclusion, selection.source) if node}
    elif sum(node.agent_assessment is None for node in nodes.values()) > MOST_OPEN_SOURCES:
        unfolded = lit | {node.id for node in nodes.values() if node.agent_assessment}
    network = Network(directed=True)
    for node in (node for node in in_order(selection) if node.id in shown):
        marks = selection.marks(node)
        network.add_node(
            node.id,
            name=selection.name(node),
            kind=node.kind.value,
            column=int(node.agent_assessment is not None),
            marks=[each.model_dump() for each in marks.badges],
            tone=marks.tone,
            folded=node.id not in unfolded,
            lit=node.id in lit,
            words=shortened(node.text, LONGEST_WORDS),
        )
    for node_id in network.get_nodes():
        for needed in (id_ for id_ in nodes[node_id].evidence_checks.dependencies if id_ in shown):
            network.add_edge(needed, node_id, lit=needed in lit and node_id in lit)
    hidden = len(nodes) - len(shown)
    return Picture(
        nodes=tuple(network.nodes),
        edges=tuple(network.edges),
        selected=selected and selected.id,
        open=conclusion and conclusion.id,
        folded_away=f"{counted(hidden, 'other step')} folded away. Choose a conclusion, or see all." * bool(hidden),
    )


def _with_neighbours(selection: Selection, node: NodeResult) -> set[str]:
    above = (other.id for other in selection.nodes.values() if node.id in other.evidence_checks.dependencies)
    return {node.id, *above, *node.evidence_checks.dependencies} & selection.nodes.keys()


def in_order(selection: Selection) -> Iterator[NodeResult]:
    """The worst conclusion first, each after the steps that lead to it, so that few lines cross."""
    ordered: dict[str, None] = {}
    for conclusion in selection.conclusions:
        beneath = reversed(selection.chains[conclusion.id])
        steps = [id_ for id_ in beneath if selection.nodes[id_].kind is not Kind.CONCLUSION]
        ordered |= dict.fromkeys([*steps, conclusion.id])
    return (selection.nodes[id_] for id_ in ordered | dict.fromkeys(selection.nodes))
