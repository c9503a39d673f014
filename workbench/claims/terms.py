"""A document's names and defined terms, and how to see through them in a sentence."""

import re
from enum import StrEnum
from functools import cached_property
from itertools import pairwise

from workbench.documents import Range, Record


class EntityKind(StrEnum):
    ORGANISATION = "organisation"
    PERSON = "person"
    PLACE = "place"
    ROLE = "role"
    """An office or a body within a firm: "Chief Risk Officer"."""
    IDENTIFIER = "identifier"
    """Such as "OR-106"."""
    OTHER = "other"


class Entity(Record):
    name: str
    kind: EntityKind
    aliases: tuple[str, ...] = ()
    """Its other names in this document, without an article: "Supplier", "Nimbrel", "we"."""
    place: Range
    """Where it is first named."""


class Term(Record):
    term: str
    meaning: str
    """The defining words, as they stand in the text."""
    place: Range
    """The sentence that defines it."""


class Mention(Range):
    """The range includes a "the" before the name."""

    entity: Entity


FIRST_PERSON = ("we", "us", "our")
SECOND_PERSON = ("you", "your")
PRONOUNS = (*FIRST_PERSON, *SECOND_PERSON)
_WORD = re.compile(r"\w+(?:[-&.]\w+)*|&")
_SPACE = re.compile(r"[\s,]{1,3}")
_CAPITAL_AFTER = re.compile(r"[^\S\n][A-Z]")
_SENTENCE_STARTS = re.compile(r"(?:^|[.:;!?(\n\"“])\s*$")


def spelling(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(name))


class Glossary(Record):
    """Places are offsets in the text that it was made from."""

    entities: tuple[Entity, ...] = ()
    terms: tuple[Term, ...] = ()

    def entity(self, name: str) -> Entity | None:
        """The entity that a whole name or alias stands for, in any letter case and with or without "the"."""
        words = tuple(word.lower() for word in spelling(name))
        return self._any_case.get(words) or (self._any_case.get(words[1:]) if words[:1] == ("the",) else None)

    def mentions(self, text: str, *, any_case: bool = False) -> list[Mention]:
        """The entities that a text names. "Customer" is none in "Customer Data".

        In a contract "the customer" need not be "the Customer", so letter case counts. For a typed question, set
        `any_case`.
        """
        known = self._any_case if any_case else self._as_written
        words = list(_WORD.finditer(text)) if known else []
        keys = tuple(word[0].lower() if any_case else word[0] for word in words)
        found, index = [], 0
        while index < len(words):
            runs = (keys[index : index + n] for n in self._lengths.get(keys[index].lower(), ()))
            name = next((run for run in runs if run in known and _are_joined(words[index : index + len(run)])), ())
            if entity := known.get(name):
                start, end = words[index].start(), words[index + len(name) - 1].end()
                before = words[index - 1] if index and text[words[index - 1].end() : start].isspace() else None
                if _stands_alone(text, before, start, end, entity):
                    start = before.start() if before and before[0].lower() == "the" else start
                    end += entity.name.endswith(".") and text.endswith(entity.name, 0, end + 1)
                    found.append(Mention(start=start, end=end, entity=entity))
            index += len(name) or 1
        return found

    @cached_property
    def _as_written(self) -> dict[tuple[str, ...], Entity | None]:
        """A defined term that names no entity is listed too, to shield the names within it."""
        known: dict[tuple[str, ...], Entity | None] = {spelling(term.term): None for term in self.terms}
        known |= {spelling(entity.name): entity for entity in self.entities}
        for entity in self.entities:
            for alias in entity.aliases:
                known[spelling(alias)] = entity
                if alias in PRONOUNS:
                    known[(alias.title(),)] = entity
        return {words: entity for words, entity in known.items() if words}

    @cached_property
    def _any_case(self) -> dict[tuple[str, ...], Entity | None]:
        return {tuple(word.lower() for word in words): entity for words, entity in self._as_written.items()}

    @cached_property
    def _lengths(self) -> dict[str, list[int]]:
        """For each first word, how many words the names that start with it have, the most first."""
        lengths: dict[str, set[int]] = {}
        for words in self._any_case:
            lengths.setdefault(words[0], set()).add(len(words))
        return {word: sorted(counts, reverse=True) for word, counts in lengths.items()}


def _are_joined(words: list[re.Match[str]]) -> bool:
    return all(_SPACE.fullmatch(word.string, word.end(), following.start()) for word, following in pairwise(words))


def _stands_alone(text: str, before: re.Match[str] | None, start: int, end: int, entity: Entity) -> bool:
    """Whether a name is whole here: not the "Bank" of "Central Bank"."""
    written = text[start:end]
    if written == entity.name or (written.lower() in PRONOUNS and written != "US"):
        return True
    if written == "US":
        return written in entity.aliases
    if _CAPITAL_AFTER.match(text, end):
        return False
    if before is None or not before[0][0].isupper() or before[0] == "The":
        return True
    return _SENTENCE_STARTS.search(text[max(0, before.start() - 4) : before.start()]) is not None
