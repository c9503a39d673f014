"""The name that a decision carries: the one signed in, or else one that is typed once and kept in the browser."""

import streamlit as st

from workbench.documents import Record
from workbench.errors import WorkbenchError
from workbench.library.names import LONGEST_NAME
from workbench.ui.components import mount
from workbench.ui.served import NAME_COOKIE, TYPED_NAME, typed_name, visitor


class _Cookie(Record):
    name: str
    value: str


def reviewer() -> str:
    """Empty until a name is known."""
    return visitor().name or typed_name()


def remember_name() -> None:
    """Every page does this, since a dialog in which a name is typed may close before the browser has kept it."""
    if not visitor().name and (name := typed_name()):
        mount("cookie", _Cookie(name=NAME_COOKIE, value=name), key="name-cookie")


def named_reviewer() -> str:
    if name := reviewer():
        return name
    raise WorkbenchError("Type your name first. It is recorded with what you do, and remembered in this browser.")


def show_name(key: str) -> None:
    if name := visitor().name:
        st.text_input(
            "Your name",
            name,
            key=f"signed-in-{key}",
            disabled=True,
            label_visibility="collapsed",
            icon=":material/lock:",
        )
        return
    field = f"name-{key}"

    def remember() -> None:
        st.session_state[TYPED_NAME] = st.session_state[field].strip()

    if st.session_state.get(field, "").strip() != reviewer():
        st.session_state[field] = reviewer()
    with st.container(gap=None):
        st.text_input(
            "Your name",
            key=field,
            on_change=remember,
            max_chars=LONGEST_NAME,
            placeholder="Your name",
            label_visibility="collapsed",
            icon=":material/person:",
        )
        mount("cookie", _Cookie(name=NAME_COOKIE, value=reviewer()), key=f"cookie-{key}")
