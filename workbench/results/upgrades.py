"""Brings the body of an older result up to today's schema, in memory. Its stored bytes never change.

A step works on plain JSON and uses none of today's records or thresholds, so it shows what the release showed.
"""

from collections.abc import Callable

from workbench.results.stored import SCHEMA_VERSION, Fields, ResultKind


def _from_version_1(kind: ResultKind, body: Fields) -> None:
    if kind is ResultKind.ANSWER:
        # Only its wording said that the models were missing.
        failed = not body["answered"] and body["answer"].startswith("The documents could not be read for an answer.")
        body["failure"] = body["answer"] if failed else None
        steps = [step for step in (body["proof"] or {}).get("steps", ()) if step["kind"] == "computed"]
        for step in steps + [step for note in body["trace"]["plan"]["notes"] for step in note["working"]["computed"]]:
            step["given"] = []
    if kind is ResultKind.GRAPH:
        for entry in body["summary"]["conclusions"]:
            entry["state"] = None
        for node in body["nodes"]:
            checks = node["evidence_checks"]
            quoted = {True: "quotation_matched", False: "quotation_mismatch", None: "reference_resolved"}
            resolution = quoted[checks["quotation_matched"]] if checks["source_resolved"] else "not_resolved"
            node["resolution"] = resolution if node["kind"] == "evidence" else None
    if kind is ResultKind.MEMO:
        for named in (named for claim in body["claims"] for named in claim["references"]):
            named |= {"called": "", "document_missing": False, "candidates": []}
    if kind is ResultKind.CROSS_CHECK:
        for finding in (*body.get("findings", ()), *body.get("leads", ())):
            finding["subject"] = ""
    if kind is ResultKind.CHECKLIST:
        columns = [{"name": d["label"], "document_ids": [d["document_id"]], "missing": []} for d in body["documents"]]
        body |= {"saved": None, "suppliers": columns, "decided_by_row": True}
        for row in body["rows"]:
            row["learned_from"], row["requirement"]["examples"] = [], []
            for cell in row["cells"]:
                cell["candidates"] = []


# Each changes a body of its version into one of the next.
STEPS: dict[int, Callable[[ResultKind, Fields], None]] = {1: _from_version_1}


def version_of(body: Fields) -> int:
    """Release 0.1.0 wrote no version."""
    version: int = body.get("schema_version", 1)
    return version


def upgrade(kind: ResultKind, body: Fields) -> None:
    for version in range(version_of(body), SCHEMA_VERSION):
        STEPS[version](kind, body)
        body["schema_version"] = version + 1
