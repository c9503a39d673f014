"""Reads a question about a rule as two sides: what names the requirement, and what names the fact."""

import re
from dataclasses import dataclass
from functools import cached_property

from workbench.ask.working.degrees import extreme, points_up
from workbench.ask.working.figures import is_amount
from workbench.ask.working.wording import Terms, terms
from workbench.text.quantities import Bound, Quantity, find_quantities
from workbench.text.stems import words

# One of these makes a yes-or-no question one about a rule.
KEEPING = terms(
    """time timely late early deadline within meet comply compliance compliant conform satisfy fulfil breach
    violate exceed enough sufficient adequate require requirement allow permit limit cap maximum minimum threshold
    ceiling    respect honour observe line accordance consistent acceptable promptly quickly soon fast too over under
    above below inside outside range window target overdue rule obligation agreed"""
)
# They say that there is a rule, and nothing of its subject. "Breach" may well be the subject.
_FRAME = (KEEPING - terms("breach")) | terms(
    """period set stay remain go keep long often whether check condition actual actually stated all any miss last
    recent most least happen fall short far ahead beyond past before after more less fewer longer shorter earlier
    later higher lower ok okay term clause provision standard"""
)
_OBJECT = r"(?= (?: the | an? | its | our | their | what | that ) \s | [A-Z0-9] )"
_MET_BY = re.compile(r"\s(?:met|satisfied|fulfilled|honou?red|respected|kept|breached|observed)\s(?:by|in(?!\stime))\s")
_MEETS = re.compile(
    rf"""(?: ^ | \s ) (?: meets? | met | satisf(?:y|ies) | fulfill?
        | (?: compl\w+ | consistent | line | accordance ) \s with
        | conforms?\sto | within | inside | under | below | above | over | beyond | before | after | exceeds? | breach
        | violate | respect | honou?r | (?:short|ahead)\sof | than | as\s\w+\sas ) \s {_OBJECT}""",
    re.VERBOSE,
)
_VERB = re.compile(r"\s(?:is|are|was|were|do|does|did|has|have|had)\s")
_PAST = re.compile(r"(?i)\b(?:was|were|did|had|has|have)\b")
_TIMED = re.compile(r"(?i)\b(?:(?:in|on) time|late|deadline|timely|overdue|promptly|quickly|soon)\b")
_CEILING = re.compile(r"(?i)\b(?:within|cap|limit|maximum|ceiling|budget|too)\b")
_FLOOR = re.compile(r"(?i)\b(?:(\w+)\senough|sufficient|adequate|minimum)\b")
_EVERY = re.compile(r"(?i)\b(?:all|any|every|each)\b")
_NOUN_PHRASE = re.compile(r"(?i)(?:\b(?:the|an?|its|our|their|this)|['’]s)(?=((?:\s[\w-]+){1,5}))")
_CALLS_FOR = re.compile(r"\b(?:call|ask)(?:s|ed)? for\b")


@dataclass(frozen=True)
class Sides:
    question: str
    rule: Terms
    fact: Terms
    """Where the question does not part the two, as in "was it paid in time?", both have all its terms."""

    @property
    def said(self) -> Terms:
        return self.rule | self.fact

    @property
    def are_apart(self) -> bool:
        return self.rule != self.fact

    @property
    def asks_for_event(self) -> bool:
        """What a contract promises does not tell what happened."""
        return bool(_PAST.search(self.question)) or not self.are_apart

    @property
    def is_timed(self) -> bool:
        return bool(_TIMED.search(self.question))

    @property
    def is_about_all(self) -> bool:
        return bool(_EVERY.search(self.question))

    @cached_property
    def superlative(self) -> str:
        said = words(re.sub(r"(?i)at (?:least|most)|most recent|latest", "", self.question))
        return next((word for word in said if extreme(word) is not None), "")

    @property
    def extreme(self) -> bool | None:
        """True for "the highest", False for "the lowest"."""
        return extreme(self.superlative)

    @property
    def bound(self) -> Bound:
        """How the question takes a figure that the document gives as neither a floor nor a ceiling."""
        if floor := _FLOOR.search(self.question):
            return Bound.AT_MOST if points_up(floor[1] or "") is False else Bound.AT_LEAST
        return Bound.AT_MOST if self.is_timed or _CEILING.search(self.question) else Bound.EXACT

    @cached_property
    def figures(self) -> list[Quantity]:
        """The amounts that the question itself gives, as in "the 30-day limit"."""
        return [each for each in find_quantities(self.question) if is_amount(each) and each.unit]

    @property
    def naming_words(self) -> list[str]:
        """The words that say which thing is meant: "gas" and "safety" in "was the gas safety check done?"."""
        found = []
        for phrase in _NOUN_PHRASE.findall(self.question):
            run = []
            for word in words(phrase):
                if not terms(word) or terms(word) <= KEEPING:
                    break
                run.append(word)
            found += run[:-1] or run
        return [word for word in found if terms(word) <= self.said and extreme(word) is None]


def asks_of_a_rule(question: str) -> bool:
    return bool(terms(question) & KEEPING or _CALLS_FOR.search(question))


def read_sides(question: str, subject: str | None = None) -> Sides:
    """`subject` is the question without an opening such as "how many days"."""
    subject = _CALLS_FOR.sub("", question if subject is None else subject)
    rule = fact = subject
    if joint := _MET_BY.search(subject):
        rule, fact = subject[: joint.start()], subject[joint.end() :]
    elif joint := _MEETS.search(subject):
        fact, rule = subject[: joint.start()], subject[joint.end() :]
        if not _topic(fact) and (verb := _VERB.search(rule)):
            rule, fact = rule[: verb.start()], rule[verb.end() :]
    whole = _topic(rule) | _topic(fact)
    is_named = any(not each[0].isdigit() for each in _topic(rule) - terms("minute hour day week month year"))
    if not is_named or not _topic(fact):
        return Sides(question, whole, whole)
    return Sides(question, _topic(rule), _topic(fact))


def _topic(phrase: str) -> Terms:
    return terms(phrase) - _FRAME
