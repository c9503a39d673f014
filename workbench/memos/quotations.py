"""Quotations that no single claim holds: those of several sentences, and those set off as a block."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.documents import Range
from workbench.graph.answer_quotes import SHORTEST_QUOTATION
from workbench.text.quoted import Quoted, quoted_passages
from workbench.text.sentences import sentences

# Room for the sentence that introduces a quotation, or for the citation after it.
ATTRIBUTION_REACH = 300

_EMPHASIS = re.compile(r"[*`]")
_CITED_AFTER = re.compile(r"""["”»]?[*_]{0,3}\.?\s{0,3}(?P<citation>\((?:[^()\n]|\([^()\n]*\))*\)|[—–][^\n]*)""")


@dataclass(frozen=True)
class LongQuotation:
    words: str
    attribution: str
    """The memo's words before and after it, which may say where it is from."""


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
    return is_block and not _before(text, passage).endswith(":") and not _CITED_AFTER.match(text, passage.end)


def _before(text: str, passage: Quoted) -> str:
    found = sentences(text, max(0, passage.start - ATTRIBUTION_REACH), passage.start)
    return _EMPHASIS.sub("", found[-1].slice(text)) if found else ""


def _attribution(text: str, passage: Quoted) -> str:
    after = _CITED_AFTER.match(text, passage.end, passage.end + ATTRIBUTION_REACH)
    return " ".join(f"{_before(text, passage)} {_EMPHASIS.sub('', after['citation']) if after else ''}".split())
