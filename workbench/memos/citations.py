"""What a claim quotes and cites, bound to the documents and set apart from what it asserts. No model takes part."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from types import MappingProxyType

from workbench.documents import Range, Reading
from workbench.graph.answer_quotes import SHORTEST_QUOTATION
from workbench.graph.binding import SCOPE_NOTE, Binding, bind, excerpt
from workbench.graph.schema import Clause
from workbench.memos.credits import HOLE, REPORTS, UNDER, credit_in
from workbench.memos.references import provisions_named
from workbench.memos.surroundings import LongQuotation
from workbench.results.graph import Check, Status
from workbench.results.memo import NamedProvision, Quote
from workbench.sources.shelf import LibraryShelf, binder_for
from workbench.sources.titles import cited_as
from workbench.text.diffs import nearest
from workbench.text.quoted import quoted_passages
from workbench.text.quotes import Quotation

UNSETTLED: Mapping[str, str] = MappingProxyType({})
# At most an "according to" or "see also" stands between the reference and the start of a claim, a bracket or a cell.
_APART = re.compile(r"(?:^|[(\[:;]\s?)(?:[\w.]{1,12}\s){0,2}$")
_BRACKETED = rf"\s? [(\[] (?: (?:see|cf\.|per|under) \s (?:also\s)? )? {HOLE} (?: [,;]? \s (?:and\s)? {HOLE} )* [)\]]"
# A reference that only says where the claim stands: in brackets, or as in "Under Article 5," and "Article 5 says".
_ONLY_A_SOURCE = re.compile(
    rf"{_BRACKETED} \.? $ | ^ {UNDER} \s {HOLE} | ^ {HOLE} (?: : | \s (?:also\s)? {REPORTS} \b )", re.VERBOSE | re.I
)
# What introduces or reports a citation, around the hole that the citation left. The judge is asked about the rest.
_ATTRIBUTION = re.compile(
    rf"""
      {_BRACKETED}
    | ^ {HOLE} (?: \s (?:also\s)? {REPORTS} (?: \sthat\b | : )
                 | \s (?: states | says | provides ) ,? (?= \s ["“‘] ) | : ) \s
    | (?: ^ | ,? \s ) (?: {UNDER} | in \s accordance \s with | in | see
                        | as \s (?: required | stated | provided | set \s out ) \s (?:by|in) )
      \s {HOLE} (?: ,? \s and \s {HOLE} )? ,?
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A table's cell, or a labelled field, that holds only references: "…; Legal basis: Art. 19; Art. 5."
_REFERENCE_CELL = re.compile(
    rf"""
    (?: (?P<first> ^ ) | ; \s ) (?: [^:;{HOLE}]{{1,40}} : \s )? {HOLE} (?: (?: [,;] | \s (?:and|&|/) ) \s {HOLE} )*
    (?(first) ; \s | (?= ; \s | \.? $ ) )
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Citations:
    substance: str
    """The claim without its citations, which no source repeats about itself."""
    references: tuple[NamedProvision, ...]
    quotes: tuple[Quote, ...]
    source: Reading | None = None
    """The one document to which the claim ascribes itself, where it names no provision."""
    set_apart: bool = False
    """A reference opens the claim or stands in brackets, unlike that of "must comply with Article 30"."""
    as_source: bool = False
    """Its references only say where it stands, so it is no excuse that the evidence mentions them."""
    absent: str = ""
    """The name of a document to which it ascribes itself, and which is not here."""


def citations_in(
    claim: str, readings: Sequence[Reading], shelf: LibraryShelf, meanings: Mapping[str, str] = UNSETTLED
) -> Citations:
    quoted = [passage for passage in quoted_passages(claim) if len(passage.words.split()) >= SHORTEST_QUOTATION]
    references, places = provisions_named(claim, readings, meanings, quoted)
    credit = credit_in(claim, readings)
    source = None if references else credit.source
    quotes = tuple(_bind(passage.words, references, [source] if source else readings, shelf) for passage in quoted)
    if not references:
        return Citations(credit.substance, (), quotes, source, absent=credit.absent)
    holed = claim.replace(HOLE, " ")
    for place in reversed(places):
        holed = holed[: place.start] + HOLE + holed[place.end :]
    holed = _REFERENCE_CELL.sub("", holed)
    rest = _ATTRIBUTION.sub("", holed).strip()
    substance = rest.replace(HOLE, "this provision") if any(map(str.isalnum, rest)) else claim
    return Citations(
        substance[0].upper() + substance[1:],
        references,
        quotes,
        set_apart=any(_APART.search(claim, 0, place.start) for place in places),
        as_source=HOLE not in _ONLY_A_SOURCE.sub("", holed),
        absent=credit.absent,
    )


def is_citation(words: str, readings: Sequence[Reading], shelf: LibraryShelf) -> bool:
    """Whether they say nothing but a source, so that in brackets they would add nothing to a claim's substance."""
    return citations_in(f"Claim ({words})", readings, shelf).substance == "Claim"


def citations_of(
    quotation: LongQuotation, readings: Sequence[Reading], shelf: LibraryShelf, meanings: Mapping[str, str]
) -> Citations:
    cited = citations_in(quotation.attribution, readings, shelf, meanings)
    quote = _bind(quotation.words, cited.references, [cited.source] if cited.source else readings, shelf)
    return replace(cited, quotes=(quote,))


def within(claim: Citations, quotation: Citations) -> Citations:
    """A sentence of a long quotation answers for all of it, and for where it is said to stand."""
    return Citations(
        claim.substance,
        tuple(dict.fromkeys((*quotation.references, *claim.references))),
        tuple({quote.text: quote for quote in (*claim.quotes, *quotation.quotes)}.values()),
        claim.source or quotation.source,
        absent=claim.absent or quotation.absent,
    )


def _bind(words: str, references: Sequence[NamedProvision], readings: Sequence[Reading], shelf: LibraryShelf) -> Quote:
    """Against the provisions that the claim names, or else against whichever document has the words."""
    places = [(named.span.document_id, named.key, named.pinpoint) for named in references if named.span]
    places = places or [(reading.document_id, "", "") for reading in _likeliest(words, readings)]
    bindings = [_bound_to(words, *place, shelf) for place in places]
    # The words may well stand in the document that is missing, so they cannot be called a misquote.
    is_unchecked = any(named.document_missing for named in references) and not any(named.span for named in references)
    if is_unchecked and not any(binding.status is Status.BOUND for binding in bindings):
        problem = f"{excerpt(words)} could not be looked up, because its source is missing"
        return Quote(text=words, status=Status.NOT_SERVED, problem=problem)
    if not bindings:
        where = f"not in {cited_as(readings[0])}" if len(readings) == 1 else "in none of the documents"
        return Quote(text=words, status=Status.QUOTE_MISMATCH, problem=f"{excerpt(words)} is {where}")
    best = min(bindings, key=lambda binding: (binding.status is not Status.BOUND, len(_faults(binding))))
    location, faults = best.location, _faults(best)
    # Running prose quotes parts of sentences all the time, so only what changes the sense is worth a warning.
    warnings = [f.message for f in best.findings if f.check in (Check.MATERIAL_OMISSION, Check.RECITAL, Check.EDITION)]
    warnings += [reason.message for reason in best.reasons if reason.code == SCOPE_NOTE]
    return Quote(
        text=words,
        status=best.status,
        citation=best.citation,
        span=location and location.served.reading.span(location.whole.start, location.whole.end),
        problem=faults[0] if faults else None,
        warnings=tuple(warning for warning in warnings if warning not in faults),
    )


def _likeliest(words: str, readings: Sequence[Reading]) -> list[Reading]:
    quotation = Quotation.parse(words)
    holding = [reading for reading in readings if binder_for(reading).places(quotation)]
    resembling = (r for r in readings if nearest(words, binder_for(r).prose, Range(start=0, end=len(r.text))))
    return holding or list(islice(resembling, 1))


def _bound_to(words: str, document_id: str, key: str, pinpoint: str, shelf: LibraryShelf) -> Binding:
    document = shelf.document(document_id)
    reference = f"{document.name}:{key}" if key else document.name
    clause = Clause.model_validate(
        {"id": "quote", "kind": "clause", "canonical_ref": reference, "lookup": {"source_id": document.source_id}}
        | {"quote": words, "quote_language": document.language, "pinpoint": pinpoint or None}
    )
    return bind(clause, shelf.serve_version(document, key or None), shelf)


def _faults(binding: Binding) -> list[str]:
    """That it did not bind, or stands in another paragraph. An omitted "not" is left to the judge, who reads it."""
    return [finding.message for finding in binding.findings if finding.check in (Check.NOT_BOUND, Check.PINPOINT)]
