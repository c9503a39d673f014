"""The pieces of a source that the judge reads, and a claim as it is compared with them."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from workbench.claims.extraction import Assertion, Glossary, Statement, StatementKind, glossary, statements
from workbench.claims.extraction.recent import kept_by_reading
from workbench.claims.judge.arguments import Premise
from workbench.documents import Reading
from workbench.results.verification import Evidence
from workbench.text.modality import modal_cues
from workbench.text.sentences import sentences
from workbench.text.stems import stems

# A longer sentence that lists points is read a point at a time, since the NLI model loses its way in it.
LONG_SENTENCE_WORDS = 60
LONGEST_LEAD_IN_WORDS = 50
# With a claim, this fits the NLI model's 512 tokens with room to spare.
LONGEST_PASSAGE_WORDS = 170
WINDOW_OVERLAP_WORDS = 40
LONGEST_TITLE = 8

NO_NAMES = Glossary()
_MODAL_STEMS = frozenset({"shall", "must", "may"})
_INLINE_POINT = re.compile(r"(?<=\s)\(?(?:[a-h]|[ivx]{1,4})\)\s")
_ROLE = re.compile(r"(?:[Tt]he )?[A-Z]\w+ing Party(?:['’]s)? ?")
_JOINER = re.compile(r"[;,]?\s(?:and/or|and|or)$|[;,]$")


@dataclass(frozen=True, eq=False)
class Passage:
    """A statement of a source, or one point of a long one. `evidence` always quotes the whole statement."""

    assertion: Assertion
    evidence: Evidence
    position: int
    """Its rank in its source."""
    heading: str = ""
    names: Glossary = NO_NAMES

    @property
    def text(self) -> str:
        return self.assertion.text

    @property
    def source(self) -> str:
        return self.evidence.span.reading_id if self.evidence.span else ""

    @property
    def is_title(self) -> bool:
        """Such as "Term and Termination.", which is near to many claims and states none."""
        named = [word for word in self.text.split() if terms(word)]
        return len(named) <= LONGEST_TITLE and all(word[0].isupper() for word in named)

    @cached_property
    def own_terms(self) -> frozenset[str]:
        return terms_by_any_name(self.text, self.names)

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.own_terms | terms(self.heading)

    @cached_property
    def phrases(self) -> frozenset[tuple[str, str]]:
        return phrases(self.text)


def terms(text: str) -> frozenset[str]:
    return frozenset(stems(text)) - _MODAL_STEMS


def terms_by_any_name(text: str, names: Glossary) -> frozenset[str]:
    """A text's stems, with those of every other name for the parties that it mentions."""
    entities = [mention.entity for mention in names.mentions(text)]
    return terms(" ".join([text, *(name for each in entities for name in (each.name, *each.aliases))]))


def phrases(text: str) -> frozenset[tuple[str, str]]:
    """Each two stems that follow one another."""
    return frozenset(pairwise(stem for stem in stems(text) if stem not in _MODAL_STEMS))


def topic(assertion: Assertion) -> frozenset[str]:
    """The stems of what is said, without the figures and the "is required to", which code compares on their own."""
    figures = [place for each in assertion.quantities if not each.weak for place in (each, each.cue) if place]
    letters = list(assertion.text)
    for place in (*figures, *modal_cues(assertion.text)):
        letters[place.start : place.end] = " " * (place.end - place.start)
    return terms("".join(letters)) or terms(assertion.text)


def without_roles(claim: Assertion) -> Assertion:
    """ "The Indemnifying Party" is whichever side a contract means, under any name, so its words find nothing."""
    text = _ROLE.sub("", claim.text)
    return Assertion(text=text) if text != claim.text and terms(text) else claim


@kept_by_reading
def passages_of(reading: Reading) -> tuple[Passage, ...]:
    names = glossary(reading)
    worded = [
        (assertion, statement)
        for statement in statements(reading)
        if statement.kind is not StatementKind.LEAD_IN or statement.text.count(" ") > LONGEST_LEAD_IN_WORDS // 5
        for assertion in _readable(statement)
    ]
    return tuple(
        Passage(assertion, _evidence(statement, reading), position, statement.heading, names)
        for position, (assertion, statement) in enumerate(worded)
    )


def passages_in(premises: tuple[Premise, ...], names: Glossary) -> list[Passage]:
    """Each sentence of each premise, after the premise's context."""
    found: list[Passage] = []
    for premise in premises:
        for place in sentences(premise.text):
            text = " ".join(f"{premise.context} {place.slice(premise.text)}".split())
            span, snippet = premise.span, premise.text
            if span and span.end - span.start == len(premise.text):
                span = span.model_copy(update={"start": span.start + place.start, "end": span.start + place.end})
                snippet = place.slice(premise.text)
            context = text if premise.context else ""
            evidence = Evidence(snippet=snippet, span=span, score=0, context=context, premise_id=premise.id)
            for assertion in _readable(Assertion(text=text)):
                found.append(Passage(assertion, evidence, len(found), names=names))
    return found


def _evidence(statement: Statement, reading: Reading) -> Evidence:
    return Evidence(
        snippet=statement.quote,
        span=statement.span,
        score=0,
        context=statement.text if statement.context else "",
        document_name=reading.name,
        page_no=statement.page_no,
        section=statement.section,
    )


def _readable(assertion: Assertion) -> list[Assertion]:
    if assertion.text.count(" ") < LONG_SENTENCE_WORDS:
        return [assertion]
    texts = [window for point in _points(assertion.text) for window in _windows(point)]
    return [assertion] if len(texts) == 1 else [Assertion(text=text) for text in texts]


def _points(text: str) -> list[str]:
    """ "X shall (a) A; (b) B" gives "X shall A" and "X shall B"."""
    lead_in, *points = _INLINE_POINT.split(text)
    if len(points) < 2 or any(point.count(" ") < 2 for point in points):
        return [text]
    words = lead_in.rstrip(": ").split()
    opening = " ".join(words[-LONGEST_LEAD_IN_WORDS:])
    whole_lead_in = [lead_in] if len(words) > LONGEST_LEAD_IN_WORDS else []
    return [*whole_lead_in, *(f"{opening} {_JOINER.sub('', point.strip())}".strip() for point in points)]


def _windows(text: str) -> list[str]:
    words = text.split()
    starts = range(0, max(1, len(words) - WINDOW_OVERLAP_WORDS), LONGEST_PASSAGE_WORDS - WINDOW_OVERLAP_WORDS)
    return [" ".join(words[start : start + LONGEST_PASSAGE_WORDS]) for start in starts]
