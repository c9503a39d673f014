"""How questions are answered."""

from pydantic import Field, PositiveInt, field_validator

from workbench.documents import Record


class AskSettings(Record):
    lang: str = "en"
    """The language in which an LLM writes, unless the question's request names another."""
    budget_tokens: PositiveInt = 6000
    """The most evidence that one plan holds."""
    least_confidence: float = Field(0.5, ge=0, le=1)
    """With no LLM, a question is declined below this. Raise it for fewer answers, and fewer wrong ones."""
    holiday_country: str | None = None
    """The ISO code of the country whose public holidays are no working days, unless the tenant chose another."""

    @field_validator("holiday_country")
    @classmethod
    def _has_a_calendar(cls, code: str | None) -> str | None:
        if not code:
            return None
        import holidays

        if code.upper() not in holidays.list_supported_countries(include_aliases=False):
            raise ValueError(f"no calendar of holidays is known for “{code}”. Give a two-letter code, such as IE")
        return code.upper()
