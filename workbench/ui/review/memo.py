"""A checked memo: its text with the claims marked, and the open claim beside its evidence."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench.documents import Document, Span
from workbench.jobs import tasks
from workbench.jobs.board import Job
from workbench.memos.corrections import requoted
from workbench.results.graph import State
from workbench.results.memo import Memo, MemoClaim, NamedProvision, Quote
from workbench.results.verification import JudgedClaim
from workbench.sources.editions import spelled
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.cards import Badge, Card, badge, page_around, show_cards
from workbench.ui.deciding import decision_marks, show_decision
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.states import Mark, badge_of_state
from workbench.ui.marked import Marking
from workbench.ui.review import missing, wording
from workbench.ui.review.citation import SOURCE_HEIGHT, show_citation
from workbench.ui.review.memo_text import HEIGHT, marks_of, show_text, urgency
from workbench.ui.review.onward import move_on
from workbench.ui.review.revising import revise_memo
from workbench.ui.served import workbench
from workbench.ui.source import may_show, show_source
from workbench.ui.suggestion import SUGGESTIONS, show_suggestion, show_why_not_checked
from workbench.ui.text import plain, sentence, shortened, show_caution
from workbench.ui.titles import title_of

CLAIMS_A_PAGE = 100
POLL_SECONDS = 1


def show_memo(memo: Memo) -> None:
    """It only draws, and keeps its selection in the URL's `item`, `part` and `cited`."""
    if not memo.claims:
        st.info("No claim was found in this text, so nothing was checked. Headings and questions are not claims.")
        return
    worst_first, decisions = sorted(memo.claims, key=urgency), decision_marks(memo.id)
    claim = next((claim for claim in memo.claims if claim.id == address.get("item")), worst_first[0])
    left, right = st.columns([9, 10], gap="medium")
    with left, st.container(gap="xxsmall"):
        st.markdown(f"**{counted(len(memo.claims), 'claim')}** &nbsp; {_tally(memo)}")
        if memo.reason:
            show_why_not_checked(memo.reason)
        order = _show_claims(memo, worst_first, claim.id, decisions)
        st.caption(f"As of {spelled(memo.as_of)}. Support is only suggested, and a suggestion can be wrong.")
        for notice in (*memo.notices, *(fallback.reason for fallback in memo.fallbacks)):
            show_caution(notice)
    with right, st.container(gap="xsmall"):
        top, decision, rest = st.container(gap="xxsmall"), st.container(), st.container(gap="xsmall")
        with top:
            place = f":gray[:small[{plain(_place(memo, claim))}]]"
            st.markdown(f"**{plain(claim.text)}**  \n{marks_of(claim, decisions).markdown} {place}")
            _show_faults(memo, claim)
            if not memo.reason:
                with rest if claim.faults else top:
                    show_suggestion(claim, bare=True)
            _show_sources(claim, rest)
        with decision:
            show_decision(memo.id, claim.id, then=partial(move_on, memo.id, claim.id, order))
        with rest:
            _show_found(claim)


def show_so_far(job: Job) -> None:
    """The memo, with each claim marked as it is judged. A job that another process runs shows only its progress."""
    given = job.arguments["text_or_list_of_claims"]

    @st.fragment(run_every=POLL_SECONDS)
    def so_far() -> None:
        judged = list(tasks.JUDGED.get(job.id, ()))
        st.markdown(f"**{counted(len(judged), 'claim')} judged so far.** :gray[The check goes on if you leave.]")
        first = max(0, len(judged) - 1) // CLAIMS_A_PAGE * CLAIMS_A_PAGE
        show_text(str(given), judged, slice(first, len(judged)), {}, selected=judged[-1].id if judged else None)

    if isinstance(given, str):
        with st.container(width=820, gap="xsmall"):
            so_far()


def _tally(memo: Memo) -> str:
    counts: Counter[Badge] = Counter(badge_of_state(fault) for claim in memo.claims for fault in claim.faults)
    counts.update(shown for said, shown in SUGGESTIONS.items() for claim in memo.claims if claim.wording is said)
    return " ".join(badge(each.model_copy(update={"words": f"{each.words}: {n}"})) for each, n in counts.items())


def _pick(claim_id: str) -> None:
    address.put(item=claim_id, cited=None)


def _place(memo: Memo, claim: MemoClaim) -> str:
    return " · ".join(filter(None, [f"Claim {memo.claims.index(claim) + 1}", shortened(claim.section, 40)]))


