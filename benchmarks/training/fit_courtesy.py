"""Fits the weights that tell courtesies from statements, and prints their errors, out of fold.

python -m benchmarks.training.fit_courtesy
"""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from workbench.claims.courtesy import FITTED, LEAST_CHANCE, Weights, signals, terms

HERE = Path(__file__).parent
# A term that one example alone has would teach that example by heart, and leave no unknown word in any.
FEWEST_EXAMPLES = 2
HARD_EXAMPLE_WEIGHT = 2


def lines(name: str) -> list[str]:
    return [line for line in (HERE / "courtesy" / name).read_text(encoding="utf-8").splitlines() if line]


def common_terms(sentences: Iterable[str]) -> set[str]:
    counts = Counter(term for sentence in sentences for term in terms(sentence))
    return {term for term, count in counts.items() if count >= FEWEST_EXAMPLES}


def fit(sentences: np.ndarray, labels: np.ndarray, written: set[str]) -> Weights:
    known = common_terms(sentence for sentence in sentences if sentence in written)
    vocabulary = frozenset(term for term in common_terms(sentences[labels]) if " " not in term)
    columns = DictVectorizer()
    rows = columns.fit_transform([signals(sentence, known, vocabulary) for sentence in sentences])
    weights = [HARD_EXAMPLE_WEIGHT if sentence in written else 1 for sentence in sentences]
    model = LogisticRegression(C=30, max_iter=1000).fit(rows, labels, sample_weight=weights)
    return Weights(
        bias=round(float(model.intercept_[0]), 2),
        weights=dict(zip(columns.feature_names_, model.coef_[0].round(2).tolist(), strict=True)),
        vocabulary=vocabulary,
        fitted_on={"data": "benchmarks/training/courtesy and pairs, model-labelled", "sentences": len(sentences)},
    )


def main() -> None:
    courtesies, lookalikes = lines("courtesies.txt"), lines("statements.txt")
    pairs = [json.loads(line) for file in sorted((HERE / "pairs").iterdir()) for line in file.read_text().splitlines()]
    claims = sorted({pair["true"] for pair in pairs if pair.get("true")})
    sentences, written = np.array([*courtesies, *lookalikes, *claims]), {*courtesies, *lookalikes}
    labels = np.arange(len(sentences)) < len(courtesies)
    dropped = set()
    for train, test in StratifiedKFold(10, shuffle=True, random_state=0).split(sentences, labels):
        fitted = fit(sentences[train], labels[train], written)
        dropped |= {str(sentence) for sentence in sentences[test] if fitted.chance(sentence) >= LEAST_CHANCE}
    for name, group in (("courtesies", courtesies), ("statements like them", lookalikes), ("other claims", claims)):
        print(f"Taken for courtesies: {len(dropped.intersection(group))} of {len(group)} {name}")
    print(*sorted(dropped.difference(courtesies)), sep="\n")
    FITTED.write_text(json.dumps(fit(sentences, labels, written).model_dump(), default=sorted) + "\n")


if __name__ == "__main__":
    main()
