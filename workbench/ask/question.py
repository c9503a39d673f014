"""What a question's form says about it: the page that it names, and whether it wants a list or a whole place."""

import re
from collections.abc import Sequence

from workbench.documents import Reading
from workbench.evidence.naming import documents_named
from workbench.text.references import find_references
from workbench.text.stems import stems, words

_PAGE = re.compile(
    r"""
    (?: \b (?:on|in|from|at|of) \s )? \b (?: page | pg\.? | p\. ) \s? (?: no\.?\s? | number\s )? (?P<no> \d{1,5} ) \b
    (?! [.,]\d | \s? (?: [-–,&] | to\b | and\b | or\b ) \s? \d )     # not "page 2-4", which is no one page
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST = re.compile(
    r"\b(?:list|enumerate|itemi[sz]e|break\s?down|summari[sz]e|every|each|all)\b"
    r"|\b(?:which|what)\s(?:are|(?!(?:is|was|does|has)\b)\w+s)\b",
    re.IGNORECASE,
)
_ABOUT_A_PLACE = frozenset(
    stems("say state provide require contain cover show read written text wording content quote tell please mean")
)


def named_page(question: str, readings: Sequence[Reading]) -> tuple[int, Reading] | None:
    """A page narrows the scope where it is clear whose page it is. "The last page" narrows nothing."""
    numbers = {int(match["no"]) for match in _PAGE.finditer(question)}
    meant = [readings[at] for at in documents_named(question, readings)] or (readings if len(readings) == 1 else [])
    if len(numbers) == 1 and len(meant) == 1 and meant[0].pages and min(numbers):
        return min(numbers), meant[0]
    return None


def pointed_at(question: str, readings: Sequence[Reading]) -> Reading | None:
    """The one document in which the question says to look: "in the waybill", "What does contract-b say…?"."""
    named = [readings[at] for at in documents_named(question, readings)]
    if len(named) != 1:
        return None
    name = re.escape(" ".join(words(named[0].name)))
    pointer = rf"\b(?:(?:in|under|according to) (?:the )?{name}|{name} (?:say|state|require|provide)s?)\b"
    return named[0] if re.search(pointer, " ".join(words(question))) else None


def names_a_page(question: str) -> bool:
    return _PAGE.search(question) is not None


def without_page(question: str) -> str:
    rest = " ".join(_PAGE.sub("", question).split())
    return rest if any(map(str.isalnum, rest)) else question


def asks_for_a_list(question: str) -> bool:
    return _LIST.search(question) is not None


def asks_for_the_place(question: str, readings: Sequence[Reading]) -> bool:
    """As in "What does clause 5.1 say?": the question has no subject but the place that it names."""
    rest = _PAGE.sub("", question)
    for reference in reversed(find_references(rest)):
        rest = f"{rest[: reference.start]} {rest[reference.end :]}"
    names = {stem for reading in readings for stem in stems(f"{reading.name} {reading.title}")}
    return rest != question and set(stems(rest)) <= _ABOUT_A_PLACE | names
