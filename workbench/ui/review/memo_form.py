"""Bringing a memo: pasted, or read from a file."""

import streamlit as st

from workbench import demo
from workbench.errors import WorkbenchError
from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.library.intake import Upload
from workbench.library.versions import day_or_today
from workbench.memos.intake import memo_text
from workbench.text.counting import counted
from workbench.text.hashing import derived_id
from workbench.ui import address
from workbench.ui.checks import documents_input, show_downloads_needed
from workbench.ui.fields import largest_upload
from workbench.ui.review.drafts import Draft
from workbench.ui.served import jobs, workbench
from workbench.ui.text import shortened


def draft_of(case: Case, revises: str | None) -> Draft:
    return Draft(case, "memo", ("text", "as_of", "sent"), revises)


def show(case: Case) -> None:
    draft = draft_of(case, address.get("revises"))
    drop_if_checked(draft)
    form, guide = st.columns([3, 2], gap="large")
    with form:
        draft.show_fault()
        label = "Correct the memo" if draft.revises else "Paste the memo"
        st.text_area(label, height=260, placeholder="Any text that makes claims.", **draft.widget("text"))
        upload, day = st.columns([2, 1])
        upload.file_uploader(
            "Or upload it: Word, PDF, e-mail or text",
            key="memo-file",
            on_change=_load_file,
            args=(draft,),
            max_upload_size=largest_upload(),
        )
        with day:
            draft.show_as_of()
        scope = workbench().catalogue.scope(case, None, day_or_today(draft.given("as_of")))
        everything = f"All that this case can cite ({counted(len(scope), 'document')})"
        against = documents_input("Check it against", scope, placeholder=everything)
        running = any(job.id == address.get("job") and not job.finished for job in jobs().board.all(case))
        with st.container(horizontal=True):
            if st.button("Check the memo", type="primary", icon=":material/fact_check:", disabled=running or not scope):
                _check(draft, against)
            st.button("Clear", key="clear-memo", on_click=draft.start_over)
            if case.name == demo.CASE and not (draft.given("text") or draft.revises):
                about = "A short memo on the demo’s documents, with four faults planted in it."
                st.button("Try the sample memo", help=about, on_click=lambda: draft.start_over(text=demo.memo()))
        show_downloads_needed(workbench().settings.models.nli, workbench().settings.models.embedder)
        if not scope:
            st.warning("There is nothing to check it against yet. What you paste is kept while you add documents.")
    with guide, st.container(border=True):
        st.subheader("What happens to a memo", anchor=False)
        st.markdown(
            "1. It is cut into claims, one for each sentence, point or table row.\n"
            "2. Its quotations, and references such as “Article 19(1) DORA”, are looked up exactly.\n"
            "3. A model reads each claim beside the nearest passages, and suggests whether they support it. "
            "It can be wrong.\n"
            "4. You read the evidence and decide.\n\n"
            ":gray[The check goes on if you leave this page.]"
        )


def drop_if_checked(draft: Draft) -> None:
    """Empties the form once its text has been checked, wherever the reviewer was when the job ended."""
    if sent := draft["sent"]:
        text, done = draft["text"], (job for job in jobs().board.all(draft.case, JobKind.VERIFY) if job.outcome)
        if any(sent == derived_id("sent", job.id, text) for job in done):
            draft.start_over()


def _load_file(draft: Draft) -> None:
    if file := st.session_state["memo-file"]:
        try:
            upload = Upload(file_name=file.name, data=file.getvalue())
            with st.spinner("Reading the file"):
                draft.keep(text=memo_text(upload, workbench().settings.reading), fault="")
        except WorkbenchError as error:
            draft.keep(fault=str(error))


def _check(draft: Draft, document_ids: list[str]) -> None:
    """The draft stays until the job has succeeded."""
    text = draft["text"]
    draft.keep(fault="" if text.strip() else "Paste or upload a memo first.")
    if text.strip():
        first_line = text.strip().splitlines()[0].strip("#* ")
        job = jobs().submit(
            JobKind.VERIFY,
            f"Checking “{shortened(first_line, 70)}”",
            case=draft.case.name,
            text_or_list_of_claims=text,
            document_ids=[*document_ids] or None,
            as_of=draft.given("as_of"),
            revises=draft.revises,
        )
        draft.keep(sent=derived_id("sent", job.id, text))
        address.put(job=job.id)
    st.rerun()
