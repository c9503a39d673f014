"""Bringing a claim graph: pasted, uploaded or from the samples."""

import streamlit as st

from workbench import demo
from workbench.errors import WorkbenchError
from workbench.graph.authoring import json_schema, prompt
from workbench.library.cases import Case
from workbench.reading.decoding import decode
from workbench.ui import address
from workbench.ui.review.drafts import Draft
from workbench.ui.served import workbench


def draft_of(case: Case, revises: str | None) -> Draft:
    return Draft(case, "graph", ("graph", "answer", "as_of"), revises)


def show(case: Case) -> None:
    draft = draft_of(case, address.get("revises"))
    form, guide = st.columns([3, 2], gap="large")
    with form:
        _show_fields(draft)
        with st.container(horizontal=True):
            if st.button("Check the graph", type="primary", icon=":material/fact_check:"):
                _check(draft)
            st.button("Clear", on_click=draft.start_over)
    with guide:
        _show_guide(case)


def _show_fields(draft: Draft) -> None:
    draft.show_fault()
    label = "Paste the corrected graph" if draft.revises else "Paste the graph"
    st.text_area(label, height=280, placeholder="Paste the assistant’s reply here.", **draft.widget("graph"))
    upload, sample = st.columns(2)
    upload.file_uploader(
        "Or upload it",
        ["json", "md", "txt"],
        key="graph-file",
        on_change=_load_file,
        args=(draft,),
        max_upload_size=workbench().settings.graph.max_bytes // 1024**2 + 1,
    )
    sample.selectbox(
        "Or try a sample",
        [example.title for example in demo.samples()],
        index=None,
        key="sample",
        on_change=_load_sample,
        args=(draft,),
        placeholder="Choose a sample",
        disabled=bool(draft.revises),
    )
    if draft.case.name != demo.CASE:
        sample.caption("The samples cite the documents of the demo case.")
    answer, day = st.columns([2, 1])
    answer.text_area(
        "The prose answer (optional)", height=80, help="Its quotations are checked as well.", **draft.widget("answer")
    )
    with day:
        draft.show_as_of()


def _load_file(draft: Draft) -> None:
    if file := st.session_state["graph-file"]:
        try:
            draft.keep(graph=decode(file.getvalue()), fault="")
        except WorkbenchError as error:
            draft.keep(fault=f"{file.name}: {error}")


def _load_sample(draft: Draft) -> None:
    for sample in demo.samples():
        if sample.title == st.session_state["sample"]:
            draft.start_over(graph=sample.graph, answer=sample.answer or "")


def _check(draft: Draft) -> None:
    answer, as_of, revises = draft.given("answer"), draft.given("as_of"), draft.revises
    try:
        with st.spinner("Checking the quotes"):
            report = workbench().validate(draft["graph"], answer, case=draft.case.name, as_of=as_of, revises=revises)
    except WorkbenchError as error:
        draft.keep(fault=str(error))
        st.rerun()
    draft.start_over()
    address.go("review", result=report.id)


def _show_guide(case: Case) -> None:
    with st.container(border=True):
        st.subheader("How to get a claim graph", anchor=False)
        st.markdown(
            "A claim graph is an assistant’s reasoning, written so that it can be checked: "
            "what it quotes, what it assumes and what it concludes.\n"
            "1. Ask any chat assistant your question.\n"
            "2. Send it the prompt below. Point at the prompt to see its copy button.\n"
            "3. Paste the reply here. You need not read it."
        )
        citable = [document for document in workbench().documents(case=case.name) if not document.withheld]
        st.code(prompt(citable, workbench().settings.graph), language=None, wrap_lines=True, height=200)
        st.download_button(
            "JSON Schema, for developers",
            json_schema,
            "claim-graph.schema.json",
            "application/json",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
