"""The chat client: plain, streamed and structured replies within a budget."""

import copy
import json
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from pydantic import BaseModel

from workbench.models.chat.counters import FORMAT_SELECTED, count_fallback
from workbench.models.chat.endpoint import Chunk, Endpoint
from workbench.models.chat.limits import Budget, Throttle, estimate_tokens, was_cut
from workbench.models.chat.messages import (
    ChatError,
    ConnectionTest,
    Finish,
    Message,
    Reply,
    RequestError,
    ResponseFormat,
    Role,
    Shape,
    Structured,
    Usage,
)
from workbench.models.chat.parsing import parse
from workbench.models.chat.prompts import DATA_RULE, SHAPE_RULE, Prompt
from workbench.models.chat.refusals import RejectedError
from workbench.models.chat.thinking import ThinkingFilter
from workbench.progress import Progress, silent
from workbench.settings.chat import ChatSettings

Item = TypeVar("Item")
Result = TypeVar("Result")

# Local servers take a word such as "none" as their key, and a reply may use that word.
SHORTEST_REAL_KEY = 12
_FINISHES = {"stop": Finish.STOP, "length": Finish.LENGTH, "model_length": Finish.LENGTH}
# How vLLM, OpenRouter and DeepSeek end a reply that they gave up on.
_ABANDONED = ("abort", "error", "insufficient_system_resource")
SHORT_QUESTION = "Give the word OK."
SHORT_QUESTION_TOKENS = 2000


class ChatStream:
    """Iterate for the text as it comes; `reply` then has the whole. Close it when stopping early."""

    def __init__(self, pieces: Generator[str, None, Reply]) -> None:
        self._pieces = pieces
        self._reply: Reply | None = None

    def __iter__(self) -> Iterator[str]:
        self._reply = (yield from self._pieces) or self._reply

    @property
    def reply(self) -> Reply:
        """Reads whatever has not been read yet."""
        for _ in self:
            pass
        if self._reply is None:
            raise ChatError("The LLM's reply was stopped before its end. Ask again.")
        return self._reply

    def close(self) -> None:
        self._pieces.close()


@dataclass
class _EndpointQuirks:
    """Shared by a client and its copies, so that a refused format is tried only once."""

    format: ResponseFormat = ResponseFormat.JSON_SCHEMA
    thinking: set[str] = field(default_factory=set)
    """The models that think before they answer."""
    opened_in_prompt: set[str] = field(default_factory=set)
    """Those of them whose thinking has no opening tag."""
    finished_once: set[str] = field(default_factory=set)
    """The models that have ended a reply, and so would have closed any thinking."""


class _ConnectionTestReply(BaseModel):
    word: str


