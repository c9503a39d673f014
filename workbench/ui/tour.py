"""The five-minute tour. Each stop opens a real result of the demo case, and says what to look at."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NoReturn

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench import demo
from workbench.engine.links import PAGE_OF
from workbench.errors import NotFoundError
from workbench.jobs.board import Job, JobKind
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.models.download import find
from workbench.results.stored import ResultKind
from workbench.ui import address
from workbench.ui.checks import usable
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.states import open_result
from workbench.ui.job_panel import POLL_SECONDS
from workbench.ui.served import jobs, visitor, workbench

_AT, _OWN = "tour-stop", "own-demo"


@dataclass(frozen=True)
class Stop:
    name: str
    words: str
    """Markdown."""
    go: Callable[[Case, str], NoReturn]
    """Takes the demo case, and the stop's number for the URL."""


def _latest(case: Case, kind: ResultKind, title: str | None = None) -> Result | None:
    return next((result for result in workbench().results.latest(case, kind) if title in (None, result.title)), None)


def _to_graph(sample: str, item: str, case: Case, number: str) -> NoReturn:
    question = json.loads((demo.SAMPLES / sample).read_text(encoding="utf-8"))["question"]
    if found := _latest(case, ResultKind.GRAPH, question):
        open_result(found, item=item, tour=number)
    raise NotFoundError("The demo case no longer has this check. Choose Start over.")


def _to_answer(case: Case, number: str) -> NoReturn:
    if found := _latest(case, ResultKind.ANSWER, demo.SUM):
        open_result(found, tour=number)
    address.go("ask", case=case.name, job=_job(case, JobKind.ASK, demo.SUM, question=demo.SUM).id, tour=number)


def _to_contradiction(case: Case, number: str) -> NoReturn:
    if found := _latest(case, ResultKind.CROSS_CHECK):
        open_result(found, tour=number)
    address.go("cross-check", case=case.name, job=_cross_check(case).id, tour=number)


def _cross_check(case: Case) -> Job:
    # With the register too, it takes longer than the tour and runs out of its budget of pairs.
    ids = [version.id for version in usable(case).values() if version.case and version.name != demo.REGISTER]
    return _job(case, JobKind.CROSS_CHECK, "Cross-check of the demo", document_ids=ids)


def _job(case: Case, kind: JobKind, title: str, **arguments: Any) -> Job:
    """The one that is under way, or else a new one."""
    running = [job for job in jobs().board.all(case, kind) if job.title == title and not job.finished]
    return running[0] if running else jobs().submit(kind, title, case=case.name, **arguments)


def _to_checklist(case: Case, number: str) -> NoReturn:
    page = PAGE_OF[ResultKind.CHECKLIST]
    if found := _latest(case, ResultKind.CHECKLIST):
        open_result(found, tour=number)
    contracts = [version.id for version in usable(case).values() if version.case and version.name == demo.CONTRACT]
    title = "Holding the contract against the bank’s policy"
    job = _job(case, JobKind.CHECKLIST, title, requirements=demo.REQUIREMENTS, suppliers={demo.SUPPLIER: contracts})
    address.go(page, case=case.name, job=job.id, tour=number)


def _to_pack(case: Case, number: str) -> NoReturn:
    address.go("cases", case=case.name, part="sign", tour=number)


_STOPS = (
    Stop(
        "The picture",
        "A bank asked an AI about its cloud contract. **The picture has its conclusions on the right, worst first, "
        "and on the left what each rests on.** Red is a serious problem, and orange needs a look. Click any box.",
        partial(_to_graph, "1-contract-review.json", "K1"),
    ),
    Stop(
        "A misquote",
        "The AI says that the supplier needs the bank’s approval to subcontract. **The contract says “may”, and the "
        "AI’s quote says “may not”.** Put the source’s words in, or open Corrections and send them to the AI.",
        partial(_to_graph, "2-misquotes.json", "K1"),
    ),
    Stop(
        "A wrong figure",
        "Here the quote is real. **But the contract gives 30 days, and the conclusion says 30 working days.** "
        "Type your name and reject it, and the next item opens.",
        partial(_to_graph, "2-misquotes.json", "K3"),
    ),
    Stop(
        "An answer with a sum",
        "A question to the bank’s register of suppliers. **Code reads the figures from its cells and adds them up.** "
        "Each step of the proof opens its rows.",
        _to_answer,
    ),
    Stop(
        "A contradiction",
        "The documents are compared with one another. **Each finding shows both passages,** and stays a suggestion "
        "until you confirm or dismiss it.",
        _to_contradiction,
    ),
    Stop(
        "A supplier checklist",
        "The bank’s policy lists what every contract must say. **Each rule is held against the supplier’s contract,** "
        "and the same list can run over many suppliers.",
        _to_checklist,
    ),
    Stop(
        "A signed pack",
        "Sign the case, then export it. **The pack holds the report, the sources and the history, sealed by one "
        "fingerprint,** so that an auditor can tell a year later that nothing in it was changed.",
        _to_pack,
    ),
)
STOPS = {str(number): stop for number, stop in enumerate(_STOPS, 1)}


