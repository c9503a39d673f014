"""Everything can be opened as a claim graph: a memo, an answer and a finding."""

from datetime import date
from typing import Any

from workbench import ask, crosscheck
from workbench.engine.lookups import Lookups
from workbench.errors import NotFoundError, WorkbenchError
from workbench.library.results import Result
from workbench.memos.graphing import as_graph as memo_graph
from workbench.results.answer import Answer
from workbench.results.crosscheck import CrossCheck
from workbench.results.memo import Memo
from workbench.results.own_finding import OwnFinding
from workbench.results.stored import ResultKind
from workbench.review import own_findings


def graph_of(lookups: Lookups, kept: Result, part: str | None) -> tuple[dict[str, Any], date | None]:
    """The graph, and the day as of which its result was checked. `part` is a memo's section or a finding's id."""
    results, catalogue, day = lookups.results, lookups.catalogue, lookups.results.request(kept).pinned_day
    match kept.kind:
        case ResultKind.MEMO:
            return memo_graph(results.body(kept, Memo), kept.title, catalogue, part), day
        case ResultKind.ANSWER:
            answer = results.body(kept, Answer)
            read = {source.span.reading_id: source.span for source in answer.trace.plan.spans}.values()
            cited = [span for span in read if span.document_id in answer.cited_ids]
            versions = [(catalogue.document(span.document_id), lookups.reading_at(span)) for span in cited]
            return ask.as_graph(answer, versions), day
        case ResultKind.CROSS_CHECK:
            check = results.body(kept, CrossCheck)
            if finding := next((found for found in (*check.findings, *check.leads) if found.id == part), None):
                return crosscheck.as_graph(finding, catalogue), None
            raise NotFoundError(f"part: this cross-check has no finding “{part}”. Give a finding's id.")
        case ResultKind.OWN_FINDING:
            own = results.body(kept, OwnFinding)
            for version_id in own.cited_ids:
                lookups.unrestricted_reading(version_id)
            return own_findings.as_graph(own, catalogue), None
    raise WorkbenchError("result_id: only a memo, an answer or a finding can be opened as a graph.")
