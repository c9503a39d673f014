"""Names as their capitals, legal forms and acronyms show them, found without a model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from workbench.claims.extraction.terms import EntityKind

# Room for the eight words of the longest acronym.
ACRONYM_REACH = 160

_LEGAL_FORM = r"""(?: Ltd | LTD | Limited | LIMITED | [Pp]lc | PLC | Inc | INC | Incorporated | LLC | LLP | LP | Corp
    | Corporation | CORPORATION | GmbH | AG | SE | SA | SAS | SARL | BV | NV | AB | Oy | SpA | Pty | Pte | PTE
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
_IDENTIFIER = re.compile(r"[A-Z]{1,6}(?:-[A-Z0-9]{1,10}){0,3}-[0-9]{2,10}")
_TITLE_OF = re.compile(r".*\b(?:Agreement|Policy|Contract|Terms|Report)\sof\s")
_DESCRIBED = re.compile(r"\ban?\s$")
_ACRONYM = re.compile(r"([A-Z]{2,8})s?")
_LINKING = frozenset({"and", "of", "for", "the", "on", "&"})
_WORD = re.compile(r"[^\s-]+")


@dataclass(frozen=True)
class Name:
    start: int
    end: int
    words: str
    kind: EntityKind | None
    short: str = ""
    """A firm's name without its legal form."""


def names_in(text: str) -> Iterator[Name]:
    """Each run of capitalised words, without the "The" or "Between" that may open it."""
    for match in _NAME.finditer(text):
        start, end = match.span()
        stem_end = match.start("form") if match["form"] else end
        for word in text[start:stem_end].split():
            if word.lower() not in _OPENERS and word != "of":
                break
            start += len(word) + 1
        # "Agreement of Orvale LLC" holds a firm's name, and "a Delaware Corporation" is none.
        if title := _TITLE_OF.match(text, start, stem_end):
            start = title.end()
        if start >= stem_end or (match["form"] and _DESCRIBED.search(text, max(0, start - 4), start)):
            continue
        stem = text[start:stem_end].split()
        head = stem[stem.index("of") - 1] if "of" in stem else stem[-1]
        if match["form"]:
            kind: EntityKind | None = EntityKind.ORGANISATION
        elif len(stem) > 1:
            kind = None if stem[0] == "Liability" else _HEADS.get(head.title())
        else:
            kind = EntityKind.IDENTIFIER if _IDENTIFIER.fullmatch(head) else None
        yield Name(start, end, " ".join(text[start:end].split()), kind, " ".join(stem) if match["form"] else "")


def spelt_out(text: str, end: int, acronym: str) -> Name | None:
    """The words before `end` whose initials make the acronym."""
    match = _ACRONYM.fullmatch(acronym)
    letters = list(match[1].lower()) if match else []
    words = list(_WORD.finditer(text, max(0, end - ACRONYM_REACH), end)) if letters else []
    for word in reversed(words):
        if word[0][0].lower() == letters[-1] and word[0].isalpha() and word[0] not in _LINKING:
            letters.pop()
        elif word[0] not in _LINKING:
            return None
        if not letters:
            whole = " ".join(text[word.start() : end].split())
            return Name(word.start(), words[-1].end(), whole, _HEADS.get(words[-1][0]))
    return None
