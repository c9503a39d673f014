"""The claims that were extracted from a document, each beside the words that it came from."""

import streamlit as st

from workbench.claims.extraction.results import Alignment, Claim
from workbench.claims.extraction.store import ClaimState
from workbench.documents import Document, Span
from workbench.jobs.board import JobKind
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.cards import Badge, Card, Tone, show_cards
from workbench.ui.job_panel import show_jobs
from workbench.ui.served import jobs, workbench
from workbench.ui.source import show_source
from workbench.ui.text import faults_shown, plain

CLAIMS_A_PAGE = 50


def show(document: Document) -> None:
    extraction = workbench().claims(document.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        found = counted(len(extraction.claims), "claim") if extraction else "No claims have been extracted yet"
        stale = workbench().claim_store().state(document.reading_id) is ClaimState.STALE
        st.markdown(
            f"**{found}.**{' :orange-badge[! Out of date]' * stale} "
            ":gray[A claim is one statement, made to stand alone. Only the document’s own words are evidence.]",
            width="stretch",
        )
        rebuild = st.button("Rebuild" if extraction else "Extract claims", icon=":material/refresh:")
    if rebuild:
        with faults_shown():
            title = f"Extracting the claims of {document.name}"
            jobs().submit(JobKind.CLAIMS, title, case=document.case, policy="all", document_ids=[document.id])
    show_jobs([workbench().cases.get(document.case)], JobKind.CLAIMS)
    if extraction:
        for fallback in extraction.receipt.fallbacks:
            used = f"Simple rules were used for {counted(fallback.passages, 'passage')}: {fallback.reason}"
            st.warning(plain(used), icon=":material/warning:")
        if extraction.claims:
            _show_claims(document, extraction.claims)


def _show_claims(document: Document, claims: tuple[Claim, ...]) -> None:
    linked = next((index for index, claim in enumerate(claims) if claim.id == address.get("claim")), 0)
    left, right = st.columns(2, gap="medium")
    with left:
        pages, page = -(-len(claims) // CLAIMS_A_PAGE), linked // CLAIMS_A_PAGE + 1
        if pages > 1:
            key = f"claims-{document.id}"
            st.session_state[key] = page
            st.pagination(
                pages,
                key=key,
                on_change=lambda: address.put(claim=claims[(st.session_state[key] - 1) * CLAIMS_A_PAGE].id),
            )
        show_cards(
            "Claims",
            [_card(claim) for claim in claims[(page - 1) * CLAIMS_A_PAGE : page * CLAIMS_A_PAGE]],
            key="claims",
            on_pick=lambda claim_id: address.put(claim=claim_id),
            selected=claims[linked].id,
            height=460,
        )
    with right:
        if isinstance(span := claims[linked].span, Span):
            show_source([*claims[linked].context, span], meaning="the words behind the claim", key="claim")
        else:
            st.warning("This claim was not traced to words of the document, so it is no evidence.")


def _card(claim: Claim) -> Card:
    badges = [Badge(words=claim.modality.replace("_", " ").capitalize())]
    if not claim.is_evidence:
        badges.insert(0, Badge(sign="✕", words="Not traced", tone=Tone.RED))
    elif claim.alignment is Alignment.FUZZY:
        badges.insert(0, Badge(sign="≈", words="Reworded by a model", tone=Tone.VIOLET))
    where = " · ".join(filter(None, [claim.section, claim.page_no and f"page {claim.page_no}"]))
    return Card(id=claim.id, heading=where, text=claim.text, badges=tuple(badges))
