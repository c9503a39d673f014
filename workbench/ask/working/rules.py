"""Holds the requirement that a question is about against its fact, and finds the rules that bear on some evidence."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from workbench.ask.working.calculation import expression_of, result_in_words, with_unit
from workbench.ask.working.figures import place_of
from workbench.ask.working.index import Entry, Shelf
from workbench.ask.working.intervals import interval_step, weekdays_note
from workbench.ask.working.meaning import Meaning
from workbench.ask.working.pairing import Pairing, extreme_in, pairings, topic
from workbench.ask.working.question import Operation
from workbench.ask.working.steps import ComputedStep, Input, InputKind, RuleStep, Sentence, Verdict, Working
from workbench.ask.working.verdicts import is_binding, limit_in_words, limits_of
from workbench.ask.working.wording import Terms, terms, with_kin
from workbench.documents import Span
from workbench.text.arithmetic import evaluate
from workbench.text.quantities import Bound, Quantity, QuantityKind

MOST_CANDIDATES, MOST_REQUIREMENTS = 40, 5
# Of the pairings that share most words, so many are also compared by meaning.
MOST_PAIRINGS = 30
# The share of the question's words that requirement and fact must hold between them.
LEAST_COVERAGE = 0.4
# How far each side must be about the question, and both about one thing: shared words plus nearness of meaning.
LEAST_RELEVANCE, LEAST_LINK = 0.35, 0.25
# A pairing with another verdict must trail by this much.
LEAD = 0.1
# A fact that is itself a rule, or stands beside the requirement, is less often the one that is meant.
RULE_AS_FACT, SAME_DOCUMENT = 0.35, 0.15
# "The heaviest" is one of a table's rows.
PICKED_ROW = 0.5
# Unasked, a rule is shown only when its fact repeats this share of its words.
LEAST_UNASKED = 0.45
MOST_UNASKED = 4
# Parties are introduced in a document's first statements.
OPENING = 5

_YES_OR_NO = re.compile(r"(?:^|[,:]\s)(?:is|are|was|were|do|does|did|has|have|had|will|would)(?:n['’]t)?\s|\bwhether\b")
_KEEPING = """time timely late early deadline within meet comply compliance compliant conform satisfy fulfil breach
    violate exceed enough sufficient adequate require requirement allow permit limit cap maximum minimum threshold
    respect honour observe line accordance consistent acceptable agreed promptly quickly soon fast too over under
    above below inside outside range window target overdue schedule rule obligation"""
_KEEPING_TERMS = terms(_KEEPING)
_FRAME = _KEEPING_TERMS | terms(
    "period set stay remain go keep long often whether check condition actual actually term promise commitment standard stated all any"
)
_ASKS_WHAT_IS_REQUIRED = re.compile(
    r"^(?:is|are)\sthere\b|\b(?:required|allowed|permitted|obliged|ha(?:ve|s)|need)\sto\b|^(?:does|do)\b.*\b(?:require|allow|permit|set|specify|state)\s"
)
_MARGIN = re.compile(
    r"""
      \b by \s how \s (?: much | many ) \b | \b how \s (?: far | late | early ) \b
    | \b how \s (?: much | many ) \s (?: \w+ \s ){0,2}? (?<!was\s) (?<!is\s)
      (?: late | early | overdue | over | under | above | below | short | beyond | past | ahead | headroom | margin ) \b
    | \b how \s many \s (?: \w+ \s ){1,2} (?: before | after ) \s the \s (?: \w+ \s )? deadline \b
    | \b the \s (?: excess | shortfall | overrun | headroom ) \b
    """,
    re.VERBOSE,
)
_MARGIN_UNIT = re.compile(r"how many (?:\w+ )?(minute|hour|day|week|month|year)s")
_NAME = re.compile(r"(?<=\s)(?:[A-Z][\w-]*|\w+-\d[\w-]*)")
_AGAINST = re.compile(r"\b(?:meets?|compl\w+|satisf\w+|within|in line with|consistent with|conform\w*|under|by)\s(.*)")
_OUTCOMES = {
    Verdict.SATISFIED: "The requirement is met",
    Verdict.VIOLATED: "The requirement is not met",
    Verdict.NOT_EVALUABLE: "Whether the requirement is met cannot be told",
}


def check_rule(question: str, shelf: Shelf, meaning: Meaning) -> Working | None:
    """For "was it in time?" and its like. The verdict is on the requirement, whichever way the question is put."""
    text = question.lower().strip()
    if not _YES_OR_NO.search(text) or not terms(text) & _KEEPING_TERMS or _ASKS_WHAT_IS_REQUIRED.search(text):
        return None
    pairing = _best_pairing(question, shelf, meaning)
    if pairing is None:
        return None
    inputs, steps = _inputs(pairing)
    rule = _rule_step(pairing)
    sentence = Sentence(text=rule.reason, cites=tuple(range(len(inputs))))
    return Working(inputs=inputs, computed=steps, rules=(rule,), sentences=(sentence,))


def margin_to_limit(question: str, shelf: Shelf, meaning: Meaning) -> Working | None:
    """For "how many days late?" and "by how much is it over the limit?"."""
    text = question.lower()
    if not _MARGIN.search(text) or re.search(r"\b(?:must|shall|may|can)\b", text):
        return None
    unit = _MARGIN_UNIT.search(text)
    subject = question[unit.end() :] if unit else question
    pairing = _best_pairing(subject, shelf, meaning, by_value=True, in_time=bool(unit))
    margin = pairing and _margin(pairing, unit[1] if unit else None)
    if pairing is None or not margin:
        return None
    inputs, steps = _inputs(pairing)
    expression, result, shown = margin
    everything = tuple(range(len(inputs)))
    step = ComputedStep(expression=expression, inputs=everything, result=result, shown=shown)
    rule = _rule_step(pairing)
    sentences = (
        Sentence(text=f"The difference is {shown}.", cites=everything),
        Sentence(text=rule.reason, cites=everything),
    )
    return Working(inputs=inputs, computed=(*steps, step), rules=(rule,), sentences=sentences)


def rules_at(spans: Sequence[Span], shelf: Shelf) -> list[RuleStep]:
    """By shared words alone, and only where one fact stands out: nobody asked, so a false alarm costs more."""
    cited = [
        entry
        for document in shelf.documents
        for span in spans
        if span.reading_id == document.reading.id
        for entry in document.entries
        if entry.statement.span.overlaps(span) and entry.statement.quantities
    ][:MOST_PAIRINGS]
    requirements = dict.fromkeys(
        each for entry in cited for each in ([entry] if _is_rule(entry) else shelf.nearest(topic(entry), 2, _is_rule))
    )
    found = []
    for requirement in requirements:
        about = topic(requirement)
        scored = [
            (shelf.coverage(about, each.terms) + each.fit / 2, each)
            for each in pairings(requirement, frozenset(), shelf)
            if each.found.bound is Bound.EXACT and each.limit.bound is not Bound.EXACT or each.limit.upper is not None
            if not any(is_binding(entry.statement) for entry in each.entries) and len(about & each.terms) > 1
            if shelf.coverage(about, each.terms) >= LEAST_UNASKED
        ]
        best = _clear_best(scored, by_value=False)
        if best and best.verdict is not Verdict.NOT_EVALUABLE and {requirement, *best.entries} & set(cited):
            found.append(_rule_step(best))
    return sorted(found, key=lambda rule: rule.verdict is not Verdict.VIOLATED)[:MOST_UNASKED]


def _is_rule(entry: Entry) -> bool:
    return is_binding(entry.statement) and bool(limits_of(entry.statement))


def _best_pairing(
    question: str, shelf: Shelf, meaning: Meaning, *, by_value: bool = False, in_time: bool = False
) -> Pairing | None:
    said = terms(question) - _FRAME
    requirements = shelf.widely(said, MOST_CANDIDATES, lambda entry: limits_of(entry.statement))
    if not said or not any(said & with_kin(entry.terms) for entry in shelf.nearest(said, 1)):
        return None
    meaning.prepare([question, *(entry.statement.text for entry in requirements)])
    requirements.sort(
        key=lambda entry: (
            shelf.coverage(said, entry.terms, entry.setting) + meaning.nearness(question, entry.statement.text)
        ),
        reverse=True,
    )
    del requirements[MOST_REQUIREMENTS:]
    # The question may share words with the fact alone, which then leads to its requirement.
    for fact in shelf.nearest(said, 2, lambda entry: entry.statement.quantities):
        requirements += shelf.nearest(topic(fact), 2, _is_rule)
    timed = (QuantityKind.DURATION, QuantityKind.DATE, QuantityKind.FREQUENCY)
    in_time = in_time or bool(re.search(r"(?i)\b(?:(?:in|on) time|late|deadline|timely|overdue|promptly)\b", question))
    against = _AGAINST.search(question.lower())
    source = terms(against[1]) if against else frozenset()
    by_words = {
        each: _by_words(said, each, shelf) + 0.2 * bool(source & requirement.document.name - each.fact.document.name)
        for requirement in dict.fromkeys(requirements)
        for each in pairings(requirement, said, shelf, extreme_in(question))
        if (each.limit.kind in timed or not in_time) and _has_names(question, each)
    }
    leading = sorted(by_words, key=by_words.__getitem__, reverse=True)[:MOST_PAIRINGS]
    leading = [each for each in leading if _coverage(said, each, shelf) >= LEAST_COVERAGE]
    meaning.prepare(
        [question, *(text for each in leading for text in (each.requirement.statement.text, each.text))]
        if leading
        else []
    )
    scored = []
    for each in leading:
        rule = each.requirement.statement.text
        near = (
            meaning.nearness(question, rule),
            meaning.nearness(question, each.text),
            meaning.nearness(rule, each.text),
        )
        shared = _shared(said, each, shelf)
        sums = [a + b for a, b in zip(near, shared, strict=True)]
        if min(sums[:2]) >= LEAST_RELEVANCE and sums[2] >= LEAST_LINK:
            scored.append((by_words[each] + sum(near), each))
    return _clear_best(scored, by_value=by_value)


def _shared(said: Terms, pairing: Pairing, shelf: Shelf) -> tuple[float, float, float]:
    """The words shared by question and requirement, by question and fact, and by requirement and fact."""
    rule, fact = pairing.requirement, pairing.fact
    return (
        shelf.coverage(said, rule.terms, rule.setting),
        shelf.coverage(said, pairing.terms, fact.setting),
        shelf.coverage(topic(rule), pairing.terms, fact.setting),
    )


def _coverage(said: Terms, pairing: Pairing, shelf: Shelf) -> float:
    around = pairing.requirement.setting | pairing.fact.setting
    around = around.union(*(each.terms for each in pairing.fact.neighbours(1)))
    return shelf.coverage(said, pairing.requirement.terms | pairing.terms, around)


def _by_words(said: Terms, pairing: Pairing, shelf: Shelf) -> float:
    rule = pairing.requirement
    score = sum(_shared(said, pairing, shelf)) / 2 + _coverage(said, pairing, shelf) + pairing.fit
    score += PICKED_ROW * (pairing.among > 1 and pairing.extreme is not None)
    is_rule = not pairing.between and (is_binding(pairing.fact.statement) or pairing.found.bound is not Bound.EXACT)
    score -= RULE_AS_FACT * is_rule + SAME_DOCUMENT * (rule.document is pairing.fact.document)
    return score - RULE_AS_FACT / 2 * (
        (not is_binding(rule.statement)) + (pairing.limit.bound is Bound.EXACT and pairing.limit.upper is None)
    )


def _has_names(question: str, pairing: Pairing) -> bool:
    """A fact about one site or invoice says nothing of another that its document also names."""
    document = pairing.fact.document
    near = [pairing.requirement, *document.entries[:OPENING], *pairing.requirement.document.entries[:OPENING]]
    near += [each for entry in pairing.entries for each in entry.neighbours(0 if entry.statement.values else 1)]
    known = pairing.fact.setting.union(pairing.requirement.setting, *(entry.terms for entry in near))
    missing = terms(" ".join(_NAME.findall(question))) - with_kin(known)
    return not any(each in document.postings or each.isdigit() for each in missing)


def _clear_best(scored: list[tuple[float, Pairing]], *, by_value: bool) -> Pairing | None:
    def outcome(pairing: Pairing) -> object:
        return frozenset((pairing.limit.value, pairing.found.value)) if by_value else pairing.verdict

    if not scored:
        return None
    top, best = max(scored, key=lambda each: each[0])
    return None if any(top - score < LEAD and outcome(each) != outcome(best) for score, each in scored) else best


def _inputs(pairing: Pairing) -> tuple[tuple[Input, ...], tuple[ComputedStep, ...]]:
    def read(entry: Entry, quantity: Quantity, kind: InputKind, what: str) -> Input:
        value = None if quantity.kind is QuantityKind.DATE else quantity.value
        return Input(
            span=entry.statement.span, kind=kind, what=what, figure=place_of(quantity, entry.statement), value=value
        )

    rule = read(pairing.requirement, pairing.limit, InputKind.RULE, "The requirement")
    if pairing.between and pairing.shown:
        start, end = pairing.between
        return (rule, start.as_input(), end.as_input()), (interval_step(start, end, pairing.shown, (1, 2)),)
    kind = InputKind.TABLE if pairing.fact.statement.values else InputKind.PASSAGE
    return (rule, read(pairing.fact, pairing.found, kind, "The fact")), ()


def _rule_step(pairing: Pairing) -> RuleStep:
    rule, fact = pairing.requirement, pairing.fact
    shows = f"{fact.document.reading.name} shows {limit_in_words(pairing.found)}"
    if pairing.among > 1:
        shows += f", the {'worst' if pairing.extreme is None else 'highest' if pairing.extreme else 'lowest'} of {pairing.among:,} rows"
    if pairing.between and (length := pairing.shown):
        start, end = pairing.between
        shows = f"it is {with_unit(length.value, length.unit, length.kind)} from {start.in_words} to {end.in_words}"
        shows += weekdays_note(length)
    reason = f"{_OUTCOMES[pairing.verdict]}: {rule.document.reading.name} requires {limit_in_words(pairing.limit)}, and {shows}."
    return RuleStep(requirement=rule.statement.span, fact=fact.statement.span, verdict=pairing.verdict, reason=reason)


def _margin(pairing: Pairing, unit: str | None) -> tuple[str, Decimal, str] | None:
    limit, found = pairing.limit, pairing.shown or pairing.found
    if limit.kind is QuantityKind.DATE:
        days: list[date] = sorted(day for day in (limit.day, found.day) if day)
        if len(days) < 2 or unit not in (None, "day"):
            return None
        result = Decimal((days[1] - days[0]).days)
        return (
            f"Time from {days[0]:%d %B %Y} to {days[1]:%d %B %Y}",
            result,
            with_unit(result, "day", QuantityKind.DURATION),
        )
    if limit.upper is not None and (value := found.in_unit(limit.unit)) is not None and value > limit.upper:
        limit = limit.model_copy(update={"value": limit.upper})
    common = unit if unit and limit.in_unit(unit) is not None else found.unit
    values = [value for value in (limit.in_unit(common), found.in_unit(common)) if value is not None]
    if len(values) < 2 or found.upper is not None:
        return None
    expression = expression_of(Operation.DIFFERENCE, sorted(values))
    result = evaluate(expression)
    return expression, result, result_in_words(Operation.DIFFERENCE, result, found.model_copy(update={"unit": common}))
