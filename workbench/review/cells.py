"""What a decision on a checklist's cell means: what it teaches, and for how long it stands."""

from workbench.documents import Span
from workbench.library.examples import Lesson
from workbench.results.checklist import Outcome
from workbench.review.passages import Passages
from workbench.review.records import Action, Decision
from workbench.review.subjects import Quote, Subject

_OPPOSED = {Action.ACCEPT: Outcome.CONFLICT, Action.PARTLY: Outcome.CONFLICT, Action.REJECT: Outcome.EVIDENCE_FOUND}
_DECIDING = (Outcome.CONFLICT.capitalize(), Outcome.EVIDENCE_FOUND.capitalize())


def clause_of(action: Action, picked: Span | None, quotes: tuple[Quote, ...]) -> Span | None:
    """The clause that she picked, or else the check's own where she agrees with it."""
    agreed = {Action.ACCEPT: _DECIDING[1:], Action.PARTLY: _DECIDING, Action.REJECT: _DECIDING[:1]}.get(action, ())
    return picked or next((quote.span for quote in quotes if quote.role in agreed), None)


def is_in_conflict(picked: Span, quotes: tuple[Quote, ...]) -> bool:
    conflicting = (quote.span for quote in quotes if quote.role == Outcome.CONFLICT.capitalize())
    return any(span and span.reading_id == picked.reading_id and span.overlaps(picked) for span in conflicting)


def taught(action: Action, picked: Span | None, quotes: tuple[Quote, ...]) -> tuple[Lesson, Span] | None:
    if action not in _OPPOSED:
        return None
    if clause := clause_of(action, picked, quotes):
        return Lesson.MEETS if action is Action.ACCEPT else Lesson.FALLS_SHORT, clause
    offered = next((quote.span for quote in quotes if quote.role == Outcome.EVIDENCE_FOUND.capitalize()), None)
    return (Lesson.BESIDE_THE_POINT, offered) if offered else None


def still_stands(decision: Decision, before: Subject, after: Subject, passages: Passages) -> bool:
    """On the same rule: while the supplier's text is the same, or else while her clause is.

    A new text needs a new look where the check finds the opposite of her decision in words that it had not shown her.
    """
    old, new = ([passages.current_reading(id_) for id_ in each.searched] for each in (before, after))
    if {reading.text for reading in old} == {reading.text for reading in new}:
        return True
    seen = {(quote.role, quote.text) for quote in before.quotes}
    opposed = (quote for quote in after.quotes if quote.role.lower() == _OPPOSED.get(decision.action))
    newly_opposed = any((quote.role, quote.text) not in seen for quote in opposed)
    if newly_opposed or not (clause := clause_of(decision.action, decision.evidence, before.quotes)):
        return False
    place = passages.place(clause)
    versions = (passages.document(reading.document_id) for reading in new if reading.name == place.name)
    return any(passages.survives(place, version) for version in versions)
