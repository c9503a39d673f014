"""Picks the figures that a question names, and none when another choice fits as well."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from workbench.ask.working.figures import Figure, sentence_figures, table_figures
from workbench.ask.working.index import Shelf
from workbench.ask.working.question import NESTED, Asked, Operand, Operation, operand_lists, telling
from workbench.ask.working.wording import Terms, terms, with_kin
from workbench.text.quantities import QuantityKind

MOST_TABLES = 6
MOST_SENTENCES = 40
# Candidates for the first operand, from each of which the others are sought.
ANCHORS = 8
# What a question's word earns, by where the figure has it.
IN_LABEL, BESIDE, IN_SETTING, BY_KIN = 1.0, 0.8, 0.45, 0.4
# A word that was said of another operand may hold for this one too.
BORROWED = 0.3
# What each word of a label costs that the question does not say. Sentences have many words to spare.
UNSAID_IN_ROW, UNSAID_IN_COLUMN, UNSAID_IN_CLAUSE = 0.45, 0.3, 0.03
# Operands mostly stand in one row, column or sentence; a table is mostly more exact than prose about it.
IN_LINE, IN_TABLE = 0.5, 0.3
# The best choice must lead one with other values by this much.
LEAD = 0.12
# The share of a question's telling words that the figures and their setting must account for.
LEAST_EXPLAINED = 0.6

_TOTAL = terms("total")
_LIGHT = terms("total net")


@dataclass(frozen=True)
class _Choice:
    score: float
    figures: tuple[Figure, ...]


def figures_near(wanted: Terms, shelf: Shelf) -> list[Figure]:
    in_tables = [figure for table in shelf.tables(wanted, MOST_TABLES) for figure in table_figures(table)]
    entries = shelf.nearest(wanted, MOST_SENTENCES, sentence_figures)
    return in_tables + [figure for entry in entries for figure in sentence_figures(entry)]


def pick_operands(asked: Asked, shelf: Shelf) -> tuple[Figure, ...] | None:
    """In the order in which the operation takes them."""
    pool = figures_near(asked.terms, shelf)
    choices = [choice for operands in operand_lists(asked) for choice in _choices(operands, pool, asked)]
    if not asked.years:
        choices += [*_over_all_years(asked, pool), *_from_and_to(asked, pool, shelf)]
    if len(asked.years) < 2:
        choices += _along_a_line(asked, pool)
    best = _clear_best(choices, ordered=asked.operation not in (Operation.SUM, Operation.AVERAGE, Operation.DIFFERENCE))
    if best is None or not is_explained(asked.terms, best.figures, pool) or _is_printed(asked, best.figures, pool):
        return None
    return best.figures


def pick_figure(wanted: Terms, pool: Sequence[Figure]) -> Figure | None:
    operand = Operand(wanted, frozenset(), None)
    best = _clear_best([_Choice(_fit(operand, each), (each,)) for each in pool if wanted & each.terms], ordered=True)
    return best.figures[0] if best and is_explained(wanted, best.figures, pool) else None


def is_explained(wanted: Terms, figures: Sequence[Figure], pool: Sequence[Figure]) -> bool:
    """Whether the question says nothing of weight that the figures leave aside."""
    own = frozenset().union(*(figure.terms for figure in figures))
    known = own.union(*(figure.setting for figure in figures))
    if (wanted & NESTED) - known:
        return False
    asked = telling(wanted) - _LIGHT
    left = asked - with_kin(known)
    for other in pool:
        named = telling(other.label) - _LIGHT
        # Another row is named in full, by a word that none of the figures has.
        if other.cell and named <= wanted and named & left and any(map(other.shares_holder, figures)):
            return False
    return bool(wanted & known) and len(left) <= len(asked) * (1 - LEAST_EXPLAINED)


def _fit(operand: Operand, figure: Figure) -> float:
    said = operand.own | operand.borrowed
    score = _earned(operand.own, figure) + BORROWED * _earned(operand.borrowed, figure)
    unsaid = figure.label - said
    if not figure.cell:
        return score - UNSAID_IN_CLAUSE * len(unsaid)
    missed = len(unsaid) - len(unsaid & _TOTAL) / 2 + BORROWED * len(figure.label & operand.borrowed)
    columns = sum(0.2 if each.isdigit() else 1 for each in figure.column - said)
    return score + IN_TABLE - UNSAID_IN_ROW * missed - UNSAID_IN_COLUMN * min(columns, 3)


def _earned(wanted: Terms, figure: Figure) -> float:
    named = wanted & (figure.label | figure.column)
    beside = (wanted & figure.beside) - named
    setting = (wanted & figure.setting) - named - beside
    rest = wanted - named - beside - setting
    kin = sum(not with_kin([each]).isdisjoint(figure.terms) for each in telling(rest))
    return IN_LABEL * len(named) + BESIDE * len(beside) + IN_SETTING * len(setting) + BY_KIN * kin


def _is_named(operand: Operand, figure: Figure) -> bool:
    """Whether the question says enough of a figure's label to mean it."""
    said = with_kin(operand.own | operand.borrowed)
    if not figure.cell:
        return bool(telling(operand.own) & (with_kin(figure.terms) | figure.setting))
    label = figure.label - _TOTAL
    if not telling(label) or len(label & said) * 2 >= len(label):
        return True
    return bool(telling(operand.own) & figure.beside) or len(telling(label) & said) > 1


