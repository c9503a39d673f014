"""Shows what will go with a document before it goes."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from workbench.access.members import may_remove
from workbench.documents import Document
from workbench.library.blanking import Affected
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.served import visitor, workbench
from workbench.ui.shell import SHARED_LIBRARY
from workbench.ui.text import faults_shown, plain
from workbench.ui.titles import Titles

MOST_ROWS = 4


@st.dialog("Remove this document?", width="medium")
def confirm_removal(document: Document, version_count: int) -> None:
    where = "this case" if document.case else "the shared library, and so from every case"
    title = plain(Titles.in_case(document.case).by_id.get(document.id, document.name))
    st.markdown(f"**{title}** ({counted(version_count, 'version')}) will go from {where}. This cannot be undone.")
    with st.spinner("Looking for its words in every case"):
        going = workbench().upkeep.preview_removal(document)
    _show(going.checks, "Checks that lose their findings", "They rest on it. Each can be run again.")
    _show(going.quotations, "Checks, notes and drafts that lose a quotation", "This is how they will read.")
    _show(going.rules, "Rules and examples that leave saved checklists", "They were taken from it. Your own stay.")
    _show(going.repeats, "Your own words that stay", "They repeat some of the document’s words.")
    if not (going.checks or going.quotations or going.rules or going.repeats):
        st.caption("No check, note or draft cites or quotes it.")
    if going.signed:
        cases = ", ".join(f"“{name}”" for name in going.signed)
        st.warning(plain(f"It stays while a signed case cites it: {cases}. Erase that first."), icon=":material/lock:")
    with st.container(horizontal=True):
        removed = st.button("Remove it for good", type="primary", disabled=bool(going.signed))
        kept = st.button("Keep it")
    if kept:
        st.rerun()
    if removed and may_remove(document, admin=visitor().is_admin):
        with faults_shown():
            workbench().remove(document.id)
            address.go("documents")


def _show(affected: Sequence[Affected], title: str, about: str) -> None:
    if affected:
        st.markdown(f"**{title} ({len(affected):,})**  \n:gray[{about}]")
        rows = [{"Case": each.case or SHARED_LIBRARY, "Where": each.what, "Words": each.words} for each in affected]
        st.dataframe(pd.DataFrame(rows), hide_index=True, height="content" if len(rows) <= MOST_ROWS else 200)
