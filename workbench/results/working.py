"""The record of an answer that code worked out. Steps and sentences name inputs by their index in `inputs`."""

from decimal import Decimal
from enum import StrEnum

from workbench.documents import Span
from workbench.results.stored import OpenEnum, Stored


class InputKind(OpenEnum):
    PASSAGE = "passage"
    TABLE = "table"
    LINE_ITEM = "line_item"
    RULE = "rule"


class Input(Stored):
    """Something read from a document."""

    span: Span
    """The sentence, row or table to cite."""
    kind: InputKind
    what: str
    """What it is, in a few words: "Freight, 2024"."""
    figure: Span | None = None
    """The figure itself, inside `span`, where one was read."""
    value: Decimal | None = None


class ComputedStep(Stored):
    expression: str
    """The left side, as shown: "40,470.00 + 2,100.00". A count or a time between two dates is put in words."""
    inputs: tuple[int, ...]
    given: tuple[str, ...] = ()
    """What the question gave, and no document bears out."""
    result: Decimal
    """Unrounded. A percentage is given as its number, 12.5; a day as its digits, 20250730; a time in minutes."""
    shown: str
    """The result as the answer prints it: "EUR 42,570.00", "12.5%"."""


class Verdict(StrEnum):
    SATISFIED = "satisfied"
    VIOLATED = "violated"
    NOT_EVALUABLE = "not_evaluable"


class RuleStep(Stored):
    requirement: Span
    fact: Span | None
    """None when nothing was found to hold against the requirement."""
    verdict: Verdict
    reason: str
    """One sentence: "Not met: the limit is at most 30 days, and the documents show 45 days."."""


class Sentence(Stored):
    text: str
    """Plain text, without source markers."""
    cites: tuple[int, ...]


class Working(Stored):
    inputs: tuple[Input, ...]
    computed: tuple[ComputedStep, ...] = ()
    """The last is the answer's."""
    rules: tuple[RuleStep, ...] = ()
    """The first is the one asked about. Its requirement and its fact are among the inputs."""
    sentences: tuple[Sentence, ...]
