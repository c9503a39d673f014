"""What a question wants done with the figure that it gives, by probes on the NLI model's hidden states."""

from enum import StrEnum

from workbench.ask.entailment import odds_of, probed
from workbench.ask.fitted import linear, word_odds
from workbench.models.nli import Nli
from workbench.models.transformer import Floats

# A calculation of the wrong kind is a wrong answer, so its kind needs this chance, and its direction these log-odds.
WANTED_FROM, CLEAR_FROM = 0.65, 1.2


class Wanted(StrEnum):
    PRODUCT = "product"
    COUNT = "count"
    """A share of some things, and no sum of money."""
    TOTAL = "total"
    OVER = "over"
    SHORT = "short"
    """What is left, or lacking."""
    CAPPED = "capped"
    """What can be had of it under a cap. The cap's clause says that, so nothing is calculated."""
    UNCLEAR = "unclear"


def wanted_by(question: str, nli: Nli) -> Wanted:
    if not (chances := _chances("operations", question, nli)):
        return Wanted.PRODUCT
    # Taking one of these for the other gives a result below zero, and so none.
    less, more = sorted((Wanted.OVER, Wanted.SHORT), key=chances.__getitem__)
    chances[more] += chances.pop(less)
    may_be_another = chances[Wanted.TOTAL] + chances[more] >= 1 - WANTED_FROM
    otherwise = Wanted.UNCLEAR if may_be_another or chances[Wanted.CAPPED] > chances[Wanted.PRODUCT] else Wanted.PRODUCT
    return next((Wanted(each) for each in chances if chances[each] >= WANTED_FROM), otherwise)


def is_like(name: str, question: str, nli: Nli) -> bool | None:
    """Whether it is like the "+" or the "-" examples of that name in benchmarks/training. None if that is unclear."""
    odds = word_odds(name, question) + odds_of(_chances(f"{name}_probe", question, nli).get("+", 0.5))
    return odds > 0 if abs(odds) >= CLEAR_FROM else None


def states_of(question: str, nli: Nli) -> Floats:
    return probed(nli.read(question, "The question asks for the amount by which a figure is exceeded."))


def _chances(name: str, question: str, nli: Nli) -> dict[str, float]:
    """Empty with another model than the probe's own."""
    if (model := linear(name)).fitted_on["nli"] != nli.name:
        return {}
    return dict(zip(model.classes, model.chances(states_of(question, nli)).tolist(), strict=True))