def _show_claims(memo: Memo, worst_first: list[MemoClaim], selected: str, decisions: Mapping[str, Mark]) -> list[str]:
    """Gives the order in which they are to be decided, which is the worst first."""
    part, panel = address.tabs("part", {"text": "In the text", "list": "Worst first"})
    with panel:
        claims = memo.claims if part == "text" else worst_first
        page = page_around([claim.id for claim in claims], selected, CLAIMS_A_PAGE, key="claims-page", on_pick=_pick)
        if part == "text":
            show_text(memo.text, memo.claims, page, decisions, selected=selected, on_pick=_pick)
            if untraced := sum(claim.span is None for claim in claims):
                st.caption(f"{counted(untraced, 'claim')} could not be marked here. “Worst first” lists them all.")
        else:
            marks = {claim.id: marks_of(claim, decisions) for claim in claims[page]}
            cards = [
                Card(id=c.id, heading=_place(memo, c), text=c.text, badges=marks[c.id].badges, tone=marks[c.id].tone)
                for c in claims[page]
            ]
            show_cards("Claims, worst first", cards, key="claims", on_pick=_pick, selected=selected, height=HEIGHT)
    return [claim.id for claim in worst_first]


def _show_faults(memo: Memo, claim: MemoClaim) -> None:
    """What code found of the claim's quotations and references, whatever a model makes of it."""
    for quote in claim.quotes:
        cited = [quote.citation.document_id] if quote.citation else []
        if not may_show(cited):
            continue
        titles = {document.name: title_of(document) for document in map(workbench().lookups.document, cited)}
        for fault in filter(None, [quote.problem, *quote.warnings]):
            show_caution(wording.reworded(fault, titles))
        mended = requoted(memo, claim, quote, workbench().lookups.reading_at) if quote.problem else None
        if mended and missing.changeable(memo.id):
            key = f"requote-{claim.quotes.index(quote)}"
            if st.button("Use the source’s words", key=key, type="primary", icon=":material/auto_fix_high:"):
                with refusals_shown():
                    revise_memo(memo.id, text=mended)
    for named in (named for named in claim.references if named.problem):
        show_caution(f"{named.text}: {named.problem}")
    if unsettled := next((named for named in claim.references if named.candidates or named.document_missing), None):
        _offer_documents(memo, unsettled)


def _offer_documents(memo: Memo, named: NamedProvision) -> None:
    def settle(document: Document) -> None:
        revise_memo(memo.id, meanings={named.called: document.id})

    if named.document_missing:
        missing.offer_document(memo.id, named.called, None, settle)
    else:
        candidates = [workbench().lookups.document(id_) for id_ in named.candidates if may_show([id_])]
        missing.offer_candidates(memo.id, candidates, settle)


def _show_found(claim: MemoClaim) -> None:
    for quote in (quote for quote in claim.quotes if not quote.problem):
        st.markdown(f"{badge(badge_of_state(State.MATCHED))} “{plain(shortened(quote.text, 90))}”")
    if found := [named.text for named in claim.references if named.span]:
        st.caption(plain(sentence(f"Looked up, and found: {'; '.join(found)}")))


def _show_sources(claim: MemoClaim, later: DeltaGenerator) -> None:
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
    labels = address.distinct({key: plain(shortened(label, 32)) for key, (label, _) in sources.items()})
    failed = next((key for key, quote in quotes.items() if quote.problem), None)
    opened, panel = address.tabs("cited", labels, failed) if len(sources) > 1 else (next(iter(sources)), st.container())
    show = partial(show_source, key="source", height=SOURCE_HEIGHT - 24, pages_in=later)
    with panel, st.container(gap="xxsmall"):
        match sources[opened][1]:
            case Quote(citation=cited) if cited:
                show_citation(cited, later)
            case NamedProvision(span=span) if span:
                show(span, marking=Marking.NEAREST, meaning="the place that the claim cites")
            case Span() as span:
                show(span, marking=Marking.NEAREST, meaning="the nearest text that was found")
            case list(spans):
                show(spans, meaning="the words behind the suggestion")


def evidence_by_provision(claim: JudgedClaim) -> list[tuple[str, list[Span]]]:
    """The decisive one first. Shown together, they would open at whichever stands first in the document."""
    places: dict[tuple[str, str], list[Span]] = {}
    for piece in claim.evidence if claim.citations else ():
        if piece.span:
            place = piece.section.partition("(")[0] or title_of(workbench().lookups.document(piece.span.document_id))
            places.setdefault((piece.span.reading_id, shortened(place, 30)), []).append(piece.span)
    return [(place, spans) for (_, place), spans in places.items()]
