"""Whether the likeliest clause answers the question, or only comes near it, and what is said with it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench.ask.fitted import linear
from workbench.ask.form import TIMELINESS, Form, Kind
from workbench.ask.lookup.candidates import Candidate, Lookup
from workbench.ask.lookup.rivals import rivals
from workbench.ask.lookup.yes_or_no import reply
from workbench.evidence import Clause
from workbench.judge import Judge
from workbench.models.linear import log_odds
from workbench.models.nli import Nli
from workbench.text.modality import Modality

# An answer is read at a glance. Its first clause and what limits that may be longer, since cutting them would mislead.
LONGEST_ANSWER = 1100
# A second clause is given when the models are torn: it has at least this part of the first one's share.
TORN = 0.25
# From this confidence on, the judge's model is asked whether the reader's words answer the question.
CHECKED_FROM = 0.1
# A second clause is judged for a yes or a no if it has this share.
MOST_JUDGED, LEAST_SHARE = 2, 0.04
# From this chance of being unrelated to a yes-or-no question on, a clause is not even quoted.
SILENT_FROM = 0.5
# A question that is this likely to ask for a usual type of clause is declined by the type's examples, not by the judge.
TYPED = 0.5
NOT_WORKED_OUT = (
    "The question seems to need a calculation over a table's rows, and code could not tell which. "
    "Name the column and the rows as the table does."
)
NO_FIGURE = "The nearest clause speaks of this, but gives no figure."
NEITHER = "The models could not tell whether this amounts to a yes or a no."

_LOOKS_BACK = re.compile(r"(?:It|Its|They|Their|These|Those|That|Such|He|She|His|Her)\b|This (?![A-Z])")
_ASKS_FOR_A_NUMBER = re.compile(r"(?i)\bhow (?:many(?! times)|much)\b|\bwhat (?:\w+ )?(?:percentage|rate)\b")
_OVER_ROWS = re.compile(r"\b(?:total|sum|average|combined|altogether|overall|aggregate)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Choice:
    candidates: Sequence[Candidate] = ()
    """The likeliest first."""
    signals: Mapping[str, float] = field(default_factory=dict)
    confidence: float = 0.0
    said: Sequence[Clause] = ()
    """The answer. Empty when the question is declined."""
    is_on_point: bool = False
    """Declined only because its own words do not answer. Code may still work an answer out of it."""
    yes: bool | None = None
    rivals: Sequence[Candidate] = ()
    advice: str = ""
    """What the reviewer should know of how it was chosen or declined."""


def choose(form: Form, lookup: Lookup, judge: Judge, least_confidence: float) -> Choice:
    """Raises `ModelUnavailableError`."""
    candidates = lookup.candidates(form.question, form.kind)
    if not candidates:
        return Choice()
    signals = answer_signals(candidates)
    choice = Choice(candidates, signals, confidence(candidates))
    if form.statement:
        return _closed(choice, form, lookup, judge, least_confidence)
    best = candidates[0].clause
    if best.cells and _OVER_ROWS.search(form.question) and not _OVER_ROWS.search(best.text):
        return replace(choice, confidence=0.0, advice=NOT_WORKED_OUT)
    is_on_point = choice.confidence >= least_confidence
    if is_checked(form, choice.confidence):
        checked = checking_signals(candidates[0], choice.confidence, judge.nli)
        choice = Choice(candidates, signals | checked, linear("checking").of(checked)["answers"])
    if choice.confidence < least_confidence:
        return replace(choice, is_on_point=is_on_point)
    others = rivals(candidates)
    said = _said([each for each in candidates if each not in others], lookup)
    # "The Buyer shall keep insurance" is on the point of "How much insurance?", and does not answer it.
    lacks_figure = all(each.signals["lacks_figure"] for each in candidates if each.clause in said)
    if lacks_figure and _ASKS_FOR_A_NUMBER.search(form.question):
        return replace(choice, confidence=0.0, advice=NO_FIGURE)
    return replace(choice, said=said, rivals=others)


def answer_signals(candidates: Sequence[Candidate]) -> dict[str, float]:
    return {name: float(value) for name, value in candidates[0].signals.items()} | {
        "share": candidates[0].share,
        "best_reader": max(each.signals["reader"] for each in candidates),
    }


def confidence(candidates: Sequence[Candidate]) -> float:
    """That the documents answer the question, as if that were as common as not."""
    return linear("answering").of(answer_signals(candidates))["answers"] if candidates else 0.0


def is_checked(form: Form, unchecked: float) -> bool:
    """The judge reads a yes-or-no question anyway, and no clause states what comes of the question's own figures."""
    return unchecked >= CHECKED_FROM and not form.statement and not form.figures


