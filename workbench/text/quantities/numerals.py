"""One number in prose, in digits or in words: "1 500", "1.26", "twenty-eight", "one and a half"."""

import re
from decimal import Decimal

from workbench.text.numbers import NumberStyle, parse_digits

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
_PART = re.compile(r"\s?(?P<sign>[¼½¾])|[-\s]and[-\s](?:a|one)[-\s]half\b")
_PARTS = {"¼": Decimal("0.25"), "½": Decimal("0.5"), "¾": Decimal("0.75"), None: Decimal("0.5")}


def numeral_at(lowered: str, at: int, style: NumberStyle) -> tuple[Decimal, int] | None:
    """The number that starts at an offset of lower-case text, and where it ends."""
    if digits := _DIGITS.match(lowered, at):
        value = parse_digits(digits[0], style) if len(digits[0]) <= LONGEST_NUMBER else None
        end = digits.end()
    else:
        value, end = _in_words(lowered, at)
    if value is None:
        return None
    if part := _PART.match(lowered, end):
        return value + _PARTS[part["sign"]], part.end()
    return value, end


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
