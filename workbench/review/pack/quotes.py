"""Slices each quote of a pack's results from the packed texts.

It reads the results as plain JSON, so it reaches every quote of every kind of result, and of every release.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from workbench.documents import Content, Document, Span
from workbench.library import history
from workbench.library.results import FullResult
from workbench.text.counting import counted
from workbench.text.hashing import digest
from workbench.text.quotes import Binder, Quotation

# Beside a span, these hold the stored text there. A snippet is only the start of a quote that has both.
_COPIES = ("quote", "snippet")


class Quotes:
    def __init__(
        self, readings: Mapping[str, Content], documents: Mapping[str, Document], withheld: Collection[str]
    ) -> None:
        self.agreeing = 0
        self.problems: list[str] = []
        self._readings, self._documents = readings, documents
        self._binder = cache(lambda reading_id: Binder(readings[reading_id]))
        self._withheld = Counter(dict.fromkeys(withheld, 0))
        self._beyond_reach: list[str] = []

    def check(self, results: Iterable[FullResult], chain: Iterable[history.Entry], left_out: Collection[str]) -> None:
        for result in results:
            if result.body is None:
                why = "withheld" if result.id in left_out else "removed"
                self._beyond_reach.append(f"The result “{result.title}” is left out: a document it cites was {why}.")
            for holder in _objects(result.body):
                self._quote(holder, f"the result {result.id}")
        for entry in chain:
            if not (evidence := (entry.details or {}).get("evidence")):
                continue
            span, where = Span.model_validate(evidence), f"history entry {entry.number}"
            if span.document_id not in self._documents:
                self._beyond_reach.append(f"The passage attached to {where} is of a document that was removed.")
            elif (text := self._sliced(span, where)) is not None:
                self._count(digest(text) == (entry.details or {}).get("evidence_sha256"), span, where)

    def unchecked(self) -> tuple[str, ...]:
        withheld = [
            f"“{self._documents[id_].name}” is withheld, so its file and text are not in the pack"
            + (f", and {counted(quotes, 'quote')} from it could not be compared." if quotes else ".")
            for id_, quotes in self._withheld.items()
        ]
        return tuple(dict.fromkeys([*withheld, *self._beyond_reach]))

    def _quote(self, holder: dict[str, Any], where: str) -> None:
        if holder.get("status") == "withheld" and (reference := holder.get("reference")):
            self._beyond_reach.append(f"{reference} was withheld when it was checked, so its quote was not compared.")
        if not isinstance(holder.get("span"), dict) or "reading_id" not in holder["span"]:
            return
        copied = next((holder[field] for field in _COPIES if field in holder), None)
        # An author's own quotation has a status. Its typography may differ, and it may mark omissions.
        if copied is None and not {"status", "text"} <= set(holder):
            return
        span = Span.model_validate(holder["span"])
        if (text := self._sliced(span, where)) is None:
            return
        if copied is None:
            self._count(bool(self._binder(span.reading_id).places(Quotation.parse(holder["text"]), span)), span, where)
        else:
            self._count(text == copied, span, where)

    def _sliced(self, span: Span, where: str) -> str | None:
        if span.document_id in self._withheld:
            self._withheld[span.document_id] += 1
        elif span.reading_id in self._readings:
            return span.slice(self._readings[span.reading_id].text)
        else:
            self.problems.append(f"The pack lacks the text {span.reading_id}, which {where} quotes.")
        return None

    def _count(self, agrees: bool, span: Span, where: str) -> None:
        self.agreeing += agrees
        if not agrees:
            name = self._documents[span.document_id].name
            self.problems.append(f"A quote of {where} is not in “{name}” at characters {span.start} to {span.end}.")


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    """All but the graph as its author gave it, whose keys may be any."""
    if isinstance(value, dict):
        yield value
        value = [inner for key, inner in value.items() if key != "graph"]
    if isinstance(value, list):
        for inner in value:
            yield from _objects(inner)
