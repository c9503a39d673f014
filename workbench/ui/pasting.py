"""A second opinion from a chat assistant that has no API: copy a prompt, and paste its reply."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from workbench.engine import pasting
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.progress import Progress
from workbench.ui.components import show_copy_button
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.states import open_result
from workbench.ui.fields import locking
from workbench.ui.served import workbench
from workbench.ui.text import plain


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
            with _progress_shown("Gathering the passages") as progress:
                st.session_state["copied-prompt"] = pasting.prompt_for(workbench(), result.id, progress)
        prompt: pasting.CopiedPrompt = st.session_state["copied-prompt"]
        if not prompt.tasks:
            st.markdown("Nothing here is left to ask about.")
            return
        st.markdown(
            f"**1. Send the prompt to your assistant.** It holds {contents}, and whole passages of your documents with "
            "their names, parties and definitions. Use only an assistant that may see them."
        )
        show_copy_button("Copy the prompt", prompt.text, key="chat")
        if prompt.left:
            st.caption(
                f"One message has room for {prompt.tasks:,} of the {prompt.tasks + prompt.left:,} open points. "
                "After this reply, choose “Copy a prompt” again for the next."
            )
        with st.expander("Read the prompt", type="compact"):
            st.code(prompt.text, language=None, wrap_lines=True, height=220)
        reply = st.text_area("**2. Paste its whole reply.** It will look like program code.", height=140)
        st.caption("The new revision records that a reply was pasted, and this one is kept.")
        if st.button("Use the reply", type="primary"):
            with _progress_shown("Checking again with the reply") as progress:
                made = pasting.with_reply(workbench(), result.id, reply, progress)
            open_result(workbench().results.get(made), changes="open")


@contextmanager
def _progress_shown(title: str) -> Iterator[Progress]:
    """The check runs again, which for a checklist of many suppliers takes minutes."""
    bar = st.progress(0.0, title)

    def show(stage: str, done: int, total: int) -> None:
        bar.progress(min(1, done / total) if total else 0.0, f"**{title}** · {plain(stage)}")

    try:
        yield show
    finally:
        bar.empty()
