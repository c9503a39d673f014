"""The one box. It takes a claim graph, a chat's reply that holds one, prose or a file, and tells them apart."""

import re

import streamlit as st

from workbench import demo
from workbench.claims import claims_in
from workbench.errors import GraphTooLargeError, WorkbenchError
from workbench.graph.parsing import parse_graph
from workbench.graph.replies import Reply, read_reply
from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.library.intake import Upload
from workbench.library.versions import day_or_today
from workbench.memos.intake import LONGEST_MEMO, memo_text
from workbench.results.stored import ResultKind
from workbench.text.counting import counted
from workbench.text.hashing import derived_id
from workbench.ui import address
from workbench.ui.checks import documents_input, show_downloads_needed
from workbench.ui.components import show_copy_button
from workbench.ui.deciding.refusals import told
from workbench.ui.fields import largest_upload
from workbench.ui.review import assistant
from workbench.ui.review.drafts import Draft
from workbench.ui.review.revising import open_checked, start_memo
from workbench.ui.served import jobs, workbench
from workbench.ui.text import plain, shortened, show_fault

SAMPLE_MEMO = "A memo in prose, with four faults"
_BROKEN = "The assistant’s graph is incomplete or cut off, so it could not be checked. Ask the assistant to mend it."
_QUESTION = re.compile(r'"question"\s*:\s*"([^"\n]{1,200})')


def draft_of(case: Case, revises: str | None) -> Draft:
    return Draft(case, "reply", ("text", "as_of", "sent", "details"), revises)


def show(case: Case) -> None:
    draft = draft_of(case, address.get("revises"))
    drop_if_checked(draft)
    form, guide = st.columns([3, 2], gap="large")
    with form:
        _show_fault(draft)
        label = "Correct it, or paste the assistant’s new answer" if draft.revises else "Paste an assistant’s answer"
        hint = "Prose or a claim graph, just as you copied it. Any memo will do."
        st.text_area(label, height=250, placeholder=hint, **draft.widget("text"))
        reply = read_reply(draft["text"][: 2 * LONGEST_MEMO])
        chosen = _which_graph(reply) if len(reply.graphs) > 1 else 0
        with st.container(horizontal=True, vertical_alignment="center"):
            pressed = st.button("Check it", type="primary", icon=":material/fact_check:")
            st.button("Clear", on_click=draft.start_over)
            st.space("stretch")
            if not draft.revises:
                _show_samples(draft)
        st.file_uploader(
            "Or upload it: Word, PDF, e-mail, text or JSON",
            key="reply-file",
            on_change=_load_file,
            args=(draft,),
            max_upload_size=largest_upload(),
        )
        against = _show_options(draft)
        if pressed:
            _check(draft, reply, chosen, against)
    with guide:
        assistant.show_guide(case)


def _show_fault(draft: Draft) -> None:
    if fault := draft["fault"]:
        show_fault(fault)
    if details := draft["details"]:
        message = f"Your claim graph could not be read. Mend this, and send the whole graph again.\n\n{details}"
        show_copy_button("Copy the request to mend it", message, key="mend")
        st.expander("Details", type="compact").code(details, language=None, wrap_lines=True)


def _which_graph(reply: Reply) -> int | None:
    def name(index: int) -> str:
        graph = reply.graphs[index]
        line, asked = reply.text.count("\n", 0, graph.start) + 1, _QUESTION.search(reply.text, graph.start, graph.end)
        return plain(f"Graph {index + 1}, from line {line}{f': {shortened(asked[1], 90)}' if asked else ''}")

    label = f"This text holds {len(reply.graphs)} graphs. Which one is the assistant’s answer?"
    return st.radio(label, range(len(reply.graphs)), None, name, key=derived_id("which", reply.text))


def _show_samples(draft: Draft) -> None:
    samples = {SAMPLE_MEMO: demo.memo()} | {sample.title: sample.reply for sample in demo.samples()}
    st.selectbox(
        "Try a sample",
        list(samples),
        index=None,
        key="sample",
        on_change=lambda: draft.start_over(text=samples.get(st.session_state["sample"], "")),
        placeholder="Try a sample" if demo.is_demo(draft.case.name) else "Try a sample (it cites the demo)",
        label_visibility="collapsed",
        width=300,
    )


