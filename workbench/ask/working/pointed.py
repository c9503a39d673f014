"""A figure that the models pointed to in a clause, as the input of a calculation."""

from workbench.evidence import Clause
from workbench.results.working import Input, InputKind, Sentence
from workbench.text.quantities import Quantity

# Below a lookup's threshold: a question that brings its own facts has many words that no clause has.
LEAST_CONFIDENCE = 0.15


def as_input(clause: Clause, figure: Quantity, what: str) -> Input:
    assert clause.span
    # Counted from the end, since a lead-in or a header may stand before the clause's own words.
    at = len(clause.quote)
    for _ in range(clause.text[figure.end :].count(figure.text) + 1):
        at = clause.quote.rfind(figure.text, 0, max(at, 0))
    place = {"start": clause.span.start + at, "end": clause.span.start + at + len(figure.text)}
    return Input(
        span=clause.span,
        kind=InputKind.TABLE if clause.cells else InputKind.PASSAGE,
        what=what if at >= 0 else f"{what}: {figure.text}",
        figure=clause.span.model_copy(update=place) if at >= 0 else None,
        value=figure.value,
    )


def quotation(rule: Clause, cites: int) -> Sentence:
    """The rule in full, so that the reviewer sees its conditions beside the result."""
    return Sentence(text=f"“{rule.text}”", cites=(cites,))
