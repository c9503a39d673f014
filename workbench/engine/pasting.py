"""Checks a result again with a chat window as the LLM: one prompt to copy, and its reply to paste."""

from dataclasses import replace
from typing import Any

from workbench.documents import Record
from workbench.engine import Workbench
from workbench.engine.replies import keep_replies, kept_replies
from workbench.errors import WorkbenchError
from workbench.library.results import Body, Result, Results
from workbench.models.chat.pasted import PastedChat, replies_in
from workbench.progress import Progress, silent


class CopiedPrompt(Record):
    text: str
    tasks: int
    left: int
    """How many more are open, and did not fit into this message."""


class _UnsavedResults(Results):
    def keep(self, case: object, kind: object, body: Body, **_: Any) -> Body:
        return body


def prompt_for(workbench: Workbench, result_id: str, progress: Progress = silent) -> CopiedPrompt:
    """What a connected LLM would be asked about the result, less what was answered before. Nothing is kept."""
    result = workbench.results.get(result_id)
    chat = _rehearsed(workbench, result, {}, progress)
    text, tasks = chat.prompt()
    return CopiedPrompt(text=text, tasks=tasks, left=len(chat.waiting) - tasks)


def with_reply(workbench: Workbench, result_id: str, reply: str, progress: Progress = silent) -> str:
    """The id of the result's next revision, which takes the reply into account."""
    result, pasted = workbench.results.get(result_id), replies_in(reply)
    workbench.results.refuse_earlier(result)
    answered = _rehearsed(workbench, result, pasted, progress).answered
    if not pasted or (unknown := sorted(pasted.keys() - answered)):
        named = (
            f"answers {', '.join(id_[:20] for id_ in unknown[:3])}, which this prompt lacks" if pasted else "is empty"
        )
        raise WorkbenchError(f"reply: it {named}. Copy the prompt again, and paste the reply to that.")
    case, chat = workbench.cases.get(result.case), PastedChat(workbench.settings.chat, answered)
    made = workbench.runs.with_chat(chat).again(case, result, result, progress)
    keep_replies(workbench.cases, case, made, chat)
    return made


def _rehearsed(workbench: Workbench, result: Result, pasted: dict[str, str], progress: Progress) -> PastedChat:
    case = workbench.cases.get(result.case)
    chat = PastedChat(workbench.settings.chat, kept_replies(workbench.cases, case, result.id) | pasted)
    runs = replace(workbench.runs.with_chat(chat), results=_UnsavedResults(workbench.cases))
    runs.again(case, result, result, progress)
    return chat
