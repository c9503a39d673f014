"""Takes what a reasoning model thinks aloud out of its reply, so that it is never shown or cited as the answer."""

OPENING, CLOSING = "<think>", "</think>"


class ThinkingFilter:
    """Some models' templates open the thinking in the prompt, so that a reply has only its closing tag."""

    def __init__(self, *, opened_in_prompt: bool) -> None:
        self.opened_in_prompt = opened_in_prompt
        self._text = ""
        self._passed = 0
        self._start: int | None = None

    @property
    def thought(self) -> bool:
        return self._start is not None or self._text.lstrip().startswith(OPENING)

    def take(self, piece: str) -> str:
        """What can be passed on. Thinking that was never opened passes too, until its closing tag gives it away."""
        searched = max(0, len(self._text) - len(CLOSING))
        self._text += piece
        if self._start is None:
            begun = self._text.lstrip()
            closing = self._text.find(CLOSING, searched)
            if closing >= 0 and not begun.startswith("{"):  # In JSON, the tag is part of a value.
                self._start, self._passed = closing + len(CLOSING), 0
                self.opened_in_prompt = not begun.startswith(OPENING)
            elif self.opened_in_prompt or begun.startswith(OPENING) or OPENING.startswith(begun):
                return ""
        answer = self._text if self._start is None else self._text[self._start :].lstrip()
        fresh, self._passed = answer[self._passed :], len(answer)
        return fresh

    def answer(self, *, finished: bool) -> str:
        if self._start is not None:
            return self._text[self._start :].lstrip()
        return "" if self.thought or (self.opened_in_prompt and not finished) else self._text

    def rest(self, *, finished: bool) -> str:
        """What was held back in case it was thinking, and was not."""
        return self.answer(finished=finished)[self._passed :]