def _choices(operands: list[Operand], pool: Sequence[Figure], asked: Asked) -> Iterator[_Choice]:
    by_year = not operands[0].borrowed and operands[0].own == operands[1].own
    ranked = []
    for operand in operands:
        dated = [each for each in pool if operand.year in (None, each.year) or (not by_year and each.year is None)]
        fits = {each: _fit(operand, each) for each in dated if _is_named(operand, each)}
        ranked.append(fits)
    for anchor in heapq.nlargest(ANCHORS, ranked[0], key=ranked[0].__getitem__):
        chosen, score = [anchor], ranked[0][anchor]
        rivals: list[_Choice] = []
        for operand, fits in zip(operands[1:], ranked[1:], strict=True):
            joined = {
                each: fit + IN_LINE * each.in_line_with(anchor)
                for each, fit in fits.items()
                if each not in chosen
                and _go_together(anchor, each)
                and (_is_same_item(anchor, each) if by_year else _are_told_apart(operands[0], anchor, operand, each))
            }
            top = heapq.nlargest(2, joined, key=joined.__getitem__)
            if not top:
                break
            rivals = [_Choice(score + joined[each], (*chosen, each)) for each in top]
            chosen, score = [*chosen, top[0]], rivals[0].score
        else:
            for rival in rivals:
                # A subject that is said once earns once, however many years it is taken for.
                yield _Choice(rival.score / (len(operands) if by_year else 1), rival.figures)


def _go_together(first: Figure, second: Figure) -> bool:
    one, other = first.quantity, second.quantity
    if first.cell and second.cell and first.shares_holder(second):
        # Accounts print a currency or a percent sign on the first and the last row only.
        units = {one.kind, other.kind} - {QuantityKind.NUMBER}
        mixed = len(units) > 1 or (one.unit and other.unit and other.in_unit(one.unit) is None)
        percent_across = (one.kind is QuantityKind.PERCENT) != (other.kind is QuantityKind.PERCENT)
        return not mixed and not (percent_across and one.value and other.value and first.cell[1] != second.cell[1])
    if (first.cell and first.scale != second.scale) or (second.cell and first.scale != second.scale):
        return False
    if QuantityKind.NUMBER in (one.kind, other.kind) and one.kind is not other.kind:
        bare = first if one.kind is QuantityKind.NUMBER else second
        return bool(bare.cell) and QuantityKind.MONEY in (one.kind, other.kind)
    return other.in_unit(one.unit) is not None


def _is_same_item(first: Figure, second: Figure) -> bool:
    if first.cell and second.cell:
        same = (first.label, first.column) == (second.label, second.column)
        return (first.in_line_with(second) or same) and _alike(first.label, second.label)
    return first.in_line_with(second) or (not first.cell and not second.cell and first.label == second.label)


def _alike(first: Terms, second: Terms) -> bool:
    return {each for each in first if not each.isdigit()} == {each for each in second if not each.isdigit()}


def _are_told_apart(one: Operand, first: Figure, other: Operand, second: Figure) -> bool:
    """Whether each operand has a word that its figure answers to better than the other's does."""
    if one.year != other.year:
        return True
    if first.year != second.year and first.shares_holder(second):
        return False
    if (
        other.own - second.terms <= _TOTAL | second.setting | (other.own - telling(other.own))
        and second.label <= _TOTAL
    ):
        return bool(telling(one.own) & first.terms)
    return all(
        any(_earned(frozenset([each]), mine) > _earned(frozenset([each]), theirs) for each in operand.own)
        for operand, mine, theirs in ((one, first, second), (other, second, first))
    )


