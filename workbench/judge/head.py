"""The fitted part of the judge, which reads the NLI model's hidden states.

Each of the statement's tokens gets a score for being wrong, and each of the clause's for standing against it. A last
step, fitted on what the networks said of examples that they had not seen, weighs their verdict against the figures
that code compared. `benchmarks/training/fit_judge.py` fits it.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from workbench.claims import Assertion
from workbench.judge.opinion import Fault, Opinion, Question
from workbench.judge.quantity_comparison import Figures
from workbench.models.linear import softmax
from workbench.models.nli import Encoding
from workbench.models.transformer import Floats
from workbench.text.stems import stop_words

FITTED = Path(__file__).with_name("head.npz")
# A word joins the marked ones when its score is within this of the best word's.
MARKED_WITHIN = 2.5
STOCK_SPREAD = 4
FEWEST_MARKED_WORDS, MOST_MARKED_WORDS = 3, 12


class Scores(NamedTuple):
    signals: Floats
    """All that the verdict is calibrated on, the networks' own scores for each stance first."""
    faults: Floats
    wrong: Floats
    """For each of the statement's tokens."""
    against: Floats
    """For each of the clause's."""


class Head:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        """Several small networks, whose weights are stacked and whose scores are averaged."""
        self.fitted_on: dict[str, str | int] = json.loads(str(weights["fitted_on"]))
        self.model = str(self.fitted_on["nli"])
        self.digest = hashlib.sha256(weights["stance"].tobytes()).hexdigest()
        """Tells one fit from another, for opinions that are kept."""
        self._weights = {name: weights[name].astype(np.float32) for name in weights if name != "fitted_on"}

    def opinion(self, encoding: Encoding, clause: str, statement: str, question: Question) -> Opinion:
        said, source = encoding.sides == 1, encoding.sides == 0
        if not (said.any() and source.any()):
            return Opinion(0, 0, 0, 1)
        scores = self.scores(encoding, code_signals(clause, statement), question)
        calibration = self._weights["calibration"][list(Question).index(question)]
        supports, contradicts, leaves_open, unrelated = softmax(scores.signals @ calibration).tolist()
        faults = sorted(zip(Fault, softmax(scores.faults).tolist(), strict=True), key=lambda each: -each[1])
        return Opinion(
            supports,
            contradicts,
            leaves_open,
            unrelated,
            faults=tuple(faults),
            claimed=_marked(statement, encoding.offsets[said], scores.wrong),
            stated=_marked(clause, encoding.offsets[source], scores.against),
        )

    def scores(self, encoding: Encoding, by_code: Floats, question: Question) -> Scores:
        weights = self._weights
        states = (token_states(encoding) - weights["centre"]) / weights["spread"]
        wrong, said = self._pooled("said", states[encoding.sides == 1])
        against, source = self._pooled("source", states[encoding.sides == 0, : encoding.states.shape[-1]])
        first = np.maximum(states[:1] @ weights["first"] + weights["first_bias"], 0)[:, 0]
        pooled = np.hstack([said, source, first, np.tile(by_code, (len(first), 1))])[:, None]
        stances = (pooled @ weights["stance"][:, list(Question).index(question)]).mean(0)[0]
        stock = (encoding.logits - encoding.logits.mean()) / STOCK_SPREAD
        return Scores(
            signals=np.concatenate([stances - stances.mean(), stock, by_code]),
            faults=(pooled @ weights["fault"]).mean(0)[0],
            wrong=wrong,
            against=against,
        )

    def _pooled(self, side: str, states: Floats) -> tuple[Floats, Floats]:
        """Each token's score, and for each network the worst tokens, the mean token and the worst score."""
        weights = self._weights
        tokens = np.maximum(states @ weights[side] + weights[f"{side}_bias"], 0)
        scores = (tokens @ weights[f"{side}_score"] + weights[f"{side}_score_bias"])[..., 0]
        worst = (softmax(scores)[..., None] * tokens).sum(1)
        return scores.mean(0), np.hstack([worst, tokens.mean(1), scores.max(1, keepdims=True)])


@cache
def fitted_head() -> Head:
    return Head(np.load(FITTED))


def stock_opinion(encoding: Encoding) -> Opinion:
    entailment, neutral, contradiction = encoding.inference
    return Opinion(entailment, contradiction, 0, neutral)


def token_states(encoding: Encoding) -> Floats:
    """A row for each token, with its states in two layers. Of the clause, only the lower one is read."""
    return np.hstack(list(encoding.states[-2:])).astype(np.float32)


def statement_state(encoding: Encoding) -> Floats:
    """For probes. The statement's tokens tell better than the first token whether each of its parts is borne out."""
    state: Floats = encoding.states[0, encoding.sides == 1].mean(0, dtype=np.float32)
    return state


def code_signals(clause: str, statement: str) -> Floats:
    """A constant, and what code made of the figures and of the conditions."""
    claimed, stated = Assertion(text=statement), Assertion(text=clause)
    limited = [bool(each.conditions or each.exceptions) for each in (claimed, stated)]
    figures = Figures.between(claimed.limits, stated.limits).signals
    return np.array([1, *figures, limited[0], limited[1] and not limited[0]], dtype=np.float32)


def _marked(text: str, offsets: np.ndarray, scores: Floats) -> str:
    """The phrase around the word with the highest score. It stops at a comma, and ends on no small word."""
    words = list(re.finditer(r"\S+", text))
    owners = np.minimum(np.searchsorted([word.end() for word in words], offsets[:, 1]), len(words) - 1)
    by_word = np.full(len(words), scores.min())
    np.maximum.at(by_word, owners, scores)
    best, gains = int(by_word.argmax()), np.maximum(by_word - by_word.max() + MARKED_WITHIN, -MARKED_WITHIN / 2)
    small, stops = stop_words("en"), [word[0][-1] in ",;:." for word in words]

    def worth(run: tuple[int, int]) -> tuple[bool, bool, float]:
        first, last = run
        whole = not any(stops[first:last]) and (stops[last] or words[last][0].lower() not in small)
        return whole, last - first + 1 >= FEWEST_MARKED_WORDS, gains[first : last + 1].sum()

    firsts = range(max(0, best - MOST_MARKED_WORDS // 2), best + 1)
    first, last = max(((a, b) for a in firsts for b in range(best, min(len(words), a + MOST_MARKED_WORDS))), key=worth)
    return text[words[first].start() : words[last].end()].strip(',;:.“”"')
