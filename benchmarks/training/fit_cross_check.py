"""Fits the cross-check's weights, and prints what they do out of fold.

python -m benchmarks.training.fit_cross_check pairs --cache FOLDER      # before the judge is fitted
python -m benchmarks.training.fit_cross_check verdicts --cache FOLDER   # after it
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, StratifiedKFold, cross_val_predict

from benchmarks.training.bundles import labelled_candidates, listed
from benchmarks.training.cache import FolderStore, RememberingNli
from benchmarks.training.examples import HERE
from benchmarks.training.fit_judge import held_out_head
from workbench.crosscheck.checker import LEAST_RELATED
from workbench.crosscheck.compared import WEIGHTS, title_vector
from workbench.crosscheck.judging import opinions, verdict_signals
from workbench.judge import Opinion, Question
from workbench.models.linear import Linear
from workbench.models.local import LocalModels
from workbench.results.crosscheck import FindingKind
from workbench.settings.models import ModelSettings

# The bundles were written with far more look-alikes than documents really have.
NEITHER_WEIGHT = 0.55


def fit(
    name: str, rows: np.ndarray, labels: Sequence[str], signals: Sequence[str], groups: Sequence[str], c: float
) -> np.ndarray:
    """Writes the weights. Gives each row's chances out of fold, with the classes in alphabetical order."""
    counts = {"sample_weight": np.where(np.array(labels) == "neither", NEITHER_WEIGHT, 1)}
    model = LogisticRegression(C=c, max_iter=2000).fit(rows, labels, **counts)
    weights, biases = model.coef_, model.intercept_
    if len(weights) == 1:
        weights, biases = np.vstack([0 * weights, weights]), np.array([0, *biases])
    settings = ModelSettings()
    linear = Linear(
        classes=tuple(map(str, model.classes_)),
        signals=tuple(signals),
        weights=weights.astype(float).round(3).tolist(),
        biases=biases.astype(float).round(3).tolist(),
        fitted_on={"examples": len(rows), "embedder": settings.embedder},
    )
    (WEIGHTS / f"{name}.json").write_text(linear.model_dump_json() + "\n")
    folds = (
        list(GroupKFold(7).split(rows, groups=groups)) if groups else StratifiedKFold(5, shuffle=True, random_state=0)
    )
    return cross_val_predict(model, rows, labels, cv=folds, method="predict_proba", params=counts)


def fit_roles() -> None:
    titles = list(map(json.loads, (HERE / "titles.jsonl").read_bytes().splitlines()))
    models = LocalModels(ModelSettings())
    vectors = np.array([title_vector(each["title"], models) for each in titles])
    roles = np.array([each["role"] for each in titles])
    chances = fit("role", vectors, roles, (), (), c=3)
    print(f"Roles: {np.mean(np.unique(roles)[chances.argmax(1)] == roles):.2f} of {len(roles)} titles")


def fit_related(store: FolderStore) -> None:
    pairs = labelled_candidates(store)
    rows = np.array([list(each.candidate.signals.values()) for each in pairs], dtype=float)
    labels = ["related" if each.is_related else "unrelated" for each in pairs]
    read = fit("related", rows, labels, pairs[0].candidate.signals, [each.bundle for each in pairs], c=30)[:, 0]
    kinds = np.array([each.kind for each in pairs])
    for least in (0, LEAST_RELATED / 2, LEAST_RELATED, 2 * LEAST_RELATED):
        found = [
            f"{sum(kinds[read >= least] == kind)} of {listed(kind)} {kind}" for kind in ("contradiction", "support")
        ]
        print(f"From {least}: {sum(read >= least)} pairs, with {' and '.join(found)}")


def fit_verdicts(store: FolderStore, folder: Path) -> None:
    """Each bundle is read by a head that has not seen it, as a user's documents will be."""
    nli, heads = RememberingNli(LocalModels(ModelSettings()), store), cache(partial(held_out_head, folder))

    def opinion(bundle: str, clause: str, statement: str, question: Question) -> Opinion:
        return heads(bundle).opinion(nli.read(clause, statement), clause, statement, question)

    signals, pairs = [], []
    for pair in labelled_candidates(store):
        if pair.candidate.chance_related >= LEAST_RELATED and (
            read := opinions(pair.candidate, partial(opinion, pair.bundle))
        ):
            signals.append(verdict_signals(pair.candidate, *read))
            pairs.append(pair)
    rows = np.array([list(each.values()) for each in signals], dtype=float)
    kinds = np.array([each.kind if each.kind in list(FindingKind) else "neither" for each in pairs])
    chances = fit("verdict", rows, kinds, signals[0], [each.bundle for each in pairs], c=3)
    for kind, column in ((FindingKind.CONTRADICTION, 0), (FindingKind.SUPPORT, 2)):
        for least in (0.3, 0.4, 0.5, 0.6):
            called = [each.kind for each, chance in zip(pairs, chances[:, column], strict=True) if chance >= least]
            print(f"Called {kind} from {least}, with {listed(kind)} to find: {dict(Counter(called))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=["pairs", "verdicts"])
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    store = FolderStore(options.cache)
    if options.stage == "pairs":
        fit_roles()
        fit_related(store)
    else:
        fit_verdicts(store, options.cache)


if __name__ == "__main__":
    main()
