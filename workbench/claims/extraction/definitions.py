"""Finds the names, aliases and defined terms of a text by the forms in which drafters write them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from workbench.claims.extraction.recent import kept_by_reading
from workbench.claims.extraction.terms import FIRST_PERSON, SECOND_PERSON, Entity, EntityKind, Glossary, Term
from workbench.documents import Range, Reading
from workbench.text.sentences import sentences

# Room for "a company incorporated in …, whose registered office is at …" between a name and its alias.
ALIAS_REACH = 300
LONGEST_DEFINITION = 1200
SHORTEST_SHORT_NAME = 4

_LEGAL_FORM = r"""(?: Ltd | LTD | Limited | LIMITED | [Pp]lc | PLC | Inc | INC | Incorporated | LLC | LLP | LP | Corp
    | Corporation | CORPORATION | GmbH | AG | SE | SA | SAS | SARL | BV | NV | AB | Oy | SpA | Pty
    | L\.L\.C\. | L\.P\. | B\.V\. | N\.V\. | S\.A\. | S\.p\.A\. | S\.à\s?r\.l\. | A/S )"""
_CAPITALISED = r"[A-ZÀ-Þ][\w-]{0,30}(?:&\w+)?"
_NAME = re.compile(
    rf"""
    (?<![\w-]) {_CAPITALISED} (?! \.[A-Z]\. )
    (?: [^\S\n] (?: (?: of | & | de | van | für ) [^\S\n] )? (?! {_LEGAL_FORM} (?!\w) ) {_CAPITALISED} ){{0,7}}
    (?P<form> (?: ,? [^\S\n] {_LEGAL_FORM} (?!\w) ){{1,2}} )?
    """,
    re.VERBOSE,
)
_OPENING_WORDS = """the this that these those a an each every any all no neither either if where when between and by for
    from in on at to with under only both its our your their as after before whereas dear however"""
_OPENERS = frozenset(_OPENING_WORDS.split())
_BODIES = """Authority Authorities Agency Bank Commission Council Parliament Board Office Institute University Ministry
    Department Association Organisation Organization Foundation Court Company Group Fund Trust Forum Network"""
_OFFICES = "Officer Manager Director Counsel Secretary Supervisor Committee President Chair Head Auditor Overseer"
_HEADS = dict.fromkeys(_BODIES.split(), EntityKind.ORGANISATION) | dict.fromkeys(_OFFICES.split(), EntityKind.ROLE)
_COMMON_WORDS = """first national global united general international european american british new north south east
    west central royal standard digital data cloud capital credit energy financial business advanced applied"""
_COMMON = frozenset(_COMMON_WORDS.split())
_DOCUMENT = re.compile(r"\b(?:Agreement|Policy|Contract|Act|Regulation|Directive|Schedule|Terms|Addendum|Plan|Date)$")
_IDENTIFIER = re.compile(r"[A-Z]{1,6}(?:-[A-Z0-9]{1,10}){0,3}-[0-9]{2,10}")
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
_PLACED = re.compile(r"(?:\b(?:at|in|of|to)(?:\sthe)?|[0-9,])\s$")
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
_AFTER_THE = re.compile(r"\b[Tt]he\s([A-Z]\w+)")
_LOWER_WORD = re.compile(r"(?<![\w@./])[a-z]{4,}(?![\w@]|\.\w)")


@kept_by_reading
def glossary(reading: Reading) -> Glossary:
    """The entities and defined terms of a reading. Places are offsets in its text."""
    return glossary_of_text(reading.without_note_calls)


def glossary_of_text(text: str) -> Glossary:
    finder = _Finder(text)
    finder.find_names()
    for naming in _NAMING.finditer(text):
        finder.read_brackets(naming)
    for definition in _DEFINES.finditer(text):
        finder.read_definition(definition)
    finder.add_short_names()
    return finder.glossary()


@dataclass(frozen=True)
class _Name:
    start: int
    end: int
    words: str
    kind: EntityKind | None
    short: str | None
    """A firm's name without its legal form."""


