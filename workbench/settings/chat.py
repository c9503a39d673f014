"""The optional chat endpoint."""

import re
from enum import StrEnum
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import (
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    field_validator,
)

from workbench.documents import Record
from workbench.network import is_loopback

_AZURE_RESOURCE = re.compile(r"https://[^/]+\.(?:openai|cognitiveservices|services\.ai)\.azure\.(?:com|us|cn)", re.I)


class ParseMode(StrEnum):
    STRICT = "strict"
    """The reply is the JSON and nothing else."""
    LENIENT = "lenient"
    """The JSON may stand in a code block or among prose."""


class ChatSettings(Record):
    model_config = ConfigDict(hide_input_in_errors=True)

    base_url: str | None = None
    """Such as `http://localhost:11434/v1`. Without it, no LLM is used."""
    model: str = ""
    api_key: SecretStr | None = None
    temperature: float = Field(0.1, ge=0, le=2)
    max_tokens: PositiveInt = 1024
    """The longest reply, where the caller does not say."""
    reasoning_tokens: NonNegativeInt = 8000
    """What a reasoning model may spend on thinking, on top of that."""
    budget_tokens: PositiveInt = 200_000
    """What one verb, such as checking one memo, may spend on prompts and replies together."""
    timeout_seconds: PositiveFloat = 120
    attempts: int = Field(3, ge=1, le=10)
    backoff_seconds: NonNegativeFloat = 1
    concurrency: int = Field(8, ge=1, le=32)
    throttle: bool = True
    throttle_latency_seconds: PositiveFloat = 30
    throttle_error_rate: float = Field(0.25, ge=0, le=1)
    throttle_budget_ratio: float = Field(0.1, ge=0, le=1)
    """In this last share of a verb's budget, requests go one at a time."""
    parse_mode: ParseMode = ParseMode.LENIENT
    prompts_folder: Path | None = None

    @field_validator("base_url")
    @classmethod
    def _address(cls, given: str | None) -> str | None:
        address, _, query = (given or "").strip().partition("?")
        address = address.rstrip("/").removesuffix("/chat/completions")
        if not address:
            return None
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("must be a web address, such as http://localhost:11434/v1")
        if "@" in parts.netloc or parts.fragment or not re.fullmatch(r"(api-version=[\w.-]+)?", query):
            raise ValueError("is shown, so it must hold no password, and no ?query but api-version")
        if _AZURE_RESOURCE.fullmatch(address):  # As Azure's portal shows it.
            return f"{address}/openai/v1"
        return f"{address}?{query}" if query else address

    @field_validator("api_key")
    @classmethod
    def _key(cls, given: SecretStr | None) -> SecretStr | None:
        key = given.get_secret_value().strip() if given else ""
        if not (key.isascii() and key.isprintable()):
            raise ValueError("holds a character that no key has; copy it again")
        return SecretStr(key) if key else None

    @property
    def on_this_machine(self) -> bool:
        """Whether the endpoint is a loopback address."""
        return is_loopback(urlsplit(self.base_url or "").hostname or "")