def _show_options(draft: Draft) -> list[str]:
    scope = workbench().catalogue.scope(draft.case, None, day_or_today(draft.given("as_of")))
    with st.expander("Which documents, and as of when", expanded=bool(draft["as_of"]), type="compact"):
        documents, day = st.columns([2, 1])
        with documents:
            everything = f"All that this case can cite ({counted(len(scope), 'document')})"
            against = documents_input("Check prose against", scope, placeholder=everything)
        with day:
            draft.show_as_of()
    show_downloads_needed(*workbench().checks.judge_models)
    return against


def drop_if_checked(draft: Draft) -> None:
    """Empties the form once its text has been checked, wherever the reviewer was when the job ended."""
    if sent := draft["sent"]:
        text, done = draft["text"], (job for job in jobs().board.all(draft.case, JobKind.VERIFY) if job.outcome)
        if any(sent == derived_id("sent", job.id, text) for job in done):
            draft.start_over()


def _load_file(draft: Draft) -> None:
    if file := st.session_state["reply-file"]:
        try:
            upload = Upload(file_name=file.name, data=file.getvalue())
            with st.spinner("Reading the file"):
                draft.keep(text=memo_text(upload, workbench().settings.reading), fault="", details="")
        except WorkbenchError as error:
            draft.keep(fault=told(error), details="")


def _check(draft: Draft, reply: Reply, chosen: int | None, against: list[str]) -> None:
    draft.keep(fault="", details="")
    try:
        _refuse_unfit(draft, reply)
        if chosen is None:
            raise WorkbenchError("Choose below which graph to check.")
        if reply.graphs:
            _check_graph(draft, reply, chosen)
        else:
            _check_prose(draft, reply.prose, against)
    except WorkbenchError as error:
        draft.keep(fault=told(error))
    st.rerun()


def _refuse_unfit(draft: Draft, reply: Reply) -> None:
    if reply.text != draft["text"]:
        raise WorkbenchError("This text is too long. Check it in parts.")
    if not reply.graphs and not reply.prose.strip():
        only_thinking = "This holds only the assistant’s thinking. Wait for its answer, and paste that."
        raise WorkbenchError(only_thinking if reply.thinking else "Paste or upload an answer first.")
    if draft.revises and (workbench().results.get(draft.revises).kind is ResultKind.GRAPH) != bool(reply.graphs):
        was, now = ("prose", "a claim graph") if reply.graphs else ("a claim graph", "prose")
        raise WorkbenchError(f"You are correcting {was}, and this is {now}. Go back, and choose New check for it.")


def _check_graph(draft: Draft, reply: Reply, chosen: int) -> None:
    place = reply.graphs[chosen]
    # The empty lines keep a fault's line number that of the box.
    graph = "\n" * reply.text.count("\n", 0, place.start) + place.slice(reply.text)
    try:
        parse_graph(graph, workbench().settings.graph)
    except WorkbenchError as error:
        draft.keep(details=str(error))
        raise WorkbenchError(told(error) if isinstance(error, GraphTooLargeError) else _BROKEN) from error
    answer = reply.prose if any(not claim.text.endswith(":") for claim in claims_in(reply.prose)) else None
    with st.spinner("Checking the quotes"):
        report = workbench().validate(
            graph, answer, case=draft.case.name, as_of=draft.given("as_of"), revises=draft.revises
        )
    draft.start_over()
    open_checked(report)


def _check_prose(draft: Draft, text: str, against: list[str]) -> None:
    """The draft stays until the job has succeeded."""
    options = {"document_ids": [*against] or None, "as_of": draft.given("as_of"), "revises": draft.revises}
    job = start_memo(draft.case, text, **options)
    draft.keep(sent=derived_id("sent", job.id, draft["text"]))
    address.put(job=job.id)
