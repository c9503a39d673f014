"""Which of the nearest sentences answers the question, if any does."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.ask.lookup.nearest import Candidate
from workbench.models.local import LocalModels
from workbench.models.reader import read
from workbench.progress import Progress
from workbench.settings.ask import AskSettings

READ = 8


@dataclass(frozen=True)
class Weighed:
    candidate: Candidate
    share: float
    """Of the belief that one of the sentences read is the answer."""
    words: str
    """The words in it that answer."""
    stands_alone: bool
    """It would be given as the answer if it were the only one."""


@dataclass(frozen=True)
class Choice:
    weighed: tuple[Weighed, ...] = ()
    """The likeliest first."""
    confidence: float = 0.0
    answered: bool = False


def choose(
    question: str, candidates: Sequence[Candidate], models: LocalModels, settings: AskSettings, progress: Progress
) -> Choice:
    candidates = candidates[:READ]
    if not candidates:
        return Choice()
    wordings = [candidate.wording for candidate in candidates]
    logits = models.transformer(settings.selector, progress=progress).logits([(question, w) for w in wordings])[:, -1]
    extracts = read(models, question, wordings, progress)
    scores = logits / 2 + np.array([10 * c.cosine + e.margin / 8 for c, e in zip(candidates, extracts, strict=True)])
    shares = np.exp(scores - scores.max())
    shares /= shares.sum()
    weighed = [
        Weighed(candidates[i], float(shares[i]), extracts[i].place.slice(wordings[i]), logits[i] > 0)
        for i in np.argsort(-shares)
    ]
    return Choice(tuple(weighed), float(1 / (1 + np.exp(-logits.max()))), bool(logits.max() > -2))
