"""A chat window as the LLM. The reviewer carries the prompts there, and the replies back."""

import json
from collections.abc import Generator, Mapping
from itertools import takewhile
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
# A longer line is given once in a prompt, and after that only its mark and its first words.
LONGEST_REPEATED = 120
RECALLED_BY = 40

_OPENING = """\
Below are separate tasks, each between a line "=== Task ID ===" and a line "=== End of task ID ===". Do each on its \
own. Reply with one JSON object in a code block, and nothing else:

{"replies": {"ID": your reply to that task, ...}}

A reply is the JSON object that its task asks for, or a JSON string where it asks for text. A long line is \
given once, after a mark such as {L1}. Where a later task has "{L1 again}", read that whole line in its place."""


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
        marks: dict[str, str] = {}
        first_id, first = next(iter(self.waiting.items()), ("", ""))
        for id_, request in self.waiting.items():
            shared = _shared_opening(first, request) if tasks else ""
            lines = [f"(It begins as task {first_id} does, up to “{shared[-RECALLED_BY:]}”.)"] if shared else []
            lines += [_said_once(line, marks) for line in request[len(shared) :].split("\n")]
            task = "\n".join([f"=== Task {id_} ===", *lines, f"=== End of task {id_} ==="])
            if tasks and sum(map(len, tasks)) + len(task) > LONGEST_PROMPT:
                break
            tasks.append(task)
        return "\n\n".join([_OPENING, *tasks]), len(tasks)

    def _exchange(self, request: dict[str, Any]) -> Generator[str, None, Reply]:
        asked = "\n\n".join(message["content"] for message in request["messages"])
        if (text := self._replies.get(id_ := f"T{digest(asked)[:10]}")) is None:
            self.waiting[id_] = asked
            raise RequestError("No reply was pasted for them yet: the next copied prompt asks about them.")
        self.answered[id_] = text
        yield text
        return Reply(text=text, finish=Finish.STOP, usage=Usage(), model=PASTED)


def _shared_opening(one: str, other: str) -> str:
    pairs = zip(one.split("\n\n"), other.split("\n\n"), strict=False)
    return "\n\n".join(paragraph for paragraph, _ in takewhile(lambda two: two[0] == two[1], pairs))


def _said_once(line: str, marks: dict[str, str]) -> str:
    if len(line) <= LONGEST_REPEATED:
        return line
    if line in marks:
        return f"{{{marks[line]} again}} {line[:RECALLED_BY]}…"
    marks[line] = f"L{len(marks) + 1}"
    return f"{{{marks[line]}}} {line}"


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
