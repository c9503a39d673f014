"""Writing a finding: anew, from a cross-check's lead or finding, or as a revision of an earlier one."""

from dataclasses import dataclass

import streamlit as st

from workbench.documents import Span
from workbench.errors import NotFoundError
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.requests import OwnFindingRequest
from workbench.results.crosscheck import CrossCheck
from workbench.results.own_finding import Rating
from workbench.review.own_findings import LONGEST_ISSUE
from workbench.text.hashing import derived_id
from workbench.ui import address, checks
from workbench.ui.deciding.notes import drop_note, note_input
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.reviewer import named_reviewer, show_name
from workbench.ui.deciding.states import open_item
from workbench.ui.fields import locking, why_locked
from workbench.ui.own_findings.selecting import passage_input
from workbench.ui.served import workbench
from workbench.ui.source import may_show
from workbench.ui.text import plain
from workbench.ui.titles import title_of

VIEW = "finding"
PASSAGES = ("The document", "A second passage, if it concerns two")


@dataclass(frozen=True)
class _Start:
    """What the form opens with."""

    title: str = "Write a finding"
    issue: str = ""
    rating: str | None = None
    passages: tuple[Span | str | None, ...] = ()
    origin: str | None = None
    revises: str | None = None


def show_offer(
    case: Case, label: str = "Write a finding", *, result: Result | None = None, quiet: bool = False, **start: str
) -> None:
    """A button that leads to the form. `start` has the `document` to select in, or the `item` of a cross-check."""
    if st.button(
        label, icon=":material/edit_note:", type="tertiary" if quiet else "secondary", **locking(case, result=result)
    ):
        address.go("cases", case=case.name or "", view=VIEW, result=result.id if result else None, **start)


def show_form(case: Case) -> None:
    if locked := why_locked(case):
        st.info(plain(f"No finding can be written. {locked}"), icon=":material/lock:")
        return
    with refusals_shown():
        _show_fields(case, _start(case))


def _start(case: Case) -> _Start:
    results = workbench().results
    if not (result_id := address.get("result")):
        return _Start(passages=(address.get("document"),))
    result = results.get(result_id)
    if result.case != case.name:
        raise NotFoundError("This link names a result of another case.")
    if isinstance(asked := results.request(result), OwnFindingRequest):
        spans = () if result.blanked else tuple(asked.spans)
        return _Start("Edit the finding", asked.issue, asked.rating, spans, asked.origin, result.id)
    check = results.body(result, CrossCheck)
    found = next((each for each in (*check.findings, *check.leads) if each.id == address.get("item")), None)
    if found is None or not may_show(check.cited_ids):
        raise NotFoundError("The pair in this link cannot be shown. Open the cross-check again.")
    title = "Promote the lead to a finding" if found in check.leads else "Reword the finding"
    return _Start(title, found.explanation, passages=(found.a.span, found.b.span), origin=found.id)


def _show_fields(case: Case, start: _Start) -> None:
    subject = derived_id("finding", start.origin, start.revises)
    key = derived_id("writing", case.id, subject)
    given = (passage.document_id for passage in start.passages if isinstance(passage, Span))
    usable = checks.usable(case)
    names = checks.names_of(usable.values())
    for document in (workbench().lookups.document(id_) for id_ in given if id_ not in usable and may_show([id_])):
        names[document.id] = f"{title_of(document)} (the version that was cited)"
    names = address.distinct(names)
    st.header(start.title, anchor=False)
    if not names:
        st.info("A finding is about words in a document. Add one on the Documents page.", icon=":material/upload_file:")
        return
    spans = []
    for number, column in enumerate(st.columns(len(PASSAGES), gap="medium")):
        with column, st.container(gap="xsmall"):
            first = start.passages[number] if number < len(start.passages) else None
            if span := passage_input(PASSAGES[number], names, first, key=f"{key}-{number}"):
                spans.append(span)
    issue = note_input(
        "The issue",
        case.name,
        subject,
        key=key,
        placeholder="What is wrong, in words that a manager can read on their own",
        initial=start.issue,
        label_visibility="visible",
        max_chars=LONGEST_ISSUE,
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rating = st.segmented_control(
            "Rating", [each.value for each in Rating], default=start.rating, format_func=str.title, key=f"{key}-rating"
        )
        with st.container(width=320):
            show_name(key)
        saved = st.button("Save the finding", type="primary", icon=":material/check:")
    if saved:
        item = workbench().reviews.write_finding(
            case.name, issue, rating or "", spans, named_reviewer(), origin=start.origin, revises=start.revises
        )
        drop_note(case.name, subject, key)
        open_item(case.name, item)
