"""Holds the requirement that a question is about against its fact, and finds the rules that bear on some evidence."""

from collections.abc import Sequence
from decimal import Decimal

from workbench.ask.form import Form, Kind
from workbench.ask.lookup import Entry, Lookup
from workbench.ask.lookup.limits import EXTENDS
from workbench.ask.scope import overlap
from workbench.ask.steps import (
    Operation,
    expression_of,
    input_of,
    limit_in_words,
    result_in_words,
    unit_asked,
    with_unit,
)
from workbench.ask.working.calendar import Calendar
from workbench.ask.working.events import Events
from workbench.ask.working.intervals import interval_step
from workbench.ask.working.matching import Matcher
from workbench.ask.working.moments import in_words, moments_of
from workbench.ask.working.pairing import Pairing, binds_another_party, pairings, turns_on_another_limit, worst_row
from workbench.ask.working.verdicts import is_binding, limits_of
from workbench.claims import Statement
from workbench.documents import Span
from workbench.results.working import ComputedStep, Input, InputKind, RuleStep, Sentence, Verdict, Working
from workbench.text.arithmetic import evaluate
from workbench.text.counting import counted
from workbench.text.quantities import Bound, Quantity, QuantityKind
from workbench.text.stems import stems

# A pairing gives a verdict from this chance on, unless one with another verdict has this part of its chance.
SURE_FROM, CONTENDS = 0.7, 0.65
# Below this no pairing is a record of the act. In between, code cannot tell.
RECORDED_FROM = 0.3
# From this chance on, a rule with no record is named as the one asked about.
RULE_ALONE_FROM = 0.6
# Nobody asked, so a false alarm costs more.
UNASKED_FROM = 0.8
MOST_UNASKED = 2

_OUTCOMES = {
    Verdict.SATISFIED: "The requirement is met",
    Verdict.VIOLATED: "The requirement is not met",
    Verdict.NOT_EVALUABLE: "Whether the requirement is met cannot be told",
}
_DIGITS = {"day": "%Y%m%d", "month": "%Y%m", "day of year": "%m%d"}
_SIDES = {Verdict.SATISFIED: "inside", Verdict.VIOLATED: "outside"}


def check_rule(
    form: Form, lookup: Lookup, within: Sequence[Span], events: Events, calendar: Calendar
) -> Working | None:
    """For "Was it in time?" and "How late was it?". The verdict is on the requirement, however the question is put."""
    matcher = Matcher(form, lookup, events.judge, calendar)
    # With another NLI model than the one that the weights know, no chance could be trusted with a verdict.
    is_asked = events.judge.calibrated and form.may_ask_for(Kind.RULE, Kind.MARGIN)
    rules = _named(form, matcher.rules().chances()) if is_asked else {}
    chances = matcher.confirmed(matcher.records(rules).chances()) if rules else {}
    for each in chances:
        if binds_another_party(each, form.question, lookup) or not _is_as_named(each, form, within):
            chances[each] = min(chances[each], RECORDED_FROM)
    chances = dict(sorted(chances.items(), key=lambda each: -each[1]))
    best, chance = next(iter(chances.items()), (None, 0.0))
    if best is None or chance < SURE_FROM:
        return _without_fact(form, rules, best, chance) if rules and form.kind is Kind.RULE else None
    rivals = [worst_row(each, form.question, calendar) for each in chances if chances[each] >= CONTENDS * chance]
    pairing, unit = rivals[0], unit_asked(form.question)
    outcomes = {each and (_gap(each, unit) if form.kind is Kind.MARGIN else each.verdict) for each in rivals}
    if pairing is None or len(outcomes) > 1:
        return _no_verdict("More than one requirement or record fits", best.rule, best.limit)
    if turns_on_another_limit(pairing, lookup, calendar):
        return _no_verdict("The clause's other limit may decide", pairing.rule, pairing.limit, pairing.fact)
    may_be_extended = pairing.between and any(EXTENDS.search(each.text) for each in pairing.rule.limiting)
    if pairing.verdict is Verdict.VIOLATED and may_be_extended:
        why = "The documents do not record whether the period was extended"
        return _no_verdict(why, pairing.rule, pairing.limit, pairing.fact)
    return _margin(pairing, unit, calendar) if form.kind is Kind.MARGIN else _verdict(form, pairing, events, calendar)


