"""Finds the names, aliases and defined terms of a text by the forms in which drafters write them."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field, replace

from workbench.claims.names import NO_PARTY, Name, names_in, spelt_out
from workbench.claims.preamble import parties_in
from workbench.claims.reading_cache import cached_by_reading
from workbench.claims.terms import FIRST_PERSON, PRONOUNS, SECOND_PERSON, Entity, Glossary, Term
from workbench.documents import Range, Reading
from workbench.text.sentences import sentences

# Room for "a company incorporated in …, whose registered office is at …" between a name and its alias.
ALIAS_REACH = 300
LONGEST_DEFINITION = 1200
SHORTEST_SHORT_NAME, SHORTEST_INITIALS = 4, 3

_COMMON_WORDS = """first national global united general international european american british new north south east
    west central royal standard digital data cloud capital credit energy financial business chief prime blue green"""
_COMMON = frozenset(_COMMON_WORDS.split())
_ADJECTIVE = re.compile(r"(?:al|ed|ing|ive)$")
_QUOTED = r"[\"“‘']([^\"“”‘’\n]{1,60}?)[,.]?[\"”’'](?!\w)"
_QUOTE = re.compile(_QUOTED)
_NAMING = re.compile(
    r"""
    \( (?: (?: the | an? | this | each | together | collectively | hereinafter | hereafter | herein | referred | to | as
             | called | individually | jointly | also | known ) ,? \s+ ){0,7}
    (?P<words> [\"“‘'] [^()]{1,160} | (?<=\sthe\s) [A-Z][\w ]{1,40} | (?<=\(the\s) [A-Z][\w ]{1,40}
             | (?P<acronym> [A-Z]{2,8} ) ) \)
    """,
    re.VERBOSE,
)
_SHARED = re.compile(r"\b(?:each|together|collectively|jointly|individually|an?)\b")
_DESCRIBES = re.compile(
    r"\.?,?\s*(?:$|\(|(?:an?|whose|with|having|of|incorporated|registered|established|located|organi[sz]ed)\b)"
)
_DEFINES = re.compile(
    rf"""
      {_QUOTED} (?: \s+ (?:or|and) \s+ [\"“‘'][^\"“”‘’\n]{{1,60}}[\"”’'] )? ,? \s+
      (?: (?:shall\s+)? (?: means? | includes? | refers?\s+to | ha(?:s|ve)\s+the\s+(?:same\s+)?meaning ) | is | are ) \b
    | \b is \s+ (?:an?\s+)? {_QUOTED} (?= \s+ (?:if|where|when) \b )
    | (?: ^ | (?<=[0-9.)]\s) ) ( [A-Z][\w-]* (?: \s [A-Z][\w-]* ){{0,4}} ) \s+ (?:shall\s+mean|means) \b
    """,
    re.VERBOSE | re.MULTILINE,
)
_FIELD = re.compile(r"(?:^|\n)(?P<label>[A-Z][a-z]+(?: [A-Za-z][a-z]+)?)(?::| \|)[^\S\n]+$")
_NOT_A_ROLE = re.compile(r"(?:From|To|Cc|Re|Subject|Name|Note|Source|Address|Attention|\w+ (?:to|by|for))$", re.I)
_LOWER_WORD = re.compile(r"(?<![\w@./])[a-z]{4,}(?![\w@]|\.\w)")


@cached_by_reading
def glossary(reading: Reading) -> Glossary:
    """The entities and defined terms of a reading. Places are offsets in its text."""
    return glossary_of_text(reading.without_note_calls)


def glossary_of_text(text: str) -> Glossary:
    builder = _GlossaryBuilder(text)
    builder.find_names()
    for naming in _NAMING.finditer(text):
        builder.read_brackets(naming)
    for definition in _DEFINES.finditer(text):
        builder.read_definition(definition)
    builder.add_short_names()
    builder.read_parties()
    return builder.glossary()


@dataclass
class _GlossaryBuilder:
    text: str
    firms: list[Name] = field(default_factory=list)
    """Each place where one is named, in order."""
    entities: dict[str, Name] = field(default_factory=dict)
    claimed: dict[str, set[str]] = field(default_factory=dict)
    """For each alias, the names that it was given to."""
    terms: dict[str, Term] = field(default_factory=dict)

    def find_names(self) -> None:
        spellings: dict[str, str] = {}
        for written in names_in(self.text):
            # A firm in capitals in the signature block is the same firm.
            name = replace(written, words=spellings.setdefault(written.words.lower(), written.words))
            self.entities.setdefault(name.words, name)
            if name.short:
                self.firms.append(name)
                self._alias(written.words, name)
                field_ = _FIELD.search(self.text, max(0, name.start - 40), name.start)
                if field_ and not _NOT_A_ROLE.match(field_["label"]):
                    self._alias(field_["label"], name)

    def read_brackets(self, naming: re.Match[str]) -> None:
        """Reads `Nimbrel Cloud Ltd (the "Supplier")` and `European Banking Authority (EBA)`."""
        name = self._firm_before(naming.start())
        aliases = _QUOTE.findall(naming["words"]) or [naming["words"].strip()]
        spelt = spelt_out(self.text, naming.start(), aliases[0])
        if spelt and spelt.words[0].isupper():
            self._alias(aliases[0], spelt)
        elif spelt:
            self.terms.setdefault(
                aliases[0], Term(term=aliases[0], meaning=spelt.words, place=self._sentence(spelt.start))
            )
        if spelt or naming["acronym"]:
            return
        sentence = self._sentence(naming.start())
        # "(each a “Party”)" names several.
        shared = _SHARED.search(self.text, naming.start(), naming.start("words"))
        for alias in (re.sub(r"^[Tt]he\s+", "", alias) for alias in aliases):
            # In `given by Acme ("Acme Data")`, the bracket names what was given.
            if name and not shared and not NO_PARTY.search(alias) and not alias.startswith(f"{name.words} "):
                self._alias(alias, name)
            if alias.lower() not in PRONOUNS:
                meaning = name.words if name and not shared else self.text[sentence.start : naming.start()].strip()
                self.terms.setdefault(alias, Term(term=alias, meaning=meaning, place=sentence))

    def read_definition(self, definition: re.Match[str]) -> None:
        """Reads `"Services" means …`."""
        term = next(filter(None, definition.groups()))
        sentence = self._sentence(definition.end() - 1)
        meaning = self.text[definition.end() : sentence.end]
        self.terms[term] = Term(term=term, meaning=meaning.strip(" ,:;."), place=sentence)
        firm = next((firm for firm in self.firms if firm.start == definition.end() + 1), None)
        if firm and _DESCRIBES.match(self.text[firm.end : sentence.end].rstrip(".;")):
            self._alias(term, firm)

    def add_short_names(self) -> None:
        """A firm goes by its name without the legal form, and by its first word if that is nothing else here."""
        firms = [name for name in self.entities.values() if name.short]
        plain = set(_LOWER_WORD.findall(self.text)) | _COMMON if firms else set()
        first_words = Counter(name.words.split()[0].rstrip(",") for name in firms)
        for name in firms:
            first = name.words.split()[0].rstrip(",")
            if " " in name.short:
                self._alias(name.short, name)
            ordinary = first.lower() in plain or _ADJECTIVE.search(first.lower())
            if first_words[first] == 1 and len(first) >= SHORTEST_SHORT_NAME and not ordinary:
                self._alias(first, name)

    def read_parties(self) -> None:
        """Where the preamble says who a name stands for, that overrules what its capitals suggested."""
        parties = {aliases[0].lower(): (party, aliases) for party, aliases in parties_in(self.text)}.values()
        openings = Counter(party.short.split()[0].lower() for party, _ in parties)
        for party, aliases in parties:
            name = next((each for each in self.entities.values() if each.words.lower() == party.words.lower()), party)
            words = party.short.split()
            short = [party.short, " ".join(words[:2])] if words[0].lower() != "the" else []
            initials = words[0].isupper() and words[0].isalpha() and len(words[0]) >= SHORTEST_INITIALS
            if (initials or len(words[0]) >= SHORTEST_SHORT_NAME) and openings[words[0].lower()] == 1:
                short += [] if words[0].lower() in _COMMON else words[:1]
            others = {alias.lower() for other, theirs in parties if other is not party for alias in theirs}
            for alias in (*aliases, *(each for each in short if each.lower() not in others)):
                for spelt in dict.fromkeys((alias, alias.title() if alias.isupper() else alias)):
                    self.claimed.pop(spelt, None)
                    self._alias(spelt, name)

    def glossary(self) -> Glossary:
        aliases: dict[str, list[str]] = {}
        for alias, names in self.claimed.items():
            # An alias that two entities claim names neither.
            if len(names) == 1:
                aliases.setdefault(min(names), []).append(alias)
        taken = {alias for given in aliases.values() for alias in given}
        entities = [
            Entity(
                name=words,
                kind=name.kind,
                aliases=tuple(aliases.get(words, ())),
                place=Range(start=name.start, end=name.end),
            )
            for words, name in self.entities.items()
            if words in aliases or words not in taken
        ]
        return Glossary(
            entities=tuple(sorted(entities, key=lambda entity: entity.place.start)),
            terms=tuple(sorted(self.terms.values(), key=lambda term: term.place.start)),
        )

    def _alias(self, alias: str, name: Name) -> None:
        self.entities.setdefault(name.words, name)
        pronouns = next((words for words in (FIRST_PERSON, SECOND_PERSON) if alias.lower() in words), None)
        for each in pronouns or [alias]:
            if each != name.words:
                self.claimed.setdefault(each, set()).add(name.words)

    def _firm_before(self, bracket: int) -> Name | None:
        """The one that the words before a bracket describe."""
        at = bisect_right(self.firms, bracket, key=lambda firm: firm.end)
        if not at or bracket - self.firms[at - 1].end >= ALIAS_REACH:
            return None
        between = self.text[self.firms[at - 1].end : bracket]
        describes = _DESCRIBES.match(between) and not _NAMING.search(between)
        return self.firms[at - 1] if describes and len(sentences(between.lstrip("."))) <= 1 else None

    def _sentence(self, offset: int) -> Range:
        floor, ceiling = max(0, offset - LONGEST_DEFINITION), min(len(self.text), offset + LONGEST_DEFINITION)
        start = max(floor, self.text.rfind("\n\n", floor, offset))
        end = self.text.find("\n\n", offset, ceiling)
        return next(place for place in sentences(self.text, start, ceiling if end < 0 else end) if offset < place.end)
