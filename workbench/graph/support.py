"""Asks the judge whether what each conclusion rests on supports it. No ceiling or outcome changes."""

from collections.abc import Callable

from workbench.documents import Reading, Span
from workbench.evidence import Clause
from workbench.evidence.clauses import clauses_at
from workbench.graph.coverage import CLAIM_SUPPORT
from workbench.graph.summary import as_markdown
from workbench.judge import Argument, ClaimText, Judge, overruled
from workbench.judge.claims import held_to_its_limits
from workbench.progress import Progress
from workbench.results import graph
from workbench.results.graph import Kind
from workbench.results.verification import JudgedClaim, Status, Wording


def with_support(
    report: graph.Report, reading_of: Callable[[Span], Reading], judge: Judge, progress: Progress
) -> graph.Report:
    nodes = {node.id: node for node in report.nodes}
    premises = {node.id: _premises(node, reading_of) for node in report.nodes}
    arguments = [
        Argument(
            claim=ClaimText(text=nodes[conclusion.id].text),
            premises=tuple(premise for link in conclusion.reason_chain for premise in premises.get(link.node_id, ())),
        )
        for conclusion in report.conclusions
    ]
    cited = {node.span.reading_id: reading_of(node.span) for node in report.nodes if node.span and premises[node.id]}
    support = judge.weigh(arguments, list(cited.values()), progress)
    if support.status is Status.UNAVAILABLE:
        return _told(report, support.reason or "", {}).model_copy(update={"support": support})
    judged = {
        entry.id: _held_to_the_quotes(held_to_its_limits(claim, reading_of), entry)
        for claim, entry in zip(support.claims, report.summary.conclusions, strict=True)
    }
    support = support.model_copy(update={"claims": tuple(judged.values())})
    checked = {node_id: claim for node_id, claim in judged.items() if claim.wording is not Wording.NOT_CHECKED}
    return _told(report, "", checked).model_copy(update={"support": support})


def _premises(node: graph.NodeResult, reading_of: Callable[[Span], Reading]) -> list[Clause]:
    if node.kind is Kind.FACT:
        return [Clause.given(node.text, node.id)]
    if node.status is graph.Status.BOUND and node.span and node.citation:
        return clauses_at(reading_of(node.span), node.citation.pieces, node.id)
    return []


def _held_to_the_quotes(claim: JudgedClaim, entry: graph.ConclusionSummary) -> JudgedClaim:
    claim = claim.model_copy(update={"id": entry.id})
    if entry.outcome_code is graph.Outcome.NOT_ESTABLISHED:
        return overruled(claim, "a quote or a step that the conclusion rests on failed its check")
    return claim


def _told(report: graph.Report, why_not: str, judged: dict[str, JudgedClaim]) -> graph.Report:
    """The report with each suggestion beside its conclusion, and its lists of checks brought up to date."""
    checked = [ran for ran in report.checked if ran.id != CLAIM_SUPPORT]
    not_checked = [skipped for skipped in report.not_checked if skipped.id != CLAIM_SUPPORT]
    if why_not:
        not_checked.insert(0, graph.Coverage(id=CLAIM_SUPPORT, reason=f"claim support: {why_not}"))
    else:
        reason = "a model, which can be wrong, judged each conclusion against its bound quotes and declared facts"
        checked.append(graph.Coverage(id=CLAIM_SUPPORT, reason=reason))
    labels = {node_id: {"claim_support": claim.label.value} for node_id, claim in judged.items()}
    entries = [
        entry.model_copy(update={**labels[entry.id], "suggestion": judged[entry.id].wording.value})
        if entry.id in judged
        else entry
        for entry in report.summary.conclusions
    ]
    summary = report.summary.model_copy(update={"conclusions": tuple(entries)})
    return report.model_copy(
        update={
            "nodes": tuple(node.model_copy(update=labels.get(node.id)) for node in report.nodes),
            "summary": summary.model_copy(update={"display_markdown": as_markdown(summary, not_checked)}),
            "checked": tuple(checked),
            "not_checked": tuple(not_checked),
        }
    )
