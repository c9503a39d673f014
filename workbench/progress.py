"""How long work reports on itself."""

from typing import Protocol


class Progress(Protocol):
    """Told what is being done, in a reviewer's words, and how far it is. It cancels the work by raising."""

    def __call__(self, stage: str, done: int, total: int, /) -> None: ...


def silent(stage: str, done: int, total: int, /) -> None:
    """The `Progress` of a caller who is not watching."""
