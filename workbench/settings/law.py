"""Where official texts are fetched from, and how long what was fetched is trusted."""

from pydantic import NonNegativeInt

from workbench.documents import Record


class LawSettings(Record):
    base_url: str = "https://publications.europa.eu"
    fresh_days: NonNegativeInt = 30
    """An act can be amended after it was fetched, so its data verifies an edition only for this long."""
