"""A list of cards to pick from, by mouse or keyboard."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum

import streamlit as st

from workbench.documents import Record
from workbench.ui.components import mount
from workbench.ui.text import plain


class Tone(StrEnum):
    """The theme's colours, the worst first. None is green, since nothing here passes."""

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


def badge(shown: Badge) -> str:
    """The badge as Markdown."""
    return f":{shown.tone}-badge[{plain(f'{shown.sign} {shown.words}')}]"


def worst_tone(badges: Iterable[Badge]) -> Tone:
    return min((each.tone for each in badges), key=list(Tone).index, default=Tone.GRAY)


class Card(Record):
    id: str
    heading: str
    text: str = ""
    table: tuple[tuple[str, ...], ...] = ()
    """Rows of cells, the headers first."""
    badges: tuple[Badge, ...] = ()
    tone: Tone | None = None
    """Without one, the first badge gives the card its colour."""
    notes: tuple[str, ...] = ()
    depth: int = 0
    group: str = ""
    """A heading, which stands once above the cards that follow one another under it."""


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


def page_around(ids: Sequence[str], selected: str, size: int, *, key: str, on_pick: Callable[[str], None]) -> slice:
    """The page of a long list that holds the selected id. Turning to another page picks its first."""
    page = ids.index(selected) // size
    if len(ids) > size:
        st.session_state[key] = page + 1
        st.pagination(-(-len(ids) // size), key=key, on_change=lambda: on_pick(ids[(st.session_state[key] - 1) * size]))
    return slice(page * size, (page + 1) * size)
