"""The places that a query names outright: "Article 19(4) DORA", "clause 5.1", "OR-106"."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from workbench.claims.passages import Passage
from workbench.documents import BlockKind, Range, Reading
from workbench.evidence.index import ScopeIndex
from workbench.evidence.keywords import CODE, folded_code
from workbench.evidence.naming import documents_meant, documents_named
from workbench.models.transformer import Floats
from workbench.text.references import Reference, find_references
from workbench.text.stems import stems

# A code that heads more rows than this is a category, such as "Tier-1", and names no one place.
MOST_ROWS_FOR_A_CODE = 3
MOST_NAMES_IN_A_NOTICE = 5
# A query with more is a pasted text, and is ranked as one.
MOST_REFERENCES = 10

_BARE_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,3}){1,5}(?:\(\w{1,4}\))*")


@dataclass
class Places:
    rows: dict[int, Range | None] = field(default_factory=dict)
    """The rows to put first, in order, each with the range to which its hit is cut."""
    notices: list[str] = field(default_factory=list)


def named_places(query: str, readings: Sequence[Reading], scope: ScopeIndex[Passage], scores: Floats) -> Places:
    """A query that is only a reference gets all of its place; a question gets the best passage there.

    A row with a negative score is out of scope.
    """
    query = f"clause {query}" if _BARE_NUMBER.fullmatch(query) else query
    places = Places()
    references = find_references(query)[:MOST_REFERENCES]
    rest = _without(query, references)
    meant = [documents_meant(query, reference, readings) for reference in references]
    named = [readings[at].name for at in documents_named(rest, readings)] if references else []
    bare = set(stems(rest)) <= set(stems(" ".join([*named, *(name for _, name in meant)])))
    for reference, (among, _) in zip(references, meant, strict=True):
        _add_provision(places, reference, {at: readings[at] for at in among}, scope, scores, bare)
    for code in CODE.findall(rest)[:MOST_REFERENCES]:
        _add_code(places, code, readings, scope, scores, bare=code == query.strip("\"'“”?. "))
    return places


def rows_at(scope: ScopeIndex[Passage], at: int, place: Range) -> range:
    """The rows of one reading that overlap a place in it."""
    passages = scope.parts[at].units
    first = bisect_right(passages, place.start, key=lambda passage: passage.end)
    end = bisect_left(passages, place.end, key=lambda passage: passage.start)
    return range(scope.starts[at] + first, scope.starts[at] + end)


def _without(query: str, references: Sequence[Reference]) -> str:
    for reference in reversed(references):
        query = f"{query[: reference.start]} {query[reference.end :]}"
    return query


def _add_provision(
    places: Places,
    reference: Reference,
    among: dict[int, Reading],
    scope: ScopeIndex[Passage],
    scores: Floats,
    bare: bool,
) -> None:
    label = f"{reference.kind.name.capitalize()} {reference.number}"
    found = {at: provision for at, reading in among.items() if (provision := reading.provision(reference.key))}
    if not found:
        where = "in the documents meant" if among else "because no document in this search goes by the name given"
        places.notices.append(f"{label} was not found {where}.")
        return
    parts = {at: part for at, provision in found.items() if (part := provision.part(reference.path))}
    if reference.path and not parts:
        places.notices.append(f"{label}{reference.pinpoint} was not found, so the hits are from {label} as a whole.")
    meant = parts or found
    if len(meant) > 1:
        names = [among[at].name for at in meant]
        listed = ", ".join(names[:MOST_NAMES_IN_A_NOTICE]) + (", …" if names[MOST_NAMES_IN_A_NOTICE:] else "")
        places.notices.append(f"{label} is ambiguous: {len(names)} documents have one ({listed}). Add the name.")
    rows = [[(row, place) for row in rows_at(scope, at, place) if scores[row] >= 0] for at, place in meant.items()]
    in_turn = [entry for entries in zip_longest(*rows) for entry in entries if entry]
    chosen = in_turn if bare else sorted(in_turn, key=lambda entry: -scores[entry[0]])[:1]
    for row, limit in chosen:
        # Two points of one passage are shown as that passage.
        places.rows[row] = limit if places.rows.get(row, limit) == limit else None


def _add_code(
    places: Places, code: str, readings: Sequence[Reading], scope: ScopeIndex[Passage], scores: Floats, *, bare: bool
) -> None:
    """The row or paragraph that a code heads comes before those that mention it."""
    heading, mentioning = [], []
    wanted = folded_code(code)
    for row in sorted((row for row in scope.keywords.holding(code) if scores[row] >= 0), key=lambda row: -scores[row]):
        at, passage = scope.locate(row)
        text = passage.slice(readings[at].text)
        openings = text.split(" | ")[:2] if passage.kind is BlockKind.TABLE_ROW else [text]
        if any((match := CODE.match(opening)) and folded_code(match[0]) == wanted for opening in openings):
            heading.append(row)
        elif bare:
            mentioning.append(row)
    if bare or len(heading) <= MOST_ROWS_FOR_A_CODE:
        for row in heading + mentioning:
            places.rows.setdefault(row, None)
    if bare and not heading + mentioning:
        places.notices.append(f"{code} does not stand in the text that was searched.")
