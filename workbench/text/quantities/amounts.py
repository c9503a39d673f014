"""A number with what stands around it: a currency, a sign, "million", its echo in brackets, a unit."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from workbench.documents import Range
from workbench.text.numbers import NumberStyle
from workbench.text.quantities.bounds import bound_after
from workbench.text.quantities.numerals import MULTIPLES, numeral_at, two_way_digits
from workbench.text.quantities.quantity import Bound
from workbench.text.quantities.units import UNITS, QuantityKind, Unit, currency_before, unit_at

_ABBREVIATIONS = {
    3: "k tsd tausend",
    5: "lac lacs",
    6: "m mm mn mil mill mio mln millionen millones milioni miljoen",
    9: "b bn bil bln mia mld mlrd mrd milliard milliards milliarde milliarden miliardi miljard",
    12: "t tn trn tln",
}
SHORT_MULTIPLES = {short: 10**power for power, shorts in _ABBREVIATIONS.items() for short in shorts.split()}
# Without a currency, "5m" is five metres.
_ONLY_WITH_MONEY = frozenset({"m", "mm", "mil", "mill", "b", "t", "tn", "lac", "lacs", "mia"})
_MULTIPLE = re.compile(rf"[-\s]?(?P<word>{'|'.join(MULTIPLES)})s?\b|\s?(?P<short>{'|'.join(SHORT_MULTIPLES)})\b")
_GAP = re.compile(r"[-‑]|\s{0,3}")
_MINUS = re.compile(r"(?:(?<![^\s(\[:=|])[-−]|\bminus\s)$")
_OPEN = re.compile(r"\s{0,2}\(\s?(?:[a-z]{0,3}\s?[$€£¥]|[a-z]{3}\s(?=[0-9]))?")
_CLOSE = re.compile(r"(?:\s?(?:%|[a-z]+))?\s?\)")
_NUMBER_NEXT = re.compile(r"[^\S\n]{0,2}(?=[0-9])")
_THEN = re.compile(r",?\s+(?:and\s+)?")
_CENTS = re.compile(r"[-\s]cents?\b")
_WEIGHED = re.compile(r"weigh")
WEIGHT_REACH = 60


@dataclass(frozen=True)
class Prose:
    text: str
    lowered: str
    """Of the same length, so that offsets hold in both."""
    style: NumberStyle


@dataclass(frozen=True)
class Amount:
    start: int
    end: int
    value: Decimal
    multiple: int = 1
    """The "million" that `value` includes, which the first number of "5 to 10 million" shares."""
    unit: Unit | None = None
    bound: tuple[Bound, Range] | None = None
    """A bound between the number and its unit, as in "15 or more days"."""
    digits: str = ""
    """As written, where their separator could mark thousands or decimals."""


def amount_at(prose: Prose, at: int) -> Amount | None:
    """The amount whose number starts at an offset. It may start earlier, with its currency or sign."""
    amount = _one_amount(prose, at)
    if amount is None or amount.unit is None or amount.unit.kind is not QuantityKind.DURATION:
        return amount
    # "Two years and six months" is one length of time.
    then = _THEN.match(prose.lowered, amount.end)
    rest = _one_amount(prose, then.end()) if then else None
    if rest and rest.unit and rest.unit.scale == amount.unit.scale:
        ratio = amount.unit.size / rest.unit.size
        if ratio.denominator == 1 and 0 < rest.value < ratio.numerator and ratio > 1:
            return replace(amount, end=rest.end, value=amount.value * ratio.numerator + rest.value, unit=rest.unit)
    return amount


def _one_amount(prose: Prose, at: int) -> Amount | None:
    text, lowered = prose.text, prose.lowered
    numeral = numeral_at(lowered, at, prose.style)
    if numeral is None:
        return None
    value, end = numeral
    unit, start = currency_before(text, lowered, at) or (None, at)
    if (
        unit
        and (lowered[at - 1] == "(" or lowered[at].isalpha())
        and lowered[max(0, start - 2) : start].strip().isdigit()
    ):
        # In "40 € (12 items)" and "40 € one time", the sign belongs to the number before.
        unit, start = None, at
    if unit and lowered[at - 1] == "(" and lowered.startswith(")", end):
        value, end = -value, end + 1  # Accounts write a loss as "$(12)".
    end = _past_echo(prose, end, value)
    multiple = 1
    while match := _MULTIPLE.match(lowered, end):  # There are two in "2 hundred thousand".
        stop = match.end() + bool(match["short"] and lowered.startswith(".", match.end()))  # "2 Mio. EUR"
        priced = (after := _unit_after(prose, stop)) and after[0].kind is QuantityKind.MONEY
        factor = MULTIPLES.get(match["word"]) or SHORT_MULTIPLES[match["short"]]
        if factor <= multiple or (match["short"] in _ONLY_WITH_MONEY and not (unit or priced)):
            break
        value, multiple, end = value * factor, multiple * factor, stop if priced and not unit else match.end()
    bound = None
    after = _unit_after(prose, end)
    if after is None and unit is None and (bound := bound_after(lowered, end)):
        after = _unit_after(prose, bound[1].end)
    if after and (unit is None or after[0].kind is QuantityKind.MONEY):
        unit, end = after[0], _past_echo(prose, after[1], value)
        if lowered.endswith(("pound", "pounds"), 0, end) and _WEIGHED.search(lowered, max(0, at - WEIGHT_REACH), at):
            unit = UNITS["lb"]
        if unit.kind is QuantityKind.MONEY and (cents := _CENTS.match(lowered, end)):
            value, end = value / 100, cents.end()
    if minus := _MINUS.search(lowered, max(0, start - len("minus ")), start):
        value, start = -value, minus.start()
    return Amount(start, end, value, multiple, unit, bound, two_way_digits(lowered, at))


def is_unsettled(amount: Amount, style: NumberStyle) -> bool:
    """Whether neither the text's style nor the amount itself tells if "10.000" is ten or ten thousand."""
    kind = amount.unit and amount.unit.kind
    if not amount.digits or kind is QuantityKind.PERCENT:
        return False
    if ("," if style is NumberStyle.GERMAN else ".") not in amount.digits:
        return False
    # Money has two decimals, so whoever writes a third that is a nought most likely keeps another style.
    return style is NumberStyle.UNKNOWN or (kind is QuantityKind.MONEY and amount.digits.endswith("0"))


