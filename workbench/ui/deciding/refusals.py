"""The engine's refusals in a reviewer's words."""

from collections.abc import Iterator
from contextlib import contextmanager

from workbench.errors import WorkbenchError
from workbench.ui.text import sentence, show_fault


def told(error: WorkbenchError) -> str:
    """The message without the name of the argument, which only a programmer needs."""
    field, colon, rest = str(error).partition(": ")
    return sentence(rest if colon and field.isidentifier() and field.islower() else str(error))


@contextmanager
def refusals_shown() -> Iterator[None]:
    try:
        yield
    except WorkbenchError as error:
        show_fault(told(error))
