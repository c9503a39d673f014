"""What limits a statement from outside it: the sentence after it, its footnote, and any provision that names it.

Graph review runs with no model, so this goes by the document's structure and one short list of legal cues.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from workbench.claims.assertion import Statement, StatementKind
from workbench.claims.document import statements, statements_at
from workbench.claims.footnotes import limiting_notes
from workbench.claims.reading_cache import cached_by_reading
from workbench.documents import BlockKind, Provision, ProvisionKind, Range, Reading
from workbench.text import legal_cues
from workbench.text.references import Reference, find_references, listed_references, pinpoint_path

# A provision, or a range of them, with more statements is a whole chapter of rules. An exception to it sets their
# scope, so a model is not given it with every one of them.
MOST_STATEMENTS_NAMED = 30
# As in "The obligations under clause 4".
WORDS_BEFORE_NAME = 3

_STEP = r"(?:\d{1,2}\b(?!\.\d)|\(\w{1,3}\))(?:\(\w\))?"
_PARAGRAPHS = re.compile(
    rf"\b(?:(?:sub-?)?paragraphe?s?|sub-?(?:section|clause)s?|absatz)\s({_STEP}(?:(?:,\s|\sand\s|\sor\s|\sto\s){_STEP})*)",
    re.IGNORECASE,
)
_POSSESSIVE = re.compile(r"\b\w+(?:['’]s|s['’])\s")
_FIRST_PARAGRAPH = re.compile(r"\bthe first paragraph(?: of this \w+)?\s*$", re.IGNORECASE)
_OWN_PROVISION = re.compile(r"^this (?:article|section|clause)\s*$", re.IGNORECASE)
_POINT = re.compile(r"\bsubparagraph, point (\(\w\))")
_OF_ANOTHER_TEXT = re.compile(r"[^.;]{0,30}?\sof\s(?!this\b)(?:the\s|that\s)?[A-Z]")
_ADAPTS_A_TEXT = re.compile(
    r"""
    \b [Tt]he \s (?: [A-Z][\w-]* \s ){0,4}
    (?P<kind> SCCs | (?<! [Tt]he\s ) (?: Clauses | Addendum | Agreement | Conditions | Contract | Rules | Terms ) )
    (?: ,? \s which )? \s (?: (?: shall | will ) \s )?
    (?: (?: is | are | be ) \s (?: \w+ \s )? (?: completed | amended | modified | incorporated ) | appl(?:y|ies) )
    [^.:]{0,60} \b follow (?: s | ing ) \b
    """,
    re.VERBOSE,
)
_THIS_TEXT = re.compile(r"\b(?:this|these)\b", re.IGNORECASE)
_NUMBER = r"(?:[IVXL]{1,7}|\d{1,2})\b"
_CHAPTER, _TITLE = "chapter|chapitre|kapitel", "title|titre|titel"
_DIVISION = re.compile(rf"(?i:(?P<chapter>{_CHAPTER})|{_TITLE})\s(?P<number>{_NUMBER})")
# "Chapter 2", "Chapter 2 of Title III", "Title III, Chapter 2", "Title III"
_DIVISION_NAMED = re.compile(
    rf"(?:(?i:{_TITLE})\s(?P<before>{_NUMBER}),?\s)?(?i:{_CHAPTER})\s(?P<chapter>{_NUMBER})"
    rf"(?:\sof\s(?i:{_TITLE})\s(?P<after>{_NUMBER}))?|\b(?i:{_TITLE})\s(?P<title>{_NUMBER})"
)
_OWN_DIVISION = re.compile(r"this (?:(?P<chapter>chapter)|title)\s*", re.IGNORECASE)


class Reach(Enum):
    """How much an exception limits."""

    STATEMENTS = auto()
    LONG_PROVISION = auto()
    SCOPE = auto()
    """A chapter or many articles, as in "Articles 5 to 15 shall not apply to …", which says for whom they are."""


class NamingException(NamedTuple):
    statement: Statement
    place: Range
    """What it names, and so limits."""
    reach: Reach


@cached_by_reading
def qualifiers(reading: Reading) -> Mapping[str, tuple[Statement, ...]]:
    """By a statement's id, the statements that limit it, the nearest first. Those without any are left out."""
    stated = statements(reading)
    found: dict[str, dict[str, Statement]] = defaultdict(dict)
    for at, statement in enumerate(stated):
        for limited in _limited_before(stated, at, reading):
            found[limited.id][statement.id] = statement
    for statement, place, reach in naming_exceptions(reading):
        for limited in statements_at(reading, place) if reach is Reach.STATEMENTS else ():
            if limited is not statement:
                found[limited.id][statement.id] = statement
    for call, note in limiting_notes(reading):
        for limited in _marked_by(call, reading):
            found[limited.id] |= {each.id: each for each in statements_at(reading, note) if each is not limited}
    starts = {statement.id: statement.span.start for statement in stated}
    return {
        id_: tuple(sorted(limiting.values(), key=lambda each: abs(each.span.start - starts[id_])))
        for id_, limiting in found.items()
    }


