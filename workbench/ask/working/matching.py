"""Picks the requirement and the fact that a question is about, and none when another pair fits as well."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from workbench.ask.degrees import extreme
from workbench.ask.form import Form
from workbench.ask.working.events import is_a_promise
from workbench.ask.working.index import Entry, StatementIndex
from workbench.ask.working.pairing import Pairing, pairings, topic
from workbench.ask.working.sides import Sides
from workbench.ask.working.verdicts import is_binding, limits_of
from workbench.ask.working.wording import Terms, terms, with_kin
from workbench.text.quantities import Quantity, QuantityKind
from workbench.text.stems import words

MOST_CANDIDATES, MOST_REQUIREMENTS = 40, 5
# Of the pairings that share most words, so many are also compared by meaning.
MOST_PAIRINGS = 30
MOST_FACTS_JUDGED = 3
# How far each side must be about its part of the question: shared words plus nearness of meaning.
LEAST_RELEVANCE = 0.6
# The same between requirement and fact, unless the question names each of them well.
LEAST_LINK, WELL_NAMED = 0.45, 0.85
# Two words this near in meaning may name one thing.
SAME_THING = 0.5
# A pairing with another verdict must trail by this much.
LEAD = 0.2
# A fact that is itself a rule, or stands beside the requirement, is less often the one that is meant.
RULE_AS_FACT, SAME_DOCUMENT = 0.35, 0.15

_TIMED = (QuantityKind.DURATION, QuantityKind.DATE, QuantityKind.FREQUENCY)

Scored = list[tuple[float, Pairing]]


@dataclass(frozen=True)
class Matcher:
    form: Form
    sides: Sides
    index: StatementIndex

    def limits(self, entry: Entry) -> list[Quantity]:
        found = limits_of(entry.statement, self.sides.bound)
        return [each for each in found if each.kind in _TIMED or not self.sides.is_timed]

    @cached_property
    def rules(self) -> dict[Entry, float]:
        """The statements with a limit, and how far each is about the question. The likeliest first."""
        sides, index, near = self.sides, self.index, self.index.meaning.nearness
        rules = index.widely(sides.said, MOST_CANDIDATES, self.limits) if index.nearest(sides.said, 1) else []
        index.meaning.prepare([each.statement.text for each in rules])
        fits = {each: index.covered(sides.said, each) + near(sides.question, each.statement.text) for each in rules}
        # A promise to repair by Friday is not the rule, where the lease has one.
        if any(is_binding(each.statement) and fits[each] >= LEAST_RELEVANCE for each in rules):
            rules = [each for each in rules if not (is_a_promise(each.statement) and self.limits(each)[0].day)]
        return {each: fits[each] for each in sorted(rules, key=lambda each: -fits[each])[:MOST_REQUIREMENTS]}

    def scored(self) -> Scored:
        """The pairings that may be meant, the likeliest first."""
        sides, index = self.sides, self.index
        by_words = {
            each: self._by_words(each)
            for rule in self.rules
            for each in pairings(rule, self.limits(rule), sides.said, index)
            if self._is_possible(each) and not index.is_of_another_firm(each.terms, rule.document)
        }
        leading = sorted(by_words, key=by_words.__getitem__, reverse=True)[:MOST_PAIRINGS]
        self.index.meaning.prepare([each.text for each in leading])
        scored = [(by_words[each] + sum(self._nearness(each)), each) for each in leading if self._is_relevant(each)]
        return sorted(scored, key=lambda each: -each[0])

    def accounts_for(self, entries: Sequence[Entry]) -> bool:
        """Whether the entries speak of the very thing asked about: a yearly report is not an incident report."""
        around = [each.terms | each.setting | each.document.opening for entry in entries for each in entry.paragraph]
        known, meaning = with_kin(frozenset().union(*around)), self.index.meaning
        # A fact about one site or invoice says nothing of another that the documents also name.
        if any(name.isdigit() or name in entries[-1].document.postings for name in self.sides.names - known):
            return False
        missing = [word for word in self.sides.naming_words if not terms(word) <= known]
        texts = " ".join(f"{entry.statement.text} {entry.document.reading.name}" for entry in entries)
        own = [word for word in words(texts) if word.isalpha() and terms(word)]
        meaning.prepare([*missing, *own] if missing else [])
        return all(any(meaning.nearness(word, other) >= SAME_THING for other in own) for word in missing)

    @cached_property
    def _names(self) -> Terms:
        """The name of a document or a party says where to look, and not what a statement must be about."""
        return self.index.names.union(*(self.sides.names & each.opening for each in self.index.documents))

    def _subject(self, side: Terms) -> Terms:
        return side - self._names or self.sides.said - self._names or self.sides.said

    def _nearness(self, pairing: Pairing) -> tuple[float, float, float]:
        """Of question and requirement, of question and fact, and of requirement and fact."""
        question, rule, near = self.sides.question, pairing.requirement.statement.text, self.index.meaning.nearness
        return near(question, rule), near(question, pairing.text), near(rule, pairing.text)

    def _is_relevant(self, pairing: Pairing) -> bool:
        sides, rule, covered = self.sides, pairing.requirement, self.index.covered
        to_rule, to_fact, between = self._nearness(pairing)
        # A side that names only its document is found by way of the other side.
        to_rule += covered(self._subject(sides.rule), rule) + between / 2 * (sides.rule <= self._names)
        to_fact += covered(self._subject(sides.fact), *pairing.entries) + between / 2 * (sides.fact <= self._names)
        is_linked = covered(topic(rule), *pairing.entries) + between >= LEAST_LINK
        return min(to_rule, to_fact) >= (LEAST_RELEVANCE if is_linked else WELL_NAMED)

    def _is_possible(self, pairing: Pairing) -> bool:
        """Whether it agrees with the question's tense, figures and superlative, and with the documents it names."""
        sides, rule, fact = self.sides, pairing.requirement, pairing.fact
        # What a contract promises does not tell what happened.
        if pairing.fact_is_rule and (
            self.form.is_about_the_past or not sides.are_apart or fact.document is rule.document
        ):
            return False
        for word in words(sides.question):
            is_worst = pairing.among > 1 and extreme(word) is not pairing.is_floor
            if extreme(word) is not None and not is_worst and not terms(word) <= pairing.terms | rule.terms:
                return False
        given = (each for each in self.form.figures if each.unit and each.kind is not QuantityKind.DATE)
        others = (each for each in given if not each.same_value(pairing.limit))
        if any(sides.is_the_limit(each) or not each.same_value(pairing.found) for each in others):
            return False
        return not sides.are_apart or all(
            len(said & own.document.short_name) >= len(said & other.document.short_name)
            and (said & (own.document.short_name | own.document.opening) or said - self._names)
            for said, own, other in ((sides.rule, rule, fact), (sides.fact, fact, rule))
        )

    def _by_words(self, pairing: Pairing) -> float:
        sides, rule, covered = self.sides, pairing.requirement, self.index.covered
        score = covered(self._subject(sides.rule), rule) + covered(self._subject(sides.fact), *pairing.entries)
        score += covered(sides.said, rule, *pairing.entries) + covered(topic(rule), *pairing.entries) / 2
        score -= RULE_AS_FACT * (pairing.fact_is_rule + (not is_binding(rule.statement)))
        return score + pairing.fit - SAME_DOCUMENT * (rule.document is pairing.fact.document)


def contending(scored: Scored) -> list[Pairing]:
    """The best, and those that come too near it to be ruled out."""
    ordered = sorted(scored, key=lambda each: -each[0])
    return [each for score, each in ordered if ordered[0][0] - score < LEAD]
