"""Numbers as people write them: 1,500.25, 1.500,25, 1 500,25, 1'500.25, (12), −3 % and € 40."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from enum import StrEnum
from functools import cache

from babel import UnknownLocaleError
from babel.numbers import get_decimal_symbol, list_currencies


class NumberStyle(StrEnum):
    """Which mark is the decimal one. Spaces and apostrophes group digits in every style."""

    ENGLISH = "english"
    """1,500.25"""
    GERMAN = "german"
    """1.500,25, as in most of Europe."""
    UNKNOWN = "unknown"
    """Nothing tells, so "1,500" has two readings."""


# Longer than any amount with its currency, so that prose in a cell is refused at once.
LONGEST_CELL = 60
CURRENCY_SIGNS = "$€£¥₹₩₽₺₪₦₫฿₱₴"

_SPACERS = str.maketrans(dict.fromkeys("\u00a0\u202f\u2009\u2007'’", " "))
_DIGITS = {
    style: re.compile(
        rf"""
        (?P<whole> [0-9]*                                           # 1500
          | [1-9][0-9]{{0,2}} (?: [{group}] [0-9]{{3}} )+           # 1,500,000
          | [1-9][0-9]{{0,2}} (?: [ ] [0-9]{{3}} )+                 # 1 500 000
          | [1-9][0-9]? (?: [{group}] [0-9]{{2}} )+ [{group}] [0-9]{{3}} )  # 15,00,000, as in India
        (?: [{point}] (?P<fraction> [0-9]+ ) )?
        """,
        re.VERBOSE,
    )
    for style, group, point in ((NumberStyle.ENGLISH, ",", "."), (NumberStyle.GERMAN, ".", ","))
}
_CURRENCY = rf"(?: [A-Z]{{0,2}} [{CURRENCY_SIGNS}] | [A-Z]{{3}} | Fr\. | kr\.? | zł | Kč | [Ee]uros? )"
_CELL = re.compile(
    rf"""
    (?P<before> (?: [-+−–(\s] | {_CURRENCY} )* )                    # "-€ ", "$(", "(USD "
    (?P<digits> [.,]? [0-9] (?: [0-9.,'’\s]* [0-9] )? )
    (?: [.,][-–] )?                                                 # "40,-": no cents
    (?P<exponent> [eE] [-+] [0-9]{{1,2}} )?                         # as spreadsheets export large numbers
    (?P<after> (?: [-−)%\s] | {_CURRENCY} )* )                      # " €", ")%", a trailing minus
    """,
    re.VERBOSE,
)
_CODE = re.compile(r"[A-Z]{3}")
# In prose "5.1" may be a clause, so only money, percentages and numbers with two separators show a style.
_PROSE_AMOUNT = re.compile(
    rf"""
      (?: [{CURRENCY_SIGNS}] | \b (?: EUR | USD | GBP | CHF ) ) \s? ( \d [\d.,]{{0,20}} \d )   # $12.5 million
    | (?<![\d.,]) ( \d [\d.,]{{0,20}} \d ) \s? (?: [%€] | EUR | euros? | per \s? cent )       # 4,5 %
    | (?<![\d.,]) ( \d{{1,3}} (?: [.,] \d{{3}} ){{2}} ) (?! [.,]? \d )                          # 1.000.000
    """,
    re.VERBOSE,
)


def parse_number(text: str, style: NumberStyle = NumberStyle.UNKNOWN) -> Decimal | None:
    """The value of a cell that holds one number: 0.995 for "99.5%", -12 for "(12)", 40 for "€ 40".

    `style` decides only where the digits have two readings, as "1,500" has. If it is unknown there, the result is
    None, as for a cell that is no number; `is_ambiguous` tells the two apart.
    """
    cell = _cell(text)
    value = parse_digits(cell["digits"], style) if cell else None
    if cell is None or value is None:
        return None
    around = cell["before"] + cell["after"]
    if cell["exponent"]:
        value = value.scaleb(int(cell["exponent"][1:]))
    if "%" in around:
        value = value.scaleb(-2)
    return -value if any(sign in around for sign in "-−–(") else value


def parse_digits(digits: str, style: NumberStyle) -> Decimal | None:
    """Like `parse_number`, for digits and their separators alone."""
    values = _readings(digits)
    distinct = set(values.values())
    return distinct.pop() if len(distinct) == 1 else values.get(style)


def is_ambiguous(text: str) -> bool:
    """Whether the cell is a number whose value depends on the style, such as "1,500" or "1.500 €"."""
    cell = _cell(text)
    return cell is not None and len(set(_readings(cell["digits"]).values())) > 1


def number_style(texts: Iterable[str]) -> NumberStyle:
    """The style of most cells that can be read in one style only. Unknown if there are none, or as many of each."""
    votes: Counter[NumberStyle] = Counter()
    for text in texts:
        cell = _cell(text)
        if cell and len(styles := _readings(cell["digits"])) == 1:
            votes.update(styles.keys())
    lead = votes[NumberStyle.ENGLISH] - votes[NumberStyle.GERMAN]
    return NumberStyle.ENGLISH if lead > 0 else NumberStyle.GERMAN if lead < 0 else NumberStyle.UNKNOWN


def prose_style(text: str) -> NumberStyle:
    """The style that a text's own amounts show."""
    return number_style("".join(groups) for groups in _PROSE_AMOUNT.findall(text))


def style_of_language(language: str | None) -> NumberStyle:
    """The style that writers of a language (an ISO 639-1 code) use: a last resort where the numbers do not tell."""
    try:
        point = get_decimal_symbol(language) if language else ""
    except (UnknownLocaleError, ValueError):
        point = ""
    return {".": NumberStyle.ENGLISH, ",": NumberStyle.GERMAN}.get(point, NumberStyle.UNKNOWN)


@cache
def currency_codes() -> frozenset[str]:
    """The ISO 4217 codes, past and present."""
    return frozenset(list_currencies())


def _cell(text: str) -> re.Match[str] | None:
    text = text.strip()
    cell = _CELL.fullmatch(text) if len(text) <= LONGEST_CELL else None
    if cell is None:
        return None
    before, after = cell["before"], cell["after"]
    if before.count("(") != after.count(")") or not all(
        code in currency_codes() for code in _CODE.findall(f"{before} {after}")
    ):
        return None
    # "ALL-12" and "TOP-10" are identifiers, although their letters are currency codes.
    return None if re.search(r"[A-Z]-$", before) else cell


def _readings(digits: str) -> dict[NumberStyle, Decimal]:
    digits = digits.translate(_SPACERS)
    values = {}
    for style, pattern in _DIGITS.items():
        if digits and (match := pattern.fullmatch(digits)):
            whole = "".join(filter(str.isdigit, match["whole"])) or "0"
            values[style] = Decimal(f"{whole}.{match['fraction']}" if match["fraction"] else whole)
    return values
