"""Fits the cross-check's weights, and prints what they do out of fold.

python -m benchmarks.training.fit_cross_check pairs --data DATA --cache FOLDER      # before the judge is fitted
python -m benchmarks.training.fit_cross_check verdicts --data DATA --cache FOLDER   # after it
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from itertools import compress
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, StratifiedKFold, cross_val_predict

from benchmarks.training.bundles import Labelled, labelled_candidates, labelled_twins
from benchmarks.training.cache import FolderStore, RememberingNli
from benchmarks.training.examples import HERE
from benchmarks.training.fit_judge import held_out_head
from workbench.crosscheck.checker import LEAST_RELATED
from workbench.crosscheck.compared import WEIGHTS, title_vector
from workbench.crosscheck.judging import READ_BACK_FROM, judge_inputs, verdict_signals
from workbench.judge import Opinion, Question
from workbench.models.linear import Linear
from workbench.models.local import LocalModels
from workbench.results.crosscheck import FindingKind
from workbench.settings.models import ModelSettings

# The bundles were written with far more look-alikes than documents really have.
NEITHER_WEIGHT = 0.55
# In the twins' documents nearly every sentence has a partner, so they only correct the bundles.
TWIN_WEIGHTS = {"related": 0.1, "verdict": 0.3}


def fit(
    name: str, rows: np.ndarray, labels: Sequence[str], signals: Sequence[str], pairs: Sequence[Labelled], c: float
) -> np.ndarray:
    """Writes the weights. Gives each row's chances out of fold, with the classes in alphabetical order."""
    groups, shares = [each.bundle for each in pairs], [TWIN_WEIGHTS[name] if each.is_twin else 1 for each in pairs]
    counts = {"sample_weight": np.where(np.array(labels) == "neither", NEITHER_WEIGHT, 1) * (shares or 1)}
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
        fitted_on={"examples": len(rows), "embedder": settings.question_embedder if pairs else settings.embedder},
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


def fit_related(pairs: Sequence[Labelled]) -> None:
    signals = [each.candidate.nearness | each.candidate.signals for each in pairs]
    rows = np.array([list(each.values()) for each in signals], dtype=float)
    labels = ["related" if each.is_related else "unrelated" for each in pairs]
    read = fit("related", rows, labels, signals[0], pairs, c=30)[:, 0]
    for least in (0, LEAST_RELATED / 2, LEAST_RELATED, 2 * LEAST_RELATED):
        report(f"Read from {least}", pairs, read >= least)


def fit_verdicts(labelled: Sequence[Labelled], store: FolderStore) -> None:
    """Each bundle is read by a head that has not seen it, as a user's documents will be."""
    nli, heads = RememberingNli(LocalModels(ModelSettings()), store), cache(partial(held_out_head, store.folder))

    def opinion(bundle: str, clause: str, statement: str, question: Question) -> Opinion:
        return heads(bundle).opinion(nli.read(clause, statement), clause, statement, question)

    signals, pairs = [], []
    for pair in labelled:
        if pair.candidate.chance_related < LEAST_RELATED:
            continue
        (forward, back), held_out = judge_inputs(pair.candidate), partial(opinion, pair.bundle)
        if 1 - (first := forward.read(held_out)).unrelated >= READ_BACK_FROM:
            signals.append(verdict_signals(pair.candidate, first, back.read(held_out)))
            pairs.append(pair)
    rows = np.array([list(each.values()) for each in signals], dtype=float)
    kinds = np.array([each.kind if each.kind in list(FindingKind) else "neither" for each in pairs])
    chances = fit("verdict", rows, kinds, signals[0], pairs, c=1)
    for kind, column in ((FindingKind.CONTRADICTION, 0), (FindingKind.SUPPORT, 2)):
        for least in (0.3, 0.4, 0.5, 0.6):
            report(f"Called {kind} from {least}", pairs, chances[:, column] >= least)


def report(title: str, pairs: Sequence[Labelled], chosen: np.ndarray) -> None:
    for source, is_twin in (("bundles", False), ("twins", True)):
        kinds = Counter(each.kind for each in compress(pairs, chosen) if each.is_twin is is_twin)
        print(f"{title}, in the {source}: {dict(kinds.most_common())}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=["pairs", "verdicts"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    store = FolderStore(options.cache)
    labelled = [*labelled_candidates(store), *labelled_twins(options.data, store)]
    if options.stage == "pairs":
        fit_roles()
        fit_related(labelled)
    else:
        fit_verdicts(labelled, store)


if __name__ == "__main__":
    main()
