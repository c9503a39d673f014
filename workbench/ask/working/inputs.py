"""Finds the clause that a question's facts go into, and makes its figures the inputs of a calculation."""

from collections.abc import Callable

from workbench.ask.form import Kind
from workbench.ask.lookup import Candidate, Lookup
from workbench.ask.lookup.choosing import confidence
from workbench.ask.lookup.limits import limiting_at
from workbench.ask.scope import Scope, overlap
from workbench.evidence import Clause
from workbench.results.working import Input, InputKind, Sentence, Working
from workbench.text.quantities import Quantity, QuantityKind

# Below a lookup's threshold: a question that brings its own facts has many words that no clause has.
LEAST_CONFIDENCE = 0.1
# Under this, the best clause with such a figure may only stand in for a better one that has none.
SURE_FROM = 0.5


def rules_for(
    question: str, kind: Kind, figures: Callable[[Clause], object], lookup: Lookup, least: float = LEAST_CONFIDENCE
) -> list[Candidate]:
    """The clauses with such figures, the likeliest first. Empty unless the first answers the question."""
    found = lookup.candidates(question, kind, figures)
    if confidence(found) < least:
        return []
    is_best = confidence(found) >= SURE_FROM or lookup.candidates(question, kind)[0].span == found[0].span
    return found if is_best else []


def with_limits(working: Working, scope: Scope) -> Working:
    """Quotes after the result what limits the sentences that its figures were read from."""
    inputs, sentences = list(working.inputs), list(working.sentences)
    for read in (each for each in working.inputs if each.figure and each.kind in (InputKind.PASSAGE, InputKind.RULE)):
        for clause in limiting_at(scope.reading(read.span), read.span):
            span = clause.span
            if span and scope.confines(span) and not any(overlap(span, each.span) for each in inputs):
                text = f"This may change the result, and was not applied: “{clause.text}”"
                sentences.append(Sentence(text=text, cites=(len(inputs),)))
                inputs.append(Input(span=span, kind=InputKind.PASSAGE, what="What limits it"))
    return working.model_copy(update={"inputs": tuple(inputs), "sentences": tuple(sentences)})


def exact_figures(clause: Clause, kind: QuantityKind | None = None) -> list[Quantity]:
    """Without ranges, and without figures that can be read two ways."""
    return [each for each in clause.limits if kind in (None, each.kind) and each.upper is None and not each.ambiguous]
