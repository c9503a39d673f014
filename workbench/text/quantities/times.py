"""Quantities of time that are not a number with a unit: dates, times of day, frequencies, "half an hour"."""

import re
from decimal import Decimal

from workbench.text.dates import WrittenDate
from workbench.text.quantities.amounts import Prose, amount_at
from workbench.text.quantities.numerals import ORDINALS, numeral_at
from workbench.text.quantities.quantity import Quantity
from workbench.text.quantities.units import QuantityKind, unit_at

# Times, period and unit. "Biannual", "bimonthly" and "biweekly" have two meanings each, and are left out.
_ADVERBS = {
    "hourly": (1, 1, "hour"),
    "daily": (1, 1, "day"),
    "nightly": (1, 1, "day"),
    "weekly": (1, 1, "week"),
    "fortnightly": (1, 2, "week"),
    "monthly": (1, 1, "month"),
    "quarterly": (1, 3, "month"),
    "yearly": (1, 1, "year"),
    "annual": (1, 1, "year"),
    "biennial": (1, 2, "year"),
    "triennial": (1, 3, "year"),
}
_ADVERBS |= {f"{word}ly": meaning for word, meaning in _ADVERBS.items() if word.endswith("al")}
FREQUENCY_WORDS = (*_ADVERBS, "every", "each", "per", "once", "twice", "semi", "semiannual", "semiannually")

_TIMES = re.compile(r"\s+times?\b")
_ADVERB = re.compile(rf"[-\s]?(?P<half>(?:semi|half)[-\s]?)?(?P<word>{'|'.join(_ADVERBS)})\b(?P<basis>\s+basis)?")
_EVERY = re.compile(r"\s*(?:(?:in|during)\s+)?(?P<word>every|each|per|an?|any)\s+(?:(?:period\s+of|rolling)\s+)?")
_NTH = re.compile(rf"(other|{'|'.join(ORDINALS)})\s+")
_SHARE_OF = re.compile(r"\b(?:of|for)\s+$")
_NOUN = re.compile(r"\s+(?!(?:and|or|by|to|in|on|at|as|for|with|from|the|an?|after|thereafter|unless|if)\b)[a-z]")
_PERIOD = r"(?: hour | day | week | month | quarter | year | annum ) \b"
_RATE_AFTER = re.compile(
    rf"""
    (?: [.,] [-–] )? (?: \s (?: net | gross | in \s total ) \b )?  # "100,- net"
    (?: \s? \( (?! per \s ) [^()]{{1,30}} \)                      # "(plus VAT)"
      | ,? \s (?: plus | (?:ex|in)cl (?: \. | uding | usive \s of ) ) \s (?: vat | tax(?:es)? ) ,? )?
    (?: (?: \s+ per \s+ | \s?/\s? ) (?! {_PERIOD} ) [a-z]+ (?: [-\s] [a-z]+ )??        # "per named user",
        (?: , (?= \s per \s ) | (?= \s+ (?:per|an?) \s | \s?/ ) ) )?                # before "per month"
    (?: (?P<year> \s+ p\.?\s?a\b ) | (?P<month> \s+ (?: pcm | p\.?m ) \b | \s?/\s? (?:mo|mth) \b )
      | (?P<day> \s+ per \s diem \b ) | \s on \s an? (?= \s [-a-z]+ \s basis ) | \s?/\s?
      | \s+ \(? (?: an? | per | (?:(?:for|in)\s+)? (?:each|every) ) \s+ (?: (?:contract|billing|licen[cs]e) \s )? )?
    """,
    re.VERBOSE,
)
_RATE_BEFORE = re.compile(
    rf"""
    (?<![-\w]) (?P<half> (?:semi|half) [-\s]? )? (?P<word> {"|".join(_ADVERBS)} ) (?: \s [a-z]+ ){{1,2}}?
    (?: : | \s (?: of | is | was | means | amounts \s to | (?:shall|will) \s be ) ) \s $  # "a monthly service fee of "
    """,
    re.VERBOSE,
)
_SINCE = re.compile(r"\s+(?:ago|later|earlier|after|before)\b")
RATE_REACH = 60
_CLOCK = re.compile(
    r"""
      (?P<hour> [01]?[0-9] | 2[0-4] )
      (?: (?: [:.] (?P<minute>[0-5][0-9]) )? \s? (?P<half>[ap]) (?: \.m\b\.? | m\b )      # 5 pm, 5.30 p.m.
        | : (?P<minutes>[0-5][0-9]) (?: :[0-5][0-9] )? (?![0-9]) (?: \s? (?:hours|hrs|h) \b )?  # 17:30
        | \s o['’]clock )
    | (?: 12 \s )? (?P<word> noon | midday | midnight ) \b
    """,
    re.VERBOSE,
)


