"""Names as their capitals, legal forms and acronyms show them, found without a model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from workbench.claims.terms import EntityKind

# Room for the eight words of the longest acronym.
ACRONYM_REACH = 160

_LEGAL_FORM = r"""(?: Ltd | LTD | Limited | LIMITED | [Pp]lc | PLC | Inc | INC | Incorporated | LLC | LLP | LP | Corp
    | Corporation | CORPORATION | GmbH | AG | SE | SA | SAS | SARL | BV | NV | AB | Oy | SpA | Pty | Pte | PTE
    | L\.L\.C\. | L\.P\. | B\.V\. | N\.V\. | S\.A\. | S\.p\.A\. | S\.à\s?r\.l\. | A/S )"""
_OPENING_WORD = """the | this | that | these | those | an? | each | every | any | all | no | neither | either | if
    | where | when | between | and | by | for | from | in | on | at | to | with | under | only | both | its | our
    | your | their | as | after | before | whereas | dear | however"""
_CAPITALISED = r"[A-ZÀ-Þ][\w-]{0,30}(?:&\w+)?"
_NAME = re.compile(
    rf"""
    (?<![\w-]) (?! (?i: {_OPENING_WORD} ) \s )
    (?P<stem> {_CAPITALISED} (?! \.[A-Z]\. )
      (?: [^\S\n] (?: (?: of | & | de | van | für ) [^\S\n] )? (?! {_LEGAL_FORM} (?!\w) ) {_CAPITALISED} ){{0,7}} )
    (?P<form> (?: ,? [^\S\n] {_LEGAL_FORM} (?!\w) ){{1,2}} )?
    """,
    re.VERBOSE,
)
_OFFICE = re.compile(
    r"\s(?:Officer|Manager|Director|Counsel|Secretary|Supervisor|Committee|President|Chair|Auditor)$|^Head\sof\s"
)
_IDENTIFIER = re.compile(r"[A-Z]{1,6}(?:-[A-Z0-9]{1,10}){0,3}-[0-9]{2,10}")
NO_PARTY = re.compile(
    r"(?i)\b(?:agreement|policy|contract|act|schedule|terms?|addendum|plan|date|information|project|purpose|parties)$"
    r"|^party$"
)
_DESCRIBED = re.compile(r"\ban?\s$")
_ACRONYM = re.compile(r"([A-Z]{2,8})s?")
_LINKING = frozenset({"and", "of", "for", "the", "on", "&"})
_WORD = re.compile(r"[^\s-]+")


@dataclass(frozen=True)
class Name:
    start: int
    end: int
    words: str
    kind: EntityKind
    short: str = ""
    """A firm's name without its legal form."""


def names_in(text: str) -> Iterator[Name]:
    """Firms, offices and identifiers, without the "The" or "Between" that may open them."""
    for match in _NAME.finditer(text):
        (start, end), words = match.span(), " ".join(match[0].split())
        if match["form"]:
            if not _DESCRIBED.search(text, max(0, start - 4), start):  # "a Delaware Corporation" is no name.
                yield Name(start, end, words, EntityKind.ORGANISATION, " ".join(match["stem"].split()))
        elif _OFFICE.search(words):
            yield Name(start, end, words, EntityKind.ROLE)
        elif _IDENTIFIER.fullmatch(words):
            yield Name(start, end, words, EntityKind.IDENTIFIER)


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
            return Name(word.start(), words[-1].end(), whole, EntityKind.OTHER)
    return None
