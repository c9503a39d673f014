"""Whether the sentences that were read answer the question, or only come near it."""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from workbench.ask.lookup.expectation import Wanted, wanted_by
from workbench.models.reader import Reply

# Written by benchmarks/ask.py.
WEIGHTS = Path(__file__).with_name("weights.json")
# Odds of more than 50 to 1 say no more: the reader is simply sure.
SUREST = 4.0
# About the middle of the nearness that a question's nearest sentence has.
USUAL_NEARNESS = 0.55


def signals(question: str, reply: Reply, share: float, nearness: float) -> dict[str, float]:
    """`share` is how plainly the reader points to one sentence, and `nearness` that of the nearest.

    A sentence on the very subject often lacks the name or figure asked for, so nearness counts only where the question
    wants an account, on which the reader, taught short answers, is too quick to decline.
    """
    odds = reply.decline - math.log(max(-math.expm1(reply.decline), 1e-9))
    is_open = wanted_by(question) in (Wanted.ACCOUNT, Wanted.THING)
    return {
        "decline": max(-SUREST, min(odds, SUREST)),
        "share": share,
        "nearness_if_open": nearness - USUAL_NEARNESS if is_open else 0.0,
    }


def chance(found: Mapping[str, float]) -> float:
    """As if answerable and unanswerable questions were equally common."""
    weights = _weights()
    return 1 / (1 + math.exp(-weights["bias"] - sum(weights[name] * value for name, value in found.items())))


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8")))
