"""The whole check of a claim graph, stage by stage."""

from datetime import date

from workbench.graph.answer_quotes import answer_findings
from workbench.graph.binding import bind
from workbench.graph.coverage import coverage
from workbench.graph.propagation import propagate
from workbench.graph.refetch import NOT_REACHED, refetch
from workbench.graph.schema import Citing, Graph
from workbench.graph.structure import Structure
from workbench.graph.summary import as_markdown, summarise
from workbench.progress import Progress, silent
from workbench.results.graph import Finding, Report, Severity
from workbench.settings.graph import GraphSettings
from workbench.sources.source import Source


def validate(
    graph: Graph, answer: str | None, source: Source, day: date, limits: GraphSettings, progress: Progress = silent
) -> Report:
    citing = [node for node in graph.nodes if isinstance(node, Citing)]
    bindings, unreached = [], 0
    for node, served in refetch(citing, source, limits.refetch_seconds, progress):
        bindings.append(bind(node, served, source))
        unreached += served is NOT_REACHED

    structure = Structure(graph)
    propagated = propagate(structure, bindings)
    in_answer = answer_findings(answer, graph, bindings) if answer else ()
    findings = sorted([*structure.findings(), *propagated.findings, *in_answer], key=_worst_first)

    nodes = tuple(propagated.nodes.values())
    checked, not_checked = coverage(nodes, answer)
    summary = summarise(propagated, findings, unreached)
    return Report(
        question=graph.question,
        as_of=day,
        summary=summary.model_copy(update={"display_markdown": as_markdown(summary, not_checked)}),
        nodes=nodes,
        conclusions=tuple(propagated.conclusions),
        findings=tuple(findings),
        checked=tuple(checked),
        not_checked=tuple(not_checked),
        bounded=unreached > 0,
        unreached_clauses=unreached,
        graph=graph.model_dump(mode="json", exclude_unset=True),
        answer=answer,
    )


def _worst_first(finding: Finding) -> tuple[int, str, str]:
    return list(Severity).index(finding.severity), finding.node_id or "", finding.check
