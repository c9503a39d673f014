"""Our own components, whose scripts and styles are in `static/`. They put text on the page as text, never as HTML."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from workbench.documents import Record

STATIC = Path(__file__).parent / "static"


def mount(name: str, data: Record, *, key: str, on_pick: Callable[[str], None] | None = None) -> None:
    """Draw `static/NAME.js` with the data. `on_pick` is told the id of what the reviewer clicks."""

    def picked() -> None:
        if on_pick and (chosen := st.session_state[key].get("picked")) is not None:
            on_pick(chosen)

    # Components are registered with the running server, which does not exist yet when this module is imported.
    component = st.components.v2.component(
        f"workbench_{name}",
        html="<div class='root'>\n</div>",
        css=_joined(STATIC / "tones.css", STATIC / f"{name}.css"),
        js=_joined(STATIC / f"{name}.js"),
    )
    component(key=key, data=data.model_dump(mode="json"), on_picked_change=picked)


class _Copyable(Record):
    label: str
    text: str


def show_copy_button(label: str, text: str, *, key: str) -> None:
    mount("copy", _Copyable(label=label, text=text), key=f"copy-{key}")


def load_library(script: Path) -> None:
    """Runs a script, and then tells the page with the event `library`.

    It is a component of its own with no data, since Streamlit sends a large element again only when it has changed.
    """
    announce = "\nexport default () => void dispatchEvent(new Event('library'));"
    st.components.v2.component("workbench_library", js=_joined(script) + announce)(key=f"library-{script.stem}")


@cache
def _joined(*files: Path) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in files)
