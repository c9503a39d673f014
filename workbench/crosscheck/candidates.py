"""Finds the pairs of clauses, one from each of two documents, that are worth the judge's time."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from workbench.claims import StatementKind
from workbench.crosscheck.compared import WEIGHTS, ComparedDocument, Role
from workbench.evidence import Clause
from workbench.evidence.keywords import CODE, folded_code
from workbench.judge.quantity_comparison import Figures
from workbench.models.linear import Linear, fitted
from workbench.models.transformer import Floats
from workbench.results.crosscheck import Channel
from workbench.text.modality import Modality
from workbench.text.quantities import Quantity, QuantityKind

# The true partner of a clause is seldom further down than this, in any one channel.
NEAREST = 3
# Words make up this much of nearness, and meaning the rest.
WORDS_SHARE = 0.4
# Unrelated clauses come about this near, so a pair without rivals does not stand out by more.
LEAST_RIVAL = 0.15
# A pair is also measured against this many of each clause's runners-up, since in an act all clauses are alike.
RUNNERS_UP = 5
# The judge's time goes by length, so a longer pair than this must be that much likelier.
USUAL_CHARACTERS = 300
# A token that more clauses of a document have is not salient there.
MOST_HOLDERS = 3


@dataclass(eq=False)
class Candidate:
    """Where one document sets the standard for the other, it is `first`."""

    first: ComparedDocument
    second: ComparedDocument
    rows: tuple[int, int]
    channels: set[Channel] = field(default_factory=set)
    nearness: dict[str, float] = field(default_factory=dict)
    """It chooses what is read. It depends on the rest of both documents, so it has no say in the verdict."""

    @property
    def clauses(self) -> tuple[Clause, Clause]:
        return self.first.clauses[self.rows[0]], self.second.clauses[self.rows[1]]

    @property
    def is_duty_and_fact(self) -> bool:
        """Whatever the documents' titles say, a fact can meet or break a duty."""
        a, b = self.clauses
        return a.undertaking.binds and is_fact(b)

    @property
    def may_report(self) -> bool:
        """Whether the second clause can show that a duty was met. No rule, law, definition or bare title can."""
        clause = self.clauses[1]
        is_title = clause.kind is StatementKind.FRAGMENT and not clause.quantities
        return is_fact(clause) and not (self.second.role is Role.LAW or clause.is_definition or is_title)

    @cached_property
    def signals(self) -> dict[str, float]:
        """What is known of the pair before the judge reads it."""
        (a, b), ranked = self.clauses, self.first.outranks(self.second)
        figures = Figures.between(a.limits, b.limits)
        satisfied = ranked and any(stated.satisfies(required) for required, stated in figures.rivals)
        return {
            "shared_token": Channel.TOKEN in self.channels,
            "same_figure": any(not figure.weak for figure in figures.matched),
            "figure_satisfied": satisfied,
            "other_figure": bool(figures.rivals) and not satisfied,
            "ranked": ranked,
            "first_binds": a.undertaking.binds,
            "second_binds": not is_fact(b),
            "table_row": bool(a.cells or b.cells),
        }

    @cached_property
    def chance_related(self) -> float:
        return fitted(Linear, WEIGHTS / "related.json").of(self.nearness | self.signals)["related"]

    @property
    def promise(self) -> float:
        """Its chance of being on one point, for the time that it takes to read."""
        return self.chance_related / max(1, sum(len(clause.text) for clause in self.clauses) / USUAL_CHARACTERS)


class _Side(NamedTuple):
    document: ComparedDocument
    rows: list[int]
    """Those that the other document does not have word for word."""
    vectors: Floats


def is_fact(clause: Clause) -> bool:
    return clause.undertaking is Modality.STATEMENT


def candidates(
    one: ComparedDocument, other: ComparedDocument, tick: Callable[[], None] = lambda: None
) -> list[Candidate]:
    """`tick` is called often, so that a long search can be cancelled."""
    first, second = (other, one) if other.outranks(one) else (one, other)
    apart = {first: first.apart_from(second), second: second.apart_from(first)}
    if not all(apart.values()):
        return []
    sides = [_Side(document, rows, document.vectors(rows, tick)) for document, rows in apart.items()]
    found: dict[tuple[int, int], Candidate] = {}

    def propose(pair: tuple[int, int], channel: Channel) -> None:
        found.setdefault(pair, Candidate(first, second, pair)).channels.add(channel)

    for side, (mine, theirs) in enumerate((sides, sides[::-1])):
        every = np.array(theirs.rows)
        by_kind = {kind: np.array(held) for kind, held in _holders(theirs, _figure_kinds).items()}
        for row in mine.rows:
            tick()
            near, kinds = _nearness(mine, row, theirs), _figure_kinds(mine.document.clauses[row]) & by_kind.keys()
            for channel, pool in [(Channel.EMBEDDING, every), *((Channel.ENTITY, by_kind[kind]) for kind in kinds)]:
                for partner in _nearest(near, pool, NEAREST).tolist():
                    propose((partner, row) if side else (row, partner), channel)
    holders = [_holders(a, partial(_tokens, a.document, b.document)) for a, b in (sides, sides[::-1])]
    for token in holders[0].keys() & holders[1].keys():
        if max(len(each[token]) for each in holders) <= MOST_HOLDERS:
            for pair in ((a, b) for a in holders[0][token] for b in holders[1][token]):
                propose(pair, Channel.TOKEN)
    _measure(list(found.values()), sides, tick)
    return [_duty_first(found[pair]) for pair in sorted(found)]


