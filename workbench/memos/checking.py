"""Judges each claim of a memo, and holds it to what it quotes and cites."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache, reduce

from workbench.claims.extraction import statements
from workbench.claims.judge import Argument, ClaimText, Judge
from workbench.claims.premises import overruled, premises_at
from workbench.documents import Reading
from workbench.memos.citations import Cited, citations_in, citations_of, within
from workbench.memos.deadlines import beside_special_case, other_start
from workbench.memos.intake import Brought
from workbench.progress import Progress
from workbench.results.memo import Memo, MemoClaim, NamedProvision
from workbench.results.verification import Evidence, JudgedBy, JudgedClaim, Label, Verification, Wording
from workbench.sources.shelf import Shelf
from workbench.text.references import find_references


def check_memo(
    brought: Brought, readings: Sequence[Reading], shelf: Shelf, judge: Judge, day: date, progress: Progress
) -> Memo:
    cited = _citations(brought, readings, shelf, progress)
    verification = judge.verify([ClaimText(text=found.substance) for found in cited], readings, progress)
    judged = list(verification.claims) or [_not_checked(verification)] * len(cited)
    if verification.claims:
        by_id = {reading.id: reading for reading in readings}
        judged = _in_general_rules(judged, by_id, judge, progress)
        judged = _in_cited_provisions(judged, cited, by_id, judge, progress)
        judged = _in_credited_documents(judged, cited, judge, progress)
        judged = [overruled(each, because) if (because := other_start(each, by_id)) else each for each in judged]
    claims = [
        MemoClaim(
            **{**dict(_held_to_citations(result, found)), "id": f"c{number}", "text": claim.text, "span": claim.span},
            section=section,
            references=found.references,
            quotes=found.quotes,
        )
        for number, (claim, section, found, result) in enumerate(
            zip(brought.claims, brought.sections, cited, judged, strict=True), 1
        )
    ]
    found = dict(verification.model_copy(update={"claims": tuple(claims)}))
    if brought.reworded_by:
        found["models"] = tuple(dict.fromkeys((*verification.models, brought.reworded_by)))
        found["notices"] = (*verification.notices, f"The claims were worded by an LLM ({brought.reworded_by}).")
    return Memo(**found, text=brought.text, as_of=day, fallbacks=brought.fallbacks)


def _citations(brought: Brought, readings: Sequence[Reading], shelf: Shelf, progress: Progress) -> list[Cited]:
    bound = cache(lambda quotation: citations_of(quotation, readings, shelf))
    cited = []
    for done, (claim, quotations) in enumerate(zip(brought.claims, brought.quotations, strict=True)):
        progress("Finding the quotes", done, len(brought.claims))
        cited.append(reduce(within, map(bound, quotations), citations_in(claim.text, readings, shelf)))
    return cited


def _in_general_rules(
    judged: list[JudgedClaim], by_id: Mapping[str, Reading], judge: Judge, progress: Progress
) -> list[JudgedClaim]:
    """A deadline that was faulted for leaving out a special case's condition may be the general one."""
    again = {
        index: Argument(claim=ClaimText(text=claim.text), premises=premises)
        for index, claim in enumerate(judged)
        if (premises := beside_special_case(claim, by_id))
    }
    second = dict(zip(again, _weighed([*again.values()], by_id, judge, progress), strict=False))
    borne_out = {index: claim for index, claim in second.items() if claim.wording is Wording.LIKELY}
    return [borne_out.get(index, first) for index, first in enumerate(judged)]


def _in_cited_provisions(
    judged: list[JudgedClaim], cited: list[Cited], by_id: Mapping[str, Reading], judge: Judge, progress: Progress
) -> list[JudgedClaim]:
    """A claim that names its provision is judged there, when its best evidence was found somewhere else."""
    again = {
        index: [named.span for named in found.references if named.span]
        for index, found in enumerate(cited)
        if any(named.span for named in found.references) and not _rests_on_any(judged[index], found.references)
    }
    if not again:
        return judged
    arguments = [
        Argument(
            claim=ClaimText(text=cited[index].substance),
            premises=tuple(premise for span in spans for premise in premises_at(by_id[span.reading_id], [span])),
        )
        for index, spans in again.items()
    ]
    second = dict(zip(again, _weighed(arguments, by_id, judge, progress), strict=False))
    return [second[i] if i in second and second[i].label is not Label.NEI else first for i, first in enumerate(judged)]


def _weighed(
    arguments: Sequence[Argument], by_id: Mapping[str, Reading], judge: Judge, progress: Progress
) -> list[JudgedClaim]:
    """The judge knows a premise only by its words, so each piece of evidence is given its place again."""

    def placed(piece: Evidence) -> Evidence:
        assert piece.span
        reading = by_id[piece.span.reading_id]
        at = next(each for each in statements(reading) if each.span.overlaps(piece.span))
        return piece.model_copy(update={"document_name": reading.name, "section": at.section, "page_no": at.page_no})

    claims = judge.weigh(arguments, progress).claims
    return [claim.model_copy(update={"evidence": tuple(map(placed, claim.evidence))}) for claim in claims]


def _in_credited_documents(
    judged: list[JudgedClaim], cited: list[Cited], judge: Judge, progress: Progress
) -> list[JudgedClaim]:
    """What a claim ascribes to one document is not borne out by another."""
    judged = list(judged)
    for source in {found.source.id: found.source for found in cited if found.source}.values():
        astray = [
            index
            for index, found in enumerate(cited)
            if found.source is source
            and judged[index].label is Label.SUPPORTED
            and not _rests_in(judged[index], source)
        ]
        claims = [ClaimText(text=cited[index].substance) for index in astray]
        second = dict(zip(astray, judge.verify(claims, [source], progress).claims if claims else (), strict=False))
        for index in astray:
            first = judged[index]
            because = f"it cites {source.name}, and its support was found in {_where(first)}"
            decided = index in second and second[index].label is not Label.NEI
            judged[index] = second[index] if decided else overruled(first, because)
    return judged


def _rests_in(claim: JudgedClaim, reading: Reading) -> bool:
    return claim.best_span is not None and claim.best_span.reading_id == reading.id


def _where(claim: JudgedClaim) -> str:
    return ", ".join(filter(None, (claim.evidence[0].document_name, claim.evidence[0].section)))


def _rests_on_any(claim: JudgedClaim, references: Sequence[NamedProvision]) -> bool:
    spans = [evidence.span for evidence in claim.evidence if evidence.span]
    places = [named.span for named in references if named.span]
    return any(span.reading_id == place.reading_id and span.overlaps(place) for span in spans for place in places)


def _held_to_citations(claim: JudgedClaim, cited: Cited) -> JudgedClaim:
    # A reference that the evidence makes too is part of what the source says, not the claim's citation of it.
    echoed = {
        (found.key, found.pinpoint)
        for evidence in claim.evidence
        for found in find_references(evidence.context or evidence.snippet)
    }
    own = [named for named in cited.references if (named.key, named.pinpoint) not in echoed]
    faults = [quote.problem for quote in cited.quotes if quote.problem]
    faults += [f"{named.text} could not be looked up: {named.problem}" for named in own if named.problem]
    if not faults and own and claim.label is Label.SUPPORTED and not _rests_on_any(claim, own):
        faults = [f"it cites {own[0].text}, and its support was found in {_where(claim)}"]
    return overruled(claim, "; ".join(faults)) if faults else claim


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
