"""Fits the judge's head, and prints what it does out of fold.

python -m benchmarks.training.fit_judge --data ../shared/data --cache FOLDER
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks.training.cache import FolderStore, RememberingNli
from benchmarks.training.lessons import Lesson, lessons
from benchmarks.training.network import Sample, fit
from workbench.judge.figures import Figures
from workbench.judge.head import FITTED, Head
from workbench.judge.opinion import Fault, Opinion, Stance
from workbench.models.download import find
from workbench.models.local import LocalModels
from workbench.settings.models import ModelSettings

FOLDS = 3
NETWORKS = 4


def held_out_head(cache: Path, group: str) -> Head:
    """One that was fitted without this document or bundle."""
    return Head(np.load(cache / f"head-{json.loads((cache / 'folds.json').read_bytes())[group]}.npz"))


def fit_all(taught: Sequence[Lesson], nli: RememberingNli, cache: Path) -> None:
    samples = [Sample.of(each, nli.read(each.premise, each.statement)) for each in taught]
    folder = find(nli.name)
    record = {"nli": nli.name, "revision": folder.name if folder else "", "numbers": "int8", "examples": len(taught)}

    def keep(file: Path, weights: dict[str, np.ndarray]) -> Head:
        halved = {name: array.astype(np.float16) for name, array in weights.items()}
        np.savez_compressed(file, allow_pickle=False, fitted_on=json.dumps(record), **halved)
        return Head(np.load(file))

    keep(FITTED, fit(samples, NETWORKS))
    opinions, folds = {}, {}
    for fold, (training, held_out) in enumerate(
        GroupKFold(FOLDS).split(taught, groups=[each.group for each in taught])
    ):
        head = keep(cache / f"head-{fold}.npz", fit([samples[at] for at in training], 1))
        for each in (taught[at] for at in held_out):
            opinions[each] = head.opinion(
                nli.read(each.premise, each.statement), each.premise, each.statement, each.question
            )
            folds[each.group] = fold
    (cache / "folds.json").write_text(json.dumps(folds))
    for style in ("claim", "rule"):
        report({each: said for each, said in opinions.items() if each.style == style and each.twin}, nli)


def report(opinions: dict[Lesson, Opinion], nli: RememberingNli) -> None:
    twins = list(opinions)
    true = np.array([each.stance is Stance.SUPPORTS for each in twins])
    words = TfidfVectorizer(ngram_range=(1, 2)).fit_transform([each.statement for each in twins])
    folds = list(GroupKFold(FOLDS).split(twins, groups=[each.group for each in twins]))
    scores = {
        "the head": [said.supports for said in opinions.values()],
        "the stock model": [nli.read(each.premise, each.statement).inference.entailment for each in twins],
        "the wording alone": cross_val_predict(LogisticRegression(), words, true, cv=folds, method="decision_function"),
    }
    print(f"{len(twins)} twins of the style “{twins[0].style}”")
    for name, score in scores.items():
        passed, confirmed, _ = roc_curve(true, score)
        best = confirmed[passed <= 0.1].max()
        print(f"  {name}: AUC {roc_auc_score(true, score):.3f}; {best:.2f} confirmed when 10% of faults pass")
    faulty = [each for each in twins if each.fault]
    print(f"  the kind of fault: {np.mean([opinions[each].faults[0][0] is each.fault for each in faulty]):.2f}")
    some = [each for each in twins if each.fault in (None, Fault.CONDITION)]
    fair = roc_auc_score([each.fault is None for each in some], [opinions[each].supports for each in some])
    print(f"  true against a dropped condition: AUC {fair:.3f}")
    vetoed = np.array([bool(Figures.of(each.statement, each.premise).rivals) for each in twins])
    print(f"  a veto on another figure would be right {sum(vetoed & ~true)} times in {sum(vetoed)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    store = FolderStore(options.cache)
    fit_all(list(lessons(options.data, store)), RememberingNli(LocalModels(ModelSettings()), store), options.cache)


if __name__ == "__main__":
    main()
