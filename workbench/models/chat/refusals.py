"""Says what an endpoint's error means, and whether trying again could help."""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

from workbench.models.chat.messages import ChatError, RequestError

# Azure asks for up to a minute. Past this, a reviewer would rather be told.
LONGEST_PAUSE_SECONDS = 120
LONGEST_QUOTED_ERROR = 300
FILTERED_PROMPT = (
    "The LLM's content filter refused this text. If the text is harmless, ask its administrator to adjust the filter."
)
# As OpenAI and LiteLLM name it. A rate limit has the same status, and its message may speak of a quota too.
_QUOTA_CODES = re.compile(rb'"(?:insufficient_quota|budget_exceeded)"')
_FILTER_CODES = re.compile(rb'"code"\s*:\s*"(?:content_filter|content_policy_violation|ResponsibleAIPolicyViolation)"')


class RejectedError(RequestError):
    """The endpoint refuses this request as it is worded. It may take other fields."""


class TransientError(ChatError):
    """A fault that may be gone at the next try."""

    retry_after: float | None = None


def refusal(response: httpx.Response, data: bytes, address: str, key: str) -> ChatError:
    status = response.status_code
    answered = f"The LLM at {address} answered {status}"
    if status < 400:
        return ChatError(f"{answered}, a redirect, which is never followed. Set the address that it should use.")
    # Azure's gateway answers 403 when a quota is spent.
    if status == 402 or _QUOTA_CODES.search(data) or (status == 403 and b"quota" in data.lower()):
        return ChatError(f"{answered}: its quota or credit is used up. Ask its administrator for more.")
    if _FILTER_CODES.search(data):
        return RequestError(FILTERED_PROMPT)
    if status in (401, 403):  # These replies tend to repeat part of the key, so they are not quoted.
        return ChatError(
            f"{answered}: it did not accept the key. Check the key, its access to the model, and that this network "
            "may call it."
        )
    answered += f" ({said})" if (said := _said(data, key)) else ""
    if status in (400, 413, 422, 501):
        return RejectedError(f"{answered}. Check the model's name, and that it takes a text of this length.")
    if status in (408, 429) or status >= 500:
        pause = retry_after(response.headers, datetime.now(UTC))
        if pause and pause > LONGEST_PAUSE_SECONDS:
            return ChatError(f"{answered}. It asks for a wait of {math.ceil(pause / 60):,} minutes; try again then.")
        error = TransientError(f"{answered}. It is busy or failing; try again later.")
        error.retry_after = pause
        return error
    form = "in ?api-version=…" if "/openai/deployments/" in address else "in /v1"
    return ChatError(f"{answered}. Check the model's name, and the address: it usually ends {form}.")


def reported_fault(data: bytes, key: str) -> ChatError:
    """An error inside a reply whose status said that all was well."""
    if _QUOTA_CODES.search(data):
        return ChatError("The LLM's quota or credit is used up. Ask its administrator for more.")
    if _FILTER_CODES.search(data):
        return RequestError(FILTERED_PROMPT)
    return TransientError(f"The LLM reported a fault: {_said(data, key)}. Try again later.")


def retry_after(headers: Mapping[str, str], now: datetime) -> float | None:
    """The seconds to wait, from milliseconds, seconds or a date. A date is read on the server's clock."""
    for name, per_second in (("retry-after-ms", 1000), ("x-ms-retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(ValueError):
            if 0 <= (seconds := float(headers.get(name, "")) / per_second) < math.inf:
                return seconds
    if then := _moment(headers.get("retry-after", "")):
        return max(0, (then - (_moment(headers.get("date", "")) or now)).total_seconds())
    return None


def _moment(date: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(date)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _said(data: bytes, key: str) -> str:
    """The message in an error's body, under whichever of the usual names it stands."""
    try:
        said = json.loads(data)
    except (ValueError, RecursionError):
        said = "" if data.lstrip().startswith(b"<") else data.decode(errors="replace")
    for name in ("error", "detail", "message"):
        said = said.get(name, said) if isinstance(said, dict) else said
    return quotable(str(said), key)


def quotable(text: str, key: str) -> str:
    text = text.replace(key, "[key]") if key else text
    return " ".join(text.split())[:LONGEST_QUOTED_ERROR].rstrip(".")
