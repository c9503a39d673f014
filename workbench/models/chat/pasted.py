"""A chat window as the LLM. The reviewer carries the prompts there, and the replies back."""

import json
from collections.abc import Generator, Mapping
from typing import Any

from pydantic import BaseModel, JsonValue

from workbench.models.chat.client import ChatClient
from workbench.models.chat.messages import Finish, Reply, RequestError, UnusableReplyError, Usage
from workbench.models.chat.parsing import parse
from workbench.settings.chat import ChatSettings, ParseMode
from workbench.text.hashing import digest

# What a result records as the model's name.
PASTED = "a chat window (reply pasted by hand)"
# Chat windows refuse a message that is much longer.
LONGEST_PROMPT = 60_000
LONGEST_REPLY = 200_000

_OPENING = """\
Below are separate tasks, each between a line "=== Task ID ===" and a line "=== End of task ID ===". Do each on its \
own. Reply with one JSON object in a code block, and nothing else:

{"replies": {"ID": your reply to that task, ...}}

A reply is the JSON object that its task asks for, or a JSON string where it asks for text."""


class _Replies(BaseModel):
    replies: dict[str, JsonValue]


class PastedChat(ChatClient):
    """Answers from the replies that were pasted, and notes each request that has none yet."""

    def __init__(self, settings: ChatSettings, replies: Mapping[str, str]) -> None:
        super().__init__(settings.model_copy(update={"base_url": None, "model": PASTED, "concurrency": 1}))
        self._replies = replies
        self.waiting: dict[str, str] = {}
        self.answered: dict[str, str] = {}

    @property
    def configured(self) -> bool:
        return True

    def prompt(self) -> tuple[str, int]:
        """The waiting requests that fit into one message, and their number."""
        tasks: list[str] = []
        for id_, request in self.waiting.items():
            if tasks and sum(map(len, tasks)) + len(request) > LONGEST_PROMPT:
                break
            tasks.append(f"=== Task {id_} ===\n{request}\n=== End of task {id_} ===")
        return "\n\n".join([_OPENING, *tasks]), len(tasks)

    def _exchange(self, request: dict[str, Any]) -> Generator[str, None, Reply]:
        asked = "\n\n".join(message["content"] for message in request["messages"])
        if (text := self._replies.get(id_ := f"T{digest(asked)[:10]}")) is None:
            self.waiting[id_] = asked
            raise RequestError("No reply was pasted for them yet: the next copied prompt asks about them.")
        self.answered[id_] = text
        yield text
        return Reply(text=text, finish=Finish.STOP, usage=Usage(), model=PASTED)


def replies_in(pasted: str) -> dict[str, str]:
    """By the id of their task."""
    try:
        reply = Reply(text=pasted[:LONGEST_REPLY], finish=Finish.STOP, usage=Usage(), model=PASTED)
        found = parse(reply, _Replies, ParseMode.LENIENT).replies
    except UnusableReplyError as error:
        raise UnusableReplyError(
            "reply: this is not in the form that the prompt asks for. Paste the assistant's whole reply."
        ) from error
    return {id_.strip(): each if isinstance(each, str) else json.dumps(each) for id_, each in found.items()}
