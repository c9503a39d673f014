"""Names what a pair of clauses is about, in the documents' own words."""

import re
from collections.abc import Sequence
from itertools import groupby
from textwrap import shorten

from workbench.claims.extraction.grammar import FINITE_VERB
from workbench.documents import Span
from workbench.evidence import Clause
from workbench.text.stems import stems

MOST_HEADING_WORDS, MOST_PHRASE_WORDS = 6, 8
LONGEST_OPENING = 50
# These count as stems, since they change a duty, but no subject begins or ends with one.
_JOINING = frozenset({"without", "within", "upon", "unless", "except", "per", "via", "including"})


def subjects(pairs: Sequence[tuple[Clause, Clause]]) -> list[str]:
    """Pairs that share a sentence are on one point, so three documents that disagree on it get one subject."""
    known: dict[Span | None, str] = {}
    named = []
    for a, b in pairs:
        named.append(subject := known.get(a.span) or known.get(b.span) or _subject(a, b))
        known = {each.span: subject for each in (a, b) if not each.cells} | known
    return named


def _subject(a: Clause, b: Clause) -> str:
    """The shorter heading that fits both, or else a shared phrase, any heading, a shared word, or how one opens."""
    headings = [(_heading(one), other) for one, other in ((a, b), (b, a))]
    fitting = (heading for heading, other in headings if set(stems(heading)) & set(stems(other.wording)))
    shared = _shared_words(a, b)
    # One word alone is as often a party or a verb.
    phrase = shared if " " in shared else ""
    opening = shorten(a.text, LONGEST_OPENING, placeholder="…").rstrip(".")
    subject = min(fitting, key=len, default="") or phrase or headings[0][0] or headings[1][0] or shared or opening
    return subject[:1].upper() + subject[1:]


def _heading(clause: Clause) -> str:
    heading = re.sub(r"^[\d.\s]+", "", clause.heading).strip(" .:")
    heading = heading.lower() if heading.isupper() else heading
    return heading if len(heading.split()) <= MOST_HEADING_WORDS else ""


def _shared_words(a: Clause, b: Clause) -> str:
    """Their longest run. Stop words may stand inside it."""
    theirs = set(stems(b.text)) - {stem for figure in a.quantities for stem in stems(figure.text)}

    def is_shared(word: str) -> bool:
        return word[0].isalpha() and set(stems(word)) <= theirs and not FINITE_VERB.fullmatch(word)

    runs = [_trimmed(list(run)) for shared, run in groupby(re.findall(r"[\w'’-]+|\S", a.text), is_shared) if shared]
    longest = max(runs, key=lambda run: len(stems(" ".join(filter(str.islower, run)))), default=[])
    return " ".join(_trimmed(longest[:MOST_PHRASE_WORDS]))


def _trimmed(words: list[str]) -> list[str]:
    telling = [at for at, word in enumerate(words) if stems(word) and word.lower() not in _JOINING]
    return words[telling[0] : telling[-1] + 1] if telling else []
