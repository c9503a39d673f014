"""An item to decide on, and the decisions on it."""

from datetime import date, datetime
from enum import IntEnum, StrEnum

from pydantic import Field, computed_field

from workbench.documents import Record, Span
from workbench.results.graph import State, Strength
from workbench.results.stored import ResultKind
from workbench.results.verification import Wording


class ItemKind(StrEnum):
    CONCLUSION = "conclusion"
    FACT = "fact"
    ASSUMPTION = "assumption"
    CLAIM = "claim"
    ANSWER = "answer"
    FINDING = "finding"
    REQUIREMENT = "requirement"
    """A checklist's whole row, as release 0.1.0 had it decided."""
    CELL = "cell"
    OWN_FINDING = "own finding"


INPUTS = (ItemKind.FACT, ItemKind.ASSUMPTION)


class Concern(IntEnum):
    """How much a machine's result calls for attention, the worst first. None of them is a pass."""

    FAILED = 0
    DOUBTFUL = 1
    READING = 2
    FOUND = 3


class Action(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    ASK_FOR_MORE = "ask_for_more"
    PARTLY = "partly"
    NOT_APPLICABLE = "not_applicable"
    CONFIRM = "confirm"
    DISPUTE = "dispute"
    RAISE = "raise"
    """The reviewer wrote this finding."""
    REWORD = "reword"
    """A finding of the reviewer's own has taken this one's place."""


# The button, and what it leaves on the record.
_WORDS = {
    Action.ACCEPT: ("Accept", "Accepted"),
    Action.REJECT: ("Reject", "Rejected"),
    Action.ASK_FOR_MORE: ("Ask for more", "More asked for"),
    Action.PARTLY: ("Partly", "Partly"),
    Action.NOT_APPLICABLE: ("Not applicable", "Not applicable"),
    Action.CONFIRM: ("Confirm", "Confirmed"),
    Action.DISPUTE: ("Dispute", "Disputed"),
    Action.RAISE: ("Raise", "Raised"),
    Action.REWORD: ("Reword", "Reworded"),
}
_DISMISS = ("Dismiss", "Dismissed")
_WORDS_OF_KIND = {
    (ItemKind.FINDING, Action.ACCEPT): ("Confirm the conflict", "Conflict confirmed"),
    (ItemKind.FINDING, Action.REJECT): _DISMISS,
    (ItemKind.REQUIREMENT, Action.ACCEPT): ("It is met", "Met"),
    (ItemKind.REQUIREMENT, Action.REJECT): ("It is not met", "Not met"),
    (ItemKind.CELL, Action.ACCEPT): ("Met", "Met"),
    (ItemKind.CELL, Action.REJECT): ("Gap", "Gap"),
    (ItemKind.OWN_FINDING, Action.ACCEPT): ("Uphold", "Upheld"),
    (ItemKind.OWN_FINDING, Action.REJECT): ("Withdraw", "Withdrawn"),
}


class Choice(Record):
    """A button."""

    action: Action
    words: str
    needs_reason: bool


class Decision(Record):
    number: int
    """Its entry in the case's history."""
    item_id: str
    kind: ItemKind
    result_id: str
    """The revision on which it was made."""
    basis: str
    """The hash of the item and its cited provisions, as they then stood. It stands for as long as they do."""
    action: Action
    reviewer: str
    at: datetime
    note: str = ""
    evidence: Span | None = None
    words: str = Field(default_factory=lambda made: _words_of_first_release(made["kind"], made["action"]))
    """Such as "Not met". They are recorded with it, so it reads for ever as it did."""
    owner: str | None = None
    """Who follows up a request for more, which is wanted by `due`."""
    due: date | None = None


def _words_of_first_release(kind: ItemKind, action: Action) -> str:
    return (_DISMISS if (kind, action) == (ItemKind.FINDING, Action.REJECT) else _WORDS[action])[1]


class Cause(StrEnum):
    NEW_VERSION = "new_version"
    NEW_DOCUMENT = "new_document"
    ENDED = "ended"
    WITHHELD = "withheld"
    REMOVED = "removed"


class Staleness(Record):
    cause: Cause
    message: str
    """Plain text that stands alone. It holds none of a document's words."""
    before_id: str
    after_id: str | None = None
    """The version that has taken its place."""
    attached: bool = False
    """It is about the passage attached to the decision, so it calls for a new decision rather than a re-check."""


class Summary(Record):
    """One thing to decide on, with the machine's result."""

    key: str
    """What its result calls it: the id of a node, claim, finding or row, or "answer"."""
    kind: ItemKind
    label: str
    """Such as "Conclusion K1"."""
    text: str
    outcome: str
    """The machine's result, in a few words."""
    concern: Concern
    ceiling: Strength | None = None
    needs_reason: bool = False
    """It did not bind, or no support was found, so whoever accepts it must say why."""
    faults: tuple[State, ...] = ()
    """What code found wrong with a claim, whose outcome is a model's."""
    suggested: Wording | None = None
    """What a model makes of a conclusion, whose outcome is code's."""
    headline: str = ""
    """An answer's question, or a requirement's own words without the lead-in that it shares with others."""

    @property
    def brief(self) -> str:
        """What tells it from its neighbours in a list."""
        if self.headline and self.kind is ItemKind.ANSWER:
            return f"{self.headline} — {self.text}"
        return self.headline or self.text

    @property
    def is_support(self) -> bool:
        """A finding that an obligation was met, which is no conflict."""
        return self.kind is ItemKind.FINDING and self.concern is Concern.FOUND

    def wording(self, action: Action) -> tuple[str, str]:
        """The button, and what it leaves on the record."""
        if self.is_support and action is Action.ACCEPT:
            return "Confirm it was met", "Confirmed as met"
        return _WORDS_OF_KIND.get((self.kind, action), _WORDS[action])

    def is_gap(self, action: Action | None) -> bool:
        """Whether that decision on it finds something wrong."""
        if self.kind is ItemKind.OWN_FINDING:
            return action is not Action.REJECT  # It stands until it is withdrawn.
        if self.kind is ItemKind.FINDING:
            return action is Action.ACCEPT and not self.is_support
        return action in (Action.REJECT, Action.DISPUTE, Action.PARTLY)

    @property
    def choices(self) -> tuple[Choice, ...]:
        yes, no = (Action.CONFIRM, Action.DISPUTE) if self.kind in INPUTS else (Action.ACCEPT, Action.REJECT)
        actions = (yes, Action.PARTLY, no, Action.NOT_APPLICABLE) if self.kind is ItemKind.CELL else (yes, no)
        return tuple(
            Choice(action=action, words=self.wording(action)[0], needs_reason=self.needs_reason and action is yes)
            for action in (*actions, Action.ASK_FOR_MORE)
        )


class Item(Summary):
    id: str
    """The same in every revision of its result."""
    number: str
    """Such as "2.7", the seventh item of the case's second check. The report uses the same."""
    result_id: str
    result_kind: ResultKind
    result_title: str
    basis: str
    decision: Decision | None
    """The decision that stands."""
    earlier: tuple[Decision, ...]
    """Newest first: those that were superseded, and those made before the item or its provisions changed."""
    stale: tuple[Staleness, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def seen(self) -> str:
        """Names the last decision and the item as shown. `Reviews.decide` takes it back."""
        last = self.decision or next(iter(self.earlier), None)
        return seen_token(last.number if last else 0, self.basis)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def carried_over(self) -> bool:
        return self.decision is not None and self.decision.result_id != self.result_id

    @computed_field  # type: ignore[prop-decorator]
    @property
    def state(self) -> str:
        """Such as "Accepted" or "Undecided"."""
        return state_in_words(self.decision, self.earlier)


def state_in_words(decision: Decision | None, earlier: tuple[Decision, ...]) -> str:
    return decision.words if decision else "Changed since decided" if earlier else "Undecided"


def seen_token(last_decision: int, basis: str) -> str:
    return f"{last_decision}.{basis}"
