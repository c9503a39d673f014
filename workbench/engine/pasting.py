"""Checks a result again with a chat window as the LLM: one prompt to copy, and its reply to paste."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from workbench.documents import Record
from workbench.engine import Workbench
from workbench.engine.runs import Runs
from workbench.errors import WorkbenchError
from workbench.library.results import Body, Result, Results
from workbench.models.chat.pasted import PastedChat, replies_in
from workbench.progress import Progress, silent


class CopiedPrompt(Record):
    text: str
    tasks: int
    left: int
    """How many more are open, and did not fit into this message."""


class _Unkept(Results):
    def keep(self, case: object, kind: object, body: Body, **_: Any) -> Body:
        return body


def prompt_for(workbench: Workbench, result_id: str, progress: Progress = silent) -> CopiedPrompt:
    """What a connected LLM would be asked about the result, less what was answered before. Nothing is kept."""
    result = workbench.results.get(result_id)
    chat = _rehearsed(workbench, result, _earlier(workbench, result), progress)
    text, tasks = chat.prompt()
    return CopiedPrompt(text=text, tasks=tasks, left=len(chat.waiting) - tasks)


def with_reply(workbench: Workbench, result_id: str, reply: str, progress: Progress = silent) -> str:
    """The id of the result's next revision, which takes the reply into account."""
    result, pasted = workbench.results.get(result_id), replies_in(reply)
    workbench.results.refuse_earlier(result)
    case, replies = workbench.cases.get(result.case), _earlier(workbench, result) | pasted
    answered = _rehearsed(workbench, result, replies, progress).answered
    if not pasted or (unknown := sorted(pasted.keys() - answered)):
        named = (
            f"answers {', '.join(id_[:20] for id_ in unknown[:3])}, which this prompt lacks" if pasted else "is empty"
        )
        raise WorkbenchError(f"reply: it {named}. Copy the prompt again, and paste the reply to that.")
    made = _with_chat(workbench.runs, PastedChat(workbench.settings.chat, replies)).again(
        case, result, result, progress
    )
    workbench.cases.keep_draft(case, _key(result), json.dumps({id_: replies[id_] for id_ in answered}))
    return made


def _rehearsed(workbench: Workbench, result: Result, replies: dict[str, str], progress: Progress) -> PastedChat:
    chat = PastedChat(workbench.settings.chat, replies)
    runs = replace(_with_chat(workbench.runs, chat), results=_Unkept(workbench.cases))
    runs.again(workbench.cases.get(result.case), result, result, progress)
    return chat


def _with_chat(runs: Runs, chat: PastedChat) -> Runs:
    return replace(runs, checks=replace(runs.checks, chat=lambda: chat))


def _earlier(workbench: Workbench, result: Result) -> dict[str, str]:
    """A long check takes several messages, so the replies so far are kept as a draft."""
    with suppress(ValueError):  # There are none, or a removed document's words were blanked out of them.
        return dict(json.loads(workbench.cases.draft(workbench.cases.get(result.case), _key(result))))
    return {}


def _key(result: Result) -> str:
    return f"pasted-{result.thread_id}"
