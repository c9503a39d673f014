"""The documents that a case can cite, and the one that is open."""

from collections.abc import Sequence

import streamlit as st

from workbench.documents import Document
from workbench.library.cases import Case
from workbench.library.versions import by_document, current, today
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.cards import Badge, Card, Tone, show_cards
from workbench.ui.documents import claims, contents, upkeep, versions
from workbench.ui.documents.adding import filed_as, show_what_was_read
from workbench.ui.fields import why_locked
from workbench.ui.own_findings.form import show_offer
from workbench.ui.served import visitor, workbench
from workbench.ui.source import show_withheld
from workbench.ui.text import plain
from workbench.ui.titles import Titles

# The parameters that name a place in one version, and mean nothing in another.
PLACE = ("provision", "page", "table", "against", "claim", "words")


def show(case: Case, documents: Sequence[Document]) -> None:
    series = {group[0].series_id: group for group in by_document(documents)}
    applying = {series_id: current(group, today()) for series_id, group in series.items()}
    wanted = address.get("document")
    document = next((version for version in documents if version.id == wanted), None)
    if wanted and document is None:
        st.warning("The document in this link is not here. It was removed, or belongs to another case.")
    document = document or next(iter(applying.values()))
    titles = Titles([*applying.values(), document]).by_id
    left, right = st.columns([2, 5], gap="medium")
    with left:
        show_cards(
            "Documents",
            [_card(version, titles[version.id], len(series[series_id])) for series_id, version in applying.items()],
            key="documents",
            on_pick=lambda version_id: address.put(**dict.fromkeys(PLACE), document=version_id, part=None),
            selected=applying[document.series_id].id,
            height=680,
        )
    with right:
        _show_document(case, document, titles[document.id], series[document.series_id])


def _card(document: Document, title: str, version_count: int) -> Card:
    receipt = document.receipt
    badges = [
        badge
        for badge, applies in (
            (Badge(sign="✕", words="Restricted", tone=Tone.RED), document.withheld),
            (Badge(sign="!", words="Partly read", tone=Tone.ORANGE), receipt.pages_not_read),
            (Badge(words="Scan", tone=Tone.VIOLET), receipt.pages_by_ocr),
            (Badge(words=counted(version_count, "version")), version_count > 1),
        )
        if applies
    ]
    return Card(id=document.id, heading=title, badges=tuple(badges), notes=(filed_as(document),))


def _show_document(case: Case, document: Document, title: str, group: list[Document]) -> None:
    with st.container(horizontal=True):
        with st.container(gap="xxsmall"):
            st.subheader(plain(title), anchor=False)
            if document.name not in title:
                st.caption(plain(f"Kept as “{document.name}”"))
            show_what_was_read(document)
        if len(group) > 1:
            names = {version.id: versions.name_of(version) for version in reversed(group)}
            address.choice("Version", "document", names, default=document.id, clears=PLACE, width=320)
        if not document.withheld:
            show_offer(case, document=document.id)
    reading = None if document.withheld else workbench().read(document.id)
    parts = contents.parts_of(reading) | {"claims": "Claims"} if reading else {}
    if reading is None:
        show_withheld(document)
    parts |= {"versions": "Versions and dates"} | ({"manage": "Manage"} if visitor().may_change else {})
    part, panel = address.tabs("part", parts)
    with panel:
        if part == "versions":
            versions.show(case, document, group)
        elif part == "manage" and (locked := why_locked(workbench().cases.get(document.case))):
            st.info(plain(locked), icon=":material/lock:")
        elif part == "manage":
            upkeep.show(document, len(group))
        elif part == "claims":
            claims.show(case, document)
        elif reading:
            contents.show(part, document, reading)
