"""The wire: one request to `/chat/completions`, with retries, read as a series of chunks."""

import json
import logging
import ssl
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

import httpx
import stamina
from pydantic import BaseModel, ValidationError, field_validator

from workbench.errors import WorkbenchError
from workbench.models.chat.limits import Throttle
from workbench.models.chat.messages import ChatError
from workbench.models.chat.refusals import RejectedError, TransientError, quotable, refusal, reported_fault
from workbench.network import CALL_FAULTS, client_for
from workbench.settings.chat import ChatSettings

CONNECT_SECONDS = 10
LONGEST_BACKOFF_SECONDS = 30
# The time-out counts silence. A reply that trickles on is ended after this many time-outs in all.
TIMEOUTS_PER_REPLY = 5
# A streamed token takes some 250 bytes, so this is past any model's longest reply.
LARGEST_REPLY_BYTES = 32 * 1024**2
# Fields that some endpoints refuse by name, and what takes their place.
OPTIONAL_FIELDS = {"max_tokens": "max_completion_tokens", "temperature": None, "stream_options": None}

# Without a handler, each retry would print a bare event name on a command's standard error.
logging.getLogger("stamina").addHandler(logging.NullHandler())


class _Words(BaseModel):
    content: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None

    @field_validator("content", mode="before")
    @classmethod
    def _text_parts(cls, given: object) -> object:
        """Mistral's reasoning models send a list, with their thinking as a part of another type."""
        if not isinstance(given, list):
            return given
        return "".join(str(part.get("text")) for part in given if isinstance(part, dict) and part.get("type") == "text")


class _Choice(BaseModel):
    message: _Words | None = None
    delta: _Words | None = None
    finish_reason: str | None = None


class _Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    completion_tokens_details: dict[str, Any] | None = None


class Chunk(BaseModel):
    """A whole reply, or one event of a streamed one."""

    choices: list[_Choice] = []
    usage: _Tokens | None = None
    model: str | None = None
    system_fingerprint: Any = None
    error: Any = None
    object: Any = None
    done: bool = False
    """Set here when the reply is known to be complete, since not every endpoint gives a finish reason."""

    @property
    def text(self) -> str:
        return self._words.content or ""

    @property
    def shows_thinking(self) -> bool:
        """Whether it has reasoning apart from its text, or counts tokens for it."""
        counts = (self.usage and self.usage.completion_tokens_details) or {}
        return bool(self._words.reasoning or self._words.reasoning_content or counts.get("reasoning_tokens"))

    @property
    def _words(self) -> _Words:
        return (self.choices and (self.choices[0].message or self.choices[0].delta)) or _Words()

    @property
    def finish_reason(self) -> str | None:
        return self.choices[0].finish_reason if self.choices else None


