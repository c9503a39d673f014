"""Fits what Ask has learned, and prints how each part does out of fold.

    python -m benchmarks.training.fit_ask forms lookups --data ../shared/data --cache FOLDER    # after fit_clause_types

The questions in `questions/` are model-labelled. Each lookup names its public clause by file and offsets; one that
names none has no answer there. Declining is also fitted on CLAPnq (Apache-2.0) and on made-up bundles.
"""

import argparse
import hashlib
import json
import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.training.cache import FolderStore, RememberingModels, RememberingNli
from benchmarks.training.examples import HERE, as_reading, examples, places, plain_text, reading_of
from benchmarks.training.fit_clause_types import HELD_OUT_TYPES, without_wording
from benchmarks.training.fit_ranker import fit
from benchmarks.training.type_examples import contracts, written
from workbench.ask import fitted
from workbench.ask.entailment import Signals, probed
from workbench.ask.fitted import WEIGHTS, WordWeights, word_features
from workbench.ask.form import AUXILIARIES, LONGEST_SUBJECT, Form, act_features, kind_features, subject_features
from workbench.ask.lookup import Candidate, Lookup
from workbench.ask.lookup.answering import answer_signals, encoding_of, leading
from workbench.ask.lookup.candidates import ranked
from workbench.documents import Reading, Record
from workbench.evidence import Finder
from workbench.evidence.clause_types import fitted_types
from workbench.judge import Judge
from workbench.models.linear import Linear, log_odds, read_weights
from workbench.models.nli import Nli
from workbench.settings.judge import JudgeSettings
from workbench.settings.models import ModelSettings

LENDING = HERE.parents[1] / "tests/ask/data/lending/questions.jsonl"
RECORDS = "records/*/questions.jsonl"
CLAPNQ, LAY_WORDS, LEGAL_WORDS = "clapnq", "lay words", "legal words"
# The last in the order of their hashes, so that the others can measure.
FROM_CLAPNQ = 100
FOLDS = 5
CONTRACTS_ASKED = 36
# Of the topics that a contract has, and of those that it lacks.
SHARES_ASKED = {LAY_WORDS: (0.4, 0.14), LEGAL_WORDS: (0.45, 0.33)}
RANKING = (
    "reranker",
    "meaning",
    "fine_meaning",
    "words",
    "reader",
    "reader_on_yes_or_no",
    "points_to_figure",
    "lacks_figure",
    "length",
    "type",
    "type_meaning",
    "other_type_meaning",
)
# Asked for a usual clause that it lacks, a contract offers a neighbour, which a reviewer easily takes for the answer.
NEAR_MISS_WEIGHT = 2.5
# About one in four clauses that are read answers. These log-odds make the chance read as if half of them did.
EVEN_ODDS = 1.1
# Not so for a usual clause, which is asked of every contract, nor for short texts, of which half did answer.
UNEVEN = ("usual", "short_text")
# A thousand hidden states would fit a few thousand examples by heart.
PROBE_STRENGTH = 0.003
SMALLEST_WEIGHT = 0.05


@dataclass(frozen=True)
class Case:
    source: str
    group: str
    question: str
    readings: Callable[[], Sequence[Reading]]
    answerable: bool
    is_right: Callable[[Candidate], bool] = lambda candidate: False


