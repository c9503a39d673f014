"""Finds the statements and tables that share words with a question, from an index that is kept for each reading."""

import heapq
import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

from workbench.ask.working.calendar import Calendar
from workbench.ask.working.meaning import Meaning
from workbench.ask.working.wording import Terms, terms, with_kin
from workbench.claims import Statement, glossary, statements
from workbench.claims.reading_cache import cached_by_reading
from workbench.claims.terms import EntityKind
from workbench.documents import Range, Reading, Table
from workbench.models.local import LocalModels
from workbench.text.stems import words

T = TypeVar("T")

# How much a word of the same family, or a word of a heading, counts beside the word itself in the sentence.
INDIRECT = 0.6
# Stems that begin with the same letters, this many, are taken as of one family: "recover" and "recoveri".
ROOT = 6
# About twenty pages.
FEW_STATEMENTS = 600
# Parties are introduced in a document's first statements.
OPENING = 5

_KINDS = terms("contract agreement invoice bill")


@dataclass(eq=False)
class Entry:
    """A statement with its terms."""

    document: "Indexed"
    statement: Statement
    terms: Terms

    @cached_property
    def setting(self) -> Terms:
        """The terms of its headings and of its document's name."""
        return terms(" ".join(self.statement.headings)) | self.document.name

    @property
    def paragraph(self) -> list["Entry"]:
        """The statements of its paragraph, point or row, itself included."""
        return self.document.entries_at(
            self.document.reading.block_at(self.statement.span.start) or self.statement.span
        )


@dataclass(eq=False)
class IndexedTable:
    document: "Indexed"
    table: Table
    _made: dict[object, Any] = field(default_factory=dict)

    def kept(self, make: Callable[["IndexedTable"], T]) -> T:
        """What `make` gives for this table, made once."""
        if make not in self._made:
            self._made[make] = make(self)
        return cast(T, self._made[make])

    @cached_property
    def caption(self) -> Terms:
        """The terms of its name, and of the block that introduces it."""
        reading = self.document.reading
        before = reading.block_at(self.table.start - 1)
        is_free = before and not any(before.overlaps(table) for table in reading.tables)
        return terms(f"{self.table.name} {before.slice(reading.text) if before and is_free else ''}")

    @cached_property
    def vocabulary(self) -> Terms:
        return terms(self.table.slice(self.document.reading.text)) | self.caption | self.document.name


class Indexed:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.short_name = terms(reading.name) | _initials(reading.name)
        self.short_name |= with_kin(self.short_name & _KINDS)
        self.name = self.short_name | terms(reading.title) | _initials(reading.title)
        self.tables = [IndexedTable(self, table) for table in reading.tables if table.rows]

    @cached_property
    def entries(self) -> list[Entry]:
        return [Entry(self, each, terms(each.text)) for each in statements(self.reading)]

    @cached_property
    def opening(self) -> Terms:
        """The terms of the statements that introduce the parties."""
        first = (each for each in self.entries[:OPENING] if not each.statement.values)
        plain = (each for each in first if all(q.weak or q.day for q in each.statement.quantities))
        return frozenset().union(*(each.terms for each in plain))

    @cached_property
    def firms(self) -> Terms:
        """The first word of each organisation's name."""
        named = (each for each in glossary(self.reading).entities if each.kind is EntityKind.ORGANISATION)
        return terms(" ".join(each.name.split()[0] for each in named))

    def entries_at(self, place: Range) -> list[Entry]:
        first = bisect_right(self.entries, place.start, key=lambda entry: entry.statement.span.end)
        return self.entries[first : bisect_left(self.entries, place.end, key=lambda entry: entry.statement.span.start)]

    @cached_property
    def postings(self) -> dict[str, list[Entry]]:
        found = defaultdict(list)
        for entry in self.entries:
            for each in entry.terms | terms(entry.statement.heading):
                found[each].append(entry)
        return dict(found)


