"""Picks the figures that a question names, and none when another choice fits as well."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import pairwise

from workbench.ask.steps import Operation, unit_asked
from workbench.ask.tables.labelled_amounts import Figure
from workbench.ask.tables.phrases import ADDING, Operand, named_years, operand_lists
from workbench.ask.tables.question import Asked, Role, Task, generic_terms
from workbench.ask.tables.wording import DENIAL, Terms, terms
from workbench.evidence import Clause
from workbench.text.quantities import Bound, QuantityKind, find_quantities

# Candidates for the first operand, from each of which the others are sought.
ANCHORS = 8
# What a question's word earns, by where the figure has it.
IN_LABEL, BESIDE, IN_SETTING = 1.0, 0.8, 0.45
# What each word of a label costs that the question does not say. Sentences have many words to spare.
UNSAID_IN_ROW, UNSAID_IN_COLUMN, UNSAID_IN_CLAUSE = 0.45, 0.3, 0.03
# Operands mostly stand in one row, column or sentence; a table is mostly more exact than prose about it.
IN_LINE, IN_TABLE = 0.5, 0.3
# The best choice must lead one with other values by this much.
LEAD = 0.12
# The share of a question's telling words that the figures and their setting must account for.
LEAST_EXPLAINED = 0.6

_UNSCALED = (QuantityKind.DURATION, QuantityKind.MEASURE)
_TOTAL = terms("total")

Choice = tuple[float, list[Figure]]


def pick_operands(asked: Asked, pool: Sequence[Figure]) -> list[Figure] | None:
    """In the order in which the operation takes them."""
    if asked.operation in ADDING and not unit_asked(asked.question):
        # "The rent and the deposit together" are not the days allowed for paying each.
        pool = [each for each in pool if each.cell or each.quantity.kind is not QuantityKind.DURATION]
    choices = [choice for operands in operand_lists(asked) for choice in _choices(operands, pool, asked)]
    choices += [] if named_years(asked) else [*_over_all_years(asked, pool), *_from_and_to(asked, pool)]
    top, best = max(choices, key=lambda choice: choice[0], default=(0, []))
    in_order = sorted if asked.operation in (*ADDING, Operation.DIFFERENCE) else list
    values = {tuple(in_order(each.value for each in figures)) for score, figures in choices if top - score < LEAD}
    is_sure = len(values) == 1 and _is_explained(asked, best, pool) and not _gives_a_figure(asked, best)
    return best if is_sure and not _is_printed(asked, best, pool) else None


def _fits(operand: Operand, asked: Asked, pool: Sequence[Figure]) -> dict[Figure, float]:
    """The figures that the operand may mean, with how well they fit."""
    found = {}
    for figure in (each for each in pool if operand.year in (None, each.year)):
        named = operand.terms & (figure.label | figure.column)
        beside = operand.terms & figure.beside - named
        score = IN_LABEL * len(named) + BESIDE * len(beside)
        score += IN_SETTING * len(operand.terms & figure.setting - named - beside)
        unsaid = figure.label - asked.terms
        if figure.cell:
            columns = sum(0.2 if each.isdigit() else 1 for each in figure.column - asked.terms)
            score += IN_TABLE - UNSAID_IN_ROW * (len(unsaid) - len(unsaid & _TOTAL) / 2)
            found[figure] = score - UNSAID_IN_COLUMN * min(columns, 3)
        elif (named | beside) - generic_terms():
            found[figure] = score - UNSAID_IN_CLAUSE * len(unsaid)
    return found


def _choices(operands: list[Operand], pool: Sequence[Figure], asked: Asked) -> Iterator[Choice]:
    by_year = operands[0].terms == operands[1].terms
    first, *others = (_fits(operand, asked, pool) for operand in operands)
    for anchor in heapq.nlargest(ANCHORS, first, key=first.__getitem__):
        best: list[Choice] = [(first[anchor], [anchor])]
        for operand, fits in zip(operands[1:], others, strict=True):
            joined = [
                (score + fit + IN_LINE * each.in_line_with(anchor), [*chosen, each])
                for score, chosen in best
                for each, fit in fits.items()
                if each not in chosen and _go_together(anchor, each)
                if (_is_same_item(anchor, each) if by_year else _are_told_apart(operands[0], anchor, operand, each))
            ]
            best = heapq.nlargest(2, joined, key=lambda choice: choice[0])
        # A subject that is said once earns once, however many years it is taken for.
        yield from ((score / (len(operands) if by_year else 1), figures) for score, figures in best)


def _over_all_years(asked: Asked, pool: Sequence[Figure]) -> Iterator[Choice]:
    """With no year named, a change is between the only two, and an average is over all."""
    if asked.operation in (Operation.RATIO, Operation.SHARE) or asked.task is Task.TOTAL:
        return
    fits = _fits(Operand(asked.terms, None), asked, [each for each in pool if each.year and each.cell])
    for anchor in heapq.nlargest(ANCHORS, fits, key=fits.__getitem__):
        series = [each for each in fits if each.in_line_with(anchor) and _is_same_item(anchor, each)]
        series = [each for each in series if _alike(each.column, anchor.column) and _go_together(anchor, each)]
        is_enough = len(series) == 2 or (asked.operation in ADDING and series[1:])
        if is_enough and len({each.year for each in series}) == len(series):
            yield fits[anchor] + IN_LINE / 2, sorted(series, key=lambda each: each.year or 0)


def _from_and_to(asked: Asked, pool: Sequence[Figure]) -> Iterator[Choice]:
    """A sentence that gives both ends of a change: "rose from 40 to 55"."""
    if asked.operation not in (Operation.CHANGE, Operation.PERCENT_CHANGE):
        return
    fits = _fits(Operand(asked.terms, None), asked, pool)
    for first, second in pairwise(pool):
        if first in fits and isinstance(first.holder, Clause) and first.holder is second.holder:
            ends = f"from {first.quantity.text} to {second.quantity.text}"
            if ends in first.holder.text and _go_together(first, second):
                yield fits[first], [first, second]


def _go_together(first: Figure, second: Figure) -> bool:
    """Whether they are of one unit and scale. A table's scale is often unstated, so its sums go with no prose."""
    one, other = first.quantity, second.quantity
    if first.cell and second.cell and first.holder is second.holder and not (one.unit and other.unit):
        # Accounts print a currency or a percent sign on the first and the last row only.
        percent_across = QuantityKind.PERCENT in (one.kind, other.kind) and first.cell[1] != second.cell[1]
        return not (percent_across and one.value and other.value)
    is_like_source = first.scale == second.scale and (bool(first.cell) == bool(second.cell) or one.kind in _UNSCALED)
    return is_like_source and other.in_unit(one.unit) is not None


