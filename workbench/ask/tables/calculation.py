"""Applies an operation to figures, and puts the result in words."""

from collections.abc import Sequence
from decimal import Decimal

from workbench.ask.steps import Operation, expression_of, result_in_words, with_unit
from workbench.ask.tables.labelled_amounts import Figure
from workbench.results.working import ComputedStep, Sentence, Working
from workbench.text.arithmetic import ExpressionError, evaluate
from workbench.text.quantities import QuantityKind

# How each result is told: its figures by their order, or all of them.
_SENTENCES = {
    Operation.SUM: "The total is {shown}, from {all}.",
    Operation.AVERAGE: "The average is {shown}, from {all}.",
    Operation.CHANGE: "The change is {shown}, from {0} to {1}.",
    Operation.DIFFERENCE: "The difference is {shown}: {1} less {0}.",
    Operation.PERCENT_CHANGE: "The change is {shown}, from {0} to {1}.",
    Operation.RATIO: "The ratio is {shown}: {0} to {1}.",
    Operation.SHARE: "The share is {shown}: {0} of {1}.",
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
    step = ComputedStep(expression=expression, inputs=tuple(range(len(figures))), result=result, shown=shown)
    return _working(operation, figures, [step], shown)


def _of_rates(operation: Operation, figures: Sequence[Figure]) -> Working | None:
    """Amounts for different periods are brought to the shortest of them. One that is paid once adds up with none."""
    periods = (figure.quantity.per for figure in figures)
    lengths = [int(per[0]) * _MONTHS[per[1]] for per in periods if per and per[1] in _MONTHS and per[0] % 1 == 0]
    if len(lengths) < len(figures) or operation not in (Operation.SUM, Operation.DIFFERENCE, Operation.AVERAGE):
        return None
    shortest, longest, currency = min(lengths), max(lengths), figures[0].quantity.unit

    def rate(value: Decimal, length: int) -> str:
        period = next((f"a {unit}" for unit, months in _MONTHS.items() if months == length), f"for {length} months")
        return f"{with_unit(value, currency, QuantityKind.MONEY)} {period}"

    rates = list(zip(figures, lengths, strict=True))
    if operation is Operation.DIFFERENCE:
        rates.sort(key=lambda each: each[0].value / each[1])
    steps, values = [], []
    for at, (figure, length) in enumerate(rates):
        expression = f"{figure.value:,f} ÷ {length}" + f" × {shortest}" * (shortest > 1)
        values.append(value := figure.value if length == shortest else evaluate(expression))
        if length != shortest:
            steps.append(ComputedStep(expression=expression, inputs=(at,), result=value, shown=rate(value, shortest)))
    result = evaluate(expression := expression_of(operation, values))
    shown = rate(result, shortest)
    steps.append(ComputedStep(expression=expression, inputs=tuple(range(len(rates))), result=result, shown=shown))
    in_both = f"{shown}, or {rate(result * longest / shortest, longest)}"
    return _working(operation, [figure for figure, _ in rates], steps, in_both)


def _working(operation: Operation, figures: Sequence[Figure], steps: Sequence[ComputedStep], shown: str) -> Working:
    named = [f"{figure.quantity.in_words} ({figure.source.what})".removesuffix(" ()") for figure in figures]
    text = _SENTENCES[operation].format(*named, shown=shown, all=listed(named))
    sentence = Sentence(text=text, cites=steps[-1].inputs)
    return Working(inputs=tuple(figure.source for figure in figures), computed=tuple(steps), sentences=(sentence,))


def count_step(expression: str, count: int, inputs: tuple[int, ...] = (0,)) -> ComputedStep:
    return ComputedStep(expression=expression, inputs=inputs, result=Decimal(count), shown=f"{count:,}")


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]
