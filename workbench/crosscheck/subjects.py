"""Names what a pair of clauses is about, in the documents' own words."""

import re
from collections.abc import Sequence
from textwrap import shorten

from workbench.documents import Span
from workbench.evidence import Clause
from workbench.text.stems import stems

MOST_HEADING_WORDS = 6
LONGEST_OPENING = 50


def subjects(pairs: Sequence[tuple[Clause, Clause]]) -> list[str]:
    """Pairs that share a sentence are on one point, so three documents that disagree on it get one subject."""
    known: dict[Span | None, str] = {}
    named = []
    for a, b in pairs:
        named.append(subject := known.get(a.span) or known.get(b.span) or _subject(a, b))
        known = {each.span: subject for each in (a, b) if not each.cells} | known
    return named


def _subject(a: Clause, b: Clause) -> str:
    """The shorter heading that fits both, or else the words with which the first opens."""
    headings = [(_heading(one), other) for one, other in ((a, b), (b, a))]
    fitting = (heading for heading, other in headings if set(stems(heading)) & set(stems(other.wording)))
    subject = min(fitting, key=len, default="") or shorten(a.text, LONGEST_OPENING, placeholder="…").rstrip(".")
    return subject[:1].upper() + subject[1:]


def _heading(clause: Clause) -> str:
    heading = re.sub(r"^[\d.\s]+", "", clause.heading).strip(" .:")
    heading = heading.lower() if heading.isupper() else heading
    return heading if len(heading.split()) <= MOST_HEADING_WORDS else ""
