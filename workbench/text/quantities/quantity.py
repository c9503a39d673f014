"""A quantity, and what can be proved about two of them."""

from datetime import date
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from math import inf
from typing import NamedTuple, Self

from workbench.documents import Range
from workbench.text.quantities.units import UNITS, QuantityKind


class Bound(StrEnum):
    """For a date, less is earlier. For a frequency, less is less often."""

    EXACT = "exact"
    AT_LEAST = "at_least"
    AT_MOST = "at_most"
    MORE_THAN = "more_than"
    LESS_THAN = "less_than"
    ABOUT = "about"

    @property
    def opposite(self) -> "Bound":
        """The bound after a "not": "not more than" is "at most". Exact and about have no opposite, and stay."""
        return _OPPOSITES.get(self, self)


_OPPOSITES = {Bound.AT_LEAST: Bound.LESS_THAN, Bound.AT_MOST: Bound.MORE_THAN}
_OPPOSITES |= {opposite: bound for bound, opposite in _OPPOSITES.items()}

# "About 100" is taken as 95 to 105: room for rounding, and little enough to tell another figure.
ABOUT_MARGIN = Fraction(5, 100)
# Turns "more than 5" into a closed range. Smaller than any difference that a text states.
_HAIR = Fraction(1, 10**24)
# The most days off that can lengthen a run of working days: a weekend and Easter or Christmas.
LONGEST_BREAK = 6

_THOUSAND = 1000

_Number = Fraction | float


class _Extent(NamedTuple):
    low: _Number
    high: _Number


