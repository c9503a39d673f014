"""Works out an amount from the question's figures: models point to a document's rate, and code computes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise

from workbench.ask.degrees import takes_the_greater
from workbench.ask.form import Form, Kind
from workbench.ask.steps import input_of, with_unit
from workbench.ask.working.inputs import exact_figures
from workbench.ask.working.pointing import Pointed, Pointer
from workbench.ask.working.verdicts import counts_back
from workbench.ask.working.wanted import Wanted, is_like, wanted_by
from workbench.evidence import Clause
from workbench.models.nli import Nli
from workbench.results.working import ComputedStep, Input, Sentence, Working
from workbench.text.arithmetic import evaluate
from workbench.text.quantities import Bound, Quantity, QuantityKind, find_quantities
from workbench.text.stems import stop_words, words

MOST_NOUN_WORDS = 3

_BY_THE_CLOCK = ("second", "minute", "hour")
_ONE_PERIOD = re.compile(
    r"(?i) (over |for |in )?(?:(?:an?|one|per|each) (?:full |whole )?(year|quarter|month|week)|annual|yearly)\b"
)
_EACH = re.compile(r"(?i)\b(?:per|each|every)\b|/|\d\s+an?\s")
_PER_BLOCK = re.compile(r"(?i)\s*(?:per|for\s(?:each|every))\s+(?:\D{0,4}(\d[\d,]*)|(hundred|thousand|million))\b")
# These bound the result. In "2% of sales up to $50,000" and "on orders of at least $1,000", the sum may be meant.
_BOUNDS_THE_RESULT = re.compile(
    r"(?i)\b(?:but|m(?:in|ax)imum|cap(?:ped)?|floor|limit(?:ed)?|(?:not|event) (?:to )?exceed)\b|,"
)
_OF_WHAT = re.compile(r" of (?:(?:the|that|its|such) )?(.+?)(?= (?:for|per|an?|each|every)\b|[,.;]|$)")
_PER_WORD = re.compile(r"(?i)(?:\b(?:per|each|every|an?) |/)(?=([^\s,.;]+(?: \w+)?))")
_FIRST = re.compile(r"(?i)\b(?:first|next) $")
_LABEL = re.compile(r"(?<=\w )(?:[A-Z][a-z]+|year) \d(?=\W(?!\d))")
_FOR_WHAT = re.compile(r" (?:for|in|of)(?: [a-z]+){1,2}(?=[,.?]| on top)")
_BAND = re.compile(r"\)? of (?:(?P<first>the first)|[^,;.]+ in excess of) ")
_UPPER_BAND = re.compile(r"\)? (?:of|on|thereafter)\b")
_INSTALMENTS = re.compile(r" equal (?:[\w-]+ )?(?:instal|payments)")
_NOT_SIMPLE = re.compile(r"(?i)\bcompound|\b(?:prime|base|reference) rate")
_AGAINST = {
    Wanted.TOTAL: "{read:,f} + {given:,f}",
    Wanted.OVER: "{given:,f} − {read:,f}",
    Wanted.SHORT: "{read:,f} − {given:,f}",
}
_BLOCKS = {"hundred": 10**2, "thousand": 10**3, "million": 10**6}
_MOVE = r"(?:(?P<up>increas|rais|ris[ei]|uplift|mark-?up|cost plus)|discount|reduc|decreas)\w*"
_IS_A_MOVE, _MOVES_BY = re.compile(rf"(?i)\W+{_MOVE}"), re.compile(rf"(?i)\b{_MOVE}(?:\s\w+){{0,5}}\W+$")


@dataclass
class _Sheet:
    """The inputs and the steps so far."""

    inputs: list[Input] = field(default_factory=list)
    steps: list[ComputedStep] = field(default_factory=list)
    rules: dict[Clause, Sentence] = field(default_factory=dict)

    def read(self, rule: Clause, figure: Quantity, what: str) -> int:
        """The rule is quoted in full, so that the reviewer sees its conditions beside the result."""
        self.rules.setdefault(rule, Sentence(text=f"“{rule.text}”", cites=(len(self.inputs),)))
        self.inputs.append(input_of(rule, figure, what))
        return len(self.inputs) - 1

    def add(
        self, expression: str, unit: str, cites: Iterable[int], given: Iterable[str] = (), result: Decimal | None = None
    ) -> None:
        result = evaluate(expression) if result is None else result
        places = Decimal(1) if result % 1 == 0 else Decimal("0.01") if result * 100 % 1 == 0 else None
        kind = QuantityKind.MONEY if unit.isupper() else QuantityKind.MEASURE
        shown = with_unit(result.quantize(places) if places else result, unit, kind)
        step = ComputedStep(expression=expression, inputs=tuple(cites), given=tuple(given), result=result, shown=shown)
        self.steps.append(step)

    def working(self, opening: str = "") -> Working:
        given = ", ".join(dict.fromkeys(figure for step in self.steps for figure in step.given))
        how = "; ".join(f"{step.expression} = {step.shown}" for step in self.steps)
        text = f"{opening or self.steps[-1].shown}: {how}. You gave {given}."
        result = Sentence(text=text, cites=tuple(range(len(self.inputs))))
        return Working(inputs=tuple(self.inputs), computed=tuple(self.steps), sentences=(result, *self.rules.values()))


def from_given_figures(form: Form, pointer: Pointer) -> Working | None:
    """For "Sales were $2 million. What is the royalty?". Every figure that the question gives must find its use."""
    given, sheet = given_figures(form), _Sheet()
    counts = [each for each in given if each.kind in (QuantityKind.NUMBER, QuantityKind.MEASURE)]
    lengths = [each for each in given if each.kind is QuantityKind.DURATION]
    sums = [each for each in given if each.kind is QuantityKind.MONEY]
    wanted = wanted_by(form.question, pointer.nli) if sums or counts else Wanted.PRODUCT
    sums = sums or counts * (wanted is Wanted.COUNT)
    if len(sums) == 1 and not lengths[1:]:
        return _from_a_sum(sums[0], [each for each in given if each is not sums[0]], form, wanted, pointer)
    if len(lengths + counts) < len(given) or (lengths[1:] and counts) or wanted in (Wanted.OVER, Wanted.SHORT):
        return None
    lengths = lengths or _period_asked(form)
    items = counts or lengths
    # Of "set-up and six months of hosting", one charge would be left out.
    if not items or (not counts and not items[1:] and " and " in form.asking):
        return None
    # The reader takes no monthly fee for an answer to a question about a year.
    totals, asked = [], _ONE_PERIOD.sub("", form.without(counts))
    for item in items:
        things = _things(item, form.question)
        question = f"What is the price for each of the {things}?" if items[1:] else asked
        pointed = pointer.point(question, Kind.AMOUNT, lambda clause: exact_figures(clause, QuantityKind.MONEY))
        pointed = [each for each in pointed if _has_the_labels(each.rule.clause, form)]
        # A recurring charge is totalled by each document that gives it.
        for price in pointed[: 1 if counts or items[1:] else None]:
            if not _priced(price, item if counts else None, lengths if counts else [item], things, sheet):
                return None
            totals.append((price.rule.clause.document_name, sheet.steps[-1], price.figure.unit))
    if len(totals) < len(items):
        return None
    if items[1:]:
        sheet.add(" + ".join(f"{step.result:,f}" for _, step, _ in totals), totals[0][2], range(len(sheet.inputs)))
        return sheet.working() if len({currency for *_, currency in totals}) == 1 else None
    rivals = "; ".join(f"by {name}, the total is {step.shown}" for name, step, _ in totals)
    return sheet.working(f"The documents differ: {rivals}. In full" if totals[1:] else "")


def given_figures(form: Form) -> list[Quantity]:
    """The reviewer's own facts. "Over 5" is a condition, "Tier 2" a name, and "the three sites" the documents'."""
    return [
        each
        for each in form.figures
        if form.may_ask_for(Kind.AMOUNT) and each.kind not in (QuantityKind.DATE, QuantityKind.ORDINAL)
        if not _is_the_period_asked(each, form)
        and all(name.end() != each.end for name in _LABEL.finditer(form.question))
        if each.bound in (Bound.EXACT, Bound.ABOUT) and each.upper is None and not each.ambiguous
        if not form.question.endswith("the ", 0, each.start) or form.question.endswith("over the ", 0, each.start)
    ]


def _has_the_labels(clause: Clause, form: Form) -> bool:
    """In "We sent Acme 8 pallets" the 8 is a count, which must not be lost as part of a name."""
    return all(label.casefold() in clause.wording.casefold() for label in _LABEL.findall(form.question))


def _is_the_period_asked(figure: Quantity, form: Form) -> bool:
    """As in "over a year". That of "one month overdue" is a fact."""
    asked = _ONE_PERIOD.search(form.asking)
    is_same = asked and _ONE_PERIOD.fullmatch(f" {figure.text}") and asked[0].endswith(figure.text)
    return bool(asked and is_same and (asked[1] or not figure.text.startswith("one")))


def _period_asked(form: Form) -> list[Quantity]:
    """The year of "over a year". That of "the annual cost" is weak: a price that does not recur may ignore it."""
    asked = _ONE_PERIOD.search(form.asking)
    if asked is None or not form.may_ask_for(Kind.AMOUNT):
        return []
    period = find_quantities(f"1 {asked[2] or 'year'}")
    return [each.model_copy(update={"weak": not asked[1]}) for each in period]


def _priced(pointed: Pointed, count: Quantity | None, lengths: Sequence[Quantity], things: str, sheet: _Sheet) -> bool:
    clause, price = pointed.rule.clause, pointed.figure
    times = _periods(lengths, price, clause)
    # A clause that has the very count prices it as a whole.
    is_whole = count and any(count.same_value(each) for each in clause.quantities if not each.weak)
    if times is None or is_whole or not (count or times) or _has_tiers(clause, [count] if count else lengths):
        return False
    # A sum that is for no unit may be for all of them, unless its clause names one.
    noun = things.lower().rpartition(" ")[2].removesuffix("s")
    recurs = not count and any(
        each.kind is QuantityKind.FREQUENCY for each in find_quantities(clause.text[: price.start])
    )
    if not (price.per or recurs or _EACH.search(clause.text) or noun in words(clause.wording)):
        return False
    block = _block(price, clause)
    # A price for "three visits" says nothing of a fourth.
    own = [each for each in exact_figures(clause, QuantityKind.NUMBER) if things and not each.weak]
    if count and any(block < each.value < count.value and _things(each, clause.text).endswith(things) for each in own):
        return False
    if count and count.kind is QuantityKind.MEASURE and _units_priced(clause) - {count.unit}:
        return False
    expression = f"{price.value:,f}{f' × {count.value:,f}' if count else ''}{f' ÷ {block:,}' * (block > 1)}{times}"
    given = [count.text if count.unit else f"{count.text} {things}"] if count else []
    given += [each.text for each in lengths if times]
    sheet.add(expression, price.unit, [sheet.read(clause, price, "The price")], given)
    return _bounded(clause, price, price.unit, sheet)


def _from_a_sum(
    base: Quantity, others: Sequence[Quantity], form: Form, wanted: Wanted, pointer: Pointer
) -> Working | None:
    """Every figure that can be calculated with it is listed, so the one that is pointed to tells the calculation."""

    def usable(clause: Clause) -> list[Quantity]:
        figures = [each for each in (*exact_figures(clause), *_doublings(clause)) if _is_for(others, each, clause)]
        is_held = wanted in (*_AGAINST, Wanted.CAPPED) and not others
        return [each for each in figures if _factor(each, base, clause) or (is_held and each.comparable(base))]

    # In "the fee plus $500 for travel", it is the fee that must be found, and not a clause on travel.
    purpose = _FOR_WHAT.match(form.question, base.end) if wanted is Wanted.TOTAL else None
    question = form.without([base.model_copy(update={"end": purpose.end()}) if purpose else base])
    if not (pointed := pointer.point(question, Kind.AMOUNT, usable)):
        return None
    clause, figure = pointed[0].rule.clause, pointed[0].figure
    if wanted is Wanted.CAPPED or not _has_the_labels(clause, form):
        return None
    if _factor(figure, base, clause):
        return _part_of(base, others, clause, figure, form, wanted, pointer.nli)
    # A monthly sum is not held against a yearly one. What is asked of a sum above a rate's threshold is its part.
    is_a_threshold = figure.bound is Bound.MORE_THAN and exact_figures(clause, QuantityKind.PERCENT)
    if len({base.per, figure.per} - {None}) > 1 or is_a_threshold:
        return None
    sheet, expression = _Sheet(), _AGAINST[wanted].format(given=base.value, read=figure.value)
    sheet.add(expression, base.unit, [sheet.read(clause, figure, "The amount")], [base.text])
    return sheet.working() if sheet.steps[-1].result > 0 else None


def _part_of(
    base: Quantity, others: Sequence[Quantity], clause: Clause, rate: Quantity, form: Form, wanted: Wanted, nli: Nli
) -> Working | None:
    """A percentage, a multiple or an instalment of a sum."""
    # "Over a year" counts only where the rate recurs.
    recurs = rate.per or any(each.kind is QuantityKind.FREQUENCY and not each.weak for each in clause.quantities)
    if recurs and not others:
        others = [each for each in _period_asked(form) if not each.weak]
    times, conditions = "", [each for each in clause.quantities if each.start != rate.start]
    for each in others:
        if periods := _periods([each], rate, clause) or (base.per and _periods([each], base, clause)):
            times += periods
        elif each.kind is QuantityKind.NUMBER and not base.per and _EACH.match(form.question, base.end + 1):
            times += f" × {each.value:,f}"  # "400 units at $25 each"
        elif not any(map(each.satisfies, conditions)):  # "Availability was 98%", for "below 99.5%"
            return None
    sheet, whole, factor = _Sheet(), f"{base.value:,f}{times}", _factor(rate, base, clause)
    cites, given = [sheet.read(clause, rate, "The rate")], [each.text for each in (base, *others)]
    sums = exact_figures(clause, QuantityKind.MONEY)
    if not others and (bands := _in_bands(base, rate, clause, sheet)):
        sheet.add(bands, base.unit, range(len(sheet.inputs)), given)
        return sheet.working() if wanted not in (Wanted.TOTAL, Wanted.SHORT, Wanted.UNCLEAR) else None
    # Beside any other threshold, the rate may apply to all of the sum, to a part or to none.
    if any(base.same_value(each) or each.bound in (Bound.MORE_THAN, Bound.LESS_THAN) for each in sums):
        return None
    if _has_tiers(clause, [base, *others]) or _NOT_SIMPLE.search(clause.text):
        return None
    if factor.startswith("÷") and not _EACH.search(form.asking):  # The sum may be that of one instalment.
        return None
    if rate.kind is QuantityKind.DURATION and (times or _doublings(clause) or " times " in clause.text):
        return None
    sheet.add(f"{whole} {factor}", base.unit, cites, given)
    if not _bounded(clause, rate, base.unit, sheet, base):
        return None
    # "What is the discount?" asks for the percentage of a price, and "What do we pay?" for the price after it.
    if move := _IS_A_MOVE.match(clause.text, rate.end) or _MOVES_BY.search(clause.text, 0, (rate.cue or rate).start):
        if (asks_for_the_part := is_like("changes", form.question, nli)) is None:
            return None
        sign = "" if asks_for_the_part else "+" if move["up"] else "−"
    elif wanted in (Wanted.OVER, Wanted.UNCLEAR):
        return None
    elif sign := {Wanted.TOTAL: "+", Wanted.SHORT: "−"}.get(wanted, ""):
        # Of a clause's two shares, one may itself be the rest.
        if exact_figures(clause, QuantityKind.PERCENT) != [rate] or "remaining" in clause.text:
            return None
        whole = f"{base.value:,f}" if recurs else whole
    if sign:
        sheet.add(f"{whole} {sign} {sheet.steps[-1].result.normalize():,f}", base.unit, cites, given)
    return sheet.working()


def _in_bands(base: Quantity, pointed: Quantity, clause: Clause, sheet: _Sheet) -> str:
    """For "3% of sales in excess of EUR 500", and "5% of the first EUR 500 and 2% of the rest". Else empty."""
    rates, edges = (exact_figures(clause, kind) for kind in (QuantityKind.PERCENT, QuantityKind.MONEY))
    if len({(each.value, each.unit) for each in edges}) != 1 or edges[0].unit != base.unit or not 0 < len(rates) < 3:
        return ""
    band, edge = _BAND.fullmatch(clause.text, rates[0].end, edges[0].start), edges[0].value
    if (
        band is None
        or not all(_UPPER_BAND.match(clause.text, each.end) for each in rates[1:])
        or re.search(_MOVE, clause.text, re.IGNORECASE)
        or {each.unit for each in rates} != {"%"}
        or (base.value > edge and len(rates) != 1 + bool(band["first"]))
    ):
        return ""
    terms = [f"{min(base.value, edge):,f} × {rates[0].value:,f}%"] * bool(band["first"])
    terms += [f"({base.value:,f} − {edge:,f}) × {rates[-1].value:,f}%"] * (base.value > edge)
    for each in (each for each in (edges[0], *rates) if terms and each != pointed):
        sheet.read(clause, each, "The rate" if each in rates else "The threshold")
    return " + ".join(terms)


def _has_tiers(clause: Clause, given: Sequence[Quantity]) -> bool:
    """With "the first 50 boxes" or "each box over 50", the rate is for only a part of what the question gives."""
    edges = [each for each in clause.quantities if _FIRST.search(clause.text, 0, each.start)]
    edges += [each for each in clause.quantities if each.bound is Bound.MORE_THAN and each.kind is QuantityKind.NUMBER]
    return any(edge.comparable(each) for edge in edges for each in given)


def _units_priced(clause: Clause) -> set[str]:
    """ "Kg" for "EUR 5 per kg"."""
    ones = (find_quantities(f"1 {words}") for words in _PER_WORD.findall(clause.text))
    return {each.unit for found in ones for each in found if each.kind is QuantityKind.MEASURE}


def _doublings(clause: Clause) -> list[Quantity]:
    """ "Twice the fees", which the quantity parser leaves aside."""
    two = find_quantities("2")[0]
    found = re.finditer(r"\btwice(?= the )", clause.text)
    return [two.model_copy(update={"start": each.start(), "end": each.end(), "text": each[0]}) for each in found]


def _is_for(given: Sequence[Quantity], rate: Quantity, clause: Clause) -> bool:
    """Whether each given percentage lies in the rate's tier: 97% is not "below 99.5% but at least 98%"."""
    levels = [each for each in given if each.kind is QuantityKind.PERCENT]
    edges = [each for each in clause.quantities if each.bound is not Bound.EXACT and each.start != rate.start]
    is_a_rate = rate.bound in (Bound.EXACT, Bound.AT_MOST)
    return all(is_a_rate and not any(map(level.excludes, edges)) for level in levels)


