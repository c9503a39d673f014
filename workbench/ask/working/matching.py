"""Picks the requirement and the fact that a question is about, and none when another pair fits as well."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from workbench.ask.working.figures import is_amount
from workbench.ask.working.index import Entry, Indexed, Shelf
from workbench.ask.working.meaning import Meaning
from workbench.ask.working.pairing import Pairing, pairings, topic
from workbench.ask.working.sides import Sides
from workbench.ask.working.verdicts import is_binding, is_rule, limits_of
from workbench.ask.working.wording import Terms, terms, with_kin
from workbench.text.quantities import Bound, Quantity, QuantityKind
from workbench.text.stems import words

MOST_CANDIDATES, MOST_REQUIREMENTS = 40, 5
# Of the pairings that share most words, so many are also compared by meaning.
MOST_PAIRINGS = 30
# How far each side must be about its part of the question: shared words plus nearness of meaning.
LEAST_RELEVANCE = 0.6
# The same between requirement and fact, unless the question names each of them well.
LEAST_LINK, WELL_NAMED = 0.45, 0.85
# Two words this near in meaning may name one thing.
SAME_THING = 0.5
# A pairing with another outcome must trail by this much.
LEAD = 0.2
# A fact that is itself a rule, or stands beside the requirement, is less often the one that is meant.
RULE_AS_FACT, SAME_DOCUMENT = 0.35, 0.15
NAMED_DOCUMENT = 0.4
# "The largest", and "all", ask about a table's rows.
PICKED_ROW = 0.6
# Parties are introduced in a document's first statements.
OPENING = 5

_NAME = re.compile(r"(?<=\s)(?:[A-Z][\w-]*|\w+-\d[\w-]*)")
_TIMED = (QuantityKind.DURATION, QuantityKind.DATE, QuantityKind.FREQUENCY)

Limits = Callable[[Entry], list[Quantity]]


@dataclass(frozen=True)
class Matcher:
    sides: Sides
    shelf: Shelf
    meaning: Meaning

    def limits(self, entry: Entry) -> list[Quantity]:
        found = limits_of(entry.statement, self.sides.bound)
        return [each for each in found if each.kind in _TIMED or not self.sides.is_timed]

    def requirements(self, limits: Limits) -> list[Entry]:
        """The likeliest first."""
        sides, shelf = self.sides, self.shelf
        if not shelf.nearest(sides.said, 1):
            return []
        found = shelf.widely(sides.said, MOST_CANDIDATES, limits)
        self.meaning.prepare([sides.question, *(entry.statement.text for entry in found)])
        found.sort(
            key=lambda entry: (
                self._covered(sides.rule, entry, entry.terms)
                + self._covered(sides.said, entry, entry.terms)
                + 2 * self.meaning.nearness(sides.question, entry.statement.text)
            ),
            reverse=True,
        )
        return found[:MOST_REQUIREMENTS]

    def best(
        self, limits: Limits, outcome: Callable[[Pairing], object], is_done: Callable[[Pairing], bool] | None = None
    ) -> Pairing | None:
        """`outcome` is None for a pairing that cannot answer the question. `is_done` settles a tie."""
        sides, shelf = self.sides, self.shelf
        requirements = self.requirements(limits)
        # The question may share words with the fact alone, which then leads to its requirement.
        for fact in shelf.nearest(sides.fact, 2, lambda entry: entry.statement.quantities) if requirements else ():
            requirements += shelf.nearest(topic(fact), 2, lambda entry: is_rule(entry.statement) and limits(entry))
        by_words = {
            each: self._by_words(each)
            for requirement in dict.fromkeys(requirements)
            for each in pairings(requirement, limits(requirement), sides.said, shelf, sides.extreme)
            if self._is_possible(each) and outcome(each) is not None
        }
        leading = sorted(by_words, key=by_words.__getitem__, reverse=True)[:MOST_PAIRINGS]
        self.meaning.prepare([text for each in leading for text in (each.requirement.statement.text, each.text)])
        scored = [(by_words[each] + sum(self._nearness(each)), each) for each in leading if self._has_names(each)]
        scored = sorted((each for each in scored if self._is_relevant(each[1])), key=lambda each: -each[0])
        best = clear_best(scored, outcome)
        if best is None and is_done:
            best = clear_best([each for each in scored if scored[0][0] - each[0] < LEAD and is_done(each[1])], outcome)
        if best is None or not self.accounts_for_naming([best.requirement, *best.entries]):
            return None
        return best

    def accounts_for_naming(self, entries: list[Entry]) -> bool:
        """Whether the entries speak of the very thing asked about: a yearly report is not an incident report."""
        known = with_kin(_around(entries))
        missing = [word for word in self.sides.naming_words if not terms(word) <= known]
        texts = [text for entry in entries for text in (entry.statement.text, entry.document.reading.name)]
        own = [word for word in dict.fromkeys(words(" ".join(texts))) if word.isalpha() and terms(word)]
        self.meaning.prepare([*missing, *own] if missing else [])
        return all(any(self.meaning.nearness(word, other) >= SAME_THING for other in own) for word in missing)

    def _is_possible(self, pairing: Pairing) -> bool:
        """Whether it agrees with the figures that the question gives, and with the documents that it names."""
        sides = self.sides
        if pairing.fact_is_rule and (sides.asks_for_event or pairing.fact.document is pairing.requirement.document):
            return False
        if (
            sides.extreme is not None
            and pairing.among == 1
            and not terms(sides.superlative) <= pairing.terms | pairing.requirement.terms
        ):
            return False
        for figure in sides.figures:
            of_rule = terms(figure.text) <= sides.rule
            if not figure.same_value(pairing.limit) and not (
                figure.same_value(pairing.found) and not (of_rule and sides.are_apart)
            ):
                return False
        return not sides.are_apart or all(
            said & entry.document.short_name or said - self.shelf.names
            for said, entry in ((sides.rule, pairing.requirement), (sides.fact, pairing.fact))
        )

    def _covered(self, wanted: Terms, entry: Entry, own: Terms) -> float:
        return self.shelf.coverage(wanted, own | entry.document.name, entry.setting)

    def _by_words(self, pairing: Pairing) -> float:
        sides, rule, fact = self.sides, pairing.requirement, pairing.fact
        score = self._covered(sides.rule, rule, rule.terms) + self._covered(sides.fact, fact, pairing.terms)
        score += self.shelf.coverage(sides.said, rule.terms | pairing.terms, rule.setting | fact.setting)
        score += self._link(pairing) / 2 + pairing.fit
        if sides.are_apart:
            score += (self._covered(sides.fact, rule, rule.terms) + self._covered(sides.rule, fact, pairing.terms)) / 4
            score += _naming(sides.rule, rule.document, fact.document) + _naming(
                sides.fact, fact.document, rule.document
            )
        score += PICKED_ROW * (pairing.among > 1 and (pairing.extreme is not None or sides.is_about_all))
        score -= RULE_AS_FACT * pairing.fact_is_rule + SAME_DOCUMENT * (rule.document is fact.document)
        is_loose = pairing.limit.bound is Bound.EXACT and pairing.limit.upper is None
        return score - RULE_AS_FACT / 2 * ((not is_binding(rule.statement)) + is_loose)

    def _link(self, pairing: Pairing) -> float:
        return self.shelf.coverage(topic(pairing.requirement), pairing.terms, pairing.fact.setting)

    def _nearness(self, pairing: Pairing) -> tuple[float, float, float]:
        """Of question and requirement, of question and fact, and of requirement and fact."""
        question, rule, near = self.sides.question, pairing.requirement.statement.text, self.meaning.nearness
        return near(question, rule), near(question, pairing.text), near(rule, pairing.text)

    def _is_relevant(self, pairing: Pairing) -> bool:
        """The name of a document or a party says where to look, and not what a statement must be about."""
        sides, rule, fact = self.sides, pairing.requirement, pairing.fact
        names = self.shelf.names | self._parties(pairing)
        whole = sides.said - names or sides.said
        to_rule, to_fact, between = self._nearness(pairing)
        of_rule = self.shelf.coverage(sides.rule - names or whole, rule.terms, rule.setting) + to_rule
        of_fact = self.shelf.coverage(sides.fact - names or whole, pairing.terms, fact.setting) + to_fact
        if sides.are_apart:
            # A side that names only its document is found by way of the other side.
            of_rule += between / 2 * (sides.rule <= names)
            of_fact += between / 2 * (sides.fact <= names)
        is_linked = self._link(pairing) + between >= LEAST_LINK
        return min(of_rule, of_fact) >= (LEAST_RELEVANCE if is_linked else WELL_NAMED)

    def _parties(self, pairing: Pairing) -> Terms:
        named = terms(" ".join(_NAME.findall(self.sides.question)))
        return named & (_opening(pairing.requirement.document) | _opening(pairing.fact.document))

    def _has_names(self, pairing: Pairing) -> bool:
        """A fact about one site or invoice says nothing of another that its document also names."""
        named = terms(" ".join(_NAME.findall(self.sides.question)))
        missing = named - with_kin(_around([pairing.requirement, *pairing.entries]))
        return not any(each in pairing.fact.document.postings or each.isdigit() for each in missing)


def clear_best(scored: list[tuple[float, Pairing]], outcome: Callable[[Pairing], object]) -> Pairing | None:
    if not scored:
        return None
    top, best = max(scored, key=lambda each: each[0])
    return None if any(top - score < LEAD and outcome(each) != outcome(best) for score, each in scored) else best


def _around(entries: list[Entry]) -> Terms:
    """Their terms, with those of their headings, their paragraphs and their documents' openings."""
    near = [each for entry in entries for each in entry.paragraph]
    return frozenset().union(
        *(each.terms for each in near), *(entry.setting | _opening(entry.document) for entry in entries)
    )


def _opening(document: Indexed) -> Terms:
    """The terms of the statements that introduce the parties."""
    first = document.entries[:OPENING]
    return frozenset().union(
        *(
            each.terms
            for each in first
            if not any(map(is_amount, each.statement.quantities)) and not each.statement.values
        )
    )


def _naming(said: Terms, own: Indexed, other: Indexed) -> float:
    """Whether one side of the question names this side's document, or else the other's."""
    mine, theirs = len(said & own.short_name), len(said & other.short_name)
    return NAMED_DOCUMENT * (-1 if mine < theirs else 1 if mine else 0)
