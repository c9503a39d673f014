"""Works out an amount from the question's figures: models point to a document's rate, and code computes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from workbench.ask.form import Form, Kind
from workbench.ask.lookup import Candidate, Lookup
from workbench.ask.lookup.choosing import confidence
from workbench.ask.working.calculation import with_unit
from workbench.ask.working.pointed import LEAST_CONFIDENCE, as_input, quotation
from workbench.ask.working.wording import FILLER
from workbench.evidence import Clause
from workbench.results.working import ComputedStep, Input, Sentence, Working
from workbench.text.arithmetic import evaluate
from workbench.text.quantities import Bound, Quantity, QuantityKind
from workbench.text.stems import stems

# In the reader's log-odds. Where a clause has several rates, as tiers do, one must stand out by this much.
LEAD = 1.0
MOST_NOUN_WORDS = 3

_EACH = re.compile(r"(?i)\b(?:per|each|every)\b|/|\d\s+an?\s")
_PER_BLOCK = re.compile(r"(?i)\s*(?:per|for\s(?:each|every))\s+(?:\D{0,4}(\d[\d,]*)|(hundred|thousand|million))\b")
_BLOCKS = {"hundred": 10**2, "thousand": 10**3, "million": 10**6}
_COMPARISON = re.compile(
    r"""(?: whichever \s+ (?:\w+\s+){1,3}? | \b the \s (?= \w+ \s of \b ) )
    (?: (?P<higher> higher | greater | larger | more ) | lower | lesser | less | smaller ) \b""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass
class _Sheet:
    """The inputs and the steps so far."""

    inputs: list[Input] = field(default_factory=list)
    steps: list[ComputedStep] = field(default_factory=list)
    rules: dict[Clause, Sentence] = field(default_factory=dict)

    def read(self, rule: Candidate, figure: Quantity, what: str) -> int:
        self.rules.setdefault(rule.clause, quotation(rule.clause, len(self.inputs)))
        self.inputs.append(as_input(rule.clause, figure, what))
        return len(self.inputs) - 1

    def add(
        self, expression: str, result: Decimal, currency: str, inputs: Sequence[int], given: Sequence[str] = ()
    ) -> None:
        places = Decimal(1) if result % 1 == 0 else Decimal("0.01") if result * 100 % 1 == 0 else None
        shown = with_unit(result.quantize(places) if places else result, currency, QuantityKind.MONEY)
        step = ComputedStep(expression=expression, inputs=tuple(inputs), given=tuple(given), result=result, shown=shown)
        self.steps.append(step)

    def working(self) -> Working:
        given = ", ".join(dict.fromkeys(figure for step in self.steps for figure in step.given))
        how = "; ".join(f"{step.expression} = {step.shown}" for step in self.steps)
        text = f"{self.steps[-1].shown}: {how}. You gave {given}."
        result = Sentence(text=text, cites=tuple(range(len(self.inputs))))
        return Working(inputs=tuple(self.inputs), computed=tuple(self.steps), sentences=(result, *self.rules.values()))


def from_given_figures(form: Form, lookup: Lookup) -> Working | None:
    """For "Sales were $2 million. What is the royalty?". Every figure that the question gives must find its use."""
    given = given_figures(form)
    sums = [each for each in given if each.kind is QuantityKind.MONEY]
    lengths = [each for each in given if each.kind is QuantityKind.DURATION]
    counts = [each for each in given if each.kind in (QuantityKind.NUMBER, QuantityKind.MEASURE)]
    if not given or len(sums + lengths + counts) < len(given) or sums[1:] or lengths[1:] or (sums and counts):
        return None
    sheet, length = _Sheet(), next(iter(lengths), None)
    done = _part_of(sums[0], length, form, lookup, sheet) if sums else _priced(counts, length, form, lookup, sheet)
    return sheet.working() if done else None


def given_figures(form: Form) -> list[Quantity]:
    """The reviewer's own facts. "Over 5" is a condition, and "the three sites" are the documents'."""
    return [
        each
        for each in form.figures
        if form.kind is Kind.AMOUNT and each.kind not in (QuantityKind.DATE, QuantityKind.ORDINAL)
        if each.bound in (Bound.EXACT, Bound.ABOUT) and each.upper is None and not each.ambiguous
        if not form.question.endswith("the ", 0, each.start)
    ]


def _part_of(base: Quantity, length: Quantity | None, form: Form, lookup: Lookup, sheet: _Sheet) -> bool:
    def rates(clause: Clause) -> list[Quantity]:
        return [
            each
            for each in _exact(clause)
            if each.kind is QuantityKind.PERCENT or (each.unit == base.unit and _block(each, clause) > 1)
        ]

    candidates = lookup.candidates(form.without([base]), Kind.AMOUNT, rates)
    if confidence(candidates) < LEAST_CONFIDENCE:
        return False
    rule = candidates[0]
    rate = _pointed(rule, rates(rule.clause))
    times = _periods(length, rate, rule.clause) if rate else None
    if rate is None or times is None or any(map(base.same_value, rule.clause.quantities)):
        return False
    is_share = rate.kind is QuantityKind.PERCENT
    factor = f"{rate.value:,f}%" if is_share else f"{rate.value:,f} ÷ {_block(rate, rule.clause):,}"
    expression = f"{base.value:,f} × {factor}{times}"
    given = [base.text, *([length.text] if length else [])]
    sheet.add(expression, evaluate(expression), base.unit, [sheet.read(rule, rate, "The rate")], given)
    return _bounded(rule, rate, base.unit, sheet)


