"""Who is acting, so that every entry of a history names someone. Each door says who came through it."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_ACTOR: ContextVar[str | None] = ContextVar("actor", default=None)


def actor() -> str:
    """Whoever a door named, or else the account that runs this process."""
    try:
        return _ACTOR.get() or f"Computer account “{getpass.getuser()}”"
    except (KeyError, OSError):  # A container may run under an id that has no name.
        return "Computer account without a name"


def act_as(name: str | None) -> None:
    """For the rest of this thread's work, as in a page, which has no block to wrap."""
    _ACTOR.set(name)


@contextmanager
def acting(name: str | None) -> Iterator[None]:
    token = _ACTOR.set(name)
    try:
        yield
    finally:
        _ACTOR.reset(token)