def _over_all_years(asked: Asked, pool: Sequence[Figure]) -> Iterator[_Choice]:
    """With no year named, a change is between the only two, and an average is over all."""
    if asked.operation in (Operation.RATIO, Operation.SHARE) or not (
        asked.is_explicit or asked.operation is Operation.AVERAGE
    ):
        return
    operand = Operand(asked.terms, frozenset(), None)
    fits = {each: _fit(operand, each) for each in pool if each.year and each.cell and _is_named(operand, each)}
    for anchor in heapq.nlargest(ANCHORS, fits, key=fits.__getitem__):
        series = [
            each
            for each in fits
            if each.in_line_with(anchor) and _is_same_item(anchor, each) and _alike(each.column, anchor.column)
            if _go_together(anchor, each)
        ]
        series.sort(key=lambda each: each.year or 0)
        takes_many = asked.operation in (Operation.SUM, Operation.AVERAGE)
        if len({each.year for each in series}) == len(series) and (len(series) == 2 or (takes_many and series[1:])):
            yield _Choice(fits[anchor] + IN_LINE / 2, tuple(series))


def _from_and_to(asked: Asked, pool: Sequence[Figure], shelf: Shelf) -> Iterator[_Choice]:
    """A sentence that gives both ends of a change: "rose from 40 to 55"."""
    if asked.operation not in (Operation.CHANGE, Operation.PERCENT_CHANGE):
        return
    operand = Operand(asked.terms, frozenset(), None)
    for first, second in pairwise(each for each in pool if not each.cell):
        if first.shares_holder(second) and _go_together(first, second):
            text = shelf.text_of(first.span)
            is_from = (
                text.endswith("from ", 0, first.place.start) and text[first.place.end : second.place.start] == " to "
            )
            if is_from and _is_named(operand, first):
                yield _Choice(_fit(operand, first), (first, second))


def _along_a_line(asked: Asked, pool: Sequence[Figure]) -> Iterator[_Choice]:
    """All the amounts of one sentence, or of one row whose columns go unnamed: "meals at Ashby, in all"."""
    if asked.operation not in (Operation.SUM, Operation.AVERAGE) or not asked.is_explicit:
        return
    operand = Operand(asked.terms, frozenset(), None)
    fits = {each: _fit(operand, each) for each in pool if not each.year and _is_named(operand, each)}
    for anchor in heapq.nlargest(1, fits, key=fits.__getitem__):
        line = [each for each in pool if each.span == anchor.span and _go_together(anchor, each)]
        periods = not anchor.cell or all(each.column & _PERIODS for each in line)
        named = any((each.column & asked.terms) - _PERIOD_NAMES or each.terms & _TOTAL for each in line)
        if (
            line[1:]
            and periods
            and not named
            and telling(asked.terms) - _TOTAL <= with_kin(anchor.terms | anchor.setting)
        ):
            yield _Choice(fits[anchor], tuple(line))


_PERIOD_NAMES = terms("quarter month week")
_PERIODS = _PERIOD_NAMES | terms("january february march april june july august september october november december")


def _clear_best(choices: list[_Choice], *, ordered: bool) -> _Choice | None:
    def values(choice: _Choice) -> list[object]:
        listed = [figure.value for figure in choice.figures]
        return list(listed if ordered else sorted(listed))

    best = max(choices, key=lambda choice: choice.score, default=None)
    if best is None or any(best.score - other.score < LEAD and values(other) != values(best) for other in choices):
        return None
    return best


def _is_printed(asked: Asked, figures: Sequence[Figure], pool: Sequence[Figure]) -> bool:
    """Whether the cue is a part of a label ("Total assets", "Average price"), so that nothing is to be worked out."""
    cue = terms(asked.cue)
    if len(asked.years) > 1:
        is_averaged = asked.operation is Operation.AVERAGE and all(cue <= figure.label for figure in figures)
        return is_averaged and "average" not in asked.subject
    wanted = telling(asked.terms) & frozenset().union(*(figure.terms for figure in figures))
    percent = asked.operation in (Operation.SHARE, Operation.PERCENT_CHANGE)
    if asked.operation is Operation.SHARE and any(each.quantity.kind is QuantityKind.PERCENT for each in figures):
        return True
    for other in pool:
        if asked.years and other.year not in (None, *asked.years):
            continue
        says_cue = cue <= other.terms or (percent and other.quantity.kind is QuantityKind.PERCENT and not other.cell)
        if cue and says_cue and wanted <= other.terms and not (asked.operation is Operation.SUM and asked.is_explicit):
            return True
    return False
