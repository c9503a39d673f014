"""The provisions that a claim names, and the document to which it ascribes itself."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from workbench.documents import Range, Reading
from workbench.evidence.naming import documents_meant, names_of
from workbench.memos.names import name_pattern, spelling
from workbench.results.memo import NamedProvision
from workbench.sources.acts import KNOWN_ACTS, Act, numbered_act
from workbench.sources.titles import act_heading, act_of, cited_as
from workbench.text.references import Reference, find_references, listed_references, pinpoint_path

# Every claim is tried against every document's names, and a library has more of them than `re` keeps.
PATTERNS_KEPT = 8192

_OPENING = re.compile(r"(?P<word>[^\W\d_]+?)(?P<plural>s)?\b\.?\s?|§\s?", re.IGNORECASE)
# "point (b) of", "paragraph 2 of"
_PART_OF = re.compile(r"\b(?:point|paragraph)\s(?P<step>\(\w{1,4}\)|\d{1,3})\sof\s", re.IGNORECASE)
_REPORTS = "(?: says | states | provides | stipulates | requires | confirms | reports | found | notes | shows )"
_AS_SUBJECT = r"""
    (?:the\s)? (?:{name})
    (?= \s (?:also\s)? (?: {reports} | applies | (?:shall | will | does\snot) \s apply | enter(?:s|ed) | covers
                         | lays \s down | sets \s out | establishes | obliges | allows | permits | prohibits ) \b )
"""
_NAMED = r"^ ,? \s? (?: (?:of|in) \s (?:the\s)? )? (?:{name}) $"
# In brackets at the end, or in a table's cell.
_CREDIT_APART = r"""
      \s? \( (?: see \s | source: \s )? (?:the\s)? (?:{name}) \) (?= \.? $ )
    | ; \s (?: source | (?:legal\s)? basis | reference ) : \s (?:the\s)? (?:{name}) (?= ; | \.? $ )
"""
_CREDIT_FIRST = r"""
      ^ (?: according \s to | per | under | pursuant \s to ) \s (?:the\s)? (?:{name})
      (?: , | \s (?: the | an? | each | every | all ) \b )
    | ^ (?:the\s)? (?:{name}) \s (?:also\s)? {reports} \b
"""
_CREDIT_WITHIN = r"""
    \b (?: according \s to | per | under | pursuant \s to ) \s (?:the\s)? (?:{name}) (?= \s? [,.;:)] | $ )
"""
_PLAIN_CREDIT = f"{_CREDIT_FIRST} | {_CREDIT_APART}"
_CREDITING = f"{_PLAIN_CREDIT} | {_CREDIT_WITHIN}"
_OPENING_CREDIT = r"""
    (?: (?: according \s to | per | under | pursuant \s to ) \s (?:the\s)? (?:{name})
        (?: , | (?= \s (?: the | an? | each | every | all ) \b ) )
      | (?:the\s)? (?:{name}) \s (?:also\s)? {reports} (?: \s that | : )
    ) \s (?=\S)
