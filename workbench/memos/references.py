"""The provisions that a claim names."""

import re
from collections.abc import Mapping, Sequence

from workbench.documents import ProvisionKind, Range, Reading
from workbench.evidence.naming import documents_meant, names_of
from workbench.memos.credits import spelling
from workbench.results.memo import NamedProvision
from workbench.sources.titles import cited_as
from workbench.text.references import Reference, find_references, listed_references, parts_with_inline, pinpoint_path
from workbench.text.stems import words

_OPENING = re.compile(r"(?P<word>[^\W\d_]+?)(?P<plural>s)?\b\.?\s?|§\s?", re.IGNORECASE)
# "point (b) of", "paragraph 2 of"
_PART_OF = re.compile(r"\b(?:point|paragraph)\s(?P<step>\(\w{1,4}\)|\d{1,3})\sof\s", re.IGNORECASE)
# The rest of "Article 9.2(a)"
_DOTTED = re.compile(r"(?P<number>(?:\.\d{1,3})+)(?P<path>(?:\(\w{1,4}\))*)")
# The readers file these as annexes.
_SCHEDULE = re.compile(r"\b(?P<noun>Schedule|Appendix|Exhibit)\s(?P<number>\d{1,2}|[IVXL]{1,7}|[A-Z])\b(?![.-]\d)")


def references_in(text: str) -> list[Reference]:
    """In order, each with the point that stands before it, as in "point (b) of Article 30(2)"."""
    parts = {part.end(): part for part in _PART_OF.finditer(text)}
    numbered = [_with_dots(found, text) for found in find_references(text)]
    schedules = [
        Reference(start=found.start(), end=found.end(), kind=ProvisionKind.ANNEX, number=found["number"])
        for found in _SCHEDULE.finditer(text)
    ]
    return [
        found.model_copy(update={"start": part.start(), "path": (*found.path, *pinpoint_path(part["step"]))})
        if (part := parts.get(found.start))
        else found
        for found in sorted([*numbered, *schedules], key=lambda found: found.start)
    ]


def _with_dots(found: Reference, text: str) -> Reference:
    rest = _DOTTED.match(text, found.end) if found.kind is ProvisionKind.ARTICLE and not found.path else None
    if rest is None:
        return found
    whole = {"end": rest.end(), "number": found.number + rest["number"], "path": pinpoint_path(rest["path"])}
    return found.model_copy(update=whole)


def meanings_of(reference: Reference) -> list[Reference]:
    """In a contract "Article 9.2" is a clause, and in an act it is Article 9(2)."""
    article, *steps = reference.number.split(".")
    if reference.kind is not ProvisionKind.ARTICLE or not steps:
        return [reference]
    paragraph = reference.model_copy(update={"number": article, "path": (*steps, *reference.path)})
    return [reference.model_copy(update={"kind": ProvisionKind.CLAUSE}), paragraph]


def provisions_named(
    claim: str, readings: Sequence[Reading], meanings: Mapping[str, str], quoted: Sequence[Range] = ()
) -> tuple[tuple[NamedProvision, ...], list[Range]]:
    """Each provision, and where the references stand in the claim together with their documents' names.

    `meanings` has the document that a reviewer chose for a name, and under "" for references with no name.
    """
    named: list[NamedProvision] = []
    places: list[Range] = []
    for first in references_in(claim):
        # A reference inside a quote is the source's own cross-reference. One inside a name is part of that.
        if any(passage.holds(first) for passage in quoted) or (places and places[-1].overlaps(first)):
            continue
        written, end = _listed(claim, first)
        whole = first.model_copy(update={"end": end})
        meant, name = documents_meant(claim, whole, readings)
        documents = [readings[at] for at in meant] or [r for r in readings if words(name) in map(words, names_of(r))]
        place = _with_name(claim, whole, name, [own for document in documents for own in names_of(document)])
        chosen = [reading for reading in readings if reading.document_id == meanings.get(name)]
        before, after = claim[place.start : whole.start], claim[whole.end : place.end]
        for label, reference in written:
            unresolved = NamedProvision(
                text=f"{before}{label}{after}", key=reference.key, pinpoint=reference.pinpoint, called=name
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
    meanings = meanings_of(reference)
    reference = next((each for each in meanings if any(d.provision(each.key) for d in documents)), meanings[-1])
    named = named.model_copy(update={"key": reference.key, "pinpoint": reference.pinpoint})
    holders = [(document, provision) for document in documents if (provision := document.provision(reference.key))]
    if schedule := _SCHEDULE.search(named.text):  # Exhibit 1 is not Schedule 1.
        holders = [each for each in holders if each[1].slice(each[0].text).title().startswith(schedule["noun"])]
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
        parts = (part for part in parts_with_inline(provision, reading.text) if part.path == reference.path)
        if found := next(parts, None) if reference.path else provision:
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
