"""Fits the judge's head, and prints what it does out of fold.

python -m benchmarks.training.fit_judge --data ../shared/data --cache FOLDER
"""

import argparse
import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks.training.cache import FolderStore, RememberingNli
from benchmarks.training.lesson import Lesson
from benchmarks.training.lessons import lessons
from benchmarks.training.network import Sample, fit
from workbench.judge.head import FITTED, Head
from workbench.judge.opinion import Fault, Opinion, Question, Stance
from workbench.judge.quantity_comparison import Figures
from workbench.models.download import REVISIONS
from workbench.models.local import LocalModels
from workbench.settings.models import ModelSettings
from workbench.text.stems import stems

FOLDS = 4
SHARED = ("fitted_on", "centre", "spread", "calibration")
# What a question changes in the calibration is held this much closer to nothing than what all share.
OWN_SHARE = 0.5


def held_out_head(folder: Path, group: str) -> Head:
    """The one network that was fitted without this document or bundle."""
    return _fitted_networks()[json.loads((folder / "folds.json").read_bytes()).get(group, 0)]


@cache
def _fitted_networks() -> list[Head]:
    return [_one_network(np.load(FITTED), fold) for fold in range(FOLDS)]


def fit_all(taught: Sequence[Lesson], nli: RememberingNli, folder: Path) -> None:
    splits = GroupKFold(FOLDS).split(taught, groups=[each.group for each in taught])
    folds = {taught[at].group: fold for fold, (_, held_out) in enumerate(splits) for at in held_out}
    (folder / "folds.json").write_text(json.dumps(folds))
    samples = [Sample.of(each, nli.read(each.premise, each.statement)) for each in taught]
    record = {"nli": nli.name, "revision": REVISIONS[nli.name], "numbers": "int8", "examples": len(taught)}
    weights = {name: each.astype(np.float16) for name, each in fit(samples, [folds[t.group] for t in taught]).items()}
    weights["fitted_on"] = np.array(json.dumps(record))
    heads = [_one_network(weights, fold) for fold in range(FOLDS)]
    scores = [
        heads[folds[each.group]].scores(nli.read(each.premise, each.statement), sample.known.numpy(), each.question)
        for each, sample in zip(taught, samples, strict=True)
    ]
    weights["calibration"] = calibration(taught, np.array([each.signals for each in scores]))
    np.savez_compressed(FITTED, allow_pickle=False, **weights)
    heads = [_one_network(weights, fold) for fold in range(FOLDS)]
    for style in ("claim", "rule"):
        twins = [each for each in taught if each.style == style and each.twin]
        read = ((t, heads[folds[t.group]], nli.read(t.premise, t.statement)) for t in twins)
        report({t: head.opinion(encoding, t.premise, t.statement, t.question) for t, head, encoding in read}, nli)


def calibration(taught: Sequence[Lesson], signals: np.ndarray) -> np.ndarray:
    """For each question, weights from the signals to the stances."""
    asked = [OWN_SHARE * signals * np.array([[each.question is question] for each in taught]) for question in Question]
    stances = [list(Stance).index(each.stance) for each in taught]
    model = LogisticRegression(C=3, fit_intercept=False, max_iter=2000)
    model.fit(np.hstack([signals, *asked]), stances, sample_weight=[each.weight for each in taught])
    shared, *own = np.split(model.coef_.T, 1 + len(Question))
    return np.array([shared + OWN_SHARE * each for each in own], dtype=np.float32)


def _one_network(weights: Mapping[str, np.ndarray], fold: int) -> Head:
    return Head({name: weights[name] if name in SHARED else weights[name][fold : fold + 1] for name in weights})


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
    pointed = [_share_a_word(opinions[each].stated, each.against) for each in faulty if each.against]
    print(f"  the clause's marked words touch the labelled ones: {np.mean(pointed):.2f}")
    some = [each for each in twins if each.fault in (None, Fault.CONDITION)]
    fair = roc_auc_score([each.fault is None for each in some], [opinions[each].supports for each in some])
    print(f"  true against a dropped condition: AUC {fair:.3f}")
    vetoed = np.array([bool(Figures.of(each.statement, each.premise).rivals) for each in twins])
    print(f"  a veto on another figure would be right {sum(vetoed & ~true)} times in {sum(vetoed)}")


def _share_a_word(one: str, other: str) -> bool:
    return not set(stems(one)).isdisjoint(stems(other))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    store = FolderStore(options.cache)
    nli = RememberingNli(LocalModels(ModelSettings()), store)
    fit_all(list(lessons(options.data, store)), nli, options.cache)


if __name__ == "__main__":
    main()
