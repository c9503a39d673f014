"""Holds the requirement that a question is about against its fact, and finds the rules that bear on some evidence."""

from collections.abc import Sequence

from workbench.ask.form import Form, Kind
from workbench.ask.lookup.limits import EXTENDS, limiting_at
from workbench.ask.steps import input_of, limit_in_words, with_unit
from workbench.ask.working.events import Events, act_asked_about
from workbench.ask.working.index import Entry, StatementIndex
from workbench.ask.working.intervals import interval_step
from workbench.ask.working.matching import LEAD, LEAST_RELEVANCE, MOST_FACTS_JUDGED, MOST_PAIRINGS, Matcher, contending
from workbench.ask.working.pairing import Pairing, pairings, topic
from workbench.ask.working.sides import read_sides
from workbench.ask.working.verdicts import is_binding, limits_of
from workbench.ask.working.wording import terms
from workbench.documents import Span
from workbench.results.working import ComputedStep, Input, InputKind, RuleStep, Sentence, Verdict, Working
from workbench.text.modality import modal_cues
from workbench.text.quantities import Bound, Quantity

# Unasked, a rule is shown only when its fact repeats this share of its words.
LEAST_UNASKED = 0.45
MOST_UNASKED = 4
# Before an act is called unrecorded, each statement that holds this share of the question is read.
LEAST_RECORD = 0.55

# These ask for a verdict even where the question reads as a plain yes or no.
_SURE_CUES = terms("meet satisfy enough")
_OUTCOMES = {
    Verdict.SATISFIED: "The requirement is met",
    Verdict.VIOLATED: "The requirement is not met",
    Verdict.NOT_EVALUABLE: "Whether the requirement is met cannot be told",
}


def check_rule(form: Form, index: StatementIndex, events: Events) -> Working | None:
    """For "was it in time?" and its like. The verdict is on the requirement, whichever way the question is put."""
    is_plain = form.kind is Kind.YES_NO and not modal_cues(form.question)
    if not (form.kind is Kind.RULE or (is_plain and terms(form.question) & _SURE_CUES)):
        return None
    matcher = Matcher(form, read_sides(form.question), index)
    scored = matcher.scored()
    if not scored or not matcher.accounts_for([scored[0][1].requirement, *scored[0][1].entries]):
        return _without_fact(form, matcher, events)
    nearest = scored[0][1]
    for _ in range(MOST_FACTS_JUDGED):
        leading = contending(scored)
        done = [each for each in leading[:MOST_FACTS_JUDGED] if events.confirm(each, form.statement)]
        if done:
            is_clear = len({each.verdict for each in [*done, *leading[MOST_FACTS_JUDGED:]]}) == 1
            if is_clear and matcher.accounts_for([done[0].requirement, *done[0].entries]):
                return _verdict(form, done[0], index, events)
            return _no_verdict("More than one requirement or record fits", nearest.requirement, nearest.limit)
        scored = [each for each in scored if each[1] not in leading and each[1].requirement is nearest.requirement]
    return _no_verdict(_not_recorded(form), nearest.requirement, nearest.limit, nearest.fact)


def rules_at(spans: Sequence[Span], index: StatementIndex, events: Events) -> list[RuleStep]:
    """By shared words alone, and only where one fact stands out: nobody asked, so a false alarm costs more."""

    def sets_a_limit(entry: Entry) -> bool:
        return is_binding(entry.statement) and bool(limits_of(entry.statement))

    cited = [
        entry
        for document in index.documents
        for span in spans
        if span.reading_id == document.reading.id
        for entry in document.entries_at(span)
        if entry.statement.quantities
    ][:MOST_PAIRINGS]
    requirements = dict.fromkeys(
        each
        for entry in cited
        for each in ([entry] if sets_a_limit(entry) else index.nearest(topic(entry), 2, sets_a_limit))
    )
    found = []
    for requirement in requirements:
        about = topic(requirement)
        scored = [
            (index.coverage(about, each.terms) + each.fit / 2, each)
            for each in pairings(requirement, limits_of(requirement.statement), frozenset(), index)
            if not each.fact_is_rule and len(about & each.terms) > 1
            if index.coverage(about, each.terms) >= LEAST_UNASKED
            if not index.is_of_another_firm(each.terms, requirement.document)
        ]
        leading = contending(scored)
        is_clear = {each.verdict for each in leading} in ({Verdict.SATISFIED}, {Verdict.VIOLATED})
        if is_clear and {requirement, *leading[0].entries} & set(cited):
            found.append(leading[0])
    worst = sorted(found, key=lambda each: each.verdict is not Verdict.VIOLATED)[:MOST_UNASKED]
    return [rule_step(each, index) for each in worst if events.confirm(each)]


