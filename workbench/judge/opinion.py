"""What the judge can be asked about a clause and a statement, and what it answers."""

from dataclasses import dataclass
from enum import StrEnum


class Question(StrEnum):
    STATED = "stated"
    """Does the clause say this? "Within 48 hours" contradicts a memo's "within 72 hours"."""
    MET = "met"
    """Does the clause meet this rule? "Within 48 hours" meets "within 72 hours"."""
    CONSISTENT = "consistent"
    """Can these sentences of two documents both hold? Each may have details that the other lacks."""


class Stance(StrEnum):
    SUPPORTS = "supports"
    CONTRADICTS = "contradicts"
    LEAVES_OPEN = "leaves open"
    """It is on the point, and bears out only a part, or only under a condition."""
    UNRELATED = "unrelated"


class Fault(StrEnum):
    """How a statement departs from its clause."""

    FIGURE = "figure"
    PARTY = "party"
    EVENT = "event"
    MODALITY = "modality"
    NEGATION = "negation"
    SCOPE = "scope"
    SUBJECT = "subject"
    CONDITION = "condition"
    ADDITION = "addition"
    PLANNED = "planned"


@dataclass(frozen=True)
class Opinion:
    supports: float
    contradicts: float
    leaves_open: float
    unrelated: float
    """The four chances add up to 1."""
    faults: tuple[tuple[Fault, float], ...] = ()
    """If the statement is wrong, how; the likeliest first."""
    claimed: str = ""
    """The statement's words that are likeliest to be wrong."""
    stated: str = ""
    """The clause's words that they are likeliest to go against."""
