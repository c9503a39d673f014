"""Where sentences begin and end in legal and business prose."""

import re
from collections.abc import Iterator

from workbench.documents import Range

# These stand before a name or a number, so their stop does not end a sentence.
_LEADING = """art arts artt abs al approx ca cf ch cl dir dr e.g eg fig i.e ie incl excl lit max min mr mrs ms nr
    p para paras pp prof pt rec ref reg regs resp s sch sec sect st subpara v viz vol vs z.b d.h bzw vgl gem"""
# These are words too ("the answer is no."), and abbreviations only before a number.
_BEFORE_NUMBER = "no nos jan feb mar apr jun jul aug sep sept oct nov dec"
# These may end a sentence, which only the next word tells.
_TRAILING = "co corp etc inc jr sr ltd plc bros dept a.m p.m"
LEADING, BEFORE_NUMBER, TRAILING = (frozenset(words.split()) for words in (_LEADING, _BEFORE_NUMBER, _TRAILING))
OPENERS = frozenset(
    {"a", "after", "all", "an", "any", "as", "at", "each", "for", "he", "however", "if", "in", "it", "its", "no", "on"}
    | {"our", "she", "such", "that", "the", "their", "there", "these", "they", "this", "we", "when", "where", "you"}
)
LONGEST_ABBREVIATION = 12

_BREAK = re.compile(
    r"""
    (?P<stop> [.!?] ) ["'”’»)\]*_]{0,3} (?: \s? \[ S?\d+ (?:,\s?S?\d+){0,9} \] ){0,9}+   # end." or end. [S1]
    (?= \s+ (?P<next> \S{1,20} ) )
    | \n [^\S\n]* \n                                                                  # an empty line
    """,
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"[\w.]*$")
_INITIALS = re.compile(r"(?:[^\W\d]\.)*[^\W\d]")
_LABEL = re.compile(r"\s*(?:\d{1,3}(?:\.\d{1,3})*|[A-Za-z]|[IVXivx]{1,5})")


def sentences(text: str, start: int = 0, end: int | None = None) -> list[Range]:
    """The sentences of `text[start:end]`, without surrounding space, as offsets in `text`."""
    end = len(text) if end is None else end
    found = []
    for cut in [*_cuts(text, start, end), end]:
        piece = text[start:cut]
        if piece.strip():
            found.append(Range(start=cut - len(piece.lstrip()), end=start + len(piece.rstrip())))
        start = cut
    return found


def _cuts(text: str, start: int, end: int) -> Iterator[int]:
    for match in _BREAK.finditer(text, start, end):
        if not match["stop"] or _ends_sentence(text, start, match):
            start = match.end()
            yield start


def _ends_sentence(text: str, sentence_start: int, match: re.Match[str]) -> bool:
    following = match["next"].lstrip("\"'“‘«([")
    if following[:1].islower():
        return False
    if match["stop"] != ".":
        return True
    stop = match.start()
    if stop - sentence_start <= LONGEST_ABBREVIATION and _LABEL.fullmatch(text, sentence_start, stop):
        return False
    last = _LAST_WORD.search(text, max(sentence_start, stop - LONGEST_ABBREVIATION), stop)
    word = last[0].lower() if last else ""
    if word in BEFORE_NUMBER:
        return not following[:1].isdigit()
    if word in TRAILING or (_INITIALS.fullmatch(word) and word not in LEADING):
        return following.lower().rstrip(",") in OPENERS
    return word not in LEADING
