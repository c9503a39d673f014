"""Small builders of claim graphs, and a small act to cite."""

ACT = """\
# Resilience Act

## Article 1

### Reporting

1. Firms shall report major incidents to the authority within fourteen days. Small firms may report later.

2. A firm shall not disclose the report, unless the authority agrees.

3. The report shall state:

(a) the cause of the incident; and

(b) any loss above EUR 1 500.

## Article 2

### Authority

1. The central bank is the competent authority.

2. Firms shall not:

(a) destroy records of an incident;

(b) mislead the authority.
"""
DUTY = "Firms shall report major incidents to the authority within fourteen days."


def clause(node_id, quote=DUTY, ref="ACT:art_1", source="law", **fields):
    lookup = {"source_id": source, "canonical_ref": ref}
    node = {"id": node_id, "kind": "clause", "canonical_ref": ref, "lookup": lookup, "quote": quote}
    return node | {"quote_language": "en", "binding": "mandate"} | fields


def evidence(node_id, reference, source="updates", **fields):
    return {"id": node_id, "kind": "evidence", "source_id": source, "reference": reference} | fields


def fact(node_id, statement="We are a bank."):
    return {"id": node_id, "kind": "fact", "statement": statement, "provenance": "customer"}


def assumption(node_id, statement="The incident was major."):
    return {"id": node_id, "kind": "assumption", "statement": statement, "provenance": "assumed"}


def conclusion(node_id, *depends_on, typing="DET", statement="We must report.", kind="conclusion"):
    return {"id": node_id, "kind": kind, "typing": typing, "statement": statement, "depends_on": list(depends_on)}


def interpretation(node_id, *depends_on, **fields):
    return conclusion(node_id, *depends_on, kind="interpretation", **fields)


def graph(*nodes, version="v2", **fields):
    return {"schema": f"ansvar.claim-graph.{version}", "question": "Must we report?", "nodes": list(nodes)} | fields


def citing(quote=DUTY, ref="ACT:art_1", statement="We must report.", **fields):
    """One clause, and one settled conclusion on it."""
    return graph(clause("C1", quote, ref, **fields), conclusion("K1", "C1", statement=statement))


def node(report, node_id):
    return next(found for found in report.nodes if found.id == node_id)


def checks(report, node_id):
    return {finding.check for finding in report.findings if finding.node_id == node_id}
