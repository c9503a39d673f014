"""The graph as a picture, in layers from the sources down to the conclusions."""

import math
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import pyvis
import streamlit as st
from pyvis.network import Network

from workbench.documents import Record
from workbench.results.graph import Kind, NodeResult
from workbench.ui.cards import Badge
from workbench.ui.components import load_library, mount
from workbench.ui.review.selection import Selection
from workbench.ui.review.wording import LEGEND, name_of
from workbench.ui.text import shortened

# pyvis's own page loads Bootstrap from a CDN and cannot report a click, so we draw with the library that it bundles.
VIS_NETWORK = Path(pyvis.__file__).parent / "lib" / "vis-9.1.2" / "vis-network.min.js"

# In pixels. A layer that is too wide wraps into rows, so that nothing shrinks to fit a laptop's screen.
WIDTH = 1140
LAYER_GAP = 22
LETTER_WIDTH = 7
WIDEST_PITCH = 230
# Past this depth, steps share one layer. A long chain would otherwise make the picture pages tall.
MOST_STEP_LAYERS = 3
# With more nodes than this, boxes hold only a sign and an id, and the rest is in their tooltips.
MOST_NAMED = 24
# The boxes in a row, and its height.
NAMED_ROW = 9, 50
COMPACT_ROW = 20, 32
PICTURES_CACHED = 8


class Layer(Record):
    title: str
    top: int
    bottom: int


class Picture(Record):
    nodes: tuple[dict[str, Any], ...]
    edges: tuple[dict[str, Any], ...]
    layers: tuple[Layer, ...]
    legend: tuple[Badge, ...] = LEGEND
    width: int = WIDTH


class _Spot(NamedTuple):
    node: NodeResult
    x: float
    row: int
    room: float


class _Shown(Record):
    picture: Picture
    selected: str | None
    chain: tuple[str, ...]


def show_graph(selection: Selection, *, key: str) -> None:
    chain = (selection.conclusion.id, *selection.chain) if selection.conclusion else ()
    drawn = _kept_picture(selection.report.id, selection)
    shown = _Shown(picture=drawn, selected=selection.node and selection.node.id, chain=chain)
    with st.container(gap=None):
        mount("graph", shown, key=key, on_pick=selection.pick)
        load_library(VIS_NETWORK)


@st.cache_resource(max_entries=PICTURES_CACHED, ttl="10m", show_spinner=False)
def _kept_picture(report_id: str, _selection: Selection) -> Picture:
    return picture(_selection)


def picture(selection: Selection) -> Picture:
    named = len(selection.nodes) <= MOST_NAMED
    in_a_row, row_height = NAMED_ROW if named else COMPACT_ROW
    network, layers, top = Network(directed=True), [], 0
    for title, placed in _placed(_layers(selection), in_a_row):
        for spot in placed:
            node, badge, letters = spot.node, selection.badge(spot.node), int(spot.room / LETTER_WIDTH)
            network.add_node(
                node.id,
                label=_named(node, badge, letters) if named else shortened(f"{badge.sign} {node.id}", letters - 1),
                shape="box",
                title=f"{node.id} · {name_of(node)} · {badge.words}\n{shortened(node.text, 240)}",
                tone=badge.tone.value,
                x=spot.x,
                y=top + LAYER_GAP / 2 + (spot.row + 0.5) * row_height,
            )
        bottom = top + (max(spot.row for spot in placed) + 1) * row_height + LAYER_GAP
        layers.append(Layer(title=title, top=top, bottom=bottom))
        top = bottom
    for node in selection.nodes.values():
        for needed in node.evidence_checks.dependencies:
            if needed in selection.nodes:
                network.add_edge(needed, node.id)
    return Picture(nodes=tuple(network.nodes), edges=tuple(network.edges), layers=tuple(layers))


def _named(node: NodeResult, badge: Badge, letters: int) -> str:
    """Two lines: a citation's place and its document, or else the id and what became of it."""
    first, second = f"{badge.sign} {node.id}", badge.words if node.agent_assessment else name_of(node)
    if cited := node.citation:
        first, second = " · ".join(filter(None, [first, cited.label])), cited.name
    return f"{shortened(first, letters)}\n{shortened(second, letters)}"


def _layers(selection: Selection) -> list[tuple[str, list[NodeResult]]]:
    """From the top down."""
    nodes = selection.nodes.values()
    waiting = {node.id: node for node in nodes if node.kind is Kind.INTERPRETATION}
    layers = [("Sources", [node for node in nodes if node.agent_assessment is None])]
    for depth in range(1, MOST_STEP_LAYERS + 1):
        ready = [n for n in waiting.values() if not waiting.keys() & n.evidence_checks.dependencies]
        steps = ready if depth < MOST_STEP_LAYERS else list(waiting.values())
        layers.append(("Steps", [waiting.pop(node.id) for node in steps]))
    layers.append(("Conclusions", [selection.nodes[entry.id] for entry in selection.conclusions]))
    return [(title, members) for title, members in layers if members]


def _placed(layers: list[tuple[str, list[NodeResult]]], in_a_row: int) -> list[tuple[str, list[_Spot]]]:
    """Working upwards, each node stands as near as there is room to those that rest on it, so few lines cross."""
    pulls: dict[str, list[float]] = {}
    placed: list[tuple[str, list[_Spot]]] = []
    for title, members in reversed(layers):
        rows = math.ceil(len(members) / in_a_row)
        # Wrapped rows are staggered, so that a line from the upper one passes between the boxes of the lower.
        room = min(WIDEST_PITCH, WIDTH * rows / (len(members) + rows - 1))
        step, edge = room / rows, (WIDTH - room) / 2
        evenly = {node.id: (index - (len(members) - 1) / 2) * step for index, node in enumerate(members)}
        wishes = {node.id: fmean(pulls.get(node.id, [evenly[node.id]])) for node in members}
        spots: list[_Spot] = []
        for index, node in enumerate(sorted(members, key=lambda node: wishes[node.id])):
            leftmost = spots[-1].x + step if spots else -edge
            x = min(max(wishes[node.id], leftmost), edge - (len(members) - 1 - index) * step)
            spots.append(_Spot(node, x, index % rows, room))
        for spot in spots:
            for needed in spot.node.evidence_checks.dependencies:
                pulls.setdefault(needed, []).append(spot.x)
        placed.insert(0, (title, spots))
    return placed