def show_offer(*, primary: bool = False) -> None:
    """A viewer can take the tour only where somebody has filled the demo."""
    if _stop() or not (visitor().may_change or workbench().cases.find(demo.CASE)):
        return
    about = "Five minutes in a fictional bank’s case, from a misquote to a signed pack."
    kind: Literal["primary", "tertiary"] = "primary" if primary else "tertiary"
    if st.button("Take the tour", type=kind, icon=":material/play_circle:", help=None if primary else about):
        _go("1")


def own_copy(*, fresh: bool = False) -> Case:
    """The visitor's demo. Once it is signed or erased, they get another."""
    if not visitor().may_change:
        return workbench().cases.get(address.case_name() if demo.is_demo(address.case_name()) else demo.CASE)
    case = workbench().cases.find(st.session_state[_OWN]) if _OWN in st.session_state else None
    if fresh or case is None or case.signed_at:
        with st.spinner("Filling the demo case"):
            case = demo.fresh_copy(workbench())
    st.session_state[_OWN] = case.name
    return case


def show_step(title_row: DeltaGenerator) -> bool:
    """Whether a tour is under way. Its buttons join the title's row, so that a laptop still shows the decision."""
    if number := _stop():
        _show_banner(number, title_row)
    return number is not None


def _stop() -> str | None:
    """A link to another page drops the URL's parameters, so the session remembers the stop too."""
    if address.get("tour") in STOPS:
        st.session_state[_AT] = address.get("tour")
    return st.session_state.get(_AT) if demo.is_demo(address.case_name()) else None


def _show_banner(number: str, title_row: DeltaGenerator) -> None:
    following, case = str(int(number) + 1), workbench().cases.find(address.case_name())
    with title_row, st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", width="content"):
        wanted = []
        for other, stop in STOPS.items():
            label, kind = (f"{other} · {stop.name}", "primary") if other == number else (other, "secondary")
            style: dict[str, Any] = {"type": kind, "help": None if other == number else stop.name}
            wanted += [other] * st.button(label, key=f"tour-{other}", **style)
        if following in STOPS and st.button("Next stop", icon=":material/arrow_forward:", icon_position="right"):
            wanted = [following]
    about = "You get a fresh copy of the demo. This one stays as it is."
    again = visitor().may_change and title_row.button("Start over", type="tertiary", help=about)
    title_row.button("End the tour", type="tertiary", on_click=_end)
    st.markdown(f":blue-badge[:material/play_circle: The tour] {STOPS[number].words}")
    if case:
        _show_download(case)
    if again:
        _go("1", fresh=True)
    if wanted:
        _go(wanted[0], case)


def _show_download(case: Case) -> None:
    def downloads() -> list[Job]:
        return jobs().board.all(case, JobKind.MODELS)

    @st.fragment(run_every=POLL_SECONDS if any(not job.finished for job in downloads()) else None)
    def progress() -> None:
        for job in downloads():
            if not job.finished:
                done = f": {job.done:,} of {job.total:,} MB of the current one" if job.total > 1 else ""
                st.caption(f":material/download: Fetching the models for the later stops{done}. No text is sent.")
            elif job.error or (job.outcome and job.outcome.warnings):
                st.caption(":orange[:material/warning:] The later stops need models that could not be fetched.")

    progress()


def _go(number: str, case: Case | None = None, *, fresh: bool = False) -> None:
    with refusals_shown():
        case = case or own_copy(fresh=fresh)
        if visitor().may_change and not case.signed_at:
            _prepare(case)
        STOPS[number].go(case, number)


def _prepare(case: Case) -> None:
    """The first stops need no model, so the models are fetched meanwhile. Then the slow cross-check starts early."""
    missing = [name for name in demo.tour_models(workbench()) if not find(name)]
    if missing and not (workbench().settings.models.offline or jobs().board.all(case, JobKind.MODELS)):
        jobs().submit(JobKind.MODELS, "Fetching the tour’s models", case=case.name, names=[*missing])
    if not (missing or _latest(case, ResultKind.CROSS_CHECK) or jobs().board.all(case, JobKind.CROSS_CHECK)):
        _cross_check(case)


def _end() -> None:
    st.session_state.pop(_AT, None)
    address.put(tour=None)
