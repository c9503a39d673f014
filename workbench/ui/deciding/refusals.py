"""The engine's refusals in a reviewer's words."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from workbench.errors import WorkbenchError
from workbench.ui.text import plain, sentence, show_fault

MOST_LISTED = 10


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


def listed(title: str, faults: Sequence[str]) -> str:
    """Markdown for the first few of what may be thousands."""
    more = [f"And {len(faults) - MOST_LISTED:,} more."] * (len(faults) > MOST_LISTED)
    return "\n- ".join([f"**{plain(title)}**", *map(plain, [*faults[:MOST_LISTED], *more])])
