"""A second opinion from a chat assistant that has no API: copy a prompt, and paste its reply."""

import streamlit as st

from workbench.engine import pasting
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.text.counting import counted
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.states import open_result
from workbench.ui.fields import locking
from workbench.ui.served import workbench


def show_chat_window(case: Case, result: Result, contents: str) -> None:
    """`contents` tells the reviewer what the prompt holds beside the passages."""
    if workbench().llm.settings().base_url:
        return  # The connected LLM has been asked.
    about = "Have your company’s chat assistant look at what is still open."
    if st.button("Copy a prompt", type="tertiary", icon=":material/forum:", **locking(case, about, result)):
        st.session_state.pop("copied-prompt", None)
        _show_dialog(result, contents)


@st.dialog("Ask a chat assistant", width="large")
def _show_dialog(result: Result, contents: str) -> None:
    with refusals_shown():
        if "copied-prompt" not in st.session_state:
            with st.spinner("Gathering the passages"):
                st.session_state["copied-prompt"] = pasting.prompt_for(workbench(), result.id)
        prompt: pasting.CopiedPrompt = st.session_state["copied-prompt"]
        if not prompt.tasks:
            st.markdown("Nothing here is left to ask about.")
            return
        st.markdown(
            f"**1. Copy the prompt** with the button in its corner. It holds {contents}, and whole passages of your "
            "documents with their names, parties and definitions. Use only an assistant that may see them."
        )
        st.code(prompt.text, language=None, wrap_lines=True, height=220)
        later = f" {prompt.left:,} more follow in the next prompt." * bool(prompt.left)
        st.caption(f"{counted(prompt.tasks, 'task')}, {len(prompt.text):,} characters.{later}")
        reply = st.text_area("**2. Paste the reply**", height=140)
        st.caption("It may only name the passages of the prompt. The new revision records that a reply was pasted.")
        if st.button("Use the reply", type="primary"):
            with st.spinner("Checking again with the reply"):
                made = pasting.with_reply(workbench(), result.id, reply)
            open_result(workbench().results.get(made), changes="open")
