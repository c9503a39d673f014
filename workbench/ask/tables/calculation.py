"""Applies an operation to figures, and puts the result in words."""

from collections.abc import Sequence
from decimal import Decimal

from workbench.ask.steps import Operation, expression_of, result_in_words, with_unit
from workbench.ask.tables.labelled_amounts import Figure
from workbench.results.working import ComputedStep, Sentence, Working
from workbench.text.arithmetic import ExpressionError, evaluate
from workbench.text.quantities import QuantityKind

_LEADS = {
    Operation.SUM: "The total is",
    Operation.AVERAGE: "The average is",
    Operation.CHANGE: "The change is",
    Operation.DIFFERENCE: "The difference is",
    Operation.PERCENT_CHANGE: "The change is",
    Operation.RATIO: "The ratio is",
    Operation.SHARE: "The share is",
}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}


def calculate(operation: Operation, figures: Sequence[Figure], unit: str | None = None) -> Working | None:
    """In `unit`, if one is asked for. None where the figures cannot be put in it, or it would divide by zero."""
    is_money = figures[0].quantity.kind is QuantityKind.MONEY
    if is_money and len({figure.quantity.per for figure in figures if not figure.cell}) > 1:
        return _of_rates(operation, figures)
    like = next((figure.quantity for figure in figures if figure.quantity.unit), figures[0].quantity)
    if unit and like.unit:
        if like.in_unit(unit) is None:
            return None
        like = like.model_copy(update={"unit": unit})
    if any(figure.quantity.unit and figure.quantity.in_unit(like.unit) is None for figure in figures):
        return None
    values = {figure: figure.quantity.in_unit(like.unit) or figure.value for figure in figures}
    if operation is Operation.DIFFERENCE:
        years = {figure.year or 0 for figure in figures}
        dated = len(years) > 1 and all(years)
        figures = sorted(figures, key=lambda figure: (figure.year or 0) if dated else values[figure])
    expression = expression_of(operation, [values[figure] for figure in figures])
    try:
        result = evaluate(expression)
    except ExpressionError:
        return None
    shown = result_in_words(operation, result, like, figures[0].scale)
    named = [f"{figure.quantity.in_words} ({figure.source.what})".removesuffix(" ()") for figure in figures]
    everything = tuple(range(len(figures)))
    return Working(
        inputs=tuple(figure.source for figure in figures),
        computed=(ComputedStep(expression=expression, inputs=everything, result=result, shown=shown),),
        sentences=(Sentence(text=f"{_LEADS[operation]} {shown}{_from(operation, named)}.", cites=everything),),
    )


def _of_rates(operation: Operation, figures: Sequence[Figure]) -> Working | None:
    """Amounts for different periods are brought to the shortest of them. One that is paid once adds up with none."""
    rates = (figure.quantity.per for figure in figures)
    lengths = [int(per[0]) * _MONTHS[per[1]] for per in rates if per and per[1] in _MONTHS and per[0] % 1 == 0]
    if len(lengths) < len(figures) or operation not in (Operation.SUM, Operation.DIFFERENCE, Operation.AVERAGE):
        return None
    shortest, longest, currency = min(lengths), max(lengths), figures[0].quantity.unit

    def rate(value: Decimal, length: int) -> str:
        period = next((f"a {unit}" for unit, months in _MONTHS.items() if months == length), f"for {length} months")
        return f"{with_unit(value, currency, QuantityKind.MONEY)} {period}"

    steps, values = [], []
    for at, (figure, length) in enumerate(zip(figures, lengths, strict=True)):
        expression = f"{figure.value:,f} ÷ {length}" + f" × {shortest}" * (shortest > 1)
        values.append(figure.value if length == shortest else evaluate(expression))
        if length != shortest:
            steps.append(
                ComputedStep(expression=expression, inputs=(at,), result=values[-1], shown=rate(values[-1], shortest))
            )
    expression = expression_of(operation, sorted(values) if operation is Operation.DIFFERENCE else values)
    result, everything = evaluate(expression), tuple(range(len(figures)))
    steps.append(ComputedStep(expression=expression, inputs=everything, result=result, shown=rate(result, shortest)))
    named = listed([f"{figure.quantity.in_words} ({figure.source.what})" for figure in figures])
    text = f"{_LEADS[operation]} {steps[-1].shown}, or {rate(result * longest / shortest, longest)}, from {named}."
    return Working(
        inputs=tuple(figure.source for figure in figures),
        computed=tuple(steps),
        sentences=(Sentence(text=text, cites=everything),),
    )


def count_step(expression: str, count: int, inputs: tuple[int, ...] = (0,)) -> ComputedStep:
    return ComputedStep(expression=expression, inputs=inputs, result=Decimal(count), shown=f"{count:,}")


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]


def _from(operation: Operation, named: Sequence[str]) -> str:
    match operation:
        case Operation.CHANGE | Operation.PERCENT_CHANGE:
            return f", from {named[0]} to {named[1]}"
        case Operation.DIFFERENCE:
            return f": {named[1]} less {named[0]}"
        case Operation.RATIO:
            return f": {named[0]} to {named[1]}"
        case Operation.SHARE:
            return f": {named[0]} of {named[1]}"
    return f", from {listed(named)}"
