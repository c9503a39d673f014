"""Corrects a graph from our own records, and tells its author what to correct."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from workbench.documents import Document, Range, Reading, Span
from workbench.graph.editing import Row, rows_of, with_rows
from workbench.results.graph import Check, Citation, Finding, NodeResult, Report, Severity, Status
from workbench.results.verification import DOUBTS, JudgedClaim
from workbench.sources.shelf import split_reference
from workbench.sources.titles import cited_as

ReadingAt = Callable[[Span], Reading]

# A provision that is cited and has nothing like the quote is given up to this length.
LONGEST_SOURCE = 1500
_ASKED = (
    "I checked your claim graph against the sources, and found the faults below. "
    "Correct each quote, reconsider every conclusion that rests on it, and send the whole graph again."
)


def words_at(span: Span, reading_at: ReadingAt) -> str:
    shown = Range(start=span.start, end=min(span.end, span.start + LONGEST_SOURCE))
    return " ".join(shown.slice(reading_at(span).without_note_calls).split()) + " […]" * (shown.end < span.end)


def sources_words(cited: Citation, reading_at: ReadingAt) -> str:
    """What stands where the quote points: the quoted words, or the nearest ones, or else the cited text."""
    return " [...] ".join(words_at(span, reading_at) for span in cited.pieces or (cited.nearest or cited.served,))


def can_be_requoted(node: NodeResult) -> bool:
    failed = node.status in (Status.QUOTE_MISMATCH, Status.QUOTE_ELSEWHERE)
    return failed and node.citation is not None and node.citation.nearest is not None


def requoted(report: Report, node: NodeResult, reading_at: ReadingAt) -> dict[str, Any]:
    """The graph with a misquote in its source's words, or a misplaced quote under the provision that has it."""
    cited = node.citation
    assert cited and cited.nearest
    if cited.found_in:
        change = {"reference": cited.found_in, "pinpoint": ""}
    else:
        change = {"text": " ".join(cited.nearest.slice(reading_at(cited.nearest).without_note_calls).split())}
    return _changed(report.graph, lambda row: change if row.id == node.id else {})


def redirected(report: Report, name: str, document: Document) -> dict[str, Any]:
    """The graph with every citation of that name pointing to the document."""

    def change(row: Row) -> dict[str, str]:
        written, key = split_reference(row.reference)
        reference = f"{document.name}:{key}" if key else document.name
        pointed = {"reference": reference, "source": document.source_id, "language": document.language or ""}
        return pointed if written == name else {}

    return _changed(report.graph, change)


def _changed(graph: Mapping[str, Any], change: Callable[[Row], dict[str, str]]) -> dict[str, Any]:
    return with_rows(graph, [row.model_copy(update=change(row)) for row in rows_of(graph)])


def corrections(report: Report, reading_at: ReadingAt, accepted: Collection[str] = ()) -> str:
    """A message for the assistant, or nothing. A model's doubt about an `accepted` conclusion is left out."""
    faults = [each for each in report.findings if each.severity is not Severity.INFO and each.check != Check.OVERCLAIM]
    doubted = {
        claim.id: claim for claim in (report.support.claims if report.support else ()) if claim.wording in DOUBTS
    }
    entries = [f"The graph: {finding.message}." for finding in faults if finding.node_id is None]
    for node in report.nodes:
        own = [finding for finding in faults if finding.node_id == node.id]
        doubt = None if node.id in accepted else doubted.get(node.id)
        if own or doubt:
            entries.append("\n   ".join(_entry(node, own, doubt, report, reading_at)))
    return numbered(_ASKED, entries)


def _entry(
    node: NodeResult, faults: list[Finding], doubt: JudgedClaim | None, report: Report, reading_at: ReadingAt
) -> Iterator[str]:
    yield f"{node.id}{f' ({node.reference})' if node.reference else ''}: “{node.text}”"
    yield from (f"Fault: {finding.message}." for finding in faults)
    if doubt:
        yield f"Doubt, from a model: {doubt.rationale}"
    beneath = [other for other in report.nodes if other.id in node.evidence_checks.dependencies]
    for cited in (each.citation for each in (node, *beneath) if each.citation):
        place = ", ".join(filter(None, [cited_as(reading_at(cited.served)), "" if cited.found_in else cited.label]))
        yield f"{place} says: “{sources_words(cited, reading_at)}”"


def numbered(opening: str, entries: list[str]) -> str:
    return "\n\n".join([opening, *(f"{n}. {entry}" for n, entry in enumerate(entries, 1))]) if entries else ""
