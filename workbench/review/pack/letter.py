"""The open requests of a case as one letter to the supplier."""

from collections.abc import Sequence

from workbench.errors import WorkbenchError
from workbench.library.versions import today
from workbench.review.pack.blocks import Paper, Text, faint, table, text
from workbench.review.records import Item, ItemKind
from workbench.sources.editions import spelled

NO_NOTE = "[This request has no note. Write here what you need.]"


def letter_of(subject: str, asked: Sequence[Item], reviewer: str) -> Paper:
    """It holds each request, with its requirement if it has one, and nothing that a check found or a reviewer rated."""
    if not asked:
        raise WorkbenchError("case: no request is waiting for a reply. Choose “Ask for more” on an item first.")
    rows = (
        (str(number), _asked(item, made.note), spelled(made.due) if made.due else "", item.number)
        for number, item in enumerate(asked, 1)
        if (made := item.decision)
    )
    return Paper(
        kind="Request for information",
        title=subject or "Our review",
        subtitle=spelled(today()),
        standing="",
        blocks=[
            text("Dear Sir or Madam,"),
            text("To complete our review, we need the following from you. Please quote our reference in each reply."),
            *table({"No.": 6, "What we need": 66, "Needed by": 18, "Our ref.": 10}, rows),
            text("Yours faithfully,\n", reviewer),
        ],
    )


def _asked(item: Item, note: str) -> Text:
    """A requirement is what the supplier is held to. Any other item may hold our own findings or policies."""
    if item.kind in (ItemKind.CELL, ItemKind.REQUIREMENT):
        return text(note or "Please show how this is met.", faint(f"\n{item.label}: {item.brief}"))
    return text(note or NO_NOTE)
