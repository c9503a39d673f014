"""A table whose rows are picked and whose columns are sorted, by mouse or keyboard."""

from collections.abc import Callable, Sequence

from workbench.documents import Record
from workbench.ui.cards import Badge
from workbench.ui.components import mount


class Column(Record):
    id: str
    title: str
    share: int
    """Of the width, in per cent."""


class Cell(Record):
    text: str = ""
    note: str = ""
    badges: tuple[Badge, ...] = ()


class Row(Record):
    id: str
    cells: tuple[Cell, ...]
    """The first names the row."""


class _Table(Record):
    label: str
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    order: str
    selected: str | None


def show_table(
    label: str,
    columns: Sequence[Column],
    rows: Sequence[Row],
    *,
    order: str,
    selected: str | None,
    key: str,
    on_sort: Callable[[str], None],
    on_pick: Callable[[str], None],
) -> None:
    """The caller sorts the rows. An `order` is a column's id, after a minus sign when it descends."""

    def clicked(message: str) -> None:
        what, _, id_ = message.partition(":")
        (on_sort if what == "sort" else on_pick)(id_)

    data = _Table(label=label, columns=tuple(columns), rows=tuple(rows), order=order, selected=selected)
    mount("table", data, key=key, on_pick=clicked)