class ChatClient:
    """Safe to share between threads. Every failure of the endpoint is a `ChatError` with its remedy."""

    def __init__(self, settings: ChatSettings) -> None:
        self.settings = settings
        # Throttled to one at a time, a request may stand behind all the others.
        self._wait_seconds = settings.timeout_seconds * settings.attempts * settings.concurrency
        throttle = Throttle(settings, self._wait_seconds)
        self._endpoint = Endpoint(settings, throttle) if settings.base_url else None
        self._budget = Budget(None, self._wait_seconds)
        self._learned = _EndpointQuirks()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        if self._endpoint:
            self._endpoint.close()

    @property
    def configured(self) -> bool:
        return self._endpoint is not None

    @property
    def name(self) -> str:
        """For a result's list of models."""
        return self.settings.model or "the connected LLM"

    @property
    def usage(self) -> Usage:
        """All that was spent since this client, or this budget, was made."""
        return self._budget.used

    def with_budget(self) -> Self:
        """A client for one call of a verb: a new token budget, on the same connections and throttle."""
        client = copy.copy(self)
        reserve = self.settings.throttle_budget_ratio if self.settings.throttle else 0
        client._budget = Budget(self.settings.budget_tokens, self._wait_seconds, reserve)
        return client

    def using(self, **changes: object) -> Self:
        """The same client with another `model` or `temperature`. None changes nothing."""
        client = copy.copy(self)
        client.settings = self.settings.model_copy(update={n: v for n, v in changes.items() if v is not None})
        return client

    def messages(self, prompt: Prompt, system: Prompt | None = None, /, **values: object) -> list[Message]:
        """The prompts or their overrides, filled in. Pass whatever others wrote through `as_data` first."""
        folder = self.settings.prompts_folder
        rules = [system.render(folder, **values), DATA_RULE] if system else [DATA_RULE]
        return [
            Message(role=Role.SYSTEM, content="\n\n".join(rules)),
            Message(role=Role.USER, content=prompt.render(folder, **values)),
        ]

    def complete(
        self, messages: Sequence[Message], *, max_tokens: int | None = None, temperature: float | None = None
    ) -> Reply:
        return self._ask(messages, max_tokens, temperature).reply

    def stream(
        self, messages: Sequence[Message], *, max_tokens: int | None = None, temperature: float | None = None
    ) -> ChatStream:
        """Nothing is sent until it is read. A stream that breaks off raises; it never passes for a whole reply."""
        return self._ask(messages, max_tokens, temperature, stream=True, stream_options={"include_usage": True})

    def structured(
        self, messages: Sequence[Message], shape: type[Shape], *, max_tokens: int | None = None
    ) -> Structured[Shape]:
        """The reply as a `shape`, asked for in the strictest format that the endpoint takes."""
        schema = shape.model_json_schema()
        # Some endpoints ignore the format without a word, so the prompt states it too.
        *earlier, last = messages
        asked = [*earlier, Message(role=last.role, content=f"{last.content}\n\n{SHAPE_RULE}\n{json.dumps(schema)}")]
        formats = list(ResponseFormat)
        format_ = self._learned.format
        while True:
            try:
                reply = self._ask(asked, max_tokens, None, **_format_field(format_, schema)).reply
                break
            except RejectedError:
                if format_ is ResponseFormat.PLAIN:
                    raise
                format_ = formats[formats.index(format_) + 1]
                count_fallback("response_format", format_)
        self._learned.format = format_
        FORMAT_SELECTED.labels(format=format_).inc()
        return Structured(value=parse(reply, shape, self.settings.parse_mode), reply=reply, format=format_)

    def map(
        self,
        work: Callable[[Item], Result],
        items: Sequence[Item],
        *,
        progress: Progress = silent,
        stage: str = "Asking the LLM",
    ) -> list[Result | ChatError]:
        """Run `work` on the items side by side. Results keep their order, and a `ChatError` takes its item's place."""

        def attempt(item: Item) -> Result | ChatError:
            try:
                return work(item)
            except ChatError as error:
                return error

        pool = ThreadPoolExecutor(self.settings.concurrency, thread_name_prefix="chat")
        try:
            futures = [pool.submit(attempt, item) for item in items]
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                progress(stage, done, len(items))
            return [future.result() for future in futures]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def test_connection(self) -> ConnectionTest:
        """Sends one fixed sentence, and asks for a structured reply as the checks do. Never raises."""
        began = time.monotonic()
        greeting = [Message(role=Role.USER, content=SHORT_QUESTION)]
        try:
            reply = self.with_budget().using(attempts=1).structured(greeting, _ConnectionTestReply).reply
            ok, message = True, f"It works. {reply.model or 'The model'} answered in the form that was asked for."
        except ChatError as error:
            ok, message = False, str(error)
        return ConnectionTest(ok=ok, message=message, seconds=time.monotonic() - began)

    def _ask(
        self,
        messages: Sequence[Message],
        max_tokens: int | None,
        temperature: float | None,
        **fields: Any,
    ) -> ChatStream:
        request = {
            **({"model": self.settings.model} if self.settings.model else {}),
            "messages": [message.model_dump(mode="json") for message in messages],
            "max_tokens": max_tokens or self.settings.max_tokens,
            "temperature": self.settings.temperature if temperature is None else temperature,
            **fields,
        }
        return ChatStream(self._pieces(request))

    def _pieces(self, request: dict[str, Any]) -> Generator[str, None, Reply]:
        """`max_tokens` is meant for the answer. A model that is found to think gets room for that on top."""
        model, room = self.settings.model, self.settings.reasoning_tokens
        roomy = request | {"max_tokens": request["max_tokens"] + room}
        if request.get("stream") and not self._has_finished_once(request):
            # Nothing tells its thinking from its answer before the end, so the reply comes in one piece.
            whole = {name: value for name, value in request.items() if not name.startswith("stream")}
            reply = ChatStream(self._pieces(whole)).reply
            yield reply.text
            return reply
        known = model in self._learned.thinking
        reply = yield from self._exchange(roomy if known else request)
        if room and not known and reply.truncated:
            passed_on = bool(reply.text and request.get("stream"))
            if not passed_on if model in self._learned.thinking else self._thinks_without_a_tag(request):
                reply = yield from self._exchange(roomy)
        if reply.truncated and not reply.text.strip():
            raise RequestError(
                "The LLM spent all its tokens on thinking, and gave no answer. Raise WORKBENCH_CHAT_REASONING_TOKENS."
            )
        return reply

    def _thinks_without_a_tag(self, request: dict[str, Any]) -> bool:
        return self._has_finished_once(request) and self.settings.model in self._learned.opened_in_prompt

    def _has_finished_once(self, request: dict[str, Any]) -> bool:
        """Thinking looks like an answer until its closing tag, so ask something short to learn if there is any."""
        if self.settings.model not in self._learned.finished_once:
            short: dict[str, Any] = {name: request[name] for name in ("model", "temperature") if name in request}
            short |= {"messages": [{"role": "user", "content": SHORT_QUESTION}], "max_tokens": SHORT_QUESTION_TOKENS}
            with suppress(ChatError):
                list(self.with_budget().using(attempts=1)._exchange(short))
        return self.settings.model in self._learned.finished_once

    def _exchange(self, request: dict[str, Any]) -> Generator[str, None, Reply]:
        if self._endpoint is None:
            raise ChatError("No LLM is connected. Connect one on the Settings page, or set WORKBENCH_CHAT_BASE_URL.")
        prompt = "\n".join(message["content"] for message in request["messages"])
        model, learned = self.settings.model, self._learned
        thinking = ThinkingFilter(opened_in_prompt=model in learned.opened_in_prompt)
        chunks: list[Chunk] = []
        with self._budget.holding(estimate_tokens(prompt) + request["max_tokens"]):
            try:
                with closing(self._endpoint.chunks(request, self.settings.attempts)) as coming:
                    for chunk in coming:
                        chunks.append(chunk)
                        if piece := thinking.take(chunk.text):
                            yield self._without_key(piece)
            except ChatError as error:
                if not isinstance(error, RequestError):
                    self._budget.note_failure(error)
                raise
            finally:
                usage = _usage(chunks, prompt)
                if chunks:
                    self._budget.spend(usage)
        finish = _finish(chunks)
        by_ollama = any(chunk.system_fingerprint == "fp_ollama" for chunk in chunks)
        if not usage.estimated and was_cut(prompt, usage.input_tokens, by_ollama=by_ollama):
            raise RequestError(
                f"The LLM's server read only {usage.input_tokens:,} tokens of a longer prompt. Raise its context to "
                "16,384 tokens or more; for Ollama, set OLLAMA_CONTEXT_LENGTH."
            )
        finished = finish is not Finish.LENGTH
        text = thinking.answer(finished=finished)
        if thinking.thought or any(chunk.shows_thinking for chunk in chunks) or not (finished or text.strip()):
            learned.thinking.add(model)
        if finished:
            learned.finished_once.add(model)
        if thinking.opened_in_prompt:
            learned.opened_in_prompt.add(model)
        if rest := thinking.rest(finished=finished):
            yield self._without_key(rest)
        named = next((chunk.model for chunk in reversed(chunks) if chunk.model), model)
        return Reply(text=self._without_key(text), finish=finish, usage=usage, model=self._without_key(named))

    def _without_key(self, text: str) -> str:
        key = self.settings.api_key.get_secret_value() if self.settings.api_key else ""
        return text.replace(key, "[key]") if len(key) >= SHORTEST_REAL_KEY else text


