"""Fits how Ask points to a figure and pairs a rule with its record, and prints how each does out of fold.

    python -m benchmarks.training.fit_working figures rules --data ../shared/data --cache FOLDER    # after fit_ask

The questions are model-labelled, and the cases in `records/` are made up. Each stage learns from the chances that the
one before it gave out of fold.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.training.examples import HERE
from benchmarks.training.fit_ask import (
    FOLDS,
    RECORDS,
    Tools,
    bundle,
    case_of,
    fit_chances,
    lines,
    options,
    provenance,
    write,
)
from workbench.ask.entailment import Selection, odds_of, probed
from workbench.ask.form import Form, Kind
from workbench.ask.lookup import Entry, Lookup
from workbench.ask.working import Calendar
from workbench.ask.working.amounts import from_given_figures
from workbench.ask.working.deadlines import from_a_given_day
from workbench.ask.working.events import Events
from workbench.ask.working.matching import Matcher
from workbench.ask.working.pairing import Pairing, worst_row
from workbench.ask.working.pointing import Figures, Pointed, Pointer
from workbench.ask.working.wanted import states_of
from workbench.models.linear import Linear
from workbench.models.nli import Nli
from workbench.text.quantities import find_quantities

THRESHOLDS = (0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
QUESTION_STRENGTH = 0.03


@dataclass(frozen=True)
class Lesson:
    group: str
    selection: Selection
    is_right: Callable[[Any], bool]


@dataclass(frozen=True)
class Listener(Pointer):
    """Keeps what it is asked to point to, and points to nothing."""

    heard: list[Selection[Pointed]] = field(default_factory=list)

    def point(self, question: str, kind: Kind, figures: Figures) -> list[Pointed]:
        self.heard.append(self.selection(question, kind, figures))
        return []


def fit_selection(lessons: list[Lesson]) -> list[dict]:
    """Returns the chances of each lesson's leading candidates out of fold, the likeliest first."""
    name = lessons[0].selection.name

    def fitted(model: str, items: list[tuple[int, Any]], rows: Any) -> list[dict]:
        right, groups = [lessons[at].is_right(item) for at, item in items], [lessons[at].group for at, _ in items]
        chances, found = fit_chances(model, rows, right, groups), [{} for _ in lessons]
        for place in np.argsort(-chances):
            found[items[place][0]][items[place][1]] = float(chances[place])
        print(f"{model}: {sum(right)} right among {len(items)}")
        return found

    items = [(at, item) for at, lesson in enumerate(lessons) for item in lesson.selection.listed]
    unchecked = fitted(name, items, [lessons[at].selection.listed[item] for at, item in items])
    read = {
        (at, item): (signals, probed(*encodings))
        for at, lesson in enumerate(lessons)
        for item, signals, encodings in lesson.selection.leading(unchecked[at])
    }
    probes = fitted(f"{name}_probe", list(read), np.array([states for _, states in read.values()]))
    rows = [signals | {"own_probe": odds_of(probes[at][item])} for (at, item), (signals, _) in read.items()]
    return fitted(f"{name}_checked", list(read), rows)


def fit_wanted(nli: Nli) -> None:
    """What a question wants done with its figure. In the files, each question follows its label."""

    def listed(name: str) -> list[list[str]]:
        return [line.split(" ", 1) for line in (HERE / f"questions/{name}.txt").read_text("utf-8").splitlines()]

    asked = [row for row in lines(HERE / "questions/workings.jsonl") if row["kind"] == "amount"]
    amounts = [[row.get("operation", "product"), row["question"]] for row in asked]
    fit_question_probe("operations", amounts + listed("operations"), nli)
    for name in ("notices", "changes"):
        fit_question_probe(f"{name}_probe", listed(name), nli)


def fit_question_probe(name: str, labelled: list[list[str]], nli: Nli) -> None:
    labels, states = [label for label, _ in labelled], np.array([states_of(text, nli) for _, text in labelled])
    model = make_pipeline(StandardScaler(), LogisticRegression(C=QUESTION_STRENGTH, max_iter=500))
    twins = np.arange(len(labels)) // 2
    taken = cross_val_predict(model, states, labels, groups=twins, cv=GroupKFold(FOLDS))
    print(f"{name}: {np.mean(taken == labels):.3f} right, of {len(labels)}")
    scaler, regression = model.fit(states, labels)
    slopes = regression.coef_ / scaler.scale_
    weights, biases = slopes.round(5).tolist(), (regression.intercept_ - slopes @ scaler.mean_).round(4).tolist()
    if len(biases) == 1:  # Of two classes, only the second has weights.
        weights, biases = [[0] * states.shape[1], *weights], [0, *biases]
    classes = regression.classes_.tolist()
    write(name, Linear(classes=classes, weights=weights, biases=biases, fitted_on=provenance(len(labels))))


