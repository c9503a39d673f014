"""The optional chat endpoint."""

from enum import StrEnum
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt, SecretStr, field_validator

from workbench.documents import Record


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
    budget_tokens: PositiveInt = 200_000
    """What one verb, such as checking one memo, may spend on prompts and replies together."""
    timeout_seconds: PositiveFloat = 120
    attempts: int = Field(3, ge=1, le=10)
    backoff_seconds: NonNegativeFloat = 1
    concurrency: int = Field(8, ge=1, le=32)
    throttle: bool = True
    throttle_latency_seconds: PositiveFloat = 30
    throttle_error_rate: float = Field(0.25, ge=0, le=1)
    parse_mode: ParseMode = ParseMode.LENIENT
    prompts_folder: Path | None = None

    @field_validator("base_url")
    @classmethod
    def _address(cls, given: str | None) -> str | None:
        address = (given or "").strip().rstrip("/").removesuffix("/chat/completions")
        if not address:
            return None
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("must be a web address, such as http://localhost:11434/v1")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError("must hold no password and no ?query, since it is shown; give the key as api_key")
        return address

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
        host = urlsplit(self.base_url or "").hostname or ""
        try:
            return ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"
