"""Each conclusion's declared strength, set against the most that its sources can carry."""

import html
from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from workbench.results.graph import ConclusionSummary
from workbench.ui.review.wording import STRENGTHS
from workbench.ui.text import shortened

ROW_HEIGHT = 44
# Each can be seen on both the light and the dark theme.
DECLARED, COMPUTED, FALL = "#8793a5", "#3f7bcb", "#d9534a"


def show_chart(conclusions: Sequence[ConclusionSummary]) -> None:
    st.caption("A line shows where the author is surer than the sources allow. Support itself is not measured.")
    described = "How certain each conclusion is called, and can be"
    st.plotly_chart(figure(conclusions), config={"displayModeBar": False}, alt=described)


def figure(conclusions: Sequence[ConclusionSummary]) -> go.Figure:
    rows = list(range(len(conclusions)))
    declared = [entry.declared_code.rank for entry in conclusions]
    computed = [entry.evidence_ceiling.rank for entry in conclusions]
    chart = go.Figure()
    for name, ranks, marker in (
        (
            "As its author calls it",
            declared,
            {"symbol": "circle-open", "size": 22, "color": DECLARED, "line": {"width": 2}},
        ),
        ("The most that its sources allow", computed, {"symbol": "diamond", "size": 13, "color": COMPUTED}),
    ):
        chart.add_scatter(x=ranks, y=rows, name=name, mode="markers", marker=marker, hoverinfo="skip")
    for row in rows:
        if computed[row] < declared[row]:
            line = {"color": FALL, "width": 3}
            chart.add_shape(type="line", x0=computed[row], x1=declared[row], y0=row, y1=row, line=line, layer="below")
    # Plotly reads tags and entities in labels.
    names = [html.escape(shortened(f"{entry.id}: {entry.statement}", 30), quote=False) for entry in conclusions]
    chart.update_yaxes(tickvals=rows, ticktext=names, range=[len(rows) - 0.5, -0.5], fixedrange=True, zeroline=False)
    chart.update_xaxes(
        tickvals=[strength.rank for strength in STRENGTHS],
        ticktext=list(STRENGTHS.values()),
        range=[-0.3, len(STRENGTHS) - 0.7],
        side="top",
        showgrid=True,
        zeroline=False,
        fixedrange=True,
    )
    return chart.update_layout(
        height=110 + ROW_HEIGHT * len(rows),
        margin={"t": 70, "b": 10},
        legend={"orientation": "h", "y": 1, "yref": "container", "yanchor": "top"},
        xaxis_tickfont_size=13,
        yaxis_tickfont_size=13,
    )
