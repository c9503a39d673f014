"""What speaks for a rule, and for a record of it, being the ones asked about. Their weights are learned."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from workbench.ask.entailment import READ_FROM, Selection, Signals, odds_of, read_answer
from workbench.ask.fitted import word_odds
from workbench.ask.form import Form
from workbench.ask.lookup import Entry, Lookup
from workbench.ask.steps import words_beside
from workbench.ask.working.calendar import Calendar
from workbench.ask.working.events import act_required, dating
from workbench.ask.working.pairing import Pairing, pairings, starting_event
from workbench.ask.working.verdicts import is_binding, limits_of
from workbench.judge import Judge, Question
from workbench.models.nli import Encoding
from workbench.text.quantities import Quantity, QuantityKind
from workbench.text.stems import stems

MOST_RULES = 6
# A table's rows come in crowds, and a rival record that goes unread could let a wrong verdict through.
MOST_RECORDS_READ = 5
# "It was paid on 4 July" needs the sentences before it.
SENTENCES_BEFORE = 2
# The judge gave 74 of 77 labelled acts this chance, and about one other dated event in six.
DONE_FROM = 0.5

_TIMES = (QuantityKind.DURATION, QuantityKind.DATE)
_NAME = re.compile(r"(?<=\s)(?:[A-Z][\w-]*|[\w/-]*\d[\w/-]*)")


@dataclass(frozen=True)
class Matcher:
    """Raises `ModelUnavailableError`."""

    form: Form
    lookup: Lookup
    judge: Judge
    calendar: Calendar
    _supports: dict[tuple[str, str], float] = field(default_factory=dict)

    def rules(self) -> Selection[Entry]:
        """Among the clauses with a limit."""
        question, nli = self.form.question, self.judge.nli
        near = self._near(self.lookup.nearest(question, limits_of, MOST_RULES))
        best = {name: max((each[name] for each in near.values()), default=0) for name in ("reranker", "meaning")}
        listed = {}
        for rule, signals in near.items():
            limits = limits_of(rule.statement)
            listed[rule] = signals | {f"{name}_behind": most - signals[name] for name, most in best.items()}
            listed[rule] |= self._timing(limits) | {
                "binding": is_binding(rule.statement),
                "document_named": _share(rule.clause.document_name, question),
                "limit_meaning": max(self.lookup.nearness(question, _beside(rule, each)) for each in limits),
            }

        def read(rule: Entry) -> list[Encoding]:
            return [read_answer(nli, rule.clause.wording, question, limits_of(rule.statement)[0].text)]

        return Selection("rule", listed, nli, read)

    def records(self, rules: dict[Entry, float]) -> Selection[Pairing]:
        """Among all that these rules, with their chances, could be held against."""
        found = [
            pairing
            for rule, chance in rules.items()
            for limit in limits_of(rule.statement)
            if chance >= READ_FROM
            for pairing in pairings(rule, limit, self.form.question, self.lookup, self.calendar)
            if self._has_the_given_figures(pairing)
        ]
        near = self._near(list(dict.fromkeys(each.fact for each in found)))
        listed = {
            each: {"rule": odds_of(rules[each.rule])} | near[each.fact] | self._asked(each) | self._linked(each)
            for each in found
        }

        def read(pairing: Pairing) -> list[Encoding]:
            text = f"{pairing.rule.clause.text} {_in_context(pairing)}"
            return [read_answer(self.judge.nli, text, self.form.question, _answer(pairing)), *self._read_alone(pairing)]

        return Selection("record", listed, self.judge.nli, read, self._judged, MOST_RECORDS_READ)

    def unasked(self, found: Sequence[Pairing]) -> Selection[Pairing]:
        """Among pairings that no question names."""
        listed = {each: self._linked(each) for each in found if not each.fact_is_rule}
        return Selection("unasked", listed, self.judge.nli, self._read_alone, self._judged)

    def _read_alone(self, pairing: Pairing) -> list[Encoding]:
        """The rule's own words stand in for the question."""
        return [read_answer(self.judge.nli, _in_context(pairing), pairing.rule.clause.text, _answer(pairing))]

    def confirmed(self, chances: dict[Pairing, float]) -> dict[Pairing, float]:
        """An act that the judge does not find done on its day is no record, however well it fits. It comes last."""
        found = {each: chance * (self._done(each) >= DONE_FROM) for each, chance in chances.items()}
        return dict(sorted(found.items(), key=lambda each: -each[1]))

    def _done(self, pairing: Pairing) -> float:
        """1 for a figure, and where neither the question nor the rule names an act."""
        act = self.form.act or act_required(pairing.rule.statement.text, pairing.limit)
        return self._support(pairing, f"{act} on {pairing.figure.text}.") if act and pairing.is_timed else 1.0

    def _judged(self, pairing: Pairing) -> Signals:
        done, anchor = self._done(pairing), pairing.anchor
        event = starting_event(pairing.rule.statement.text, pairing.limit) if anchor else None
        started = self._support(pairing, dating(event, anchor) + ".") if anchor and event else 0.5
        return {
            "done": odds_of(done) * (done < 1),
            "no_act": pairing.is_timed and done == 1,
            "started": odds_of(started),
        }

    def _support(self, pairing: Pairing, claim: str) -> float:
        if (pair := (_in_context(pairing), claim)) not in self._supports:
            self._supports[pair] = min(self.judge.opinion(*pair, Question.STATED).supports, 0.999)
        return self._supports[pair]

    def _linked(self, pairing: Pairing) -> Signals:
        """What speaks for the record being on the rule's subject, whatever was asked."""
        rule, fact, anchor = pairing.rule, pairing.fact, pairing.anchor
        event = starting_event(rule.statement.text, pairing.limit) if anchor else None
        duty, vectors = (
            rule.statement.text.replace(event or "\0", ""),
            self.lookup.scope.fine_vectors([rule.row, fact.row]),
        )
        return {
            "link_meaning": float(vectors[0] @ vectors[1]),
            "link_words": _share(rule.clause.wording, _told(pairing)),
            "link_figure": self.lookup.nearness(duty, _beside(fact, pairing.figure)),
            "binding": is_binding(rule.statement),
            "same_document": rule.statement.span.reading_id == fact.statement.span.reading_id,
            "fact_is_rule": pairing.fact_is_rule,
            "same_unit": not anchor and pairing.found.unit == pairing.limit.unit,
            "deed": 0 if fact.clause.cells or pairing.fact_is_rule else word_odds("deeds", fact.statement.text),
            "row": bool(fact.clause.cells),
            "timed": pairing.is_timed,
            "interval": bool(anchor),
            "no_event": bool(anchor and not event),
            "start_meaning": self.lookup.nearness(event, anchor.words) if anchor and event else 0,
            "start_words": _share(event, anchor.words) if anchor and event else 0,
            "start_beside": bool(anchor and anchor.entry in fact.paragraph),
        }

    def _asked(self, pairing: Pairing) -> Signals:
        question, rule, fact = self.form.question, pairing.rule, pairing.fact
        places = [each.clause for entry in (rule, *pairing.entries) for each in entry.paragraph]
        around, names = " ".join(f"{each.document_name} {each.wording}" for each in places), _NAME.findall(question)
        return self._timing([pairing.limit]) | {
            "figure_meaning": self.lookup.nearness(question, _beside(fact, pairing.figure)),
            "limit_meaning": self.lookup.nearness(question, _beside(rule, pairing.limit)),
            "both_words": _share(question, f"{rule.clause.wording} {_told(pairing)}"),
            "around_words": _share(question, around),
            "names_missing": sum(name not in around for name in names) / max(1, len(names)),
            "documents_named": _share(f"{rule.clause.document_name} {fact.clause.document_name}", question),
            "promise_for_deed": pairing.fact_is_rule and self.form.is_about_the_past,
            "start_asked": _share(question, pairing.anchor.entry.clause.wording) if pairing.anchor else 0,
        }

    def _near(self, entries: Sequence[Entry]) -> dict[Entry, Signals]:
        question = self.form.question
        relevance = self.lookup.scope.reranked(question, [each.row for each in entries]).tolist()
        return {
            entry: {"reranker": odds, "meaning": cosine, "words": _share(question, entry.clause.wording)}
            for (entry, cosine), odds in zip(self.lookup.meanings(question, entries).items(), relevance, strict=True)
        }

    def _timing(self, limits: Sequence[Quantity]) -> Signals:
        is_timed = any(each.kind in _TIMES for each in limits)
        return {"asks_for_time": self._timeliness, "timed_as_asked": is_timed * self._timeliness}

    @cached_property
    def _timeliness(self) -> float:
        return self.lookup.nearness(self.form.question, "Was it done on time, or was it late?")

    def _has_the_given_figures(self, pairing: Pairing) -> bool:
        """ "Was the 10-day limit kept?" is asked of no other limit."""
        given = [each for each in self.form.figures if each.unit and each.kind is not QuantityKind.DATE]
        return not given or any(each.same_value(pairing.limit) for each in given)


def _told(pairing: Pairing) -> str:
    return " ".join(entry.clause.wording for entry in pairing.entries)


def _in_context(pairing: Pairing) -> str:
    told = (each for own in pairing.entries for each in own.paragraph if 0 <= own.row - each.row <= SENTENCES_BEFORE)
    return " ".join(each.clause.text for each in sorted(set(told), key=lambda each: each.row))


def _answer(pairing: Pairing) -> str:
    return pairing.figure.text + (f'" after "{pairing.anchor.quantity.text}' if pairing.anchor else "")


def _beside(entry: Entry, figure: Quantity) -> str:
    return words_beside(entry.statement.text, entry.statement.quantities, figure)


def _share(wanted: str, text: str) -> float:
    own = set(stems(wanted))
    return len(own & set(stems(text))) / max(1, len(own))