"""


def references_in(text: str) -> list[Reference]:
    """Each with the point that stands before it, as in "point (b) of Article 30(2)"."""
    parts = {part.end(): part for part in _PART_OF.finditer(text)}
    return [
        found.model_copy(update={"start": part.start(), "path": (*found.path, *pinpoint_path(part["step"]))})
        if (part := parts.get(found.start))
        else found
        for found in find_references(text)
    ]


def provisions_named(
    claim: str, readings: Sequence[Reading], meanings: Mapping[str, str], quoted: Sequence[Range] = ()
) -> tuple[tuple[NamedProvision, ...], list[Range]]:
    """Each provision, and where the references stand in the claim together with their documents' names.

    `meanings` has the document that a reviewer chose for a name, and under "" for references with no name.
    """
    named: list[NamedProvision] = []
    places: list[Range] = []
    for first in references_in(claim):
        # A reference inside a quote is the source's own cross-reference.
        if any(passage.holds(first) for passage in quoted):
            continue
        written, end = _listed(claim, first)
        whole = first.model_copy(update={"end": end})
        meant, name = documents_meant(claim, whole, readings)
        documents = [readings[at] for at in meant] or [each for each in readings if _about(each, _NAMED).search(name)]
        place = _with_name(claim, whole, name, [own for document in documents for own in names_of(document)])
        chosen = [reading for reading in readings if reading.document_id == meanings.get(name)]
        before, after = claim[place.start : whole.start], claim[whole.end : place.end]
        for words, reference in written:
            unresolved = NamedProvision(
                text=f"{before}{words}{after}", key=reference.key, pinpoint=reference.pinpoint, called=name
            )
            found = _resolve(unresolved, reference, documents)
            is_settled = chosen and (chosen[0].document_id in found.candidates or not documents)
            named.append(_resolve(unresolved, reference, chosen) if is_settled else found)
        places.append(place)
    return _with_missing_document(named), places


def _with_missing_document(references: Sequence[NamedProvision]) -> tuple[NamedProvision, ...]:
    """Beside "Art. 30(2) DORA", a bare "Art. 30(2)(b)" is no wrong reference just because DORA is missing."""
    missing = {
        named.key: {"problem": named.problem, "called": named.called, "document_missing": True}
        for named in references
        if named.document_missing
    }
    return tuple(
        named if named.called or named.span or named.candidates else named.model_copy(update=missing.get(named.key))
        for named in references
    )


def document_credited(claim: str, readings: Sequence[Reading]) -> Reading | None:
    """As in "According to the audit summary, …". A claim that only mentions a document credits none."""
    credited = [
        reading
        for reading in readings
        if _about(reading, _CREDITING).search(claim) or in_its_own_words(claim, reading) != claim
    ]
    return credited[0] if len(credited) == 1 else None


def absent_act(claim: str, readings: Sequence[Reading]) -> str:
    """The short name of a well-known act that the claim credits, and that no document here goes by."""
    for act in KNOWN_ACTS:
        pattern = f"(?-i:{spelling(act.name)})"
        written = _compiled("{name}", pattern).search(claim)
        if written and _compiled(_PLAIN_CREDIT, pattern).search(claim) and not any(_may_be(act, r) for r in readings):
            return written[0]
    return ""


def _may_be(act: Act, reading: Reading) -> bool:
    named = _compiled("{name}", spelling(act.name)).search(f"{reading.name} {reading.title}")
    return bool(named) or act in (act_of(reading), numbered_act(reading.title))


def opening_credit(claim: str, source: Reading) -> int:
    """Where the words end that only say whose statement this is. 0 if the claim opens with none."""
    match = _about(source, _OPENING_CREDIT).match(claim)
    return match.end() if match else 0


def without_credit_apart(claim: str, source: Reading) -> str:
    return _about(source, _CREDIT_APART).sub("", claim) or claim


def in_its_own_words(claim: str, source: Reading) -> str:
    """An act does not use its own name: where a memo has "DORA applies", it has "This Regulation applies"."""
    heading = act_heading(source)
    subject = heading and _about(source, _AS_SUBJECT).match(claim)
    return f"This {heading.kind}{claim[subject.end() :]}" if heading and subject else claim


def _about(reading: Reading, pattern: str) -> re.Pattern[str]:
    return _compiled(pattern, name_pattern(reading))


@lru_cache(maxsize=PATTERNS_KEPT)
def _compiled(pattern: str, name: str) -> re.Pattern[str]:
    return re.compile(pattern.format(name=name, reports=_REPORTS), re.VERBOSE | re.IGNORECASE)


def _listed(claim: str, first: Reference) -> tuple[list[tuple[str, Reference]], int]:
    """Each reference of "Articles 17 to 19 and 28", written out by itself, and where the list ends."""
    if _PART_OF.match(claim, first.start, first.end):
        return [(first.slice(claim), first)], first.end
    opening = _OPENING.match(claim, first.start, first.end)
    items = listed_references(claim, first, numbers=bool(opening["plural"])) if opening else []
    rest = [reference for item in items for reference in item][1:]
    if not (opening and rest):
        return [(first.slice(claim), first)], first.end
    word = opening["word"] or "§"
    written = [(f"{word} {each.number}{each.pinpoint}", each) for each in rest]
    return [(f"{word} {claim[opening.end() : first.end]}", first), *written], rest[-1].end


def _resolve(named: NamedProvision, reference: Reference, documents: Sequence[Reading]) -> NamedProvision:
    holders = [(document, provision) for document in documents if (provision := document.provision(reference.key))]
    if not documents:
        return named.model_copy(update={"problem": "no document here goes by that name", "document_missing": True})
    if not holders:
        problem = "no document here has it" if documents[1:] else f"{cited_as(documents[0])} has no such provision"
    elif len(holders) > 1:
        titles = [cited_as(reading) for reading, _ in holders]
        titles = titles if len(set(titles)) == len(titles) else [reading.name for reading, _ in holders]
        candidates = tuple(reading.document_id for reading, _ in holders)
        problem = f"it is ambiguous between {' and '.join(titles)}"
        return named.model_copy(update={"problem": problem, "candidates": candidates})
    else:
        [(reading, provision)] = holders
        part = provision.part(reference.path)
        if part or not reference.path:
            found = part or provision
            return named.model_copy(update={"span": reading.span(found.start, found.end)})
        problem = f"{provision.label} of {cited_as(reading)} has no {reference.pinpoint}"
    return named.model_copy(update={"problem": problem})


def _with_name(claim: str, reference: Reference, written: str, names: list[str]) -> Range:
    spellings = [re.escape(written.strip(", ")), *map(spelling, names)] if written else []
    name = "|".join(sorted(spellings, key=len, reverse=True)) or "(?!)"
    after = re.compile(rf",?\s(?:(?:of|in)\s(?:the\s)?)?(?:{name})(?!\w)", re.IGNORECASE).match(claim, reference.end)
    before = re.compile(rf"\b(?:the\s)?(?:{name}),?\s$", re.IGNORECASE).search(claim, 0, reference.start)
    return Range(
        start=before.start() if before and not after else reference.start, end=(after.end() if after else reference.end)
    )
