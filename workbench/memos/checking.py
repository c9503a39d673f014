"""Judges each claim of a memo, and holds it to what it quotes and cites."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cache, reduce

from workbench.claims import Assertion
from workbench.claims.document import statements_at
from workbench.documents import Reading, Span
from workbench.evidence.clauses import clauses_at
from workbench.judge import Argument, ClaimText, Judge, overruled
from workbench.judge.decision import Decision
from workbench.judge.judged import as_judged
from workbench.memos.citations import Citations, citations_in, citations_of, is_citation, within
from workbench.memos.intake import MemoInput, WrittenClaim
from workbench.memos.references import meanings_of, references_in
from workbench.progress import Progress
from workbench.results.memo import Memo, MemoClaim, NamedProvision
from workbench.results.verification import JudgedClaim, Label, Verification, Wording
from workbench.sources.shelf import LibraryShelf
from workbench.sources.titles import cited_as
from workbench.text.quantities.units import dollars_named
from workbench.text.references import INLINE_POINT
from workbench.text.stems import stems


def check_memo(
    given: MemoInput,
    readings: Sequence[Reading],
    shelf: LibraryShelf,
    judge: Judge,
    day: date,
    meanings: Mapping[str, str],
    progress: Progress,
    on_claim: Callable[[MemoClaim], None] | None = None,
) -> Memo:
    """`on_claim` is told each claim as it is first judged. A wider search or an LLM may still change that."""
    written, cited = _citations(given.claims, readings, shelf, meanings, progress)
    by_id = {reading.id: reading for reading in readings}

    def as_written(index: int, judged: JudgedClaim) -> MemoClaim:
        claim, found = written[index], cited[index]
        held = dict(_held_to_citations(judged, found, by_id)) | {
            "id": f"c{index + 1}",
            "text": claim.text,
            "span": claim.span,
        }
        return MemoClaim(**held, section=claim.section, references=found.references, quotes=found.quotes)

    asked = [ClaimText(found.substance, within=_places(found)) for found in cited]
    watcher = (lambda index, judged: on_claim(as_written(index, judged))) if on_claim else None
    verification = judge.verify(asked, readings, progress, watcher)
    judged = _with_wider_search(cited, verification.claims, readings, judge, progress)
    judged = [_without_heading(claim, found, by_id, judge) for claim, found in zip(judged, cited, strict=False)]
    claims = [as_written(*each) for each in enumerate(judged or [_not_checked(verification)] * len(cited))]
    found = dict(verification.model_copy(update={"claims": tuple(claims)}))
    if given.reworded_by:
        found["models"] = tuple(dict.fromkeys((*verification.models, given.reworded_by)))
        found["notices"] = (*verification.notices, f"The claims were worded by an LLM ({given.reworded_by}).")
    return Memo(**found, text=given.text, as_of=day, fallbacks=given.fallbacks)


def _citations(
    claims: Sequence[WrittenClaim],
    readings: Sequence[Reading],
    shelf: LibraryShelf,
    meanings: Mapping[str, str],
    progress: Progress,
) -> tuple[list[WrittenClaim], list[Citations]]:
    """A "See clause 2.1." is checked with the claim that it follows, and is no claim itself."""
    bound = cache(lambda quotation: citations_of(quotation, readings, shelf, meanings))
    cites = cache(lambda words: is_citation(words.strip(". "), readings, shelf))
    trailing = {words for claim in claims for words in claim.citations_after if cites(words) and not cites(claim.text)}
    repeated = {words.strip("(). ") for words in trailing}
    written, cited = [claim for claim in claims if claim.text.strip("(). ") not in repeated], []
    for done, claim in enumerate(written):
        progress("Finding the quotes", done, len(written))
        text = claim.text + "".join(f" ({words})" for words in claim.citations_after if words in trailing)
        cited.append(reduce(within, map(bound, claim.quotations), citations_in(text, readings, shelf, meanings)))
    return written, cited


def _places(cited: Citations) -> tuple[Span, ...]:
    """The provisions that a claim names, or the one document to which it ascribes itself."""
    if cited.source:
        return (cited.source.span(0, len(cited.source.text)),)
    return tuple(named.span for named in cited.references if named.span)


def _with_wider_search(
    cited: Sequence[Citations],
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


def _tells_more(wider: JudgedClaim, cited: Citations) -> bool:
    """A cited provision that bears a claim out only when its neighbours are read too does not say it."""
    if wider.label is Label.SUPPORTED:
        return not (cited.as_source and _rests_on_any(wider, _places(cited)))
    return wider.label is Label.REFUTED


def _without_heading(
    claim: JudgedClaim, cited: Citations, readings: Mapping[str, Reading], judge: Judge
) -> JudgedClaim:
    """A paragraph is read under its article's heading. A claim that has words from there is judged again without it."""
    if claim.label is not Label.SUPPORTED or cited.source or not _rests_on_any(claim, _places(cited)):
        return claim
    read = [evidence.span for evidence in claim.evidence if evidence.span]
    reading = readings[read[0].reading_id]
    own = " ".join(place.slice(reading.text) for place in _places(cited) if place.reading_id == reading.id)
    clauses = clauses_at(reading, read)
    borrowed = set(stems(cited.substance)) & set(stems(" ".join(clause.heading for clause in clauses)))
    if not borrowed or borrowed <= set(stems(own)):
        return claim
    bare = tuple(replace(clause, heading="") for clause in clauses)
    again = judge.weigh([Argument(ClaimText(cited.substance), bare)], [reading]).claims
    if again and again[0].label is Label.SUPPORTED:
        return claim
    return overruled(claim, "its words are rather those of the heading than of the place that it cites")


