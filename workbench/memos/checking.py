"""Judges each claim of a memo, and holds it to what it quotes and cites."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date
from functools import cache, reduce

from workbench.documents import Reading, Span
from workbench.judge import ClaimText, Judge, overruled
from workbench.memos.citations import Cited, citations_in, citations_of, followed_by, within
from workbench.memos.intake import Brought
from workbench.memos.references import references_in
from workbench.progress import Progress
from workbench.results.memo import Memo, MemoClaim, NamedProvision
from workbench.results.verification import JudgedBy, JudgedClaim, Label, Verification, Wording
from workbench.sources.shelf import LibraryShelf
from workbench.sources.titles import cited_as


def check_memo(
    brought: Brought,
    readings: Sequence[Reading],
    shelf: LibraryShelf,
    judge: Judge,
    day: date,
    meanings: Mapping[str, str],
    progress: Progress,
    on_claim: Callable[[MemoClaim], None] | None = None,
) -> Memo:
    """`on_claim` is told each claim as it is first judged. A wider search or an LLM may still change that."""
    cited = _citations(brought, readings, shelf, meanings, progress)
    titles = {reading.name: cited_as(reading) for reading in readings}

    def as_written(index: int, judged: JudgedClaim) -> MemoClaim:
        claim, found = brought.claims[index], cited[index]
        held = dict(_held_to_citations(judged, found, titles)) | {
            "id": f"c{index + 1}",
            "text": claim.text,
            "span": claim.span,
        }
        return MemoClaim(**held, section=brought.sections[index], references=found.references, quotes=found.quotes)

    asked = [ClaimText(found.substance, within=_places(found)) for found in cited]
    watcher = (lambda index, judged: on_claim(as_written(index, judged))) if on_claim else None
    verification = judge.verify(asked, readings, progress, watcher)
    judged = _with_wider_search(cited, verification.claims, readings, judge, progress)
    claims = [as_written(*each) for each in enumerate(judged or [_not_checked(verification)] * len(cited))]
    found = dict(verification.model_copy(update={"claims": tuple(claims)}))
    if brought.reworded_by:
        found["models"] = tuple(dict.fromkeys((*verification.models, brought.reworded_by)))
        found["notices"] = (*verification.notices, f"The claims were worded by an LLM ({brought.reworded_by}).")
    return Memo(**found, text=brought.text, as_of=day, fallbacks=brought.fallbacks)


def _citations(
    brought: Brought, readings: Sequence[Reading], shelf: LibraryShelf, meanings: Mapping[str, str], progress: Progress
) -> list[Cited]:
    bound = cache(lambda quotation: citations_of(quotation, readings, shelf, meanings))
    cited = []
    for done, (claim, quotations) in enumerate(zip(brought.claims, brought.quotations, strict=True)):
        progress("Finding the quotes", done, len(brought.claims))
        found = citations_in(claim.text, readings, shelf, meanings)
        for citation in brought.citations_after[done]:
            found = followed_by(found, citations_in(f"({citation})", readings, shelf, meanings))
        cited.append(reduce(within, map(bound, quotations), found))
    return cited


def _places(cited: Cited) -> tuple[Span, ...]:
    """The provisions that a claim names, or the one document to which it ascribes itself."""
    if cited.source:
        return (cited.source.span(0, len(cited.source.text)),)
    return tuple(named.span for named in cited.references if named.span)


def _with_wider_search(
    cited: Sequence[Cited],
    judged: Sequence[JudgedClaim],
    readings: Sequence[Reading],
    judge: Judge,
    progress: Progress,
) -> list[JudgedClaim]:
    """Where the cited place settles nothing, the reviewer is told what the other places say."""
    undecided = [index for index, claim in enumerate(judged) if _places(cited[index]) and claim.label is Label.NEI]
    anywhere = [ClaimText(cited[index].substance) for index in undecided]
    second = dict(zip(undecided, judge.verify(anywhere, readings, progress).claims if anywhere else (), strict=False))
    decided = {index: claim for index, claim in second.items() if _tells_more(claim, cited[index])}
    return [decided.get(index, first) for index, first in enumerate(judged)]


def _tells_more(wider: JudgedClaim, cited: Cited) -> bool:
    """A cited provision that bears a claim out only when its neighbours are read too does not say it."""
    if wider.label is Label.SUPPORTED:
        return not (cited.as_source and _rests_on_any(wider, _places(cited)))
    return wider.label is Label.REFUTED


def _held_to_citations(claim: JudgedClaim, cited: Cited, titles: Mapping[str, str]) -> JudgedClaim:
    # A reference that the evidence makes too is part of what the source says, not the claim's citation of it.
    texts = [evidence.context or evidence.snippet for evidence in claim.evidence]
    echoed = {(found.key, found.pinpoint) for text in texts for found in references_in(text)}
    # That does not excuse citing an act for what a delegated act says about its article.
    read = {evidence.span.reading_id for evidence in claim.evidence if evidence.span}
    own = [
        named
        for named in cited.references
        if cited.as_source
        or (named.key, named.pinpoint) not in echoed
        or (cited.set_apart and named.span and named.span.reading_id not in read)
    ]
    faults = [quote.problem for quote in cited.quotes if quote.problem]
    faults += [f"{named.text} could not be looked up: {named.problem}" for named in own if named.problem]
    if cited.absent_act and not any(cited.absent_act in text for text in texts):
        faults.append(f"it cites {cited.absent_act}, which is not among the documents")
    credited = own[0].text if own else cited_as(cited.source) if cited.source else None
    if not faults and credited and claim.label is Label.SUPPORTED and not _rests_on_any(claim, _places(cited)):
        best = claim.evidence[0]
        found_in = ", ".join(filter(None, (titles.get(best.document_name), best.section)))
        faults = [f"it cites {credited}, and its support was found in {found_in}"]
    return overruled(claim, "; ".join(faults)) if faults else _with_unconfirmed(claim, own, read)


def _with_unconfirmed(claim: JudgedClaim, cited: Sequence[NamedProvision], read: Collection[str]) -> JudgedClaim:
    """One document's support is enough for the label, but says nothing of another that is cited beside it."""
    others = [named.text for named in cited if named.span and named.span.reading_id not in read]
    if claim.label is not Label.SUPPORTED or not others:
        return claim
    rationale = f"{claim.rationale} It also cites {' and '.join(others)}, which was not confirmed. Check that."
    return claim.model_copy(update={"wording": Wording.POSSIBLY, "rationale": rationale})


def _rests_on_any(claim: JudgedClaim, places: Sequence[Span]) -> bool:
    """By the deciding clause alone. The cited one may be shown only because it stands next to that."""
    spans = [evidence.span for evidence in claim.evidence[:1] if evidence.span]
    return any(span.reading_id == place.reading_id and span.overlaps(place) for span in spans for place in places)


def _not_checked(verification: Verification) -> JudgedClaim:
    return JudgedClaim(
        id="",
        text="",
        span=None,
        label=Label.NEI,
        confidence=0,
        score=0,
        wording=Wording.NOT_CHECKED,
        numeric_gated=False,
        evidence=(),
        candidates_considered=0,
        rationale=f"Not checked. {verification.reason}",
        judged_by=JudgedBy.NOBODY,
    )
