"""Reads a question about a rule as two sides: what names the requirement, and what names the fact."""

import re
from dataclasses import dataclass
from itertools import takewhile

from workbench.ask.degrees import extreme
from workbench.ask.form import RULE_WORDS, TIMELINESS
from workbench.ask.working.wording import Terms, terms
from workbench.text.quantities import Bound, Quantity
from workbench.text.stems import words

KEEPING = terms(RULE_WORDS)
_FRAME = KEEPING | terms(
    "period stay remain go keep long often condition all any miss last before after term clause demand"
)
_MET_BY = re.compile(r"\s(?:met|satisfied|fulfilled|breached)\sby\s")
_MEETS = re.compile(
    r"""\s (?: meets? | satisf(?:y|ies) | fulfill? | compl\w+\swith | within | under | below | above | over | exceeds?
        | breach | violate | than (?:\sin)? | as\s\w+\sas )
      \s (?= (?: the | an? | its | our | their | what ) \s | [A-Z0-9] )""",
    re.VERBOSE,
)
_CEILING = re.compile(r"(?i)\b(?:within|cap|limit|maximum|ceiling)\b")
_NAMES_A_LIMIT = re.compile(r"(?i)\s(?:limit|cap|deadline|maximum|minimum|target|threshold|rule|requirement)\b")
_NAME = re.compile(r"(?<=\s)(?:[A-Z][\w-]*|\w+-\d[\w-]*)")
_NOUN_PHRASE = re.compile(r"(?i)(?:\b(?:the|an?|its|our|their|this)|['’]s)(?=((?:\s[\w-]+){1,5}))")
_FLOOR = re.compile(r"(?i)\b(?:sufficient|adequate|minimum)\b")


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
    def is_timed(self) -> bool:
        return bool(TIMELINESS.search(self.question))

    @property
    def bound(self) -> Bound:
        """How the question takes a figure that the document gives as neither a floor nor a ceiling."""
        if _FLOOR.search(self.question):
            return Bound.AT_LEAST
        # A limit that is "high enough" is no ceiling.
        is_ceiling = _CEILING.search(self.question) and "enough" not in self.question
        return Bound.AT_MOST if self.is_timed or is_ceiling else Bound.EXACT

    def is_the_limit(self, figure: Quantity) -> bool:
        """Whether the question gives a figure as the requirement's, as in "the 10-day limit"."""
        return bool(_NAMES_A_LIMIT.match(self.question, figure.end)) or (
            self.are_apart and terms(figure.text) <= self.rule
        )

    @property
    def names(self) -> Terms:
        return terms(" ".join(_NAME.findall(self.question)))

    @property
    def naming_words(self) -> list[str]:
        """The words that say which thing is meant: "gas" and "safety" in "was the gas safety check done?"."""
        phrases = (words(each) for each in _NOUN_PHRASE.findall(self.question))
        runs = (list(takewhile(lambda word: terms(word) & self.said, phrase)) for phrase in phrases)
        return [word for run in runs for word in run[:-1] or run if extreme(word) is None]


def read_sides(question: str) -> Sides:
    rule = fact = question
    if joint := _MET_BY.search(question):
        rule, fact = question[: joint.start()], question[joint.end() :]
    elif joint := _MEETS.search(question):
        fact, rule = question[: joint.start()], question[joint.end() :]
    of_rule, of_fact = terms(rule) - _FRAME, terms(fact) - _FRAME
    is_named = any(not each[0].isdigit() for each in of_rule - terms("minute hour day week month year"))
    return Sides(question, *((of_rule, of_fact) if is_named and of_fact else (of_rule | of_fact,) * 2))
