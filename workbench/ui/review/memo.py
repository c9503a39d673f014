"""A checked memo: its text with the claims marked, and the open claim beside its evidence."""

from collections import Counter

import streamlit as st

from workbench.documents import Span
from workbench.results.memo import Memo, MemoClaim, NamedProvision, Quote
from workbench.results.verification import JudgedClaim
from workbench.sources.editions import spelled
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.cards import Badge, Card, Tone, badge, page_around, show_cards
from workbench.ui.deciding import decision_marks, show_decision
from workbench.ui.marked import Marking
from workbench.ui.review import wording
from workbench.ui.review.citation import show_citation
from workbench.ui.review.memo_text import show_text, urgency
from workbench.ui.source import show_source
from workbench.ui.suggestion import SUGGESTIONS, show_suggestion
from workbench.ui.text import plain, sentence, shortened, show_caution

CLAIMS_A_PAGE = 100
HEIGHT = 620


def show_memo(memo: Memo) -> None:
    """It only draws, and keeps its selection in the URL's `item`, `part` and `cited`."""
    _show_tally(memo)
    if not memo.claims:
        st.info("No claim was found in this text, so nothing was checked. Headings and questions are not claims.")
        return
    worst_first = sorted(memo.claims, key=urgency)
    claim = next((claim for claim in memo.claims if claim.id == address.get("item")), worst_first[0])
    left, right = st.columns(2, gap="medium")
    with left:
        _show_claims(memo, worst_first, claim.id)
    with right, st.container(gap="xsmall"):
        st.markdown(f":gray[:small[**{plain(_place(memo, claim).upper())}**]]  \n**{plain(claim.text)}**")
        _show_lookups(claim)
        show_suggestion(claim)
        _show_sources(claim)
        show_decision(memo.id, claim.id)


def _show_tally(memo: Memo) -> None:
    counts = Counter(fault for claim in memo.claims for fault in wording.faults_of(claim))
    counts.update(shown for said, shown in SUGGESTIONS.items() for claim in memo.claims if claim.wording is said)
    tally = [badge(shown.model_copy(update={"words": f"{shown.words}: {count}"})) for shown, count in counts.items()]
    st.markdown(
        f"**{counted(len(memo.claims), 'claim')}** &nbsp; {' '.join(tally)}  \n:gray[:small[As of "
        f"{spelled(memo.as_of)}. Support is only suggested, and a suggestion can be wrong. Read the evidence.]]"
    )
    if memo.reason:
        st.warning(plain(f"Support was not checked. {memo.reason}"), icon=":material/warning:")
    for notice in (*memo.notices, *(fallback.reason for fallback in memo.fallbacks)):
        show_caution(notice)


def _pick(claim_id: str) -> None:
    address.put(item=claim_id, cited=None)


def _place(memo: Memo, claim: MemoClaim) -> str:
    return " · ".join(filter(None, [f"Claim {memo.claims.index(claim) + 1}", shortened(claim.section, 50)]))


def _show_claims(memo: Memo, worst_first: list[MemoClaim], selected: str) -> None:
    decisions = decision_marks(memo.id)
    part, panel = address.tabs("part", {"text": "In the text", "list": "Worst first"})
    with panel:
        claims = memo.claims if part == "text" else worst_first
        page = page_around([claim.id for claim in claims], selected, CLAIMS_A_PAGE, key="claims-page", on_pick=_pick)
        if part == "text":
            show_text(memo, page, decisions, selected=selected, on_pick=_pick, height=HEIGHT)
            if untraced := sum(claim.span is None for claim in claims):
                st.caption(f"{counted(untraced, 'claim')} could not be marked here. “Worst first” lists them all.")
            return
        cards = [
            Card(
                id=claim.id,
                heading=_place(memo, claim),
                text=claim.text,
                badges=(SUGGESTIONS[claim.wording], *wording.faults_of(claim), *wording.decided(decisions, claim.id)),
            )
            for claim in claims[page]
        ]
        show_cards("Claims, worst first", cards, key="claims", on_pick=_pick, selected=selected, height=HEIGHT)


def _show_lookups(claim: MemoClaim) -> None:
    """What code found of the claim's quotations and references, whatever a model makes of it."""
    for quote in claim.quotes:
        found = badge(wording.badge_of_quote(quote))
        st.markdown(f"{found} {plain(sentence(quote.problem) if quote.problem else f'“{shortened(quote.text, 90)}”')}")
        for warning in quote.warnings:
            show_caution(warning)
    for named in claim.references:
        if named.problem:
            lost = badge(Badge(sign="✕", words="Reference not found", tone=Tone.RED))
            st.markdown(f"{lost} {plain(f'{named.text}: {named.problem}.')}")
        else:
            st.markdown(f"{badge(Badge(sign='=', words='Reference found', tone=Tone.BLUE))} {plain(named.text)}")


def _show_sources(claim: MemoClaim) -> None:
    """One at a time, a failed quotation first."""
    sources: dict[str, tuple[str, list[Span] | Span | Quote | NamedProvision]] = {}
    for number, (place, spans) in enumerate(evidence_by_provision(claim)):
        sources[f"with-{number}" if number else "evidence"] = f"Read with {place}" if number else "Evidence", spans
    if claim.best_span and not claim.citations:
        sources["evidence"] = "Nearest text", claim.best_span
    quotes = {f"quote-{number}": quote for number, quote in enumerate(claim.quotes, 1) if quote.citation}
    sources |= {key: ("Quotation", quote) for key, quote in quotes.items()}
    sources |= {f"place-{n}": (named.text, named) for n, named in enumerate(claim.references, 1) if named.span}
    if not sources:
        return
    labels = address.distinct({key: plain(label) for key, (label, _) in sources.items()})
    failed = next((key for key, quote in quotes.items() if quote.problem), None)
    opened, panel = address.tabs("cited", labels, failed) if len(sources) > 1 else (next(iter(sources)), st.container())
    with panel, st.container(gap="xsmall"):
        match sources[opened][1]:
            case Quote(citation=cited) if cited:
                show_citation(cited)
            case NamedProvision(span=span) if span:
                show_source(span, marking=Marking.NEAREST, meaning="the place that the claim cites", key="source")
            case Span() as span:
                meaning = "the nearest text that was found"
                show_source(span, marking=Marking.NEAREST, meaning=meaning, key="source", height=260)
            case list(spans):
                show_source(spans, meaning="the words behind the suggestion", key="source", height=260)


def evidence_by_provision(claim: JudgedClaim) -> list[tuple[str, list[Span]]]:
    """The decisive one first. Shown together, they would open at whichever stands first in the document."""
    places: dict[tuple[str, str], list[Span]] = {}
    for piece in claim.evidence if claim.citations else ():
        if piece.span:
            place = piece.section.partition("(")[0] or piece.document_name
            places.setdefault((piece.span.reading_id, shortened(place, 30)), []).append(piece.span)
    return [(place, spans) for (_, place), spans in places.items()]
