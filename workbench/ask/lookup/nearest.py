"""The sentences and rows that are nearest in meaning to a question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.ask.scope import Scope, statements_in
from workbench.claims.extraction import Glossary, Statement, StatementKind, glossary, statements
from workbench.claims.extraction.terms import FIRST_PERSON, SECOND_PERSON
from workbench.documents import DerivedStore, Reading, Span
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats
from workbench.progress import Progress
from workbench.search.vectors import STORED_AS
from workbench.settings.ask import AskSettings
from workbench.text.hashing import digest

# From search's passages, so that a question costs the same however large the scope is.
MOST_FROM_SEARCH = 80
NEAREST = 24

_NUMBERING = re.compile(r"^[\d.]+\s+")


@dataclass(frozen=True)
class Candidate:
    statement: Statement
    wording: str
    """As the models read it: after its heading, and with a party's name beside its alias. Never evidence."""
    cosine: float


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
    vectors = []
    for reading, group in _groups(scope, found, 0 if only_found else settings.whole_scope_statements):
        worded = [wording(statement, glossary(reading)) for statement in group]
        vectors.append(_vectors(reading, worded, models, derived, settings.embedder, progress))
        listed += group
        wordings += worded
    if not listed:
        return []
    models.embed([], model=settings.embedder, progress=progress)
    cosines = np.concatenate(vectors) @ models.embed([question], model=settings.embedder)[0]
    best: dict[str, Candidate] = {}
    for row in np.argsort(-cosines, kind="stable"):
        if len(best) < NEAREST and listed[row].kind is not StatementKind.LEAD_IN and scope.admits(listed[row].span):
            best.setdefault(listed[row].id, Candidate(listed[row], wordings[row], float(cosines[row])))
    return list(best.values())


def wording(statement: Statement, names: Glossary) -> str:
    """A reviewer asks about "Nimbrel" where the contract says "the Supplier", so it gets both."""
    text, pieces, done = statement.text, [], 0
    for mention in names.mentions(text):
        short = mention.entity.name.split()[0]
        pronoun = mention.slice(text).lower() in (*FIRST_PERSON, *SECOND_PERSON)
        if not pronoun and short not in text and f" ({short})" not in pieces:
            pieces += [text[done : mention.end], f" ({short})"]
            done = mention.end
    heading = _NUMBERING.sub("", statement.heading)
    return "".join([f"{heading}: " if heading else "", *pieces, text[done:]])


def _groups(scope: Scope, found: Sequence[Span], whole_up_to: int) -> Iterator[tuple[Reading, Sequence[Statement]]]:
    """What is embedded and stored together. A group is always the same sentences, and so has the same vectors."""
    # Counting blocks first spares cutting a large library into sentences.
    small = sum(len(reading.blocks) for reading in scope.readings) <= 2 * whole_up_to
    if small and sum(len(statements(reading)) for reading in scope.readings) <= whole_up_to:
        yield from ((reading, statements(reading)) for reading in scope.readings if statements(reading))
        return
    room = MOST_FROM_SEARCH
    for span in found:
        if room > 0 and (group := statements_in(scope.reading(span), span)[:MOST_FROM_SEARCH]):
            room -= len(group)
            yield scope.reading(span), group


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
