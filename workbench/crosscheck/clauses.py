"""Looks for a clause that deals with a part of a requirement, where no statement was found to meet the whole."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from workbench.claims.extraction import Assertion, StatementKind
from workbench.crosscheck.candidates import Field, Pair
from workbench.crosscheck.entries import LONGEST_READ, Entry, Source, terms
from workbench.crosscheck.judging import MOST_CONFIDENT, chance
from workbench.crosscheck.opinions import Opinions
from workbench.crosscheck.points import parts_of
from workbench.crosscheck.verdicts import FINDING_FROM, SURE_FROM, Verdict
from workbench.results.crosscheck import Basis, FindingKind
from workbench.text.modality import negations

# The statements that the reranker reads for each part, and those that the reader reads for each requirement.
NEAREST, MOST_READ = 6, 3
# A part with fewer stems, such as "personal data", is found anywhere. A cited title is known to name a topic.
FEWEST_TERMS, FEWEST_IN_TITLE = 3, 2
# A caption such as "Audit Rights." holds for no more statements than this.
CAPTION_WORDS, CAPTION_REACH = 8, 15

# A pair's topic score is the reranker's log-odds, and so much of its likeness in meaning and words past the usual.
LIKENESS, USUAL_LIKENESS = 10, 0.7
# The reader is not asked below the least, since it says yes to many a clause on another matter. Past the most, only
# the reader can tell more.
LEAST_TOPIC, MOST_TOPIC = -6, 4
# Log-odds of evidence. Asked only whether a clause deals with a point, the reader takes a vague clause before a terse
# one, so it is also asked whether the topic is the same.
_EVIDENCE = {"base": -4, "topic": 0.3, "meaning": 10, "deals with": 0.5, "same topic": 1}


class Clauses:
    """A document's terms against the parts of some requirements.

    Each term is read under its caption, and both are read without the parties' names, which nearly all of them have.
    """

    def __init__(
        self, cited: dict[Entry, list[str]], found: Sequence[Entry], parties: Collection[str], opinions: Opinions
    ) -> None:
        """`cited` has each requirement with what it refers to. Neither it nor `found` may be empty."""
        self._opinions, self._id = opinions, found[0].source.id
        names = "|".join(map(re.escape, ["party", *filter(None, parties)]))
        naming = re.compile(rf"(?:\b(?:by|to|of|from|for) )?(?:\b[Tt]he )?\b(?:{names})\b(?:['’]s)?(?: will| shall)?")

        def bare(text: str) -> str:
            return " ".join(naming.sub("", text).split())

        asked, document = (replace(next(iter(each)).source, entries=[]) for each in (cited, found))
        captions = _captions(found[0].source)
        self._found = {
            Entry(document, each.said, each.position, captions[each] + bare(each.gist)): each for each in found
        }
        document.entries = list(self._found)
        known: dict[str, Entry] = {}
        self._parts: dict[Entry, list[Entry]] = {wanted: [] for wanted in cited}
        for wanted, references in cited.items():
            for text, fewest in _asked_by(wanted, references):
                part = Entry(asked, Assertion(text=text), len(known), bare(text))
                self._parts[wanted] += [known.setdefault(part.key, part)] if len(terms(part.focus)) >= fewest else []
        asked.entries = list(known.values())
        field = Field(asked, document, opinions, one_way=True)
        self._nearest = field.nearest(field.fresh[0], field.fresh[1], NEAREST)

    def evidence(self, wanted: Entry, may_meet: Callable[[Entry, Entry], bool]) -> Verdict | None:
        """The clause that the reader likes best, if any. `may_meet` is code's say on a part and a statement."""
        topics: dict[Pair, float] = {}
        for part in self._parts[wanted]:
            pairs = [each for each in self._nearest.get(part, []) if may_meet(part, self._found[each.b])]
            logits = self._opinions.relevance(self._id, part.gist, [each.b.gist for each in pairs]) if pairs else []
            for pair, logit in zip(pairs, logits, strict=True):
                topics[pair] = logit + LIKENESS * (pair.cosine + pair.overlap - USUAL_LIKENESS)
        confidences: dict[Pair, float] = {}
        for pair in sorted(topics, key=lambda each: -topics[each])[:MOST_READ]:
            if topics[pair] >= LEAST_TOPIC and max(confidences.values(), default=0) < SURE_FROM:
                confidences[pair] = self._confidence(pair, topics[pair])
        best = max(confidences, key=confidences.__getitem__, default=None)
        if best is None or confidences[best] < FINDING_FROM:
            return None
        found, explanation = self._found[best.b], _explanation(wanted, best.a)
        return Verdict(FindingKind.SUPPORT, wanted, found, confidences[best], Basis.NLI, explanation)

    def _confidence(self, pair: Pair, topic: float) -> float:
        part, clause = pair.a.text[:LONGEST_READ], pair.b.text[:LONGEST_READ]
        if pair.among.cast.other_actor(pair.a, pair.b):
            return 0
        if self._opinions.infer(self._id, clause, part).contradiction >= FINDING_FROM:
            return 0
        affirms = partial(self._opinions.affirms, self._id)
        signals = {
            "topic": min(topic, MOST_TOPIC),
            "meaning": pair.cosine,
            "deals with": affirms(clause, f'Does this clause deal with the following requirement? "{part}"'),
            "same topic": affirms(
                f"Sentence 1: {pair.a.gist} Sentence 2: {pair.b.gist}", "Are these two sentences about the same topic?"
            ),
        }
        return MOST_CONFIDENT * chance(_EVIDENCE, signals)


def _asked_by(wanted: Entry, cited: Sequence[str]) -> list[tuple[str, int]]:
    """Its parts, each with the fewest stems that it needs. What follows a "not" means the opposite on its own."""
    core, *further = parts_of(wanted.focus or wanted.text)
    if wanted.is_ban or negations(core):
        return [(core, FEWEST_TERMS)]
    titles = [(parts_of(each)[0], FEWEST_IN_TITLE) for each in cited]
    return [(each, FEWEST_TERMS) for each in (core, *further)] + titles


def _captions(document: Source) -> dict[Entry, str]:
    """Many a contract has no headings, only a few words on a line of their own."""
    captions = {}
    last: Entry | None = None
    for entry in document.entries:
        if last and (last.heading != entry.heading or entry.position - last.position > CAPTION_REACH):
            last = None
        caption = f"{last.text.rstrip('.')}: " if last else entry.caption
        captions[entry] = "" if entry.is_row else caption  # A row's gist has its caption.
        loose = getattr(entry.said, "kind", None) is StatementKind.FRAGMENT or entry.text.istitle()
        if loose and entry.text.count(" ") < CAPTION_WORDS and re.fullmatch(r"[^\W\d_][\w ,&'’-]*\.?", entry.text):
            last = entry
    return captions


def _explanation(wanted: Entry, part: Entry) -> str:
    if part.key in (wanted.key, Entry(wanted.source, Assertion(text=wanted.focus or wanted.text)).key):
        return "These words are on the point, and seem to agree with it."
    return f"These words seem to deal with this much of it: {part.text}. Whether they cover all of it is not checked."