def _verdict(form: Form, pairing: Pairing, index: StatementIndex, events: Events) -> Working:
    """The reason follows a "Yes" or a "No" where it is clear which way the question is put."""
    inputs, steps = inputs_of(pairing)
    rule = rule_step(pairing, index)
    if rule.verdict is Verdict.VIOLATED and pairing.between and _may_be_extended(pairing.requirement):
        why = "The documents do not record whether the period was extended"
        return _no_verdict(why, pairing.requirement, pairing.limit, pairing.fact)
    kept = events.says_kept(form.statement) if form.statement and rule.verdict is not Verdict.NOT_EVALUABLE else None
    opening = "" if kept is None else "Yes. " if kept == (rule.verdict is Verdict.SATISFIED) else "No. "
    sentence = Sentence(text=opening + rule.reason, cites=tuple(range(len(inputs))))
    return Working(inputs=inputs, computed=steps, rules=(rule,), sentences=(sentence,))


def _may_be_extended(rule: Entry) -> bool:
    return any(EXTENDS.search(each.text) for each in limiting_at(rule.document.reading, rule.statement.span))


def inputs_of(pairing: Pairing) -> tuple[tuple[Input, ...], tuple[ComputedStep, ...]]:
    """With the step that gives the fact, where that is the time between two events."""
    rule = input_of(pairing.requirement.statement, pairing.limit, "The requirement", InputKind.RULE)
    if pairing.between and pairing.shown:
        start, end = pairing.between
        return (rule, start.as_input(), end.as_input()), (interval_step(start, end, pairing.shown, (1, 2)),)
    return (rule, input_of(pairing.fact.statement, pairing.found, "The fact")), ()


def rule_step(pairing: Pairing, index: StatementIndex) -> RuleStep:
    rule, fact = pairing.requirement, pairing.fact
    verb = "allows" if pairing.fact_is_rule else "shows"
    shows = f"{fact.document.reading.name} {verb} {limit_in_words(pairing.found)}"
    shows += f", the worst of {pairing.among:,} rows" * (pairing.among > 1)
    if pairing.between and (length := pairing.shown):
        start, end = pairing.between
        shows = f"it is {with_unit(length.value, length.unit, length.kind)} from {start.in_words} to {end.in_words}"
        shows += index.calendar.note(length)
    reason = f"{_OUTCOMES[pairing.verdict]}: {_requires(rule, pairing.limit)}, and {shows}."
    if pairing.verdict is Verdict.NOT_EVALUABLE and pairing.limit.bound is Bound.EXACT and pairing.limit.upper is None:
        reason += " The requirement does not say whether more or less is allowed."
    return RuleStep(requirement=rule.statement.span, fact=fact.statement.span, verdict=pairing.verdict, reason=reason)


def _without_fact(form: Form, matcher: Matcher, events: Events) -> Working | None:
    """The requirement alone, where nothing else that the documents say on its subject shows the act."""
    sides, index = matcher.sides, matcher.index
    best = max(matcher.rules.values(), default=0)
    rules = [each for each, fit in matcher.rules.items() if fit >= LEAST_RELEVANCE and best - fit < LEAD]
    if sides.are_apart or len(rules) != 1 or not is_binding(rules[0].statement):
        return None
    near = (each for each in index.nearest(sides.said, MOST_PAIRINGS) if each is not rules[0])
    records = [each for each in near if index.covered(sides.said, each) >= LEAST_RECORD]
    limits = matcher.limits(rules[0])
    if limits[1:] or len(records) > MOST_FACTS_JUDGED or not matcher.accounts_for([*rules, *records]):
        return None
    if (act := _act(form)) is None and index.covered(sides.said, rules[0]) < LEAST_RECORD:
        return None
    if any(act is None or is_binding(each.statement) or events.shows(each.statement.text, act) for each in records):
        return None
    return _no_verdict(_not_recorded(form), rules[0], limits[0], *records[:1])


def _act(form: Form) -> str | None:
    return act_asked_about(form.statement) if form.statement and form.is_about_the_past else None


def _not_recorded(form: Form) -> str:
    act = _act(form)
    what = f"that {act.replace('The ', 'the ', 1)}" if act else "the fact to hold against the requirement"
    return f"The documents do not record {what}"


def _no_verdict(why: str, requirement: Entry, limit: Quantity, nearest: Entry | None = None) -> Working:
    reason = f"{why}, so whether the requirement is met cannot be told: {_requires(requirement, limit)}."
    inputs = [input_of(requirement.statement, limit, "The requirement", InputKind.RULE)]
    sentences = [Sentence(text=reason, cites=(0,))]
    if nearest:
        inputs.append(Input(span=nearest.statement.span, kind=InputKind.PASSAGE, what="The nearest record"))
        sentences.append(Sentence(text=f"The nearest record is: “{nearest.statement.text}”", cites=(1,)))
    rule = RuleStep(requirement=requirement.statement.span, fact=None, verdict=Verdict.NOT_EVALUABLE, reason=reason)
    return Working(inputs=tuple(inputs), rules=(rule,), sentences=tuple(sentences))


def _requires(entry: Entry, limit: Quantity) -> str:
    return f"{entry.document.reading.name} requires {limit_in_words(limit)}"