def _priced(counts: Sequence[Quantity], length: Quantity | None, form: Form, lookup: Lookup, sheet: _Sheet) -> bool:
    def prices(clause: Clause) -> list[Quantity]:
        each_one = _EACH.search(clause.text)
        return [each for each in _exact(clause) if each.kind is QuantityKind.MONEY and (each_one or each.per)]

    currencies = set()
    priced: Sequence[Quantity | None] = counts or [None]
    for count in priced:
        things = _things(count, form.question) if count else ""
        question = f"What is the price for each of the {things}?" if counts[1:] else form.without(counts)
        candidates = lookup.candidates(question, Kind.AMOUNT, prices)
        rule = candidates[0] if confidence(candidates) >= LEAST_CONFIDENCE else None
        price = _pointed(rule, prices(rule.clause)) if rule else None
        times = _periods(length, price, rule.clause) if rule and price else None
        if rule is None or price is None or times is None:
            return False
        # A clause that has the very figure prices it as a whole, and one without the thing prices something else.
        if count and not _singulars(things) & _singulars(rule.clause.wording):
            return False
        if any(each.same_value(figure) for each in (count, length) if each for figure in _strong(rule.clause)):
            return False
        block = _block(price, rule.clause)
        expression = f"{price.value:,f}{f' × {count.value:,f}' if count else ''}{f' ÷ {block:,}' * (block > 1)}{times}"
        given = [count.text if count.unit else f"{count.text} {things}"] if count else []
        given += [length.text] if length else []
        sheet.add(expression, evaluate(expression), price.unit, [sheet.read(rule, price, "The price")], given)
        currencies.add(price.unit)
        if not counts[1:]:
            return _bounded(rule, price, price.unit, sheet)
    expression = " + ".join(f"{step.result:,f}" for step in sheet.steps)
    sheet.add(expression, evaluate(expression), currencies.pop(), range(len(sheet.inputs)))
    return not currencies


def _bounded(rule: Candidate, rate: Quantity, currency: str, sheet: _Sheet) -> bool:
    """Applies the clause's cap, floor or "whichever is higher". False where it has one that cannot be applied."""
    comparison = _COMPARISON.search(rule.clause.text)
    sums = [each for each in _exact(rule.clause) if each.kind is QuantityKind.MONEY and each is not rate]
    bounds = sums if comparison else [each for each in sums if each.bound in (Bound.AT_MOST, Bound.AT_LEAST)]
    if not bounds:
        # "1.5%, or the legal maximum if lower" names no second figure, and the quotation shows it.
        return True
    if bounds[1:] or bounds[0].unit != currency:
        return False
    higher = bool(comparison["higher"]) if comparison else bounds[0].bound is Bound.AT_LEAST
    both = sheet.steps[-1].result, bounds[0].value
    expression = f"The {'higher' if higher else 'lower'} of {sheet.steps[-1].shown} and {bounds[0].text}"
    inputs = [*sheet.steps[-1].inputs, sheet.read(rule, bounds[0], "The floor" if higher else "The cap")]
    sheet.add(expression, max(both) if higher else min(both), currency, inputs)
    return True


def _exact(clause: Clause) -> list[Quantity]:
    return [each for each in clause.quantities if each.upper is None and not each.ambiguous]


def _strong(clause: Clause) -> list[Quantity]:
    return [each for each in clause.quantities if not each.weak]


def _pointed(rule: Candidate, figures: Sequence[Quantity]) -> Quantity | None:
    best = max(figures, key=rule.odds_of)
    rivals = (each for each in figures if each.value != best.value and each.bound is best.bound)
    return None if any(rule.odds_of(best) - rule.odds_of(each) < LEAD for each in rivals) else best


def _periods(length: Quantity | None, rate: Quantity, clause: Clause) -> str | None:
    """How often the rate falls due in the given time, as factors. None where that cannot be told exactly."""
    if length is None:
        return ""
    recurring = [(each.period, each.unit) for each in clause.quantities if each.kind is QuantityKind.FREQUENCY]
    periods = {rate.per} if rate.per else set(recurring)
    if len(periods) != 1:
        return None
    [(every, unit)] = periods
    if (times := length.in_unit(unit)) is not None and times % every == 0:
        return f" × {int(times / every):,}"
    if (unit, length.unit) == ("year", "month") and every == 1:
        return f" × {length.value:,f} ÷ 12"
    return None


def _block(rate: Quantity, clause: Clause) -> int:
    """1,000 for "$2 per thousand"."""
    block = _PER_BLOCK.match(clause.text, rate.end)
    return 1 if block is None or rate.per else int(block[1].replace(",", "")) if block[1] else _BLOCKS[block[2].lower()]


def _things(count: Quantity, question: str) -> str:
    """What is counted: the words after the number, up to their plural."""
    words: list[str] = [count.unit] if count.unit else []
    for word in re.findall(r"[\w-]+|\S", question[count.end :])[: 0 if words else MOST_NOUN_WORDS]:
        if word.lower() in FILLER or not word[0].isalpha():
            break
        words.append(word)
        if word.endswith("s"):
            break
    return " ".join(words)


def _singulars(text: str) -> set[str]:
    """The stemmer leaves the plural of a short word, such as "PCs"."""
    return {stem.removesuffix("s") for stem in stems(text)}