@dataclass
class _Finder:
    text: str
    by_end: dict[int, _Name] = field(default_factory=dict)
    by_start: dict[int, _Name] = field(default_factory=dict)
    entities: dict[str, _Name] = field(default_factory=dict)
    claimed: dict[str, set[str]] = field(default_factory=dict)
    """For each alias, the names that it was given to."""
    terms: dict[str, Term] = field(default_factory=dict)
    labels: set[str] = field(default_factory=set)
    """The aliases that come from lines such as "Buyer: …"."""

    def find_names(self) -> None:
        for name in _names(self.text):
            self.by_end[name.end] = self.by_start[name.start] = name
            if name.kind:
                self.entities.setdefault(name.words, name)
            field_ = _FIELD.search(self.text, max(0, name.start - 40), name.start) if name.short else None
            if field_ and not _NOT_A_ROLE.match(field_["label"]):
                self._alias(field_["label"], name)
                self.labels.add(field_["label"])

    def read_brackets(self, naming: re.Match[str]) -> None:
        """Reads `Nimbrel Cloud Ltd (the "Supplier")` and `European Banking Authority (EBA)`."""
        name = self._named_before(naming.start())
        aliases = _QUOTE.findall(naming["words"]) or [naming["words"].strip()]
        if naming["acronym"]:
            initials = "".join(word[0] for word in name.words.split() if word[0].isupper()) if name else ""
            if name and initials == naming["acronym"]:
                self._alias(naming["acronym"], name)
            return
        sentence = self._sentence(naming.start())
        # "(each a “Party”)" names several.
        shared = _SHARED.search(self.text, naming.start(), naming.start("words"))
        for alias in (re.sub(r"^[Tt]he\s+", "", alias) for alias in aliases):
            if name and not shared:
                self._alias(alias, name)
            if alias.lower() not in (*FIRST_PERSON, *SECOND_PERSON):
                meaning = name.words if name and not shared else self.text[sentence.start : naming.start()].strip()
                self.terms.setdefault(alias, Term(term=alias, meaning=meaning, place=sentence))

    def read_definition(self, definition: re.Match[str]) -> None:
        """Reads `"Services" means …`."""
        term = next(filter(None, definition.groups()))
        sentence = self._sentence(definition.end() - 1)
        meaning = self.text[definition.end() : sentence.end]
        self.terms[term] = Term(term=term, meaning=meaning.strip(" ,:;."), place=sentence)
        name = self.by_start.get(definition.end() + 1)
        if name and name.short and _DESCRIBES.match(self.text[name.end : sentence.end].rstrip(".;")):
            self._alias(term, name)

    def add_short_names(self) -> None:
        """A firm goes by its name without the legal form, and by its first word if that is nothing else here."""
        firms = [name for name in self.entities.values() if name.short]
        plain = set(_LOWER_WORD.findall(self.text)) | _COMMON if firms else set()
        first_words = Counter(name.words.split()[0].rstrip(",") for name in firms)
        for name in firms:
            first = name.words.split()[0].rstrip(",")
            if name.short and " " in name.short:
                self._alias(name.short, name)
            if first_words[first] == 1 and len(first) >= SHORTEST_SHORT_NAME and first.lower() not in plain:
                self._alias(first, name)

    def glossary(self) -> Glossary:
        aliases: dict[str, list[str]] = {}
        # A form that says "Carrier:" at its head may say "the carrier" in its terms.
        for label in sorted(self.labels - set(_AFTER_THE.findall(self.text))):
            self.claimed[label.lower()] = self.claimed[label]
        for alias, names in self.claimed.items():
            # An alias that two entities claim names neither.
            if len(names) == 1:
                aliases.setdefault(min(names), []).append(alias)
        taken = {alias for given in aliases.values() for alias in given}
        entities = [
            Entity(
                name=words,
                kind=name.kind or EntityKind.OTHER,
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

    def _alias(self, alias: str, name: _Name) -> None:
        self.entities.setdefault(name.words, name)
        pronouns = next((words for words in (FIRST_PERSON, SECOND_PERSON) if alias.lower() in words), None)
        for each in pronouns or [alias]:
            if each != name.words:
                self.claimed.setdefault(each, set()).add(name.words)

    def _named_before(self, bracket: int) -> _Name | None:
        """The firm that the words before a bracket describe, or else the name that stands right before it."""
        near = [name for end in range(bracket, max(0, bracket - ALIAS_REACH), -1) if (name := self.by_end.get(end))]
        if firm := next((name for name in near if name.short), None):
            between = self.text[firm.end : bracket]
            if _DESCRIBES.match(between) and not _NAMING.search(between) and len(sentences(between.lstrip("."))) <= 1:
                return firm
        last = near[0] if near and not self.text[near[0].end : bracket].strip() else None
        if last is None or _DOCUMENT.search(last.words) or last.kind is EntityKind.IDENTIFIER:
            return None
        # After "at" or "of", it is the end of an address or of a longer description.
        placed = _PLACED.search(self.text, max(0, last.start - len("at the ")), last.start)
        return last if last.kind or (" " in last.words and not placed) else None

    def _sentence(self, offset: int) -> Range:
        floor, ceiling = max(0, offset - LONGEST_DEFINITION), min(len(self.text), offset + LONGEST_DEFINITION)
        start = max(floor, self.text.rfind("\n\n", floor, offset))
        end = self.text.find("\n\n", offset, ceiling)
        return next(place for place in sentences(self.text, start, ceiling if end < 0 else end) if offset < place.end)


def _names(text: str) -> Iterator[_Name]:
    """Each run of capitalised words, without the "The" or "Between" that may open it."""
    for match in _NAME.finditer(text):
        start, end = match.span()
        stem_end = match.start("form") if match["form"] else end
        for word in text[start:stem_end].split():
            if word.lower() not in _OPENERS and word != "of":
                break
            start += len(word) + 1
        if start >= stem_end:
            continue
        stem = text[start:stem_end].split()
        head = stem[stem.index("of") - 1] if "of" in stem else stem[-1]
        if match["form"]:
            kind: EntityKind | None = EntityKind.ORGANISATION
        elif len(stem) > 1:
            kind = _HEADS.get(head)
        else:
            kind = EntityKind.IDENTIFIER if _IDENTIFIER.fullmatch(head) else None
        yield _Name(start, end, " ".join(text[start:end].split()), kind, " ".join(stem) if match["form"] else None)
