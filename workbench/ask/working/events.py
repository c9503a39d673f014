"""Has the judge confirm that a record is of the event in question. Asked for, promised and planned are not done."""

import re
from dataclasses import dataclass

from workbench.ask.fitted import word_odds
from workbench.ask.lookup import Lookup
from workbench.ask.working.moments import Moment, is_dated, moments_of
from workbench.judge import Judge
from workbench.text.modality import modal_cues
from workbench.text.quantities import Quantity
from workbench.text.references import find_references

CONFIRMED_FROM = 0.5
# How many times likelier entailment must be than contradiction.
CLEARLY = 10
# Measured: 0.99 or more for "paid in full" and the like, and under 0.5 for 25 wordings of "on time" and "late".
SILENT_FROM = 0.9
AS_REQUIRED, NOT_AS_REQUIRED = "This was as it should be.", "A requirement was not met."
# Any record confirms a vague event such as "the report". One this much further from the question is of another.
ANOTHER_MATTER = 0.25
MOST_RECORDS, MOST_EVENTS_JUDGED = 8, 3

_IDENTIFIER = re.compile(r"\b[\w/-]*\d[\w/-]*")


@dataclass(frozen=True)
class Events:
    """Asks the judge's NLI model itself, since the head was fitted on rules and claims. It may be unavailable."""

    judge: Judge

    def dated(self, event: str, question: str, lookup: Lookup) -> Moment | None:
        """When an event such as "the end of the lease" took place. None unless the records give it just one day."""
        references = find_references(question)
        named = [
            re.compile(rf"(?i)\b{re.escape(name[0])}(?!\w)")
            for name in _IDENTIFIER.finditer(question)
            if not any(each.start <= name.start() < each.end for each in references)
        ]
        moments = [
            moment
            for entry in lookup.nearest(f"{event} {question}", is_dated, MOST_RECORDS)
            if all(name.search(entry.statement.text) for name in named)
            for moment in moments_of(entry)
        ]
        moments.sort(key=lambda moment: -lookup.nearness(event, moment.words))
        judged = moments[:MOST_EVENTS_JUDGED]
        confirmed = [each for each in judged if self.shows(each.entry.statement.text, dating(event, each))]
        near = lookup.meanings(question, [each.entry for each in confirmed])
        meant = [each for each in confirmed if max(near.values()) - near[each.entry] < ANOTHER_MATTER]
        return meant[0] if len({moment.day for moment in meant}) == 1 else None

    def shows(self, record: str, act: str) -> bool:
        """Whether the record bears out an act such as "The rent was paid"."""
        return self.judge.nli.read(record, f"{act}.").inference.entailment >= CONFIRMED_FROM

    def speaks_of_time(self, statement: str, act: str) -> bool:
        """True for "The rent was paid late", and False for "The rent was paid in full"."""
        return self.judge.nli.read(statement, f"{act} in time.").inference.neutral < SILENT_FROM

    def says_kept(self, statement: str) -> bool | None:
        """True for "It was paid on time", False for "It was paid late", and None where the models disagree."""
        readings = (self.judge.nli.read(statement, each).inference for each in (AS_REQUIRED, NOT_AS_REQUIRED))
        kept, broken = (each.entailment >= CLEARLY * each.contradiction for each in readings)
        return kept if kept != broken and kept == (word_odds("kept", statement) > 0) else None


def dating(event: str, moment: Moment) -> str:
    return f"{event[0].upper()}{event[1:]} was on {moment.quantity.text}"


def act_required(rule: str, limit: Quantity) -> str | None:
    """ "The rent was paid" for "The rent must be paid within 7 days"."""
    end = min(limit.start, (limit.cue or limit).start)
    duty = next((cue for cue in modal_cues(rule) if cue.end < end), None)
    act = duty and rule[duty.end : end].strip(" ,")
    return rule[: duty.start] + re.sub(r"^did be ", "was ", f"did {act}") if duty and act else None