def _usage(chunks: Sequence[Chunk], prompt: str) -> Usage:
    for chunk in reversed(chunks):
        if chunk.usage and chunk.usage.prompt_tokens:
            return Usage(input_tokens=chunk.usage.prompt_tokens, output_tokens=chunk.usage.completion_tokens or 0)
    written = estimate_tokens("".join(chunk.text for chunk in chunks))
    return Usage(input_tokens=estimate_tokens(prompt), output_tokens=written, estimated=True)


def _finish(chunks: Sequence[Chunk]) -> Finish:
    """Raises unless the model itself, or its limit of tokens, ended the reply."""
    reason = next((chunk.finish_reason for chunk in reversed(chunks) if chunk.finish_reason), None)
    if reason == "content_filter":
        raise RequestError(
            "The LLM's content filter stopped its reply. If the text is harmless, ask its administrator to adjust it."
        )
    if reason in _ABANDONED:
        raise ChatError(f"The LLM's server gave up on the reply ({reason}). Try again.")
    if not reason and not any(chunk.done for chunk in chunks):
        raise ChatError("The LLM's reply broke off before its end. Try again.")
    return _FINISHES.get(reason or "", Finish.OTHER)


def _format_field(format_: ResponseFormat, schema: dict[str, Any]) -> dict[str, Any]:
    if format_ is ResponseFormat.JSON_SCHEMA:
        return {"response_format": {"type": format_, "json_schema": {"name": "reply", "schema": schema}}}
    return {"response_format": {"type": format_}} if format_ is ResponseFormat.JSON_OBJECT else {}
