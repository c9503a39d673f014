"""A claim graph as rows of a table, so that it can be edited without JSON."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from workbench.documents import Record
from workbench.graph.refetch import address_of
from workbench.graph.schema import SCHEMA_V2, Citing, Clause, Graph, Inference, wording
from workbench.library.intake import DEFAULT_SOURCE
from workbench.results.graph import Kind

_SEPARATOR = re.compile(r"\s*[,;]\s*")


class Row(Record):
    id: str = ""
    kind: Kind = Kind.CONCLUSION
    text: str = ""
    """The statement, or the quote."""
    rests_on: str = ""
    """Ids, parted by commas."""
    settled: bool = False
    reference: str = ""
    source: str = ""
    pinpoint: str = ""
    language: str = ""


def rows_of(written: Mapping[str, Any]) -> list[Row]:
    rows = []
    for node in Graph.model_validate(written).nodes:
        cells: dict[str, Any] = {"id": node.id, "kind": node.kind, "text": wording(node)}
        if isinstance(node, Inference):
            cells |= {"rests_on": ", ".join(node.depends_on), "settled": node.typing == "DET"}
        if isinstance(node, Citing):
            address = address_of(node)
            cells |= {"reference": address.reference, "source": address.source_id or ""}
        if isinstance(node, Clause):
            cells |= {"pinpoint": node.pinpoint or "", "language": node.quote_language or ""}
        rows.append(Row(**cells))
    return rows


def with_rows(written: Mapping[str, Any], rows: Sequence[Row]) -> dict[str, Any]:
    """The graph with these rows as its nodes. Empty rows are dropped, and what the table does not show is kept."""
    before = {(str(node["id"]).strip(), node["kind"]): node for node in written["nodes"]}
    unchanged = set(rows_of(written))
    nodes = []
    for row in (row for row in rows if row.id.strip() or row.text.strip()):
        old = before.get((row.id.strip(), row.kind), {})
        node = old if row in unchanged else old | _fields(row, old, v2=written["schema"] == SCHEMA_V2)
        nodes.append({field: value for field, value in node.items() if value is not None})
    return {**written, "nodes": nodes}


def _fields(row: Row, old: Mapping[str, Any], *, v2: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {"id": row.id.strip(), "kind": row.kind.value}
    source = row.source.strip() or (DEFAULT_SOURCE if v2 else None)
    if row.kind is Kind.CLAUSE:
        kept = {key: value for key, value in (old.get("lookup") or {}).items() if key not in ("law", "article")}
        return fields | {
            "canonical_ref": row.reference,
            "lookup": kept | {"source_id": source, "canonical_ref": row.reference},
            "quote": row.text,
            "pinpoint": row.pinpoint.strip() or None,
            "quote_language": row.language.strip() or None,
        }
    if row.kind is Kind.EVIDENCE:
        return fields | {"source_id": source, "reference": row.reference, "quotation": row.text.strip() or None}
    if row.kind in (Kind.FACT, Kind.ASSUMPTION):
        return fields | {"statement": row.text}
    needs = [need for need in _SEPARATOR.split(row.rests_on.strip()) if need]
    return fields | {"statement": row.text, "typing": "DET" if row.settled else "INT", "depends_on": needs}
