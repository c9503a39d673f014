"""Holds the requirement that a question is about against its fact, and finds the rules that bear on some evidence."""

import re
from collections.abc import Sequence
from functools import partial

from workbench.ask.form import Form
from workbench.ask.working.calculation import with_unit
from workbench.ask.working.events import Events, act_asked_about
from workbench.ask.working.figures import place_of
from workbench.ask.working.index import Entry, Shelf
from workbench.ask.working.intervals import interval_step
from workbench.ask.working.matching import MOST_PAIRINGS, Matcher, clear_best
from workbench.ask.working.meaning import Meaning
from workbench.ask.working.pairing import Pairing, pairings, topic
from workbench.ask.working.sides import asks_of_a_rule, read_sides
from workbench.ask.working.verdicts import is_binding, is_rule, limit_in_words, limits_of
from workbench.documents import Span
from workbench.results.working import ComputedStep, Input, InputKind, RuleStep, Sentence, Verdict, Working
from workbench.text.quantities import Bound, Quantity, QuantityKind

# Unasked, a rule is shown only when its fact repeats this share of its words.
LEAST_UNASKED = 0.45
MOST_UNASKED = 4
# With no fact, a requirement is given only if it holds this share of the question, and no other statement does.
LEAST_ALONE = 0.55
MOST_FACTS_JUDGED = 3

_YES_OR_NO = re.compile(r"(?:^|[,:]\s)(?:is|are|was|were|do|does|did|has|have|had|will|would)(?:n['’]t)?\s|\bwhether\b")
_ASKS_WHAT_IS_REQUIRED = re.compile(
    r"""
      ^ (?: is | are ) \s there \b | \b (?: required | allowed | permitted | obliged | ha(?:ve|s) | need ) \s to \b
    | ^ does \s the \s (?: [\w-]+ \s ){1,3} (?: require | allow | permit | set | specify | state ) \s
    """,
    re.VERBOSE,
)
_OUTCOMES = {
    Verdict.SATISFIED: "The requirement is met",
    Verdict.VIOLATED: "The requirement is not met",
    Verdict.NOT_EVALUABLE: "Whether the requirement is met cannot be told",
}


def check_rule(question: str, shelf: Shelf, meaning: Meaning, events: Events) -> Working | None:
    """For "was it in time?" and its like. The verdict is on the requirement, whichever way the question is put."""
    text = question.lower()
    if not _YES_OR_NO.search(text) or not asks_of_a_rule(text) or _ASKS_WHAT_IS_REQUIRED.search(text):
        return None
    form, matcher = Form(question), Matcher(read_sides(question), shelf, meaning)
    unconfirmed: list[Pairing] = []

    def outcome(pairing: Pairing) -> Verdict | None:
        return None if any(pairing.has_the_fact_of(each) for each in unconfirmed) else pairing.verdict

    is_done = partial(events.confirm, asked=form.statement)
    while len(unconfirmed) < MOST_FACTS_JUDGED and (pairing := matcher.best(matcher.limits, outcome, is_done)):
        if unconfirmed and pairing.requirement is not unconfirmed[0].requirement:
            break
        if is_done(pairing):
            inputs, steps = inputs_of(pairing)
            rule = rule_step(pairing, shelf)
            sentence = Sentence(text=_yes_or_no(form, rule, events), cites=tuple(range(len(inputs))))
            return Working(inputs=inputs, computed=steps, rules=(rule,), sentences=(sentence,))
        unconfirmed.append(pairing)
    if unconfirmed:
        return _not_recorded(form, unconfirmed[0].requirement, unconfirmed[0].limit, unconfirmed[0].fact)
    return _without_fact(form, matcher)


def rules_at(spans: Sequence[Span], shelf: Shelf, events: Events) -> list[RuleStep]:
    """By shared words alone, and only where one fact stands out: nobody asked, so a false alarm costs more."""

    def sets_a_limit(entry: Entry) -> bool:
        return is_rule(entry.statement)

    cited = [
        entry
        for document in shelf.documents
        for span in spans
        if span.reading_id == document.reading.id
        for entry in document.entries_at(span)
        if entry.statement.quantities
    ][:MOST_PAIRINGS]
    requirements = dict.fromkeys(
        each
        for entry in cited
        for each in ([entry] if sets_a_limit(entry) else shelf.nearest(topic(entry), 2, sets_a_limit))
    )
    found = []
    for requirement in requirements:
        about = topic(requirement)
        scored = [
            (shelf.coverage(about, each.terms) + each.fit / 2, each)
            for each in pairings(requirement, limits_of(requirement.statement), frozenset(), shelf)
            if not each.fact_is_rule and len(about & each.terms) > 1
            if shelf.coverage(about, each.terms) >= LEAST_UNASKED
        ]
        best = clear_best(scored, lambda each: each.verdict)
        if best and best.verdict is not Verdict.NOT_EVALUABLE and {requirement, *best.entries} & set(cited):
            found.append(best)
    worst = sorted(found, key=lambda each: each.verdict is not Verdict.VIOLATED)[:MOST_UNASKED]
    return [rule_step(each, shelf) for each in worst if events.confirm(each)]


