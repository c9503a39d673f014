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
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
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
from workbench.ask.fitted import WEIGHTS, WordWeights
from workbench.ask.form import AUXILIARIES, LONGEST_SUBJECT, Form, kind_features, subject_features
from workbench.ask.lookup import Candidate, Lookup
from workbench.ask.lookup.candidates import ranked
from workbench.ask.lookup.choosing import answer_signals, checking_signals, is_checked
from workbench.ask.working.events import deed_features
from workbench.documents import Reading, Record
from workbench.evidence import Finder
from workbench.evidence.clause_types import ClauseTypes, fitted_types
from workbench.models.linear import Linear
from workbench.models.nli import Nli
from workbench.settings.models import ModelSettings

LENDING = HERE.parents[1] / "tests/ask/data/lending/questions.jsonl"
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
SMALLEST_WEIGHT = 0.05


@dataclass(frozen=True)
class Case:
    source: str
    group: str
    question: str
    readings: Callable[[], Sequence[Reading]]
    answerable: bool
    is_right: Callable[[Candidate], bool] = lambda candidate: False
    answer: str = ""


def lines(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def write(name: str, model: Record) -> None:
    (WEIGHTS / f"{name}.json").write_text(model.model_dump_json() + "\n", encoding="utf-8")
    fitted.linear.cache_clear()
    fitted.word_weights.cache_clear()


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
    asked = [*lines(HERE / "questions/kinds.jsonl"), *lines(HERE / "questions/lookups.jsonl")]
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


def fit_deeds() -> None:
    """In `deeds.txt`, each "-" line is only planned, promised or asked for, and the "+" line after it is done."""
    listed = (HERE / "questions/deeds.txt").read_text(encoding="utf-8").splitlines()
    intended = np.array([line.startswith("-") for line in listed])
    pairs = [at // 2 for at in range(len(listed))]
    weights, _, chances = word_model([deed_features(line[2:]) for line in listed], intended.tolist(), pairs, 10)
    right = (chances[:, 1] > 0.5) == intended
    print(f"Deeds: {right[intended].mean():.3f} of intentions right, and {right[~intended].mean():.3f} of deeds")
    write("deeds", WordWeights(classes=("intended",), weights=weights, fitted_on={"sentences": len(listed)}))


def cases(data: Path) -> Iterator[Case]:
    for row in lines(HERE / "questions/lookups.jsonl"):
        document = row["document"]
        quotes = [plain_text(data, document)[start:end] for start, end in row["clauses"]]

        def holds(candidate: Candidate, document: str = document, quotes: list[str] = quotes) -> bool:
            text = reading_of(data, document).text
            return any(candidate.span.overlaps(place) for quote in quotes for place in places(quote, text))

        def readings(document: str = document) -> list[Reading]:
            return [reading_of(data, document)]

        yield Case("written", document, row["question"], readings, bool(quotes), holds, row.get("answer", ""))
    yield from _on_clause_types(data)
    for listing in [LENDING, *sorted(HERE.glob("bundles/*/questions.jsonl"))]:
        for row in lines(listing):
            phrases = [phrase.lower() for phrase in row["answer_contains"] or ()]
            yield Case(
                "bundles",
                listing.parent.name,
                row["question"],
                lambda folder=listing.parent: bundle(folder),
                bool(phrases),
                lambda candidate, phrases=phrases: any(each in candidate.clause.text.lower() for each in phrases),
            )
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


def candidates_of(case: Case, finder: Finder, types: ClauseTypes) -> list[Candidate]:
    lookup = Lookup(finder.scope(case.readings()), types=without_wording(types, case.question))
    return lookup.read(case.question, Form(case.question).kind)


def fit_declining(name: str, asked: Sequence[Case], rows: list[dict]) -> np.ndarray:
    """Returns each question's chance of having an answer, out of fold."""
    table, groups = np.array([list(row.values()) for row in rows]), [case.group for case in asked]
    labels = ["answers" if case.answerable else "declines" for case in asked]
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.5, max_iter=500))
    near_misses = [case.source == LEGAL_WORDS and not case.answerable for case in asked]
    weighed = {"logisticregression__sample_weight": np.where(near_misses, NEAR_MISS_WEIGHT, 1)}
    folds = GroupKFold(FOLDS)
    chances = cross_val_predict(model, table, labels, groups=groups, cv=folds, method="predict_proba", params=weighed)
    scaler, regression = model.fit(table, labels, **weighed)
    slopes = regression.coef_ / scaler.scale_
    biases = regression.intercept_ - slopes @ scaler.mean_
    slopes, biases = np.vstack([0 * slopes, slopes]), np.array([0, *biases])
    shipped = Linear(
        classes=tuple(regression.classes_.tolist()),
        signals=tuple(rows[0]),
        weights=tuple(map(tuple, slopes.round(4).tolist())),
        biases=tuple(biases.round(4).tolist()),
        fitted_on=provenance(len(rows)),
    )
    write(name, shipped)
    return chances[:, 0]


def provenance(count: int) -> dict[str, str | int]:
    return {"examples": count} | ModelSettings().model_dump(
        include={"embedder", "question_embedder", "reranker", "answer_reader", "nli"}
    )


def fit_lookups(data: Path, finder: Finder, nli: Nli, types: ClauseTypes) -> None:
    read = [(case, found) for case in cases(data) if (found := candidates_of(case, finder, types))]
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
        Linear(classes=("answers",), signals=RANKING, weights=rounded, biases=(0,), fitted_on=provenance(len(lists))),
    )

    taught = [
        (case, ranked(found))
        for case, found in read
        if not case.answerable or case.source == CLAPNQ or any(map(case.is_right, ranked(found)[:2]))
    ]
    asked, found = [case for case, _ in taught], [candidates for _, candidates in taught]
    chances = fit_declining("answering", asked, list(map(answer_signals, found)))
    report("Unchecked", asked, chances)
    checked = [at for at, case in enumerate(asked) if is_checked(Form(case.question), chances[at])]
    rows = [checking_signals(found[at][0], chances[at], nli) for at in checked]
    chances[checked] = fit_declining("checking", [asked[at] for at in checked], rows)
    report("Checked", asked, chances)


def report(stage: str, asked: Sequence[Case], chances: np.ndarray) -> None:
    kinds = np.array([f"{case.source}, {'answerable' if case.answerable else 'unanswerable'}" for case in asked])
    for kind, count in sorted(Counter(kinds.tolist()).items()):
        shares = (f"{np.mean(chances[kinds == kind] >= least):.3f} at {least}" for least in (0.3, 0.4, 0.5, 0.6))
        print(f"{stage}: {kind} ({count}): answered", ", ".join(shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=["forms", "lookups"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    store = FolderStore(options.cache)
    finder = Finder(models := RememberingModels(ModelSettings(), store), store)
    if "forms" in options.parts:
        fit_forms(options.data)
        fit_deeds()
    if "lookups" in options.parts:
        nli = RememberingNli(models, store)
        fit_lookups(options.data, finder, nli, fitted_types(options.cache / HELD_OUT_TYPES[0]))


if __name__ == "__main__":
    main()