def _duty_first(candidate: Candidate) -> Candidate:
    """Between equals, the clause that binds is the one that the other may break or meet."""
    a, b = candidate.clauses
    if candidate.first.outranks(candidate.second) or a.undertaking.binds or not b.undertaking.binds:
        return candidate
    return replace(candidate, first=candidate.second, second=candidate.first, rows=candidate.rows[::-1])


def _measure(found: Sequence[Candidate], sides: Sequence[_Side], tick: Callable[[], None]) -> None:
    """How near the two clauses are, and how much nearer than each is to its best rival and to its runners-up."""
    nearness, leads, rises = np.zeros((3, len(found), 2))
    for side, (mine, theirs) in enumerate((sides, sides[::-1])):
        positions, rivals = defaultdict(list), np.array(theirs.rows)
        for at, candidate in enumerate(found):
            positions[candidate.rows[side]].append(at)
        for row, own in positions.items():
            tick()
            to_all = _nearness(mine, row, theirs)
            near = to_all[[found[at].rows[1 - side] for at in own]]
            best = [*to_all[_nearest(to_all, rivals, 1 + RUNNERS_UP)], *[LEAST_RIVAL] * RUNNERS_UP]
            top, runner_up = np.maximum(best[:2], LEAST_RIVAL)
            nearness[own, side], leads[own, side] = near, near - np.where(near >= best[0], runner_up, top)
            rises[own, side] = near - np.mean(best[1 : 1 + RUNNERS_UP])
    for candidate, near, lead, rise in zip(found, nearness, leads, rises, strict=True):
        meaning = float(sides[0].vectors[candidate.rows[0]] @ sides[1].vectors[candidate.rows[1]])
        candidate.nearness = {
            "words": (near.mean() - (1 - WORDS_SHARE) * meaning) / WORDS_SHARE,
            "lesser_lead": lead.min(),
            "greater_lead": lead.max(),
            "lesser_rise": rise.min(),
            "greater_rise": rise.max(),
        }


def _nearness(mine: _Side, row: int, theirs: _Side) -> Floats:
    """Of one clause to each of the other document's."""
    text = theirs.document.parties.from_other(mine.document.clauses[row].text, mine.document.parties)
    words = theirs.document.scope.index.keywords.match(text).coverage
    near: Floats = WORDS_SHARE * words + (1 - WORDS_SHARE) * (theirs.vectors @ mine.vectors[row])
    return near


def _nearest(near: Floats, pool: np.ndarray, count: int) -> np.ndarray:
    if len(pool) > count:
        pool = pool[np.argpartition(-near[pool], count)[:count]]
    return pool[np.argsort(-near[pool], kind="stable")]


def _holders(side: _Side, keys: Callable[[Clause], Iterable[Hashable]]) -> dict[Hashable, list[int]]:
    holders = defaultdict(list)
    for row in side.rows:
        for key in set(keys(side.document.clauses[row])):
            holders[key].append(row)
    return holders


def _figures(clause: Clause) -> list[Quantity]:
    return [figure for figure in clause.quantities if not figure.weak or figure.kind is QuantityKind.FREQUENCY]


def _figure_kinds(clause: Clause) -> set[Hashable]:
    return {figure.kind for figure in _figures(clause)}


def _tokens(own: ComparedDocument, other: ComparedDocument, clause: Clause) -> Iterator[Hashable]:
    """Reference numbers, sums and dates; and the party whom a register's row names and "this contract" implies."""
    if clause.cells:
        named = [name for name in other.signatories if name.casefold() in clause.text.casefold()]
    else:
        named = own.signatories if own.with_own_name(clause.text) != clause.text else []
    register = own if clause.cells else other
    yield from ((register, name, figure.kind) for name in named for figure in _figures(clause))
    yield from map(folded_code, CODE.findall(clause.text))
    yield from ((each.unit, each.value) for each in _figures(clause) if each.kind is QuantityKind.MONEY or each.day)
