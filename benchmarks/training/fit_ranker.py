"""Fits the finder's weights, and prints how often the right clause comes first, out of fold.

python -m benchmarks.training.fit_ranker --data ../shared/data --cache FOLDER
"""

import argparse
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax
from sklearn.model_selection import GroupKFold

from benchmarks.training.cache import FolderStore
from benchmarks.training.examples import Twins, examples, places, reading_of
from workbench.evidence import Finder, Scope
from workbench.evidence.finder import RERANKED
from workbench.evidence.ranker import FITTED, Ranker
from workbench.models.local import LocalModels
from workbench.settings.models import ModelSettings

# The second stage has two weights, and its model is slow.
RERANKED_STATEMENTS = 300
PENALTY = 0.02

Case = tuple[np.ndarray, np.ndarray]
"""The signals of a statement's candidates, and which of them are right."""


def scopes(data: Path, store: FolderStore) -> Callable[[str], Scope]:
    finder = Finder(LocalModels(ModelSettings()), store)
    return cache(lambda document: finder.scope([reading_of(data, document)]))


def deciding_rows(twins: Twins, scope: Scope, data: Path) -> list[list[int]]:
    """For each of the example's quotes, the clauses that hold it."""
    text, clauses = reading_of(data, twins.document).text, scope.index.parts[0].units
    return [
        [row for row, clause in enumerate(clauses) if clause.span and any(map(clause.span.overlaps, found))]
        for found in (places(quote, text) for quote in twins.quotes)
    ]


def fit(cases: Sequence[Case]) -> np.ndarray:
    """The weights under which the right clauses together are likeliest."""
    cases = [(signals, right) for signals, right in cases if right.any()]
    signals = np.zeros((len(cases), max(len(right) for _, right in cases), cases[0][0].shape[1]))
    listed, correct = np.full((2, *signals.shape[:2]), -np.inf)
    for at, (found, right) in enumerate(cases):
        signals[at, : len(right)], listed[at, : len(right)], correct[at, np.flatnonzero(right)] = found, 0, 0

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = signals @ weights
        total = (logsumexp(scores + listed, 1) - logsumexp(scores + correct, 1)).sum() + PENALTY * weights @ weights
        shares = softmax(scores + listed, 1) - softmax(scores + correct, 1)
        return total, np.einsum("cr,crs->s", shares, signals) + 2 * PENALTY * weights

    return np.asarray(minimize(loss, np.zeros(signals.shape[2]), jac=True, method="BFGS").x)


def report(name: str, cases: Sequence[Case], groups: Sequence[str]) -> None:
    ranked = []
    for training, held_out in GroupKFold(3).split(cases, groups=groups):
        weights = fit([cases[at] for at in training])
        ranked += [cases[at][1][np.argsort(-cases[at][0] @ weights)] for at in held_out]
    shares = ", ".join(f"{np.mean([right[:n].any() for right in ranked]):.3f} in {n}" for n in (1, 2, 3, RERANKED))
    print(f"{name}: {shares}, of {len(cases)} statements")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    scope_of = scopes(options.data, FolderStore(options.cache))
    written = [twins for twins in examples(options.data) if twins.document]
    lists, cases, groups = [], [], [twins.group for twins in written]
    for number, twins in enumerate(written):
        scope = scope_of(twins.document)
        lists.append(listed := scope.shortlist(twins.false if number % 2 else twins.true))
        right = [row for rows in deciding_rows(twins, scope, options.data) for row in rows]
        cases.append((np.column_stack(list(listed.signals.values())).astype(float), np.isin(listed.rows, right)))
    report("By signals", cases, groups)
    first, second_cases = fit(cases), []
    sample = np.random.default_rng(0).permutation(len(cases))[:RERANKED_STATEMENTS]
    for at in sample:
        best = np.argsort(-(scores := cases[at][0] @ first))[:RERANKED]
        logits = scope_of(written[at].document).reranked(lists[at].query, lists[at].rows[best].tolist())
        second_cases.append((np.column_stack([scores[best], logits]), cases[at][1][best]))
    report(
        "The sample, by signals", [(both[:, :1], right) for both, right in second_cases], [groups[at] for at in sample]
    )
    report("The sample, with the reranker", second_cases, [groups[at] for at in sample])
    settings = ModelSettings()
    ranker = Ranker(
        first=dict(zip(lists[0].signals, first.round(3).tolist(), strict=True)),
        second=dict(zip(("first", "reranker"), fit(second_cases).round(3).tolist(), strict=True)),
        fitted_on={"statements": len(cases), "embedder": settings.embedder, "reranker": settings.reranker},
    )
    FITTED.write_text(ranker.model_dump_json(indent=2) + "\n")


if __name__ == "__main__":
    main()
