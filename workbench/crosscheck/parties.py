"""Who a statement is about, with each document's names for the same firm brought together."""

import re
from dataclasses import dataclass
from functools import cached_property

from workbench.claims.extraction import Entity, EntityKind, Glossary
from workbench.crosscheck.entries import Entry, Source
from workbench.documents import Range

# A document introduces its parties within this many characters.
OPENING = 600

_WE = re.compile(r"\b(?:[Ww]e|us|[Oo]ur)\b")
_AUTHOR = re.compile(r"(?:From:|(?:Issued|Submitted|Published|Prepared) by)\s+$")
_BEARS = re.compile(
    r"\b(?:by|(?:belongs?|pass(?:es)?|falls?) to|(?:account|property|expense|cost) of|vests? in) (?:an? )?$"
)
_OUTSIDER = re.compile(
    r"""
    (?: provider | supplier | vendor | contractor | processor | customer | client | tenant | carrier | borrower
      | agent | partner | licensee | distributor ) s? $
    """,
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Naming:
    at: Range
    firm: str
    """Its short name, which is the same in both documents."""


class Cast:
    """The firms of two documents."""

    def __init__(self, one: Source, other: Source) -> None:
        self._sources = one, other
        self._named: dict[Entry, list[Naming]] = {}

    def named(self, entry: Entry) -> list[Naming]:
        if entry not in self._named:
            mentions = self._names[entry.source].mentions(entry.text)
            found = [Naming(each, _short(each.entity)) for each in mentions if _is_firm(each.entity)]
            if author := self._authors[entry.source]:
                found += [Naming(Range(start=we.start(), end=we.end()), author) for we in _WE.finditer(entry.text)]
            self._named[entry] = sorted({each.at.start: each for each in found}.values(), key=lambda n: n.at.start)
        return self._named[entry]

    def firms(self, entry: Entry) -> set[str]:
        return {each.firm for each in self.named(entry)}

    def actor(self, entry: Entry) -> Naming | None:
        """The firm that acts, or whose staff or things the statement is about. "Our suppliers" are not us."""
        if _OUTSIDER.search(party := entry.said.party or "") and not self._names[entry.source].entity(party):
            return None
        for words in (entry.said.party, entry.said.subject):
            for found in re.finditer(rf"\b{re.escape(words)}", entry.text) if words else ():
                if named := next(
                    (each for each in self.named(entry) if each.at.start <= found.start() < each.at.end), None
                ):
                    return named
        return None

    def bearer(self, entry: Entry) -> Naming | None:
        """The firm in "is kept by…", "belongs to…" or "is for the account of…"."""
        return next((each for each in self.named(entry) if _BEARS.search(entry.text, 0, each.at.start)), None)

    def outsider(self, entry: Entry) -> str | None:
        """Who acts, where that is a role such as "Service Provider" and no firm by name."""
        party = entry.said.party
        return party if party and _OUTSIDER.search(party) and not self.actor(entry) else None

    def other_actor(self, a: Entry, b: Entry) -> bool:
        """Whether different parties surely act. A policy's "supplier" is anyone but the firm whose policy it is."""
        mine, theirs = self.actor(a), self.actor(b)
        if mine and theirs:
            return mine.firm != theirs.firm
        actor, rest = (mine, b) if mine else (theirs, a)
        return bool(actor and self.outsider(rest) and actor.firm == self.owner(rest.source))

    def other_firms(self, a: Entry, b: Entry) -> bool:
        """Whether each names a firm, beside the one that acts, that the other does not name."""

        def further(entry: Entry, other: Entry) -> bool:
            actor = self.actor(entry)
            return bool(self.firms(entry) - self.firms(other) - {actor.firm if actor else ""})

        return further(a, b) and further(b, a)

    def owner(self, source: Source) -> str | None:
        """The one firm that a document opens with."""
        firms = [each for each in source.names.entities if _is_firm(each) and each.place.start < OPENING]
        return self._authors[source] or (_short(firms[0]) if len(firms) == 1 else None)

    def renamings(self, entry: Entry, other: Entry) -> list[tuple[Range, str]]:
        """The changes that give each party the same name in both statements."""
        changes = [
            (each.at, each.firm + "'s" * (each.at.slice(entry.text).lower() == "our")) for each in self.named(entry)
        ]
        role, actor = self.outsider(entry), self.actor(other)
        if role and actor and not self.other_actor(entry, other):
            pattern = rf"(?:\b(?:[Tt]he|[Aa]n?|[Oo]ur|[Ee]ach|[Ee]very)\s)?{re.escape(role)}"
            found = re.finditer(pattern, entry.text)
            changes = [*((Range(start=each.start(), end=each.end()), actor.firm) for each in found), *changes]
        return changes

    @cached_property
    def _names(self) -> dict[Source, Glossary]:
        """A document may call a firm by a short name, or as "the tenant", where only the other says who that is."""
        names = {}
        for source, other in (self._sources, self._sources[::-1]):
            firms = list(filter(_is_firm, other.names.entities))
            roles = {_short(firm): [each.lower() for each in firm.aliases if _is_role(each, firm)] for firm in firms}
            own = [
                each.model_copy(
                    update={
                        "aliases": (
                            *each.aliases,
                            *(role for role in roles.get(_short(each), ()) if not source.names.entity(role)),
                        )
                    }
                )
                for each in source.names.entities
            ]
            names[source] = Glossary(entities=tuple(own), terms=source.names.terms).adding(
                firm.model_copy(update={"aliases": tuple(filter(firm.name.startswith, firm.aliases))}) for firm in firms
            )
        return names

    @cached_property
    def _authors(self) -> dict[Source, str | None]:
        """Who "we" is."""
        authors: dict[Source, str | None] = {}
        for source in self._sources:
            text = source.reading.text[:OPENING] if source.reading else ""
            found = [
                firm
                for firm in filter(_is_firm, source.names.entities)
                if "we" in firm.aliases
                or source.title.startswith(f"{firm.name}:")
                or (firm.place.start < OPENING and _AUTHOR.search(text, 0, firm.place.start))
            ]
            authors[source] = _short(found[0]) if found else None
        return authors


def _is_firm(entity: Entity) -> bool:
    return entity.kind is EntityKind.ORGANISATION and bool(entity.aliases)


def _is_role(alias: str, firm: Entity) -> bool:
    return alias.istitle() and not firm.name.startswith(alias)


def _short(entity: Entity) -> str:
    """The first two words tell a group's firms apart, and leave off a legal form that is spelt in several ways."""
    stem = max((each for each in entity.aliases if entity.name.startswith(f"{each} ")), key=len, default=entity.name)
    return " ".join(stem.removeprefix("The ").replace(",", "").split()[:2]).title()
