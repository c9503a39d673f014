"""The graph as a picture, in layers from the sources down to the conclusions."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import pyvis
from pyvis.network import Network

from workbench.documents import Record
from workbench.graph.report import NodeResult
from workbench.graph.schema import Kind
from workbench.ui.cards import Badge
from workbench.ui.components import mount
from workbench.ui.review.selection import Selection
from workbench.ui.review.wording import LEGEND, name_of
from workbench.ui.text import shortened

# pyvis's own page loads Bootstrap from a CDN and cannot report a click, so we draw with the library that it bundles.
VIS_NETWORK = Path(pyvis.__file__).parent / "lib" / "vis-9.1.2" / "vis-network.min.js"

# In pixels. A layer that is too wide wraps into rows, so that nothing shrinks to fit a laptop's screen.
WIDTH = 1140
LAYER_GAP = 30
WIDEST_PITCH = 230
# Past this depth, steps share one layer. A long chain would otherwise make the picture pages tall.
MOST_STEP_LAYERS = 3
# With more nodes than this, boxes hold only a sign and an id, and the rest is in their tooltips.
MOST_NAMED = 24


class Size(Record):
    in_a_row: int
    row_height: int
    letters: int


NAMED = Size(in_a_row=7, row_height=50, letters=24)
COMPACT = Size(in_a_row=20, row_height=34, letters=5)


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


class _Shown(Record):
    picture: Picture
    selected: str | None
    chain: tuple[str, ...]


def show_graph(selection: Selection, *, key: str) -> None:
    chain = (selection.conclusion.id, *selection.chain) if selection.conclusion else ()
    shown = _Shown(picture=picture(selection), selected=selection.node and selection.node.id, chain=chain)
    mount("graph", shown, key=key, on_pick=selection.pick, library=VIS_NETWORK)


def picture(selection: Selection) -> Picture:
    size = NAMED if len(selection.nodes) <= MOST_NAMED else COMPACT
    network, layers, top = Network(directed=True), [], 0
    for title, members in _layers(selection):
        rows = math.ceil(len(members) / size.in_a_row)
        columns = math.ceil(len(members) / rows)
        pitch = min(WIDEST_PITCH, WIDTH / columns)
        for index, node in enumerate(members):
            column, row = divmod(index, rows)
            badge = selection.badge(node)
            label = f"{badge.sign} {shortened(node.id, size.letters)}"
            if size is NAMED:
                words = badge.words if node.kind in (Kind.CONCLUSION, Kind.INTERPRETATION) else name_of(node)
                label += f"\n{_ends(words, max(size.letters, int(pitch / 7)))}"
            network.add_node(
                node.id,
                label=label,
                shape="box",
                title=f"{node.id} · {name_of(node)} · {badge.words}\n{shortened(node.text, 240)}",
                tone=badge.tone.value,
                x=(column - (columns - 1) / 2) * pitch,
                y=top + LAYER_GAP / 2 + (row + 0.5) * size.row_height,
            )
        layers.append(Layer(title=title, top=top, bottom=(top := top + rows * size.row_height + LAYER_GAP)))
    for node in selection.nodes.values():
        for needed in node.evidence_checks.dependencies:
            if needed in selection.nodes:
                network.add_edge(needed, node.id)
    return Picture(nodes=tuple(network.nodes), edges=tuple(network.edges), layers=tuple(layers))


def _ends(words: str, length: int) -> str:
    """A citation's end tells it from its neighbours, so the middle goes."""
    return words if len(words) <= length else f"{words[: length - 13]}…{words[-12:]}"


def _layers(selection: Selection) -> list[tuple[str, Sequence[NodeResult]]]:
    """From the top down. Each node stands near those that rest on it, so that few lines cross."""
    nodes = selection.nodes.values()
    waiting = {node.id: node for node in nodes if node.kind is Kind.INTERPRETATION}
    layers = [("Sources", [node for node in nodes if node.agent_assessment is None])]
    for depth in range(1, MOST_STEP_LAYERS + 1):
        ready = [n for n in waiting.values() if not waiting.keys() & n.evidence_checks.dependencies]
        steps = ready if depth < MOST_STEP_LAYERS else list(waiting.values())
        layers.append(("Steps", [waiting.pop(node.id) for node in steps]))
    layers.append(("Conclusions", [selection.nodes[entry.id] for entry in selection.conclusions]))
    pulls: dict[str, list[float]] = {}
    for number, (_, members) in enumerate(reversed(layers)):
        if number:
            members.sort(key=lambda node: fmean(pulls.get(node.id, [1])))
        for index, node in enumerate(members):
            for needed in node.evidence_checks.dependencies:
                pulls.setdefault(needed, []).append((index + 0.5) / len(members))
    return [(title, members) for title, members in layers if members]
