"""A note that is kept while it is typed, so that a reload loses none of it."""

import streamlit as st

from workbench.documents import Record
from workbench.review.deciding import LONGEST_NOTE
from workbench.ui.components import mount
from workbench.ui.deciding.reviewer import reviewer
from workbench.ui.served import workbench


class _Typing(Record):
    field: str


def note_input(label: str, case: str | None, subject: str, *, key: str, placeholder: str) -> str:
    """Each reviewer has their own draft on each `subject`. `key` must be fit for a CSS class."""
    reviews, owner = workbench().reviews, f"{key}-owner"

    def keep(text: str) -> None:
        if owner in st.session_state:  # Else the note was sent while these last words were on their way.
            reviews.keep_draft(case, subject, st.session_state[owner], text)

    if key not in st.session_state:
        st.session_state[key] = reviews.draft(case, subject, reviewer())
    elif st.session_state.get(owner) != reviewer():  # The note was begun before the name was typed.
        keep("")
        reviews.keep_draft(case, subject, reviewer(), st.session_state[key])
    st.session_state[owner] = reviewer()
    with st.container(gap=None):
        note = st.text_area(
            label,
            key=key,
            on_change=lambda: keep(st.session_state[key]),
            max_chars=LONGEST_NOTE,
            placeholder=placeholder,
            label_visibility="collapsed",
            height=72,
        )
        mount("typing", _Typing(field=key), key=f"{key}-typing", on_pick=keep)
    return note


def drop_note(case: str | None, subject: str, key: str) -> None:
    """The note has been sent."""
    workbench().reviews.keep_draft(case, subject, st.session_state.pop(f"{key}-owner"), "")
    del st.session_state[key]
