"""Which document a reference speaks of: "Art. 19 DORA", "Art. 5 RTS 2025/301", "clause 5 of the DPA"."""

import re
from collections.abc import Sequence

from workbench.documents import Reading
from workbench.sources.acts import Act, known_act, numbered_act
from workbench.sources.titles import act_heading, act_of, own_title
from workbench.text.references import Reference
from workbench.text.stems import words

# Such as "Delegated Regulation (EU) 2024/1772", "RTS 2025/301" or "directive 95/46/EC".
NUMBERED_ACT = r"""
    (?: (?: (?-i:[A-Z]) [\w-]{1,20} | (?i: commission | delegated | implementing | regulation | directive ) ) \s ){0,4}
    (?: \( E(?:U|C|EC) \) \s )? (?: No\.? \s )? \d{2,4} / \d{1,4} (?: / E(?:U|C|EC) )? (?! [\w/] )
"""
# As far as the longest name reaches.
NAME_REACH = 100

_AFTER = re.compile(
    rf"""
    ,?\s (?P<of> (?:of|in)\ (?:the\ )? )?
    (?: (?P<number> {NUMBERED_ACT} )                          # … of Regulation (EU) 2016/679
      | (?P<name> [A-Z][\w-]+ (?: \ [A-Z][\w-]+ ){{0,5}}      # … of the Companies Act
                | [\w-]+ ) )                                  # … gdpr
    """,
    re.VERBOSE,
)
_BEFORE = re.compile(r"(?P<name>[\w-]{1,30}),? $")
_NUMBER_BEFORE = re.compile(
    r"""
    \b (?: (?i: commission | delegated | implementing ) \s ){0,2}
    (?: (?i: regulation | directive | decision ) | [A-Z]{3,5} ) \s
    (?: \( E(?:U|C|EC) \) \s )? (?: No\.? \s )? \d{2,4} / \d{1,4} (?: / E(?:U|C|EC) )? (?= ,? \s $ )
    """,
    re.VERBOSE,
)
# "The DORA RTS" is not DORA, but an act that the Commission made under it.
_MADE_AS = {"rts": "Delegated", "delegated": "Delegated", "its": "Implementing", "implementing": "Implementing"}


def names_of(reading: Reading) -> list[str]:
    """The name under which it was added, an act's short name, and any other document's title."""
    heading = act_heading(reading)
    return [reading.name, *filter(None, [heading.act.name if heading else own_title(reading)])]


def documents_named(text: str, readings: Sequence[Reading]) -> list[int]:
    """The readings whose names stand in the text. Where it has "DORA RTS", it does not also name "DORA"."""
    spoken = f" {' '.join(words(text))} "
    names = [(at, f" {' '.join(words(name))} ") for at, reading in enumerate(readings) for name in names_of(reading)]
    found = [(at, name) for at, name in names if name.strip() and name in spoken]
    named = {at for at, name in found if not any(name in other != name for _, other in found)}
    for number in re.finditer(NUMBERED_ACT, text, re.VERBOSE) if "/" in text else ():
        named.update(_holding(numbered_act(number[0]), readings))
    return sorted(named)


def documents_meant(query: str, reference: Reference, readings: Sequence[Reading]) -> tuple[list[int], str]:
    """The readings that the reference may be to, and the words beside it that say so.

    There are none when those words name a document that is not among the readings.
    """
    after, reach = _AFTER.match(query, reference.end), max(0, reference.start - NAME_REACH)
    if after and after["number"]:
        return _holding(numbered_act(after["number"]), readings), after["number"]
    named = documents_named(query, readings)
    if after and after["name"] and (found := _called(after, reference, named, readings, first=True)) is not None:
        return found, after["name"]
    if number := _NUMBER_BEFORE.search(query, reach, reference.start):
        return _holding(numbered_act(number[0]), readings), number[0]
    before = _BEFORE.search(query, reach, reference.start)
    if before and (found := _called(before, reference, named, readings, first=False)) is not None:
        return found, before["name"]
    return named or list(range(len(readings))), ""


def _called(
    beside: re.Match[str], reference: Reference, named: list[int], readings: Sequence[Reading], *, first: bool
) -> list[int] | None:
    """None where the words beside the reference are no name."""
    name = beside["name"]
    edge = slice(0, 1) if first else slice(-1, None)
    by_name = [at for at in named if any(set(words(name)) & set(words(own)[edge]) for own in names_of(readings[at]))]
    made = {_MADE_AS[word] for word in words(name) if word in _MADE_AS} if name[0].isupper() else set()
    if made and not any(_MADE_AS.keys() & words(own) for at in by_name for own in names_of(readings[at])):
        headings = {at: heading.made for at, reading in enumerate(readings) if (heading := act_heading(reading))}
        return [at for at in headings if headings[at] in made] or _titled(name, readings)
    if by_name:
        return by_name
    if act := known_act(name):
        return _holding(act, readings) or [at for at in _titled(name, readings) if not act_of(readings[at])]
    if _is_a_name(name, reference, readings, introduced=bool(beside.groupdict().get("of"))):
        return _titled(name, readings) or named
    return None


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


def _holding(act: Act | None, readings: Sequence[Reading]) -> list[int]:
    """By year and number, since a memo may call a directive a regulation. An act in another language has a title."""

    def number(of: Act | None) -> str | None:
        return of.celex[1:5] + of.celex[-4:] if of else None

    owns = (number(act_of(reading) or numbered_act(reading.title)) for reading in readings)
    return [at for at, own in enumerate(owns) if act and own == number(act)]