def from_date(written: WrittenDate) -> Quantity:
    year, month, day = written.year or 0, written.month, written.day
    if day is None:
        value, unit = year * 100 + month, "month"
    else:
        value = year * 10_000 + month * 100 + day
        unit = "ambiguous day" if written.ambiguous else "day" if year else "day of year"
    return Quantity(start=written.start, end=written.end, kind=QuantityKind.DATE, value=Decimal(value), unit=unit)


def clock_at(prose: Prose, at: int) -> Quantity | None:
    match = _CLOCK.match(prose.lowered, at)
    if match is None:
        return None
    hour = int(match["hour"] or (24 if match["word"] == "midnight" else 12))
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    minutes = hour * 60 + int(match["minute"] or match["minutes"] or 0)
    return Quantity(start=at, end=match.end(), kind=QuantityKind.TIME, value=Decimal(minutes))


def frequency_at(prose: Prose, at: int) -> Quantity | None:
    """Reads "annually", "every three years", "twice a month" and "four times per year"."""
    lowered = prose.lowered
    times, end = _times(prose, at)
    if adverb := _ADVERB.match(lowered, end):
        count, length, unit = _ADVERBS[adverb["word"]]
        # "Annual turnover" and "monthly fee" name a thing more than they say how often.
        weak = end == at and not adverb["basis"] and not adverb["word"].endswith("ally")
        weak = weak and _NOUN.match(lowered, adverb.end()) is not None
        value, period, stop = times * count * (2 if adverb["half"] else 1), Decimal(length), adverb.end("word")
    elif (every := _EVERY.match(lowered, end)) and (found := _period(prose, every.end())):
        if end == at and every["word"] in ("a", "an", "any"):
            return None
        value, (period, unit, stop) = times, found
        weak = end == at and (every["word"] == "per" or _SHARE_OF.search(lowered, max(0, at - 6), at) is not None)
    else:
        return None
    return Quantity(start=at, end=stop, kind=QuantityKind.FREQUENCY, value=value, unit=unit, period=period, weak=weak)


def rate_period(prose: Prose, start: int, end: int, *, priced: bool) -> tuple[Decimal, str] | None:
    """The period for which an amount is stated: "… a month", "…/year", or before a price "a monthly fee of"."""
    lowered = prose.lowered
    after = _RATE_AFTER.match(lowered, end)
    if after and after.lastgroup:
        return Decimal(1), after.lastgroup
    if after and after[0].endswith((" ", "/")) and (found := _period(prose, after.end())):
        # "EUR 100 a year ago" is no rate.
        return None if _SINCE.match(lowered, found[2]) else found[:2]
    adverb = _ADVERB.match(lowered, after.end() if after else end)
    if adverb is None and priced:
        adverb = _RATE_BEFORE.search(lowered, max(0, start - RATE_REACH), start)
    if adverb is None:
        return None
    _, length, unit = _ADVERBS[adverb["word"]]
    return Decimal(length) / (2 if adverb["half"] else 1), unit


def _times(prose: Prose, at: int) -> tuple[Decimal, int]:
    for value, word in enumerate(("once", "twice"), 1):
        if prose.lowered.startswith(word, at):
            return Decimal(value), at + len(word)
    numeral = numeral_at(prose.lowered, at, prose.style)
    times = _TIMES.match(prose.lowered, numeral[1]) if numeral else None
    return (numeral[0], times.end()) if numeral and times else (Decimal(1), at)


def _period(prose: Prose, at: int) -> tuple[Decimal, str, int] | None:
    amount = amount_at(prose, at)
    if amount and amount.unit and amount.unit.kind is QuantityKind.DURATION and amount.value > 0:
        return amount.value, amount.unit.name, amount.end
    nth = _NTH.match(prose.lowered, at)
    for length, start in [*([(ORDINALS.get(nth[1], 2), nth.end())] if nth else []), (1, at)]:
        found = unit_at(prose.text, prose.lowered, start)
        if found and found[0].kind is QuantityKind.DURATION:
            return Decimal(length), found[0].name, found[1]
    return None
