"""What a judge is shown of a document: one clause, with what completes it, limits it and stands beside it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.evidence.clauses import Clause
from workbench.evidence.parties import Parties

# In characters. The judge's time goes by the length of what it reads, so each kind of context has its own room.
ROOM_FOR_QUALIFIERS = 1300
ROOM_FOR_COMPLEMENTS = 1100
ROOM_FOR_NEIGHBOURS = 520
# An LLM is shown this much of the clause's paragraph, and of those beside it.
ROOM_IN_FULL = 2500


@dataclass(frozen=True)
class Excerpt:
    clause: Clause
    chance: float
    """The finder's estimate that this is the clause that decides, if any in scope does."""
    supplements: tuple[Clause, ...]
    """Those that have words of the statement which `clause` lacks, and then its qualifiers."""
    clauses: tuple[Clause, ...]
    """All that is read, in the order of the text."""
    text: str
    """What the judge reads, with each party under its usual name. Never evidence itself."""
    statement: str
    """The statement, with the parties named likewise."""
    parties: Parties


class Selection:
    """Gathers a document's clauses, by their positions, while there is room."""

    def __init__(self, clauses: Sequence[Clause], first: int, allowed: NDArray[np.bool_] | None = None) -> None:
        self._clauses, self._allowed = clauses, allowed
        self.positions = [first]

    def add(self, position: int, room: int) -> bool:
        if position in self.positions or self._clauses[position].is_unticked:
            return False
        limits_first = position in self._clauses[self.positions[0]].qualifiers
        if not (self._allowed is None or self._allowed[position] or limits_first):
            return False
        fits = len(joined(self._chosen([*self.positions, position]))) <= room
        if fits:
            self.positions.append(position)
        return fits

    def excerpt(self, statement: str, parties: Parties, chance: float, *, in_full: bool = False) -> Excerpt:
        """Adds the first clause's qualifiers and neighbours to what was chosen."""
        first, clause = self.positions[0], self._clauses[self.positions[0]]
        for position in clause.qualifiers:
            self.add(position, 2 * ROOM_IN_FULL if in_full else ROOM_FOR_QUALIFIERS)
        supplements = tuple(self._clauses[position] for position in self.positions[1:])
        for step in (1, -1, 2, -2, 3, *((-3, 4, 5, 6) if in_full else ())):
            beside = first + step
            adjoins = beside - (1 if step > 0 else -1) in self.positions and 0 <= beside < len(self._clauses)
            if adjoins and abs(self._clauses[beside].paragraph - clause.paragraph) <= in_full:
                self.add(beside, ROOM_IN_FULL if in_full else ROOM_FOR_NEIGHBOURS)
        read = self._chosen(self.positions)
        return Excerpt(
            clause, chance, supplements, read, parties.in_source(joined(read)), parties.in_statement(statement), parties
        )

    def _chosen(self, positions: Iterable[int]) -> tuple[Clause, ...]:
        return tuple(self._clauses[position] for position in sorted(positions))


def with_qualifiers(clauses: Sequence[Clause], position: int) -> str:
    """One clause with what limits it, and with nothing else that a verdict could be about."""
    selection = Selection(clauses, position)
    for qualifier in clauses[position].qualifiers:
        selection.add(qualifier, ROOM_FOR_QUALIFIERS)
    return joined([clauses[at] for at in sorted(selection.positions)])


def joined(clauses: Sequence[Clause]) -> str:
    """One text, in which each heading and each lead-in stands once."""
    text = ""
    for before, clause in zip([None, *clauses], clauses, strict=False):
        lead_in = clause.lead_in.rstrip(":—–- ")
        if before and lead_in and before.paragraph == clause.paragraph and before.text.startswith(lead_in):
            text = f"{text if text.endswith(':') else text.rstrip('.') + ';'} {clause.text[len(clause.lead_in) :]}"
        else:
            text += f" {clause.text if before and before.heading == clause.heading else clause.wording}"
    return text.strip()