def _bounded(clause: Clause, rate: Quantity, currency: str, sheet: _Sheet, base: Quantity | None = None) -> bool:
    """Applies the clause's cap, floor or "whichever is higher". False where it has one that cannot be applied."""
    # "2% plus EUR 5" has a second part, which may fall due once or each time.
    parts = (pair for pair in pairwise(clause.quantities) if rate.start in (pair[0].start, pair[1].start))
    if any(clause.text.endswith(" plus ", first.end, second.start) for first, second in parts):
        return False
    higher, last = takes_the_greater(clause.text), sheet.steps[-1]
    sums = [each for each in exact_figures(clause, QuantityKind.MONEY) if each.start != rate.start]
    bounds = [each for each in sums if higher is not None or each.bound in (Bound.AT_MOST, Bound.AT_LEAST)]
    shares = (each for each in exact_figures(clause, QuantityKind.PERCENT) if each.bound is Bound.AT_MOST)
    bounds += [each for each in shares if _BOUNDS_THE_RESULT.search(clause.text, rate.end, each.start)]
    if not bounds:
        # "1.5%, or the legal maximum if lower" names no second figure, and the quotation shows it.
        return True
    bound, said, value = bounds[0], bounds[0].text, bounds[0].value
    if base and bound.unit == "%" and _of_what(bound, clause) in ("", _of_what(rate, clause)):
        # "1% of the price a week, up to 10% of the price". A percentage of anything else is not known.
        higher, value = False, evaluate(said := f"{base.value:,f} × {bound.value:,f}%")
    elif bound.unit != currency or (bound.per and rate.per):  # A monthly minimum says nothing of several months.
        return False
    if bounds[1:] or (higher is None and not _BOUNDS_THE_RESULT.search(clause.text, rate.end, bound.start)):
        return False
    higher = bound.bound is Bound.AT_LEAST if higher is None else higher
    inputs = [*last.inputs, sheet.read(clause, bound, "The floor" if higher else "The cap")]
    expression = f"The {'higher' if higher else 'lower'} of {last.shown} and {said}"
    sheet.add(expression, currency, inputs, result=(max if higher else min)(last.result, value))
    return True