def inputs_of(pairing: Pairing) -> tuple[tuple[Input, ...], tuple[ComputedStep, ...]]:
    rule = _input(pairing.requirement, pairing.limit, InputKind.RULE, "The requirement")
    if pairing.between and pairing.shown:
        start, end = pairing.between
        return (rule, start.as_input(), end.as_input()), (interval_step(start, end, pairing.shown, (1, 2)),)
    kind = InputKind.TABLE if pairing.fact.statement.values else InputKind.PASSAGE
    return (rule, _input(pairing.fact, pairing.found, kind, "The fact")), ()


def rule_step(pairing: Pairing, shelf: Shelf) -> RuleStep:
    rule, fact = pairing.requirement, pairing.fact
    shows = (
        f"{fact.document.reading.name} {'allows' if pairing.fact_is_rule else 'shows'} {limit_in_words(pairing.found)}"
    )
    if pairing.among > 1:
        picked = {None: "worst", True: "highest", False: "lowest"}[pairing.extreme]
        shows += f", the {picked} of {pairing.among:,} rows"
    if pairing.between and (length := pairing.shown):
        start, end = pairing.between
        shows = f"it is {with_unit(length.value, length.unit, length.kind)} from {start.in_words} to {end.in_words}"
        shows += shelf.calendar.note(length)
    reason = f"{_OUTCOMES[pairing.verdict]}: {_requires(rule, pairing.limit)}, and {shows}."
    if pairing.verdict is Verdict.NOT_EVALUABLE and pairing.limit.bound is Bound.EXACT and pairing.limit.upper is None:
        reason += " The requirement does not say whether more or less is allowed."
    return RuleStep(requirement=rule.statement.span, fact=fact.statement.span, verdict=pairing.verdict, reason=reason)


def _yes_or_no(form: Form, rule: RuleStep, events: Events) -> str:
    """The reason, after a "Yes" or a "No" where it is clear which way the question is put."""
    kept = events.says_kept(form.statement) if form.statement and rule.verdict is not Verdict.NOT_EVALUABLE else None
    if kept is None:
        return rule.reason
    return f"{'Yes' if kept == (rule.verdict is Verdict.SATISFIED) else 'No'}. {rule.reason}"


def _without_fact(form: Form, matcher: Matcher) -> Working | None:
    """The requirement alone, where nothing else in the documents speaks of its subject."""
    sides, shelf = matcher.sides, matcher.shelf
    if not sides.asks_for_event or sides.are_apart:
        return None
    about = [
        entry
        for entry in shelf.nearest(sides.said, MOST_PAIRINGS)
        if shelf.coverage(sides.said, entry.terms, entry.setting) >= LEAST_ALONE
    ]
    limits = matcher.limits(about[0]) if len(about) == 1 and is_binding(about[0].statement) else []
    if len(limits) != 1 or not matcher.accounts_for_naming(about):
        return None
    return _not_recorded(form, about[0], limits[0])


def _not_recorded(form: Form, requirement: Entry, limit: Quantity, nearest: Entry | None = None) -> Working:
    act = act_asked_about(form.statement) if form.statement and form.is_about_the_past else None
    what = f"that {act.replace('The ', 'the ', 1)}" if act else "the fact to hold against the requirement"
    reason = f"The documents do not record {what}, so whether the requirement is met cannot be told"
    reason += f": {_requires(requirement, limit)}."
    inputs = [_input(requirement, limit, InputKind.RULE, "The requirement")]
    sentences = [Sentence(text=reason, cites=(0,))]
    if nearest:
        inputs.append(Input(span=nearest.statement.span, kind=InputKind.PASSAGE, what="The nearest record"))
        sentences.append(Sentence(text=f"The nearest record is: “{nearest.statement.text}”", cites=(1,)))
    rule = RuleStep(requirement=requirement.statement.span, fact=None, verdict=Verdict.NOT_EVALUABLE, reason=reason)
    return Working(inputs=tuple(inputs), rules=(rule,), sentences=tuple(sentences))


def _requires(entry: Entry, limit: Quantity) -> str:
    return f"{entry.document.reading.name} requires {limit_in_words(limit)}"


def _input(entry: Entry, quantity: Quantity, kind: InputKind, what: str) -> Input:
    value = None if quantity.kind is QuantityKind.DATE else quantity.value
    figure = place_of(quantity, entry.statement)
    return Input(span=entry.statement.span, kind=kind, what=what, figure=figure, value=value)
