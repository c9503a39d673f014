"""Has an LLM write the answer from the plan alone."""

import re
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace

from babel import Locale

from workbench.ask.draft import NOT_FOUND, Draft, cited_in, defused, from_note, lines_in
from workbench.ask.question import asks_for_a_list
from workbench.library.names import first_language
from workbench.models.chat import ChatClient, ChatError, Message, Prompt, Reply, Role, as_data
from workbench.requests import AskRequest
from workbench.results.answer import Basis, Notice, NoticeKind
from workbench.results.plan import Layer, Origin, Plan
from workbench.text.hashing import hashed

OnText = Callable[[str], None]

NARROW_TOKENS = 400
LIST_TOKENS = 800
TOKENS_PER_ROW = 60
MOST_TOKENS = 4096
DECLINE = "NOT_FOUND"
CUT_OFF = "Warning: this answer was cut off before its end, so it is incomplete."
UNGROUNDED = "No evidence was found in the documents. What follows is the LLM's own, and rests on no source."

RULES = Prompt(
    "ask_rules",
    f"""You answer a compliance reviewer's question from numbered sources, and from nothing else.
- Be brief. End each sentence with the marker of every source that it rests on, such as [S1].
- Write in $language. Never translate or reformat a quotation, a name, an amount, a date or a marker.
- Show every calculation in full, as in 40.00 + 2.50 = 42.50.
- Lines under "Worked out by code" are settled. Repeat their counts, totals and verdicts, and make none of your own \
in their place.
- Where sources disagree, give both.
- If the sources do not answer the question, reply {DECLINE} and nothing else.""",
)
QUESTION = Prompt("ask", "$sources\n\nThe question:\n$question")
WITHOUT_SOURCES = Prompt("ask_ungrounded", "Answer briefly, in $language, and cite no source:\n$question")
CONTINUE = Prompt("ask_continue", "You were cut off. Go on from exactly where you stopped, and repeat nothing.")

_SAYS_NOT_FOUND = re.compile(
    r"\b(?:not (?:be )?found|no (?:answer|information)|(?:do|does) not (?:say|state|contain|mention|answer))\b", re.I
)


def language_name(*wanted: str | None) -> str:
    """The English name of the first of these languages that is known, for the LLM to write in."""
    return str(Locale("en").languages.get(first_language(*wanted), "English"))


def write(chat: ChatClient, request: AskRequest, plan: Plan, language: str, on_text: OnText | None) -> Draft:
    """What `on_text` gets adds up to the draft's text. Raises `ChatError` only before any of it was passed on."""
    chat = chat.with_budget().using(model=request.model or None)
    ungrounded = not has_evidence(plan)
    question = as_data(request.question, "question")
    if ungrounded:
        messages = chat.messages(WITHOUT_SOURCES, language=language, question=question)
    else:
        messages = chat.messages(QUESTION, RULES, language=language, sources=_sources(plan), question=question)
    opening = f"{UNGROUNDED}\n\n" if ungrounded else ""
    writer = _Writer(chat, request.max_tokens or output_budget(request.question, plan), request, on_text, opening)
    truncated = writer.write(messages)
    draft = Draft(
        basis=Basis.WRITTEN,
        model=writer.model,
        prompt_hash=hashed([message.model_dump(mode="json") for message in messages]),
        usage=chat.usage,
    )
    if not writer.begun:
        writer.tell(NOT_FOUND)
        return draft
    body, cites = writer.text, cited_in(writer.text)
    warning = f"Warning: this answer is incomplete. {writer.fault}" if writer.fault else CUT_OFF
    if truncated:
        writer.tell(f"\n\n{warning}")
    lines = lines_in(body, len(opening))
    declines = not cites and len(lines) <= 1 and not truncated and _SAYS_NOT_FOUND.search(body)
    notices = [Notice(kind=NoticeKind.TRUNCATED, message=warning)] if truncated else []
    if not declines and (ungrounded or not cites):
        message = UNGROUNDED if ungrounded else "The LLM cited no source for its answer."
        notices.append(Notice(kind=NoticeKind.UNGROUNDED, message=message))
    return replace(
        draft,
        text=opening + body + (f"\n\n{warning}" if truncated else ""),
        lines=() if declines else lines,
        cites=cites,
        answered=not declines,
        notices=tuple(notices),
        truncated=truncated,
        ungrounded=ungrounded,
    )