def _of_what(share: Quantity, clause: Clause) -> str:
    named = _OF_WHAT.match(clause.text, share.end)
    return named[1].lower() if named else ""


def _factor(rate: Quantity, base: Quantity, clause: Clause) -> str:
    """What is done to a sum for "2%", "$2 per thousand", "two times", "six instalments" and "three months' fees"."""
    if rate.kind is QuantityKind.PERCENT:
        return {"%": f"× {rate.value:,f}%", "basis point": f"× {rate.value:,f} ÷ 10,000"}.get(rate.unit, "")
    if rate.kind is QuantityKind.NUMBER and (rate.text == "twice" or clause.text.startswith(" times ", rate.end)):
        return f"× {rate.value:,f}"
    if rate.kind is QuantityKind.NUMBER and _INSTALMENTS.match(clause.text, rate.end):
        return f"÷ {rate.value:,f}"
    if rate.kind is QuantityKind.DURATION and base.per and not counts_back(rate, clause.text):
        return (_periods([rate], base, clause) or "").strip()
    return f"× {rate.value:,f} ÷ {block:,}" if rate.unit == base.unit and (block := _block(rate, clause)) > 1 else ""


def _periods(lengths: Sequence[Quantity], rate: Quantity, clause: Clause) -> str | None:
    """How often the rate falls due in the given time, as factors. None where that cannot be told exactly."""
    recurring = {(each.period, each.unit) for each in clause.quantities if each.kind is QuantityKind.FREQUENCY}
    periods = {rate.per} if rate.per else recurring
    if not lengths or (lengths[0].weak and periods <= {(1, lengths[0].unit)}):
        return ""
    if len(periods) != 1:
        return None
    [(every, unit)], [length] = periods, lengths
    if unit in _BY_THE_CLOCK and length.unit not in _BY_THE_CLOCK:  # A day's work is not 24 hours.
        return None
    if (times := length.in_unit(unit)) is not None and (times % every == 0 or (every == 1 and unit == length.unit)):
        return f" × {times / every:,f}"
    # Interest runs by the day, but a clause may count its year as 360 of them.
    by_the_day = length.unit == "day" and rate.kind is QuantityKind.PERCENT and "360" not in clause.text
    parts = 365 if by_the_day else 12 * (length.unit == "month")
    return f" × {length.value:,f} ÷ {parts}" if every == 1 and unit == "year" and parts else None


def _block(rate: Quantity, clause: Clause) -> int:
    """1,000 for "$2 per thousand"."""
    block = _PER_BLOCK.match(clause.text, rate.end)
    return 1 if block is None or rate.per else int(block[1].replace(",", "")) if block[1] else _BLOCKS[block[2].lower()]


def _things(count: Quantity, question: str) -> str:
    """What is counted: a measure's unit, or the words after the number, up to their plural."""
    if count.kind is QuantityKind.MEASURE:
        return count.unit
    noun = []
    for word in re.findall(r"[\w-]+|\S", question[count.end :].removeprefix(" of"))[:MOST_NOUN_WORDS]:
        if word.lower() in stop_words() or not word[0].isalpha():
            break
        noun.append(word)
        if word.endswith("s"):
            break
    return " ".join(noun)
