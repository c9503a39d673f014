"""What each verb was asked. A request is kept with its result, and a re-check makes it again."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, JsonValue, PositiveInt, ValidationError, field_validator

from workbench.documents import Record, Span
from workbench.errors import UnreadableResultError, WorkbenchError

# The local models read a question together with a passage, in 512 tokens.
LONGEST_QUESTION = 1000
MOST_PASSAGES = 20
MOST_EXPANSIONS = 3
MOST_EXAMPLES, LONGEST_EXAMPLE = 100, 10_000


class Request(Record):
    """Its fields are its verb's keywords. One that is added needs a default, which earlier requests then take."""

    model_config = ConfigDict(extra="forbid")

    @property
    def pinned_day(self) -> date | None:
        """The one day as of which the check was asked for. None means whichever day it runs on."""
        return None

    def as_stored(self) -> dict[str, JsonValue]:
        """An option left at its default is not stored, so that a re-check takes the default of its own day."""
        return self.model_dump(mode="json", exclude_defaults=True)

    @classmethod
    def from_stored(cls, stored: Mapping[str, JsonValue]) -> Self:
        """An option that has since been dropped, or whose value is no longer allowed, is left out."""
        try:
            return cls.model_validate(stored)
        except ValidationError as error:
            refused = {str(fault["loc"][0]) for fault in error.errors()}
        if needed := sorted(
            name for name, field in cls.model_fields.items() if field.is_required() and name in refused
        ):
            raise UnreadableResultError(f"This result’s request has no valid {needed[0]}. Restore a backup.")
        return cls.model_validate({name: value for name, value in stored.items() if name not in refused})


class DatedRequest(Request):
    as_of: date | None

    @property
    def pinned_day(self) -> date | None:
        return self.as_of


class GraphRequest(DatedRequest):
    graph: dict[str, JsonValue]
    answer: str | None


class JudgeOptions(Record):
    """What one call may change about the judge. None leaves it to the settings."""

    top_k: int | None = Field(None, ge=1, le=MOST_PASSAGES)
    """How many of a claim's likeliest clauses the judge may draw on."""
    nli_model: str | None = Field(None, max_length=500)
    """One of those that the operator allows."""
    claims_concurrency: int | None = Field(None, ge=1, le=32)
    """How many claims an LLM judges at one time, up to the operator's limit."""


class VerifyRequest(DatedRequest, JudgeOptions):
    text: str | list[str]
    """A memo, or one claim an item."""
    document_ids: list[str] | None
    mode: str | None
    strategy: str | None
    meanings: dict[str, str] = {}  # noqa: RUF012  Pydantic copies a default.
    """For a name in the memo, the id of the document that a reviewer says it means."""

    @field_validator("text", mode="before")
    @classmethod
    def _text(cls, given: object) -> object:
        """A union would blame only the first of the two forms."""
        if not isinstance(given, Sequence) or not all(isinstance(each, str) for each in given):
            raise ValueError("give a memo as text, or a list of claims, each as text")
        return given


class CrossCheckRequest(Request):
    document_ids: list[str] | None
    lang: str | None


class Rule(Record):
    """A requirement, with clauses of the kind that it asks for."""

    model_config = ConfigDict(extra="forbid")

    text: str
    label: str = Field("", max_length=200)
    examples: tuple[Annotated[str, Field(max_length=LONGEST_EXAMPLE)], ...] = Field((), max_length=MOST_EXAMPLES)

    @field_validator("text", "label")
    @classmethod
    def _tidy(cls, given: str) -> str:
        return _tidied(given)

    @field_validator("examples")
    @classmethod
    def _without_empty(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, map(_tidied, given)))


def _tidied(text: str) -> str:
    return " ".join(text.encode(errors="replace").decode().replace("\0", " ").split())


class ChecklistRequest(Request):
    requirements: str | list[str | Rule]
    """A saved checklist, a reference or a document, or one requirement an item."""
    document_ids: list[str] | None
    suppliers: dict[str, list[str]] | None = None
    left_out: list[str] = []  # noqa: RUF012  Pydantic copies a default.

    @field_validator("requirements", mode="before")
    @classmethod
    def _rules(cls, given: object) -> object:
        """A union would blame the text that an item is not, and not the field that is wrong in it."""
        if not isinstance(given, str | list | tuple):
            raise ValueError("give a saved checklist's name, a reference, or a list")
        if isinstance(given, str):
            return given
        if not all(isinstance(each, str | dict | Rule) for each in given):
            raise ValueError('each is a sentence, or {"text": ..., "examples": [...]}')
        return [each if isinstance(each, str) else Rule.model_validate(each) for each in given]


class OwnFindingRequest(Request):
    """It holds the reviewer's words and none of a document's."""

    issue: str
    rating: Literal["high", "medium", "low"]
    author: str
    spans: list[Span]
    origin: str | None = None


class RowQuery(Record):
    """`{"find": "RISK", "where": {"status": {"$eq": "open"}}}`. Letter case never matters."""

    find: str = ""
    """Words of a register's document, sheet or column names. Empty for every register."""
    where: dict[str, JsonValue] = {}  # noqa: RUF012  Pydantic copies a default.
    """For each column, operators with their values; a bare value means `$eq`. All must hold."""


class AskRequest(Request):
    """It holds no secret, so the trace keeps it whole. `AskRequest.of` checks what a user gave."""

    question: str
    document_ids: list[str] | None
    top_k: int = Field(5, ge=1, le=MOST_PASSAGES)
    """How many passages search adds to the plan."""
    expand_depth: int = Field(1, ge=0, le=MOST_EXPANSIONS)
    """How many steps of cross-references and definitions are followed from them."""
    budget_tokens: PositiveInt | None = None
    query: RowQuery | None = None
    search: bool = True
    """Off, the rows that `query` selects are all the evidence."""
    semantic_model: str | None = None
    """Kept in the trace. The embedder is the operator's choice, since the stored vectors depend on it."""
    at_valid_time: date | None = None
    at_tx_time: datetime | None = None
    """With `at_valid_time`, what the versions in scope were chosen by."""
    lang: str | None = None
    model: str | None = Field(None, max_length=200)
    max_tokens: PositiveInt | None = None
    temperature: float | None = Field(None, ge=0, le=2)
    allow_ungrounded: bool = False
    stream: bool = False

    @property
    def pinned_day(self) -> date | None:
        return self.at_valid_time

    @classmethod
    def of(cls, question: str, **options: Any) -> Self:
        """Raises `WorkbenchError`, naming the field that is wrong. An option that is None takes its default."""
        given = {name: value for name, value in options.items() if value is not None}
        try:
            return cls.model_validate({"question": question, "document_ids": None} | given)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = fault["msg"].removeprefix("Value error, ")
            raise WorkbenchError(f"{'.'.join(map(str, fault['loc']))}: {cause[0].lower()}{cause[1:]}.") from None

    @field_validator("question", mode="before")
    @classmethod
    def _question(cls, given: object) -> str:
        if not isinstance(given, str) or not any(map(str.isalnum, given)):
            raise ValueError("type a question to ask")
        question = _tidied(given)
        if len(question) > LONGEST_QUESTION:
            raise ValueError(f"it has {len(question):,} characters. Shorten it to {LONGEST_QUESTION:,} at most")
        return question

    @field_validator("at_tx_time")
    @classmethod
    def _in_utc(cls, given: datetime | None) -> datetime | None:
        return given.replace(tzinfo=UTC) if given and given.tzinfo is None else given
