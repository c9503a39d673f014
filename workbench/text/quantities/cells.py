"""The quantities of a table cell, whose unit may stand in its header: "Gross weight (kg)", "annual_cost_gbp"."""

import re
from datetime import date
from decimal import Decimal
from functools import lru_cache

from workbench.documents import Range
from workbench.text.numbers import is_ambiguous
from workbench.text.quantities.quantity import Quantity
from workbench.text.quantities.scales import Scale, stated_scale
from workbench.text.quantities.scan import find_quantities
from workbench.text.quantities.units import QuantityKind, Unit, unit_at

_UNIT_PLACE = re.compile(r"(?P<set_off>[(\[]\s?(?:in\s)?|,\s?|\bin\s)|^|(?<=\s)")
_DIGITS = re.compile(r"[0-9]+[.,][0-9]+")
_CLOSES = re.compile(r"\s?(?:[)\]]|$)")
_NUMBERS_ROWS = re.compile(r"(?:id|no|nr|ref|reference|line|pos|position|#|code|.*\s(?:id|no|code))\.?")


def cell_quantities(
    text: str, cell: Range, header: str, number: Decimal | None, day: date | None, scale: Scale | None = None
) -> list[Quantity]:
    """With offsets in `text`. `number` and `day` are the reader's values for the cell, which knew its whole column.

    Without its `scale`, a number under "EUR millions" stays in the table's own terms: a bare number.
    """
    words = cell.slice(text)
    whole = Quantity(start=cell.start, end=cell.end, kind=QuantityKind.NUMBER, value=number or Decimal(0), text=words)
    if number is not None and is_ambiguous(words):
        whole = whole.model_copy(update={"digits": _DIGITS.findall(words)[0]})
    if day:
        value = Decimal(day.year * 10_000 + day.month * 100 + day.day)
        return [whole.model_copy(update={"kind": QuantityKind.DATE, "value": value, "unit": "day"})]
    if number is None:
        return [] if is_ambiguous(words) else [_shifted(each, cell.start) for each in find_quantities(words)]
    if "%" in words:
        return [whole.model_copy(update={"kind": QuantityKind.PERCENT, "value": number.scaleb(2), "unit": "%"})]
    if _NUMBERS_ROWS.fullmatch(header.lower().replace("_", " ")):
        return []
    own = next((each for each in find_quantities(words) if each.unit), None)
    unit = _header_unit(header)
    if own and (own.kind is QuantityKind.MONEY or unit is None):
        whole = whole.model_copy(update={"kind": own.kind, "unit": own.unit})
    elif unit:
        whole = whole.model_copy(update={"kind": unit.kind, "unit": unit.name})
    if whole.kind is QuantityKind.MONEY or (scale and scale.currency):
        whole = whole.model_copy(update={"per": _header_period(header)})
    if whole.kind is QuantityKind.MONEY and whole.digits.endswith("0") and abs(number) < 1000:
        whole = whole.model_copy(update={"ambiguous": True})  # As in prose: money has two decimals.
    return [_scaled(whole, scale) if scale else whole]


def _scaled(quantity: Quantity, scale: Scale) -> Quantity:
    if quantity.kind is QuantityKind.DATE:  # Its four digits looked like a year.
        quantity = quantity.model_copy(update={"kind": QuantityKind.NUMBER, "unit": ""})
    if quantity.kind is QuantityKind.NUMBER and scale.currency:
        quantity = quantity.model_copy(update={"kind": QuantityKind.MONEY, "unit": scale.currency})
    if quantity.kind not in (QuantityKind.NUMBER, QuantityKind.MONEY):
        return quantity
    return quantity.model_copy(update={"value": quantity.value * scale.factor})


@lru_cache(maxsize=1024)
def _header_period(header: str) -> tuple[Decimal, str] | None:
    """The month of "Monthly fee (EUR)" and of "Fee per month"."""
    found = [each for each in find_quantities(header.replace("_", " ")) if each.kind is QuantityKind.FREQUENCY]
    return (found[0].period, found[0].unit) if len(found) == 1 and found[0].value == 1 else None


def _shifted(quantity: Quantity, by: int) -> Quantity:
    cue = quantity.cue and Range(start=quantity.cue.start + by, end=quantity.cue.end + by)
    return quantity.model_copy(update={"start": quantity.start + by, "end": quantity.end + by, "cue": cue})


@lru_cache(maxsize=1024)
def _header_unit(header: str) -> Unit | None:
    """None too for "EUR millions": the cell's number is then not a sum in euros."""
    header = header.replace("_", " ").replace("İ", "I")
    lowered = header.lower()
    if stated_scale(header):
        return None
    for place in _UNIT_PLACE.finditer(lowered):
        found = unit_at(header, lowered, place.end())
        if found and _CLOSES.match(lowered, found[1]):
            # "Fiscal year" heads years, and "Notice days" a length of time.
            plural = lowered[found[1] - 1] == "s"
            if place["set_off"] or plural or found[0].kind is not QuantityKind.DURATION:
                return found[0]
    return None
