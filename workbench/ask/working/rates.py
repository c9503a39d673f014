"""Answers what a recurring charge comes to over a length of time."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from workbench.ask.working.calculation import with_unit
from workbench.ask.working.figures import Figure
from workbench.ask.working.index import Shelf
from workbench.ask.working.operands import figures_near, pick_figure
from workbench.ask.working.question import subject_terms
from workbench.ask.working.wording import Terms, terms
from workbench.results.working import ComputedStep, Sentence, Working
from workbench.text.arithmetic import evaluate
from workbench.text.quantities import QuantityKind, find_quantities

_COSTS = re.compile(r"\b(?:total|costs?|over|across|(?:come|amount|add)s?\s(?:up\s)?to|altogether|how\smuch|in\sall)\b")
_OVER = re.compile(
    r"""
      \s (?: over | for | across | during | in ) \s
      (?P<after> (?: [\w-]+ \s ){1,4}? (?: years? | months? | weeks? | term ) ) \b
    | (?<= \s ) (?P<before> \w+ \s (?: year | month | week ) s? ) (?: \sof | ['’]s? ) \s
    """,
    re.VERBOSE,
)
_FRAME = terms("total cost come amount add up altogether all worth")


def over_a_period(question: str, shelf: Shelf) -> Working | None:
    text = question.lower()
    over = _OVER.search(text) if _COSTS.search(text) else None
    if over is None:
        return None
    wanted = subject_terms(f"{text[: over.start()]} {text[over.end() :]}") - _FRAME
    pool = [
        each for each in figures_near(wanted, shelf) if each.quantity.kind is QuantityKind.MONEY and each.quantity.per
    ]
    rates = _rates(wanted, [each for each in pool if not each.cell])
    if not rates:
        return None
    during = re.sub(r"^an? (?:full |whole )?", "1 ", over["after"] or over["before"])
    inputs = [rate.as_input() for rate in rates]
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
    steps, totals = [], []
    for at, rate in enumerate(rates):
        every, unit = rate.quantity.per or (1, "")
        times = (length.in_unit(unit) or Decimal(0)) / every
        if times <= 1 or times % 1:
            return None
        expression = f"{rate.value:,f} × {int(times):,}"
        shown = with_unit(result := evaluate(expression), rate.quantity.unit, rate.quantity.kind)
        cites = (at, *range(len(rates), len(inputs)))
        steps.append(ComputedStep(expression=expression, inputs=cites, result=result, shown=shown))
        by = f"By {shelf.entries_at(rate.span)[0].document.reading.name}, the" if rates[1:] else "The"
        totals.append(
            Sentence(text=f"{by} total is {shown}: {rate.quantity.in_words}, {int(times):,} times.", cites=cites)
        )
    return Working(inputs=tuple(inputs), computed=tuple(steps), sentences=tuple(totals))


def _rates(wanted: Terms, pool: Sequence[Figure]) -> list[Figure]:
    """The rate that is named, once for each value that the documents give it."""
    by_document = defaultdict(list)
    for figure in pool:
        by_document[figure.span.reading_id].append(figure)
    picked = [rate for figures in by_document.values() if (rate := pick_figure(wanted, figures))]
    most = max((len(wanted & (rate.terms | rate.setting)) for rate in picked), default=0)
    named = (rate for rate in picked if len(wanted & (rate.terms | rate.setting)) == most)
    return list({(rate.value, rate.quantity.unit, rate.quantity.per): rate for rate in named}.values())
