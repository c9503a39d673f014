"""Extracted claims, and the record of how they were made."""

from enum import StrEnum
from typing import Self

from pydantic import computed_field

from workbench.claims.assertion import Assertion
from workbench.claims.terms import Glossary
from workbench.documents import Range, Record, Span
from workbench.errors import WorkbenchError
from workbench.results.memo import Fallback
from workbench.settings.claims import MOST_CLAIMS_A_PASSAGE, PROVIDERS, AlignmentMode, ExtractionMode


class Alignment(StrEnum):
    EXACT = "exact"
    FUZZY = "fuzzy"
    """Reworded, with no figure, negation or duty that its source lacks. That is no proof that it is faithful."""
    UNALIGNED = "unaligned"
    NOT_TRIED = "not_tried"


class Claim(Assertion):
    id: str
    mode: ExtractionMode
    """What made this claim, after any fallback."""
    alignment: Alignment
    span: Span | Range | None = None
    """The whole of the statements that it comes from: a `Span` in a document, a `Range` in a given text."""
    quote: str | None = None
    """The text at `span`. This is the evidence, and `text` never is."""
    context: tuple[Span, ...] = ()
    """The lead-ins or the table header that the quote is read with."""
    section: str = ""
    page_no: int | None = None
    names: tuple[str, ...] = ()
    """What the model for names found in it, in the mode `ner`."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def is_evidence(self) -> bool:
        return self.span is not None


class ExtractionOptions(Record):
    """What one upload or one call asks for. None leaves it to the settings."""

    mode: ExtractionMode | None = None
    max_per_passage: int | None = None

    @classmethod
    def of(cls, mode: str | None = None, max_per_passage: int | None = None) -> Self:
        """Checks what a user gave."""
        if mode is not None and str(mode).strip().lower() not in (*ExtractionMode, *PROVIDERS):
            raise WorkbenchError(f"mode: {mode!r} is no way to extract claims. Use one of {', '.join(ExtractionMode)}.")
        if max_per_passage is not None and max_per_passage not in range(1, MOST_CLAIMS_A_PASSAGE + 1):
            raise WorkbenchError(f"max_per_passage: give a whole number from 1 to {MOST_CLAIMS_A_PASSAGE}.")
        return cls(mode=ExtractionMode(mode.strip().lower()) if mode else None, max_per_passage=max_per_passage)


class Recipe(Record):
    """All that decides which claims a text gives. Stored claims with another recipe than today's are stale."""

    version: int
    mode: ExtractionMode
    max_per_passage: int | None
    model: str | None = None
    alignment: AlignmentMode | None = None
    alignment_threshold: float | None = None
    prompts: str | None = None
    """A hash of the prompts in force."""


class ClaimReceipt(Record):
    recipe: Recipe
    choice: ExtractionOptions
    passages: int
    claims: int
    unaligned: int
    left_out: int
    """Claims past a passage's limit and, in the mode `ner`, those without a name."""
    fallbacks: tuple[Fallback, ...] = ()
    tokens: int = 0
    """What the LLM read and wrote."""


class Extraction(Record):
    receipt: ClaimReceipt
    claims: tuple[Claim, ...]
    glossary: Glossary
