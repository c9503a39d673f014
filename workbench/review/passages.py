"""The cited provisions of a subject: where they are, whether their words have changed, and what surrounds a quote."""

from dataclasses import replace
from enum import StrEnum
from functools import cache
from threading import Lock

from cachetools import LRUCache, cached

from workbench.documents import BlockKind, Document, Range, Reading, Record, Span
from workbench.errors import NotFoundError
from workbench.library.catalogue import Catalogue
from workbench.library.comparison import counterparts, unnumbered
from workbench.review.records import ItemKind, Summary
from workbench.review.subjects import Quote, Subject
from workbench.review.surroundings import definitions, qualifying, related, without_references
from workbench.text.folding import DASHES, QUOTATION_MARKS
from workbench.text.hashing import digest
from workbench.text.omissions import next_sentence
from workbench.text.quotes import Quotation

# Enough to show a condition or an exception beside a quote, and short enough to print hundreds.
CONTEXT_CHARACTERS = 240
# The next sentence is shown whole, up to this length.
LONGEST_AFTER = 1500
# Every page asks again what a new version changed, and the answer stays the same. It holds none of the words.
CACHED_PLACES, CACHED_PAIRS = 50_000, 200
WITHHELD = "Its owner has withheld this source, so its text is not shown."
DRAWN_FROM_WITHHELD = "It draws on a source that its owner has withheld, so its words are not shown."
REMOVED = "This document has been removed."

_TYPOGRAPHY = str.maketrans(dict.fromkeys(DASHES, "-") | dict.fromkeys(QUOTATION_MARKS, "'"))


class Excerpt(Record):
    """A passage in its context, or the reason why there is none."""

    where: str
    """Such as "GDPR, Article 37, page 55"."""
    role: str
    """What it is to the item, such as "Quote found" or "Nearest text"."""
    span: Span | None = None
    before: str = ""
    text: str = ""
    after: str = ""
    quoted: str = ""
    """What the author wrote, for a quote that did not bind."""
    remark: str = ""


class Place(Record):
    """A provision, or where there is none, the paragraphs around a quote."""

    span: Span
    name: str
    key: str = ""
    label: str = ""

    @property
    def where(self) -> str:
        return f"{self.name}, {self.label}" if self.label else self.name


class Amended(StrEnum):
    """Each is worded to take a place's label."""

    WORDS = "{}"
    DEFINITION = "A definition used in {}"
    QUALIFIER = "An exception or a lead-in to {}"
    RELATED = "Other text that may bear on {}"


class Passages:
    """It remembers what it has looked up, so make one for each call."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self.document = cache(catalogue.document)
        self._hash = cache(lambda span: digest(_letters(self.words(span))))

    def reading(self, span: Span) -> Reading:
        return self._catalogue.reading(self.document(span.document_id), span.reading_id)

    def current_reading(self, version_id: str) -> Reading:
        return self._catalogue.reading(self.document(version_id))

    def words(self, span: Span) -> str:
        """Without footnote marks, which editions number differently."""
        return span.slice(self.reading(span).without_note_calls)

    def place(self, span: Span) -> Place:
        reading = self.reading(span)
        innermost = reading.provision_at(span.start)
        if innermost and innermost.holds(span):
            whole = reading.span(innermost.start, innermost.end)
            return Place(span=whole, name=reading.name, key=innermost.key, label=innermost.label)
        around = _paragraphs(reading, span)
        return Place(span=reading.span(around.start, around.end), name=reading.name)

    def places(self, subject: Subject) -> list[Place]:
        searched = (self.current_reading(version_id) for version_id in subject.searched)
        wholes = [Place(span=reading.span(0, len(reading.text)), name=reading.name) for reading in searched]
        return list(dict.fromkeys([*map(self.place, subject.cites), *wholes]))

    def basis(self, subject: Subject, places: list[Place]) -> str:
        """All that a decision rests on. A model's suggestion and the date of an edition are no part of it."""
        cited = sorted({(place.name, place.key, self._hash(place.span)) for place in places})
        return digest([*_own_part(subject), cited])

    def same_grounds(self, before: Subject, after: Subject) -> bool:
        """Whether `after` says the same, and rests on unchanged passages that `before` cited, however they are cut."""
        old, new = self.places(before), self.places(after)
        return (
            _own_part(before) == _own_part(after)
            and {place.name for place in old} == {place.name for place in new}
            and all(any(self._overlap(place, earlier) for earlier in old) for place in new)
            and self._all_survive(old, new)
            and self._all_survive(new, old)
        )

    def _overlap(self, one: Place, other: Place) -> bool:
        its_words, other_words = (unnumbered(self.reading(place.span), place.span) for place in (one, other))
        return one.name == other.name and share_words(one.span, its_words, other.span, other_words)

    def _all_survive(self, places: list[Place], others: list[Place]) -> bool:
        """Whether the words of `places` stand in the versions that `others` cite."""
        versions = {(other.name, other.span.document_id) for other in others}
        return all(
            self.survives(place, self.document(version_id))
            for place in places
            if (place.name, place.span.document_id) not in versions
            for name, version_id in versions
            if name == place.name
        )

    def survives(self, place: Place, version: Document) -> bool:
        return self.change_in(place, version) is None

    def change_in(self, place: Place, version: Document) -> Amended | None:
        """What another version of the document changes about the place. Another number is no change."""
        return _change(self.reading(place.span), place, self.current_reading(version.id))

    def surroundings(self, place: Place) -> list[str]:
        reading = self.reading(place.span)
        found = (words for around in (definitions, qualifying, related) for words in around(reading, place.span))
        return [] if _is_whole(reading, place) else list(dict.fromkeys(found))

    def guarded(self, subject: Subject) -> Subject:
        """Less the words that a check copied from a document that has since been withheld."""
        if not any(self.document(span.document_id).withheld for span in subject.cites):
            return subject
        return replace(subject, summary=without_copied_words(subject.summary), because=())

    def excerpt(self, quote: Quote) -> Excerpt:
        bare = Excerpt(where=quote.reference, role=quote.role, quoted=quote.unbound, remark=quote.remark)
        if quote.span is None:
            return bare
        try:
            document = self.document(quote.span.document_id)
        except NotFoundError:
            return bare.model_copy(update={"remark": REMOVED})
        if document.withheld:
            return bare.model_copy(update={"where": document.name, "remark": WITHHELD})
        span, reading = quote.span, self.reading(quote.span)
        around = self.place(span).span
        shown_to = following.end if (following := next_sentence(reading, span)) else span.end
        before, after = reading.text[around.start : span.start], reading.text[span.end : max(around.end, shown_to)]
        if len(before) > CONTEXT_CHARACTERS:
            before = f"… {before[-CONTEXT_CHARACTERS:].partition(' ')[2]}"
        if len(after) > (longest := min(max(CONTEXT_CHARACTERS, shown_to - span.end + 1), LONGEST_AFTER)):
            after = f"{after[:longest].rpartition(' ')[0]} …"
        found = {"span": span, "before": before, "text": span.slice(reading.text), "after": after}
        if quote.written and len(Quotation.parse(quote.text).pieces) > 1:  # The span covers what was left out too.
            found["remark"] = f"Its author left words out, and quoted: “{quote.text}” {quote.remark}".strip()
        return bare.model_copy(update={"where": _where(reading, span), **found})


