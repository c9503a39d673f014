"""Where the reviewer is. The URL is the one record of it, so that a reload or a shared link shows the same."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench.site import SITE


def script(page: str) -> Path:
    return SITE / "pages" / f"{page}.py"


def get(name: str) -> str | None:
    return st.query_params.get(name) or None


def put(**values: str | None) -> None:
    """Change some parameters, as one step in the browser's history. None drops one."""
    wanted = {name: value for name, value in (st.query_params.to_dict() | values).items() if value is not None}
    if wanted != st.query_params.to_dict():
        st.query_params.from_dict(wanted)


def case_name() -> str | None:
    """The open case. None is the shared library."""
    return get("case")


def go(page: str, **values: str | None) -> NoReturn:
    """Open a page with only these parameters, in the open case unless `case` names another."""
    wanted = {"case": case_name() or ""} | values
    st.switch_page(script(page), query_params={name: value for name, value in wanted.items() if value is not None})


def choice(
    label: str, name: str, options: Mapping[str, str], *, default: str | None, clears: Sequence[str] = (), **style: Any
) -> str | None:
    """A select box kept in the parameter `name`. A new choice drops the parameters in `clears`."""
    key = f"address-{name}"
    st.session_state[key] = get(name) if get(name) in options else default
    shown = distinct(options)
    return st.selectbox(
        label,
        list(options),
        index=None if default is None else 0,
        format_func=shown.__getitem__,
        key=key,
        on_change=lambda: put(**dict.fromkeys(clears) | {name: st.session_state[key]}),
        **style,
    )


def tabs(name: str, labels: Mapping[str, str], default: str | None = None) -> tuple[str, DeltaGenerator]:
    """Tabs kept in the parameter `name`. Gives the open one and its container, so that no other is drawn."""
    key, values = f"address-{name}", list(labels)
    opened = next(value for value in (get(name), default, values[0]) if value is not None and value in labels)
    by_label = {label: value for value, label in labels.items()}
    st.session_state[key] = labels[opened]
    panels = st.tabs(list(by_label), key=key, on_change=lambda: put(**{name: by_label.get(st.session_state[key])}))
    return opened, panels[values.index(opened)]


def distinct(options: Mapping[str, str]) -> dict[str, str]:
    """Streamlit tells options apart by their labels, so a label that repeats gets a number."""
    seen: dict[str, int] = {}
    labels = {}
    for value, label in options.items():
        seen[label] = seen.get(label, 0) + 1
        labels[value] = label if seen[label] == 1 else f"{label} [{seen[label]}]"
    return labels
