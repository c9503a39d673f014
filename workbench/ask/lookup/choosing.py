"""Which of the nearest sentences answers the question, if any does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

import numpy as np

from workbench.ask.lookup.answerability import chance, signals
from workbench.ask.lookup.expectation import needs_many_rows
from workbench.ask.lookup.nearest import Candidate
from workbench.ask.lookup.rivals import rivals
from workbench.ask.scope import Scope
from workbench.models.local import LocalModels
from workbench.models.reader import Reply, read
from workbench.progress import Progress, silent
from workbench.text.stems import stems

# About 450 tokens: the reader was trained on 512, and its cost grows faster than their number.
MOST_CHARACTERS = 1800
# Even of a contract's long sentences.
FEWEST_READ = 5
# The reader looks at a sentence to rule it out, too. One that holds its answer's words counts this many times.
HOLDS_THE_WORDS = 2.0
# With less than this part of the answer's share, a sentence is on another matter, whatever figure it has.
CONTENDS = 0.125
NOT_WORKED_OUT = (
    "The question seems to need a calculation over a table's rows, and code could not tell which. "
    "Name the column and the rows as the table does."
)


@dataclass(frozen=True)
class Weighed:
    candidate: Candidate
    share: float
    """Of the belief that one of the sentences read is the answer."""


@dataclass(frozen=True)
class Choice:
    weighed: tuple[Weighed, ...] = ()
    """The likeliest first."""
    signals: Mapping[str, float] = field(default_factory=dict)
    confidence: float = 0.0
    answered: bool = False
    rivals: tuple[Candidate, ...] = ()
    advice: str = ""
    """Why it declined, where the reviewer can do something about that."""


def choose(
    question: str,
    candidates: Sequence[Candidate],
    scope: Scope,
    models: LocalModels,
    least_confidence: float,
    progress: Progress = silent,
) -> Choice:
    """Raises `ModelUnavailableError`."""
    listed = shown(candidates)
    if not listed:
        return Choice()
    reply = read(models, question, [each.wording for each in listed], progress)
    weighed = pointed_to(listed, reply)
    best = weighed[0].candidate
    found = signals(reply, candidates)
    choice = Choice(weighed, found, chance(found))
    if needs_many_rows(question, best.statement):
        return replace(choice, confidence=0.0, advice=NOT_WORKED_OUT)
    if choice.confidence < least_confidence:
        return choice
    others = [each.candidate for each in weighed[1:] if each.share >= CONTENDS * weighed[0].share]
    return replace(choice, answered=True, rivals=rivals(question, best, reply.words, others, scope, models))


def shown(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The nearest first, but sentences that follow one another stay in their order, since "it" looks back."""
    fitting = sum(total <= MOST_CHARACTERS for total in accumulate(len(each.wording) for each in candidates))
    runs: list[list[Candidate]] = []
    for each in sorted(candidates[: max(fitting, FEWEST_READ)], key=lambda each: each.position):
        if runs and runs[-1][-1].position + 1 == each.position:
            runs[-1].append(each)
        else:
            runs.append([each])
    return [each for run in sorted(runs, key=lambda run: -max(each.nearness for each in run)) for each in run]


def pointed_to(listed: Sequence[Candidate], reply: Reply) -> tuple[Weighed, ...]:
    words = stems(reply.words)
    whole = set(words[:-1] if len(words) > 2 else words)  # The last of several may be cut short.
    holding = np.array([bool(whole) and whole <= set(stems(each.wording)) for each in listed])
    shares = np.array(reply.attention) * np.where(holding, HOLDS_THE_WORDS, 1)
    return tuple(Weighed(listed[at], float(shares[at] / shares.sum())) for at in np.argsort(-shares, kind="stable"))
