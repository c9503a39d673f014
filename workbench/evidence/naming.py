"""Which document a reference in a query speaks of: "Art. 19 DORA", "GDPR Article 4", "clause 5 of the DPA"."""

import re
from collections.abc import Sequence

from workbench.documents import Reading
from workbench.sources.acts import known_act
from workbench.text.references import Reference
from workbench.text.stems import words

_ACT_NUMBER = re.compile(r"\b(\d{2,4})/(\d{1,4})\b")
_AFTER = re.compile(
    r"""
    ,?\ (?P<of> (?:of|in)\ (?:the\ )? )?
    (?: (?: (?i:regulation|directive)\ )? (?: \(E[UC]\)\  )? (?: No\.?\  )?
        (?P<number> \d{2,4}/\d{1,4} )                        # … of Regulation (EU) 2016/679
      | (?P<name> [A-Z][\w-]+ (?: \ [A-Z][\w-]+ ){0,5}       # … of the Companies Act
                | [\w-]+ ) )                                 # … gdpr
    """,
    re.VERBOSE,
)
_BEFORE = re.compile(r"(?P<name>[\w-]{1,30}),? $")


def documents_named(text: str, readings: Sequence[Reading]) -> list[int]:
    """The readings whose names stand in the text. Where it has "DORA RTS", it does not also name "DORA"."""
    spoken = f" {' '.join(words(text))} "
    names = {at: f" {' '.join(words(reading.name))} " for at, reading in enumerate(readings)}
    found = {at: name for at, name in names.items() if name.strip() and name in spoken}
    return [at for at, name in found.items() if not any(name in other != name for other in found.values())]


def documents_meant(query: str, reference: Reference, readings: Sequence[Reading]) -> tuple[list[int], str]:
    """The readings that the reference may be to, and the words beside it that say so.

    There are none when those words name a document that is not among the readings.
    """
    after = _AFTER.match(query, reference.end)
    if after and after["number"]:
        return _numbered(_number_in(after["number"]), readings), after[0]
    before = _BEFORE.search(query, 0, reference.start)
    named = documents_named(query, readings)
    for beside in filter(None, (after, before)):
        name = beside["name"]
        if by_name := [at for at in named if set(words(name)) & _edge_words(readings[at].name, beside is after)]:
            return by_name, name
        if act := known_act(name):
            by_number = _numbered(_number(act.celex[1:5], act.celex[-4:]), readings)
            return by_number or _titled(name, readings), name
        if _is_a_name(name, reference, readings, introduced=bool(beside.groupdict().get("of"))):
            return _titled(name, readings) or named, name
    return named or list(range(len(readings))), ""


def _edge_words(name: str, first: bool) -> set[str]:
    return set(words(name)[:1] if first else words(name)[-1:])


def _is_a_name(name: str, reference: Reference, readings: Sequence[Reading], *, introduced: bool) -> bool:
    """In "Article 17 ICT incidents", the capitals are from the article's own title."""
    if introduced:
        return name[0].isupper()
    first = name.split()[0]
    titles = (p.title for reading in readings for p in reading.provisions if p.key == reference.key)
    return sum(map(str.isupper, first)) > 1 and not any(set(words(first)) <= set(words(title)) for title in titles)


def _titled(name: str, readings: Sequence[Reading]) -> list[int]:
    wanted = set(words(name))
    return [at for at, reading in enumerate(readings) if wanted <= set(words(f"{reading.name} {reading.title}"))]


def _numbered(number: set[int] | None, readings: Sequence[Reading]) -> list[int]:
    """A title's first number is the act's own. Later ones are of the acts that it amends."""

    def own_number(reading: Reading) -> set[int] | None:
        act = known_act(reading.name)
        return _number(act.celex[1:5], act.celex[-4:]) if act else _number_in(reading.title)

    return [at for at, reading in enumerate(readings) if own_number(reading) == number]


def _number_in(text: str) -> set[int] | None:
    return _number(*match.groups()) if (match := _ACT_NUMBER.search(text)) else None


def _number(*parts: str) -> set[int]:
    """Older acts put the year last, as in 575/2013, or give it two digits, as in 95/46."""
    return {int(part) - 1900 if 1950 <= int(part) < 2000 else int(part) for part in parts}
