"""How many pairs lie between each two documents."""

import html
import textwrap
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import plotly.graph_objects as go
import streamlit as st

from workbench.results.crosscheck import Finding
from workbench.ui.cards import Tone

Pair = tuple[str, str]

ROW_HEIGHT, LEAST_ROW_HEIGHT, MOST_HEIGHT = 44, 24, 190
# Beyond this, a cell is too narrow for its number.
MOST_DOCUMENTS = 12
# The room for names, in characters: along the lower edge, and beside a row.
LEVEL_CHARACTERS, LONGEST_LINE = 42, 22
# Under more columns than this, the names are slanted.
MOST_LEVEL_COLUMNS = 3
# Translucent, so that the theme's own text can be read on each, in the light and in the dark.
_COLOURS = {Tone.RED: "217, 83, 74", Tone.BLUE: "63, 123, 203", Tone.ORANGE: "222, 150, 40"}
_EMPTY, _OUTLINE = "rgba(135, 147, 165, 0.12)", "#8793a5"


def pair_of(finding: Finding, order: Sequence[str]) -> Pair:
    first, second = sorted((finding.a.document_id, finding.b.document_id), key=order.index)
    return first, second


def show_heat_map(
    names: Mapping[str, str],
    counts: Counter[Pair],
    tone: Tone,
    *,
    selected: Pair | None,
    on_pick: Callable[[Pair], None],
) -> None:
    """`names` has each document by its id."""
    # A chart keeps its last click, and would ignore the same one again. A new key makes it forget.
    key = f"heat-map-{st.session_state.setdefault('heat-map-clicks', 0)}"

    def picked() -> None:
        st.session_state["heat-map-clicks"] += 1
        for point in st.session_state[key].selection.points[:1]:
            on_pick((point["customdata"][0], point["customdata"][1]))

    involved = Counter(id_ for pair in counts.elements() for id_ in pair)
    busiest = sorted(names, key=lambda id_: -involved[id_])[:MOST_DOCUMENTS]
    if len(busiest) < len(names):
        st.caption(f"The map shows the {MOST_DOCUMENTS} documents with the most pairs. The list below has all.")
    st.plotly_chart(
        figure({id_: name for id_, name in names.items() if id_ in busiest}, counts, tone, selected),
        key=key,
        on_select=picked,
        selection_mode="points",
        config={"displayModeBar": False},
        alt="Heat map of document against document. The list “Between” has the same numbers.",
    )


def figure(names: Mapping[str, str], counts: Counter[Pair], tone: Tone, selected: Pair | None) -> go.Figure:
    """Each two documents once. A document meets itself only where something was found within one."""
    ids, skipped = list(names), 0 if any(first == second for first, second in counts) else 1
    columns, rows = ids[: len(ids) - skipped], ids[skipped:]
    cells = {(x, y): (columns[x], rows[y]) for y in range(len(rows)) for x in range(y + 1)}
    slanted = len(columns) > MOST_LEVEL_COLUMNS
    labels = {id_: _label(name, LONGEST_LINE, 1) for id_, name in names.items()}
    beside = labels if slanted else {id_: _label(names[id_], LONGEST_LINE, 2) for id_ in rows}
    beneath = labels if slanted else {id_: _label(names[id_], LEVEL_CHARACTERS // len(columns), 3) for id_ in columns}
    row_height = max(LEAST_ROW_HEIGHT, min(ROW_HEIGHT, MOST_HEIGHT // len(rows)))
    most, colour = max(counts.values(), default=1), _COLOURS[tone]
    chart = go.Figure()
    chart.add_heatmap(
        z=[[counts[cells[x, y]] if x <= y else None for x in range(len(columns))] for y in range(len(rows))],
        zmin=0,
        zmax=most,
        colorscale=[[0, _EMPTY], [0.001, f"rgba({colour}, 0.16)"], [1, f"rgba({colour}, 0.5)"]],
        showscale=False,
        xgap=4,
        ygap=4,
        hoverinfo="skip",
    )
    # Streamlit reports no click on a heat map, so an unseen marker lies on each cell.
    chart.add_scatter(
        x=[x for x, _ in cells],
        y=[y for _, y in cells],
        customdata=list(cells.values()),
        text=[f"<b>{counts[pair]}</b>" if counts[pair] else "0" for pair in cells.values()],
        hovertext=[_label(f"{names[a]} and {names[b]}: {counts[a, b]}", 50, 5) for a, b in cells.values()],
        hoverinfo="text",
        mode="markers+text",
        marker={"symbol": "square", "size": row_height - 4, "opacity": 0},
        textfont_size=15,
    )
    for (x, y), pair in cells.items():
        if pair == selected:
            chart.add_shape(x0=x - 0.49, x1=x + 0.49, y0=y - 0.47, y1=y + 0.47, line={"color": _OUTLINE, "width": 3})
    axis = {
        "fixedrange": True,
        "showgrid": False,
        "zeroline": False,
        "ticks": "",
        "automargin": True,
        "tickfont_size": 13,
    }
    for update, texts, edges in (
        (chart.update_xaxes, [beneath[id_] for id_ in columns], [-0.5, len(columns) - 0.5]),
        (chart.update_yaxes, [beside[id_] for id_ in rows], [len(rows) - 0.5, -0.5]),
    ):
        update(tickvals=list(range(len(texts))), ticktext=texts, range=edges, **axis)
    chart.update_xaxes(tickangle=-35 if slanted else 0, ticklabeloverflow="allow")
    return chart.update_layout(
        height=row_height * len(rows)
        + (95 if slanted else 30 + 17 * max(text.count("<br>") for text in beneath.values())),
        margin={"t": 2, "b": 2, "l": 2, "r": 2},
        hoverdistance=-1,
    )


def _label(name: str, width: int, most_lines: int) -> str:
    """Too long a name loses its middle, since two titles often differ only at their ends."""
    lines = textwrap.wrap(name, width)
    if len(lines) > most_lines > 1:
        lines[most_lines - 1 :] = ["…" + name[-width:].split(" ", 1)[-1]]
    elif len(lines) > most_lines:
        lines = [f"{name[: width // 2].rstrip()}…{name[1 - width // 2 :].lstrip()}"]
    return "<br>".join(html.escape(line, quote=False) for line in lines)  # Plotly reads tags and entities.
