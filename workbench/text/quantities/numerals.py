"""One number in prose, in digits or in words: "1 500", "1.26", "twenty-eight", "one and a half", "half a million"."""

import re
from decimal import Decimal

from workbench.text.numbers import NumberStyle, is_ambiguous, parse_digits

_ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINAL_ONES = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"""

CARDINALS = {word: value for value, word in enumerate(_ONES.split())}
CARDINALS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
ORDINALS = {word: value for value, word in enumerate(_ORDINAL_ONES.split(), 1)}
ORDINALS |= {f"{word[:-1]}ieth": 10 * value for value, word in enumerate(_TENS.split(), 2)}
MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
MULTIPLES |= {"billion": 10**9, "trillion": 10**12}
# Longer runs of digits are serial numbers.
LONGEST_NUMBER = 30
MOST_WORDS = 24

_DIGITS = re.compile(
    r"""
      [1-9][0-9]{0,2} (?: [ \u00a0\u202f\u2009'’] [0-9]{3} ){1,6} (?![0-9]) (?: [.,][0-9]+ )?    # 1 500,25
    | \.? [0-9]+ (?: [.,][0-9]+ )*                                                             # 1,500.25
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"(?:(?P<and>,?\s+and\s+)|[-‑]|\s+)?(?P<word>[a-z]+)\b")
DENOMINATORS = {word: value for word, value in ORDINALS.items() if value > 2} | {"half": 2, "quarter": 4}
DENOMINATORS |= {"hundredth": 100}
FRACTION_SIGNS = {"¼": Decimal("0.25"), "½": Decimal("0.5"), "¾": Decimal("0.75")}
_DIGIT = "|".join(_ONES.split()[:10])
_COUNT = rf"(?: {'|'.join(CARDINALS)} ) (?: - (?: {_DIGIT} ) )?"
_POINT = re.compile(rf"\spoint((?:\s(?:{_DIGIT})\b)+)")
_FRACTION = rf"""
    (?: (?P<sign> [¼½¾] )
      | (?P<above> [1-9] ) [/⁄] (?P<below> [2-8] | 10 | [1-9][0-9]{{1,2}} (?= (?:th|nd)? \s of \s ) )
        (?: th | nd )? (?! [/0-9] )
      | (?: (?P<count> an? | {"|".join(_ONES.split()[1:10])} | {_COUNT} (?= \s hundredths ) ) [-\s] )?
        (?P<part> {"|".join(DENOMINATORS)} ) s? \b )
"""
_PART = re.compile(rf"(?: \s? (?=[¼½¾]) | [-\s] (?=[1-9][/⁄]) | [-\s] and [-\s] (?=[a-z]) ) {_FRACTION}", re.VERBOSE)
_SHARE = re.compile(rf"{_FRACTION} (?: (?: [-\s] of )? [-\s] an? \b | (?P<of> \s of \s ) )?", re.VERBOSE)
_DIVISIBLE = re.compile(rf"[-\s]?(?:%|(?:per\s?cent(?:age|um)?|{'|'.join(MULTIPLES)})\b)")
_MULTIPLE_LAST = re.compile(rf"(?:{'|'.join(MULTIPLES)})$")


def numeral_at(lowered: str, at: int, style: NumberStyle) -> tuple[Decimal, int] | None:
    """The number that starts at an offset of lower-case text, and where it ends."""
    if share := share_at(lowered, at, style):
        return share
    value, end = _whole(lowered, at, style)
    if value is None:
        return None
    if lowered[at].isalpha() and (point := _POINT.match(lowered, end)):
        return value + Decimal("0." + "".join(str(CARDINALS[word]) for word in point[1].split())), point.end()
    part = _PART.match(lowered, end)
    # "Two and a third party" and "one and two quarters" hold no fraction.
    if part and (part["part"] is None or _is_half(part) or _DIVISIBLE.match(lowered, part.end())):
        last = _MULTIPLE_LAST.search(lowered, at, end)  # "A million and a half" adds half a million.
        return value + _fraction(part) * (MULTIPLES[last[0]] if last else 1), part.end()
    return value, end


def share_at(lowered: str, at: int, style: NumberStyle) -> tuple[Decimal, int] | None:
    """The fraction in "half a million", "½ %" or "one-half of one percent", up to its "million" or "percent"."""
    share = _SHARE.match(lowered, at)
    if share is None or (share["part"] not in (None, "half", "quarter") and not share["count"]):
        return None
    whole, end = _whole(lowered, share.end(), style) if share["of"] else (Decimal(1), share.end())
    divisible = _DIVISIBLE.match(lowered, end) or _MULTIPLE_LAST.search(lowered, share.end(), end)
    return (_fraction(share) * whole, end) if whole and divisible else None


def two_way_digits(lowered: str, at: int) -> str:
    """The digits at an offset, if their separator could mark thousands or decimals, as in "10.000"."""
    digits = _DIGITS.match(lowered, at)
    return digits[0] if digits and digits[0][-4:-3] in (".", ",") and is_ambiguous(digits[0]) else ""


def _whole(lowered: str, at: int, style: NumberStyle) -> tuple[Decimal | None, int]:
    digits = _DIGITS.match(lowered, at)
    if digits is None:
        return _in_words(lowered, at)
    style = NumberStyle.ENGLISH if style is NumberStyle.UNKNOWN else style
    return parse_digits(digits[0], style) if len(digits[0]) <= LONGEST_NUMBER else None, digits.end()


def _is_half(fraction: re.Match[str]) -> bool:
    return fraction["part"] == "half" and fraction["count"] is not None


def _fraction(fraction: re.Match[str]) -> Decimal:
    if fraction["sign"]:
        return FRACTION_SIGNS[fraction["sign"]]
    if fraction["above"]:
        return Decimal(fraction["above"]) / Decimal(fraction["below"])
    count = sum(CARDINALS.get(word, 1) for word in (fraction["count"] or "one").split("-"))
    return Decimal(count) / DENOMINATORS[fraction["part"]]


def _in_words(lowered: str, at: int) -> tuple[Decimal | None, int]:
    total, group, end = 0, 0, at
    room = 100  # What may still be added: a unit after "twenty", and nothing after "five".
    last_multiple = None
    before_and = None
    for count in range(MOST_WORDS):
        match = _WORD.match(lowered, end)
        if match is None:
            break
        word = match["word"]
        if word in CARDINALS and CARDINALS[word] < room and not (match["and"] and (room < 100 or not count)):
            if match["and"]:
                before_and = (Decimal(total + group), end)
            group += CARDINALS[word]
            room = 10 if CARDINALS[word] >= 20 else 0
        elif word in MULTIPLES and not match["and"] and (group or not count):
            multiple = MULTIPLES[word]
            # "Between one hundred and two hundred" holds two numbers.
            if (multiple <= 100 and group >= 100) or (last_multiple and multiple >= last_multiple):
                return before_and or (Decimal(total + group), end)
            if multiple <= 100:
                group = (group or 1) * multiple
            else:
                total, group, last_multiple = total + (group or 1) * multiple, 0, multiple
            room = 100
        else:
            break
        end = match.end()
    return (Decimal(total + group) if end > at else None), end