def fit_figures(data: Path, tools: Tools) -> None:
    lessons = []
    for row in lines(HERE / "questions/workings.jsonl"):
        case, form, wanted = case_of(row, data), Form(row["question"]), find_quantities(row.get("figure", ""))

        def is_right(found: Pointed, case: Any = case, wanted: list = wanted) -> bool:
            return case.is_right(found.rule) and (not wanted or any(found.figure.value == q.value for q in wanted))

        listener = Listener(tools.lookup(case), tools.judge.nli)
        from_a_given_day(form, listener, Events(tools.judge), Calendar())
        from_given_figures(form, listener)
        lessons += [Lesson(case.group, selection, is_right) for selection in listener.heard[:1]]
    chances = fit_selection(lessons)
    for least in THRESHOLDS:
        best = (
            (each, next(iter(found)))
            for each, found in zip(lessons, chances, strict=True)
            if max([0, *found.values()]) >= least
        )
        print(f"Of {len(lessons)} questions, from {least}:", Counter(each.is_right(item) for each, item in best))


def is_labelled(labels: dict[str, str], found: Entry | Pairing) -> bool:
    def agrees(label: str, words: str) -> bool:
        return label in labels and (labels[label] in words or words in labels[label])

    if isinstance(found, Entry):
        return agrees("rule", found.clause.quote)
    starts = agrees("start_figure", found.anchor.quantity.text) if found.anchor else "start" not in labels
    places = {"rule": found.rule.clause.quote, "fact": found.fact.clause.quote}
    figures = {"limit": found.limit.text, "figure": found.figure.text}
    return starts and all(agrees(*each) for each in (places | figures).items())


def fit_rules(tools: Tools) -> list[tuple[dict, dict]]:
    cases = []
    for listing in sorted(HERE.glob(RECORDS)):
        lookup = Lookup(tools.judge.finder.scope(bundle(listing.parent)))
        for row in (row for row in lines(listing) if row["kind"] != Kind.LENGTH):
            cases.append((listing.parent.name, row, Matcher(Form(row["question"]), lookup, tools.judge, Calendar())))

    def lesson(group: str, selection: Selection, *rows: dict) -> Lesson:
        return Lesson(group, selection, lambda found: any(is_labelled(row, found) for row in rows))

    rules = fit_selection([lesson(group, matcher.rules(), row) for group, row, matcher in cases])
    records = [
        lesson(group, matcher.records(own), row) for (group, row, matcher), own in zip(cases, rules, strict=True)
    ]
    chances = [(row, own.confirmed(found)) for (_, row, own), found in zip(cases, fit_selection(records), strict=True)]
    for least in THRESHOLDS:
        print(f"From {least}:", dict(sorted(Counter(outcome(row, found, least) for row, found in chances).items())))

    # Unasked, the rule is given, and any record of it that some question names is right.
    by_rule: dict[tuple[str, str], Lesson] = {}
    for (group, row, matcher), asked in zip(cases, records, strict=True):
        if own := [each for each in asked.selection.listed if is_labelled(row, each.rule)]:
            rows = (other for its_group, other, _ in cases if its_group == group)
            by_rule[group, own[0].rule.clause.text] = lesson(group, matcher.unasked(own), *rows)
    unasked = list(zip(by_rule.values(), fit_selection(list(by_rule.values())), strict=True))
    for least in THRESHOLDS:
        sure = (each.is_right(item) for each, found in unasked for item in found if found[item] >= least)
        print(f"Unasked, from {least}:", Counter(sure))
    return chances


def outcome(labels: dict[str, str], chances: dict[Pairing, float], least: float) -> str:
    best = next((pairing for pairing, chance in chances.items() if chance >= least), None)
    worst = best and worst_row(best, labels["question"], Calendar())
    verdict = worst.verdict if worst else "not_evaluable"
    given = "no verdict" if verdict == "not_evaluable" else "right" if verdict == labels.get("verdict") else "wrong"
    return f"{'recorded' if 'fact' in labels else 'not recorded'}, {given}"


def main() -> None:
    chosen = options(__doc__, ["figures", "rules"])
    if "figures" in chosen.parts:
        fit_wanted((tools := Tools(chosen.cache)).judge.nli)
        fit_figures(chosen.data, tools)
    if "rules" in chosen.parts:
        fit_rules(Tools(chosen.cache))


if __name__ == "__main__":
    main()
