"""Keeps a reviewer's own finding as a result, so that it goes stale, is decided and is packed like any other."""

from collections.abc import Sequence
from typing import Any

from workbench.documents import MarkKind, Span
from workbench.errors import ConflictError, WorkbenchError, checked
from workbench.graph.composing import GraphDraft
from workbench.library.actors import acting
from workbench.library.cases import Case
from workbench.library.catalogue import Catalogue
from workbench.library.names import checked_name
from workbench.library.results import Result
from workbench.requests import OwnFindingRequest
from workbench.results.own_finding import OwnFinding, Rating, SelectedPassage
from workbench.results.stored import ResultKind
from workbench.review import index
from workbench.review.context import ReviewContext
from workbench.review.deciding import checked_note, decide, words_at
from workbench.review.listing import Listing
from workbench.review.records import Action, Item
from workbench.review.staleness import Versions
from workbench.text.quotes import Binder, Quotation

MOST_PASSAGES = 2
LONGEST_ISSUE = 2000


def checked_request(
    issue: str, rating: str, passages: Sequence[Span], reviewer: str, origin: str | None
) -> OwnFindingRequest:
    reviewer, issue = checked_name("reviewer", reviewer), checked_note("issue", issue)
    if rating not in list(Rating):
        raise WorkbenchError("rating: rate the finding high, medium or low.")
    spans = list(dict.fromkeys(passages))
    return checked(OwnFindingRequest, issue=issue, rating=rating, author=reviewer, spans=spans, origin=origin)


def write(listing: Listing, case: str | None, request: OwnFindingRequest, revises: str | None) -> Item:
    """Keep the finding, and record that it was raised and that the finding which it rewords gave way."""
    context, place, origin = listing.context, listing.context.cases.get(case), request.origin
    with acting(request.author):
        kept = keep(context, place, request, revises)
    if (item := next(iter(listing.of_result(kept.id).values()), None)) is None:
        raise ConflictError("issue: this very finding was written before, and revised since. Edit that one.")
    reworded = listing.read(*listing.open(case), index.items.c.id == index.finding_id(place, origin)) if origin else []
    if not item.decision or item.decision.action is Action.REJECT:
        decide(context, place, item.id, Action.RAISE, request.author, "", item.seen, None)
    for other in reworded:
        if not other.decision or other.decision.action is not Action.REWORD:
            decide(context, place, other.id, Action.REWORD, request.author, "", other.seen, None)
    return listing.item(case, item.id)


def by_origin(context: ReviewContext, case: Case) -> dict[str, Result]:
    own = reversed(context.results.latest(case, ResultKind.OWN_FINDING))
    asked = ((context.results.request(result), result) for result in own if not result.unreadable)
    return {its.origin: result for its, result in asked if isinstance(its, OwnFindingRequest) and its.origin}


def keep(context: ReviewContext, case: Case, request: OwnFindingRequest, revises: str | None) -> OwnFinding:
    if not any(map(str.isalnum, request.issue)) or len(request.issue) > LONGEST_ISSUE:
        raise WorkbenchError(f"issue: say what the issue is, in at most {LONGEST_ISSUE:,} characters.")
    if not 1 <= len(request.spans) <= MOST_PASSAGES:
        raise WorkbenchError("passages: select the words that it is about, in one place or in two.")
    passages = tuple(
        SelectedPassage(
            quote=words_at(context, case, span, "passages"),
            document_name=context.catalogue.document(span.document_id).name,
            span=span,
        )
        for span in request.spans
    )
    if not all(any(map(str.isalnum, passage.quote)) for passage in passages):
        raise WorkbenchError("passages: a selection holds no word. Select the words that the finding is about.")
    for span in request.spans:
        if context.catalogue.reading(context.catalogue.document(span.document_id), span.reading_id).is_marked(
            span, MarkKind.GAP
        ):
            raise WorkbenchError("passages: a selection runs across something that was not read. Select on one side.")
    body = OwnFinding(**request.model_dump(exclude={"spans"}), passages=passages)
    return context.results.keep(
        case, ResultKind.OWN_FINDING, body, title=request.issue, request=request, revises=revises
    )


def carry_forward(context: ReviewContext, case: Case, request: OwnFindingRequest, latest: Result) -> OwnFinding:
    """The same finding, on the same words in the versions that now apply."""
    versions = Versions(context.catalogue, case)
    # A finding on two versions of one document means to compare them.
    current = {span.document_id: versions.current(span.document_id, None) for span in request.spans}
    comparing = len({now and now.id for now in current.values()}) < len(current)
    spans = [span if comparing else _found_again(context, case, span, versions) for span in request.spans]
    return keep(context, case, request.model_copy(update={"spans": spans}), latest.id)


def _found_again(context: ReviewContext, case: Case, span: Span, versions: Versions) -> Span:
    words, now = words_at(context, case, span, "passages"), versions.current(span.document_id, None)
    if now is None or now.id == span.document_id:
        return span
    reading, provision = context.catalogue.reading(now), versions.passages.place(span).key
    places = [reading.span(found[0].start, found[-1].end) for found in Binder(reading).places(Quotation.parse(words))]
    if len(places) > 1 and (same := reading.provision(provision)):
        places = [place for place in places if same.holds(place)]
    if len(places) != 1:
        raise ConflictError(
            f"The words of this finding cannot be placed in the new version of “{now.name}”. "
            "Edit the finding and select them again, or withdraw it."
        )
    return places[0]


def as_graph(finding: OwnFinding, catalogue: Catalogue) -> dict[str, Any]:
    graph, clauses = GraphDraft(finding.issue), []
    for passage in finding.passages:
        document = catalogue.document(passage.span.document_id)
        clauses.append(graph.passage(document, catalogue.reading(document, passage.span.reading_id), passage.span))
    graph.conclusion(finding.issue, [graph.interpretation(f"This is the reading of {finding.author}.", clauses)])
    return graph.graph()
