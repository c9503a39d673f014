"""Whether each deadline, duration, percentage and amount in a statement appears in the words that it cites.

That is a fact about the text, not a verdict: 36 hours may be worked out from "half of 72 hours". So it is reported, and
changes neither ceiling nor outcome.
"""

import re
from collections.abc import Collection, Sequence
from decimal import Decimal

from workbench.claims.document import number_style_of, statements_at
from workbench.documents import Range, Reading
from workbench.graph.binding import Binding
from workbench.results.graph import Quantities, QuantitiesDetail
from workbench.text.quantities import Quantity, QuantityKind, find_quantities

_CHECKED = (QuantityKind.DURATION, QuantityKind.DATE, QuantityKind.PERCENT, QuantityKind.MONEY)
# From here up, a number with a word in it is an amount even without a currency: "2 mln", "half a million".
LEAST_BARE_AMOUNT = 100_000


class CitedQuantities:
    """The quantities in the source's own words for each bound quote, read once for the whole graph."""

    def __init__(self, bindings: Sequence[Binding]) -> None:
        self._bindings = {binding.node.id: binding for binding in bindings}
        self._found: dict[str, list[Quantity]] = {}

    def check(self, statement: str, rests_on: Sequence[str]) -> tuple[Quantities, QuantitiesDetail | None]:
        stated = [quantity for quantity in find_quantities(statement) if _is_checked(quantity) and not quantity.weak]
        if not stated:
            return Quantities.NOT_APPLICABLE, None
        citing = [self._bindings[node_id] for node_id in sorted(rests_on) if node_id in self._bindings]
        readable = [binding for binding in citing if _is_english_quote(binding)]
        cited = [(binding.node.id, quantity) for binding in readable for quantity in self._of(binding)]
        periods = {(other.period, other.unit) for _, other in cited if other.kind is QuantityKind.FREQUENCY}
        missing = [quantity for quantity in stated if not any(_is_in(quantity, other, periods) for _, other in cited)]
        if not missing:
            return Quantities.ALL_IN_CITED_TEXT, None
        if not readable or any(binding.location and binding not in readable for binding in citing):
            return Quantities.NOT_CHECKED, None
        kinds = {gap.kind for gap in missing}
        alike = [(node_id, other) for node_id, other in cited if other.kind in kinds and _is_checked(other)]
        unused = {other.in_words for _, other in alike if not any(other.same_value(quantity) for quantity in stated)}
        return Quantities.NOT_IN_CITED_TEXT, QuantitiesDetail(
            missing=tuple(dict.fromkeys(quantity.in_words for quantity in missing)),
            cited=tuple(dict.fromkeys(other.in_words for _, other in alike)),
            cited_from=tuple(dict.fromkeys(node_id for node_id, _ in alike)),
            # With several candidates, suggesting one would be a guess.
            suggested_correction=unused.pop() if len(missing) == len(unused) == 1 else None,
        )

    def _of(self, binding: Binding) -> list[Quantity]:
        if binding.node.id not in self._found and (location := binding.location):
            reading = location.served.reading
            self._found[binding.node.id] = [found for piece in location.pieces for found in _quoted(reading, piece)]
        return self._found[binding.node.id]


def _quoted(reading: Reading, piece: Range) -> list[Quantity]:
    """As the document means them: in its own style, and in a table with its header's unit and scale."""
    words = piece.slice(reading.without_note_calls)
    cells = [
        quantity
        for row in statements_at(reading, piece)
        for quantity in (row.quantities if row.values else ())
        if quantity.kind in (*_CHECKED, QuantityKind.NUMBER)
        and re.search(rf"(?<![\d.,]){re.escape(quantity.text)}(?![.,]?\d)", words)
    ]
    typed = {cell.text for cell in cells if cell.kind in _CHECKED}
    return cells + [each for each in find_quantities(words, style=number_style_of(reading)) if each.text not in typed]


def _is_english_quote(binding: Binding) -> bool:
    return binding.location is not None and binding.location.served.document.language == "en"


def _is_checked(quantity: Quantity) -> bool:
    is_large = quantity.kind is QuantityKind.NUMBER and quantity.value >= LEAST_BARE_AMOUNT
    return quantity.kind in _CHECKED or (is_large and any(map(str.isalpha, quantity.text)))


def _is_in(stated: Quantity, cited: Quantity, periods: Collection[tuple[Decimal, str]]) -> bool:
    """`periods` are all that the cited words name. One may stand apart, as in "Each month we pay EUR 100"."""
    if stated.per and not cited.per and periods:
        same = (stated.same_value(stated.model_copy(update={"per": period})) for period in periods)
        return stated.same_value(cited) and any(same)
    if stated.kind is QuantityKind.NUMBER:
        return stated.same_value(cited.model_copy(update={"kind": stated.kind, "unit": ""}))
    return stated.same_value(cited)


def described(detail: QuantitiesDetail) -> str:
    cited = f", which has {', '.join(detail.cited)}" if detail.cited else ""
    return f"it states {', '.join(detail.missing)}, and that is not in the cited text{cited}"
