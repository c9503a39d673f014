"""A table's scale: the "in millions" or "EUR '000" of its caption or header, by which its numbers are multiplied."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from workbench.text.numbers import CURRENCY_SIGNS
from workbench.text.quantities.amounts import SHORT_MULTIPLES
from workbench.text.quantities.numerals import MULTIPLES
from workbench.text.quantities.units import QuantityKind, unit_at

_MONEY = rf"(?: [{CURRENCY_SIGNS}] | eur | usd | gbp | chf )"
_SCALE = re.compile(
    rf"""
      (?: ^ | [(\[,] \s? | \b in \s | {_MONEY} \s? )
      (?P<word> thousand | million | billion ) s? \b (?! \s of \s (?! {_MONEY} | euro | pound | dollar | u\.?s ) )
    | (?<! [\w.,] ) (?<! \d \s ) (?P<noughts> 000 ) ['’]? s? \b | {_MONEY} (?P<glued> 000 ) s? \b       # '000, £000
    | {_MONEY} [\s'’]? (?P<short> {"|".join(SHORT_MULTIPLES)} ) \b                                  # €m, EUR bn
    | \b (?P<prefix> [kmt] | mio | mln | bn ) \.? \s? (?= {_MONEY} )                                # kEUR, m€
    | [(\[] (?P<alone> mn | mln | mio | bn | bln ) [)\]]
    """,
    re.VERBOSE,
)
_NAME = re.compile(r"(?:Thousand|Million|Billion) [A-Z][a-z]")  # As a row's label: Thousand Oaks.
_TOKEN = re.compile(rf"[{CURRENCY_SIGNS}]|[^\W\d_]+")
_EXCEPTED = re.compile(r"\b(?:except|other than|unless)\b([^)]*)")
# A price for each share, a ratio, a count or a date is not in the thousands that its table is in.
_UNSCALED = re.compile(r"%|\b(?:per|percent\w*|rate|ratio|margin|number|count|headcount|notes?|date)\b")
_YEARS = re.compile(r"\b(?:year|period|fy)$")


@dataclass(frozen=True, slots=True)
class Scale:
    factor: int
    currency: str = ""


@lru_cache(maxsize=1024)
def stated_scale(words: str) -> Scale | None:
    words = words.replace("_", " ").replace("İ", "I")
    lowered = words.lower()
    match = _SCALE.search(lowered)
    if match is None:
        return None
    short = match["short"] or match["alone"] or (match["prefix"] or "k").replace("t", "k")  # TEUR is Tausend Euro.
    starts = [match.end(), *(token.start() for token in _TOKEN.finditer(lowered))]
    units = (found[0] for at in starts if (found := unit_at(words, lowered, at)))
    currency = next((unit.name for unit in units if unit.kind is QuantityKind.MONEY), "")
    return Scale(MULTIPLES.get(match["word"]) or SHORT_MULTIPLES[short], currency)


def cell_scale(caption: str, columns: Sequence[str], column: int, label: str) -> Scale | None:
    """The scale that a cell's own header or its row's label states, or else its table's caption or first header."""
    header, label = columns[column], "" if _NAME.match(label) else label
    own = stated_scale(header) or (stated_scale(label) if column else None)
    stating = next((words for words in (header, label, caption, columns[0]) if stated_scale(words)), "")
    if not stating or (own is None and not column):
        return None
    named = " ".join(words for words in (header, label) if words != stating).lower()
    excepted = _EXCEPTED.search(stating.lower())
    if own is None or excepted:
        if _UNSCALED.search(named) or _YEARS.search(header.lower()):
            return None
        if excepted and not {*_TOKEN.findall(excepted[1])}.difference({"and", "for", "of"}).isdisjoint(named.split()):
            return None
    return stated_scale(stating)
