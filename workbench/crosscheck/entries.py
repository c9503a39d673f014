"""A document as it is compared: its statements, each with what code can read from it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from workbench.claims.extraction import (
    Assertion,
    EntityKind,
    Glossary,
    Mention,
    Statement,
    StatementKind,
    glossary,
    statements,
)
from workbench.crosscheck.places import Named, places_in
from workbench.documents import ProvisionKind, Range, Reading
from workbench.text.modality import Modality, modal_cues
from workbench.text.quantities import Quantity, QuantityKind
from workbench.text.stems import stems, words

# The models read no more of a statement than this. A longer one is seldom a single point.
LONGEST_READ = 900

_EMPTY_STEMS = frozenset({"shall", "must", "may", "parti", "within", "least", "per"})
_CODE = re.compile(r"\b(?=[\w/-]*\d)[A-Z][A-Z0-9]*(?:[-/][A-Z0-9]+)+\b|\b[A-Z]{2,6} ?\d{2,}\b")
_PAST = re.compile(
    r"""
    \b (?: was | were | had | did | ha(?:s|ve) \s+ (?:\w+ly\s+)? (?: been | \w+ed )
         | took | ran | gave | sent | found | saw | met | came | went | got | began | wrote | underwent ) \b
    | (?<!\bis\s) (?<!\bare\s) (?<!\bbe\s) \b [a-z]{3,}ed \s+ (?: an? | the | its | their | all | every | that | us ) \b
    """,
    re.VERBOSE,
)
_NEVER = re.compile(r"\b(?:[Nn]ever|[Nn]obody|[Ww]e do not|will not)\b(?! (?:later|more|less|longer|exceed))")
_ONLY = re.compile(r"(?<!not )\b(?:[Oo]nly|alone|solely|exclusively|no other|always)\b")
_ADDRESS = re.compile(r"(?:From|To|Bill to|[A-Z][a-z]+): [A-Z]|.*\b(?:registered|incorporated|governed|courts of)\b")
# The number in "Office 2013" or "Class 153" is part of a name.
_NAME_BEFORE = re.compile(r"[a-z] [A-Z][a-z]+ $")
_GENERAL = re.compile(r"(?:Any|Every|Each|All)\b.{1,200}?(?=\s(?:needs?|requires?)\s)")
_PROMISE = re.compile(r"\bwill\b(?! not| never)")


class Authority(IntEnum):
    """Which of two documents sets the standard, and which has to meet it."""

    RECORD = 1
    CONTRACT = 2
    POLICY = 3
    LAW = 4


_TITLES = {
    Authority.RECORD: "report|register|invoice|minutes|letter|summary|log|audit|list|quotation|proposal|offer",
    Authority.POLICY: "policy|standards?|handbook|manual|procedures?|guidelines?|code|notice|framework|rules|charter"
    "|requirements|specification|protocol|guide|licen[cs]e|permit|circular",
    Authority.CONTRACT: "agreement|contract|order|terms|lease|addendum|sla|dpa|deed|conditions|statement of work",
}


@dataclass(eq=False)
class Source:
    """A document, or a typed list of requirements."""

    id: str
    name: str
    names: Glossary
    authority: Authority
    title: str = ""
    reading: Reading | None = None
    entries: list["Entry"] = field(default_factory=list)
    statements: int = 0
    """How many it has, whether or not the budget let them take part."""


@dataclass(eq=False)
class Entry:
    source: Source
    said: Assertion
    position: int = 0
    focus: str = ""
    """The part of its text that it is looked for by, where that is not the whole."""

    @property
    def text(self) -> str:
        return self.said.text

    @property
    def heading(self) -> str:
        return self.said.heading if isinstance(self.said, Statement) else ""

    @property
    def provision(self) -> str:
        """Such as "Article 19(4)", down to the first level of its parts; or else its heading."""
        section = self.said.section if isinstance(self.said, Statement) else ""
        return "".join(section.partition(")")[:2])

    @property
    def caption(self) -> str:
        """Its heading without a number, as the opening of a sentence."""
        heading = self.heading.lstrip("0123456789. ")
        return f"{heading}: " if heading else ""

    @property
    def is_row(self) -> bool:
        return bool(self.said.values)

    @property
    def is_rule(self) -> bool:
        return self.said.modality in (Modality.MUST, Modality.MUST_NOT)

    @cached_property
    def is_duty(self) -> bool:
        """Says that something must or will be done."""
        promised = self.said.modality is Modality.STATEMENT and not self.is_row and _PROMISE.search(self.text)
        return self.said.modality is Modality.MUST or bool(promised)

    @property
    def asks_a_right(self) -> bool:
        """A "may" meets "must be able to" and "must give a right to"."""
        return bool(re.search(r"\b(?:able to|rights?|entitle\w*|allow\w*|permit\w*)\b", self.text))

    @cached_property
    def demand_at(self) -> int | None:
        """Where a rule's subject ends: at its "must", or at the verb of "Any order above £500 needs…"."""
        if self.is_row:
            return None
        if cues := modal_cues(self.text):
            return cues[0].start
        general = _GENERAL.match(self.text)
        return general.end() if general else None

    @cached_property
    def is_past(self) -> bool:
        """Tells of something that happened."""
        return self.said.modality is Modality.STATEMENT and not self.is_duty and bool(_PAST.search(self.text))

    @property
    def is_reported(self) -> bool:
        """Says what happened, or how a report or a register finds things to be."""
        plain = self.said.modality is Modality.STATEMENT and not self.is_duty
        return self.is_past or (plain and self.source.authority is Authority.RECORD)

    @cached_property
    def is_ban(self) -> bool:
        """Forbids something, or promises that it never happens."""
        return self.said.modality is Modality.MUST_NOT or (not self.is_row and bool(_NEVER.search(self.text)))

    @cached_property
    def is_exclusive(self) -> bool:
        """Allows one way, place or party and no other."""
        return not self.is_row and not self.is_past and bool(_ONLY.search(self.text))

    @cached_property
    def places(self) -> list[Named]:
        """Where something is or happens. A firm's address is no such place."""
        found = places_in(self.text) if not _ADDRESS.match(self.text) or self.is_row else []
        return [place for place in found if not any(firm.overlaps(place.at) for firm in self.firms)]

    @cached_property
    def key(self) -> str:
        """The same for two statements that differ only in typography."""
        return " ".join(re.findall(r"[\w<>≤≥%€£$]+|[-−](?=\d)|(?<=\d)[.,](?=\d)", self.text.casefold()))

    @cached_property
    def firms(self) -> list[Mention]:
        """Where it names a firm that goes by several names."""
        mentions = self.source.names.mentions(self.text)
        return [each for each in mentions if each.entity.kind is EntityKind.ORGANISATION and each.entity.aliases]

    @cached_property
    def figures(self) -> list[Quantity]:
        stated = [each for each in self.said.limits if not each.weak or each.kind is QuantityKind.FREQUENCY]
        return [each for each in stated if not (each.text.isdigit() and _NAME_BEFORE.search(self.text, 1, each.start))]

    @cached_property
    def gist(self) -> str:
        """What it is about, without the firms' names, which would outweigh the topic and which code compares."""
        if self.focus:
            return self.focus[:LONGEST_READ]
        if self.is_row:
            cells = [cell.slice(self.text) for cell in self.said.values if cell.number is None and cell.day is None]
            worded = [cell for cell in cells if not is_reference(cell)]
            return f"{self.caption}{', '.join(worded) or self.text}"[:LONGEST_READ]
        pronouns = ("we", "us", "our")
        named = [each for each in self.firms if each.slice(self.text).lower() not in pronouns]
        return replaced(self.text, [(each, "the party") for each in named])[:LONGEST_READ]

    @cached_property
    def terms(self) -> frozenset[str]:
        """The stems of its gist, without figures."""
        figures = {word for each in self.figures for word in stems(each.text)}
        return terms(self.gist) - figures

    @cached_property
    def tokens(self) -> frozenset[str]:
        """Its reference numbers, sums and dates."""
        salient = [each for each in self.figures if each.kind is QuantityKind.MONEY or each.day]
        return frozenset([*codes(self.text), *(f"{each.unit} {each.value.normalize()}" for each in salient)])


