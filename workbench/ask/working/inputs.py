"""Which of a clause's figures a calculation may take, and what limits them."""

from workbench.ask.lookup.limits import limiting_at
from workbench.ask.scope import Scope, overlap
from workbench.evidence import Clause
from workbench.results.working import Input, InputKind, Sentence, Working
from workbench.text.quantities import Quantity, QuantityKind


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
