"""Packs the evidence on offer under a token budget, and keeps what was left out and why."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.ask.scope import Scope
from workbench.documents import Span
from workbench.models.chat.limits import estimate_tokens
from workbench.results.plan import Layer, Note, Origin, Plan, Reason, Rejection, Source, Stats
from workbench.results.working import Working

# The layers add to search and must not drown it. Line items come on top of the cap for all layers together.
LAYER_CAPS = {Layer.ENTITY: 6, Layer.TABLE: 2, Layer.CLAIM: 4, Layer.RULE: 4, Layer.LINE_ITEM: 40}
ALL_LAYERS_CAP = 14
# The share of the budget that one document may take while others have evidence waiting.
DOCUMENT_SHARE = 0.5
# A query may select every row of a large register. The count of the rest is still kept.
MOST_REJECTIONS_KEPT = 300


@dataclass(frozen=True)
class Offer:
    span: Span
    layer: Layer
    origin: Origin
    weight: float
    context: str = ""
    refused: Reason | None = None
    """Set where the offer failed before packing, and is only to be recorded."""


def pack(
    scope: Scope, asked: Working | None, offers: Sequence[Offer], workings: Sequence[Working], budget: int
) -> Plan:
    """What code worked out for the question comes first, then the offers by weight, then the other workings."""
    packer = _Packer(scope, budget)
    if asked:
        packer.note(asked, asked=True)
    reserved = sum(map(_note_tokens, workings))
    waiting = sorted(offers, key=lambda offer: -offer.weight)
    # One document may pass its share only with room that no other wants.
    several = len({offer.span.reading_id for offer in offers if not offer.refused}) > 1
    cap = DOCUMENT_SHARE * budget if several else budget
    capped = [offer for offer in waiting if not packer.add(offer, reserved, cap)]
    for offer in capped:
        packer.add(offer, reserved, None)
    for working in workings:
        packer.note(working, asked=False)
    return Plan(
        budget=budget,
        used=packer.used,
        spans=tuple(packer.sources.values()),
        notes=tuple(packer.notes),
        rejections=tuple(packer.rejections[:MOST_REJECTIONS_KEPT]),
        stats=Stats(offered=len(offers), rejected=Counter(rejection.reason for rejection in packer.rejections)),
        reading_ids=tuple(reading.id for reading in scope.readings),
        page=scope.page,
        page_spans=tuple(r.span(p.start, p.end) for r in scope.readings for p in scope.page_ranges(r)),
    )


class _Packer:
    def __init__(self, scope: Scope, budget: int) -> None:
        self._scope = scope
        self._budget = budget
        self._by_document: Counter[str] = Counter()
        self._by_layer: Counter[Layer] = Counter()
        self.used = 0
        self.sources: dict[Span, Source] = {}
        self.notes: list[Note] = []
        self.rejections: list[Rejection] = []

    def add(self, offer: Offer, reserved: int, cap: float | None) -> bool:
        """False when the offer must wait, because its document has had its share. With no `cap`, it has waited."""
        if offer.span in self.sources:
            return True
        tokens = self._tokens(offer)
        reason = offer.refused or (Reason.LAYER_CAP if self._layer_is_full(offer) else None)
        if not reason and self.used + reserved + tokens > self._budget:
            reason = Reason.SOURCE_CAP if cap is None else Reason.BUDGET
        if reason:
            self.rejections.append(Rejection(span=offer.span, kind=offer.layer, weight=offer.weight, reason=reason))
        elif cap is not None and self._by_document[offer.span.reading_id] + tokens > cap:
            return False
        else:
            self._keep(offer, tokens)
            self._by_layer[offer.layer] += offer.origin is Origin.LAYER
        return True

    def note(self, working: Working, *, asked: bool) -> None:
        """Code needs no room to read, so its inputs are always planned; they are shown only while they fit."""
        tokens = _note_tokens(working)
        tokens = tokens if self.used + tokens <= self._budget else 0
        self.used += tokens
        for given in working.inputs:
            if given.span not in self.sources:
                offer = Offer(given.span, Layer(given.kind), Origin.WORKING, 1.0, self._scope.context(given.span))
                cost = self._tokens(offer)
                shown = self.used + cost <= self._budget and (asked or offer.layer is not Layer.LINE_ITEM)
                self._keep(offer, cost if shown else 0)
        numbers = tuple(self.sources[given.span].source_no for given in working.inputs)
        self.notes.append(Note(working=working, source_nos=numbers, asked=asked, tokens=tokens))

    def _tokens(self, offer: Offer) -> int:
        return estimate_tokens(f"{offer.context} {self._scope.text(offer.span)}")

    def _layer_is_full(self, offer: Offer) -> bool:
        if offer.origin is not Origin.LAYER:
            return False
        together = self._by_layer.total() - self._by_layer[Layer.LINE_ITEM]
        shared = offer.layer is not Layer.LINE_ITEM and together >= ALL_LAYERS_CAP - LAYER_CAPS[Layer.RULE]
        return shared or self._by_layer[offer.layer] >= LAYER_CAPS[offer.layer]

    def _keep(self, offer: Offer, tokens: int) -> None:
        self.used += tokens
        self._by_document[offer.span.reading_id] += tokens
        self.sources[offer.span] = Source(
            **dict(self._scope.place(offer.span)),
            source_no=len(self.sources) + 1,
            kind=offer.layer,
            origin=offer.origin,
            weight=round(offer.weight, 4),
            tokens=tokens,
            context=offer.context,
        )


def _note_tokens(working: Working) -> int:
    return estimate_tokens(" ".join(sentence.text for sentence in working.sentences))
