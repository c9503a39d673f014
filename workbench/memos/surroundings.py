"""What a memo has outside a claim: the rest of a long quotation, and a citation after the full stop or in a note."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.documents import Range
from workbench.graph.answer_quotes import SHORTEST_QUOTATION
from workbench.text.quoted import Quoted, quoted_passages
from workbench.text.sentences import sentences

# Room for the sentence that introduces a quotation.
ATTRIBUTION_REACH = 300

_EMPHASIS = re.compile(r"[*`]")
_NOTE = re.compile(r"^\[\^(?P<id>[^\]\s]{1,20})\]:[ \t]*(?P<words>.*)", re.MULTILINE)
_CALL = re.compile(r"\[\^([^\]\s]{1,20})\](?!:)")
_SOURCE_OPENS = re.compile(r"\s{0,3}[(—–]")
_CITED_AFTER = re.compile(
    r"""
    [.*_"”»]{0,5} (?: \[\^ [^\]\s]{1,20} \] )* \s{0,3}
    (?: \( (?P<bracket> (?: [^()\n] | \( [^()\n]{1,5} \) ){1,200} ) \) (?! ,?[ \t][a-z] )   # … days. (Clause 2.1)
      | (?P<sentence> See [ ] [^\n]{1,200}? ) (?= \.? [ \t\r]* $ | \. [ ] [A-Z][a-z] )      # … days. See clause 2.1.
      | [—–] (?P<dash> [^\n]{1,200} )                                                       # … days." — Clause 2.1
    )?
    """,
    re.VERBOSE | re.MULTILINE,
)


@dataclass(frozen=True)
class LongQuotation:
    words: str
    attribution: str
    """The memo's words before and after it, which may say where it is from."""


def citations_after(text: str, places: Sequence[Range | None]) -> list[list[str]]:
    """For each place in the memo, the words that may say where it is from."""
    notes = {note["id"]: note["words"] for note in _NOTE.finditer(text)}

    def after(place: Range) -> list[str]:
        line_end = text.find("\n", place.end)
        words, end = _after(text, place.end, len(text) if line_end < 0 else line_end)
        found = filter(None, [words, *map(notes.get, _CALL.findall(text, place.start, end))])
        return [_EMPHASIS.sub("", words).strip(". \r") for words in found]

    return [after(place) if place else [] for place in places]


def long_quotations(text: str, places: Sequence[Range | None]) -> list[list[LongQuotation]]:
    """For each place in the memo, the quotations that it has only a part of."""
    long_enough = (found for found in quoted_passages(text) if len(found.words.split()) >= SHORTEST_QUOTATION)
    passages = [passage for passage in long_enough if not _is_aside(text, passage)]
    quotations = [LongQuotation(passage.words, _attribution(text, passage)) for passage in passages]
    starts, ends = [passage.start for passage in passages], [passage.end for passage in passages]
    return [
        [
            quotations[at]
            for at in range(bisect_right(ends, place.start), bisect_left(starts, place.end))
            if not place.holds(passages[at])
        ]
        if place
        else []
        for place in places
    ]


def _is_aside(text: str, passage: Quoted) -> bool:
    """Memos set notes and warnings off as blocks too. A quotation is led into, or has its source after it."""
    is_block = passage.slice(text).lstrip().startswith(">")
    return is_block and not _before(text, passage).endswith(":") and not _SOURCE_OPENS.match(text, passage.end)


def _before(text: str, passage: Quoted) -> str:
    found = sentences(text, max(0, passage.start - ATTRIBUTION_REACH), passage.start)
    return _EMPHASIS.sub("", found[-1].slice(text)) if found else ""


def _after(text: str, start: int, end: int) -> tuple[str, int]:
    """The words at `start` that may be a citation, and where they and any footnote's marks end."""
    found = _CITED_AFTER.match(text, start, end)
    assert found
    return found[found.lastgroup] if found.lastgroup else "", found.end()


def _attribution(text: str, passage: Quoted) -> str:
    after = _EMPHASIS.sub("", _after(text, passage.end, len(text))[0])
    return " ".join(f"{_before(text, passage)} {after and f'({after})'}".split())
