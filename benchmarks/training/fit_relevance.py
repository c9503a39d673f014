"""Fits how a checklist weighs its finder against the judge, on opinions from networks that never saw the contract.

python -m benchmarks.training.fit_relevance --data ../shared/data --cache FOLDER    # after fit_judge
"""

import argparse
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.training.cache import FolderStore, RememberingNli
from benchmarks.training.fit_clause_types import Case, Request, fit
from benchmarks.training.fit_judge import held_out_head
from benchmarks.training.requirements import findings
from workbench.checklists import relevance
from workbench.evidence import Excerpt
from workbench.evidence.topics import TopicRanking
from workbench.judge.decision import JudgedExcerpt, decide, judge_until_settled
from workbench.judge.opinion import Opinion, Question
from workbench.models.linear import Linear
from workbench.models.local import LocalModels
from workbench.settings.models import ModelSettings


def are_right(request: Request, found: TopicRanking, judged: list[JudgedExcerpt]) -> np.ndarray:
    right = [found.ranking.scope.index.locate(row)[1] for row in request.right]
    return np.array([any(clause in right for clause in one.excerpt.clauses) for one in judged])


def report(read: list[tuple[Request, TopicRanking, list[JudgedExcerpt]]]) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for request, found, judged in read:
        decision = decide(judged, Question.MET, relevance.chances_on_point(request.topic, found, judged))
        rightly = are_right(request, found, judged)[[one.excerpt for one in judged].index(decision.excerpts[0])]
        elsewhere = " elsewhere" * bool(request.right and not rightly)
        tallies[f"{request.kind}, {request.stance if request.right else 'absent'}"][decision.label + elsewhere] += 1
    for name, tally in sorted(tallies.items()):
        print(f"{name} ({tally.total()}):", ", ".join(f"{label} {count}" for label, count in tally.most_common()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    store = FolderStore(options.cache)
    nli = RememberingNli(LocalModels(ModelSettings()), store)

    def opinion(document: str, excerpt: Excerpt) -> Opinion:
        texts = excerpt.text, excerpt.statement
        return held_out_head(options.cache, document).opinion(nli.read(*texts), *texts, Question.MET)

    read = [
        (request, found, judge_until_settled(found.ranking, partial(opinion, request.document), relevance.MOST_READ))
        for request, found in findings(options.data, store)
        if found.ranking.rows
    ]
    cases = []
    for request, found, judged in read:
        rows, right = [relevance.signals(request.topic, found, t) for t in judged], are_right(request, found, judged)
        cases.append(Case(np.array([list(row.values()) for row in rows]), right, request.kind, absent=not right.any()))
    model = Linear(
        classes=("on point",),
        signals=tuple(rows[0]),
        weights=(tuple(fit(cases).round(3).tolist()),),
        biases=(0,),
        fitted_on={"requirements": len(cases), "nli": nli.name, "numbers": "int8"},
    )
    relevance.FITTED.write_text(model.model_dump_json(indent=2) + "\n")
    report(read)


if __name__ == "__main__":
    main()
