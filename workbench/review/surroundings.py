"""What gives a passage its meaning from elsewhere in its document: the definitions that it uses, and its qualifiers."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from workbench.claims import glossary
from workbench.claims.caveats import caveats, scope_limits
from workbench.claims.document import statements_at
from workbench.claims.footnotes import called_notes
from workbench.claims.reading_cache import cached_by_reading
from workbench.claims.terms import Term
from workbench.documents import BlockKind, MarkKind, ProvisionKind, Range, Reading

_DEFINITIONS = re.compile(r"\b(?:definitions?(?: and interpretation)?|defined terms|glossary|meaning)\b", re.IGNORECASE)
_ENTRY = re.compile(
    r"""["“‘']? (?P<term> [A-Z][\w-]* (?: \s [\w-]+ ){0,4} ) ["”’']?
        (?: :? \s \| | : | \s [-–—] ) \s (?P<means> (?: shall \s )? means? \b )?     # Incident | a loss of data
    """,
    re.VERBOSE,
)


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
