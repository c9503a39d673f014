"""A memo's own text, with each claim marked by what was suggested of it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

from workbench.documents import Range, Record
from workbench.results.memo import Memo, MemoClaim
from workbench.ui.cards import Badge
from workbench.ui.components import mount
from workbench.ui.deciding.states import Mark
from workbench.ui.marked import Marking, Run, runs_of
from workbench.ui.review.wording import decided, faults_of
from workbench.ui.suggestion import SUGGESTIONS

# Assistants write Markdown. Its headings and bold words are drawn as such, and all else stays as it was typed.
_BOLD = re.compile(r"^ \#{1,6} [ ]+ (.+) | \*\* ([^*\n]+) \*\*", re.VERBOSE | re.MULTILINE)


class Stretch(Record):
    """A claim, or the text between two."""

    runs: tuple[Run, ...]
    id: str | None = None
    badge: Badge | None = None
    remarks: tuple[Badge, ...] = ()
    """A citation that failed, and a reviewer's decision."""


class _Shown(Record):
    stretches: tuple[Stretch, ...]
    selected: str
    height: int


def urgency(claim: MemoClaim) -> tuple[int, bool]:
    return list(SUGGESTIONS).index(claim.wording), not faults_of(claim)


def show_text(
    memo: Memo,
    page: slice,
    decisions: Mapping[str, Mark],
    *,
    selected: str,
    on_pick: Callable[[str], None],
    height: int,
) -> None:
    """The part of the memo that holds a page of its claims."""
    before, claims, after = memo.claims[: page.start], memo.claims[page], memo.claims[page.stop :]
    start = max((claim.span.end for claim in before if claim.span), default=0)
    end = min((claim.span.start for claim in after if claim.span), default=len(memo.text))
    found = stretches(memo.text, Range(start=start, end=max(start, end)), claims, decisions)
    mount("memo", _Shown(stretches=tuple(found), selected=selected, height=height), key="memo", on_pick=on_pick)


def stretches(
    text: str, window: Range, claims: Sequence[MemoClaim], decisions: Mapping[str, Mark]
) -> Iterator[Stretch]:
    """Where claims overlap, as when an LLM made several of one sentence, the words show the worst of them."""
    places = [(claim, claim.span) for claim in claims if claim.span]
    places.sort(key=lambda place: urgency(place[0]))
    edges = {edge for _, span in places for edge in (span.start, span.end) if window.start < edge < window.end}
    styles = _styles(text, window)
    for start, end in pairwise([window.start, *sorted(edges), window.end]):
        runs = tuple(runs_of(text, Range(start=start, end=end), styles))
        if claim := next((claim for claim, span in places if span.start <= start < span.end), None):
            remarks = (*faults_of(claim), *decided(decisions, claim.id))
            yield Stretch(runs=runs, id=claim.id, badge=SUGGESTIONS[claim.wording], remarks=remarks)
        else:
            yield Stretch(runs=runs)


def _styles(text: str, window: Range) -> dict[Marking, list[Range]]:
    styles: dict[Marking, list[Range]] = {Marking.HEADING: [], Marking.MARKUP: []}
    for found in _BOLD.finditer(text, window.start, window.end):
        start, end = found.span(1 if found[1] else 2)
        styles[Marking.HEADING].append(Range(start=start, end=end))
        styles[Marking.MARKUP] += [Range(start=found.start(), end=start), Range(start=end, end=found.end())]
    return styles
