"""A document as it is compared: its role, and the clauses that take part."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from workbench.claims.extraction import StatementKind
from workbench.crosscheck.fitted import fitted
from workbench.documents import ProvisionKind, Reading
from workbench.evidence import Clause, Scope
from workbench.evidence.clauses import clause_index
from workbench.evidence.parties import Parties
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats
from workbench.text.quantities import QuantityKind

# Below this chance a title says nothing of its document's role.
LEAST_SURE_ROLE = 0.4
# A summary is searched for no support pairs, so that role needs more.
LEAST_SURE_SUMMARY = 0.55
MOST_PHRASES = 6

_PHRASE_END = re.compile(r"[:,(–—]| - | (?:of|for|on|to|at|under|between|with) ")


class Role(IntEnum):
    """A higher role sets the standard that a lower one has to meet."""

    SUMMARY = 0
    """It retells another document, so any other figure is a fault, even a stricter one."""
    RECORD = 1
    AGREEMENT = 2
    STANDARD = 3
    LAW = 4


@dataclass(frozen=True, eq=False)
class Compared:
    reading: Reading
    scope: Scope
    role: Role | None
    rows: Sequence[int]
    """The clauses that take part."""

    @property
    def clauses(self) -> Sequence[Clause]:
        return self.scope.index.parts[0].units

    @property
    def parties(self) -> Parties:
        return self.scope.parties[0]

    @cached_property
    def vectors(self) -> Floats:
        """One for each clause. Where the document is too long to embed, only those that take part have one."""
        if (stored := self.scope.vectors[0]) is not None:
            return stored
        some = self.scope.models.embed([self.clauses[row].wording for row in self.rows], kind="passage")
        vectors = np.zeros((len(self.clauses), some.shape[1]), dtype=np.float32)
        vectors[self.rows] = some
        return vectors

    @cached_property
    def by_wording(self) -> dict[str, int]:
        """The first row of each distinct wording, typography aside."""
        return {_folded(self.clauses[row].text): row for row in reversed(self.rows)}

    def apart_from(self, other: "Compared") -> list[int]:
        """What two documents share word for word is held against nothing."""
        return sorted(row for wording, row in self.by_wording.items() if wording not in other.by_wording)

    def outranks(self, other: "Compared") -> bool:
        return self.role is not None and other.role is not None and self.role > other.role > Role.SUMMARY

    def retells(self, other: "Compared") -> bool:
        return self.role is Role.SUMMARY and other.role is not Role.SUMMARY and len(self.rows) <= len(other.clauses)


def comparable_rows(reading: Reading) -> list[int]:
    """A lead-in takes part through its points, and a title not at all."""
    units = clause_index(reading).units
    first = int(_opens_with_title(reading, units))
    return [row for row in range(first, len(units)) if units[row].kind is not StatementKind.LEAD_IN]


def _opens_with_title(reading: Reading, units: Sequence[Clause]) -> bool:
    """Plain text marks none. A first line with no verb is a form's field if it has an amount, or more follow it."""
    if len(units) < 2 or not (span := units[0].span) or not reading.blocks[0].holds(span):
        return False
    has_amount = any(not each.weak and each.kind is not QuantityKind.DATE for each in units[0].quantities)
    return not has_amount and units[0].kind is StatementKind.FRAGMENT and units[1].kind is not StatementKind.FRAGMENT


def foremost(rows: list[int], reading: Reading, limit: int) -> list[int]:
    """Past the limit, duties and figures are kept first."""
    clauses = clause_index(reading).units
    return sorted(sorted(rows, key=lambda row: not re.search(r"\d|\b(?:shall|must|may)\b", clauses[row].text))[:limit])


def role_of(reading: Reading, models: LocalModels) -> Role | None:
    """An act is known by its recitals, and any other document by its title."""
    if any(provision.kind is ProvisionKind.RECITAL for provision in reading.provisions[:1]):
        return Role.LAW
    weights = fitted("role")
    if models.settings.embedder != weights.fitted_on["embedder"]:
        return None
    chances = weights.chances(title_vector(reading.title or reading.name, models))
    role = Role[weights.classes[chances.argmax()].upper()]
    return role if chances.max() >= (LEAST_SURE_SUMMARY if role is Role.SUMMARY else LEAST_SURE_ROLE) else None


def title_vector(title: str, models: LocalModels) -> Floats:
    """Its topic would outweigh its kind, so words are embedded singly, and those that end a phrase count most."""
    phrases = [found for part in _PHRASE_END.split(title) if (found := re.findall(r"[a-z]{3,}", part.lower()))]
    vectors = [models.embed(phrase) for phrase in phrases[:MOST_PHRASES] or [["document"]]]
    every, last = np.concatenate(vectors), np.array([each[-1] for each in vectors])
    vector: Floats = (last[0] + last.mean(0)) / 2 + every.sum(0) / len(every) ** 0.5
    return vector


def _folded(text: str) -> str:
    return " ".join(re.findall(r"[\w<>≤≥%€£$]+|[-−](?=\d)|(?<=\d)[.,](?=\d)", text.casefold()))