def _is_same_item(first: Figure, second: Figure) -> bool:
    if not (first.cell and second.cell):
        return first.in_line_with(second) or first.label == second.label
    return (first.in_line_with(second) or first.column == second.column) and _alike(first.label, second.label)


def _alike(first: Terms, second: Terms) -> bool:
    return all(each.isdigit() for each in first ^ second)


def _are_told_apart(one: Operand, first: Figure, other: Operand, second: Figure) -> bool:
    """Whether each operand has a word that names its own figure and not the other's."""
    if one.year != other.year or (first.year != second.year and first.holder is second.holder):
        return one.year != other.year
    in_one_sentence = first.holder is second.holder and not first.cell
    mine, theirs = (each.label if in_one_sentence else each.terms for each in (first, second))
    is_total = second.label <= _TOTAL
    return bool(one.terms & mine - second.label - second.column and (other.terms & theirs - first.label or is_total))


def _is_explained(asked: Asked, figures: Sequence[Figure], pool: Sequence[Figure]) -> bool:
    """Whether the question says enough of each label, and nothing of weight that the figures leave aside."""
    known = frozenset().union(*(figure.terms | figure.setting for figure in figures))
    wanted, generic = asked.terms, generic_terms()
    left = wanted - generic - known
    for figure in (each for each in figures if each.cell and not (wanted - generic) & each.beside):
        if len((figure.label - generic) & wanted) < min(2, len(figure.label - generic) / 2):
            return False
    for other in (each for each in pool if each.cell and any(each.holder is own.holder for own in figures)):
        # Another row is named in full, by a word that none of the figures has.
        if other.label - generic <= wanted and other.label & left:
            return False
    is_covered = len(left) <= len(wanted - generic) * (1 - LEAST_EXPLAINED)
    needed = asked.keys(Role.NESTED) | terms(" ".join(word.text for word in asked.words if DENIAL.fullmatch(word.text)))
    return is_covered and bool(wanted & known) and needed & wanted <= known


def _gives_a_figure(asked: Asked, figures: Sequence[Figure]) -> bool:
    """The operands are the documents' alone, so a sum or a count that the question brings would be left out."""
    named = frozenset().union(*(each.terms | each.setting for each in figures))
    for each in (each for each in find_quantities(asked.question) if not each.weak):
        is_count = each.kind is QuantityKind.NUMBER and each.bound is Bound.EXACT and not terms(each.text) <= named
        if each.kind is QuantityKind.MONEY or (is_count and not asked.question.endswith("the ", 0, each.start)):
            return True
    return False


def _is_printed(asked: Asked, figures: Sequence[Figure], pool: Sequence[Figure]) -> bool:
    """Whether the cue is a part of a label ("Total assets", "Average price"), so that nothing is to be worked out."""
    if named_years(asked)[1:] or asked.task is Task.SUM:
        return False
    if asked.operation is Operation.SHARE and any(each.quantity.kind is QuantityKind.PERCENT for each in figures):
        return True
    wanted = (asked.terms - generic_terms()) & frozenset().union(*(figure.terms for figure in figures))
    dated = (each for each in pool if not named_years(asked) or each.year in (None, *named_years(asked)))
    cue = asked.keys(Role.CUE)
    return bool(cue) and any(wanted | cue <= each.terms for each in dated)
