"""A question, with all that can be chosen about how it is answered."""

from datetime import UTC, date, datetime
from typing import Any, Self

from pydantic import ConfigDict, Field, JsonValue, PositiveInt, ValidationError, field_validator

from workbench.documents import Record
from workbench.errors import WorkbenchError

# The local models read a question together with a passage, in 512 tokens.
LONGEST_QUESTION = 1000
MOST_PASSAGES = 20
MOST_EXPANSIONS = 3


class RowQuery(Record):
    """`{"find": "RISK", "where": {"status": {"$eq": "open"}}}`. Letter case never matters."""

    find: str = ""
    """Words of a register's document, sheet or column names. Empty for every register."""
    where: dict[str, JsonValue] = {}  # noqa: RUF012  Pydantic copies a default.
    """For each column, operators with their values; a bare value means `$eq`. All must hold."""


class AskRequest(Record):
    """It holds no secret, so the trace keeps it whole. `AskRequest.of` checks what a user gave."""

    model_config = ConfigDict(extra="forbid")

    question: str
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

    @classmethod
    def of(cls, question: str, **options: Any) -> Self:
        """Raises `WorkbenchError`, naming the field that is wrong. An option that is None takes its default."""
        try:
            return cls(question=question, **{name: value for name, value in options.items() if value is not None})
        except ValidationError as error:
            fault = error.errors()[0]
            cause = fault["msg"].removeprefix("Value error, ")
            raise WorkbenchError(f"{'.'.join(map(str, fault['loc']))}: {cause[0].lower()}{cause[1:]}.") from None

    @field_validator("question", mode="before")
    @classmethod
    def _question(cls, given: object) -> str:
        if not isinstance(given, str) or not any(map(str.isalnum, given)):
            raise ValueError("type a question to ask")
        question = " ".join(given.encode(errors="replace").decode().replace("\0", " ").split())
        if len(question) > LONGEST_QUESTION:
            raise ValueError(f"it has {len(question):,} characters. Shorten it to {LONGEST_QUESTION:,} at most")
        return question

    @field_validator("at_tx_time")
    @classmethod
    def _in_utc(cls, given: datetime | None) -> datetime | None:
        return given.replace(tzinfo=UTC) if given and given.tzinfo is None else given
