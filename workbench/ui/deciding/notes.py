"""A note that is kept while it is typed, so that a reload loses none of it."""

from typing import Any

import streamlit as st

from workbench.documents import Record
from workbench.review.deciding import LONGEST_NOTE
from workbench.ui.components import mount
from workbench.ui.deciding.reviewer import reviewer
from workbench.ui.served import workbench


class _Typing(Record):
    field: str


def note_input(label: str, case: str | None, subject: str, *, key: str, initial: str = "", **style: Any) -> str:
    """Each reviewer has their own draft on each `subject`, or starts from `initial`. `key` must suit a CSS class."""
    reviews, owner = workbench().reviews, f"{key}-owner"

    def keep(text: str) -> None:
        if owner in st.session_state:  # Else the note was sent while these last words were on their way.
            reviews.keep_draft(case, subject, st.session_state[owner], text)

    if key not in st.session_state:
        st.session_state[key] = reviews.draft(case, subject, reviewer()) or initial
    elif st.session_state.get(owner) != reviewer():  # The note was begun before the name was typed.
        keep("")
        reviews.keep_draft(case, subject, reviewer(), st.session_state[key])
    st.session_state[owner] = reviewer()
    style = {"max_chars": LONGEST_NOTE, "label_visibility": "collapsed", "height": 72, **style}
    with st.container(gap=None):
        note: str = st.text_area(label, key=key, on_change=lambda: keep(st.session_state[key]), **style)
        mount("typing", _Typing(field=key), key=f"{key}-typing", on_pick=keep)
    return note


def drop_note(case: str | None, subject: str, key: str) -> None:
    """The note has been sent."""
    workbench().reviews.keep_draft(case, subject, st.session_state.pop(f"{key}-owner"), "")
    del st.session_state[key]
