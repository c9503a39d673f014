"""A document's versions: adding one, their dates, vouching for one, and what changed between two."""

from datetime import timedelta
from functools import partial

import streamlit as st

from workbench.documents import Document, Edition, EditionState
from workbench.library.cases import Case
from workbench.library.comparison import Difference
from workbench.library.intake import Filing, Upload
from workbench.library.versions import today
from workbench.sources.editions import edition_name, standing_among
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.deciding.reviewer import reviewer
from workbench.ui.documents.affected import show_affected
from workbench.ui.fields import day_input, largest_upload, why_locked
from workbench.ui.marked import show_diff
from workbench.ui.served import jobs, visitor, workbench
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
    _show_standing(document, group)
    if not why_locked(workbench().cases.get(document.case)):
        dates, vouching = st.columns([3, 2])
        with dates:
            _show_dates(document)
        with vouching:
            _show_confirming(document)
        _show_adding(document)
    show_affected(document)
    if len(group) > 1:
        _show_comparison(case, document, group)


def _show_standing(document: Document, group: list[Document]) -> None:
    found = standing_among(document, group, today(), timedelta(days=workbench().settings.law.fresh_days))
    if found.doubt:
        st.warning(plain(f"{sentence(found.doubt)} {found.remedy}"), icon=":material/event_busy:")
    elif found.state is EditionState.UNTRACKED:
        st.markdown("This version has no dates, so checks cannot tell whether it is current.")
    elif document.edition and document.edition.confirmed_by:
        st.markdown(f"This edition applies today. Confirmed by: {plain(document.edition.confirmed_by)}.")
    else:
        st.markdown("This edition applies today, by its publisher’s data.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(plain(f"From {document.file_name}, added on {moment(document.recorded_at)}."), width="content")
        if not document.withheld:
            st.download_button(
                "Download the original",
                partial(workbench().catalogue.file, document),
                document.file_name,
                "application/octet-stream",
                on_click="ignore",
                icon=":material/download:",
                type="tertiary",
            )


def _show_adding(document: Document) -> None:
    with (
        st.expander("Add a new version", icon=":material/upload_file:"),
        st.form(f"add-{document.id}", True, border=False),
    ):
        file = st.file_uploader("Its file, under any name", max_upload_size=largest_upload())
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            first, last = day_input("It applies from"), day_input("It applies until")
            added = st.form_submit_button("Add this version")
    if added and file:
        dates = Edition(valid_from=first, valid_to=last) if first or last else None
        same = document.model_dump(include={"source_id", "name", "language"})
        with faults_shown():
            upload = Upload(file_name=file.name, data=file.getvalue())
            jobs().add([upload], Filing(**same, edition=dates, new_version=True), case=document.case)
            address.go("documents", view="add", result=address.get("result"))
    elif added:
        st.warning("Choose the new version’s file first.")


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
    moved = f"{len(comparison.renumbered):,} only renumbered, " * bool(comparison.renumbered)
    st.markdown(
        f"**{counted(len(changes), 'difference')}** from {plain(edition_name(before))} to "
        f"{plain(edition_name(after))}; {moved}{comparison.unchanged:,} unchanged."
    )
    if comparison.renumbered:
        with st.expander("The same words under another number", type="compact"):
            st.markdown(plain("; ".join(f"{each.earlier_label} is now {each.label}" for each in comparison.renumbered)))
    pages = -(-len(changes) // CHANGES_A_PAGE)
    page = st.pagination(pages, key=f"changes-{before.id}-{after.id}") if pages > 1 else 1
    for number, change in enumerate(changes[(page - 1) * CHANGES_A_PAGE : page * CHANGES_A_PAGE]):
        with st.container(gap="xsmall"):
            title = f"{change.label}: {change.title}" if change.title else change.label
            was = f" :gray[was {plain(change.earlier_label)}]" if change.earlier_label else ""
            st.markdown(f"**{plain(title)}** {_DIFFERENCES[change.difference]}{was}")
            show_diff(change.words, removed="only in the earlier", added="only in the later", key=f"change-{number}")
