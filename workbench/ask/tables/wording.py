"""Words as they are matched between a question and a label: stemmed, with periods spelt one way."""

import re
from functools import lru_cache

from workbench.documents import Reading
from workbench.text.stems import stems, words

Terms = frozenset[str]

# Shorter than a search's stop list, since "Other", "Own shares" and "Before tax" are labels of rows.
_FILLER = """a an the of in on at to for from by with as and or is are was were be been being am do does did has have
    had having it its it's this that these those there their they them we our us you your i me my s t what which who
    whom whose how much many when where will would shall should can could may might must into per than then so if
    also any each every both between during respectively please tell about"""
FILLER = frozenset(_FILLER.split())

DENIAL = re.compile(r"(?i)not?|never|without|lack\w*|missing|outside|except|excluding|neither|other|\w+n['’]t")
WORD = re.compile(r"(?:[Nn]on-)?[^\W_]+(?:[-/.][0-9]+)*(?:(?<=n)['’]t)?|%")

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
    return next(iter(stems(word)), word)


def years(text: str) -> list[int]:
    """The distinct years that are named, in the order of the text."""
    return list(dict.fromkeys(map(int, YEAR.findall(spelt_out(text)))))


def without_years(found: Terms) -> Terms:
    return frozenset(each for each in found if not YEAR.fullmatch(each))


def key_of(word: str) -> str | None:
    """A word as it is matched with a cell's. In capitals, "US" and "IT" are values and not filler."""
    if word.lower() in FILLER and not (word.isupper() and word != "I"):
        return None
    return term(spelt_out(word)) if word.replace("-", "").isalpha() else word.lower()


def name_terms(reading: Reading) -> Terms:
    return terms(f"{reading.name} {reading.title}")
