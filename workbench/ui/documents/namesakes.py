"""Uploaded files whose names are taken, which wait for the reviewer to say what they are."""

import streamlit as st

from workbench.library.cases import Case
from workbench.library.held_uploads import HeldUploads
from workbench.ui.served import jobs, workbench
from workbench.ui.text import faults_shown, plain


def show_questions(case: Case) -> None:
    held = HeldUploads(workbench().cases)
    for key, question in held.all(case).items():
        with st.container(border=True), faults_shown():
            st.markdown(
                f"**{plain(question.file_name)}** :orange-badge[? Needs your answer]  \n"
                f"There is already a document named “{plain(question.taken)}”. What is this file?"
            )
            with st.container(horizontal=True):
                version = st.button("A new version or translation", key=f"version-{key}")
                another = st.button("Another document", key=f"another-{key}")
                dropped = st.button("Do not add it", key=f"drop-{key}", type="tertiary")
            if version or another:
                filing = question.filing.model_copy(update={"separate": another, "new_version": version})
                jobs().add([held.upload(key)], filing, case=question.place, claims=question.claims)
            if version or another or dropped:
                held.drop(key)
                st.rerun()
