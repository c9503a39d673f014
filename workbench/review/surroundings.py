"""What gives a passage its meaning from elsewhere in its document: definitions, qualifiers and related sentences."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from workbench.claims import glossary
from workbench.claims.caveats import caveats, scope_limits
from workbench.claims.document import statements, statements_at
from workbench.claims.footnotes import called_notes
from workbench.claims.qualifiers import places_named
from workbench.claims.reading_cache import cached_by_reading
from workbench.claims.terms import Term
from workbench.documents import BlockKind, MarkKind, ProvisionKind, Range, Reading
from workbench.text import legal_cues
from workbench.text.references import find_references
from workbench.text.stems import stems

# A sentence with so many of another's words, and that share of its own, is on the same subject.
SHARED_WORDS, SHARED_SHARE = 2, 0.5
# A word that stands in more sentences, and in that share of them, tells no subject.
COMMON_USES, COMMON_SHARE = 8, 0.02

_DEFINITIONS = re.compile(r"\b(?:definitions?(?: and interpretation)?|defined terms|glossary|meaning)\b", re.IGNORECASE)
_ENTRY = re.compile(
    r"""["“‘']? (?P<term> [A-Z][\w-]* (?: \s [\w-]+ ){0,4} ) ["”’']?
        (?: :? \s \| | : | \s [-–—] ) \s (?P<means> (?: shall \s )? means? \b )?     # Incident | a loss of data
    """,
    re.VERBOSE,
)
_EXCEPTIONS = (legal_cues.CARVES_OUT, legal_cues.OVERRIDES, legal_cues.NARROWS, legal_cues.LIMITS_THE_LAST)
_MODALS = frozenset(("shall", "must", "may", "within"))
_OVERRIDES_ALL = re.compile(
    r"""\b (?: (?: notwithstanding | despite ) \s (?: anything | any \s (?:other \s)? (?:provision|term|clause) )
             | nothing \s in \s (?: this \s (?: agreement | contract | policy ) | these \s terms ) ) \b""",
    re.IGNORECASE | re.VERBOSE,
)


class _Sentence(NamedTuple):
    span: Range
    words: str
    stems: frozenset[str]
    """Of the words that tell its subject."""
    names: list[Range]
    is_exception: bool


def qualifying(reading: Reading, place: Range) -> list[str]:
    """The words outside the place that lead into its sentences or limit them, its footnotes and its tables' scale."""
    stated = statements_at(reading, place)
    found: list[Range] = [span for statement in stated for span in statement.context]
    found += [caveat for statement in stated for caveat in caveats(reading, [statement.span])]
    found += scope_limits(reading, [place])
    found += [
        Range(start=note.words_start, end=note.end)
        for call, note in called_notes(reading)
        if place.holds(call) and not reading.is_marked(note, MarkKind.COMMENT)
    ]
    outside = [span.slice(reading.without_note_calls) for span in dict.fromkeys(found) if not place.holds(span)]
    scales = {value.scale for statement in stated for value in statement.values if value.scale}
    return outside + sorted(f"Figures in {scale.currency} {scale.factor:,}s".replace("  ", " ") for scale in scales)


def related(reading: Reading, place: Range) -> list[str]:
    """The sentences outside the place that refer to it, say much the same, or may be an exception to it.

    A quote's qualifiers must be sure, since they lower it. These only call for another look, so they reach further.
    An act's articles refer to each other all the time, and share their words. There, an exception must name the place.
    """
    own = [each.stems for each in _sentences(reading) if place.overlaps(each.span)]
    clauses = [each for each in reading.provisions if each.kind is ProvisionKind.CLAUSE and each.holds(place)]
    kinds = {each.kind for each in reading.provisions}
    is_act = ProvisionKind.ARTICLE in kinds and ProvisionKind.CLAUSE not in kinds

    def bears_on_it(sentence: _Sentence) -> bool:
        names_it = any(place.overlaps(named) for named in sentence.names)
        if is_act or names_it:
            return names_it and (sentence.is_exception or not is_act)
        shared = max((len(sentence.stems & theirs) for theirs in own), default=0)
        if sentence.is_exception and not sentence.names:
            in_same_clause = any(clause.holds(sentence.span) for clause in clauses)
            return in_same_clause or shared >= SHARED_WORDS or bool(_OVERRIDES_ALL.search(sentence.words))
        return shared > SHARED_WORDS and shared >= SHARED_SHARE * len(sentence.stems)

    return [each.words for each in _sentences(reading) if not place.overlaps(each.span) and bears_on_it(each)]


def without_references(words: str) -> str:
    """Their numbers change from one version to the next."""
    for reference in reversed(find_references(words)):
        words = words[: reference.start] + words[reference.end :]
    return words


@cached_by_reading
def _sentences(reading: Reading) -> list[_Sentence]:
    """Without recitals, which lay down nothing, and a register's rows, which all share their columns' words."""
    found = []
    for statement in statements(reading):
        own, words = reading.provision_at(statement.span.start), statement.span.slice(reading.without_note_calls)
        if own.kind is ProvisionKind.RECITAL if own else statement.values:
            continue
        named, is_exception = list(places_named(words, own, reading)), any(cue.search(words) for cue in _EXCEPTIONS)
        topic = frozenset(stems(without_references(words), reading.language))
        found.append(_Sentence(statement.span, words, topic, named, is_exception))
    uses = Counter(stem for each in found for stem in each.stems)
    common = {stem for stem, times in uses.items() if times > max(COMMON_USES, COMMON_SHARE * len(found))} | _MODALS
    common |= {stem for entity in glossary(reading).entities for name in entity.aliases for stem in stems(name)}
    return [each._replace(stems=each.stems - common) for each in found]


def definitions(reading: Reading, place: Range) -> list[str]:
    """Those of the terms that the place uses, and of the terms that they use in turn. A party's is its name."""
    prose, unused = reading.without_note_calls, dict(_defined_terms(reading))
    texts = [place.slice(prose)]
    for text in texts:
        for use in [use for use in unused if use.search(text)]:
            texts.append(unused.pop(use).slice(prose))
    parties = {mention.entity.name for mention in glossary(reading).mentions(texts[0]) if mention.entity.aliases}
    return [*dict.fromkeys(texts[1:]), *sorted(parties)]


@cached_by_reading
def _defined_terms(reading: Reading) -> dict[re.Pattern[str], Range]:
    terms = [term for term in glossary(reading).terms if _binds(term, reading)]
    starts = sorted({term.place.start for term in terms} | {len(reading.text)})
    listed = {_use_of(term): place for term, place in _listed_terms(reading)}
    return listed | {
        _use_of(term.term): _definition(reading, term.place, starts[bisect_right(starts, term.place.start)])
        for term in terms
    }


def _listed_terms(reading: Reading) -> Iterator[tuple[str, Range]]:
    """Those of a table or a list of definitions, where a bar, a colon or a dash may stand for "means"."""
    text, under_title, under_header = reading.without_note_calls, False, False
    for block in reading.blocks:
        words = text[block.words_start : block.end]
        if block.kind is BlockKind.TABLE_HEADER:
            under_header = bool(_DEFINITIONS.search(words))
        elif block.kind is not BlockKind.TABLE_ROW:
            under_header = False
            if block.kind is BlockKind.HEADING or _DEFINITIONS.fullmatch(words.rstrip(".:")):
                under_title = bool(_DEFINITIONS.search(words))
        entry = None if block.kind is BlockKind.HEADING else _ENTRY.match(words)
        if entry and (under_title or under_header or entry["means"]):
            yield entry["term"], Range(start=block.words_start, end=block.end)


def _binds(term: Term, reading: Reading) -> bool:
    """A recital defines nothing, and nor does the sentence that first shortens "information technology (IT)"."""
    provision = reading.provision_at(term.place.start)
    is_abbreviation = term.term.isupper() and f"({term.term})" in term.place.slice(reading.text)
    return not is_abbreviation and not (provision and provision.kind is ProvisionKind.RECITAL)


def _use_of(term: str) -> re.Pattern[str]:
    """In a contract "services" are not "Services". An act's term in lower case may start a sentence."""
    stem = r"\s+".join(map(re.escape, re.sub(r"(?:ies|y|s)$", "", term).split()))
    return re.compile(rf"(?<!\w){stem}(?:y|ies|s|es)?(?!\w)", re.IGNORECASE if term.islower() else 0)


def _definition(reading: Reading, sentence: Range, next_term: int) -> Range:
    """Its sentence with the rest of its paragraph and the points under it, up to the next definition."""
    first = reading.block_at(sentence.start)
    if first is None:
        return sentence
    end = first.end
    for block in reading.blocks_in(Range(start=first.end, end=next_term)):
        if block.kind is not BlockKind.ITEM or block.depth <= first.depth * (first.kind is BlockKind.ITEM):
            break
        end = block.end
    return Range(start=max(sentence.start, first.words_start), end=max(sentence.end, min(end, next_term)))
