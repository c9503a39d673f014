"""Picks the figures that a question names, and none when another choice fits as well."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import pairwise

from workbench.ask.steps import Operation
from workbench.ask.tables.index import Entry, StatementIndex
from workbench.ask.tables.labelled_amounts import Figure, sentence_figures, table_figures
from workbench.ask.tables.question import ADDING, Asked, Operand, operand_lists
from workbench.ask.tables.wording import Terms, terms, with_kin
from workbench.text.quantities import QuantityKind

MOST_TABLES, MOST_SENTENCES = 6, 40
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

_TOTAL = terms("total")
# They frame any question about figures.
_FRAME = terms(
    """amount value figure number company group fiscal financial year period end ended ending across all total net
    absolute overall level two three four five 2 3 4 5 compared versus exceed over among out reported represent"""
)
# Left unmatched, one of these means a second calculation inside the first.
_NESTED = terms("average change percentage ratio proportion difference increase decrease excluding without except")

Choice = tuple[float, list[Figure]]


def pick_operands(asked: Asked, index: StatementIndex) -> list[Figure] | None:
    """In the order in which the operation takes them."""
    pool = [figure for table in index.tables(asked.terms, MOST_TABLES) for figure in table.kept(table_figures)]
    entries = index.nearest(asked.terms, MOST_SENTENCES, sentence_figures)
    pool += [figure for entry in entries for figure in sentence_figures(entry)]
    choices = [choice for operands in operand_lists(asked) for choice in _choices(operands, pool, asked)]
    choices += [] if asked.years else [*_over_all_years(asked, pool), *_from_and_to(asked, pool)]
    top, best = max(choices, key=lambda choice: choice[0], default=(0, []))
    in_order = sorted if asked.operation in (*ADDING, Operation.DIFFERENCE) else list
    values = {tuple(in_order(each.value for each in figures)) for score, figures in choices if top - score < LEAD}
    is_sure = len(values) == 1 and _is_explained(asked.terms, best, pool)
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
        elif (named | beside) - _FRAME:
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
    if asked.operation in (Operation.RATIO, Operation.SHARE) or (asked.cue == "total" and not asked.is_explicit):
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
        if first in fits and isinstance(first.holder, Entry) and first.holder is second.holder:
            ends = f"from {first.quantity.text} to {second.quantity.text}"
            if ends in first.holder.statement.text and _go_together(first, second):
                yield fits[first], [first, second]


def _go_together(first: Figure, second: Figure) -> bool:
    """Whether they are of one unit and scale."""
    one, other = first.quantity, second.quantity
    if first.cell and second.cell and first.holder is second.holder and not (one.unit and other.unit):
        # Accounts print a currency or a percent sign on the first and the last row only.
        percent_across = QuantityKind.PERCENT in (one.kind, other.kind) and first.cell[1] != second.cell[1]
        return not (percent_across and one.value and other.value)
    has_other_scale = (first.cell or second.cell) and first.scale != second.scale
    return not has_other_scale and other.in_unit(one.unit) is not None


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


def _is_explained(wanted: Terms, figures: Sequence[Figure], pool: Sequence[Figure]) -> bool:
    """Whether the question says enough of each label, and nothing of weight that the figures leave aside."""
    known = frozenset().union(*(figure.terms | figure.setting for figure in figures))
    left = wanted - _FRAME - with_kin(known)
    for figure in (each for each in figures if each.cell and not (wanted - _FRAME) & each.beside):
        if len((figure.label - _FRAME) & with_kin(wanted)) < min(2, len(figure.label - _FRAME) / 2):
            return False
    for other in (each for each in pool if each.cell and any(each.holder is own.holder for own in figures)):
        # Another row is named in full, by a word that none of the figures has.
        if other.label - _FRAME <= wanted and other.label & left:
            return False
    is_covered = len(left) <= len(wanted - _FRAME) * (1 - LEAST_EXPLAINED)
    return is_covered and bool(wanted & known) and not wanted & _NESTED - known


def _is_printed(asked: Asked, figures: Sequence[Figure], pool: Sequence[Figure]) -> bool:
    """Whether the cue is a part of a label ("Total assets", "Average price"), so that nothing is to be worked out."""
    if asked.years[1:] or (asked.operation is Operation.SUM and asked.is_explicit):
        return False
    if asked.operation is Operation.SHARE and any(each.quantity.kind is QuantityKind.PERCENT for each in figures):
        return True
    wanted = (asked.terms - _FRAME) & frozenset().union(*(figure.terms for figure in figures))
    dated = (each for each in pool if not asked.years or each.year in (None, *asked.years))
    return bool(terms(asked.cue)) and any(wanted | terms(asked.cue) <= each.terms for each in dated)
