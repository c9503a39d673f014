"""Words as they are matched between a question and a label: stemmed, with periods spelt one way."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from workbench.text.stems import stems, words

Terms = frozenset[str]

# Shorter than a search's stop list, since "Other", "Own shares" and "Before tax" are labels of rows.
_FILLER = """a an the of in on at to for from by with as and or is are was were be been being am do does did has have
    had having it its it's this that these those there their they them we our us you your i me my s t what which who
    whom whose how much many when where will would shall should can could may might must into per than then so if
    also any each every both between during respectively please tell about"""
FILLER = frozenset(_FILLER.split())
_IRREGULAR = """paid:pay payment:pay sent:send held:hold kept:keep told:tell gave:give given:give took:take taken:take
    made:make spent:spend sold:sell bought:buy began:begin begun:begin ran:run met:meet left:leave lost:lose
    found:find wrote:write written:write shown:show came:come went:go got:get delivery:deliver weight:weigh
    retention:retain notification:notify storage:store receipt:receive response:respond renewal:renew expiry:expire
    approval:approve arrival:arrive qty:quantity jan:january feb:february mar:march apr:april jun:june jul:july
    aug:august sep:september sept:september oct:october nov:november dec:december 1st:first 2nd:second 3rd:third
    4th:fourth people:person children:child"""
_BASE_FORMS = dict(pair.split(":") for pair in _IRREGULAR.split())
# Words that business prose uses for one another. A match within a family counts for less than the word itself.
_FAMILIES = """cost price fee charge amount value spend expense expenditure worth ; pay settle ; bill invoice
    ; notify notice tell inform report alert announce warn disclose send ; keep retain store hold preserve
    ; delete erase destroy remove purge wipe ; deliver arrive receive reach ; begin start commence open opening
    ; end close closing expire finish complete terminate ; answer reply respond ; fix repair remedy resolve
    ; supplier vendor provider contractor ; customer client buyer purchaser ; staff employee worker personnel headcount
    ; revenue sale turnover ; quantity unit piece ; location country region site place ; order purchase buy
    ; limit cap maximum ceiling threshold allow permit ; require minimum need ; year annual yearly annually
    ; contract agreement"""

_PERIOD = re.compile(
    r"""
      \b (?: fy | f ) [ ']? (?P<short> [0-9]{2} ) \b                                # FY19
    | (?<![0-9]) (?P<from> (?:19|20)[0-9]{2} ) (?: / (?:19|20)? | - ) (?P<to> [0-9]{2} ) \b (?![-/])  # 2018/19
    | \b fy (?= [0-9]{4} )
    | \b q (?P<quarter> [1-4] ) \b
    | \b non [- ]
    """,
    re.VERBOSE,
)
_QUARTERS = ("first", "second", "third", "fourth")
YEAR = re.compile(r"(?<![0-9$€£])(?<![0-9][.,])(?:19[5-9]|20[0-9])[0-9](?![0-9]|[.,][0-9]{3})")


def spelt_out(text: str) -> str:
    """In lower case, with "FY19" and "2018/19" as "2019", "Q4" as "fourth quarter", and "non-" joined to its word."""

    def period(match: re.Match[str]) -> str:
        if match["short"]:
            return f"20{match['short']}"
        if match["from"]:
            following = str(int(match["from"]) + 1)
            return following if following.endswith(match["to"]) else match[0]
        if match["quarter"]:
            return f"{_QUARTERS[int(match['quarter']) - 1]} quarter"
        return "non" if match[0].startswith("non") else ""

    return _PERIOD.sub(period, text.lower().replace("_", " "))


def terms(text: str) -> Terms:
    return frozenset(term(word) for word in words(spelt_out(text)) if word not in FILLER)


@lru_cache(maxsize=100_000)
def term(word: str) -> str:
    word = _BASE_FORMS.get(word) or _BASE_FORMS.get(word.removesuffix("s"), word)
    return next(iter(stems(word)), word)


def years(text: str) -> list[int]:
    """The distinct years that are named, in the order of the text."""
    return list(dict.fromkeys(map(int, YEAR.findall(spelt_out(text)))))


def without_years(found: Terms) -> Terms:
    return frozenset(each for each in found if not YEAR.fullmatch(each))


def with_kin(found: Iterable[str]) -> Terms:
    """The terms, and those that may stand for them."""
    return frozenset(kin for each in found for kin in _kin().get(each, (each,)))


@cache
def _kin() -> dict[str, Terms]:
    families = [terms(family) for family in _FAMILIES.split(";")]
    return {each: family for family in families for each in family}


MONEY = with_kin(terms("cost pay bill"))