def lines(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def write(name: str, model: Record) -> None:
    (WEIGHTS / f"{name}.json").write_text(model.model_dump_json() + "\n", encoding="utf-8")
    read_weights.cache_clear()


def word_model(rows: list[list[str]], labels: list, groups: list, strength: float) -> tuple[dict, list, np.ndarray]:
    """The weights, the classes, and each row's chances out of fold."""
    words = DictVectorizer()
    table = words.fit_transform([dict.fromkeys(row, 1) for row in rows])
    model = LogisticRegression(C=strength, class_weight="balanced", fit_intercept=False, max_iter=500)
    chances = cross_val_predict(model, table, labels, groups=groups, cv=GroupKFold(FOLDS), method="predict_proba")
    columns = zip(words.feature_names_, model.fit(table, labels).coef_.T.round(2).tolist(), strict=True)
    kept = {name: tuple(column) for name, column in columns if max(map(abs, column)) >= SMALLEST_WEIGHT}
    return kept, model.classes_.tolist(), chances


def fit_forms(data: Path) -> None:
    files = [HERE / f"questions/{name}.jsonl" for name in ("kinds", "lookups", "workings")]
    asked = [row for file in (*files, *sorted(HERE.glob(RECORDS))) for row in lines(file)]
    labels = [row["kind"] for row in asked]
    rows = [kind_features(row["question"]) for row in asked]
    weights, classes, chances = word_model(rows, labels, list(range(len(rows))), 10)
    print(f"Kinds: {np.mean(np.array(classes)[chances.argmax(1)] == labels):.3f} right, of {len(rows)}")
    write("kinds", WordWeights(classes=tuple(classes), weights=weights, fitted_on={"questions": len(rows)}))

    # A statement with its auxiliary verb taken out reads like a question after that verb.
    rows, labels, groups = [], [], []
    for number, text in enumerate(twins.true for twins in examples(data)):
        tokens = (
            re.split(r"[,;:]", text.rstrip(". "))[0]
            .replace("cannot", "can")
            .replace(" has to ", " must have to ")
            .split()
        )
        at = next((at for at, token in enumerate(tokens[: LONGEST_SUBJECT + 1]) if token in AUXILIARIES), 0)
        opening = [tokens[0].lower() if tokens[0] in ("The", "A", "An", "Each", "Any") else tokens[0], *tokens[1:at]]
        rest = [*opening, *(token for token in tokens[at + 1 :] if token != "not")]
        for length in range(1, min(len(rest), LONGEST_SUBJECT + 1)) if 0 < at < len(rest) else ():
            rows.append(subject_features(tokens[at], rest, length))
            labels.append(length == at)
            groups.append(number)
    weights, _, chances = word_model(rows, labels, groups, 3)
    best = {groups[at]: labels[at] for at in np.argsort(chances[:, 1])}
    print(f"Subjects: {np.mean(list(best.values())):.3f} right, of {len(best)}")
    write("subjects", WordWeights(classes=("ends",), weights=weights, fitted_on={"statements": len(best)}))


def fit_acts() -> None:
    """Where the deed ends in a question about a rule."""
    asked = [row for file in sorted(HERE.glob(RECORDS)) for row in lines(file) if row["kind"] == "rule"]
    rows, labels, groups = [], [], []
    for number, row in enumerate(asked):
        auxiliary, *rest = row["question"].rstrip("?.").split()
        for length in range(len(rest)) if auxiliary.lower() in AUXILIARIES else ():
            rows.append(act_features(rest, length))
            labels.append(length == len(row.get("act", auxiliary).split()) - 1)
            groups.append(number)
    weights, _, chances = word_model(rows, labels, groups, 3)
    best = {groups[at]: labels[at] for at in np.argsort(chances[:, 1])}
    print(f"Acts: {np.mean(list(best.values())):.3f} right, of {len(best)}")
    write("acts", WordWeights(classes=("ends",), weights=weights, fitted_on={"questions": len(best)}))


def fit_twins(name: str) -> None:
    """The file has pairs of lines on one subject, one marked "+" and one "-"."""
    listed = (HERE / f"questions/{name}.txt").read_text(encoding="utf-8").splitlines()
    fit_words(name, [(line[2:], line.startswith("+")) for line in listed])


def fit_kept() -> None:
    """Whether a "Yes" to the question says that the rule was kept."""
    asked = (row for file in sorted(HERE.glob(RECORDS)) for row in lines(file) if "yes" in row)
    said = ((Form(row["question"]).statement, row["yes"] == (row["verdict"] == "satisfied")) for row in asked)
    fit_words("kept", [(statement, kept) for statement, kept in said if statement])


def fit_words(name: str, labelled: list[tuple[str, bool]]) -> None:
    marked, pairs = [mark for _, mark in labelled], [at // 2 for at in range(len(labelled))]
    weights, _, chances = word_model([word_features(text) for text, _ in labelled], marked, pairs, 10)
    print(f"{name}: {np.mean((chances[:, 1] > 0.5) == marked):.3f} right, of {len(labelled)}")
    write(name, WordWeights(classes=("+",), weights=weights, fitted_on={"sentences": len(labelled)}))


def case_of(row: dict, data: Path, folder: Path | None = None) -> Case:
    """A line that names its clauses by offsets in a document, or by phrases in a bundle. It may ask only a `part`."""
    if document := row.get("document"):
        quotes = [plain_text(data, document)[start:end] for start, end in row["clauses"]]

        def reading() -> Reading:
            return _part(data, document, *row["part"]) if "part" in row else reading_of(data, document)

        def holds(candidate: Candidate) -> bool:
            text = reading().text
            return any(candidate.span.overlaps(place) for quote in quotes for place in places(quote, text))

        return Case("written", document, row["question"], lambda: [reading()], bool(quotes), holds)
    folder = folder or HERE / "bundles" / row["bundle"]
    phrases = [phrase.lower() for phrase in row["answer_contains"] or ()]

    def has_a_phrase(candidate: Candidate) -> bool:
        return any(each in candidate.clause.text.lower() for each in phrases)

    return Case("bundles", folder.name, row["question"], lambda: bundle(folder), bool(phrases), has_a_phrase)


@cache
def _part(data: Path, document: str, start: int, end: int) -> Reading:
    return as_reading(f"{document}-{start}.txt", plain_text(data, document)[start:end].encode())


def cases(data: Path) -> Iterator[Case]:
    yield from (case_of(row, data) for row in lines(HERE / "questions/lookups.jsonl"))
    yield from _on_clause_types(data)
    for listing in [LENDING, *sorted(HERE.glob("bundles/*/questions.jsonl"))]:
        yield from (case_of(row, data, listing.parent) for row in lines(listing))
    texts = {row["id"]: row["passages"] for row in lines(data / "sets/clapnq/documents.jsonl")}
    rows = sorted(lines(data / "sets/clapnq/cases.jsonl"), key=lambda row: hashlib.sha256(row["id"].encode()).digest())
    for row in rows[-FROM_CLAPNQ:]:
        name = row["document_ids"][0]
        text = "\n\n".join(passage["text"] for passage in texts[name]).encode()
        answerable = row["label"] == "answerable"
        yield Case(CLAPNQ, name, row["question"], lambda n=name, t=text: [as_reading(f"{n}.md", t)], answerable)


def _on_clause_types(data: Path) -> Iterator[Case]:
    """Questions on CUAD's topics, with the lawyers' marks, on contracts that the held-out types never saw.

    A question in a contract's own words comes near some clause of any contract, so it is much harder to decline.
    """
    chance, used = random.Random(0), {twins.document for twins in examples(data)}
    asked = [contract for contract in contracts(data) if contract.id in used][:CONTRACTS_ASKED]
    wordings = {
        LAY_WORDS: [(each.topic, each.questions) for each in written() if each.topic],
        LEGAL_WORDS: [(row["topic"], row["questions"]) for row in lines(HERE / "questions/topics.jsonl")],
    }
    for source, (if_present, if_absent) in SHARES_ASKED.items():
        for contract, (topic, questions) in product(asked, wordings[source]):
            right = contract.marked.get(topic)
            if right != [] and chance.random() < (if_present if right else if_absent):
                yield Case(
                    source,
                    contract.id,
                    chance.choice(questions),
                    lambda id_=contract.id: [reading_of(data, id_)],
                    bool(right),
                    lambda candidate, right=right or (): candidate.row in right,
                )


@cache
def bundle(folder: Path) -> list[Reading]:
    files = (file for file in sorted(folder.iterdir()) if file.suffix in (".md", ".csv"))
    return [as_reading(file.name, file.read_bytes()) for file in files]


class Tools:
    """The models with their outputs kept on disk, and the clause types that never saw the contracts asked about."""

    def __init__(self, folder: Path) -> None:
        store = FolderStore(folder)
        models = RememberingModels(ModelSettings(), store)
        self.judge = Judge(Finder(models, store), RememberingNli(models, store), JudgeSettings())
        self._types = fitted_types(folder / HELD_OUT_TYPES[0])

    def lookup(self, case: Case) -> Lookup:
        return Lookup(self.judge.finder.scope(case.readings()), types=without_wording(self._types, case.question))


def fit_chances(
    name: str, rows: Sequence[Signals] | np.ndarray, right: list[bool], groups: list[str], weights: ArrayLike = 1
) -> np.ndarray:
    """Ships a logistic regression on named signals, or a probe on hidden states. Returns its chances out of fold."""
    signals = () if isinstance(rows, np.ndarray) else tuple(rows[0])
    table = np.array([[row[signal] for signal in signals] for row in rows], dtype=float) if signals else rows
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.5 if signals else PROBE_STRENGTH, max_iter=500))
    weighed, folds = {"logisticregression__sample_weight": np.ones(len(rows)) * weights}, GroupKFold(FOLDS)
    chances = cross_val_predict(model, table, right, groups=groups, cv=folds, method="predict_proba", params=weighed)
    scaler, regression = model.fit(table, right, **weighed)
    slopes = regression.coef_[0] / scaler.scale_
    shipped = Linear(
        classes=("right", "wrong"),
        signals=signals,
        weights=(tuple(slopes.round(5).tolist()), (0,) * len(slopes)),
        biases=(round(regression.intercept_[0] - slopes @ scaler.mean_, 4), 0),
        fitted_on=provenance(len(rows)),
    )
    write(name, shipped)
    return chances[:, 1]


