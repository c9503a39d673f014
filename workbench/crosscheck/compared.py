"""A document as it is compared: its role, and the clauses that take part."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import Path

import numpy as np

from workbench.claims import StatementKind
from workbench.claims.preamble import parties_in
from workbench.documents import ProvisionKind, Reading
from workbench.evidence import Clause, Scope
from workbench.evidence.clauses import clause_index, title_of
from workbench.evidence.parties import Parties
from workbench.models.linear import Linear, fitted
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats
from workbench.text.quantities import QuantityKind, find_quantities
from workbench.text.stems import stems

# `benchmarks/training/fit_cross_check.py` fits them.
WEIGHTS = Path(__file__).with_name("weights")
# Below this chance a title says nothing of its document's role.
LEAST_SURE_ROLE = 0.4
# A summary is searched for no support pairs, so that role needs more.
LEAST_SURE_SUMMARY = 0.55
# Whatever its title, a document in which more of the clauses than this share bind is no record of events.
MOST_BINDING_IN_A_RECORD = 0.3
MOST_PHRASES = 6
# A few seconds' work, after which a run can be cancelled.
EMBEDDED_AT_ONCE = 128
LONGEST_BARE_DATE, MOST_BARE_DATE_WORDS = 50, 2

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
class ComparedDocument:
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

    def vectors(self, rows: Sequence[int], tick: Callable[[], None]) -> Floats:
        """One for each clause. The embedder is slow, so all but those in `rows` are left at nought."""
        parts = []
        for start in range(0, len(rows), EMBEDDED_AT_ONCE):
            tick()
            parts.append(self.scope.fine_vectors(rows[start : start + EMBEDDED_AT_ONCE]))
        vectors = np.zeros((len(self.clauses), parts[0].shape[1]), dtype=np.float32)
        vectors[rows] = np.concatenate(parts)
        return vectors

    @cached_property
    def by_wording(self) -> dict[str, int]:
        """The first row of each distinct wording, typography aside."""
        return {_folded(self.clauses[row].text): row for row in reversed(self.rows)}

    @cached_property
    def signatories(self) -> list[str]:
        return list(dict.fromkeys(name.words for name, _ in parties_in(self.reading.text)))

    def with_own_name(self, text: str) -> str:
        """Beside another document, "this contract" must say which: "the Cleaning Contract between A and B"."""
        pattern, name = self._own_name
        if not name:
            return text
        named = pattern.sub(lambda this: f"{this[1]}he {name}", text, count=1)
        return f"{name}: {text}" if named == text and _is_bare_date(text) else named

    @cached_property
    def _own_name(self) -> tuple[re.Pattern[str], str]:
        title = title_of(self.reading)
        kinds = ["agreement", "contract", *re.findall(r"[^\W\d]{3,}", _PHRASE_END.split(title)[0])[-1:]]
        if self.signatories and not any(name in title for name in self.signatories):
            title = f"{title or 'contract'} between {' and '.join(self.signatories)}"
        return re.compile(rf"\b([Tt])his (?:[A-Z]\w+ ){{0,3}}?(?i:{'|'.join(kinds)})\b"), title

    def apart_from(self, other: "ComparedDocument") -> list[int]:
        """What two documents share word for word is held against nothing."""
        return sorted(row for wording, row in self.by_wording.items() if wording not in other.by_wording)

    def outranks(self, other: "ComparedDocument") -> bool:
        return self.role is not None and other.role is not None and self.role > other.role > Role.SUMMARY

    def summarises(self, other: "ComparedDocument") -> bool:
        return self.role is Role.SUMMARY and other.role is not Role.SUMMARY and len(self.rows) <= len(other.clauses)


def comparable_rows(reading: Reading) -> list[int]:
    """A lead-in takes part through its points."""
    return [row for row, clause in enumerate(clause_index(reading).units) if clause.kind is not StatementKind.LEAD_IN]


def role_of(reading: Reading, models: LocalModels) -> Role | None:
    """An act is known by its recitals, and any other document by its title, or else by its name."""
    if any(provision.kind is ProvisionKind.RECITAL for provision in reading.provisions[:1]):
        return Role.LAW
    weights = fitted(Linear, WEIGHTS / "role.json")
    if models.settings.embedder != weights.fitted_on["embedder"]:
        return None
    for called in filter(None, (title_of(reading), reading.name)):
        chances = weights.chances(title_vector(called, models))
        role = Role[weights.classes[chances.argmax()].upper()]
        if role is Role.RECORD and _lays_down_rules(reading):
            continue
        if chances.max() >= (LEAST_SURE_SUMMARY if role is Role.SUMMARY else LEAST_SURE_ROLE):
            return role
    return None


def _lays_down_rules(reading: Reading) -> bool:
    clauses = clause_index(reading).units
    return sum(clause.undertaking.binds for clause in clauses) > MOST_BINDING_IN_A_RECORD * len(clauses)


def title_vector(title: str, models: LocalModels) -> Floats:
    """Its topic would outweigh its kind, so words are embedded singly, and those that end a phrase count most."""
    phrases = [found for part in _PHRASE_END.split(title) if (found := re.findall(r"[a-z]{3,}", part.lower()))]
    vectors = [models.embed(phrase) for phrase in phrases[:MOST_PHRASES] or [["document"]]]
    every, last = np.concatenate(vectors), np.array([each[-1] for each in vectors])
    vector: Floats = (last[0] + last.mean(0)) / 2 + every.sum(0) / len(every) ** 0.5
    return vector


def _is_bare_date(text: str) -> bool:
    """ "Signed on 4 June" and "Last reviewed: May 2025" say nothing of what, so they speak of their own document."""
    if len(text) > LONGEST_BARE_DATE:
        return False
    dates = " ".join(each.text for each in find_quantities(text) if each.kind is QuantityKind.DATE)
    return bool(dates) and len(set(stems(text)) - set(stems(dates))) <= MOST_BARE_DATE_WORDS


def _folded(text: str) -> str:
    return " ".join(re.findall(r"[\w<>≤≥%€£$]+|[-−](?=\d)|(?<=\d)[.,](?=\d)", text.casefold()))
