"""Renaming, correcting, restricting and removing a document."""

import streamlit as st

from workbench.access.members import may_remove
from workbench.documents import Document
from workbench.ui.documents.removing import confirm_removal
from workbench.ui.fields import ADMINS_ONLY, language_input
from workbench.ui.served import visitor, workbench
from workbench.ui.text import faults_shown, plain


def show(document: Document, version_count: int) -> None:
    with st.form(f"name-{document.id}"), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", document.name, help="Checks that cite its former name still find it.")
        renamed = st.form_submit_button("Rename")
    if renamed:
        with faults_shown():
            workbench().upkeep.rename(document, name)
            st.rerun()
    with st.form(f"language-{document.id}"), st.container(horizontal=True, vertical_alignment="bottom"):
        language = language_input("Language", value=document.language, help="A quote must be in this language.")
        corrected = st.form_submit_button("Correct the language")
    if corrected:
        with faults_shown():
            workbench().upkeep.correct_language(document, language or "")
            st.rerun()
    verb = "Release" if document.restricted else "Restrict"
    about, admin = "While it is restricted, no check uses it and no page shows it.", visitor().is_admin
    if _action("This version", about, f"{verb} this version", disabled=document.restricted and not admin):
        with faults_shown():
            workbench().upkeep.restrict(document, not document.restricted)
            st.rerun()
    show_source_restriction(
        document.source_id, "Every document of this source, in every case.", document.source_restricted
    )
    about = "Its words go from every report too. Only its fingerprint stays."
    if _action("The whole document", about, "Remove…", disabled=not may_remove(document, admin=admin)):
        confirm_removal(document, version_count)


def show_source_restriction(source_id: str, about: str, restricted: bool) -> None:
    title, verb = f"The source “{source_id}”{' (restricted)' * restricted}", "Release" if restricted else "Restrict"
    if _action(title, about, f"{verb} the source", disabled=not visitor().is_admin):
        with faults_shown():
            workbench().upkeep.restrict_source(source_id, not restricted)
            st.rerun()


def _action(title: str, about: str, label: str, *, disabled: bool = False) -> bool:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(title)}**  \n:gray[{plain(about)}]", width="stretch")
        pressed = st.button(label, key=f"action-{title}", disabled=disabled, help=ADMINS_ONLY if disabled else None)
    return pressed and not disabled
