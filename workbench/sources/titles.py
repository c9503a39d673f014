"""What a document calls itself, whatever its file is called: an act's number, or a contract's title."""

import re
from dataclasses import dataclass
from functools import lru_cache

from workbench.documents import BlockKind, Reading
from workbench.sources.acts import Act, act_by_celex, known_act, numbered_act

# A PDF's title is often its publisher's name. The document's own heading then stands this near the start.
OPENING = 400
LONGEST_TITLE = 80
# Every claim is held against every document of a library.
HEADINGS_KEPT = 8192

_ACT_HEADING = re.compile(
    r"""
    ^ (?: (?: COMMISSION | COUNCIL ) \s )? (?: (?P<made> DELEGATED | IMPLEMENTING ) \s )?
    (?P<kind> REGULATION | DIRECTIVE | DECISION ) \s
    (?P<number> \( E(?:U|C|EC) \) \s (?: No \s )? \d{1,4} / \d{1,4}        # (EU) 2022/2554, (EU) No 575/2013
              | \d{2,4} / \d{1,4} / E(?:U|C|EC) )                         # 2014/65/EU
    \s+ of \b
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
# "Nimbrel MSA", but not "msa_v3", "Acme-MSA-final" or "Scan 004217".
_TYPED_BY_HAND = re.compile(r"(?!.*\d{5})[A-Z][^._-]*(?:-[^._-]+)?")


@dataclass(frozen=True)
class ActHeading:
    act: Act
    kind: str
    """Such as "Regulation"."""
    made: str
    """ "Delegated", "Implementing" or nothing."""
    number: str
    """As printed, such as "(EU) 2025/301"."""

    @property
    def cited_as(self) -> str:
        if self.act.name != self.act.celex and not self.made:
            return self.act.name.replace("-", " ")
        return f"{self.made} {self.kind} {self.number}".strip()


def act_heading(reading: Reading) -> ActHeading | None:
    """None for all but an EU act in English. A note on an act has no articles of its own."""
    return _act_heading(reading.title, reading.text[:OPENING]) if reading.provisions else None


@lru_cache(maxsize=HEADINGS_KEPT)
def _act_heading(title: str, opening: str) -> ActHeading | None:
    # In the text only capitals make a heading: a letter's first line may begin "Regulation (EU) 2016/679 of…".
    printed = (found for found in _ACT_HEADING.finditer(opening) if found["kind"].isupper())
    found = _ACT_HEADING.match(title) or next(printed, None)
    if found is None or (act := numbered_act(f"{found['kind']} {found['number']}")) is None:
        return None
    made, number = (found["made"] or "").capitalize(), " ".join(found["number"].split())
    return ActHeading(act, found["kind"].capitalize(), made, number)


def act_of(reading: Reading) -> Act | None:
    heading = act_heading(reading)
    return heading.act if heading else known_act(reading.name)


def own_title(reading: Reading) -> str:
    """The title that is printed at its head, or nothing. One word, such as "Agreement", tells no document apart."""
    first = reading.blocks[0] if reading.blocks else None
    heading = first.slice(reading.text) if first and first.kind is BlockKind.HEADING and not first.label else ""
    printed = reading.title.strip() and reading.title.casefold() in reading.text[:OPENING].casefold()
    title = " ".join((reading.title if printed else heading).split())
    is_provision = bool(reading.provisions) and reading.provisions[0].start == 0
    if is_provision or " " not in title or len(title) > LONGEST_TITLE:
        return ""
    return title


def cited_as(reading: Reading) -> str:
    """As a lawyer would cite it. A name that somebody chose stands, and a file's name gives way to the title."""
    if heading := act_heading(reading):
        return heading.cited_as
    return reading.name if _TYPED_BY_HAND.fullmatch(reading.name) else own_title(reading) or reading.name


def missing_cited_as(name: str) -> str:
    """A document that is not here has no title to read, but its name may hold an act's number."""
    if (act := act_by_celex(name)) is None:
        return name
    return f"CELEX {act.celex}" if act.name == act.celex else act.name.replace("-", " ")
