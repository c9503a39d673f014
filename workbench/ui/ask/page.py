"""Asking a question, and the questions that a case keeps."""

from collections.abc import Collection, Sequence

import streamlit as st

from workbench import demo
from workbench.ask import asked_before
from workbench.documents import Document
from workbench.errors import WorkbenchError
from workbench.jobs import tasks
from workbench.jobs.board import Job, JobKind
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.requests import AskRequest
from workbench.results.answer import Answer
from workbench.results.stored import ResultKind
from workbench.review.listing import LARGEST_PAGE
from workbench.review.records import Item, ItemKind
from workbench.ui import address, checks
from workbench.ui.ask.answer import show_answer
from workbench.ui.cards import Badge, Card, show_cards
from workbench.ui.deciding import show_standing
from workbench.ui.deciding.refusals import told
from workbench.ui.deciding.states import STALE, outcome_badge, state_badge
from workbench.ui.fields import locking
from workbench.ui.served import workbench
from workbench.ui.shell import show_empty
from workbench.ui.suggestion import SUGGESTIONS
from workbench.ui.text import moment, plain, show_fault

STREAM_SECONDS = 0.3


def show(case: Case) -> None:
    job, documents = checks.awaited_job(case, JobKind.ASK), checks.usable(case).values()
    asked = workbench().results.latest(case, ResultKind.ANSWER)
    result = None if job else checks.opened(workbench().results.all(case, ResultKind.ANSWER))
    if not documents:
        show_empty("There is no document to ask", "Add some on the Documents page.", "ask")
    else:
        awaited = job.arguments.get("document_ids") if job else None
        _show_form(case, documents, list(map(str, awaited)) if isinstance(awaited, list) else _scope_of(result))
        checks.show_downloads_needed(*demo.tour_models(workbench()))
    if not asked and not address.get("result"):
        checks.show_work(case, JobKind.ASK)
        if job:
            _show_writing(job)
        elif documents:
            _show_suggestions(case, asked)
            _show_introduction(case)
        return
    questions, panel = st.columns([1, 4], gap="medium")
    with questions:
        _show_questions(case, asked, result)
        if documents:
            _show_suggestions(case, asked)
    with panel:
        checks.show_work(case, JobKind.ASK)
        if job:
            _show_writing(job)
        elif result is None:
            st.warning("This case has no such answer. Choose a question, or open the case that the link came from.")
        else:
            show_standing(result.id)
            if answer := checks.body_of(result, Answer):
                show_answer(case, answer, _scope_of(result))


def _scope_of(result: Result | None) -> list[str] | None:
    """The documents that were chosen for a question. None where it was put to all."""
    asked = workbench().results.request(result) if result and not result.blanked else None
    return asked.document_ids if isinstance(asked, AskRequest) else None


def _show_form(case: Case, documents: Collection[Document], scope: Sequence[str] | None) -> None:
    """It starts with the scope of the answer that is open."""
    with st.form("ask", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        question = st.text_input(
            "Your question",
            placeholder="Ask in your own words",
            key=f"question-{case.id}",
            label_visibility="collapsed",
            icon=":material/quiz:",
        )
        chosen = checks.documents_input(
            "In",
            documents,
            scope or (),
            key=f"ask-in-{case.id}-{'-'.join(scope or ())}",
            placeholder="All documents",
            label_visibility="collapsed",
            width=340,
        )
        sent = st.form_submit_button("Ask", type="primary", width=90, **locking(case))
    if sent:
        _ask(case, question, chosen)


def _ask(case: Case, question: str, chosen: Sequence[str] = ()) -> None:
    try:
        question = AskRequest.of(question).question
    except WorkbenchError as error:
        show_fault(told(error))
        return
    revises = asked_before(workbench().results, case, question, chosen)
    checks.start(JobKind.ASK, question, case, question=question, document_ids=list(chosen) or None, revises=revises)


def _show_suggestions(case: Case, asked: Sequence[Result]) -> None:
    titles = {result.title for result in asked}
    if not demo.is_demo(case.name) or not (
        waiting := [question for question in demo.QUESTIONS if question not in titles]
    ):
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Try:", width="content")
        pressed = [
            question for question in waiting if st.button(f":small[{plain(question)}]", wrap=True, **locking(case))
        ]
    if pressed:
        _ask(case, pressed[0])


def _show_introduction(case: Case) -> None:
    if not demo.is_demo(case.name):
        show_empty("Nothing has been asked here yet", "Ask above. Every question is kept with its answer.", "ask")
    for column, (icon, title, words) in zip(
        st.columns(3, border=True),
        (
            ("format_quote", "Look something up", "Each sentence of the answer opens its source, highlighted."),
            (
                "calculate",
                "Work out a deadline or a sum",
                "Code does the sums and applies the rules, and shows its steps.",
            ),
            (
                "search_off",
                "Learn what is not there",
                "With no answer in the documents, it says so and shows the nearest.",
            ),
        ),
        strict=True,
    ):
        column.markdown(f":blue[:material/{icon}:] **{title}**  \n:gray[{words}]")


def _show_writing(job: Job) -> None:
    """An LLM's text as it arrives. A job that another process runs shows only its progress."""

    @st.fragment(run_every=STREAM_SECONDS)
    def draft() -> None:
        if text := tasks.WRITING.get(job.id):
            with st.container(border=True, gap="xsmall"):
                st.markdown(":orange-badge[! Being written, and not checked yet]")
                st.text(text)

    if not job.finished and workbench().llm.settings().base_url:
        draft()


def _show_questions(case: Case, asked: Sequence[Result], opened: Result | None) -> None:
    page = workbench().reviews.items(case.name, kinds=[ItemKind.ANSWER], size=LARGEST_PAGE)
    items = {item.result_id: item for item in page.items}
    show_cards(
        "Questions, newest first",
        [_card(result, items.get(result.id)) for result in asked],
        key="questions",
        on_pick=lambda result_id: st.query_params.from_dict({"case": case.name or "", "result": result_id}),
        selected=opened.id if opened else None,
        height=620,
    )


def _card(result: Result, item: Item | None) -> Card:
    badges = [Badge(words="Blanked")] * result.blanked
    if item:
        outcome = next((each for each in SUGGESTIONS.values() if each.words == item.outcome), outcome_badge(item))
        badges += [outcome, *[state_badge(item)] * bool(item.decision), *[STALE] * bool(item.stale)]
    return Card(id=result.id, heading=result.title, badges=tuple(badges), notes=(moment(result.created_at),))
