"""Erasing a case, after a confirmation that lists what will go."""

from collections.abc import Sequence

import streamlit as st

from workbench.library.names import folded_name
from workbench.ui import address
from workbench.ui.cases.exporting import EXPORTED
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.reviewer import reviewer
from workbench.ui.served import visitor, workbench
from workbench.ui.text import plain

MOST_NAMED = 8


def show_erasing(case: str) -> None:
    st.markdown(
        "Erasing takes the case’s documents, checks, decisions and history out of the database for good. "
        ":gray[Packs and backups that were made before are not touched.]"
    )
    if not visitor().is_admin:
        st.caption("Only an administrator can erase a case.")
    elif st.button("Erase this case…", icon=":material/delete_forever:"):
        _confirm(case)


@st.dialog("Erase this case for good?", width="medium")
def _confirm(case: str) -> None:
    with refusals_shown():
        going = workbench().reviews.preview_erasure(case)
        if going.signed:
            st.warning("This case is signed. Export its pack first, if you must keep a record.", icon=":material/lock:")
        st.markdown(
            "\n".join([f"All this will go with **{plain(case)}**:", *(f"- {plain(line)}" for line in going.lines)])
        )
        for title, names in (("Documents", going.documents), ("Checks", going.checks)):
            if names:
                st.caption(f"**{title}:** {_some(names)}")
        with st.form("erase", border=False):
            typed = st.text_input("To confirm, type the case’s name")
            confirmed = st.form_submit_button("Erase it for good", type="primary", icon=":material/delete_forever:")
        if confirmed and folded_name(typed) != folded_name(case):
            st.warning(f"That is not the case’s name, so nothing was erased. Type “{plain(case)}”.")
        elif confirmed and visitor().is_admin:
            with st.spinner("Erasing"):
                workbench().reviews.erase(case, reviewer() or None)
            st.session_state.pop(EXPORTED, None)
            address.go("cases", case=next((other.name for other in workbench().cases.all()), ""), erased="yes")


def _some(names: Sequence[str]) -> str:
    more = f" · and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return " · ".join(map(plain, names[:MOST_NAMED])) + more
