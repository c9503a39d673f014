"""Fetches every cited text again, within a budget of time."""

from collections.abc import Iterator, Sequence
from time import monotonic

from workbench.errors import StorageError
from workbench.graph.schema import Citing, Evidence, Lookup
from workbench.library.names import language_code
from workbench.progress import Progress
from workbench.sources.shelf import address_in, split_reference
from workbench.sources.source import Address, Refusal, RefusalKind, Served, Source
from workbench.text.references import find_references

NOT_REACHED = Refusal(
    kind=RefusalKind.UNAVAILABLE,
    code="not_reached",
    reason="the time for refetching ran out before it was reached",
    remedy="Check again, or split the graph.",
)


def address_of(node: Citing) -> Address:
    if isinstance(node, Evidence):
        return address_in(node.reference, node.source_id, None, node.jurisdiction)
    lookup = node.lookup or Lookup.model_validate({})
    name, key = split_reference(lookup.canonical_ref or node.canonical_ref)
    if lookup.article:
        written = find_references(lookup.article)
        key = written[0].key if written else f"art_{lookup.article.partition('(')[0].strip()}"
    return Address(
        source_id=lookup.source_id,
        name=lookup.law or name,
        key=key,
        language=node.quote_language and language_code(node.quote_language),
        jurisdiction=node.jurisdiction or lookup.jurisdiction,
    )


def refetch(
    nodes: Sequence[Citing], source: Source, seconds: float, progress: Progress
) -> Iterator[tuple[Citing, Served | Refusal]]:
    """In the order of their ids, so that the order of the nodes changes nothing even when time runs out."""
    deadline = monotonic() + seconds
    for done, node in enumerate(sorted(nodes, key=lambda node: node.id)):
        progress("Finding the quotes", done, len(nodes))
        yield node, _serve(source, address_of(node)) if monotonic() < deadline else NOT_REACHED


def _serve(source: Source, address: Address) -> Served | Refusal:
    try:
        return source.serve(address)
    except (OSError, StorageError) as error:
        reason = f"its source did not answer ({error})"
        return Refusal(kind=RefusalKind.UNAVAILABLE, code="source_failed", reason=reason, remedy="Check again later.")
