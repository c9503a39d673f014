"""What the judge is given."""

from workbench.documents import Range, Record, Span


class ClaimText(Record):
    text: str
    span: Range | None = None
    """Where the claim stands in the text that it was taken from."""


class Premise(Record):
    """A text that is taken as given: a bound clause, a planned passage, or a declared fact, which has no span."""

    text: str
    span: Span | None = None
    """Where the source has `text`, character for character."""
    context: str = ""
    """Read before the text and never quoted: a list's lead-in, or a table's headers."""
    id: str = ""
    """The caller's name for it, such as a node's id or "S1". Its evidence carries it back."""


class Argument(Record):
    claim: ClaimText
    premises: tuple[Premise, ...]