def without_copied_words(summary: Summary) -> Summary:
    """A conclusion, a claim, a fact and an assumption are their author's own words."""
    copied = summary.kind in (ItemKind.ANSWER, ItemKind.FINDING, ItemKind.REQUIREMENT, ItemKind.CELL)
    return summary.model_copy(update={"text": DRAWN_FROM_WITHHELD, "headline": ""}) if copied else summary


def share_words(one: Span, its_words: str, other: Span, other_words: str) -> bool:
    """Offsets tell within one reading. Between two, one's words must hold the other's."""
    if one.reading_id == other.reading_id:
        return one.overlaps(other)
    shorter, longer = sorted(map(_letters, (its_words, other_words)), key=len)
    return shorter in longer


@cached(LRUCache(CACHED_PLACES), key=lambda before, place, after: (place.span, place.key, after.id), lock=Lock())
def _change(before: Reading, place: Place, after: Reading) -> Amended | None:
    if _is_whole(before, place):
        return None if _letters(before.without_note_calls) == _letters(after.without_note_calls) else Amended.WORDS
    words = _letters(unnumbered(before, place.span))
    same = [there for there in _successors(before, place, after) if _letters(unnumbered(after, there)) == words]
    compared = {Amended.DEFINITION: definitions, Amended.QUALIFIER: qualifying, Amended.RELATED: _related_unnumbered}
    for change, around in compared.items():
        earlier = set(map(_letters, around(before, place.span)))
        if same and not (same := [there for there in same if set(map(_letters, around(after, there))) == earlier]):
            return change
    return None if same else Amended.WORDS


def _related_unnumbered(reading: Reading, place: Range) -> list[str]:
    return [without_references(words) for words in related(reading, place)]


def _successors(before: Reading, place: Place, after: Reading) -> list[Range]:
    """The provision that the place became, or each run of paragraphs that starts as the place does."""
    if place.key:
        became = _counterparts(before, after).get((place.span.start, place.span.end))
        return [became] if became else []
    blocks = [block for block in before.blocks_in(place.span) if block.kind is not BlockKind.FURNITURE]
    later = [block for block in after.blocks if block.kind is not BlockKind.FURNITURE]
    first = _letters(unnumbered(before, blocks[0])) if blocks else None
    return [
        Range(start=block.start, end=last.end)
        for block, last in zip(later, later[len(blocks) - 1 :], strict=False)
        if _letters(unnumbered(after, block)) == first
    ]


@cached(LRUCache(CACHED_PAIRS), key=lambda before, after: (before.id, after.id), lock=Lock())
def _counterparts(before: Reading, after: Reading) -> dict[tuple[int, int], Range]:
    return {
        (was.start, was.end): Range(start=now.start, end=now.end) for was, now in counterparts(before, after).items()
    }


def _is_whole(reading: Reading, place: Place) -> bool:
    return not place.key and (place.span.start, place.span.end) == (0, len(reading.text))


def _own_part(subject: Subject) -> list[object]:
    summary = subject.summary
    # A finding is its two quotes. Its explanation may be a model's, and differ from run to run.
    own = subject.identity if summary.kind is ItemKind.FINDING else summary.text
    steps = [(name, _letters(words)) for name, words in subject.steps]
    return [summary.kind, _letters(own), summary.needs_reason, steps, subject.states]


def _letters(text: str) -> str:
    """What two printings of the same words have in common."""
    return "".join(text.translate(_TYPOGRAPHY).split())


def _paragraphs(reading: Reading, span: Span) -> Range:
    first, last = reading.block_at(span.start), reading.block_at(max(span.start, span.end - 1))
    return Range(start=first.start if first else span.start, end=max(span.end, last.end if last else 0))


def _where(reading: Reading, span: Span) -> str:
    provision, page_no = reading.provision_at(span.start), reading.page_at(span.start)
    parts = [part for part in provision.parts if part.holds(span)] if provision else []
    pinpoint = max(parts, key=lambda part: len(part.path)).pinpoint if parts else ""
    named = (reading.name, provision and provision.label + pinpoint, page_no and f"page {page_no}")
    return ", ".join(str(part) for part in named if part)
