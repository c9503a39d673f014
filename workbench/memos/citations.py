"""Binds what a claim quotes, and resolves the provisions that it names. No model takes part."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from workbench.documents import Range, Reading
from workbench.graph.answer_quotes import SHORTEST_QUOTATION
from workbench.graph.binding import Binding, bind, excerpt
from workbench.graph.report import Check, Status
from workbench.graph.schema import Clause
from workbench.memos.results import NamedProvision, Quote
from workbench.search.naming import documents_meant
from workbench.sources.shelf import Shelf, binder_for
from workbench.text.diffs import nearest
from workbench.text.quoted import quoted_passages
from workbench.text.quotes import Quotation
from workbench.text.references import Reference, find_references

_HOLE = "\0"
# What introduces or reports a citation, around the hole that the citation left. The judge is asked about the rest.
_ATTRIBUTION = re.compile(
    rf"""
      \s? [(\[] (?: (?:see|cf\.|per|under) \s (?:also\s)? )? {_HOLE} (?: [,;]? \s (?:and\s)? {_HOLE} )* [)\]]
    | ^ {_HOLE} (?: \s (?:also\s)? (?: states | says | provides | stipulates | specifies | requires ) (?: \sthat\b | : )
                  | \s (?: states | says | provides ) ,? (?= \s ["“‘] ) | : ) \s
    | (?: ^ | ,? \s ) (?: under | per | according \s to | pursuant \s to | in \s accordance \s with | in | see
                        | as \s (?: required | stated | provided | set \s out ) \s (?:by|in) )
      \s {_HOLE} (?: ,? \s and \s {_HOLE} )? ,?
    """,
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Cited:
    substance: str
    """The claim without its citations, which no source repeats about itself."""
    references: tuple[NamedProvision, ...]
    quotes: tuple[Quote, ...]


def citations_in(claim: str, readings: Sequence[Reading], shelf: Shelf) -> Cited:
    quoted = [passage for passage in quoted_passages(claim) if len(passage.words.split()) >= SHORTEST_QUOTATION]
    # A reference inside a quote is the source's own cross-reference.
    written = [found for found in find_references(claim) if not any(passage.holds(found) for passage in quoted)]
    resolved = [_resolve(claim, reference, readings) for reference in written]
    references = tuple(reference for reference, _ in resolved)
    quotes = tuple(_bind(passage.words, references, readings, shelf) for passage in quoted)
    return Cited(_substance(claim, [place for _, place in resolved]), references, quotes)


def _resolve(claim: str, reference: Reference, readings: Sequence[Reading]) -> tuple[NamedProvision, Range]:
    """The provision, and where the reference stands in the claim together with its document's name."""
    meant, name = documents_meant(claim, reference, readings)
    place = _with_name(claim, reference, name, [readings[at].name for at in meant])
    named = NamedProvision(text=place.slice(claim), key=reference.key, pinpoint=reference.pinpoint)
    holders = [(readings[at], provision) for at in meant if (provision := readings[at].provision(reference.key))]
    if not meant:
        problem = "no document here goes by that name"
    elif not holders:
        problem = f"{readings[meant[0]].name} has no such provision" if len(meant) == 1 else "no document here has it"
    elif len(holders) > 1:
        problem = f"it is ambiguous between {' and '.join(reading.name for reading, _ in holders)}"
    else:
        [(reading, provision)] = holders
        part = next((part for part in provision.parts if part.path == reference.path), None)
        if part or not reference.path:
            found = part or provision
            return named.model_copy(update={"span": reading.span(found.start, found.end)}), place
        problem = f"{provision.label} of {reading.name} has no {reference.pinpoint}"
    return named.model_copy(update={"problem": problem}), place


def _with_name(claim: str, reference: Reference, written: str, names: list[str]) -> Range:
    spellings = [re.escape(written.strip(", "))] if written else []
    spellings += [r"[\s_-]".join(map(re.escape, re.split(r"[\s_-]+", name))) for name in names if written]
    name = "|".join(sorted(spellings, key=len, reverse=True)) or "(?!)"
    after = re.compile(rf",?\s(?:(?:of|in)\s(?:the\s)?)?(?:{name})\b", re.IGNORECASE).match(claim, reference.end)
    before = re.compile(rf"\b(?:the\s)?(?:{name}),?\s$", re.IGNORECASE).search(claim, 0, reference.start)
    return Range(
        start=before.start() if before and not after else reference.start, end=(after.end() if after else reference.end)
    )


def _substance(claim: str, citations: list[Range]) -> str:
    holed = claim.replace(_HOLE, " ")
    for place in reversed(citations):
        holed = holed[: place.start] + _HOLE + holed[place.end :]
    bare = _ATTRIBUTION.sub("", holed).strip()
    if not citations or not any(map(str.isalnum, bare)):
        return claim
    bare = bare.replace(_HOLE, "this provision")
    return bare[:1].upper() + bare[1:]


def _bind(words: str, references: Sequence[NamedProvision], readings: Sequence[Reading], shelf: Shelf) -> Quote:
    """Against the provisions that the claim names, or else against whichever document has the words."""
    places = [(named.span.document_id, named.key, named.pinpoint) for named in references if named.span]
    places = places or [(reading.document_id, "", "") for reading in _likeliest(words, readings)]
    bindings = [_bound_to(words, *place, shelf) for place in places]
    if not bindings:
        return Quote(text=words, status=Status.QUOTE_MISMATCH, problem=f"{excerpt(words)} is in none of the documents")
    best = min(bindings, key=lambda binding: (binding.status is not Status.BOUND, len(_faults(binding))))
    location, faults = best.location, _faults(best)
    # Running prose quotes parts of sentences all the time, so only what changes the sense is worth a warning.
    warnings = [f.message for f in best.findings if f.check in (Check.MATERIAL_OMISSION, Check.EDITION)]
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


def _bound_to(words: str, document_id: str, key: str, pinpoint: str, shelf: Shelf) -> Binding:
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
