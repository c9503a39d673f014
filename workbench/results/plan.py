"""The evidence that an answer was allowed to rest on, and what was left out and why."""

from collections.abc import Sequence

from workbench.documents import Span
from workbench.results.stored import Fields, OpenEnum, Stored, derived
from workbench.results.working import Working
from workbench.text.hashing import hashed

PLAN_MODEL = "v1"


class Layer(OpenEnum):
    PASSAGE = "passage"
    ENTITY = "entity"
    TABLE = "table"
    CLAIM = "claim"
    RULE = "rule"
    LINE_ITEM = "line_item"


class Origin(OpenEnum):
    """How a piece of evidence came to be offered."""

    SEARCH = "search"
    LAYER = "layer"
    PAGE = "page"
    QUERY = "query"
    CROSS_REFERENCE = "cross_reference"
    DEFINITION = "definition"
    WORKING = "working"
    """Code read it to work something out."""


class Reason(OpenEnum):
    BUDGET = "budget"
    SOURCE_CAP = "source_cap"
    LAYER_CAP = "layer_cap"
    RELEVANCE_FLOOR = "relevance_floor"
    TOP_K = "top_k"


class EvidenceClass(OpenEnum):
    TRUTH = "truth"
    """A document's own words."""
    CACHE = "cache"
    """Derived from them. It is shown to the writer, and never counts as evidence."""


class Place(Stored):
    """A span, with what a reviewer needs in order to find it."""

    document_id: str
    document_name: str
    page_no: int | None
    section: str | None
    span: Span
    quote: str
    """The stored text at `span`."""
    source_id: str
    """Names the document, across its versions."""
    source_version_tx: int
    """When this version was recorded, in microseconds since 1970."""

    @property
    def label(self) -> str:
        """Such as "agreement, Clause 5.1, page 3"."""
        page = f"page {self.page_no}" if self.page_no else None
        return ", ".join(filter(None, [self.document_name, self.section, page]))


class Source(Place):
    """A planned span, cited as [S`source_no`]."""

    source_no: int
    kind: Layer
    origin: Origin
    weight: float
    tokens: int
    """0 for what code read and the budget had no room to show to an LLM."""
    context: str = ""
    """Read before the quote: its list's lead-in, its table's header, or what it names."""
    evidence_class: EvidenceClass = EvidenceClass.TRUTH


class Note(Stored):
    """What code worked out from planned spans: a result, a count of line items, a rule's verdict."""

    working: Working
    source_nos: tuple[int, ...]
    """One for each of the working's inputs."""
    asked: bool
    """It answers the question itself."""
    tokens: int
    evidence_class: EvidenceClass = EvidenceClass.CACHE

    def markers(self, inputs: Sequence[int]) -> list[int]:
        return sorted({self.source_nos[index] for index in inputs})


class Rejection(Stored):
    span: Span
    kind: Layer
    weight: float
    reason: Reason


class Stats(Stored):
    offered: int
    rejected: dict[Reason, int]


def _plan_hash(plan: Fields) -> str:
    """Of what the answer may rest on. Weights stay out, since their last digits differ between processors."""
    spans = [[s.span.reading_id, s.span.start, s.span.end, s.kind, s.tokens, s.context] for s in plan["spans"]]
    notes = [[sentence.text for sentence in note.working.sentences] for note in plan["notes"]]
    return hashed([PLAN_MODEL, plan["budget"], spans, notes])


class Plan(Stored):
    budget: int
    used: int
    spans: tuple[Source, ...]
    notes: tuple[Note, ...]
    rejections: tuple[Rejection, ...]
    stats: Stats
    reading_ids: tuple[str, ...]
    """All that was in scope."""
    page: int | None = None
    page_spans: tuple[Span, ...] = ()
    hash: str = derived(_plan_hash)

    def source(self, source_no: int) -> Source | None:
        return self.spans[source_no - 1] if 1 <= source_no <= len(self.spans) else None

    def holding(self, span: Span) -> Source | None:
        """The narrowest planned span that holds all of the given one."""
        holders = [
            source for source in self.spans if source.span.reading_id == span.reading_id and source.span.holds(span)
        ]
        return min(holders, key=lambda source: source.span.end - source.span.start, default=None)