@cached_by_reading
def naming_exceptions(reading: Reading) -> Sequence[NamingException]:
    """Each statement that names a place in order to limit it. A lead-in is none, since its points repeat it."""
    found = []
    for statement in (each for each in statements(reading) if each.kind is not StatementKind.LEAD_IN):
        for words in _naming_own(statement.text, reading):
            own = reading.provision_at(statement.span.start)
            others = [place for place in places_named(words, own, reading) if not place.holds(statement.span)]
            places = others or _own_provision(words, own, reading)
            found += [NamingException(statement, place, _reach(place, reading)) for place in places]
            divisions = _divisions_named(words, statement, reading)
            found += [NamingException(statement, each, Reach.SCOPE) for each in divisions]
    return found


def _naming_own(text: str, reading: Reading) -> list[str]:
    """After "The Model Clauses are completed as follows", a bare "Clause 7" is theirs, unless we go by that name."""
    stretches = _naming_words(text)
    other = _ADAPTS_A_TEXT.search(text) if stretches else None
    if other is None or re.search(rf"\b(?:[Tt]his|[Tt]hese) (?:[A-Z]\w* )*{other['kind']}\b", reading.text):
        return stretches
    return [words for words in stretches if _THIS_TEXT.search(words)]


def _reach(place: Range, reading: Reading) -> Reach:
    if len(statements_at(reading, place)) <= MOST_STATEMENTS_NAMED:
        return Reach.STATEMENTS
    articles = sum(place.holds(each) and each.kind is ProvisionKind.ARTICLE for each in reading.provisions)
    return Reach.SCOPE if articles > 1 else Reach.LONG_PROVISION


def _limited_before(stated: tuple[Statement, ...], at: int, reading: Reading) -> Iterator[Statement]:
    """The sentence before a "However, …", or all the points of the list before it."""
    statement = stated[at]
    points_back = legal_cues.LIMITS_THE_LAST.search(statement.text)
    carve_out = None if statement.values else legal_cues.CARVES_OUT.search(statement.text)
    if not points_back and not (carve_out and not _names_a_place(statement.text[: carve_out.start()])):
        return
    opens = statement.context[0].start if statement.context else statement.span.start
    at = bisect_left(stated, opens, key=lambda each: each.span.start)
    if not at or stated[at - 1].headings != statement.headings or statement.kind is StatementKind.LEAD_IN:
        return
    last = stated[at - 1]
    if reading.block_at(last.span.start) == reading.block_at(opens):
        yield last
    elif points_back and not _is_recital(statement, reading):
        points = statements_at(reading, Range(start=(*last.context, last.span)[0].start, end=last.span.end))
        named = _POINT.search(statement.text.partition(" shall ")[0])
        yield from [point for point in points if named and named[1] in point.section] or points


def _is_recital(statement: Statement, reading: Reading) -> bool:
    """Its "However" goes on with an argument."""
    provision = reading.provision_at(statement.span.start)
    return provision is not None and provision.kind is ProvisionKind.RECITAL


def _names_a_place(words: str) -> bool:
    return bool(find_references(words) or _PARAGRAPHS.search(words))


def _marked_by(call: Range, reading: Reading) -> tuple[Statement, ...]:
    """The sentence that a note's mark stands in or ends. A comment's mark ends the paragraph that it is on."""
    block = reading.block_at(call.start)
    there = statements_at(reading, Range(start=block.start, end=call.start)) if block else ()
    return there if "Comment" in call.slice(reading.text) else there[-1:]


def _naming_words(text: str) -> list[str]:
    stretches = [re.split(r",\s(?!\d|point)", text[cue.end() :])[0] for cue in legal_cues.OVERRIDES.finditer(text)]
    stretches += [re.split(r";|, the ", text[: cue.start()])[-1] for cue in legal_cues.WITHDRAWS.finditer(text)]
    subjects = (text[: cue.start()].rstrip() for cue in legal_cues.NARROWS.finditer(text))
    return stretches + [subject for subject in subjects if _is_a_name(subject)]