def _initials(name: str) -> Terms:
    """People call a service level agreement "the SLA"."""
    letters = "".join(word[0] for word in words(name) if word.isalpha())
    return terms(letters) if len(letters) > 1 else frozenset()


@cached_by_reading
def _indexed(reading: Reading) -> Indexed:
    return Indexed(reading)


class StatementIndex:
    """Over the documents that one question is asked of."""

    def __init__(self, readings: Sequence[Reading], models: LocalModels | None, calendar: Calendar | None) -> None:
        self.documents = [_indexed(reading) for reading in readings]
        self.meaning, self.calendar = Meaning(models), calendar or Calendar()
        self._weights: dict[str, float] = {}

    @cached_property
    def size(self) -> int:
        return sum(len(document.entries) for document in self.documents)

    @cached_property
    def names(self) -> Terms:
        """The terms by which a question may name one of the documents."""
        return frozenset().union(*(document.short_name for document in self.documents))

    def is_of_another_firm(self, said: Terms, contract: Indexed) -> bool:
        """What one supplier did is not held against another's contract."""
        if not contract.name & terms("contract agreement") or not contract.firms or said & contract.firms:
            return False
        return any(said & each.firms for each in self.documents)

    def weight(self, term: str) -> float:
        """Higher for a rarer term. One that no document has weighs as much as the rarest."""
        if term not in self._weights:
            uses = sum(len(document.postings.get(term, ())) for document in self.documents)
            self._weights[term] = math.log(2 + self.size / max(uses, 2))
        return self._weights[term]

    def coverage(self, wanted: Terms, own: Terms, around: Terms = frozenset()) -> float:
        """The share of `wanted`, by weight, that `own` holds. Its kin and `around` count in part."""
        indirect = {each[:ROOT] for each in with_kin(own) | around}
        shares = {each: 1 if each in own else INDIRECT * (each[:ROOT] in indirect) for each in sorted(wanted)}
        held = sum(self.weight(each) * share for each, share in shares.items())
        return held / sum(map(self.weight, sorted(wanted))) if wanted else 0.0

    def covered(self, wanted: Terms, *entries: Entry) -> float:
        """The `coverage` by these statements together, with their headings and their documents' names."""
        own = frozenset().union(*(each.terms | each.document.name for each in entries))
        return self.coverage(wanted, own, frozenset().union(*(each.setting for each in entries)))

    def nearest(self, wanted: Iterable[str], most: int, keep: Callable[[Entry], object] = bool) -> list[Entry]:
        """The best statements by shared terms. Only so many are looked at that `keep` may be costly."""
        own = frozenset(wanted)
        scores: defaultdict[Entry, float] = defaultdict(float)
        for each in sorted(with_kin(own)):
            weight = self.weight(each) * (1 if each in own else INDIRECT / 2)
            for document in self.documents:
                for entry in document.postings.get(each, ()):
                    scores[entry] += weight
        return [entry for entry in heapq.nlargest(most * 5, scores, key=scores.__getitem__) if keep(entry)][:most]

    def widely(self, wanted: Terms, most: int, keep: Callable[[Entry], object]) -> list[Entry]:
        """Like `nearest`; among few statements, those that share no word follow, to be judged by their meaning."""
        found = self.nearest(wanted, most, keep)
        if self.size <= FEW_STATEMENTS:
            found += [entry for document in self.documents for entry in document.entries if keep(entry)]
        return list(dict.fromkeys(found))[:most]

    def tables(self, wanted: Terms, most: int) -> list[IndexedTable]:
        """The tables that hold most of the terms."""
        kin = with_kin(wanted)
        shared = {
            table: 2 * len(wanted & table.vocabulary) + len(kin & table.vocabulary)
            for document in self.documents
            for table in document.tables
        }
        return heapq.nlargest(most, filter(shared.__getitem__, shared), key=shared.__getitem__)
