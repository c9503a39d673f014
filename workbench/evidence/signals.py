"""What speaks for a clause being the one that decides a statement. The ranker learns what each signal is worth."""

from collections.abc import Sequence

import numpy as np

from workbench.claims.extraction import StatementKind
from workbench.evidence.clauses import Clause
from workbench.evidence.index import ScopeIndex
from workbench.evidence.keywords import Rows
from workbench.models.transformer import Floats
from workbench.text.quantities import Quantity
from workbench.text.stems import stems

SIGNALS = (
    "words", "word_pairs", "coverage", "coverage_with_neighbours", "best_neighbour", "meaning",
    "neighbours_meaning", "heading", "same_figures", "comparable_figures", "length", "lead_in", "fragment",
)  # fmt: skip
# How many clauses on either side count as its surroundings.
NEIGHBOURS = 2


class WordMatches:
    """Which rows of a scope have which of a statement's words."""

    def __init__(self, query: str, index: ScopeIndex[Clause]) -> None:
        self.singles, self.pairs = np.zeros((2, index.size), dtype=np.float32)
        self._rows: list[Rows] = []
        rarities = []
        for match in index.keywords.matches(query):
            (self.pairs if match.is_pair else self.singles)[match.rows] += match.rarity * match.strengths
            if not match.is_pair and len(match.rows):
                self._rows.append(match.rows)
                rarities.append(match.rarity)
        self.shares: Floats = np.array(rarities, dtype=np.float32) / max(sum(rarities), 1e-6)
        """Each word's part of the statement, by its rarity. A word that no clause has is left out."""

    def held_by(self, rows: Sequence[int] | Rows) -> np.ndarray:
        """A row of booleans for each of these rows, with a column for each word."""
        rows = np.asarray(rows)
        held = [having[np.minimum(having.searchsorted(rows), len(having) - 1)] == rows for having in self._rows]
        return np.array(held, dtype=bool).reshape(len(held), len(rows)).T


def signals(
    rows: Rows, index: ScopeIndex[Clause], words: WordMatches, cosines: Floats, query: str, figures: Sequence[Quantity]
) -> Floats:
    """A row for each of `rows`, with a column for each of `SIGNALS`."""
    parts = np.searchsorted(index.starts, rows, "right") - 1
    first, last = np.array(index.starts)[parts], np.array(index.starts)[parts + 1] - 1
    steps = [step for step in range(-NEIGHBOURS, NEIGHBOURS + 1) if step]
    around = [np.clip(rows + step, first, last) for step in steps]
    singles, pairs = (scores / max(scores.max(), 1e-6) for scores in (words.singles, words.pairs))
    held = words.held_by(rows)
    nearby = held | words.held_by(around[NEIGHBOURS - 1]) | words.held_by(around[NEIGHBOURS])
    topic = set(stems(query))
    by_place = [
        singles[rows],
        pairs[rows],
        held @ words.shares,
        nearby @ words.shares,
        singles[around].max(0),
        cosines[rows],
        cosines[around].max(0),
    ]
    by_clause = [_of_clause(index.locate(int(row))[1], topic, figures) for row in rows]
    return np.column_stack([*by_place, np.array(by_clause)]).astype(np.float32)


def _of_clause(clause: Clause, topic: set[str], figures: Sequence[Quantity]) -> tuple[float, ...]:
    heading = set(stems(clause.heading))
    stated = clause.quantities if figures else ()
    return (
        len(heading & topic) / max(1, len(heading)),
        sum(any(figure.same_value(each) for each in stated) for figure in figures) / max(1, len(figures)),
        sum(any(figure.comparable(each) for each in stated) for figure in figures) / max(1, len(figures)),
        float(np.log(len(clause.text) + 20)),
        clause.kind is StatementKind.LEAD_IN,
        clause.kind is StatementKind.FRAGMENT,
    )