def rules_at(cited: Sequence[Entry], lookup: Lookup, events: Events, calendar: Calendar) -> list[RuleStep]:
    """The rules that stand in these places or that bind a figure there, each with the record that stands out."""

    def sets_a_limit(said: Statement) -> bool:
        return is_binding(said) and bool(limits_of(said))

    if not events.judge.calibrated:
        return []
    matcher, steps = Matcher(Form(""), lookup, events.judge, calendar), []
    for entry in [each for each in cited if each.statement.quantities][:MOST_UNASKED]:
        text = entry.clause.wording
        found = [
            pairing
            for rule in ([entry] if sets_a_limit(entry.statement) else lookup.nearest(text, sets_a_limit, 2))
            for limit in limits_of(rule.statement)
            for pairing in pairings(rule, limit, text, lookup, calendar)
            if entry in (rule, *pairing.entries)
        ]
        chances = matcher.confirmed(matcher.unasked(found).chances())
        leading = [each for each, chance in chances.items() if chance >= CONTENDS * UNASKED_FROM]
        leading = [each for each in leading if not binds_another_party(each, "", lookup)]
        if len({each.verdict for each in leading}) == 1 and chances[leading[0]] >= UNASKED_FROM:
            worst = worst_row(leading[0], text, calendar)
            if worst and not turns_on_another_limit(worst, lookup, calendar):
                steps += [_rule_step(worst, calendar)] * (worst.verdict is not Verdict.NOT_EVALUABLE)
    return sorted(dict.fromkeys(steps), key=lambda step: step.verdict is not Verdict.VIOLATED)


def _named(form: Form, rules: dict[Entry, float]) -> dict[Entry, float]:
    """Of likely rules in two documents, "as the policy requires" means the policy's."""
    asked, least = set(stems(form.question)), CONTENDS * max(rules.values(), default=0)
    named = {rule.clause.document_name for rule in rules if rules[rule] >= least}
    named = {name for name in named if asked & set(stems(name))}
    return {rule: chance for rule, chance in rules.items() if not named or rule.clause.document_name in named}


def _is_as_named(pairing: Pairing, form: Form, within: Sequence[Span]) -> bool:
    """Whether the rule or the record stands in the place that the question names, and has each of its dates."""
    own = [pairing.rule, *pairing.entries]
    if within and not any(overlap(entry.statement.span, place) for entry in own for place in within):
        return False
    around = [each for entry in own for each in entry.paragraph]
    text = " ".join(f"{each.clause.document_name} {each.clause.wording}" for each in around)
    days = [moment.day for each in around for moment in moments_of(each)]
    return all(
        figure.text in text or any(int(day.strftime(_DIGITS[figure.unit])) == figure.value for day in days)
        for figure in form.figures
        if figure.kind is QuantityKind.DATE and figure.unit in _DIGITS
    )


def _verdict(form: Form, pairing: Pairing, events: Events, calendar: Calendar) -> Working:
    """The reason follows a "Yes" or a "No" where it is clear which way the question is put."""
    (inputs, steps), rule = _inputs(pairing), _rule_step(pairing, calendar)
    sentence = Sentence(text=_opening(form, pairing, events) + rule.reason, cites=tuple(range(len(inputs))))
    return Working(inputs=inputs, computed=steps, rules=(rule,), sentences=(sentence, *_quoted(pairing)))


def _opening(form: Form, pairing: Pairing, events: Events) -> str:
    """A late payment is no "No" to "Was it paid?", and a timely one no "Yes" to "Was it paid in full?"."""
    if not form.statement or pairing.verdict is Verdict.NOT_EVALUABLE:
        return ""
    if pairing.is_timed and form.act and not events.speaks_of_time(form.statement, form.act):
        return "Only the time was checked. "
    kept = events.says_kept(form.statement) if form.kind is Kind.RULE else None
    return "" if kept is None else "Yes. " if kept == (pairing.verdict is Verdict.SATISFIED) else "No. "


def _margin(pairing: Pairing, unit: str | None, calendar: Calendar) -> Working | None:
    """It says on which side the fact lies, since a report that is asked about as late may have been early."""
    if (gap := _gap(pairing, unit)) is None:
        return None
    (inputs, steps), rule = _inputs(pairing), _rule_step(pairing, calendar)
    side, everything = gap.result and _SIDES.get(rule.verdict), tuple(range(len(inputs)))
    text = f"It is {gap.shown} {side} the limit." if side else f"The difference is {gap.shown}."
    computed = (*steps, gap.model_copy(update={"inputs": everything}))
    sentence = Sentence(text=f"{text} {rule.reason}", cites=everything)
    return Working(inputs=inputs, computed=computed, rules=(rule,), sentences=(sentence, *_quoted(pairing)))


