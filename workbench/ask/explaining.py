"""Reads a trace for a reviewer: why was this passage not cited?"""

from workbench.ask.scope import overlap
from workbench.documents import Span
from workbench.results.answer import Answer, Basis
from workbench.results.plan import Reason

_LEFT_OUT = {
    Reason.BUDGET: "It was found, but better evidence had used up the budget of {plan.budget:,} tokens.",
    Reason.SOURCE_CAP: "It was found, but its document had had its share of the evidence, and no room was left over.",
    Reason.LAYER_CAP: "It was found, but only a few pieces of its kind are used, and others fitted better.",
    Reason.RELEVANCE_FLOOR: "Search came upon it, but judged it too far from the question to count as evidence.",
    Reason.TOP_K: "Search came upon it, but ranked it too low: only the best {top_k} passages are used.",
}


def why_not_cited(answer: Answer, span: Span) -> str:
    """One or two plain sentences, from the trace alone."""
    trace, plan = answer.trace, answer.trace.plan
    if cited := [citation.marker for citation in answer.citations if overlap(citation.span, span)]:
        return f"It was cited, as {' and '.join(cited)}."
    if span.reading_id not in plan.reading_ids:
        return "This version of the document was not among those that the question was put to."
    if plan.page and not any(overlap(page, span) for page in plan.page_spans):
        return f"The question names page {plan.page}, so nothing on another page was used."
    if any(overlap(place.span, span) for notice in answer.notices for place in notice.places):
        return "It is not part of the answer, but a notice beside the answer points to it."
    planned = [source.source_no for source in plan.spans if overlap(source.span, span) and source.tokens]
    by_llm = trace.models.gen != "local"
    if planned and by_llm:
        return f"The LLM was given it as S{planned[0]}, and did not cite it."
    if not by_llm and any(overlap(each.span, span) for each in trace.considered):
        outcome = "another sentence answered the question better" if answer.answered else "judged not to give one"
        return f"It was read as a possible answer, and {outcome}."
    if planned:
        worked = any(sentence.basis is Basis.WORKED_OUT for sentence in answer.sentences)
        why = "the working did not need it" if worked else "other sentences were nearer to the question"
        return f"It was among the evidence, but {why}."
    if rejection := next((each for each in plan.rejections if overlap(each.span, span)), None):
        why = _LEFT_OUT.get(rejection.reason, "It was found, but left out of the evidence.")
        return why.format(plan=plan, top_k=trace.request.get("top_k", "few"))
    if trace.request.get("query") and not trace.request.get("search"):
        return "Only the rows that the query selects were used, and it is not among those that were kept."
    return "Search did not find it near the question. Ask again with some of its own words."
