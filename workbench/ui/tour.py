"""The five-minute tour. Each stop opens a real result of the demo case, and says what to look at."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

import streamlit as st

from workbench import demo
from workbench.errors import NotFoundError
from workbench.jobs.board import Job, JobKind
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.models.download import find
from workbench.results.crosscheck import CrossCheck, FindingKind
from workbench.results.stored import ResultKind
from workbench.ui import address
from workbench.ui.checks import usable
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.states import open_result
from workbench.ui.served import jobs, visitor, workbench

_AT = "tour-stop"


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
    raise NotFoundError("The demo case no longer has this check. Erase the case, and start the tour again.")


def _to_answer(case: Case, number: str) -> NoReturn:
    if found := _latest(case, ResultKind.ANSWER, demo.SUM):
        open_result(found, tour=number)
    address.go("ask", case=case.name, job=_job(case, JobKind.ASK, demo.SUM, question=demo.SUM).id, tour=number)


def _to_contradiction(case: Case, number: str) -> NoReturn:
    if found := _latest(case, ResultKind.CROSS_CHECK):
        open_result(found, item=_on_subcontracting(found), tour=number)
    address.go("cross-check", case=case.name, job=_cross_check(case).id, tour=number)


def _on_subcontracting(result: Result) -> str | None:
    """The finding on the clause that the tour began with, if the cross-check came upon it."""
    for finding in () if result.blanked else workbench().results.body(result, CrossCheck).findings:
        if finding.kind is FindingKind.CONTRADICTION and "subcontractors" in finding.a.quote + finding.b.quote:
            return finding.id
    return None


def _cross_check(case: Case) -> Job:
    ids = [version.id for version in usable(case).values() if version.case]
    return _job(case, JobKind.CROSS_CHECK, "Cross-check of the demo", document_ids=ids)


def _job(case: Case, kind: JobKind, title: str, **arguments: Any) -> Job:
    """The one that is under way, or else a new one."""
    running = [job for job in jobs().board.all(case, kind) if job.title == title and not job.finished]
    return running[0] if running else jobs().submit(kind, title, case=case.name, **arguments)


def _to_pack(case: Case, number: str) -> NoReturn:
    address.go("cases", case=case.name, part="sign", tour=number)


STOPS = {
    "1": Stop(
        "A misquote",
        "An AI says that the supplier needs the bank’s approval to subcontract, and quotes the contract for it. "
        "**The contract says “may”, and the quote says “may not”.** So the conclusion is not established.",
        partial(_to_graph, "2-misquotes.json", "K1"),
    ),
    "2": Stop(
        "An overclaim",
        "Here the quote is real, and the AI declared its conclusion settled. **But it also rests on an assumption "
        "that nobody has confirmed,** so it comes back weaker. Scroll down to decide on it.",
        partial(_to_graph, "1-contract-review.json", "K3"),
    ),
    "3": Stop(
        "An answer with a sum",
        "A question to the bank’s register of suppliers. **The figures are read from its cells and added up by code, "
        "not by a model.** Each step of the proof opens the rows that it used.",
        _to_answer,
    ),
    "4": Stop(
        "A contradiction",
        "The documents are compared with one another, statement by statement. **Each finding shows both passages side "
        "by side,** and stays a suggestion until a reviewer confirms or dismisses it.",
        _to_contradiction,
    ),
    "5": Stop(
        "A signed pack",
        "Sign the case, then export it. **The pack holds the report, the sources and the history, sealed by one "
        "fingerprint,** so that an auditor can tell a year later that nothing in it was changed.",
        _to_pack,
    ),
}


def show_offer(*, primary: bool = False) -> None:
    """A viewer can take the tour only where somebody has filled the demo."""
    if _stop() or not (visitor().may_change or workbench().cases.find(demo.CASE)):
        return
    with st.container(border=primary, gap="xsmall", width="stretch" if primary else "content"):
        if primary:
            st.markdown("**The five-minute tour**  \n:gray[From a misquote to a signed pack, in a fictional case.]")
        if st.button("Take the tour", type="primary" if primary else "tertiary", icon=":material/play_circle:"):
            _go("1")


def show_step() -> None:
    """The tour's banner, above every page of the demo case while the tour lasts."""
    with st.container():  # It is there with no tour too, so that the page beneath it is not drawn anew.
        if number := _stop():
            _show_banner(number)


def _stop() -> str | None:
    """A link to another page drops the URL's parameters, so the session remembers the stop too."""
    if address.get("tour") in STOPS:
        st.session_state[_AT] = address.get("tour")
    return st.session_state.get(_AT) if address.case_name() == demo.CASE else None


def _show_banner(number: str) -> None:
    following = str(int(number) + 1)
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            wanted = [
                other
                for other, stop in STOPS.items()
                if st.button(
                    f"{other} · {stop.name}", key=f"tour-{other}", type="primary" if other == number else "secondary"
                )
            ]
            st.space("stretch")
            if following in STOPS and st.button("Next stop", icon=":material/arrow_forward:", icon_position="right"):
                wanted = [following]
            st.button("End the tour", type="tertiary", on_click=_end)
        st.markdown(STOPS[number].words)
        if wanted:
            _go(wanted[0])


def _go(number: str) -> None:
    with refusals_shown():
        with st.spinner("Filling the demo case"):
            case = _prepared() if visitor().may_change else workbench().cases.get(demo.CASE)
        STOPS[number].go(case, number)


def _prepared() -> Case:
    """The cross-check is slow, so it gets a head start, unless that would begin a download that nobody sees."""
    case = demo.fill(workbench())
    begun = _latest(case, ResultKind.CROSS_CHECK) or jobs().board.all(case, JobKind.CROSS_CHECK)
    if not (begun or case.signed_at) and all(map(find, demo.comparing_models(workbench()))):
        _cross_check(case)
    return case


def _end() -> None:
    st.session_state.pop(_AT, None)
    address.put(tour=None)