def provenance(count: int) -> dict[str, str | int]:
    return {"examples": count} | ModelSettings().model_dump(
        include={"embedder", "question_embedder", "reranker", "answer_reader", "nli"}
    )


def fit_lookups(data: Path, tools: Tools) -> None:
    read = [
        (case, found)
        for case in cases(data)
        if (found := tools.lookup(case).read(case.question, Form(case.question).kind))
    ]
    lists = [
        (
            np.array([[each.signals[name] for name in RANKING] for each in found]),
            np.array(list(map(case.is_right, found))),
        )
        for case, found in read
        if case.answerable and case.source != CLAPNQ
    ]
    weights = fit(lists)
    orders = [right[np.argsort(-signals @ weights)] for signals, right in lists]
    print(
        "Right clause, in sample:", *(f"{np.mean([each[:n].any() for each in orders]):.3f} in {n}," for n in (1, 2, 5))
    )
    rounded = (tuple(weights.round(4).tolist()),)
    write(
        "ranking",
        Linear(classes=("right",), signals=RANKING, weights=rounded, biases=(0,), fitted_on=provenance(len(lists))),
    )

    fit_answering([(case, ranked(found)) for case, found in read], tools.judge.nli)


def at_even_odds(model: Linear) -> Linear:
    slopes = [
        round(w - EVEN_ODDS * (name in UNEVEN), 5) for name, w in zip(model.signals, model.weights[0], strict=True)
    ]
    biases = (round(model.biases[0] + EVEN_ODDS, 4), 0.0)
    return model.model_copy(update={"weights": (tuple(slopes), model.weights[1]), "biases": biases})