def has_evidence(plan: Plan) -> bool:
    return any(each.tokens for each in plan.spans) or any(note.tokens for note in plan.notes)


def output_budget(question: str, plan: Plan) -> int:
    if not asks_for_a_list(question):
        return NARROW_TOKENS
    rows = sum(
        source.quote.count("\n") + 1
        for source in plan.spans
        if source.tokens and (source.kind in (Layer.LINE_ITEM, Layer.TABLE) or source.origin is Origin.PAGE)
    )
    return min(LIST_TOKENS + TOKENS_PER_ROW * rows, MOST_TOKENS)


class _Writer:
    def __init__(
        self, chat: ChatClient, max_tokens: int, request: AskRequest, on_text: OnText | None, opening: str
    ) -> None:
        self._chat = chat
        self._max_tokens = max_tokens
        self._temperature = request.temperature
        self._on_text = on_text
        self._opening = opening
        self._joining = False
        self.text = ""
        self.begun = False
        """False while all that has come may still be the word for declining."""
        self.model = chat.settings.model
        self.fault: ChatError | None = None
        """What stopped a text that had begun."""

    def write(self, messages: list[Message]) -> bool:
        """Whether the text is incomplete after one continuation."""
        try:
            reply = self._turn(messages)
            if reply.truncated and self.begun:
                go_on = CONTINUE.render(self._chat.settings.prompts_folder)
                said = [Message(role=Role.ASSISTANT, content=self.text), Message(role=Role.USER, content=go_on)]
                self._joining = True
                reply = self._turn([*messages, *said])
        except ChatError as error:
            if not self.begun:
                raise
            self.fault = error
            return True
        if not self.begun and DECLINE not in self.text:
            if not self.text.strip():
                raise ChatError("The LLM's reply was empty. Ask again, or allow it more tokens.")
            self._begin()
        return reply.truncated

    def tell(self, text: str) -> None:
        if self._on_text:
            self._on_text(text)

    def _turn(self, messages: Sequence[Message]) -> Reply:
        if self._on_text is None:
            reply = self._chat.complete(messages, max_tokens=self._max_tokens, temperature=self._temperature)
            self._take(reply.text)
        else:
            stream = self._chat.stream(messages, max_tokens=self._max_tokens, temperature=self._temperature)
            before, begun = self.text, self.begun
            with closing(stream):
                for piece in stream:
                    self._take(piece)
                reply = stream.reply
            # Thinking that had no opening tag has been passed on as text. It must not stay in the answer.
            if self.text[len(before) :].strip() != reply.text.strip():
                self.text, self.begun = before, begun
                self._take(reply.text)
        self.model = reply.model or self.model
        return reply

    def _take(self, piece: str) -> None:
        if self._joining and piece:
            piece, self._joining = _joint(self.text, piece) + piece, False
        self.text += piece
        if self.begun:
            self.tell(piece)
            return
        so_far = self.text.lstrip(" \n*`\"'")
        if not (DECLINE.startswith(so_far) or so_far.startswith(DECLINE)):
            self._begin()

    def _begin(self) -> None:
        self.begun = True
        self.tell(self._opening + self.text)


def _joint(before: str, after: str) -> str:
    """Servers drop the space that a reply starts with, so a finished sentence would run into the next."""
    if before[-1].isspace() or after[0].isspace():
        return ""
    if after.startswith(("- ", "* ", "| ")):
        return "\n"
    return " " if before[-1] in ".]:;," and not (before[-2:-1].isdigit() and after[0].isdigit()) else ""


def _sources(plan: Plan) -> str:
    blocks = [
        f"[S{source.source_no}]\n{as_data(defused(f'{source.context}{chr(10)}{source.quote}'.strip()), source.label)}"
        for source in plan.spans
        if source.tokens
    ]
    if worked := [from_note(note).text for note in plan.notes if note.tokens]:
        blocks.append("Worked out by code:\n" + as_data("\n".join(worked), "results"))
    return "\n\n".join(blocks)
