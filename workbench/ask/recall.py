"""Gathers what may go into a plan: passages from search, a named page, selected rows, and what those refer to."""

import re
from collections.abc import Iterator, Sequence

from workbench.ask.plan import Offer
from workbench.ask.scope import Scope, holds
from workbench.claims import glossary
from workbench.documents import Reading, Span
from workbench.evidence import FoundBy, Hit, Search
from workbench.evidence.naming import documents_meant
from workbench.results.plan import Layer, Origin, Reason
from workbench.text.references import Reference, find_references

# What the question names outright goes before all that was only found.
NAMED_WEIGHT = 1.0
# What a passage refers to counts for half as much as the passage.
EXPANSION_DECAY = 0.5
MOST_EXPANSIONS_A_STEP = 8
# Low, because the reranker gives little to a question put in other words than its answer.
RELEVANCE_FLOOR = 0.0001


def from_search(hits: Sequence[Hit], near: Sequence[Span], scope: Scope, top_k: int) -> list[Offer]:
    """A passage with one of the `near` sentences passes the floor, which a question in other words rarely does."""
    offers, kept = [], 0
    for hit in hits:
        relevant = hit.found_by is FoundBy.WORDS if hit.relevance is None else hit.relevance >= RELEVANCE_FLOOR
        vouched = hit.found_by is FoundBy.REFERENCE or any(holds(hit.span, each) for each in near)
        unread = hit.relevance is None and hits[0].relevance is not None
        if kept >= top_k or (unread and not vouched):
            refused: Reason | None = Reason.TOP_K
        else:
            refused = None if relevant or vouched else Reason.RELEVANCE_FLOOR
        kept += refused is None
        offers.append(Offer(hit.span, Layer.PASSAGE, Origin.SEARCH, hit.score, scope.context(hit.span), refused))
    return offers


def from_page(scope: Scope, search: Search) -> list[Offer]:
    """All of the page, in its order, and nothing of its neighbours."""
    pages = [reading.span(page.start, page.end) for reading in scope.readings for page in scope.page_ranges(reading)]
    return from_places(pages, Origin.PAGE, scope, search)


def from_places(places: Sequence[Span], origin: Origin, scope: Scope, search: Search) -> list[Offer]:
    spans = passages_in(places, scope, search)
    return [Offer(span, Layer.PASSAGE, origin, NAMED_WEIGHT, scope.context(span)) for span in spans]


def passages_in(places: Sequence[Span], scope: Scope, search: Search) -> list[Span]:
    """Each cut to its place."""
    return [
        scope.reading(place).span(max(passage.start, place.start), min(passage.end, place.end))
        for place in places
        for passage in search.passages(scope.reading(place))
        if passage.overlaps(place)
    ]


def from_rows(rows: Sequence[Span], scope: Scope) -> list[Offer]:
    return [Offer(row, Layer.TABLE, Origin.QUERY, NAMED_WEIGHT, scope.context(row)) for row in rows]


def expanded(offers: Sequence[Offer], scope: Scope, search: Search, depth: int) -> list[Offer]:
    """The provisions that the offers cite and the definitions of their terms, followed for `depth` steps."""
    known = [offer for offer in offers if not offer.refused]
    frontier = sorted((offer for offer in known if offer.layer is Layer.PASSAGE), key=lambda offer: -offer.weight)
    added: list[Offer] = []
    for _ in range(depth):
        step: list[Offer] = []
        for offer in frontier:
            for span, origin in _referred_to(offer.span, scope, search):
                new = scope.admits(span) and not any(holds(other.span, span) for other in (*known, *added, *step))
                if new and len(step) < MOST_EXPANSIONS_A_STEP:
                    weight = offer.weight * EXPANSION_DECAY
                    step.append(Offer(span, Layer.PASSAGE, origin, weight, scope.context(span)))
        added += step
        frontier = step
    return added


def _referred_to(span: Span, scope: Scope, search: Search) -> Iterator[tuple[Span, Origin]]:
    reading, text = scope.reading(span), scope.text(span)
    for reference in find_references(text):
        meant, naming = documents_meant(text, reference, scope.readings)
        targets = [scope.readings[at] for at in meant] if naming else [reading]
        if len(targets) == 1 and (cited := _opening(targets[0], reference, scope, search)):
            yield cited, Origin.CROSS_REFERENCE
    lowered = text.lower()
    for term in glossary(reading).terms:
        # Law writes its defined terms in lower case, and a contract gives them capitals that count.
        written = lowered if term.term.islower() else text
        if term.term in written and re.search(rf"(?<!\w){re.escape(term.term)}s?(?!\w)", written):
            yield reading.span(term.place.start, term.place.end), Origin.DEFINITION


def _opening(reading: Reading, reference: Reference, scope: Scope, search: Search) -> Span | None:
    """The cited point, or the first passage of a longer provision."""
    provision = reading.provision(reference.key)
    if provision is None:
        return None
    place = next((part for part in provision.parts if part.path == reference.path), provision)
    return next(iter(passages_in([reading.span(place.start, place.end)], scope, search)), None)
