"""What limits a statement from outside it: the sentence after it, and any provision that names it.

Graph review runs with no model, so this goes by the document's structure and one short list of legal cues.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping

from workbench.claims.extraction.assertion import Statement, StatementKind
from workbench.claims.extraction.document import statements
from workbench.claims.extraction.recent import kept_by_reading
from workbench.documents import Provision, Range, Reading
from workbench.text.references import find_references, pinpoint_path

# A provision with more statements is a whole chapter of rules, and an exception to it is not one to each of them.
MOST_STATEMENTS_NAMED = 30

_WITHDRAWS = (
    r"(?: (?: shall | will | do(?:es)? ) \s (?: not \s apply | only \s apply | apply \s only ) | applies \s only )"
)
_LIMITS_THE_LAST = re.compile(
    rf"""
      ^ (?: however | but | nevertheless | provided | by \s way \s of \s (?:derogation|exception) (?! \s from ) ) \b
    | ^ [^,]{{0,60}} , \s however ,
    | \b (?: notwithstanding | despite | derogation \s from ) \s (?: anything \s in \s )?
      (?: the \s (?: foregoing | above | preceding | first \s subparagraph ) | this \b (?! \s agreement ) | that , )
    | ^ (?: this | that | these | those | such | the \s (?: foregoing | above | preceding | first \s subparagraph ) ) \b
      [^.;]{{0,100}}? \b
      (?: {_WITHDRAWS} | (?: shall | will | do(?:es)? ) \s not \s (?: include | cover | limit | extend )
        | (?:is|are) \s (?: subject \s to | conditional ) | excludes? )
    | ^ nothing \s in \s (?: this \s (?: clause | section | paragraph ) | the \s foregoing )
    """,
    re.IGNORECASE | re.VERBOSE,
)
# What stands before, or after, a reference to the provision that is limited.
_LIMITS_NEXT_NAMED = re.compile(r"\b(?:notwithstanding|despite|derogation from|nothing in|exempt(?:ed)? from)\b", re.I)
_LIMITS_LAST_NAMED = re.compile(rf"\b{_WITHDRAWS}", re.IGNORECASE | re.VERBOSE)
_PARAGRAPHS = re.compile(
    r"\bparagraphs?\s(\d{1,2}(?!\.\d)(?:\(\w\))?(?:(?:,\s|\sand\s|\sor\s|\sto\s)\d{1,2}\b)*)", re.I
)
_OF_ANOTHER_TEXT = re.compile(r"[^.;]{0,30}?\sof\s(?!this\b)(?:the\s|that\s)?[A-Z]")


@kept_by_reading
def qualifiers(reading: Reading) -> Mapping[str, tuple[Statement, ...]]:
    """By a statement's id, the statements that limit it, the nearest first. Those without any are left out."""
    stated = statements(reading)
    found: dict[str, dict[str, Statement]] = defaultdict(dict)
    for at, statement in enumerate(stated):
        if statement.kind is StatementKind.LEAD_IN:
            continue  # Its points repeat it.
        for limited in (*_before(stated, at, reading), *_named_by(statement, stated, reading)):
            if limited is not statement:
                found[limited.id][statement.id] = statement
    starts = {statement.id: statement.span.start for statement in stated}
    return {
        id_: tuple(sorted(limiting.values(), key=lambda each: abs(each.span.start - starts[id_])))
        for id_, limiting in found.items()
    }


def _before(stated: tuple[Statement, ...], at: int, reading: Reading) -> Iterator[Statement]:
    """The sentence before a "However, …", or all the points of the list before it."""
    statement = stated[at]
    if not _LIMITS_THE_LAST.search(statement.text):
        return
    opens = statement.context[0].start if statement.context else statement.span.start
    at = bisect_left(stated, opens, key=lambda each: each.span.start)
    if not at or stated[at - 1].headings != statement.headings:
        return
    last = stated[at - 1]
    yield from _within(stated, Range(start=last.context[0].start, end=last.span.end)) if last.context else (last,)


def _named_by(statement: Statement, stated: tuple[Statement, ...], reading: Reading) -> Iterator[Statement]:
    text = statement.text
    stretches = [re.split(r",\s(?!\d|point)", text[cue.end() :])[0] for cue in _LIMITS_NEXT_NAMED.finditer(text)]
    stretches += [text[: cue.start()] for cue in _LIMITS_LAST_NAMED.finditer(text)]
    for stretch in stretches:
        for place in _places(stretch, reading.provision_at(statement.span.start), reading):
            if len(named := _within(stated, place)) <= MOST_STATEMENTS_NAMED and not place.holds(statement.span):
                yield from named


def _places(words: str, own: Provision | None, reading: Reading) -> Iterator[Range]:
    references = find_references(words)
    for reference in references:
        provision = reading.provision(reference.key)
        if provision and not _OF_ANOTHER_TEXT.match(words, reference.end):
            yield next((part for part in provision.parts if part.path == reference.path), provision)
    for listing in _PARAGRAPHS.finditer(words):
        elsewhere = _OF_ANOTHER_TEXT.match(words, listing.end()) or any(r.end > listing.start() for r in references)
        if own and not elsewhere:
            paths = [pinpoint_path(item) for item in re.split(r",\s|\s(?:and|or|to)\s", listing[1])]
            for low, high in re.findall(r"(\d+)\sto\s(\d+)", listing[1]):
                paths += [(str(number),) for number in range(int(low), int(high))]
            yield from (part for part in own.parts if part.path in paths)


def _within(stated: tuple[Statement, ...], place: Range) -> tuple[Statement, ...]:
    first, end = (bisect_left(stated, edge, key=lambda each: each.span.start) for edge in (place.start, place.end))
    return stated[first:end]
