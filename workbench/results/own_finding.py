"""A finding that a reviewer wrote herself, on words that she selected."""

from enum import StrEnum

from workbench.documents import Span
from workbench.results.stored import Keepable, ResultKind, Stored


class Rating(StrEnum):
    """The worst first."""

    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


class SelectedPassage(Stored):
    document_name: str
    quote: str
    """The stored text at `span`."""
    span: Span


class OwnFinding(Keepable):
    result_kind = ResultKind.OWN_FINDING

    issue: str
    rating: Rating
    author: str
    passages: tuple[SelectedPassage, ...]
    origin: str | None = None
    """The id of the cross-check's lead that it promotes, or of the finding that it rewords."""

    @property
    def cited_ids(self) -> list[str]:
        return list(dict.fromkeys(passage.span.document_id for passage in self.passages))