class Endpoint:
    def __init__(self, settings: ChatSettings, throttle: Throttle) -> None:
        self._settings = settings
        self._throttle = throttle
        self._key = settings.api_key.get_secret_value() if settings.api_key else ""
        self._refused: frozenset[str] = frozenset()
        self._http: httpx.Client | None = None
        self._opening = threading.Lock()

    def close(self) -> None:
        if self._http:
            self._http.close()

    def _client(self) -> httpx.Client:
        """Made at the first request, so that a bad proxy setting stops nothing that asks the LLM nothing."""
        seconds = self._settings.timeout_seconds
        with self._opening:
            try:
                self._http = self._http or client_for(
                    self._settings.base_url or "",
                    headers=_key_headers(self._settings.base_url or "", self._key) if self._key else {},
                    timeout=httpx.Timeout(seconds, connect=min(CONNECT_SECONDS, seconds)),
                    follow_redirects=False,
                )
            except WorkbenchError as error:
                raise ChatError(f"The LLM was not called. {error}") from None
            return self._http

    def chunks(self, request: dict[str, Any], attempts: int) -> Generator[Chunk, None, None]:
        """Retries until the first chunk has come. After that a retry would repeat words that were handed on."""
        backoff = self._settings.backoff_seconds
        for attempt in stamina.retry_context(
            on=_pause,
            attempts=attempts,
            timeout=None,
            wait_initial=backoff,
            wait_jitter=backoff,
            wait_max=LONGEST_BACKOFF_SECONDS,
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
            except TransientError:
                self._throttle.observe(time.monotonic() - began, failed=True)
                raise
            self._throttle.observe(time.monotonic() - began, failed=False)
            with closing(chunks):
                yield first
                yield from chunks

    def _post(self, body: dict[str, Any]) -> Generator[Chunk, None, None]:
        address = self._settings.base_url or ""
        path, mark, query = address.partition("?")
        try:
            # Escaped to ASCII, since a document's text may hold half a surrogate pair.
            with self._client().stream(
                "POST",
                f"{path}/chat/completions{mark}{query}",
                content=json.dumps(body),
                headers={"Content-Type": "application/json"},
            ) as response:
                data = self._bounded(response)
                if not response.is_success:
                    raise refusal(response, b"".join(data), address, self._key)
                if "event-stream" in response.headers.get("content-type", ""):
                    yield from self._events(data)
                else:
                    yield self._whole(b"".join(data))
        except httpx.TimeoutException:
            raise TransientError(
                f"The LLM at {address} did not answer in time. Try again, or raise WORKBENCH_CHAT_TIMEOUT_SECONDS."
            ) from None
        except CALL_FAULTS as error:
            failed = f"The connection to the LLM at {address} failed ({quotable(str(error), self._key)})."
            if _is_untrusted(error):
                raise ChatError(f"{failed} Add its issuer to the system's certificates, or to SSL_CERT_FILE.") from None
            raise TransientError(f"{failed} Check the address and any proxy, and that the server is running.") from None

    def _bounded(self, response: httpx.Response) -> Iterator[bytes]:
        deadline = time.monotonic() + TIMEOUTS_PER_REPLY * self._settings.timeout_seconds
        size = 0
        for data in response.iter_bytes():
            size += len(data)
            if size > LARGEST_REPLY_BYTES or time.monotonic() > deadline:
                raise ChatError("The LLM's reply did not come to an end. Try again, or connect another model.")
            yield data

    def _events(self, data: Iterator[bytes]) -> Iterator[Chunk]:
        event = b""
        for line in map(bytes.strip, _lines(data)):
            field, _, value = line.partition(b":")
            event = value.strip() if field == b"event" else event if line else b""
            # llama.cpp has a field for errors, some gateways an event, and others write one as a bare line.
            if field == b"error" or (field, event) == (b"data", b"error") or line.startswith(b"{"):
                raise reported_fault(line if line.startswith(b"{") else value, self._key)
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
        if chunk.error or chunk.object == "error":
            raise reported_fault(data, self._key)
        return chunk

    def _not_a_chat_reply(self) -> ChatError:
        return ChatError(
            f"What {self._settings.base_url} sent is not a chat reply. Check the address: it usually ends in /v1."
        )


def _key_headers(address: str, key: str) -> dict[str, str]:
    """Azure takes a key in its own header. Its newer form of address looks like other services', so that gets both."""
    azure, bearer = {"api-key": key}, {"Authorization": f"Bearer {key}"}
    return azure if "?api-version=" in address else azure | bearer if "/openai/" in address else bearer


def _is_untrusted(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def _pause(error: BaseException) -> bool | float:
    return isinstance(error, TransientError) and (error.retry_after or True)


def _lines(data: Iterator[bytes]) -> Iterator[bytes]:
    """Unlike httpx's `iter_lines`, this does not break at U+2028, which may stand inside a JSON string."""
    rest = b""
    for piece in data:
        *lines, rest = (rest + piece).split(b"\n")
        yield from lines
    yield rest