def _unit_after(prose: Prose, end: int) -> tuple[Unit, int] | None:
    gap = _GAP.match(prose.lowered, end)
    found = unit_at(prose.text, prose.lowered, gap.end()) if gap else None
    # In "in 2024 EUR 14 was paid", the currency belongs to the number after it.
    number = _NUMBER_NEXT.match(prose.lowered, found[1]) if found else None
    return None if number and currency_before(prose.text, prose.lowered, number.end()) else found


def _past_echo(prose: Prose, end: int, value: Decimal) -> int:
    """Steps over the "(14)" of "fourteen (14) days". One that differs is left, so that both values are found."""
    opened = _OPEN.match(prose.lowered, end)
    echo = numeral_at(prose.lowered, opened.end(), prose.style) if opened else None
    closed = _CLOSE.match(prose.lowered, echo[1]) if echo and echo[0] == value else None
    return closed.end() if closed else end


def with_unit_past_brackets(prose: Prose, amount: Amount) -> tuple[Amount, Amount] | None:
    """Both readings of a slip such as "fourteen (15) days"."""
    opened = _OPEN.match(prose.lowered, amount.end)
    echo = numeral_at(prose.lowered, opened.end(), prose.style) if opened else None
    after = _unit_after(prose, echo[1] + 1) if echo and prose.lowered.startswith(")", echo[1]) else None
    if opened is None or echo is None or after is None:
        return None
    return replace(amount, unit=after[0]), Amount(opened.end() - 1, after[1], echo[0], unit=after[0])
