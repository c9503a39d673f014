"""The claims that were extracted from a document, each beside the words that it came from."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from workbench.claims.results import Alignment, Claim
from workbench.claims.terms import Glossary
from workbench.documents import Document, Span
from workbench.evidence.claim_store import ClaimState
from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.cards import Badge, Card, Tone, page_around, show_cards
from workbench.ui.fields import why_locked
from workbench.ui.job_panel import show_jobs
from workbench.ui.served import jobs, workbench
from workbench.ui.source import show_source
from workbench.ui.text import faults_shown, plain
from workbench.ui.titles import title_of

CLAIMS_A_PAGE = 50
_POLICIES = {
    "missing": "All documents that have no claims",
    "stale": "All documents whose claims are out of date",
    "all": "All documents",
}


def show(case: Case, document: Document) -> None:
    extraction = workbench().indexes.claims(document.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        found = counted(len(extraction.claims), "claim") if extraction else "No claims have been extracted yet"
        stale = workbench().checks.claim_store().state(document.reading_id) is ClaimState.STALE
        st.markdown(
            f"**{found}.**{' :orange-badge[! Out of date]' * stale} "
            ":gray[A claim is one statement, made to stand alone. Only the document’s own words are evidence.]",
            width="stretch",
        )
        _offer_rebuilding(case, document, "Rebuild" if extraction else "Extract claims")
    show_jobs([case], JobKind.CLAIMS)
    if extraction is None:
        return
    for fallback in extraction.receipt.fallbacks:
        used = f"Simple rules were used for {counted(fallback.passages, 'passage')}: {fallback.reason}"
        st.warning(plain(used), icon=":material/warning:")
    if extraction.claims:
        _show_claims(case, document, extraction.claims)
    _show_glossary(extraction.glossary)


def _offer_rebuilding(case: Case, document: Document, label: str) -> None:
    if why_locked(case):
        return
    with st.popover(label, icon=":material/refresh:"), faults_shown():
        if st.button("This document", type="tertiary"):
            title = f"Extracting the claims of {title_of(document)}"
            jobs().submit(JobKind.CLAIMS, title, case=case.name, policy="all", document_ids=[document.id])
        for policy, which in _POLICIES.items():
            if st.button(which, type="tertiary"):
                jobs().submit(JobKind.CLAIMS, f"Extracting claims: {which.lower()}", case=case.name, policy=policy)


def _show_claims(case: Case, document: Document, claims: Sequence[Claim]) -> None:
    def pick(claim_id: str) -> None:
        address.put(claim=claim_id)

    left, right = st.columns(2, gap="medium")
    with left:
        st.session_state["claim-words"] = words = address.get("words") or ""
        st.text_input(
            "Find a claim",
            key="claim-words",
            on_change=lambda: address.put(words=st.session_state["claim-words"].strip() or None, claim=None),
            placeholder="Find a claim by its words",
            label_visibility="collapsed",
            icon=":material/search:",
        )
        if words.strip():
            hits = workbench().indexes.search_claims(words, CLAIMS_A_PAGE, [document.id], case=case.name).hits
            claims = [hit.claim for hit in hits]
        if not claims:
            st.markdown("No claim of this document has those words.")
            return
        opened = next((claim for claim in claims if claim.id == address.get("claim")), claims[0])
        page = page_around([claim.id for claim in claims], opened.id, CLAIMS_A_PAGE, key="claims-page", on_pick=pick)
        show_cards("Claims", list(map(_card, claims[page])), key="claims", on_pick=pick, selected=opened.id, height=420)
    with right:
        if isinstance(opened.span, Span):
            show_source([*opened.context, opened.span], meaning="the words behind the claim", key="claim")
        else:
            st.warning("This claim was not traced to words of the document, so it is no evidence.")


def _show_glossary(glossary: Glossary) -> None:
    rows = [(entity.name, entity.kind.capitalize(), ", ".join(entity.aliases)) for entity in glossary.entities]
    rows += [(term.term, "Defined term", term.meaning) for term in glossary.terms]
    if rows:
        unfolded = st.expander(f"Parties, names and defined terms ({len(rows)})", key="glossary", on_change="rerun")
        if unfolded.open:
            frame = pd.DataFrame(rows, columns=["Name", "Kind", "Also called, or defined as"])
            unfolded.dataframe(frame, hide_index=True, alt="The document’s names and defined terms")


def _card(claim: Claim) -> Card:
    badges = [Badge(words=claim.modality.replace("_", " ").capitalize())]
    if not claim.is_evidence:
        badges.insert(0, Badge(sign="✕", words="Not traced", tone=Tone.RED))
    elif claim.alignment is Alignment.FUZZY:
        badges.insert(0, Badge(sign="≈", words="Reworded by a model", tone=Tone.VIOLET))
    where = " · ".join(filter(None, [claim.section, f"page {claim.page_no}" if claim.page_no else ""]))
    return Card(id=claim.id, heading=where, text=claim.text, badges=tuple(badges))
