"""What speaks for a clause being the one that decides a statement, and the fitted weight of each such signal."""

from pathlib import Path

import numpy as np

from workbench.claims import StatementKind
from workbench.documents import Record
from workbench.evidence.clauses import Clause
from workbench.evidence.index import ScopeIndex
from workbench.evidence.keywords import Rows, WordMatches
from workbench.models.linear import fitted
from workbench.models.transformer import Floats
from workbench.text.quantities import find_quantities
from workbench.text.stems import stems

FITTED = Path(__file__).with_name("ranker.json")


class Ranker(Record):
    first: dict[str, float]
    """A weight for each of the signals."""
    second: dict[str, float]
    """For the best few: a weight for their first score, and one for the reranker's."""
    fitted_on: dict[str, str | int]

    def first_scores(self, signals: dict[str, Floats]) -> Floats:
        return np.asarray(sum(weight * signals[name] for name, weight in self.first.items()), np.float32)

    def second_scores(self, first_scores: Floats, reranker: Floats) -> Floats:
        return self.second["first"] * first_scores + self.second["reranker"] * reranker


def fitted_ranker() -> Ranker:
    return fitted(Ranker, FITTED)


def signals(
    rows: Rows, index: ScopeIndex[Clause], words: WordMatches, cosines: Floats, query: str, statement: str
) -> dict[str, Floats]:
    """Each has a value for each of `rows`. `query` is the statement with the parties under the document's names."""
    parts = np.searchsorted(index.starts, rows, "right") - 1
    first, last = np.array(index.starts)[parts], np.array(index.starts)[parts + 1] - 1
    around = [np.clip(rows + step, first, last) for step in (-1, 1, -2, 2)]
    held, clauses = words.held_by(rows), [index.locate(int(row))[1] for row in rows]
    figures = [figure for figure in find_quantities(statement) if not figure.weak]
    same = [sum(any(map(figure.same_value, each.quantities)) for figure in figures) for each in clauses]
    comparable = [sum(any(map(figure.comparable, each.quantities)) for figure in figures) for each in clauses]
    singles, asked = words.singles / words.singles.max(initial=1e-6), set(stems(query))
    headings = [set(stems(each.heading)) for each in clauses]
    return {
        "words": singles[rows],
        "word_pairs": words.pairs[rows] / words.pairs.max(initial=1e-6),
        "coverage": held @ words.shares,
        "coverage_with_neighbours": (held | words.held_by(around[0]) | words.held_by(around[1])) @ words.shares,
        "best_neighbour": singles[around].max(0),
        "meaning": cosines[rows],
        "neighbours_meaning": cosines[around].max(0),
        "heading": np.array([len(each & asked) / max(1, len(each)) for each in headings], np.float32),
        "same_figures": np.array(same, np.float32) / max(1, len(figures)),
        "comparable_figures": np.array(comparable, np.float32) / max(1, len(figures)),
        "length": np.log([len(each.text) + 20 for each in clauses], dtype=np.float32),
        "lead_in": np.array([each.kind is StatementKind.LEAD_IN for each in clauses], np.float32),
        "fragment": np.array([each.kind is StatementKind.FRAGMENT for each in clauses], np.float32),
    }
