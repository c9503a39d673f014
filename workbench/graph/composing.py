"""Writes a claim graph from our own records, so that a memo, an answer or a finding opens like any other graph."""

from collections import Counter
from typing import Any

from workbench.documents import Document, Range, Reading
from workbench.graph.schema import SCHEMA_V2
from workbench.results.graph import Kind

_PREFIXES = {
    Kind.CLAUSE: "C",
    Kind.EVIDENCE: "E",
    Kind.FACT: "F",
    Kind.ASSUMPTION: "A",
    Kind.INTERPRETATION: "I",
    Kind.CONCLUSION: "K",
}


def reference_to(reading: Reading, place: Range) -> str:
    """The narrowest reference under which the place can be cited."""
    provision, page_no = reading.provision_at(place.start), reading.page_at(place.start)
    if provision and provision.holds(place) and reading.provision(provision.key) == provision:
        return f"{reading.name}:{provision.key}"
    return f"{reading.name}:p_{page_no}" if page_no else reading.name


class GraphDraft:
    """Each method adds a node, unless the same node is there, and returns its id."""

    def __init__(self, question: str) -> None:
        self._question = question
        self._nodes: dict[str, dict[str, Any]] = {}
        self._counts: Counter[Kind] = Counter()

    def passage(self, document: Document, reading: Reading, place: Range) -> str:
        """A clause that quotes the stored text at the place."""
        return self.clause(document, reference_to(reading, place), place.slice(reading.text))

    def clause(self, document: Document, reference: str, quote: str, pinpoint: str | None = None) -> str:
        return self._add(
            Kind.CLAUSE,
            canonical_ref=reference,
            lookup={"source_id": document.source_id, "canonical_ref": reference},
            quote=quote,
            quote_language=document.language,
            pinpoint=pinpoint,
            jurisdiction=document.jurisdiction,
        )

    def assumption(self, statement: str) -> str:
        return self._add(Kind.ASSUMPTION, statement=statement, provenance="assumed")

    def interpretation(self, statement: str, depends_on: list[str]) -> str:
        return self._add(Kind.INTERPRETATION, statement=statement, typing="INT", depends_on=depends_on)

    def conclusion(self, statement: str, depends_on: list[str]) -> str:
        """Always a reading: that the passages settle it is never ours to declare."""
        return self._add(Kind.CONCLUSION, statement=statement, typing="INT", depends_on=depends_on)

    def graph(self) -> dict[str, Any]:
        return {"schema": SCHEMA_V2, "question": self._question, "nodes": list(self._nodes.values())}

    def _add(self, kind: Kind, **fields: Any) -> str:
        node = {"kind": kind.value} | {field: value for field, value in fields.items() if value is not None}
        if (key := repr(node)) not in self._nodes:
            self._counts[kind] += 1
            self._nodes[key] = {"id": f"{_PREFIXES[kind]}{self._counts[kind]}", **node}
        return str(self._nodes[key]["id"])
