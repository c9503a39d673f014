"""The one policy on figures: when a clause bears out a statement's number or date, and when it rules it out."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.claims import Assertion
from workbench.text.modality import Modality
from workbench.text.quantities import Bound, Quantity, QuantityKind

_UPWARD = (Bound.AT_LEAST, Bound.MORE_THAN)
_DOWNWARD = (Bound.AT_MOST, Bound.LESS_THAN)
_ROUNDED = (Bound.ABOUT, Bound.MORE_THAN, Bound.LESS_THAN)
_BARE = (QuantityKind.NUMBER, QuantityKind.ORDINAL)


def same_figure(claimed: Quantity, stated: Quantity, modality: Modality = Modality.STATEMENT) -> bool:
    """Whether `stated` bears out `claimed`: the same value, a day within the claimed year, or a fact rounded off."""
    bounds = {claimed.bound, stated.bound}
    if not (bounds.isdisjoint(_UPWARD) or bounds.isdisjoint(_DOWNWARD)):
        return False
    return _same_value(claimed, stated) or (
        modality is Modality.STATEMENT and claimed.bound in _ROUNDED and stated.satisfies(claimed)
    )


@dataclass(frozen=True)
class Figures:
    """A statement's figures, held against those of a clause."""

    matched: tuple[Quantity, ...]
    missing: tuple[Quantity, ...]
    """The clause has no such value, in any unit."""
    rivals: tuple[tuple[Quantity, Quantity], ...]
    """A missing figure, with one of the same sort that the clause has and the statement lacks."""
    left_out: int
    """How many of the clause's figures the statement lacks."""

    @classmethod
    def of(cls, statement: str, clause: str) -> "Figures":
        return cls.between(Assertion(text=statement).limits, Assertion(text=clause).limits)

    @classmethod
    def between(cls, claimed: Sequence[Quantity], stated: Sequence[Quantity]) -> "Figures":
        matched = [figure for figure in claimed if _is_among(figure, stated)]
        missing = [figure for figure in claimed if not figure.weak and figure not in matched]
        unclaimed = [each for each in stated if not each.weak and not any(_same_value(f, each) for f in claimed)]
        rivals = [(figure, each) for figure in missing for each in unclaimed if _are_rivals(figure, each)]
        return cls(tuple(matched), tuple(missing), tuple(rivals), len(unclaimed))

    @property
    def allows_longer(self) -> bool:
        """Whether the statement sets a deadline, and every period that the clause offers for it is a longer one."""
        deadlines = [each for each in self.missing if each.kind is QuantityKind.DURATION and each.bound in _DOWNWARD]
        offered = ([stated for claimed, stated in self.rivals if claimed == each] for each in deadlines)
        return any(
            periods and all(stated.bound in _DOWNWARD and stated.compare(deadline) == 1 for stated in periods)
            for deadline, periods in zip(deadlines, offered, strict=True)
        )

    @property
    def signals(self) -> list[float]:
        """For the fitted judge, which cannot convert units or compare numbers itself."""
        strong = [figure for figure in self.matched if not figure.weak]
        satisfied = any(stated.satisfies(claimed) for claimed, stated in self.rivals)
        return [
            bool(strong) and not self.missing,
            bool(self.missing),
            bool(self.rivals),
            satisfied,
            len(self.rivals) == 1 and not satisfied,
            any(claimed.satisfies(stated) for claimed, stated in self.rivals),
            bool(self.rivals) and all(claimed.excludes(stated) for claimed, stated in self.rivals),
            bool(self.left_out),
        ]


def with_bound(figure: Quantity, text: str) -> str:
    """Such as "no later than 48 hours"."""
    cue = figure.cue or figure
    return text[min(cue.start, figure.start) : max(cue.end, figure.end)]


def _are_rivals(claimed: Quantity, stated: Quantity) -> bool:
    """Figures that can be put in order, or one number in two units, such as 5 days and 5 working days."""
    return claimed.compare(stated) is not None or (claimed.kind, claimed.value) == (stated.kind, stated.value)


def _is_among(figure: Quantity, stated: Sequence[Quantity]) -> bool:
    if figure.upper is not None and all(
        _is_among(figure.model_copy(update={"value": end, "upper": None}), stated)
        for end in (figure.value, figure.upper)
    ):
        return True
    return any(_same_value(figure, each) or (figure.bound is Bound.ABOUT and each.satisfies(figure)) for each in stated)


def _same_value(claimed: Quantity, stated: Quantity) -> bool:
    if claimed.same_value(stated):
        return True
    ends = claimed.value in (stated.value, stated.upper) and claimed.upper in (None, stated.upper)
    if claimed.kind is stated.kind is QuantityKind.DATE:
        exact = {"bound": Bound.EXACT}
        within = stated.model_copy(update=exact).satisfies(claimed.model_copy(update=exact))
        return within or (ends and claimed.unit == stated.unit)
    return ends and (claimed.kind in _BARE or stated.kind in _BARE)
