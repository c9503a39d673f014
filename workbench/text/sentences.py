"""Where sentences begin and end in legal and business prose."""

import re
from collections.abc import Iterator

from workbench.documents import Range

# These stand before a name or an example, so their stop does not end a sentence.
_LEADING = "approx bzw ca cf d.h dr e.g eg excl i.e ie incl messrs mr mrs ms mt prof resp st v vgl viz vs z.b"
# These are words too ("state of the art."), and abbreviations only before a number.
_BEFORE_NUMBER = """abs art arts artt ch cl dir fig gem lit max min no nos nr p para paras pp pt rec ref reg regs s sch
    sec sect subpara tel vol jan feb mar apr jun jul aug sep sept oct nov dec"""
# These may end a sentence, which only the next word tells.
_TRAILING = "al co corp etc inc jr sr ltd bros dept a.m p.m ph.d esq gen gov sen rep rev col lt capt sgt"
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
_LAST_WORD = re.compile(r"(?:\w['’]|[\w.])*$")
_INITIALS = re.compile(r"(?:[^\W\d]\.)*[^\W\d]")
_NUMBERING = re.compile(r"[(§€$£]|\d|[IVX]+\b|[B-Z]\b|N[or]\b|[A-Z]{1,5}[-/]?\d|E[CU]\b")
_LETTERED = re.compile(r"\b(?:annex|appendix|schedule|exhibit|part|title|chapter)\s[A-Z]$", re.IGNORECASE)
_IN_NAME = re.compile(r"[^\s.!?]\s[A-Z]\w+$")
_LABEL = re.compile(r"\s*[‘“]?(?:\d{1,3}(?:\.\d{1,3})*|[A-Za-z]|[IVXivx]{1,5})")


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
    stop = match.start()
    reach = max(sentence_start, stop - LONGEST_ABBREVIATION)
    opens = following.lower().rstrip(",") in OPENERS and not match["next"].startswith("(")
    if match["stop"] != ".":
        # "Yahoo! Finance" is one name.
        return opens or match["stop"] == "?" or not _IN_NAME.search(text, reach, stop)
    if reach == sentence_start and _LABEL.fullmatch(text, sentence_start, stop):
        return False
    last = _LAST_WORD.search(text, reach, stop)
    word = last[0].lower() if last else ""
    if word in BEFORE_NUMBER and _NUMBERING.match(match["next"]):
        return False
    if word in LEADING:
        return False
    if word in TRAILING or _INITIALS.fullmatch(word):
        return opens or bool(_LETTERED.search(text, reach, stop))
    return True
