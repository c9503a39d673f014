"""Serving agents and a team."""

import re
from typing import Self

from pydantic import ConfigDict, PositiveFloat, PositiveInt, SecretStr, model_validator

from workbench.documents import Record

SHORTEST_COOKIE_SECRET = 32
_ANY_ENTRA_TENANT = re.compile(r"//login\.(microsoft|windows)[^/]*/(common|organizations|consumers)/", re.IGNORECASE)


class ServerSettings(Record):
    url: str = "http://localhost:8501"
    """Where people reach the app. Review links and the login's return address start with it."""
    without_login: bool = False
    """Where there is no login, ask for no token either."""
    max_body_bytes: PositiveInt = 2 * 1024**2
    """For JSON. A file may be as large as the reading settings allow."""
    requests_per_minute: PositiveInt = 600
    """For each key, in each server process."""
    takes_jobs: bool = True
    """Off, this process only queues jobs, and `workbench worker` runs them."""
    worker_silence_seconds: PositiveFloat = 20
    """After this long without a sign of life from a process, another takes over its jobs."""


class LoginSettings(Record):
    """OpenID Connect. Without `metadata_url` there is no login."""

    model_config = ConfigDict(hide_input_in_errors=True)

    metadata_url: str | None = None
    client_id: str = ""
    client_secret: SecretStr = SecretStr("")
    cookie_secret: SecretStr = SecretStr("")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        given = self.client_id and self.client_secret and len(self.cookie_secret) >= SHORTEST_COOKIE_SECRET
        if bool(given) != bool(self.metadata_url) or (self.client_id and not given):
            raise ValueError(
                "a login needs METADATA_URL, CLIENT_ID, CLIENT_SECRET and a COOKIE_SECRET of "
                f"{SHORTEST_COOKIE_SECRET} characters or more"
            )
        if _ANY_ENTRA_TENANT.search(self.metadata_url or ""):
            raise ValueError("METADATA_URL must name your own Entra tenant, since another could claim any address")
        return self
