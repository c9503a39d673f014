"""The names by which a memo may call a document: its own, and for an EU act its number and its short name."""

import re
from dataclasses import dataclass

from workbench.documents import Reading
from workbench.sources.acts import KNOWN_ACTS

# A PDF's title is often its publisher's name. The act's own heading then stands this near the start.
OPENING = 300

_NAME_BREAK = re.compile(r"[\s_-]+")
_HEADING = re.compile(
    r"""
    ^ (?: (?: COMMISSION | COUNCIL | DELEGATED | IMPLEMENTING ) \s ){0,2}
    (?P<kind> REGULATION | DIRECTIVE ) \s \(EU\) \s (?P<year> 20\d\d ) / (?P<number> \d{1,4} ) \s+ (?i:of) \b
    """,
    re.VERBOSE | re.MULTILINE,
)


@dataclass(frozen=True)
class Names:
    pattern: str
    """For a verbose expression that ignores case."""
    itself: str | None = None
    """What an act calls itself, such as "This Regulation"."""


def names_of(reading: Reading) -> Names:
    heading = _HEADING.match(reading.title) or _HEADING.search(reading.text, 0, OPENING)
    if heading is None:
        return Names(spelling(reading.name))
    kind, year, number = heading.group("kind", "year", "number")
    short = [act.name for act in KNOWN_ACTS if act.celex[1:5] == year and int(act.celex[-4:]) == int(number)]
    numbered = rf"(?:(?:commission|council|delegated|implementing)\s){{0,2}}{kind}\s(?:\(EU\)\s)?{year}/{number}\b"
    return Names("|".join([*map(spelling, (reading.name, *short)), numbered]), f"This {kind.capitalize()}")


def spelling(name: str) -> str:
    """A pattern for a name, with spaces, hyphens and underscores taken for one another."""
    return r"[\s_-]".join(map(re.escape, _NAME_BREAK.split(name)))
