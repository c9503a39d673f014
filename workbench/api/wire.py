"""What requests have in common."""

import json
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from workbench.engine import Workbench


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("it holds a NUL character")
    return text


Text = Annotated[str, AfterValidator(_without_nul)]


class RequestBody(BaseModel):
    """An unknown field is refused: a misspelt scope must not widen a search in silence."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _whole_characters(cls, sent: object) -> object:
        """JSON can spell half of a surrogate pair, as when a client cuts an emoji. No database can keep one."""
        for field, value in sent.items() if isinstance(sent, dict) else ():
            try:
                json.dumps(value, ensure_ascii=False, default=str).encode()
            except UnicodeEncodeError:
                raise ValueError(f"{field} holds half of a character, such as a cut emoji. Remove it") from None
        return sent


class Scoped(RequestBody):
    case: Text | None = Field(None, description="A case's name. Without it, the shared library.")
    batch_id: Text | None = Field(None, description="The same as `case`.")
    document_id: Text | None = None
    document_ids: list[Text] | None = None

    @model_validator(mode="after")
    def _one_scope(self) -> Self:
        for pair in (("case", "batch_id"), ("document_id", "batch_id"), ("document_id", "document_ids")):
            if all(getattr(self, field) is not None for field in pair):
                raise ValueError(f"give {' or '.join(pair)}, not both")
        return self

    @property
    def ids(self) -> list[str] | None:
        return self.document_ids if self.document_id is None else [self.document_id]

    def case_in(self, workbench: Workbench) -> str | None:
        """The case that is named, or else the one that the named documents are in."""
        named = self.batch_id if self.case is None else self.case
        return workbench.lookups.case_of(self.ids or ()) if named is None else named

    def open_case_in(self, workbench: Workbench) -> str | None:
        """For a check that is kept. A signed case is refused before any model works, or any text is streamed."""
        case = self.case_in(workbench)
        workbench.cases.refuse_signed(case)
        return case
