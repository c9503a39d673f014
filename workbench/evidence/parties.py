"""Calls each party by one name in a statement and in its source, since no model knows that "Company" is Acme."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from workbench.claims import glossary
from workbench.claims.reading_cache import cached_by_reading
from workbench.claims.terms import PRONOUNS, Glossary, Mention, spelling
from workbench.documents import Reading


@dataclass(frozen=True)
class Parties:
    glossary: Glossary
    usual: dict[str, str]
    """For each entity's name, what the document calls it most often, pronouns aside."""

    @classmethod
    def of(cls, names: Glossary, text: str) -> "Parties":
        spellings: dict[str, Counter[str]] = {entity.name: Counter() for entity in names.entities if entity.aliases}
        for mention in names.mentions(text) if spellings else ():
            written = " ".join(mention.slice(text).split()).removeprefix("The ").removeprefix("the ")
            if mention.entity.name in spellings and written.lower() not in PRONOUNS:
                spellings[mention.entity.name][written] += 1
        usual = {name: max(count, key=count.__getitem__, default=name) for name, count in spellings.items()}
        for entity in names.entities:
            if not set(entity.aliases).isdisjoint(PRONOUNS):
                usual[entity.name] = min(({entity.name, *entity.aliases} - set(PRONOUNS)), key=lambda s: (len(s), s))
        return cls(names, usual)

    @classmethod
    def agreed(cls, readings: Iterable[Reading], text: str) -> "Parties":
        """Of a text that is drawn from several documents. The "Supplier" of two contracts names nobody."""
        entities = [entity for reading in readings for entity in glossary(reading).entities]
        owners: defaultdict[str, set[str]] = defaultdict(set)
        for entity in entities:
            for alias in entity.aliases:
                owners[alias].add(entity.name)
        merged = {
            entity.name: entity.model_copy(
                update={"aliases": tuple(a for a, own in owners.items() if own == {entity.name})}
            )
            for entity in entities
        }
        return cls.of(Glossary(entities=tuple(merged.values())), text)

    def in_source(self, clause: str) -> str:
        return self._renamed(clause, self.glossary.mentions(clause), pronouns=True)

    def in_statement(self, statement: str) -> str:
        """The "we" and "you" of a memo are not those of a contract, and "a customer" need not be its Customer."""
        found = self.glossary.mentions(statement, any_case=True)
        return self._renamed(statement, [each for each in found if not _bare(each, statement).islower()])

    def from_other(self, statement: str, other: "Parties") -> str:
        """A sentence of another document, whose "Supplier" may be this one's "Processor"."""
        for mention in reversed(other.glossary.mentions(statement)):
            names = filter(None, (mention.entity.name, *mention.entity.aliases[-1:]))
            if entity := next(filter(None, map(self.glossary.entity, names)), None):
                statement = self._renamed(statement, [mention.model_copy(update={"entity": entity})], pronouns=True)
        return self.in_statement(statement)

    def introduced(self, text: str) -> list[str]:
        """Who is who in a text, in sentences for an LLM."""
        named = dict.fromkeys(mention.entity.name for mention in self.glossary.mentions(text))
        return [f"“{self.usual[name]}” is {name.rstrip('.')}." for name in named if self._is_told(name)]

    def _is_told(self, name: str) -> bool:
        """An alias that was only guessed from the name may be wrong, and one that opens the name says nothing."""
        alias = self.usual.get(name, name)
        short, full = (f" {' '.join(spelling(each.lower()))} " for each in (alias, name))
        is_defined = any(term.term == alias for term in self.glossary.terms)
        is_a_name = not name.split()[-1].islower() or name.split()[-1].rstrip(".") in ("plc", "inc", "ltd", "llc")
        return is_a_name and not full.startswith(short) and full not in short and (is_defined or short not in full)

    def _renamed(self, text: str, mentions: list[Mention], *, pronouns: bool = False) -> str:
        for mention in reversed(mentions):
            written, usual = _bare(mention, text), self.usual.get(mention.entity.name)
            # "European Banking Authority (EBA)" says who is who, and stays.
            is_introduced = usual and text[mention.end :].lstrip(' (“"').startswith(usual)
            renames = usual and not is_introduced and written.lower() != usual.lower()
            if usual and renames and (pronouns or written.lower() not in PRONOUNS):
                possessive = "'s" * (written.lower() in ("our", "your"))
                text = text[: mention.end - len(written)] + usual + possessive + text[mention.end :]
        return text


@cached_by_reading
def parties(reading: Reading) -> Parties:
    return Parties.of(glossary(reading), reading.without_note_calls)


def _bare(mention: Mention, text: str) -> str:
    written = mention.slice(text)
    return written[4:] if written[:4].lower() == "the " else written
