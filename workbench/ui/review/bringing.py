"""Bringing a claim graph: pasted, uploaded or from the samples. What was typed is kept until it has been checked."""

import json
from datetime import date
from typing import Any

import streamlit as st

from workbench import demo
from workbench.errors import WorkbenchError
from workbench.graph.authoring import json_schema, prompt
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.reading.decoding import decode
from workbench.ui import address
from workbench.ui.fields import day_input
from workbench.ui.served import workbench
from workbench.ui.text import show_fault

_FIELDS = ("graph", "answer", "as_of", "revises", "fault")


def _kept(case: Case, field: str) -> str:
    return workbench().cases.draft(case, f"review.{field}")


def _keep(case: Case, **fields: str) -> None:
    for field, text in fields.items():
        workbench().cases.keep_draft(case, f"review.{field}", text)


def _start_over(case: Case, **fields: str) -> None:
    _keep(case, **dict.fromkeys(_FIELDS, "") | fields)


def revise(case: Case, result: Result) -> None:
    """Open the form with a stored result's graph in it."""
    request = workbench().results.request(result)
    _start_over(
        case,
        graph=json.dumps(request["graph"], indent=2, ensure_ascii=False),
        answer=str(request.get("answer") or ""),
        as_of=str(request.get("as_of") or ""),
        revises=result.id,
    )
    address.go("review", view="new")


def show_form(case: Case, *, can_go_back: bool) -> None:
    form, guide = st.columns([3, 2], gap="large")
    with form:
        st.subheader("Correct the claim graph" if _kept(case, "revises") else "Check a claim graph", anchor=False)
        _show_fields(case)
        with st.container(horizontal=True):
            if st.button("Check the graph", type="primary", icon=":material/fact_check:"):
                _check(case)
            st.button("Clear", on_click=_start_over, args=(case,))
            if can_go_back and st.button("Back to the reports", type="tertiary"):
                address.go("review")
    with guide:
        _show_guide(case)


def _show_fields(case: Case) -> None:
    def kept(field: str) -> dict[str, Any]:
        """Ties a widget to its draft."""
        text, key = _kept(case, field), f"draft-{field}-{case.id}"
        st.session_state[key] = (date.fromisoformat(text) if text else None) if field == "as_of" else text
        return {"key": key, "on_change": lambda: _keep(case, **{field: str(st.session_state[key] or "")})}

    if fault := _kept(case, "fault"):
        show_fault(fault)
    st.text_area("Paste the graph", height=290, placeholder="Paste the assistant’s reply here.", **kept("graph"))
    upload, sample = st.columns(2)
    megabytes = workbench().settings.graph.max_bytes // 1024**2 + 1
    upload.file_uploader(
        "Or upload it",
        ["json", "md", "txt"],
        key="graph-file",
        on_change=_load_file,
        args=(case,),
        max_upload_size=megabytes,
    )
    sample.selectbox(
        "Or try a sample",
        [example.title for example in demo.samples()],
        index=None,
        key="sample",
        on_change=_load_sample,
        args=(case,),
        placeholder="Choose a sample",
    )
    if case.name != demo.CASE:
        sample.caption("The samples cite the documents of the demo case.")
    answer, day = st.columns([2, 1])
    answer.text_area(
        "The prose answer (optional)", height=80, help="Its quotations are checked as well.", **kept("answer")
    )
    with day:
        day_input("As of (today, if empty)", help="Quotes are compared with that day’s editions.", **kept("as_of"))


def _load_file(case: Case) -> None:
    if file := st.session_state["graph-file"]:
        try:
            _keep(case, graph=decode(file.getvalue()), fault="")
        except WorkbenchError as error:
            _keep(case, fault=f"{file.name}: {error}")


def _load_sample(case: Case) -> None:
    for sample in demo.samples():
        if sample.title == st.session_state["sample"]:
            _start_over(case, graph=sample.graph, answer=sample.answer or "")


def _check(case: Case) -> None:
    answer, as_of, revises = (_kept(case, field).strip() or None for field in ("answer", "as_of", "revises"))
    try:
        with st.spinner("Checking the quotes"):
            report = workbench().validate(_kept(case, "graph"), answer, case=case.name, as_of=as_of, revises=revises)
    except WorkbenchError as error:
        _keep(case, fault=str(error))
        st.rerun()
    _start_over(case)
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
