"""Suppliers by requirements. A sign tells each cell's standing, and a solid colour that a reviewer decided it."""

import html
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import plotly.graph_objects as go
import streamlit as st

from workbench.review.grid import Standing
from workbench.ui.cards import Badge, Tone, badge
from workbench.ui.text import shortened

ROW_HEIGHT, AXIS_HEIGHT, MOST_HEIGHT = 30, 30, 400
# Above more columns than this, there is room only for the bare number.
MOST_WIDE_COLUMNS = 10
# The sign, the tone, and the fill. A suggestion's is translucent, so that it suits the light and the dark.
_LOOKS = {
    Standing.GAP: ("✕", Tone.RED, "rgb(192, 54, 44)"),
    Standing.CONFLICT: ("!", Tone.RED, "rgba(217, 83, 74, 0.42)"),
    Standing.PARTLY: ("½", Tone.ORANGE, "rgb(166, 99, 0)"),
    Standing.NOTHING_FOUND: ("?", Tone.ORANGE, "rgba(222, 150, 40, 0.3)"),
    Standing.NOT_CHECKED: ("–", Tone.ORANGE, "rgba(222, 150, 40, 0.14)"),
    Standing.EVIDENCE_FOUND: ("=", Tone.BLUE, "rgba(63, 123, 203, 0.2)"),
    Standing.MET: ("✓", Tone.BLUE, "rgb(47, 107, 184)"),
    Standing.NOT_APPLICABLE: ("∅", Tone.GRAY, "rgb(104, 114, 129)"),
}
BADGES = {standing: Badge(sign=sign, words=standing, tone=tone) for standing, (sign, tone, _) in _LOOKS.items()}
DECIDED = (Standing.GAP, Standing.PARTLY, Standing.MET, Standing.NOT_APPLICABLE)
_OUTLINE = "#8793a5"


@dataclass(frozen=True)
class Tile:
    x: int
    y: int
    standing: Standing
    about: str
    stale: bool = False


def show_heat_map(
    suppliers: Sequence[str],
    numbers: Sequence[int],
    tiles: Sequence[Tile],
    selected: tuple[int, int] | None = None,
    on_pick: Callable[[int, int], None] | None = None,
) -> None:
    # A chart keeps its last click, and would ignore the same one again. A new key makes it forget.
    key = f"checklist-map-{st.session_state.setdefault('checklist-map-clicks', 0)}"

    def picked() -> None:
        st.session_state["checklist-map-clicks"] += 1
        for point in st.session_state[key].selection.points[:1]:
            if on_pick:
                on_pick(point["x"], point["y"])

    scrolls = ROW_HEIGHT * len(suppliers) + AXIS_HEIGHT > MOST_HEIGHT
    with st.container(height=MOST_HEIGHT if scrolls else "content", border=False):
        st.plotly_chart(
            figure(suppliers, numbers, tiles, selected),
            key=key,
            on_select=picked,
            selection_mode="points",
            config={"displayModeBar": False},
            alt="Heat map of suppliers by requirements. The list below has the same for one supplier.",
        )
    suggested, decided = (
        " ".join(badge(BADGES[each]) for each in Standing if (each in DECIDED) is wanted) for wanted in (False, True)
    )
    st.markdown(
        f":gray[:small[A model suggests (pale cell):]] {suggested}  \n"
        f":gray[:small[A reviewer decided (solid cell):]] {decided}"
    )


def figure(
    suppliers: Sequence[str], numbers: Sequence[int], tiles: Sequence[Tile], selected: tuple[int, int] | None
) -> go.Figure:
    order, placed = list(Standing), {(tile.x, tile.y): tile.standing for tile in tiles}
    rows = [[placed.get((x, y)) for x in range(len(numbers))] for y in range(len(suppliers))]
    chart = go.Figure()
    chart.add_heatmap(
        z=[[standing and order.index(standing) + 0.5 for standing in row] for row in rows],
        zmin=0,
        zmax=len(order),
        colorscale=[[(at + edge) / len(order), _LOOKS[each][2]] for at, each in enumerate(order) for edge in (0, 1)],
        showscale=False,
        xgap=3,
        ygap=3,
        hoverinfo="skip",
    )
    # Streamlit reports no click on a heat map, so an unseen marker lies on each cell.
    for decided in (False, True):
        own = [tile for tile in tiles if (tile.standing in DECIDED) is decided]
        chart.add_scatter(
            x=[tile.x for tile in own],
            y=[tile.y for tile in own],
            text=[f"<b>{_LOOKS[tile.standing][0]}</b>{'↻' * tile.stale}" for tile in own],
            hovertext=[_hover(tile, suppliers[tile.y]) for tile in own],
            hoverinfo="text",
            mode="markers+text",
            marker={"symbol": "square", "size": ROW_HEIGHT - 8, "opacity": 0},
            textfont={"size": 14, "color": "white" if decided else None},
        )
    if selected:
        x, y = selected
        chart.add_shape(x0=x - 0.5, x1=x + 0.5, y0=y - 0.48, y1=y + 0.48, line={"color": _OUTLINE, "width": 3})
    axis = {"fixedrange": True, "showgrid": False, "zeroline": False, "ticks": "", "automargin": True}
    # Plotly reads tags and entities in labels.
    names = [html.escape(shortened(name, 28), quote=False) + " " for name in suppliers]
    headings = [f"No. {number}" if len(numbers) <= MOST_WIDE_COLUMNS else str(number) for number in numbers]
    chart.update_xaxes(tickvals=list(range(len(numbers))), ticktext=headings, side="top", **axis)
    chart.update_yaxes(tickvals=list(range(len(names))), ticktext=names, tickfont_size=13, **axis)
    return chart.update_layout(
        xaxis={"range": [-0.55, len(numbers) - 0.45], "tickangle": 0},
        yaxis_range=[len(names) - 0.45, -0.55],
        height=ROW_HEIGHT * len(names) + AXIS_HEIGHT,
        margin={"t": 24, "b": 2, "l": 2, "r": 2},
        hoverdistance=-1,
        showlegend=False,
    )


def _hover(tile: Tile, supplier: str) -> str:
    lines = [f"{supplier}: {tile.standing}{', stale' * tile.stale}", *textwrap.wrap(shortened(tile.about, 180), 50)]
    return "<br>".join(html.escape(line, quote=False) for line in lines)
