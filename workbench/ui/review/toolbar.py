"""What can be done with the open check: another check of it, editing it, and downloading it."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from workbench.graph.replies import as_reply
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.requests import GraphRequest, VerifyRequest
from workbench.results.graph import Report
from workbench.results.memo import Memo
from workbench.ui import address
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.fields import locking
from workbench.ui.pasting import show_chat_window
from workbench.ui.review import form
from workbench.ui.review.assistant import show_corrections
from workbench.ui.review.revising import check_again, start_support, stop_support
from workbench.ui.served import workbench
from workbench.ui.source import may_show
from workbench.ui.text import plain, shortened


def show_actions(case: Case, result: Result, body: Report | Memo | None) -> None:
    """The buttons. `run_pressed` does their work, below them. `body` is None for a blanked or unreadable result."""

    def offer(label: str, icon: str, work: Callable[[], None], about: str | None = None, **style: Any) -> None:
        pressed = partial(st.session_state.update, more=False, pressed=work)
        st.button(label, icon=f":material/{icon}:", on_click=pressed, **locking(case, about, result), **style)

    in_menu: dict[str, Any] = {"type": "tertiary"}
    if body:
        show_corrections(body)
    if isinstance(body, Report):
        if body.support is None:
            about = "A model suggests whether the quotes support each conclusion."
            offer("Check support", "smart_toy", lambda: _check_support(result), about)
        offer("Edit", "edit", lambda: _edit(result))
    else:
        if body and body.claims:
            show_chat_window(case, result, "each doubtful claim")
        offer("Edit", "edit", lambda: _revise(case, result, filled=True))
    with st.popover("More", key="more", on_change="rerun") as menu, st.container(gap="xxsmall"):
        if menu.open:
            offer("Check again", "refresh", lambda: check_again(result), **in_menu)
            offer("Paste a new answer", "content_paste", lambda: _revise(case, result, filled=False), **in_menu)
            if isinstance(body, Report) and body.support:
                about = "This time a connected LLM is asked too."
                offer("Check support again", "smart_toy", lambda: _check_support(result), about, **in_menu)
            if isinstance(body, Memo) and body.claims:
                offer("Open as a graph", "account_tree", lambda: _open_as_graph(result, None), **in_menu)
            if isinstance(body, Memo) and len(body.sections) > 1:
                st.caption("Open one section as a graph")
                for number, section in enumerate(body.sections):
                    label, work = plain(shortened(section, 60)), partial(_open_as_graph, result, section)
                    offer(label or "Before the first heading", "account_tree", work, key=f"part-{number}", **in_menu)
            if body:
                _show_downloads(body)


def run_pressed() -> None:
    if work := st.session_state.pop("pressed", None):
        with refusals_shown():
            work()


def _check_support(result: Result) -> None:
    address.go("review", result=result.id, item=address.get("item"), job=start_support(result).id)


def _edit(result: Result) -> None:
    stop_support(result)
    address.go("review", result=result.id, view="edit", item=address.get("item"))


def _open_as_graph(result: Result, section: str | None) -> None:
    with st.spinner("Checking the quotes"):
        report = workbench().as_graph(result.id, section)
    address.go("review", result=report.id)


def _revise(case: Case, result: Result, *, filled: bool) -> None:
    """Open the box for a correction, `filled` with what the result was asked."""
    request, text = workbench().results.request(result), ""
    if filled and isinstance(request, GraphRequest):
        text = as_reply(json.dumps(request.graph, indent=2, ensure_ascii=False), request.answer)
    elif filled and isinstance(request, VerifyRequest):
        text = request.text if isinstance(request.text, str) else "\n\n".join(request.text)
    stop_support(result)
    form.draft_of(case, result.id).start_over(text=text, as_of=str(request.pinned_day or ""))
    address.go("review", view="new", revises=result.id)


def _show_downloads(body: Report | Memo) -> None:
    files = [("Full report as JSON", "json", "application/json", lambda: body.model_dump_json(indent=2))]
    if isinstance(body, Report):
        files.insert(0, ("Summary as Markdown", "md", "text/markdown", lambda: body.summary.display_markdown))
    if not may_show(body.cited_ids):
        st.caption("It cannot be downloaded while a document that it cites is restricted.")
        return
    st.caption("Download")
    for label, ending, mime, text in files:
        name = f"claim-check-{body.as_of}.{ending}"
        st.download_button(label, text, name, mime, on_click="ignore", type="tertiary", icon=":material/download:")
