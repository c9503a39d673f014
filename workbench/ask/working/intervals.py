"""Answers how much time passed between two events that the documents date."""

import re

from workbench.ask.working.calculation import with_unit
from workbench.ask.working.index import Shelf
from workbench.ask.working.meaning import Meaning
from workbench.ask.working.moments import Moment, elapsed, moments_of
from workbench.ask.working.wording import terms, with_kin
from workbench.results.working import ComputedStep, Sentence, Working
from workbench.text.quantities import Quantity, QuantityKind

MOST_STATEMENTS = 12
# The share of the question's words that the two events must hold between them, and the lead over another pair.
LEAST_COVERAGE, LEAD = 0.55, 0.05

_OPENING = re.compile(
    r"""
      \b how \s many \s (?:calendar\s|full\s)?
      (?P<unit> (?:working\s|business\s)? day | hour | minute | week | month ) s \b
    | \b how \s (?: long | much\stime | soon | quickly ) \b
    """,
    re.VERBOSE,
)
_JOINT = re.compile(r"\s(?:and|to|until|after|before|than|did|was|were)\s")
_OF_A_RULE = re.compile(r"\b(?:must|shall|may|can|should|required|allowed|do|does|will)\b")
_FRAME = terms(
    "pass passed elapse elapsed take last lie separate after before later earlier until date day time apart go"
)


def time_between(question: str, shelf: Shelf, meaning: Meaning) -> Working | None:
    text = question.lower()
    opening = _OPENING.search(text)
    if not opening or _OF_A_RULE.search(text):
        return None
    subject = text[: opening.start()] + text[opening.end() :]
    said = terms(subject) - _FRAME
    entries = shelf.nearest(said, MOST_STATEMENTS, moments_of)
    near = dict.fromkeys(each for entry in entries for each in entry.neighbours(1))
    moments = [moment for entry in near for moment in moments_of(entry)]
    splits = [(subject[: joint.start()], subject[joint.end() :]) for joint in _JOINT.finditer(subject)]
    splits = [pair for pair in splits if all(terms(phrase) - _FRAME for phrase in pair)][:4]
    if len(moments) < 2 or not said:
        return None
    meaning.prepare([*(moment.clause for moment in moments), *(phrase for pair in splits for phrase in pair), subject])
    fits = {
        (phrase, moment): _fit(phrase, moment, shelf, meaning)
        for phrase in [subject, *(phrase for pair in splits for phrase in pair)]
        for moment in moments
    }
    pairs = []
    for start in moments:
        for end in (each for each in moments if each.instant > start.instant):
            adjacent = end.entry in start.entry.neighbours(1)
            ways = [
                *splits,
                *(pair[::-1] for pair in splits),
                *([(subject, subject)] if start.entry is end.entry else []),
            ]
            if ways:
                pairs.append((max(fits[a, start] + fits[b, end] for a, b in ways) + 0.1 * adjacent, start, end))
    pairs.sort(key=lambda pair: pair[0], reverse=True)
    if not pairs:
        return None
    score, start, end = pairs[0]
    coverage = shelf.coverage(said, start.entry.terms | end.entry.terms, start.entry.setting | end.entry.setting)
    rival = any(score - other < LEAD and (b.day - a.day) != (end.day - start.day) for other, a, b in pairs)
    stated = shelf.nearest(
        said, 3, lambda entry: any(q.kind is QuantityKind.DURATION for q in entry.statement.quantities)
    )
    if (
        rival
        or coverage < LEAST_COVERAGE
        or any(shelf.coverage(said, entry.terms, entry.setting) > coverage for entry in stated)
    ):
        return None
    timed = start.clock and end.clock and (end.day - start.day).days < 7
    unit = (opening["unit"] or ("hour" if timed else "day")).replace("business", "working")
    shown, _ = elapsed(start, end, unit, shelf.calendar)
    if opening["unit"] and unit in ("hour", "minute") and shown.unit != unit:
        return None
    if unit == "week" and shown.value % 7 == 0:
        shown = shown.model_copy(update={"value": shown.value / 7, "unit": unit})
    step = interval_step(start, end, shown, (0, 1))
    text = f"It is {step.shown} from {start.in_words} to {end.in_words}{shelf.calendar.note(shown)}."
    return Working(
        inputs=(start.as_input(), end.as_input()), computed=(step,), sentences=(Sentence(text=text, cites=(0, 1)),)
    )


def interval_step(start: Moment, end: Moment, length: Quantity, inputs: tuple[int, ...]) -> ComputedStep:
    shown = with_unit(length.value, length.unit, length.kind)
    expression = f"Time from {start.in_words} to {end.in_words}"
    return ComputedStep(expression=expression, inputs=inputs, result=length.value, shown=shown)


def _fit(phrase: str, moment: Moment, shelf: Shelf, meaning: Meaning) -> float:
    said = terms(phrase) - _FRAME
    around = moment.entry.terms | moment.entry.setting
    if not said & (with_kin(moment.terms) | around):
        return -1.0
    return shelf.coverage(said, moment.terms, around) + meaning.nearness(phrase, moment.clause) / 2
