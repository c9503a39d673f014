"""What a reviewer should know beside the answer, although nobody asked."""

from collections.abc import Iterator, Sequence

from workbench.ask.draft import Draft
from workbench.ask.lookup import Choice
from workbench.ask.scope import Scope, holds
from workbench.results.answer import Basis, Notice, NoticeKind
from workbench.results.plan import Plan
from workbench.results.proof import Computed, Proof
from workbench.results.working import RuleStep, Verdict

# Near enough to the line between answering and declining for the reviewer to be told.
UNSURE = 0.7


def of_rivals(choice: Choice, scope: Scope, draft: Draft, plan: Plan) -> Iterator[Notice]:
    """An LLM may have cited either side, so whichever it left out is told."""
    cited = [source.span for number in draft.cites if (source := plan.source(number))]
    for each in [choice.candidates[0], *choice.rivals] if choice.rivals and draft.answered else []:
        if not any(holds(span, each.span) for span in cited):
            place = scope.place(each.span)
            message = f"Another document may answer differently. {place.label} says: “{each.clause.text}”"
            yield Notice(kind=NoticeKind.RIVAL_ANSWER, message=message, places=(place,))


def of_doubt(choice: Choice, draft: Draft) -> Iterator[Notice]:
    if draft.basis is not Basis.QUOTED:
        return
    if choice.advice:
        yield Notice(kind=NoticeKind.LIMIT, message=choice.advice)
    elif draft.answered and choice.said and choice.confidence < UNSURE:
        message = "The quotation is exact, but the local models are unsure that it answers the question."
        yield Notice(kind=NoticeKind.LIMIT, message=message)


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