def fit_answering(read: Sequence[tuple[Case, list[Candidate]]], nli: Nli) -> None:
    """CLAPnq marks no clause, so the first stands for the answer of an answerable question."""
    rows = [
        (case, each, found)
        for case, found in read
        for each in leading(found)[: 1 if case.source == CLAPNQ and case.answerable else None]
    ]
    right = [case.answerable if case.source == CLAPNQ else case.is_right(each) for case, each, _ in rows]
    groups = [case.group for case, *_ in rows]
    states = np.array([probed(encoding_of(each, nli)) for _, each, _ in rows])
    signals = [
        answer_signals(each, found, nli) | {"probe": odds, "probe_if_typed": odds * each.signals["typed"]}
        for (_, each, found), odds in zip(
            rows, log_odds(fit_chances("answering_probe", states, right, groups)), strict=True
        )
    ]
    weights = [NEAR_MISS_WEIGHT if case.source == LEGAL_WORDS and not case.answerable else 1 for case, *_ in rows]
    fit = logit(fit_chances("answering", signals, right, groups, weights))
    chances, best = expit(fit + EVEN_ODDS * np.array([1 - sum(each[name] for name in UNEVEN) for each in signals])), {}
    write("answering", at_even_odds(fitted.linear("answering")))
    for at in np.argsort(chances):
        best[rows[at][0]] = chances[at], right[at]
    for source, answerable in sorted({(case.source, case.answerable) for case in best}):
        own = np.array([best[case] for case in best if (case.source, case.answerable) == (source, answerable)])
        shares = (
            f"{np.mean(own[:, 0] >= least):.2f} ({np.mean((own[:, 0] >= least) * own[:, 1]):.2f}) at {least}"
            for least in (0.3, 0.5, 0.7)
        )
        print(f"{source}, {len(own)} {'' if answerable else 'un'}answerable: answered (rightly)", ", ".join(shares))


def options(description: str, parts: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    return parser.parse_args()


def main() -> None:
    chosen = options(__doc__, ["forms", "lookups"])
    if "forms" in chosen.parts:
        fit_forms(chosen.data)
        fit_acts()
        fit_kept()
        for name in ("deeds", "notices", "changes"):
            fit_twins(name)
    if "lookups" in chosen.parts:
        fit_lookups(chosen.data, Tools(chosen.cache))


if __name__ == "__main__":
    main()
