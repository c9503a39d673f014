"""Whether the sentences that were read answer the question, or only come near it."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

from workbench.ask.lookup.nearest import NEAREST, Candidate
from workbench.models.reader import Reply

# Written by benchmarks/ask.py.
WEIGHTS = Path(__file__).with_name("weights.json")
# Odds of more than 50 to 1 say no more: the reader is simply sure.
SUREST = 4.0
# The weights are fitted on hardly any shorter text.
FEWEST_SENTENCES = 5
# About the mean cosine of the sentences nearest to a question.
USUAL_COSINE = 0.35


def signals(reply: Reply, candidates: Sequence[Candidate]) -> dict[str, float]:
    odds = reply.decline - math.log(max(-math.expm1(reply.decline), 1e-9))
    return {
        "decline": max(-SUREST, min(odds, SUREST)),
        "scatter": _scatter(reply.attention),
        "on_subject": _on_subject(candidates),
    }


def _scatter(attention: Sequence[float]) -> float:
    """The entropy of the reader's attention, which wanders where no sentence answers.

    Over a sentence or two it cannot wander, and that must not pass for being sure.
    """
    entropy = -sum(share * math.log(share) for share in attention if share)
    return entropy + math.log(max(1, FEWEST_SENTENCES / len(attention)))


def _on_subject(candidates: Sequence[Candidate]) -> float:
    """Whether the text as a whole is about the question: in one that is not, the reader seizes on a stray name.

    The nearest few of hundreds are near whatever is asked, so they count by their part of all that were compared.
    """
    return (fmean(each.cosine for each in candidates) - USUAL_COSINE) * min(1, NEAREST / candidates[0].among)


def chance(found: Mapping[str, float]) -> float:
    """As if answerable and unanswerable questions were equally common."""
    weights = _weights()
    return 1 / (1 + math.exp(-weights["bias"] - sum(weights[name] * value for name, value in found.items())))


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8")))
