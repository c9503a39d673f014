"""A stored result without its author's quotations of a removed document."""

from collections.abc import Mapping, Sequence
from typing import Any

from workbench.documents import Range
from workbench.library.wording import Wording
from workbench.results.stored import ResultKind


def less_quotations(kind: ResultKind, body: Any, changed: Mapping[str, str], wording: Wording) -> Any:
    """`changed` has the texts of its request that lost a quotation, each with how it now reads."""
    # A graph and a memo hold their author's own repeats, which stay. Other checks reword what was asked.
    blank = wording.blank_quotations if kind in (ResultKind.GRAPH, ResultKind.MEMO) else wording.blank

    def less(value: Any) -> Any:
        if isinstance(value, dict):
            kept = {name: less(inner) for name, inner in value.items()}
            if kept.get("citation") and kept.get("text") != value.get("text"):
                kept["citation"]["diff"] = []  # It has the quote in runs that are too short to be known.
            return kept
        if isinstance(value, list):
            return [less(each) for each in value]
        if not isinstance(value, str):
            return value
        for old, new in changed.items():
            value = value.replace(old, new)
        return blank(value)

    if kind is not ResultKind.MEMO:
        return less(body)
    gone = wording.quotations(body["text"])
    text = wording.without(body["text"], gone)
    claims = [less(_claim(claim, text, gone, wording)) for claim in body["claims"]]
    return {**less(body | {"text": "", "claims": []}), "text": text, "claims": claims}


def _claim(claim: dict[str, Any], text: str, gone: Sequence[Range], wording: Wording) -> dict[str, Any]:
    """With its place in the new text. One that lost words keeps its label, and loses what was said of those words."""
    old = claim["span"] and Range(**claim["span"])
    new = old and _moved(old, gone, wording.mark)
    claim = claim | {"span": new and new.model_dump()}
    if not any(old.overlaps(place) for place in gone if old) and not wording.quotations(claim["text"]):
        return claim
    blanked = {"text": wording.mark, "citation": None}
    return claim | {
        "text": new.slice(text) if new else wording.mark,
        "rationale": "It quoted a document that has since been removed.",
        "differences": [],
        "quotes": [quote | blanked if wording.stretches(quote["text"]) else quote for quote in claim["quotes"]],
    }


def _moved(span: Range, gone: Sequence[Range], mark: str) -> Range:
    """A span that begins or ends inside a removed place takes in its whole mark."""
    start = next((place.start for place in gone if place.start < span.start < place.end), span.start)
    end = next((place.end for place in gone if place.start < span.end < place.end), span.end)
    start, end = (at + sum(len(mark) - (p.end - p.start) for p in gone if p.end <= at) for at in (start, end))
    return Range(start=start, end=end)
