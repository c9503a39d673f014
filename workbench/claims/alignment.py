"""Ties a claim that an LLM wrote to the statements that it was written from, or to nothing."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from workbench.claims.assertion import Assertion
from workbench.claims.results import Alignment, Claim
from workbench.claims.terms import Glossary
from workbench.documents import Content
from workbench.settings.claims import AlignmentMode, ClaimSettings, ExtractionMode
from workbench.text.hashing import derived_id
from workbench.text.modality import Modality, modal_cues, negations
from workbench.text.quotes import Binder, Quotation
from workbench.text.stems import stems

_MODAL_WORDS = frozenset({"must", "shall", "may", "should"})
_NEXT_DUTY = re.compile(r"(?:;|,?\s(?:and|but|while))\s(?=(?:[\w'’-]+\s){1,4}(?:shall|must|may|should)\b)")


class Aligner:
    """Aligns claims to the statements of one passage."""

    def __init__(self, sources: Sequence[Claim], glossary: Glossary, settings: ClaimSettings) -> None:
        self._sources = sources
        self._glossary = glossary
        self._mode = settings.alignment
        self._threshold = settings.alignment_threshold
        self._stems = [self._topic(source.text) for source in sources]

    def claim(self, text: str, mode: ExtractionMode, source_text: str) -> Claim:
        """The LLM's words, with the place, quote and page taken from our own records."""
        alignment, indexes = self._align(Assertion(text=text))
        claim = Claim(id=derived_id("cl", self._sources[0].id, text), text=text, mode=mode, alignment=alignment)
        places = [place for index in indexes if (place := self._sources[index].span)]
        if not places:
            return claim
        span, first = places[0].model_copy(update={"end": places[-1].end}), self._sources[indexes[0]]
        located = {"context": first.context, "section": first.section, "page_no": first.page_no}
        return claim.model_copy(update={"span": span, "quote": span.slice(source_text), **located})

    def _align(self, claim: Assertion) -> tuple[Alignment, Sequence[int]]:
        """How well the claim aligns, and to which statements: one, or two that are neighbours."""
        if self._mode is AlignmentMode.OFF:
            return Alignment.NOT_TRIED, ()
        quotation = Quotation.parse(claim.text)
        for index, source in enumerate(self._sources):
            quoted = len(quotation.pieces) == 1 and Binder(Content(text=source.text)).places(quotation)
            if quoted and _keeps_meaning(claim, [source]):
                return Alignment.EXACT, (index,)
        if self._mode is AlignmentMode.FUZZY:
            for indexes in self._near(claim):
                sources = [self._sources[index] for index in indexes]
                if _keeps_meaning(claim, sources) and self._keeps_party(claim, sources):
                    return Alignment.FUZZY, indexes
        return Alignment.UNALIGNED, ()

    def _near(self, claim: Assertion) -> Iterator[tuple[int, ...]]:
        """The statements that hold enough of the claim's words, the best first; then pairs, for an "it" resolved."""
        wanted = self._topic(claim.text)
        singles = [(index,) for index in range(len(self._sources))]
        for groups in (singles, list(pairwise(range(len(self._sources))))) if wanted else ():
            held = {group: len(wanted & set().union(*(self._stems[index] for index in group))) for group in groups}
            near = [group for group in groups if held[group] >= self._threshold * len(wanted)]
            yield from sorted(near, key=lambda group: -held[group])
            if near:
                # A sentence that is this near, and says otherwise, must not be outvoted by its neighbour.
                return

    def _keeps_party(self, claim: Assertion, sources: Sequence[Assertion]) -> bool:
        """Whether a duty stays with its bearer. Swapping two parties changes none of a sentence's words."""
        mine = self._topic(claim.party or "")
        clauses = [Assertion(text=clause) for source in sources for clause in _NEXT_DUTY.split(source.text)]
        duties = [each for each in clauses if each.modality is not Modality.STATEMENT]
        bearers = {stem for duty in duties for stem in self._topic(duty.party or "")}
        return claim.modality is Modality.STATEMENT or not (mine and bearers and mine.isdisjoint(bearers))

    def _topic(self, text: str) -> set[str]:
        """Its stems, with each alias read as its entity's name."""
        for mention in reversed(self._glossary.mentions(text)):
            text = text[: mention.start] + mention.entity.name + text[mention.end :]
        return set(stems(text)) - _MODAL_WORDS


def _keeps_meaning(claim: Assertion, sources: Sequence[Assertion]) -> bool:
    """Whether the claim brings no figure or duty of its own, and has a negation if and only if its source has."""
    stated = [quantity for source in sources for quantity in (*source.quantities, *source.limits)]
    figures = (mine for mine in claim.quantities if not mine.weak)
    if not all(any(mine.bound is theirs.bound and mine.same_value(theirs) for theirs in stated) for mine in figures):
        return False
    duties = {cue.modality for source in sources for cue in modal_cues(source.text)}
    if claim.modality is not Modality.STATEMENT and claim.modality not in duties:
        return False
    return _denies(claim) == any(map(_denies, sources))


def _denies(assertion: Assertion) -> bool:
    return bool(negations(assertion.text)) or assertion.modality in (Modality.MUST_NOT, Modality.NEED_NOT)
