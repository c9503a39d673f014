"""Fits how a checklist weighs its finder against the judge, on opinions from networks that never saw the contract.

python -m benchmarks.training.fit_relevance --data ../shared/data --cache FOLDER    # after fit_judge
"""

import argparse
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from benchmarks.training.agreements import agreement_findings
from benchmarks.training.cache import FolderStore, RememberingNli
from benchmarks.training.fit_clause_types import Case, Request, fit
from benchmarks.training.fit_judge import held_out_head
from benchmarks.training.requirements import findings
from workbench.checklists import relevance
from workbench.evidence import Excerpt
from workbench.evidence.topics import TopicRanking
from workbench.judge.decision import JudgedExcerpt, decide, judge_until_settled
from workbench.judge.head import Head, fitted_head, statement_state
from workbench.judge.opinion import Opinion, Question, Stance
from workbench.models.linear import Linear
from workbench.models.local import LocalModels
from workbench.settings.models import ModelSettings

FOLDS = 5
PROBE_STRENGTH = 0.003
# Most topics and duties are met, and a wrong "evidence found" is the worst fault. Rules come met and unmet alike.
UNMET_WEIGHT = 3


@dataclass
class Cell:
    request: Request
    found: TopicRanking
    judged: list[JudgedExcerpt]
    states: list[np.ndarray]
    stances: list[Stance]
    """The right one for each clause that was read."""
    probed: list[relevance.Probed] = field(default_factory=list)


def read(request: Request, found: TopicRanking, nli: RememberingNli, head: Head) -> Cell:
    states = []

    def opinion(excerpt: Excerpt) -> Opinion:
        states.append(statement_state(encoding := nli.read(excerpt.text, excerpt.statement)))
        return head.opinion(encoding, excerpt.text, excerpt.statement, Question.MET)

    judged = judge_until_settled(found.ranking, opinion, relevance.MOST_READ)
    right = [found.ranking.scope.index.locate(row)[1] for row in request.right]
    on_point = (any(clause in right for clause in one.excerpt.clauses) for one in judged)
    return Cell(request, found, judged, states, [request.stance if each else Stance.UNRELATED for each in on_point])


def fit_probe(cells: list[Cell], record: dict[str, str | int]) -> Linear:
    states = np.array([state for cell in cells for state in cell.states], dtype=float)
    centre, spread = states.mean(0), states.std(0)
    model = LogisticRegression(C=PROBE_STRENGTH, max_iter=300)
    model.fit((states - centre) / spread, [stance.value for cell in cells for stance in cell.stances])
    weights = (model.coef_ / spread).round(5)
    biases = (model.intercept_ - weights @ centre).round(4)
    return Linear(classes=model.classes_.tolist(), weights=weights.tolist(), biases=biases.tolist(), fitted_on=record)


def fit_weights(cells: list[Cell], record: dict[str, str | int]) -> Linear:
    cases = []
    for cell in cells:
        request, each = cell.request, zip(cell.judged, cell.probed, strict=True)
        rows = [relevance.signals(request.topic, cell.found, *one, s) for one in each for s in relevance.ON_POINT]
        right = np.array([stance is own for own in cell.stances for stance in relevance.ON_POINT])
        case = Case(np.array([list(row.values()) for row in rows]), right, request.kind, absent=not right.any())
        is_met = request.right and request.stance is Stance.SUPPORTS
        cases += [case] * (1 if is_met or "rule" in request.kind else UNMET_WEIGHT)
    weights = (fit(cases).round(3).tolist(),)
    return Linear(classes=("decides",), signals=tuple(rows[0]), weights=weights, biases=(0,), fitted_on=record)


def outcome(cell: Cell, model: Linear) -> str:
    judged = relevance.weighed(cell.request.topic, cell.found, cell.judged, cell.probed, model)
    decision = decide(judged, Question.MET, [1 - one.opinion.unrelated for one in judged])
    stance = cell.stances[[one.excerpt for one in judged].index(decision.excerpts[0])]
    return decision.label + " elsewhere" * bool(cell.request.right and stance is Stance.UNRELATED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    store = FolderStore(options.cache)
    nli = RememberingNli(LocalModels(ModelSettings()), store)
    cells = [read(request, found, nli, fitted_head()) for request, found in agreement_findings(store)]
    for request, found in findings(options.data, store):
        if found.ranking.rows:
            cells.append(read(request, found, nli, held_out_head(options.cache, request.document)))
    record: dict[str, str | int] = {"requirements": len(cells), "nli": nli.name, "numbers": "int8"}
    splits = GroupKFold(FOLDS).split(cells, groups=[cell.request.document for cell in cells])
    folds = [([cells[at] for at in seen], [cells[at] for at in unseen]) for seen, unseen in splits]
    for seen, unseen in folds:
        probe = fit_probe(seen, record)
        for cell in unseen:
            cell.probed = [
                dict(zip(map(Stance, probe.classes), row, strict=True)) for row in probe.chances(cell.states)
            ]
    relevance.PROBE.write_text(fit_probe(cells, record).model_dump_json() + "\n")
    relevance.FITTED.write_text(fit_weights(cells, record).model_dump_json(indent=2) + "\n")
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for seen, unseen in folds:
        model = fit_weights(seen, record)
        for cell in unseen:
            request = cell.request
            tallies[f"{request.kind}, {request.stance if request.right else 'absent'}"][outcome(cell, model)] += 1
    for name, tally in sorted(tallies.items()):
        print(f"{name} ({tally.total()}):", ", ".join(f"{label} {count}" for label, count in tally.most_common()))


if __name__ == "__main__":
    main()
