"""What can be done with the open check: another check of it, editing it, and downloading it."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.requests import GraphRequest, VerifyRequest
from workbench.results.graph import Report
from workbench.results.memo import Memo
from workbench.results.stored import ResultKind
from workbench.ui import address
from workbench.ui.fields import locking
from workbench.ui.pasting import show_chat_window
from workbench.ui.review import graph_form, memo_form
from workbench.ui.served import jobs, workbench
from workbench.ui.source import may_show
from workbench.ui.text import faults_shown, plain, shortened


def show_actions(case: Case, result: Result, body: Report | Memo | None) -> None:
    """The buttons. `run_pressed` does their work, below them. `body` is None for a blanked result."""

    def offer(label: str, icon: str, work: Callable[[], None], about: str | None = None, **style: Any) -> None:
        pressed = partial(st.session_state.update, more=False, pressed=work)
        st.button(label, icon=f":material/{icon}:", on_click=pressed, **locking(case, about, result), **style)

    in_menu: dict[str, Any] = {"type": "tertiary"}
    if isinstance(body, Report):
        about = "A model suggests whether the quotes support each conclusion. No outcome changes."
        offer("Check support", "smart_toy", lambda: _check_support(result), about)
        offer("Edit", "edit", lambda: address.go("review", result=result.id, view="edit", item=address.get("item")))
    else:
        if body and body.claims:
            show_chat_window(case, result, "each doubtful claim")
            offer("Open as a graph", "account_tree", lambda: _open_as_graph(result, None))
        offer("Edit", "edit", lambda: _revise(case, result))
    with st.popover("More", key="more", on_change="rerun") as menu, st.container(gap="xxsmall"):
        if menu.open:
            offer("Check again", "refresh", lambda: check_again(result), **in_menu)
            if isinstance(body, Report):
                offer("Paste a corrected graph", "content_paste", lambda: _revise(case, result), **in_menu)
            if isinstance(body, Memo) and len(body.sections) > 1:
                st.caption("Open one section as a graph")
                for number, section in enumerate(body.sections):
                    label, work = plain(shortened(section, 60)), partial(_open_as_graph, result, section)
                    offer(label or "Before the first heading", "account_tree", work, key=f"part-{number}", **in_menu)
            if body:
                _show_downloads(body)


def run_pressed() -> None:
    if work := st.session_state.pop("pressed", None):
        with faults_shown():
            work()


def check_again(result: Result) -> None:
    """Check the same graph or memo against today's documents, and open the new revision."""
    if result.kind is ResultKind.GRAPH:
        with st.spinner("Checking the quotes"):
            revision = workbench().reviews.recheck(result.id)
        address.go("review", case=result.case or "", result=revision.after.id, item=address.get("item"))
    _start(JobKind.RECHECK, f"Checking again: {result.title}", result, result_id=result.id)


def _check_support(result: Result) -> None:
    _start(JobKind.SUPPORT, f"Checking support for “{result.title}”", result, report_id=result.id)


def _start(kind: JobKind, title: str, result: Result, **arguments: Any) -> None:
    job = jobs().submit(kind, title, case=result.case, **arguments)
    address.go("review", result=result.id, item=address.get("item"), job=job.id)


def _open_as_graph(result: Result, section: str | None) -> None:
    with st.spinner("Checking the quotes"):
        report = workbench().as_graph(result.id, section)
    address.go("review", result=report.id)


def _revise(case: Case, result: Result) -> None:
    """Open the form with what the result was asked."""
    request = workbench().results.request(result)
    kept = {"as_of": str(request.pinned_day or "")}
    if isinstance(request, GraphRequest):
        graph = json.dumps(request.graph, indent=2, ensure_ascii=False)
        graph_form.draft_of(case, result.id).start_over(graph=graph, answer=request.answer or "", **kept)
    elif isinstance(request, VerifyRequest):
        text = request.text
        memo_form.draft_of(case, result.id).start_over(
            text=text if isinstance(text, str) else "\n\n".join(text), **kept
        )
    address.go("review", view="new", kind=result.kind, revises=result.id)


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
