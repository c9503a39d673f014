"""What is sent to a chat model, what comes back, and how that can fail."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import Generic, TypeVar

from pydantic import BaseModel

from workbench.documents import Record
from workbench.errors import ModelUnavailableError

Shape = TypeVar("Shape", bound=BaseModel)


class ChatError(ModelUnavailableError):
    """The chat endpoint gave no usable answer. The message never holds the key."""


def failures(replies: Iterable[object]) -> Counter[str]:
    """How often each error stands among the replies that `ChatClient.map` gave."""
    return Counter(str(reply) for reply in replies if isinstance(reply, ChatError))


class BudgetSpentError(ChatError):
    """The request was not sent, because it could pass the verb's token budget."""


class RequestError(ChatError):
    """The endpoint is well, and this one request is at fault: it was refused, filtered or too long."""


class UnusableReplyError(ChatError):
    """The model answered, but not in the shape that was asked for."""


class Role(StrEnum):
    SYSTEM = "system"
    USER = "user"
    ASSISTANT = "assistant"


class Message(Record):
    role: Role
    content: str


class Finish(StrEnum):
    STOP = "stop"
    LENGTH = "length"
    OTHER = "other"


class Usage(Record):
    input_tokens: int = 0
    output_tokens: int = 0
    estimated: bool = False
    """True when the endpoint reported none, and the tokens were reckoned from the characters."""

    @property
    def total(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            estimated=self.estimated or other.estimated,
        )


class Reply(Record):
    text: str
    finish: Finish
    usage: Usage
    model: str
    """As the endpoint names it."""

    @property
    def truncated(self) -> bool:
        return self.finish is Finish.LENGTH


class ResponseFormat(StrEnum):
    """In the order in which they are tried."""

    JSON_SCHEMA = "json_schema"
    JSON_OBJECT = "json_object"
    PLAIN = "plain"


class Structured(Record, Generic[Shape]):
    value: Shape
    reply: Reply
    format: ResponseFormat


class ConnectionTest(Record):
    ok: bool
    message: str
    """What happened and, on failure, the remedy."""
    seconds: float
