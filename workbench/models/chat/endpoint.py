"""The wire: one request to `/chat/completions`, with retries, read as a series of chunks."""

import json
import logging
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

import httpx
import stamina
from pydantic import BaseModel, ValidationError

from workbench.models.chat.limits import Throttle
from workbench.models.chat.messages import ChatError
from workbench.settings.chat import ChatSettings

CONNECT_SECONDS = 10
# Whatever Retry-After says: a reviewer is waiting.
LONGEST_PAUSE_SECONDS = 30
# The time-out counts silence. A reply that trickles on is ended after this many time-outs in all.
TIMEOUTS_PER_REPLY = 5
# A streamed token takes some 250 bytes, so this is past any model's longest reply.
LARGEST_REPLY_BYTES = 32 * 1024**2
LONGEST_QUOTED_ERROR = 300
# Fields that some endpoints refuse by name, and what takes their place.
OPTIONAL_FIELDS = {"max_tokens": "max_completion_tokens", "temperature": None, "stream_options": None}

# Without a handler, each retry would print a bare event name on a command's standard error.
logging.getLogger("stamina").addHandler(logging.NullHandler())


class RejectedError(ChatError):
    """The endpoint is well, and refuses this request as it is worded."""


class _PassingError(ChatError):
    """A fault that may be gone at the next try."""

    retry_after: float | None = None


