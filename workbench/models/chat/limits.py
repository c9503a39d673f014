"""How much may be asked of the endpoint: tokens for one verb, and requests at one time."""

import re
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from string import punctuation

from workbench.models.chat.counters import BUDGET_EXHAUSTED, THROTTLED
from workbench.models.chat.messages import BudgetSpentError, ChatError, Usage
from workbench.settings.chat import ChatSettings

# Legal English has about four characters a token, and figures and other languages fewer.
CHARACTERS_PER_TOKEN = 3
# After so many requests in a row have failed, a memo's other claims need not each wait to fail too.
FAILURES_TO_GIVE_UP = 3
# The requests over which the error rate is taken.
RECENT_REQUESTS = 8
# No server's context is smaller. A lower count is of something else, such as the part that was not in its cache.
SMALLEST_CONTEXT = 1000
# Ollama's default contexts, and the usual settings, are multiples of this.
OLLAMA_CONTEXT_STEP = 2048
# Tokenizers split text at least this finely: a word with one mark before it, up to three digits, or a run of marks.
_MARKS = re.escape(punctuation)
_AT_LEAST_A_TOKEN = re.compile(rf"[{_MARKS}]?[^\s\d{_MARKS}]+|\d{{1,3}}|[{_MARKS}]+")


def estimate_tokens(text: str) -> int:
    return -(-len(text) // CHARACTERS_PER_TOKEN)


def was_cut(prompt: str, tokens_read: int, *, by_ollama: bool) -> bool:
    """Whether the server read fewer tokens than the prompt has. Ollama cuts a long one, and does not say so."""
    if by_ollama and tokens_read % OLLAMA_CONTEXT_STEP == 0:
        return True  # Some releases cut it to exactly the context, which may lose too little for the count below.
    return SMALLEST_CONTEXT <= tokens_read < len(_AT_LEAST_A_TOKEN.findall(prompt))


def _busy() -> ChatError:
    return ChatError("The LLM is still busy with earlier requests. Try again later.")


class Budget:
    """The tokens and the patience of one verb. With no limit, it only counts."""

    def __init__(self, limit: int | None, wait_seconds: float, reserve_ratio: float = 0) -> None:
        self.used = Usage()
        self._reserve_ratio = reserve_ratio
        self._limit = limit
        self._wait_seconds = wait_seconds
        self._held = 0
        self._failures: list[str] = []
        self._changed = threading.Condition()

    @contextmanager
    def holding(self, tokens: int) -> Iterator[None]:
        """Set aside the most that a request can cost, so that requests side by side cannot overspend together."""
        with self._changed:
            if (limit := self._limit) is not None:
                # Within the reserve, requests go one at a time.
                shared = limit * (1 - self._reserve_ratio)
                if self._held and shared < self.used.total + self._held + tokens <= limit:
                    THROTTLED.labels(reason="budget").inc()
                if not self._changed.wait_for(
                    lambda: not self._held or self.used.total + self._held + tokens <= shared, self._wait_seconds
                ):
                    raise _busy()
                if len(self._failures) >= FAILURES_TO_GIVE_UP:
                    raise ChatError(self._failures[-1])
                if self.used.total + tokens > limit:
                    BUDGET_EXHAUSTED.inc()
                    raise BudgetSpentError(
                        f"The budget of {limit:,} tokens does not cover this request to the LLM. "
                        "Check less at once, or raise WORKBENCH_CHAT_BUDGET_TOKENS."
                    )
            self._held += tokens
        try:
            yield
        finally:
            with self._changed:
                self._held -= tokens
                self._changed.notify_all()

    def spend(self, usage: Usage) -> None:
        with self._changed:
            self.used += usage
            self._failures.clear()

    def note_failure(self, error: ChatError) -> None:
        with self._changed:
            self._failures = [*self._failures[-FAILURES_TO_GIVE_UP:], str(error)]


class Throttle:
    """Bounds the requests in flight: half as many when the endpoint is slow or failing, one more when it is well."""

    def __init__(self, settings: ChatSettings, wait_seconds: float) -> None:
        self.limit = settings.concurrency
        self._settings = settings
        self._wait_seconds = wait_seconds
        self._running = 0
        self._failed: deque[bool] = deque(maxlen=RECENT_REQUESTS)
        self._changed = threading.Condition()

    @contextmanager
    def slot(self) -> Iterator[None]:
        with self._changed:
            if not self._changed.wait_for(lambda: self._running < self.limit, self._wait_seconds):
                raise _busy()
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def observe(self, seconds: float, *, failed: bool) -> None:
        if not self._settings.throttle:
            return
        with self._changed:
            self._failed.append(failed)
            failing = sum(self._failed) / len(self._failed) > self._settings.throttle_error_rate
            if (failed and failing) or seconds > self._settings.throttle_latency_seconds:
                self.limit = max(1, self.limit // 2)
                THROTTLED.labels(reason="errors" if failed else "latency").inc()
            elif not failed and not failing:
                self.limit = min(self._settings.concurrency, self.limit + 1)
                self._changed.notify_all()
