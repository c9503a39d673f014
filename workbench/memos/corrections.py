"""Corrects a memo's misquote from our own records, and tells its author what to correct."""

from collections.abc import Collection, Iterator

from workbench.graph.corrections import ReadingAt, numbered, sources_words, words_at
from workbench.results.graph import Status
from workbench.results.memo import Memo, MemoClaim, Quote
from workbench.results.verification import DOUBTS
from workbench.sources.titles import cited_as

_ASKED = (
    "I checked your answer against the sources, and found the faults below. "
    "Correct each one from the source's words, drop what they do not support, and send the whole answer again."
)


def requoted(memo: Memo, claim: MemoClaim, quote: Quote, reading_at: ReadingAt) -> str | None:
    """The memo with a misquote in its source's words. None where there are none, or the quote is broken by markup."""
    nearest = quote.citation.nearest if quote.citation and quote.citation.diff else None
    at = memo.text.find(quote.text, claim.span.start, claim.span.end) if claim.span else -1
    if nearest is None or at < 0:
        return None
    return memo.text[:at] + words_at(nearest, reading_at) + memo.text[at + len(quote.text) :]


def corrections(memo: Memo, reading_at: ReadingAt, accepted: Collection[str] = ()) -> str:
    """A message for the assistant, or nothing. Claims that the reviewer has `accepted` are left out."""
    faults = {claim.id: list(_faults(claim, reading_at)) for claim in memo.claims if claim.id not in accepted}
    return numbered(_ASKED, ["\n   ".join([f"“{c.text}”", *faults[c.id]]) for c in memo.claims if faults.get(c.id)])


def _faults(claim: MemoClaim, reading_at: ReadingAt) -> Iterator[str]:
    for named in claim.references:
        # That we lack a document, or have two, is no fault of the author's.
        if named.problem and not (named.document_missing or named.candidates):
            yield f"Fault: {named.problem}."
    for quote in (quote for quote in claim.quotes if quote.status is not Status.NOT_SERVED):
        yield from (f"Fault: {fault}." for fault in filter(None, [quote.problem, *quote.warnings]))
        if quote.problem and quote.citation:
            yield f"The source says: “{sources_words(quote.citation, reading_at)}”"
    # Without the cited document, a model has read only others, whose words would mislead the assistant.
    if claim.wording in DOUBTS and not (claim.references and all(named.document_missing for named in claim.references)):
        yield f"Doubt, from a model: {claim.rationale}"
        for piece in claim.evidence[:1]:
            if piece.span:
                place = ", ".join(filter(None, [cited_as(reading_at(piece.span)), piece.section]))
                yield f"{place} says: “{piece.context or piece.snippet}”"
