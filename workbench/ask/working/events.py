"""Has the judge confirm that a record is of the event in question. Asked for, promised and planned are not done."""

import re
from dataclasses import dataclass

from workbench.ask.form import AUXILIARIES
from workbench.ask.working.moments import Moment
from workbench.ask.working.pairing import Pairing
from workbench.ask.working.sides import KEEPING
from workbench.ask.working.wording import FILLER, terms
from workbench.judge import Judge, Question
from workbench.text.modality import modal_cues
from workbench.text.quantities import Bound, QuantityKind

CONFIRMED_FROM = 0.5
CLEARLY = 4
AS_REQUIRED = "This was as it should be."
ONLY_INTENDED = "This is only planned, promised or asked for."


@dataclass(frozen=True)
class Events:
    """Raises `ModelUnavailableError`."""

    judge: Judge

    def confirm(self, pairing: Pairing, asked: str | None = None) -> bool:
        """Whether a verdict may rest on the pairing's fact. `asked` is the question as a statement."""
        if pairing.fact_is_rule or (pairing.fact.statement.values and not pairing.between):
            return True
        if not (pairing.between or pairing.limit.kind is QuantityKind.DATE):
            return not self._entails(pairing.fact.statement.text, ONLY_INTENDED)
        when = pairing.found.text
        if pairing.between:
            looks_ahead = pairing.limit.bound in (Bound.AT_LEAST, Bound.MORE_THAN)
            when = pairing.between[0 if looks_ahead else 1].as_written
        record = " ".join(entry.statement.text for entry in pairing.entries)
        return any(self._entails(record, f"{act} on {when}.") for act in acts(pairing, asked))

    def dates(self, event: str, moment: Moment) -> bool:
        """Whether the moment is that of an event as a rule names it: "the end of the lease"."""
        return self._entails(moment.entry.statement.text, f"{event[0].upper()}{event[1:]} was on {moment.as_written}.")

    def is_notice(self, question: str, day: str) -> bool:
        """Whether the day that a question gives is that on which notice was given."""
        return self._entails(question, f"Someone was notified on {day}.")

    def says_kept(self, statement: str) -> bool | None:
        """True for "It was paid on time", False for "It was paid late", and None where the judge cannot tell."""
        opinion = self.judge.opinion(statement, AS_REQUIRED, Question.STATED)
        kept, broken = opinion.supports, opinion.contradicts
        return kept > broken if max(kept, broken) >= CLEARLY * min(kept, broken) else None

    def _entails(self, record: str, statement: str) -> bool:
        return self.judge.opinion(record, statement, Question.STATED).supports >= CONFIRMED_FROM


def acts(pairing: Pairing, asked: str | None) -> list[str]:
    """The act as done, in the question's words and in the rule's: "The deposit was returned"."""
    return [act for act in (act_asked_about(asked) if asked else None, _act_required(pairing)) if act]


def act_asked_about(statement: str) -> str | None:
    """The statement up to the words that bring in the rule, such as "on time"."""
    tokens = statement.rstrip(".").split()
    verb = next(at for at, token in enumerate(tokens) if at and token in AUXILIARIES)
    end = next((at for at in range(verb + 1, len(tokens)) if terms(tokens[at]) & KEEPING), len(tokens))
    while end > verb + 1 and tokens[end - 1] in FILLER:
        end -= 1
    return " ".join(tokens[:end]) if end > verb + 1 else None


def _act_required(pairing: Pairing) -> str | None:
    text, limit = pairing.requirement.statement.text, pairing.limit
    end = min(limit.start, (limit.cue or limit).start)
    duty = next((cue for cue in modal_cues(text) if cue.end < end), None)
    if duty is None or not (act := text[duty.end : end].strip(" ,")):
        return None
    return text[: duty.start] + re.sub(r"^did be ", "was ", f"did {act}")