def _divisions_named(words: str, statement: Statement, reading: Reading) -> Iterator[Range]:
    """Where each title numbers its chapters anew, a bare number means its own title's, or else all that have it."""
    chapters, titles = _divisions(reading)
    if own := _OWN_DIVISION.fullmatch(words):
        yield from (place for _, place in (chapters if own["chapter"] else titles) if place.holds(statement.span))
    for named in _DIVISION_NAMED.finditer(words):
        if _OF_ANOTHER_TEXT.match(words, named.end()):
            continue
        title = named["before"] or named["after"] or named["title"]
        meant = [place for number, place in titles if (number == title if title else place.holds(statement.span))]
        fitting = [place for number, place in chapters if number == named["chapter"]]
        inside = [chapter for chapter in fitting if any(place.holds(chapter) for place in meant)]
        yield from meant if named["title"] else inside if title or inside else fitting


@cached_by_reading
def _divisions(reading: Reading) -> tuple[list[tuple[str, Range]], list[tuple[str, Range]]]:
    """The chapters and the titles, each with its number. One ends at the next of its rank or above, or at an annex."""
    headings = (block for block in reading.blocks if block.kind is BlockKind.HEADING)
    named = [found for each in headings if (found := _DIVISION.match(reading.text, each.start, each.end))]
    stops = [*(each.start for each in reading.provisions if each.kind is ProvisionKind.ANNEX), len(reading.text)]

    def placed(own: Sequence[re.Match[str]], closing: Sequence[re.Match[str]]) -> list[tuple[str, Range]]:
        ends = sorted([*stops, *(each.start() for each in closing)])
        return [(each["number"], Range(start=each.start(), end=ends[bisect_right(ends, each.start())])) for each in own]

    titles = [each for each in named if not each["chapter"]]
    return placed([each for each in named if each["chapter"]], named), placed(titles, titles)


def _is_a_name(subject: str) -> bool:
    """ "Clause 4" or "The duty in clause 4". "The report referred to in clause 4" is a thing that it mentions."""
    names = [(reference.start, reference.end) for reference in find_references(subject)]
    names += [listing.span() for listing in _PARAGRAPHS.finditer(subject)]
    openings = (_POSSESSIVE.sub("", subject[:start]) for start, end in names if end == len(subject))
    return any(len(opening.split()) <= WORDS_BEFORE_NAME for opening in openings)


def _own_provision(words: str, own: Provision | None, reading: Reading) -> Sequence[Range]:
    """The provision in which the words stand, where they call it "This Article" or "This clause 7"."""
    if own and _OWN_PROVISION.match(words):
        return [own]
    if own and _FIRST_PARAGRAPH.search(words):
        return [block for block in reading.blocks_in(own) if block.kind is BlockKind.PARAGRAPH][:1]
    return list(places_named(words, own, reading)) if words.lower().startswith("this ") else []


def places_named(words: str, own: Provision | None, reading: Reading) -> Iterator[Range]:
    """The provisions and parts of this document that words in the provision `own` refer to."""
    references = find_references(words)
    for reference in references:
        if not _OF_ANOTHER_TEXT.match(words, reference.end):
            yield from _listed(reference, words, reading)
    for listing in _PARAGRAPHS.finditer(words):
        elsewhere = _OF_ANOTHER_TEXT.match(words, listing.end()) or any(r.end > listing.start() for r in references)
        if own and not elsewhere:
            paths = [pinpoint_path(item) for item in re.split(r",\s|\s(?:and|or|to)\s", listing[1])]
            for low, high in re.findall(r"(\d+)\sto\s(\d+)", listing[1]):
                paths += [(str(number),) for number in range(int(low), int(high))]
            if named := [part for part in own.parts if part.path in paths]:
                yield from named
            elif own.kind is ProvisionKind.CLAUSE:  # A contract may call its clauses paragraphs.
                yield from filter(None, (reading.provision(f"cl_{path[0]}") for path in paths if len(path) == 1))


def _listed(first: Reference, words: str, reading: Reading) -> Iterator[Range]:
    """A place for each item of "clauses 4, 6 and 8 to 10"."""
    for item in listed_references(words, first):
        if named := [own.part(each.path) or own for each in item if (own := reading.provision(each.key))]:
            yield Range(start=min(each.start for each in named), end=max(each.end for each in named))
