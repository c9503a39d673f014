"""The sentences and rows that are nearest in meaning to a question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.ask.lookup.expectation import offers, wanted_by
from workbench.ask.scope import Scope, statements_in
from workbench.claims.extraction import Glossary, Statement, StatementKind, glossary, statements
from workbench.claims.extraction.terms import FIRST_PERSON, SECOND_PERSON
from workbench.documents import DerivedStore, Reading, Span
from workbench.evidence.index import STORED_AS
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats
from workbench.progress import Progress
from workbench.settings.ask import AskSettings
from workbench.text.hashing import digest
from workbench.text.stems import stems

# From search's passages, so that a question costs the same however large the scope is.
MOST_CHARACTERS_FROM_SEARCH = 12_000
NEAREST = 10
LONGEST_LEAD_IN = 160
# On the cosine's scale. The embedder is blind to names and codes, and to whether a sentence has the figure asked for.
WORDS_WEIGHT = 0.2
KIND_WEIGHT = 0.1

_NUMBERING = re.compile(r"^[\d.]+\s+")
_Group = tuple[Reading, Sequence[Statement], list[str]]


@dataclass(frozen=True)
class Candidate:
    statement: Statement
    wording: str
    """As the models read it: after its heading, and with a party's name beside its alias. Never evidence."""
    cosine: float
    nearness: float
    """The cosine, raised for the question's own words and for a figure of the kind that it asks for."""
    position: int
    """Among all that were compared. Sentences that follow one another have numbers that do."""
    among: int
    """How many were compared."""


def nearest(
    question: str,
    scope: Scope,
    found: Sequence[Span],
    models: LocalModels,
    derived: DerivedStore,
    settings: AskSettings,
    progress: Progress,
    *,
    only_found: bool = False,
) -> list[Candidate]:
    """The nearest first. `found` are search's passages, in order. Raises `ModelUnavailableError`."""
    listed: list[Statement] = []
    wordings: list[str] = []
    positions: list[int] = []
    vectors, embedder = [], models.settings.question_embedder
    for reading, group, worded in _groups(scope, found, 0 if only_found else settings.whole_scope_statements):
        vectors.append(_vectors(reading, worded, models, derived, embedder, progress))
        first = len(listed) + len(vectors)
        positions += range(first, first + len(group))
        listed += group
        wordings += worded
    if not listed:
        return []
    models.embed([], model=embedder, progress=progress)
    cosines = np.concatenate(vectors) @ models.embed([question], model=embedder)[0]
    wanted = wanted_by(question)
    fitting = np.array([offers(wanted, each, question) for each in listed])
    nearness = cosines + WORDS_WEIGHT * _coverage(question, wordings) + KIND_WEIGHT * fitting
    best: dict[str, Candidate] = {}
    for row in np.argsort(-nearness, kind="stable"):
        each = listed[row]
        if len(best) < NEAREST and each.kind is not StatementKind.LEAD_IN and scope.admits(each.span):
            scores = float(cosines[row]), float(nearness[row])
            best.setdefault(wordings[row], Candidate(each, wordings[row], *scores, positions[row], len(listed)))
    return list(best.values())


def wording(statement: Statement, names: Glossary) -> str:
    """A reviewer asks about "Nimbrel" where the contract says "the Supplier", so it gets both."""
    text, pieces, done = _abridged(statement), [], 0
    for mention in names.mentions(text):
        short = mention.entity.name.split()[0]
        pronoun = mention.slice(text).lower() in (*FIRST_PERSON, *SECOND_PERSON)
        if not pronoun and short not in text and f" ({short})" not in pieces:
            pieces += [text[done : mention.end], f" ({short})"]
            done = mention.end
    heading = _NUMBERING.sub("", statement.heading)
    return "".join([f"{heading}: " if heading else "", *pieces, text[done:]])


def _abridged(statement: Statement) -> str:
    """Under a long lead-in, a list's points would all read alike, and their own words would be cut off."""
    own = statement.text.rfind(statement.quote[:30]) if statement.context and not statement.values else 0
    if own <= LONGEST_LEAD_IN:
        return statement.text
    return f"… {statement.text[own - LONGEST_LEAD_IN :].partition(' ')[2]}"


def _coverage(question: str, wordings: Sequence[str]) -> Floats:
    """The share of the question's words that each has. A rare word counts for more."""
    asked = sorted(set(stems(question)))
    has = np.array([[stem in held for stem in asked] for held in (set(stems(text)) for text in wordings)])
    rarity = np.log1p((len(wordings) + 1) / (has.sum(0) + 1))
    shares: Floats = has @ rarity / (rarity.sum() or 1)
    return shares


def _groups(scope: Scope, found: Sequence[Span], whole_up_to: int) -> Iterator[_Group]:
    """What is embedded and stored together. A group is always the same sentences, and so has the same vectors."""
    # Counting blocks first spares cutting a large library into sentences.
    small = sum(len(reading.blocks) for reading in scope.readings) <= 2 * whole_up_to
    if small and sum(len(statements(reading)) for reading in scope.readings) <= whole_up_to:
        yield from (_group(reading, statements(reading)) for reading in scope.readings if statements(reading))
        return
    room, seen = MOST_CHARACTERS_FROM_SEARCH, set()
    for span in found:
        reading, group, worded = _group(scope.reading(span), statements_in(scope.reading(span), span))
        # Copies of one text, as in an act and its consolidation, must not take all the room.
        if group and tuple(worded) not in seen:
            seen.add(tuple(worded))
            yield reading, group, worded
            if (room := room - sum(map(len, worded))) <= 0:
                return


def _group(reading: Reading, group: Sequence[Statement]) -> _Group:
    return reading, group, [wording(statement, glossary(reading)) for statement in group]


def _vectors(
    reading: Reading, wordings: list[str], models: LocalModels, derived: DerivedStore, model: str, progress: Progress
) -> Floats:
    key = f"ask:{digest([model, wordings])[:32]}"
    data = derived.get(reading.id, key)
    if data is None:
        stage = f"Preparing {reading.name} for questions"
        vectors = models.embed(wordings, model=model, kind="passage", progress=progress, stage=stage)
        data = vectors.astype(STORED_AS).tobytes()
        derived.put(reading.id, key, data)
    return np.frombuffer(data, STORED_AS).reshape(len(wordings), -1).astype(np.float32)
