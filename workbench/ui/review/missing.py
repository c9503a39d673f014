"""What a reviewer can do about a cited document that is missing, or a name that fits several."""

from collections.abc import Callable, Sequence

import streamlit as st

from workbench.documents import Document
from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.library.versions import today
from workbench.sources.acts import ACTS_SOURCE, Act, act_called
from workbench.sources.source import Address, Served
from workbench.sources.titles import missing_cited_as
from workbench.ui import address
from workbench.ui.checks import names_of, usable
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.fields import why_read_only
from workbench.ui.job_panel import show_jobs
from workbench.ui.review.revising import check_again
from workbench.ui.served import jobs, workbench
from workbench.ui.text import plain, shortened
from workbench.ui.titles import Titles

Settle = Callable[[Document], None]


def changeable(result_id: str) -> tuple[Case, Result] | None:
    result = workbench().results.get(result_id)
    case = workbench().cases.get(result.case)
    return None if why_read_only(case, result) else (case, result)


def offer_candidates(result_id: str, candidates: Sequence[Document], settle: Settle) -> None:
    if not changeable(result_id):
        return
    titles = Titles(candidates).by_id
    with st.container(horizontal=True, gap="xsmall"):
        pressed = [d for d in candidates if st.button(f"It means {plain(titles[d.id])}", key=f"means-{d.id}")]
    if pressed:
        with refusals_shown():
            settle(pressed[0])


def offer_document(result_id: str, name: str, source_id: str | None, settle: Settle) -> None:
    """Fetching it, uploading it, or naming the document that is meant."""
    if not (found := changeable(result_id)):
        return
    (case, result), act = found, act_called(name)
    wanted = Address(
        source_id=source_id or (ACTS_SOURCE if act else None), name=act.name if act and not source_id else name
    )
    with refusals_shown(), st.container(horizontal=True, gap="xsmall"):
        if isinstance(workbench().lookups.shelf(case.name, today()).serve(wanted), Served):
            if st.button("It is here now: check again", type="primary", icon=":material/refresh:"):
                check_again(result)
        else:
            if act:
                _offer_fetch(act, missing_cited_as(name))
            if st.button(f"Upload {plain(shortened(missing_cited_as(name), 40))}", icon=":material/upload_file:"):
                address.go("documents", view="add", name=wanted.name, source=wanted.source_id, result=result.id)
        documents = usable(case)
        names = names_of(documents.values())
        hint, key = "Or it means…", f"means-{result.id}-{name}"
        if names and (
            meant := st.selectbox(
                hint,
                list(names),
                None,
                names.__getitem__,
                key,
                placeholder=hint,
                label_visibility="collapsed",
                width=200,
            )
        ):
            del st.session_state[key]
            settle(documents[meant])
    if act:
        show_jobs([workbench().cases.shared], JobKind.FETCH, on_result=act.celex)


def _offer_fetch(act: Act, name: str) -> None:
    about = "It goes into the shared library. Only its number is sent to the EU Publications Office."
    if st.button(f"Fetch {plain(shortened(name, 40))}", type="primary", icon=":material/cloud_download:", help=about):
        jobs().submit(JobKind.FETCH, name, case=None, act=act.celex)