def _held_to_citations(claim: JudgedClaim, cited: Citations, readings: Mapping[str, Reading]) -> JudgedClaim:
    # A reference that the evidence makes too is part of what the source says, not the claim's citation of it.
    texts = [evidence.context or evidence.snippet for evidence in claim.evidence]
    made = (meant for text in texts for found in references_in(text) for meant in meanings_of(found))
    echoed = {(meant.key, meant.pinpoint) for meant in made}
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
    if cited.absent and not any(cited.absent.lower() in text.lower() for text in texts):
        faults.append(f"it cites {cited.absent}, and no document here goes by that name")
    faults += _unsettled_dollars(cited.substance, claim, readings)
    credited = own[0].text if own else cited_as(cited.source) if cited.source else None
    if not faults and credited and claim.label is Label.SUPPORTED and (best := claim.evidence[0].span):
        reading = readings[best.reading_id]
        if not _rests_on_any(claim, _places(cited)):
            found_in = ", ".join(filter(None, (cited_as(reading), claim.evidence[0].section)))
            faults = [f"it cites {credited}, and its support was found in {found_in}"]
        elif own and all(named.pinpoint for named in own) and _borrows(cited.substance, _places(cited), best, reading):
            faults = [f"it cites {credited}, and its words are rather those of the heading or of another point"]
    return overruled(claim, "; ".join(faults)) if faults else _with_hints(claim, cited.substance, own, read)


def _unsettled_dollars(said: str, claim: JudgedClaim, readings: Mapping[str, Reading]) -> list[str]:
    """In a document that names Canadian dollars, a bare "$500" is not known to be "USD 500"."""
    if claim.label is not Label.SUPPORTED or (best := claim.evidence[0]).span is None:
        return []
    named = dollars_named(said) - dollars_named(best.context or best.snippet)
    others = named and dollars_named(readings[best.span.reading_id].text) - named
    return [f"it names {min(named)} where its source does not, and that document names {min(others)}"] if others else []


def _borrows(claim: str, cited: Sequence[Span], deciding: Span, reading: Reading) -> bool:
    """The judge reads a point under its article's title, and an inline point with the rest of its sentence."""
    stated, provision = statements_at(reading, deciding), reading.provision_at(deciding.start)
    own = [place.slice(reading.text) for place in cited if place.reading_id == reading.id]
    own += [INLINE_POINT.split(statement.text)[0] for statement in stated]
    beside = [provision.title if provision else "", *(statement.text for statement in stated)]
    claimed, held = set(stems(claim)) - set(stems(Assertion(text=claim).party or "")), set(stems(" ".join(own)))
    return len(claimed.intersection(stems(" ".join(beside))) - held) >= max(1, len(claimed & held))


def _with_hints(claim: JudgedClaim, said: str, cited: Sequence[NamedProvision], read: Collection[str]) -> JudgedClaim:
    """What a true claim may have too, so that it keeps its label and only loses "likely"."""
    if claim.label is not Label.SUPPORTED:
        return claim
    hints, claimed, best = [], Assertion(text=said), claim.evidence[0]
    # One document's support says nothing of another that is cited beside it.
    if others := [named.text for named in cited if named.span and named.span.reading_id not in read]:
        hints.append(f"It also cites {' and '.join(others)}, which was not confirmed. Check that.")
    # The other cues, such as "without prejudice to", seldom take anything from the rule.
    stated = Assertion(text=best.context or best.snippet)
    excepted = [words for words in stated.exceptions if words.lower().startswith(("unless", "except"))]
    if excepted and not (claimed.exceptions or claimed.conditions):
        hints.append(f"The source adds “{excepted[0]}”. Check whether that matters.")
    unsure = {"wording": Wording.POSSIBLY, "rationale": " ".join([claim.rationale, *hints])}
    return claim.model_copy(update=unsure) if hints else claim


def _rests_on_any(claim: JudgedClaim, places: Sequence[Span]) -> bool:
    """By the deciding clause alone. The cited one may be shown only because it stands next to that."""
    spans = [evidence.span for evidence in claim.evidence[:1] if evidence.span]
    return any(span.reading_id == place.reading_id and span.overlaps(place) for span in spans for place in places)


def _not_checked(verification: Verification) -> JudgedClaim:
    decision = Decision.not_checked(f"Not checked. {verification.reason}")
    return as_judged("", ClaimText(""), decision, None, calibrated=False)
