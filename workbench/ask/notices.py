"""What a reviewer should know beside the answer, although nobody asked."""

from collections.abc import Iterator, Sequence

from workbench.ask.answer import Computed, Notice, NoticeKind, Proof
from workbench.ask.draft import Draft
from workbench.ask.lookup import Choice, Weighed
from workbench.ask.plan import Plan
from workbench.ask.scope import Scope, holds
from workbench.ask.working import RuleStep, Verdict
from workbench.claims.extraction import glossary
from workbench.text.quantities import find_quantities
from workbench.text.stems import stems

MOST_RIVALS = 2
# A sentence much further from the question than the answer is on another matter, whatever figure it has.
RIVAL_COSINE_GAP = 0.15


def rivals(choice: Choice, scope: Scope) -> list[Weighed]:
    """Sentences of other documents that would answer the question too, and differently."""
    if not choice.answered:
        return []
    best, *others = choice.weighed
    found: dict[str, Weighed] = {}
    for other in others:
        document = other.candidate.statement.span.reading_id
        near = other.candidate.cosine >= best.candidate.cosine - RIVAL_COSINE_GAP
        elsewhere = document != best.candidate.statement.span.reading_id
        if elsewhere and near and other.stands_alone and _differ(best, other, scope):
            found.setdefault(document, other)
    return list(found.values())[:MOST_RIVALS]


def of_rivals(choice: Choice, scope: Scope, draft: Draft, plan: Plan) -> Iterator[Notice]:
    """An LLM may have cited either side, so whichever it left out is told."""
    others = rivals(choice, scope) if draft.answered else []
    cited = [source.span for number in draft.cites if (source := plan.source(number))]
    for each in [choice.weighed[0], *others] if others else []:
        statement = each.candidate.statement
        if not any(holds(span, statement.span) for span in cited):
            place = scope.place(statement.span)
            message = f"Another document may answer differently. {place.label} says: “{statement.text}”"
            yield Notice(kind=NoticeKind.RIVAL_ANSWER, message=message, places=(place,))


def of_rules(steps: Sequence[RuleStep], asked: Sequence[RuleStep], scope: Scope) -> Iterator[Notice]:
    answered = {(step.requirement, step.fact) for step in asked}
    for step in steps:
        if step.verdict is Verdict.VIOLATED and (step.requirement, step.fact) not in answered:
            places = tuple(scope.place(span) for span in (step.requirement, step.fact) if span)
            message = f"A rule in {places[0].label} appears to be violated. {step.reason}"
            yield Notice(kind=NoticeKind.VIOLATED_RULE, message=message, places=places)


def of_faults(draft: Draft, plan: Plan, proof: Proof | None) -> Iterator[Notice]:
    for step in proof.steps if proof else ():
        if isinstance(step, Computed) and not step.arithmetic_ok:
            yield Notice(kind=NoticeKind.WRONG_CALCULATION, message=step.statement)
    if unknown := [f"[S{number}]" for number in draft.cites if plan.source(number) is None]:
        message = f"The answer cites {', '.join(unknown)}, and the LLM was given no such source."
        yield Notice(kind=NoticeKind.UNKNOWN_MARKER, message=message)


def of_unread_pages(scope: Scope) -> Iterator[Notice]:
    for reading in scope.readings:
        if pages := [str(page) for page in reading.unread_pages if scope.page in (None, page)]:
            which = f"Page {pages[0]}" if len(pages) == 1 else f"Pages {', '.join(pages)}"
            message = f"{which} of {reading.name} could not be read, so an answer there would be missed."
            yield Notice(kind=NoticeKind.UNREAD_PAGES, message=message)


def _differ(one: Weighed, other: Weighed, scope: Scope) -> bool:
    figures, others = ([q for q in find_quantities(each.words) if not q.weak] for each in (one, other))
    if figures or others:
        pairs = [(mine, theirs) for mine in figures for theirs in others if mine.comparable(theirs)]
        return bool(pairs) and not any(mine.same_value(theirs) for mine, theirs in pairs)
    names = [glossary(scope.reading(e.candidate.statement.span)).resolve(e.words) for e in (one, other)]
    proper = all(any(word[0].isupper() for word in name.split()) for name in names)
    return proper and set(stems(names[0])).isdisjoint(stems(names[1]))