class _Words(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Words | None = None
    delta: _Words | None = None
    finish_reason: str | None = None


class _Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Chunk(BaseModel):
    """A whole reply, or one event of a streamed one."""

    choices: list[_Choice] = []
    usage: _Tokens | None = None
    model: str | None = None
    error: Any = None
    done: bool = False
    """Set here when the reply is known to be complete, since not every endpoint gives a finish reason."""

    @property
    def text(self) -> str:
        words = (self.choices[0].message or self.choices[0].delta) if self.choices else None
        return (words.content or "") if words else ""

    @property
    def finish_reason(self) -> str | None:
        return self.choices[0].finish_reason if self.choices else None


class Endpoint:
    def __init__(self, settings: ChatSettings, throttle: Throttle) -> None:
        self._settings = settings
        self._throttle = throttle
        self._key = settings.api_key.get_secret_value() if settings.api_key else ""
        self._refused: frozenset[str] = frozenset()
        self._http = httpx.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=httpx.Timeout(settings.timeout_seconds, connect=min(CONNECT_SECONDS, settings.timeout_seconds)),
            follow_redirects=False,
            # A proxy from the environment would carry a local model's prompts off the machine.
            trust_env=not settings.on_this_machine,
        )

    def close(self) -> None:
        self._http.close()

    def chunks(self, request: dict[str, Any], attempts: int) -> Generator[Chunk, None, None]:
        """Retries until the first chunk has come. After that a retry would repeat words that were handed on."""
        backoff = self._settings.backoff_seconds
        for attempt in stamina.retry_context(
            on=_pause,
            attempts=attempts,
            timeout=None,
            wait_initial=backoff,
            wait_jitter=backoff,
            wait_max=LONGEST_PAUSE_SECONDS,
        ):
            with attempt:
                first, rest = self._begin(request)
        with closing(rest):
            yield first
            yield from rest

    def _begin(self, request: dict[str, Any]) -> tuple[Chunk, Generator[Chunk, None, None]]:
        """The first chunk and the rest. An optional field that the endpoint refuses is not sent again."""
        while True:
            refused = self._refused
            body = {
                name: value
                for field, value in request.items()
                if (name := OPTIONAL_FIELDS[field] if field in refused else field)
            }
            chunks = self._exchange(body)
            try:
                return next(chunks), chunks
            except RejectedError as error:
                named = {field for field, other in OPTIONAL_FIELDS.items() if (other or field) in str(error)}
                if not named & body.keys():
                    raise
                self._refused = refused | (named & body.keys())

    def _exchange(self, body: dict[str, Any]) -> Generator[Chunk, None, None]:
        with self._throttle.slot():
            began = time.monotonic()
            try:
                chunks = self._post(body)
                first = next(chunks, None)
                if first is None:
                    raise self._not_a_chat_reply()
            except _PassingError:
                self._throttle.observe(time.monotonic() - began, failed=True)
                raise
            self._throttle.observe(time.monotonic() - began, failed=False)
            with closing(chunks):
                yield first
                yield from chunks

    def _post(self, body: dict[str, Any]) -> Generator[Chunk, None, None]:
        address = self._settings.base_url
        try:
            # Escaped to ASCII, since a document's text may hold half a surrogate pair.
            with self._http.stream(
                "POST",
                f"{address}/chat/completions",
                content=json.dumps(body),
                headers={"Content-Type": "application/json"},
            ) as response:
                data = self._bounded(response)
                if not response.is_success:
                    raise self._refusal(response, b"".join(data))
                if "event-stream" in response.headers.get("content-type", ""):
                    yield from self._events(data)
                else:
                    yield self._whole(b"".join(data))
        except httpx.TimeoutException:
            raise _PassingError(
                f"The LLM at {address} did not answer in time. Try again, or raise WORKBENCH_CHAT_TIMEOUT_SECONDS."
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise _PassingError(
                f"The connection to the LLM at {address} failed ({self._quotable(str(error))}). "
                "Check the address, and that the server is running."
            ) from None

    def _bounded(self, response: httpx.Response) -> Iterator[bytes]:
        deadline = time.monotonic() + TIMEOUTS_PER_REPLY * self._settings.timeout_seconds
        size = 0
        for data in response.iter_bytes():
            size += len(data)
            if size > LARGEST_REPLY_BYTES or time.monotonic() > deadline:
                raise ChatError("The LLM's reply did not come to an end. Try again, or connect another model.")
            yield data

    def _events(self, data: Iterator[bytes]) -> Iterator[Chunk]:
        for line in _lines(data):
            field, _, value = line.strip().partition(b":")
            if field == b"data" and value.strip() == b"[DONE]":
                yield Chunk(done=True)
                return
            if field == b"data" and value:
                yield self._chunk(value)

    def _whole(self, data: bytes) -> Chunk:
        chunk = self._chunk(data)
        if not chunk.choices:
            raise self._not_a_chat_reply()
        return chunk.model_copy(update={"done": True})

    def _chunk(self, data: bytes) -> Chunk:
        try:
            chunk = Chunk.model_validate_json(data)
        except ValidationError:
            raise self._not_a_chat_reply() from None
        if chunk.error:
            raise _PassingError(f"The LLM reported a fault: {self._said(data)}. Try again later.")
        return chunk

    def _not_a_chat_reply(self) -> ChatError:
        return ChatError(
            f"What {self._settings.base_url} sent is not a chat reply. Check the address: it usually ends in /v1."
        )

    def _refusal(self, response: httpx.Response, data: bytes) -> ChatError:
        status = response.status_code
        answered = f"The LLM at {self._settings.base_url} answered {status}"
        if status < 400:
            return ChatError(f"{answered}, a redirect, which is never followed. Set the address that it should use.")
        if status in (401, 403):  # These replies tend to repeat part of the key, so they are not quoted.
            return ChatError(f"{answered}: it did not accept the key. Check the key, and its access to the model.")
        answered += f" ({said})" if (said := self._said(data)) else ""
        if status in (400, 413, 422, 501):
            return RejectedError(f"{answered}. Check the model's name, and that it takes a text of this length.")
        if status in (408, 429) or status >= 500:
            error = _PassingError(f"{answered}. It is busy or failing; try again later.")
            pause = response.headers.get("retry-after", "")
            error.retry_after = min(float(pause), LONGEST_PAUSE_SECONDS) if pause.isdecimal() else None
            return error
        return ChatError(f"{answered}. Check the model's name, and the address: it usually ends in /v1.")

    def _said(self, data: bytes) -> str:
        """The message in an error's body, under whichever of the usual names it stands."""
        try:
            said = json.loads(data)
        except ValueError:
            said = "" if data.lstrip().startswith(b"<") else data.decode(errors="replace")
        for name in ("error", "detail", "message"):
            said = said.get(name, said) if isinstance(said, dict) else said
        return self._quotable(str(said))

    def _quotable(self, text: str) -> str:
        text = text.replace(self._key, "[key]") if self._key else text
        return " ".join(text.split())[:LONGEST_QUOTED_ERROR].rstrip(".")


def _pause(error: BaseException) -> bool | float:
    return isinstance(error, _PassingError) and (error.retry_after or True)


def _lines(data: Iterator[bytes]) -> Iterator[bytes]:
    """Unlike httpx's `iter_lines`, this does not break at U+2028, which may stand inside a JSON string."""
    rest = b""
    for piece in data:
        *lines, rest = (rest + piece).split(b"\n")
        yield from lines
    yield rest
