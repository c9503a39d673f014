"""Uploaded files whose names are taken, which wait for the reviewer to say what they are."""

from dataclasses import dataclass
from datetime import datetime
from uuid import uuid4

import streamlit as st

from workbench.library.cases import Case
from workbench.library.intake import Filing, Upload
from workbench.ui.served import jobs
from workbench.ui.text import faults_shown, plain


@dataclass(frozen=True)
class Question:
    upload: Upload
    filing: Filing
    place: str | None
    claims: bool | None
    taken: str


@st.cache_resource(show_spinner=False)
def _questions(case_id: str, started: datetime) -> dict[str, Question]:
    """Held by the server and not by the tab, so that a reload loses no file.

    A case's id comes from its name, so only `started` tells it from an erased one of that name.
    """
    return {}


def put_question(case: Case, question: Question) -> None:
    _questions(case.id, case.created_at)[uuid4().hex] = question


def forget_questions(case: Case) -> None:
    _questions.clear(case.id, case.created_at)


def show_questions(case: Case) -> None:
    questions = _questions(case.id, case.created_at)
    for key, question in list(questions.items()):
        with st.container(border=True), faults_shown():
            st.markdown(
                f"**{plain(question.upload.file_name)}** :orange-badge[? Needs your answer]  \n"
                f"There is already a document named “{plain(question.taken)}”. What is this file?"
            )
            with st.container(horizontal=True):
                version = st.button("A new version or translation", key=f"version-{key}")
                another = st.button("Another document", key=f"another-{key}")
                dropped = st.button("Do not add it", key=f"drop-{key}", type="tertiary")
            if version or another:
                filing = question.filing.model_copy(update={"separate": another, "new_version": version})
                jobs().add([question.upload], filing, case=question.place, claims=question.claims)
            if version or another or dropped:
                questions.pop(key, None)
                st.rerun()
