"""Answers with no LLM: a document's own sentences, or the rows that a query selects."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import accumulate

from workbench.ask.draft import NOT_FOUND, Draft, drafted
from workbench.ask.lookup import Choice
from workbench.ask.scope import Scope
from workbench.claims import Statement, StatementKind
from workbench.claims.document import statements_at
from workbench.documents import Span
from workbench.evidence import Clause
from workbench.results.answer import Basis, Notice, NoticeKind
from workbench.results.plan import Plan
from workbench.results.working import ComputedStep, Input, InputKind, Sentence, Working
from workbench.text.counting import counted

# An answer is read at a glance. One sentence may be longer, since cutting it could drop its exception.
LONGEST_ANSWER = 560
MOST_ROWS_LISTED = 50
MOST_NAMED = 10


def chosen(choice: Choice, plan: Plan, scope: Scope) -> Draft:
    """The clauses that answer, after any "Yes" or "No"; or else where no answer was found."""
    if not choice.said:
        return Draft(text=f"{NOT_FOUND} {searched(scope)}")
    opening = {None: "", True: "Yes. ", False: "No. "}[choice.yes]
    return replace(quoted(choice.said, plan, opening), chance=choice.confidence)


def searched(scope: Scope) -> str:
    names = [reading.name for reading in scope.readings[:MOST_NAMED]]
    more = len(scope.readings) - len(names)
    page = f"page {scope.page} of " if scope.page else ""
    return f"Searched: {page}{', '.join(names)}{f' and {more:,} more' if more else ''}."


def quoted(found: Sequence[Statement | Clause], plan: Plan, opening: str = "") -> Draft:
    """What did not fit into the plan is not said."""
    cited = [(each.text, [source.source_no]) for each in found if each.span and (source := plan.holding(each.span))]
    cited[:1] = [(opening + text, cites) for text, cites in cited[:1]]
    if len(cited) < len(found):
        message = "The likeliest answer did not fit into the evidence budget. Raise budget_tokens, and ask again."
        return Draft(notices=(Notice(kind=NoticeKind.LIMIT, message=message),))
    return drafted(cited, Basis.QUOTED) if cited else Draft()


def opening_of(places: Sequence[Span], scope: Scope, plan: Plan) -> Draft:
    """What a named provision or page says, as far as a short answer goes."""
    first = [place for place in places if place.reading_id == places[0].reading_id]
    every = [statement for place in first for statement in statements_at(scope.reading(place), place)]
    every = [each for each in every if plan.holding(each.span) and each.kind is not StatementKind.LEAD_IN]
    count = max(1, sum(length <= LONGEST_ANSWER for length in accumulate(len(each.text) for each in every)))
    draft = quoted(every[:count], plan)
    if len(every) <= count:
        return draft
    message = "This is only how the place begins. Open the source to read the rest."
    return replace(draft, notices=(Notice(kind=NoticeKind.TRUNCATED, message=message),), truncated=True)


def selected_rows(rows: Sequence[Span], scope: Scope) -> Working:
    """The true count, and the first rows."""
    listed = rows[:MOST_ROWS_LISTED]
    texts = [" ".join(each.text for each in statements_at(scope.reading(row), row)) for row in listed]
    inputs = tuple(Input(span=row, kind=InputKind.TABLE, what=text) for row, text in zip(listed, texts, strict=True))
    count = ComputedStep(
        expression="Count of the rows that the query selects",
        inputs=tuple(range(len(listed))),
        result=Decimal(len(rows)),
        shown=f"{len(rows):,}",
    )
    rest = f", of which these are the first {len(listed)}" if len(rows) > len(listed) else ""
    head = Sentence(text=f"The query selects {counted(len(rows), 'row')}{rest}.", cites=())
    each_row = (Sentence(text=text, cites=(index,)) for index, text in enumerate(texts))
    return Working(inputs=inputs, computed=(count,), sentences=(head, *each_row))
