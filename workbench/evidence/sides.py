"""A clause as a finding or a checklist quotes it."""

import re
from collections.abc import Iterable

from workbench.documents import Range
from workbench.evidence.clauses import Clause
from workbench.results.crosscheck import Side
from workbench.text.hashing import derived_id


def side_of(clause: Clause, marked: Iterable[str] = ()) -> Side:
    """`marked` are the words to point to. Those that stand in a lead-in, and not in the quote, are left out."""
    span = clause.span
    assert span, "Only a clause of a document can be quoted."
    places = filter(None, (_place_of(words, clause.quote) for words in marked))
    return Side(
        document_id=span.document_id,
        document_name=clause.document_name,
        node_id=clause.statement.id if clause.statement else derived_id("st", span.reading_id, span.start, span.end),
        statement=clause.text,
        quote=clause.quote,
        page_no=clause.page_no,
        section=clause.section,
        span=span,
        differing=tuple(sorted(places, key=lambda place: place.start)),
    )


def _place_of(words: str, quote: str) -> Range | None:
    found = re.search(r"(?<![\w.,])" + r"\s+".join(map(re.escape, words.split())) + r"(?!\w)", quote)
    return Range(start=found.start(), end=found.end()) if found and words.strip() else None
