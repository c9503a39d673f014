"""Walks a text once, and reads a quantity wherever a digit or a telling word starts one."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from workbench.text.dates import DateOrder, find_dates
from workbench.text.numbers import NumberStyle, prose_style
from workbench.text.quantities.amounts import Amount, Prose, amount_at, is_unsettled, with_unit_past_brackets
from workbench.text.quantities.bounds import bound_after, bound_before
from workbench.text.quantities.numerals import CARDINALS, FRACTION_SIGNS, MULTIPLES, ORDINALS, share_at
from workbench.text.quantities.quantity import Quantity
from workbench.text.quantities.references import follows_acronym, identifier_end, reference_end, word_end
from workbench.text.quantities.times import FREQUENCY_WORDS, clock_at, frequency_at, from_date, rate_period
from workbench.text.quantities.units import QuantityKind, currency_before
from workbench.text.quantities.worded import article_at, fraction_at, is_pronoun, ordinal_at

YEARS = range(1000, 2101)
LOOK_BACK = 24

_WORDS = frozenset(
    {*CARDINALS, *ORDINALS, *MULTIPLES, *FREQUENCY_WORDS, *FRACTION_SIGNS}
    | {"a", "an", "half", "quarter", "noon", "midday", "midnight"}
)
_RATED = (QuantityKind.MONEY, QuantityKind.PERCENT, QuantityKind.DURATION, QuantityKind.MEASURE)
_TOKEN = re.compile(r"[^\W\d]+|(?<![\w.)])\.(?=[0-9])|[0-9]")
_LINK = re.compile(
    r"""
    (?: \s? (?P<dash> [-‑–—] ) \s? | -? \s+ (?P<word> to | and | or ) \s+ )     # "5-10", "5 to 10"
    (?: [a-z]{0,3} \s? [$€£¥] \s? | [a-z]{3} \s (?=[0-9]) )?                    # the second number's currency
    """,
    re.VERBOSE,
)
_OPENER = re.compile(r"\b(?:(?P<between>between|(?:rang|var)\w+\s+from)|(?P<change>from|by))\s+$")
_UNSEEN = re.compile("[\u200b-\u200f\u2060\ufeff]")
_DIGIT_RUN = re.compile(r"[0-9.,]+")
_YEAR = re.compile(r"(?P<year>[0-9]{4})(?:(?P<decade>(?<=0)['’]?s\b)|[-–/](?P<next>[0-9]{2})(?![-/\w]))?")
_COUNTED = re.compile(r"\s(?:people|staff|[a-z]{3,}s)\b")
_BEFORE_YEAR = re.compile(r"\b(?:in|since|until|the|year|from|during|its|fiscal)\s$")


def find_quantities(
    text: str, *, style: NumberStyle = NumberStyle.UNKNOWN, order: DateOrder = DateOrder.UNKNOWN
) -> list[Quantity]:
    """Every quantity in English prose, in order. Numbers in references and identifiers are none.

    `style` decides whether "1.500" is one and a half, and `order` which day 01/02/2024 is. Without a style the text's
    own amounts decide. If they do not, "1,500" is read as English and "1.500" is `ambiguous`.
    """
    prose = Prose(text, lower_in_place(text), prose_style(text) if style is NumberStyle.UNKNOWN else style)
    found: list[Quantity] = []
    for quantity in _scan(prose, order):
        if found and quantity.start < found[-1].end:
            continue  # Two numbers cannot share one currency sign.
        bound = (quantity.bound, quantity.cue) if quantity.cue else None
        if bound is None and quantity.upper is None and quantity.kind is not QuantityKind.ORDINAL:
            floor = found[-1].end if found else 0
            bound = bound_before(prose.lowered, floor, quantity.start, quantity.kind)
            bound = bound or bound_after(prose.lowered, quantity.end)
        # "One or more" says no more than "a".
        weak = bound is not None and quantity.weak and prose.lowered.startswith("one or", quantity.start)
        update: dict[str, object] = {"bound": bound[0], "cue": bound[1], "weak": weak} if bound else {}
        if quantity.kind in _RATED:
            start = min(quantity.start, bound[1].start) if bound else quantity.start
            update["per"] = rate_period(prose, start, quantity.end, priced=quantity.kind is QuantityKind.MONEY)
        found.append(quantity.model_copy(update={"text": quantity.slice(text), **update}))
    return found


def lower_in_place(text: str) -> str:
    """Lower case at the same offsets, with unseen marks as spaces. The dotted capital I would otherwise grow."""
    return text.lower() if text.isascii() else _UNSEEN.sub(" ", text.replace("İ", "i")).lower()


def _scan(prose: Prose, order: DateOrder) -> Iterator[Quantity]:
    dates = find_dates(prose.text, order)[::-1]
    done = 0
    for token in _TOKEN.finditer(prose.lowered):
        at, word = token.start(), token[0]
        if at < done:
            continue
        if dates and dates[-1].start <= at:
            written = dates.pop()
            if written.start >= done and not (word.isdigit() and _is_clause(prose, at, written.end)):
                done = written.end
                yield from_date(written)
                continue
        if (word in _WORDS or word.isdigit()) and (share := _share(prose, at)):
            quantities, done = _from_amount(prose, share)
        elif word in _WORDS:
            quantities, done = _from_word(prose, at, word)
        elif word in "0123456789.":
            quantities, done = _from_digits(prose, at)
        else:
            continue
        # A range must not swallow the day of "5 to 10 March 2025".
        if dates and quantities and dates[-1].start < done:
            quantities, done = [], token.end() if word in _WORDS else min(word_end(prose.lowered, at), dates[-1].start)
        yield from quantities


def _is_clause(prose: Prose, start: int, end: int) -> bool:
    """Whether what looks like a date is a reference, as "clause 10.11.12" is."""
    return end - start <= len("10.11.12") and reference_end(prose.text, prose.lowered, start) is not None


def _share(prose: Prose, at: int) -> Amount | None:
    return amount_at(prose, at) if share_at(prose.lowered, at, prose.style) else None


def _from_word(prose: Prose, at: int, word: str) -> tuple[list[Quantity], int]:
    if word in ("a", "an"):
        quantity = article_at(prose, at, at + len(word))
    else:
        quantity = frequency_at(prose, at) or clock_at(prose, at) or fraction_at(prose, at) or ordinal_at(prose, at)
    if quantity:
        return [quantity], quantity.end
    amount = amount_at(prose, at) if word in CARDINALS or word in MULTIPLES else None
    if amount is None or (amount.unit is None and is_pronoun(prose, amount.start, amount.end)):
        return [], at + len(word)
    return _from_amount(prose, amount)


def _from_digits(prose: Prose, at: int) -> tuple[list[Quantity], int]:
    text, lowered = prose.text, prose.lowered
    if currency_before(text, lowered, at) is None:
        if not lowered[at - 1 : at].isalpha() and (quantity := clock_at(prose, at)):
            return [quantity], quantity.end
        if end := identifier_end(text, lowered, at):
            return [], end
        if quantity := ordinal_at(prose, at) or frequency_at(prose, at):
            return [quantity], quantity.end
    amount = amount_at(prose, at)
    if amount is None:
        return [], _past_digits(lowered, at)
    # The letter of "Article 27g" is no unit.
    lettered = lowered[at : amount.end - 1].isdigit() and lowered[amount.end - 1].isalpha()
    if (amount.unit is None or lettered) and (end := reference_end(text, lowered, at)):
        return [], end
    if amount.unit is None:
        if years := _years(prose, amount):
            return years, years[-1].end
        if lowered[amount.end : amount.end + 1].isalnum() or (follows_acronym(text, at) and amount.multiple == 1):
            return [], word_end(lowered, at)
    return _from_amount(prose, amount)


def _past_digits(lowered: str, at: int) -> int:
    match = _DIGIT_RUN.match(lowered, at)
    return match.end() if match else at + 1


def _years(prose: Prose, amount: Amount) -> list[Quantity]:
    """A year, a decade, or the two years of "2019–20"."""
    match = _YEAR.match(prose.lowered, amount.start)
    if match is None or match.end("year") != amount.end or (year := int(match["year"])) not in YEARS:
        return []
    at = amount.start
    counts = year % 50 == 0 and _COUNTED.match(prose.text, amount.end)
    if counts and not _BEFORE_YEAR.search(prose.lowered, max(0, at - LOOK_BACK), at):
        return []
    end = match.end("decade") if match["decade"] else amount.end
    upper = Decimal(year + 9) if match["decade"] else None
    years = [Quantity(start=at, end=end, kind=QuantityKind.DATE, value=Decimal(year), upper=upper, unit="year")]
    if match["next"] and int(match["next"]) > year % 100:
        value = Decimal(year - year % 100 + int(match["next"]))
        years.append(years[0].model_copy(update={"start": match.start("next"), "end": match.end(), "value": value}))
    return years


def _from_amount(prose: Prose, first: Amount) -> tuple[list[Quantity], int]:
    """The amount alone, or with the next one if the two make a range or share a unit."""
    if first.unit is None and (slip := with_unit_past_brackets(prose, first)):
        return [_quantity(prose, amount) for amount in slip], slip[1].end
    alone = [_quantity(prose, first)], first.end
    link = _LINK.match(prose.lowered, first.end)
    second = amount_at(prose, link.end()) if link and not first.bound else None
    if link is None or second is None or (first.unit and second.unit and first.unit != second.unit):
        return alone
    opener = _OPENER.search(prose.lowered, max(0, first.start - LOOK_BACK), first.start)
    between = bool(opener and opener["between"])
    priced = first.unit is not None and first.unit.kind is QuantityKind.MONEY and (link["dash"] or between)
    if (link["word"] == "and" and not between) or (first.unit and not second.unit and not priced):
        return alone
    if first.unit is None and first.multiple == 1 and second.start < link.end() and not between:
        return alone
    unit, value = first.unit or second.unit, first.value
    if first.multiple == 1 and value * second.multiple <= second.value * (1 if between or link["dash"] else 10):
        value *= second.multiple
    first, second = replace(first, unit=unit, value=value), replace(second, unit=unit)
    # "Rose from 5 to 7 %" states two figures, and no range.
    if link["word"] == "or" or (opener and opener["change"] and not link["dash"]) or first.value >= second.value:
        return [_quantity(prose, first), _quantity(prose, second)], second.end
    return [_quantity(prose, replace(first, end=second.end), upper=second.value)], second.end


def _quantity(prose: Prose, amount: Amount, upper: Decimal | None = None) -> Quantity:
    unit = amount.unit
    quantity = Quantity(
        start=amount.start,
        end=amount.end,
        kind=unit.kind if unit else QuantityKind.NUMBER,
        value=amount.value,
        unit=unit.name if unit else "",
        upper=upper,
        weak=prose.lowered[amount.start : amount.end] == "one",
        digits=amount.digits,
        ambiguous=is_unsettled(amount, prose.style),
    )
    return quantity.model_copy(update={"bound": amount.bound[0], "cue": amount.bound[1]}) if amount.bound else quantity