def _gap(pairing: Pairing, unit: str | None) -> ComputedStep | None:
    """None where it cannot be given exactly in the unit that was asked for."""
    limit, found = pairing.limit, pairing.shown or pairing.found
    if limit.day and found.day and unit in (None, "day"):
        first, last = sorted((limit.day, found.day))
        expression, days = f"Time from {in_words(first, None)} to {in_words(last, None)}", Decimal((last - first).days)
        shown = with_unit(days, "day", QuantityKind.DURATION)
        return ComputedStep(expression=expression, inputs=(), result=days, shown=shown)
    common = unit or found.unit
    values = [value for value in (limit.in_unit(common), found.in_unit(common)) if value is not None]
    is_exact = limit.upper is None and pairing.found.upper is None and limit.per == found.per
    if len(values) < 2 or not is_exact or limit.kind in (QuantityKind.FREQUENCY, QuantityKind.DATE):
        return None
    result = evaluate(expression := expression_of(Operation.DIFFERENCE, sorted(values)))
    shown = result_in_words(Operation.DIFFERENCE, result, found.model_copy(update={"unit": common}))
    return ComputedStep(expression=expression, inputs=(), result=result, shown=shown)


def _inputs(pairing: Pairing) -> tuple[tuple[Input, ...], tuple[ComputedStep, ...]]:
    """With the step that gives the fact, where that is the time between two events."""
    rule = input_of(pairing.rule.statement, pairing.limit, "The requirement", InputKind.RULE)
    if pairing.between and pairing.shown:
        start, end = pairing.between
        return (rule, start.as_input(), end.as_input()), (interval_step(start, end, pairing.shown, (1, 2)),)
    return (rule, input_of(pairing.fact.statement, pairing.found, "The fact")), ()


def _quoted(pairing: Pairing) -> list[Sentence]:
    """Models chose them, so the reviewer must see whether rule and record are the ones that she meant."""
    facts = [moment.entry for moment in pairing.between] if pairing.between else [pairing.fact]
    places = {entry: at for at, entry in enumerate([pairing.rule, *facts])}
    return [Sentence(text=f"“{entry.statement.text}”", cites=(at,)) for entry, at in places.items()]


def _rule_step(pairing: Pairing, calendar: Calendar) -> RuleStep:
    rule, fact, limit = pairing.rule, pairing.fact, pairing.limit
    verb = "allows" if pairing.fact_is_rule else "shows"
    shows = f"{fact.clause.document_name} {verb} {limit_in_words(pairing.found)}"
    if pairing.between and (length := pairing.shown):
        start, end = pairing.between
        shows = f"it is {with_unit(length.value, length.unit, length.kind)} from {start.in_words} to {end.in_words}"
        shows += calendar.note(length)
    shows += f", the worst of {pairing.among:,} rows" * (pairing.among > 1)
    reason = f"{_OUTCOMES[pairing.verdict]}: {_requires(rule, limit)}, and {shows}."
    if pairing.unread:
        reason += f" Nothing could be held against the limit in {counted(pairing.unread, 'other row')}."
    elif pairing.verdict is Verdict.NOT_EVALUABLE and limit.bound is Bound.EXACT and not (limit.upper or limit.day):
        reason += " The requirement does not say whether more or less is allowed."
    return RuleStep(requirement=rule.statement.span, fact=fact.statement.span, verdict=pairing.verdict, reason=reason)


def _without_fact(form: Form, rules: dict[Entry, float], nearest: Pairing | None, chance: float) -> Working | None:
    """The requirement alone, where it is sure that one is meant."""
    rule, sureness = next(iter(rules.items()))
    if nearest and chance >= RECORDED_FROM:
        return _no_verdict("It is not clear that any record is of this", nearest.rule, nearest.limit, nearest.fact)
    limit, *others = limits_of(rule.statement)
    if sureness < RULE_ALONE_FROM or others:
        return None
    act = form.act if form.is_about_the_past and limit.kind in (QuantityKind.DURATION, QuantityKind.DATE) else None
    why = (
        f"The documents do not record that {act.replace('The ', 'the ', 1)}" if act else "No record that fits was found"
    )
    near = nearest.fact if nearest and nearest.rule == rule else None
    return _no_verdict(why, rule, limit, near)


def _no_verdict(why: str, rule: Entry, limit: Quantity, nearest: Entry | None = None) -> Working:
    reason = f"{why}, so whether the requirement is met cannot be told: {_requires(rule, limit)}."
    inputs = [input_of(rule.statement, limit, "The requirement", InputKind.RULE)]
    sentences = [Sentence(text=reason, cites=(0,))]
    if nearest:
        inputs.append(Input(span=nearest.statement.span, kind=InputKind.PASSAGE, what="The nearest record"))
        sentences.append(Sentence(text=f"The nearest record is: “{nearest.statement.text}”", cites=(1,)))
    step = RuleStep(requirement=rule.statement.span, fact=None, verdict=Verdict.NOT_EVALUABLE, reason=reason)
    return Working(inputs=tuple(inputs), rules=(step,), sentences=tuple(sentences))


def _requires(rule: Entry, limit: Quantity) -> str:
    return f"{rule.clause.document_name} requires {limit_in_words(limit)}"