def checking_signals(best: Candidate, unchecked: float, nli: Nli) -> dict[str, float]:
    """The NLI model follows a paraphrase, and tells a near miss, better than the small models that found the clause."""
    inference = nli.read(best.clause.wording, f'The answer to "{best.question}" is "{best.words}".').inference
    before, entailed = log_odds([unchecked, inference.entailment]).tolist()
    return {"unchecked": before, "entailed": entailed, "entailed_if_typed": entailed * best.signals["typed"]}


def _closed(choice: Choice, form: Form, lookup: Lookup, judge: Judge, least_confidence: float) -> Choice:
    """What must or may be done never shows that it was done."""
    of_events = form.is_about_the_past or form.kind is not Kind.YES_NO
    usable = [each for each in choice.candidates if not of_events or each.clause.modality is Modality.STATEMENT]
    # Only code holds a date against a deadline. The judge reads "not paid by 5 April" as late, whatever the deadline.
    if form.is_about_the_past and TIMELINESS.search(form.question):
        usable = [each for each in usable if TIMELINESS.search(each.clause.text)]
    if not usable or confidence(usable) < least_confidence / 3:
        return replace(choice, confidence=confidence(usable))
    assert form.statement and form.denial
    rankings, unrelated = [lookup.ranking(each, usable) for each in (form.statement, form.denial)], list[float]()
    # "Is it billed monthly or yearly?" takes no yes or no.
    for candidate in [] if " or " in form.statement else usable[:MOST_JUDGED]:
        if unrelated and candidate.share < LEAST_SHARE:
            break
        said = _said([candidate], lookup)
        # The judge reads on, and "It has not been paid" may be what decides.
        after = lookup.beside(candidate, 1)
        if after and after not in said and _LOOKS_BACK.match(after.text) and after.paragraph == said[0].paragraph:
            said.insert(said.index(candidate.clause) + 1, after)
        stated, denied = (ranking.excerpt(candidate.row) for ranking in rankings)
        if (judged := reply(stated, denied, said, judge)).yes is not None:
            said = _with_second(said, candidate, usable, lookup)
            return replace(choice, said=said, yes=judged.yes, confidence=judged.chance)
        unrelated.append(judged.unrelated)
    is_silent = min(unrelated, default=0) >= SILENT_FROM and usable[0].signals["typed"] < TYPED
    if of_events or is_silent or choice.confidence < least_confidence:
        return replace(choice, confidence=min(choice.confidence, least_confidence))
    return replace(choice, said=_said(usable, lookup), advice=NEITHER)


def _said(candidates: Sequence[Candidate], lookup: Lookup) -> list[Clause]:
    first = candidates[0]
    said = [first.clause, *lookup.limiting(first)]
    before = lookup.beside(first, -1) if _LOOKS_BACK.match(first.clause.text) else None
    if before and before not in said and _fits(before, said):
        return [before, *said]
    return _with_second(said, first, candidates, lookup)


def _with_second(said: list[Clause], first: Candidate, among: Sequence[Candidate], lookup: Lookup) -> list[Clause]:
    other = next((each for each in among if each is not first), None)
    if other is None or other.share < TORN * first.share or other.clause in said or not _fits(other.clause, said):
        return said
    return list(dict.fromkeys([*said, other.clause, *lookup.limiting(other)]))


def _fits(clause: Clause, said: Sequence[Clause]) -> bool:
    return sum(len(each.text) for each in (clause, *said)) <= LONGEST_ANSWER
