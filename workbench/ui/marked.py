"""Text with some of its words marked: a passage of a source, or a word diff."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from itertools import pairwise

from workbench.documents import Range, Record
from workbench.text.diffs import Change, DiffRun
from workbench.ui.components import mount

# Of a long unchanged stretch in a diff, this many characters stay on each side.
DIFF_CONTEXT = 160


class Marking(StrEnum):
    QUOTED = "quoted"
    NEAREST = "nearest"
    OMITTED = "omitted"
    INSERTED = "inserted"
    HEADING = "heading"
    MARKUP = "markup"
    NOTE_CALL = "note-call"
    REMOVED = "removed"
    ADDED = "added"


class Run(Record):
    text: str
    markings: tuple[Marking, ...] = ()


class _Marked(Record):
    label: str
    runs: tuple[Run, ...] = ()
    rows: Sequence[Sequence[Sequence[Run]]] = ()
    """A table in place of `runs`: the header first, and the runs of each cell."""
    legend: tuple[Run, ...]
    height: int
    selectable: bool = False


def runs_of(text: str, window: Range, places: Mapping[Marking, Sequence[Range]]) -> list[Run]:
    """The window's text, cut wherever a marking starts or ends. It is cut here, since browsers count in UTF-16."""
    inside = [(marking, place) for marking, group in places.items() for place in group if place.overlaps(window)]
    edges = {edge for _, place in inside for edge in (place.start, place.end) if window.start < edge < window.end}
    return [
        Run(
            text=text[start:end],
            markings=tuple(dict.fromkeys(marking for marking, place in inside if place.start <= start < place.end)),
        )
        for start, end in pairwise([window.start, *sorted(edges), window.end])
    ]


def show_marked(
    label: str,
    runs: Sequence[Run],
    meanings: Mapping[Marking, str],
    *,
    key: str,
    height: int,
    on_select: Callable[[Range], None] | None = None,
) -> None:
    """The legend explains those of the `meanings` that occur. `on_select` gets offsets in the text of all the runs."""

    def selected(offsets: str) -> None:
        start, end = map(int, offsets.split(","))
        if on_select:
            on_select(Range(start=start, end=end))

    legend = _legend(runs, meanings)
    data = _Marked(label=label, runs=tuple(runs), legend=legend, height=height, selectable=on_select is not None)
    mount("marked", data, key=key, on_pick=selected)


def show_marked_table(
    label: str, rows: Sequence[Sequence[Sequence[Run]]], meanings: Mapping[Marking, str], *, key: str, height: int
) -> None:
    legend = _legend([run for row in rows for cell in row for run in cell], meanings)
    mount("marked", _Marked(label=label, rows=rows, legend=legend, height=height), key=key)


def _legend(runs: Sequence[Run], meanings: Mapping[Marking, str]) -> tuple[Run, ...]:
    used = {marking for run in runs for marking in run.markings}
    return tuple(Run(text=words, markings=(marking,)) for marking, words in meanings.items() if marking in used)


def show_diff(words: Sequence[DiffRun], *, removed: str, added: str, key: str, strike: Change = Change.REMOVED) -> None:
    """`removed` and `added` say whose words those are, such as "only in the source". One of the two is struck out."""
    markings = {change: Marking.REMOVED if change is strike else Marking.ADDED for change in Change}
    runs = []
    for run in words:
        if run.change is Change.SAME:
            runs.append(Run(text=_abridged(run.text)))
        else:
            changed = run.text.rstrip()
            runs += [Run(text=changed, markings=(markings[run.change],)), Run(text=run.text[len(changed) :])]
    meanings = {markings[Change.REMOVED]: removed, markings[Change.ADDED]: added}
    show_marked("Differences", runs, meanings, key=key, height=320)


def _abridged(text: str) -> str:
    if len(text) <= 3 * DIFF_CONTEXT:
        return text
    return f"{text[:DIFF_CONTEXT].rpartition(' ')[0]} […] {text[-DIFF_CONTEXT:].partition(' ')[2]}"
