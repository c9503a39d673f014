"""Whether the likeliest clause answers the question, or only comes near it, and what is said with it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.ask.form import Form, Kind
from workbench.ask.lookup.answering import checked
from workbench.ask.lookup.candidates import Candidate, Lookup, ranked
from workbench.ask.lookup.rivals import rivals
from workbench.ask.lookup.yes_or_no import reply
from workbench.ask.tables.question import Role, read_question
from workbench.ask.tables.wording import terms
from workbench.evidence import Clause
from workbench.judge import Judge
from workbench.text.modality import Modality

# An answer is read at a glance. Its first clause and what limits that may be longer, since cutting them would mislead.
LONGEST_ANSWER = 1100
# A second clause is given if it has this part of the first one's chance.
TORN = 0.6
MOST_JUDGED = 2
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

_ASKS_FOR_A_NUMBER = re.compile(r"(?i)\bhow (?:many(?! times)|much)\b|\bwhat (?:\w+ )?(?:percentage|rate)\b")
_LOOKS_BACK = re.compile(r"(?:It|Its|They|Their|These|Those|That|Such|He|She|His|Her)\b|This (?![A-Z])")


@dataclass(frozen=True)
class Choice:
    candidates: Sequence[Candidate] = ()
    """The likeliest first."""
    confidence: float = 0.0
    said: Sequence[Clause] = ()
    """The answer. Empty when the question is declined."""
    yes: bool | None = None
    rivals: Sequence[Candidate] = ()
    advice: str = ""
    """What the reviewer should know of how it was chosen or declined."""


def choose(form: Form, lookup: Lookup, judge: Judge, least_confidence: float) -> Choice:
    """Raises `ModelUnavailableError`."""
    candidates = checked(ranked(lookup.read(form.question, form.kind)), judge.nli)
    if not candidates:
        return Choice()
    choice = Choice(candidates, candidates[0].chance)
    if form.statement:
        return _closed(choice, form, lookup, judge, least_confidence)
    best = candidates[0].clause
    if (
        best.cells
        and (asked := read_question(form.question)).operation
        and not asked.keys(Role.CUE) <= terms(best.text)
    ):
        return replace(choice, confidence=0.0, advice=NOT_WORKED_OUT)
    if choice.confidence < least_confidence:
        return choice
    others = rivals(candidates)
    said = _said([each for each in candidates if each not in others])
    # "The Buyer shall keep insurance" is on the point of "How much insurance?", and does not answer it.
    lacks_figure = all(each.signals["lacks_figure"] for each in candidates if each.clause in said)
    if lacks_figure and _ASKS_FOR_A_NUMBER.search(form.question):
        return replace(choice, confidence=0.0, advice=NO_FIGURE)
    return replace(choice, said=said, rivals=others)


def _closed(choice: Choice, form: Form, lookup: Lookup, judge: Judge, least_confidence: float) -> Choice:
    """What must or may be done never shows that it was done."""
    of_events = form.is_about_the_past or form.kind is not Kind.YES_NO
    usable = [each for each in choice.candidates if not of_events or each.clause.modality is Modality.STATEMENT]
    # Only code holds a figure against a limit. The judge reads "not paid by 5 April" as late, whatever the deadline.
    if form.kind is Kind.RULE and (form.is_about_the_past or not form.figures):
        usable = [each for each in usable if not each.clause.quantities]
    choice = replace(choice, confidence=usable[0].chance if usable else 0.0)
    if not usable:
        return choice
    assert form.statement and form.denial
    rankings, unrelated = [lookup.ranking(each, usable) for each in (form.statement, form.denial)], list[float]()
    # "Is it billed monthly or yearly?" takes no yes or no.
    for candidate in [] if " or " in form.statement else [each for each in usable[:MOST_JUDGED] if each.chance]:
        said, after = _said([candidate]), candidate.beside(1)
        # The judge reads on, and "It has not been paid" may be what decides.
        if after and after not in said and _LOOKS_BACK.match(after.text) and after.paragraph == said[0].paragraph:
            said.insert(said.index(candidate.clause) + 1, after)
        elif candidate.chance < least_confidence / 3:
            break
        stated, denied = (ranking.excerpt(candidate.row) for ranking in rankings)
        if (judged := reply(stated, denied, said, judge)).yes is not None:
            said = _with_second(said, candidate, usable)
            return replace(choice, said=said, yes=judged.yes, confidence=judged.chance)
        unrelated.append(judged.unrelated)
    is_silent = min(unrelated, default=0) >= SILENT_FROM and usable[0].signals["typed"] < TYPED
    if of_events or is_silent or choice.confidence < least_confidence:
        return replace(choice, confidence=min(choice.confidence, least_confidence))
    return replace(choice, said=_said(usable), advice=NEITHER)


def _said(candidates: Sequence[Candidate]) -> list[Clause]:
    first = candidates[0]
    said = [first.clause, *first.limiting]
    before = first.beside(-1) if _LOOKS_BACK.match(first.clause.text) else None
    if before and before not in said and _fits(before, said):
        return [before, *said]
    return _with_second(said, first, candidates)


def _with_second(said: list[Clause], first: Candidate, among: Sequence[Candidate]) -> list[Clause]:
    other = next((each for each in among if each is not first), None)
    if other is None or other.chance < TORN * first.chance or other.clause in said or not _fits(other.clause, said):
        return said
    return list(dict.fromkeys([*said, other.clause, *other.limiting]))


def _fits(clause: Clause, said: Sequence[Clause]) -> bool:
    return sum(len(each.text) for each in (clause, *said)) <= LONGEST_ANSWER