class Quantity(Range):
    """A value with its unit. The range covers both ("14 days", "€5 million"), but not the bound's words."""

    kind: QuantityKind
    value: Decimal
    """As written, times any "million": 2 for "2 %". A frequency's is the times in a period. A time's is minutes
    from midnight. A date's is its digits, as far as given: 2025, 202503, 20250331, or 331 for "31 March"."""
    unit: str = ""
    """A singular name or symbol ("day", "working day", "%", "kg"), a currency code, or a frequency's period.
    A date's is "year", "month", "day", "day of year" or "ambiguous day" (01/02/2024)."""
    upper: Decimal | None = None
    """The other end of a range, in the same unit."""
    period: Decimal = Decimal(1)
    """How many units a frequency's period has: 3 for "every three years"."""
    bound: Bound = Bound.EXACT
    cue: Range | None = None
    """The bound's words, such as "no later than"."""
    text: str = ""
    """The words in the range."""
    weak: bool = False
    """The words often state no figure ("one", "first", "annual", "per year"). Match on it, but raise no alarm."""
    per: tuple[Decimal, str] | None = None
    """The period of a rate, with its unit: (1, "month") for "EUR 100 a month" and "a monthly fee of EUR 100"."""
    digits: str = ""
    """As written, where their separator could mark thousands or decimals: "10.000", "10,000"."""
    ambiguous: bool = False
    """Nothing tells which it marks. `value` is then the smaller reading, and the quantity equals neither."""

    @property
    def in_words(self) -> str:
        """Its text, with what else a reader needs to tell it from another: its period, or its two readings."""
        words = self.text
        if self.per:
            length, unit = self.per
            words += f" per {unit}" if length == 1 else f" per {length} {unit}s"
        if self.ambiguous:
            small, large = (f"{value.normalize():,f}" for value in (self.value, self.value * _THOUSAND))
            words += f" (which could mean {small} or {large})"
        return words

    @property
    def day(self) -> date | None:
        """The one day that this names, if it does."""
        if (self.kind, self.unit) != (QuantityKind.DATE, "day"):
            return None
        digits = int(self.value)
        return date(digits // 10_000, digits // 100 % 100, digits % 100)

    def in_unit(self, unit: str) -> Decimal | None:
        """The value in another unit, or None where no exact conversion exists, as from months to days."""
        if self.ambiguous:
            return None
        if unit == self.unit:
            return self.value
        target = UNITS.get(unit)
        if target is None or (target.kind, target.scale) != (self.kind, self._scale):
            return None
        value = (self._on_scale(self.value) - target.zero) / target.size
        return Decimal(value.numerator) / value.denominator

    def negated(self) -> Self:
        """What a prohibition leaves allowed: "must not keep it for more than a year" allows at most a year."""
        return self.model_copy(update={"bound": self.bound.opposite})

    def comparable(self, other: "Quantity") -> bool:
        """Whether both measure the same sort of thing: two durations, two weights, two sums in one currency."""
        timed = self.kind in (QuantityKind.DURATION, QuantityKind.FREQUENCY, QuantityKind.DATE)
        return self.kind is other.kind and (timed or self._scale == other._scale)

    def same_value(self, other: "Quantity") -> bool:
        """Whether the values are equal after exact conversion. Bounds are not compared: see `satisfies`."""
        if (self.kind, self._scale) != (other.kind, other._scale):
            return False
        if self.ambiguous or other.ambiguous:
            # The same digits, as when a claim copies them from a document whose style is known.
            unsure, copied = (self, other) if self.ambiguous else (other, self)
            readings = (unsure.value,) if copied.ambiguous else (unsure.value, unsure.value * _THOUSAND)
            alike = (self.digits, self.unit, self.upper) == (other.digits, other.unit, other.upper)
            return alike and copied.value in readings and self._periods_in(other) == 1
        times = self._periods_in(other)
        return times is not None and _times(self._extent, times) == other._extent

    def compare(self, other: "Quantity") -> int | None:
        """-1, 0 or 1 as this value is less, the same or more, bounds aside.

        None where that cannot be known: other currencies, ranges that overlap, 30 days against a month.
        """
        if self.same_value(other):
            return 0
        if (extents := self._beside(other)) is None:
            return None
        mine, theirs = extents
        return -1 if mine.high < theirs.low else 1 if mine.low > theirs.high else None

    def satisfies(self, required: "Quantity") -> bool:
        """Whether all that this allows is surely allowed by `required`: "24 hours" satisfies "within three days"."""
        if self.same_value(required) and self.bound is required.bound:
            return True
        if (extents := self._beside(required)) is None:
            return False
        mine, theirs = extents
        if self._is_estimated_beside(required):
            # Only an estimate of the limit is at hand, so its tightest end must hold.
            if required.bound in (Bound.EXACT, Bound.ABOUT):
                return False
            upward = required.bound in (Bound.AT_LEAST, Bound.MORE_THAN)
            theirs = _Extent(theirs.high, theirs.high) if upward else _Extent(theirs.low, theirs.low)
        mine, theirs = _allowed(mine, self.bound), _allowed(theirs, required.bound)
        return theirs.low <= mine.low and mine.high <= theirs.high

    def excludes(self, other: "Quantity") -> bool:
        """Whether surely no value fits both: "45 days" excludes "within 30 days", and "within 45 days" does not."""
        if (extents := self._beside(other)) is None:
            return False
        estimated = self._is_estimated_beside(other)
        mine = _allowed(extents[0], self.bound, estimated=estimated)
        theirs = _allowed(extents[1], other.bound, estimated=estimated)
        return mine.high < theirs.low or theirs.high < mine.low

    def _is_estimated_beside(self, other: "Quantity") -> bool:
        return self.ambiguous or other.ambiguous or (self._scale != other._scale and self.kind is not QuantityKind.DATE)

    def _periods_in(self, other: "Quantity") -> Fraction | None:
        """How many of this rate's periods make one of the other's. Only money adds up from one period to the next."""
        if self.per is None or other.per is None:
            return Fraction(1)
        (length, unit), (other_length, other_unit) = self.per, other.per
        if UNITS[unit].scale != UNITS[other_unit].scale:
            return None
        times = Fraction(other_length) * UNITS[other_unit].size / (Fraction(length) * UNITS[unit].size)
        # A price by the hour or by the day is not paid for every hour and day.
        adds_up = self.kind is QuantityKind.MONEY and UNITS[unit].scale == "months"
        return times if times == 1 or adds_up else None

    @property
    def _scale(self) -> str:
        if self.kind is QuantityKind.DATE:
            return "calendar" if self.unit in _DATE_DIGITS else self.unit
        return UNITS[self.unit].scale if self.unit in UNITS else self.unit

    def _on_scale(self, value: Decimal) -> Fraction:
        unit = UNITS.get(self.unit)
        if unit is None:
            return Fraction(value)
        if self.kind is QuantityKind.FREQUENCY:
            return Fraction(value) / (Fraction(self.period) * unit.size)
        return Fraction(value) * unit.size + unit.zero

    @property
    def _extent(self) -> _Extent:
        last = self.value if self.upper is None else self.upper
        if self.kind is QuantityKind.DATE:
            step = _DATE_DIGITS.get(self.unit, 1)
            return _Extent(Fraction(self.value) * step, (Fraction(last) + 1) * step - 1)
        ends = [self.value, last, *((self.value * _THOUSAND, last * _THOUSAND) if self.ambiguous else ())]
        return _Extent(self._on_scale(min(ends)), self._on_scale(max(ends)))

    def _beside(self, other: "Quantity") -> tuple[_Extent, _Extent] | None:
        """Both values on one scale, widened to all they may be where the conversion is not exact."""
        if not self.comparable(other) or (times := self._periods_in(other)) is None:
            return None
        if self._scale == other._scale:
            return None if self.unit == "ambiguous day" else (_times(self._extent, times), other._extent)
        if self.kind is not QuantityKind.DATE:
            return self._in_days, other._in_days
        if {self.unit, other.unit} == {"day", "day of year"}:
            mine, theirs = Fraction(self.value) % 10_000, Fraction(other.value) % 10_000
            # Without the year, only the same day and month, or another, can be told.
            if self.bound is other.bound is Bound.EXACT and (mine != theirs or self.unit == "day"):
                return _Extent(mine, mine), _Extent(theirs, theirs)
        return None

    @property
    def _in_days(self) -> _Extent:
        low, high = self._extent
        if self.kind is QuantityKind.DURATION:
            return _Extent(_days(low, self._scale).low, _days(high, self._scale).high)
        if not low:
            return _Extent(0, 0)
        return _Extent(1 / _days(1 / low, self._scale).high, 1 / _days(1 / high, self._scale).low)


# A year or a month covers the days whose digits start with its own.
_DATE_DIGITS = {"year": 10_000, "month": 100, "day": 1}


def _times(extent: _Extent, factor: Fraction) -> _Extent:
    return _Extent(extent.low * factor, extent.high * factor)


def _days(length: _Number, scale: str) -> _Extent:
    """The fewest and the most calendar days that a length of time can take."""
    if scale == "months":
        years, months = divmod(length, 12)
        return _Extent(365 * years + max(28 * months, 30 * months - 2), 366 * years + 31 * months)
    if scale == "working days":
        return _Extent(length, length * Fraction(3, 2) + LONGEST_BREAK)
    if scale == "working hours":
        return _Extent(length / 24, length / 4 + LONGEST_BREAK)
    return _Extent(length, length)


def _allowed(value: _Extent, bound: Bound, *, estimated: bool = False) -> _Extent:
    """All that a value with a bound allows. "After 2024" starts past all of 2024, but an estimate may lie anywhere."""
    low, high = value
    match bound:
        case Bound.AT_LEAST:
            return _Extent(low, inf)
        case Bound.AT_MOST:
            return _Extent(-inf, high)
        case Bound.MORE_THAN:
            return _Extent((low if estimated else high) + _HAIR, inf)
        case Bound.LESS_THAN:
            return _Extent(-inf, (high if estimated else low) - _HAIR)
        case Bound.ABOUT:
            margin = max(high, -low) * ABOUT_MARGIN
            return _Extent(low - margin, high + margin)
    return value
