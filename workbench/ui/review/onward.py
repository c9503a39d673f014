"""After a decision, the page and the keyboard move on to the next item of the same check."""

from collections.abc import Sequence

import streamlit as st

from workbench.ui import address
from workbench.ui.served import workbench
from workbench.ui.text import plain

_MOVES, _TOLD = "moves-after-decisions", "decision-made"


def move_on(result_id: str, key: str, order: Sequence[str]) -> None:
    items = workbench().reviews.of_result(result_id)
    at = order.index(key)
    following = next((each for each in (*order[at + 1 :], *order[:at]) if not items[each].decision), None)
    made = items[key].decision
    told = f"**{plain(items[key].label)}:** {made.words} by {plain(made.reviewer)}." if made else ""
    st.session_state[_TOLD] = told if following else f"{told} All of this check is decided."
    if following:
        st.session_state[_MOVES] = focus_token() + 1
        address.put(item=following, under=None, cited=None)


def show_decision_made() -> None:
    if told := st.session_state.pop(_TOLD, None):
        st.toast(told, icon=":material/gavel:")


def focus_token() -> int:
    """It changes when the keyboard's focus is to go to the selected item."""
    return int(st.session_state.get(_MOVES, 0))
