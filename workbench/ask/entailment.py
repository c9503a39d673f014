"""Has the judge's model read a text with a question and a possible answer, and weighs what it made of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from workbench.ask.fitted import linear
from workbench.judge.head import statement_state
from workbench.models.linear import log_odds
from workbench.models.nli import Encoding, Nli
from workbench.models.transformer import Floats

# It reads the likeliest few, if the small models give them this chance and this part of the best one's.
MOST_READ, READ_FROM, WITHIN_REACH = 3, 0.03, 0.1

T = TypeVar("T")
Signals = dict[str, float]


@dataclass(frozen=True)
class Selection(Generic[T]):
    """Candidates are ranked by cheap signals, and the leading ones are then read. `name` is that of their weights."""

    name: str
    listed: dict[T, Signals]
    nli: Nli
    read: Callable[[T], Sequence[Encoding]]
    """The reading with the question, and then any others."""
    judged: Callable[[T], Signals] = lambda _: {}
    most_read: int = MOST_READ

    def chances(self) -> dict[T, float]:
        """Of those that were read, the likeliest first."""
        unchecked = {item: linear(self.name).of(signals)["right"] for item, signals in self.listed.items()}
        model, found = linear(f"{self.name}_checked"), {}
        for item, signals, read in self.leading(unchecked):
            found[item] = model.of(signals | {"own_probe": probe(f"{self.name}_probe", read, self.nli)})["right"]
        return dict(sorted(found.items(), key=lambda each: -each[1]))

    def leading(self, chances: dict[T, float]) -> Iterator[tuple[T, Signals, Sequence[Encoding]]]:
        for item in sorted(chances, key=lambda each: -chances[each])[: self.most_read]:
            if chances[item] >= max(READ_FROM, WITHIN_REACH * max(chances.values())):
                read, before = self.read(item), {"unchecked": odds_of(chances[item])}
                yield item, self.listed[item] | before | self.judged(item) | signals_of(read[0], self.nli), read


def read_answer(nli: Nli, text: str, question: str, answer: str) -> Encoding:
    return nli.read(text, f'The answer to "{question}" is "{answer}".')


def signals_of(encoding: Encoding, nli: Nli) -> Signals:
    entailed, neutral, _ = map(odds_of, encoding.inference)
    return {"entailed": entailed, "neutral": neutral, "probe": probe("answering_probe", [encoding], nli)}


def probe(name: str, read: Sequence[Encoding], nli: Nli) -> float:
    """A logistic regression on hidden states. With another model than its own, that model's entailment stands in."""
    is_fitted = linear(name).fitted_on["nli"] == nli.name
    return odds_of(linear(name).chances(probed(*read))[0] if is_fitted else read[0].inference.entailment)


def probed(*read: Encoding) -> Floats:
    return np.concatenate([statement_state(each) for each in read])


def odds_of(chance: float) -> float:
    return float(log_odds([chance])[0])
