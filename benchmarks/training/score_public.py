"""Scores the public sets out of fold: each claim is judged by the one network that was fitted without it.

python -m benchmarks.training.score_public --data ../shared/data --cache FOLDER    # after fit_judge
"""

import argparse
from collections import Counter
from functools import cache, partial
from pathlib import Path

import numpy as np
from sklearn.metrics import balanced_accuracy_score, f1_score

from benchmarks.training.cache import FolderStore, RememberingNli
from benchmarks.training.fit_judge import held_out_head
from benchmarks.training.public import SETS, public_cases, rankings
from workbench.evidence import Excerpt
from workbench.judge.decision import LIKELY_FROM, Decision, decision_on
from workbench.judge.opinion import Opinion, Question, Stance
from workbench.models.local import LocalModels
from workbench.results.verification import Label
from workbench.settings.models import ModelSettings

_LABELS = {Stance.SUPPORTS: Label.SUPPORTED, Stance.CONTRADICTS: Label.REFUTED}


def decisions(data: Path, folder: Path) -> dict[str, list[tuple[Label, Decision]]]:
    store = FolderStore(folder)
    nli, ranking_of = RememberingNli(LocalModels(ModelSettings()), store), rankings(store)
    heads = cache(partial(held_out_head, folder))

    def opinion(group: str, excerpt: Excerpt) -> Opinion:
        texts = excerpt.text, excerpt.statement
        return heads(group).opinion(nli.read(*texts), *texts, Question.STATED)

    decided: dict[str, list[tuple[Label, Decision]]] = {source: [] for source in SETS}
    for case in public_cases(data):
        decision = decision_on(ranking_of(case), partial(opinion, case.group), Question.STATED)
        decided[case.source].append((_LABELS.get(case.stance, Label.NEI), decision))
    return decided


def report(source: str, decided: list[tuple[Label, Decision]]) -> None:
    wanted, got = (np.array(each) for each in zip(*((label, each.label) for label, each in decided), strict=True))
    true, called = wanted == Label.SUPPORTED, got == Label.SUPPORTED
    likely = called & np.array([each.confidence >= LIKELY_FROM for _, each in decided])
    print(f"{source}: {len(decided)} claims, {dict(Counter(wanted.tolist()))}")
    print(f"  balanced accuracy {balanced_accuracy_score(true, called):.3f}")
    print(f"  macro F1 {f1_score(wanted, got, labels=np.unique(wanted), average='macro'):.3f}")
    print(f"  refuted called supported: {sum(called & (wanted == Label.REFUTED))}")
    for name, chosen in (("likely", likely), ("possibly", called & ~likely)):
        print(f"  {name} supported: {sum(chosen & ~true)} wrong of {sum(chosen)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    for source, decided in decisions(options.data, options.cache).items():
        report(source, decided)


if __name__ == "__main__":
    main()