def source_of(reading: Reading, limit: int | None = None) -> Source:
    """Past the limit, duties and figures are kept first."""
    source = Source(reading.id, reading.name, glossary(reading), _authority(reading), reading.title, reading)
    found = comparable(reading)
    source.statements = len(found)
    if limit is not None and len(found) > limit:
        foremost = sorted(found, key=lambda each: not re.search(r"\d|\b(?:shall|must|may)\b", each.text))[:limit]
        found = sorted(foremost, key=lambda each: each.span.start)
    source.entries = [Entry(source, each, position) for position, each in enumerate(found)]
    return source


def comparable(reading: Reading) -> list[Statement]:
    """A lead-in takes part through its points."""
    return [each for each in statements(reading) if each.kind is not StatementKind.LEAD_IN]


def terms(text: str) -> frozenset[str]:
    return frozenset(stems(text.replace("_", " "))) - _EMPTY_STEMS


def codes(text: str) -> list[str]:
    """Such as "PO-2291" or "ISO 9001"."""
    return [found.replace(" ", "") for found in _CODE.findall(text)]


def replaced(text: str, changes: Iterable[tuple[Range, str]]) -> str:
    """Of two places that overlap, the first is changed."""
    pieces, done = [], 0
    for place, new in sorted(changes, key=lambda change: change[0].start):
        if place.start >= done:
            pieces += [text[done : place.start], new]
            done = place.end
    return "".join([*pieces, text[done:]])


def with_bound(figure: Quantity) -> Range:
    """A figure with its "no later than"."""
    places: Sequence[Range] = (figure, figure.cue) if figure.cue else (figure,)
    return Range(start=min(each.start for each in places), end=max(each.end for each in places))


def is_reference(cell: str) -> bool:
    return " " not in cell and any(map(str.isdigit, cell))


def _authority(reading: Reading) -> Authority:
    """By its title's last telling word, as in "Contract Audit Report"; without one, by whether it sets duties."""
    if any(provision.kind is ProvisionKind.RECITAL for provision in reading.provisions[:1]):
        return Authority.LAW
    for title in (reading.title, reading.name):
        spelt = " ".join(words(title))
        found = [(hit.end(), rank) for rank, each in _TITLES.items() for hit in re.finditer(rf"\b(?:{each})\b", spelt)]
        if re.search(r"\b(?:regulation|directive|act|statute)\b", spelt) and not found:
            return Authority.LAW
        if found:
            return max(found)[1]
    musts, shalls = (len(re.findall(rf"\b{word}\b", reading.text)) for word in ("must", "shall"))
    if 5 * (musts + shalls) < len(statements(reading)):
        return Authority.RECORD
    return Authority.POLICY if musts > shalls else Authority.CONTRACT
