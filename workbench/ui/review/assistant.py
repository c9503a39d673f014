"""What goes to the assistant: the prompt that asks for a claim graph, and the corrections to its answer."""

import streamlit as st

from workbench.engine.prompting import graph_prompt
from workbench.graph import corrections as of_graph
from workbench.graph.authoring import json_schema
from workbench.library.cases import Case
from workbench.memos import corrections as of_memo
from workbench.results.graph import Report
from workbench.results.memo import Memo
from workbench.review.records import Action
from workbench.ui.components import show_copy_button
from workbench.ui.deciding import decision_marks
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.served import workbench
from workbench.ui.source import may_show

LONGEST_QUESTION = 1000


def show_guide(case: Case) -> None:
    with st.container(border=True, gap="xsmall"):
        st.subheader("What happens to it", anchor=False)
        st.markdown(
            "1. Each quotation and reference is looked up in your documents, word for word.\n"
            "2. A model on this machine suggests whether each claim is supported. It can be wrong.\n"
            "3. You decide, and send the corrections back."
        )
    with st.container(border=True, gap="xsmall"):
        st.subheader("Get an answer that shows its reasoning", anchor=False)
        st.markdown(
            ":gray[Type your question, and send the prompt to any chat assistant. "
            "Its reply is a claim graph, which opens here as a picture.]"
        )
        question = st.text_input(
            "Your question for the assistant",
            max_chars=LONGEST_QUESTION,
            placeholder="Your question, then Enter",
            label_visibility="collapsed",
        )
        with refusals_shown():
            prompt = graph_prompt(workbench(), question, case=case.name)
            show_copy_button("Copy the prompt", prompt, key="prompt")
            if question.strip():
                st.caption("It holds passages of your documents. Send it only to an assistant that may see them.")
            with st.expander("Read the prompt", type="compact"):
                st.code(prompt, language=None, wrap_lines=True, height=260)
                st.download_button(
                    "JSON Schema, for developers",
                    json_schema,
                    "claim-graph.schema.json",
                    "application/json",
                    on_click="ignore",
                    type="tertiary",
                    icon=":material/download:",
                )


def show_corrections(body: Report | Memo) -> None:
    menu = st.popover("Corrections", icon=":material/reply:", key="corrections", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=560, gap="xsmall"), refusals_shown():
        if not may_show(body.cited_ids):
            st.caption("They cannot be copied while a document that it cites is restricted.")
        elif message := _corrections(body):
            show_copy_button("Copy corrections for the assistant", message, key="corrections")
            st.caption("Each fault comes with the source’s words. Bring the reply back by More, Paste a new answer.")
            st.code(message, language=None, wrap_lines=True, height=320)
        else:
            st.markdown("The checks found nothing for the assistant to correct.")


def _corrections(body: Report | Memo) -> str:
    accepted = [key for key, mark in decision_marks(body.id).items() if mark.action is Action.ACCEPT]
    if isinstance(body, Report):
        return of_graph.corrections(body, workbench().lookups.reading_at, accepted)
    return of_memo.corrections(body, workbench().lookups.reading_at, accepted)
