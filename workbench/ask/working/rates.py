"""Answers what a recurring charge comes to over a length of time."""

import re
from decimal import Decimal

from workbench.ask.working.calculation import with_unit
from workbench.ask.working.figures import Figure
from workbench.ask.working.index import Shelf
from workbench.ask.working.operands import figures_near, pick_figure
from workbench.ask.working.question import subject_terms
from workbench.ask.working.wording import terms
from workbench.results.working import ComputedStep, Sentence, Working
from workbench.text.arithmetic import evaluate
from workbench.text.quantities import QuantityKind, find_quantities

_COSTS = re.compile(r"\b(?:total|costs?|(?:come|amount|add)s?\s(?:up\s)?to|altogether|how\smuch|in\sall)\b")
_OVER = re.compile(
    r"""
      \s (?: over | for | across | during | in ) \s
      (?P<after> (?: [\w-]+ \s ){1,4}? (?: years? | months? | weeks? | term ) ) \b
    | (?<= \s ) (?P<before> \w+ \s (?: year | month | week ) s? ) (?: \sof | ['’]s? ) \s
    """,
    re.VERBOSE,
)
_FRAME = terms("total cost come amount add up altogether all worth")
_PER = re.compile(r"\s?(?:per|an?|each|every|/)\s?(day|week|month|quarter|year|annum)\b")
_EVERY = re.compile(r"(?i)\b(weekly|monthly|quarterly|yearly|annual)\s(?:\w+\s){1,4}$")
_PERIODS = {"annum": "year", "annual": "year"}


def over_a_period(question: str, shelf: Shelf) -> Working | None:
    text = question.lower()
    over = _OVER.search(text) if _COSTS.search(text) else None
    if over is None:
        return None
    wanted = subject_terms(f"{text[: over.start()]} {text[over.end() :]}") - _FRAME
    periods = {each: unit for each in figures_near(wanted, shelf) if (unit := _period_of(each, shelf))}
    rate = pick_figure(wanted, list(periods))
    if rate is None:
        return None
    during = re.sub(r"^an? (?:full |whole )?", "1 ", over["after"] or over["before"])
    inputs = [rate.as_input()]
    length = next((each for each in find_quantities(during) if each.kind is QuantityKind.DURATION), None)
    if length is None:
        named = subject_terms(during) - terms("whole full entire")
        term = pick_figure(
            named, [each for each in figures_near(named, shelf) if each.quantity.kind is QuantityKind.DURATION]
        )
        if term is None:
            return None
        length = term.quantity
        inputs.append(term.as_input())
    times = length.in_unit(periods[rate])
    if times is None or times <= 1 or times != times.to_integral_value():
        return None
    expression = f"{rate.value:,f} × {Decimal(int(times)):,f}"
    result = evaluate(expression)
    shown = with_unit(result, rate.quantity.unit, rate.quantity.kind)
    everything = tuple(range(len(inputs)))
    text = f"The total is {shown}: {rate.quantity.text} a {periods[rate]} for {int(times):,} {periods[rate]}s."
    return Working(
        inputs=tuple(inputs),
        computed=(ComputedStep(expression=expression, inputs=everything, result=result, shown=shown),),
        sentences=(Sentence(text=text, cites=everything),),
    )


def _period_of(figure: Figure, shelf: Shelf) -> str | None:
    """The unit of "£500 per month" and of "a monthly fee of £500"."""
    if figure.quantity.kind is not QuantityKind.MONEY or figure.cell:
        return None
    text = shelf.text_of(figure.span)
    said = _PER.match(text, figure.place.end) or _EVERY.search(text, figure.span.start, figure.place.start)
    return _PERIODS.get(said[1].lower(), said[1].lower().removesuffix("ly")) if said else None
