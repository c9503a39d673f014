"""A list of cards to pick from, by mouse or keyboard."""

from collections.abc import Callable, Sequence
from enum import StrEnum

from workbench.documents import Record
from workbench.ui.components import mount


class Tone(StrEnum):
    """The theme's colours. None is green, since nothing here passes."""

    RED = "red"
    ORANGE = "orange"
    VIOLET = "violet"
    BLUE = "blue"
    GRAY = "gray"


class Badge(Record):
    """A state, told by a sign and by words as well as by a colour."""

    sign: str = ""
    words: str
    tone: Tone = Tone.GRAY


class Card(Record):
    id: str
    heading: str
    text: str = ""
    badges: tuple[Badge, ...] = ()
    """The first gives the card its colour."""
    notes: tuple[str, ...] = ()
    depth: int = 0


class _Cards(Record):
    label: str
    cards: tuple[Card, ...]
    selected: str | None
    height: int


def show_cards(
    label: str,
    cards: Sequence[Card],
    *,
    key: str,
    on_pick: Callable[[str], None],
    selected: str | None = None,
    height: int = 640,
) -> None:
    """`label` names the list for a screen reader. Past `height` pixels, it scrolls."""
    mount("cards", _Cards(label=label, cards=tuple(cards), selected=selected, height=height), key=key, on_pick=on_pick)
