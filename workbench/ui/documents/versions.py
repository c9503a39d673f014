"""A document's versions: their dates, vouching for one, and what changed between two."""

from datetime import timedelta

import streamlit as st

from workbench.documents import Document, Edition, EditionState
from workbench.library.cases import Case
from workbench.library.comparison import Difference
from workbench.library.versions import today
from workbench.sources.editions import edition_name, standing
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.deciding.reviewer import reviewer
from workbench.ui.fields import day_input, why_locked
from workbench.ui.marked import show_diff
from workbench.ui.served import visitor, workbench
from workbench.ui.text import faults_shown, moment, plain, sentence

CHANGES_A_PAGE = 10
_DIFFERENCES = {
    Difference.CHANGED: ":orange-badge[Changed]",
    Difference.ADDED: ":blue-badge[Added]",
    Difference.REMOVED: ":red-badge[Removed]",
}


def name_of(version: Document) -> str:
    return edition_name(version).removeprefix("the ").replace("edition", "Edition", 1).replace("version ", "", 1)


def show(case: Case, document: Document, group: list[Document]) -> None:
    """`group` is all the document's versions, oldest first."""
    _show_standing(document)
    if not why_locked(workbench().cases.get(document.case)):
        dates, vouching = st.columns([3, 2])
        with dates:
            _show_dates(document)
        with vouching:
            _show_confirming(document)
    if len(group) > 1:
        _show_comparison(case, document, group)
    else:
        st.caption("To add a version, add its file under the same name.")


def _show_standing(document: Document) -> None:
    found = standing(document.edition, today(), timedelta(days=workbench().settings.law.fresh_days))
    if found.doubt:
        st.warning(plain(f"{sentence(found.doubt)} {found.remedy}"), icon=":material/event_busy:")
    elif found.state is EditionState.UNTRACKED:
        st.markdown("This version has no dates, so checks cannot tell whether it is current.")
    elif document.edition and document.edition.confirmed_by:
        st.markdown(f"This edition applies today. Confirmed by: {plain(document.edition.confirmed_by)}.")
    else:
        st.markdown("This edition applies today, by its publisher’s data.")
    st.caption(plain(f"From {document.file_name}, added on {moment(document.recorded_at)}."))


def _show_dates(document: Document) -> None:
    edition = document.edition or Edition()
    with st.form(f"dates-{document.id}"), st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        first = day_input("Applies from", value=edition.valid_from, key=f"from-{document.id}")
        last = day_input("Applies until", value=edition.valid_to, key=f"to-{document.id}")
        saved = st.form_submit_button("Save dates")
    if saved and (first, last) != (edition.valid_from, edition.valid_to):
        with faults_shown():
            # A confirmation was of the old dates.
            dated = edition.model_copy(update={"valid_from": first, "valid_to": last, "confirmed_by": None})
            workbench().upkeep.set_edition(document, None if dated == Edition() else dated)
            address.go("documents", document=document.id, part="versions", result=address.get("result"))


def _show_confirming(document: Document) -> None:
    with st.form(f"confirm-{document.id}"), st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        vouch = "You vouch that this text applies between its dates."
        name = st.text_input("Your name, to confirm it", reviewer(), help=vouch, disabled=bool(visitor().name))
        confirmed = st.form_submit_button("Confirm")
    if confirmed:
        with faults_shown():
            workbench().upkeep.confirm_edition(document, visitor().name or name)
            st.rerun()


def _show_comparison(case: Case, document: Document, group: list[Document]) -> None:
    others = {version.id: version for version in reversed(group) if version.id != document.id}
    at = group.index(document)
    neighbour = group[at - 1 if at else 1]
    names = {version_id: name_of(version) for version_id, version in others.items()}
    other = others[address.choice("Compare with", "against", names, default=neighbour.id) or neighbour.id]
    before, after = sorted((document, other), key=group.index)
    if before.withheld or after.withheld:
        st.info("One of these versions is restricted, so they cannot be compared.", icon=":material/lock:")
        return
    comparison = workbench().compare(before.id, after.id, case=case.name)
    changes = comparison.changes
    st.markdown(
        f"**{counted(len(changes), 'difference')}** from {plain(edition_name(before))} to "
        f"{plain(edition_name(after))}; {comparison.unchanged:,} unchanged."
    )
    pages = -(-len(changes) // CHANGES_A_PAGE)
    page = st.pagination(pages, key=f"changes-{before.id}-{after.id}") if pages > 1 else 1
    for number, change in enumerate(changes[(page - 1) * CHANGES_A_PAGE : page * CHANGES_A_PAGE]):
        with st.container(gap="xsmall"):
            title = f"{change.label}: {change.title}" if change.title else change.label
            st.markdown(f"**{plain(title)}** {_DIFFERENCES[change.difference]}")
            show_diff(change.words, removed="only in the earlier", added="only in the later", key=f"change-{number}")
