"""Which numbered blocks are a document's clauses, and which are lists within it that count from 1 again."""

from collections.abc import Sequence

from workbench.documents import Block, BlockKind
from workbench.reading.openers import Opener, says_something

# Deleted clauses leave gaps in the numbering. A longer jump is a figure that happens to open a line.
WIDEST_GAP = 5
# A numbering that five others have interrupted is over.
MOST_OPEN_RUNS = 6
# Numbered headings are the outline, even if numbered paragraphs under them reach a little further.
HEADING_WEIGHT = 2
# A numbering this long is a contract's, whatever other lists the document has.
FEWEST_SURE_CLAUSES = 10


def main_numbering(openers: Sequence[Opener], blocks: Sequence[Block], text: str) -> list[Opener]:
    """The run of rising numbers that spans most of the document, with the clauses that are misnumbered within it."""
    runs: list[_Run] = []
    open_runs: list[_Run] = []
    for opener in openers:
        kind = blocks[opener.index].kind
        gaps = [(gap, -n) for n, run in enumerate(open_runs) if (gap := run.gap_to(opener, kind)) is not None]
        if gaps:
            run = open_runs.pop(-min(gaps)[1])
        elif open_runs and open_runs[-1].is_slip(opener):
            continue
        else:
            runs.append(run := _Run())
        run.add(opener, kind)
        open_runs = [*open_runs[1 - MOST_OPEN_RUNS :], run]

    def reach(run: _Run) -> int:
        length = blocks[run.openers[-1].index].end - blocks[run.openers[0].index].start
        return length * HEADING_WEIGHT if run.top_kind is BlockKind.HEADING else length

    credible = [
        run
        for run in _bridged(runs, blocks, text)
        if len(run.openers) > 1 or run.top_kind in (BlockKind.HEADING, None) or run.openers[0].noun
    ]
    main = max(credible, key=reach, default=None)
    lists = [run for run in runs if _is_list_under_heading(run, blocks, text)]
    if main is None or (main in lists and len(lists) > 1):
        return []
    return _with_misnumbered(main.openers, openers)


def _is_list_under_heading(run: "_Run", blocks: Sequence[Block], text: str) -> bool:
    """A few untitled points from 1. Where several headings have such a list, "clause 2" could mean any of them."""

    def is_heading(block: Block) -> bool:
        return block.kind is BlockKind.HEADING or not (block.label or says_something(block, text))

    first, last = run.openers[0], run.openers[-1]
    if first.number != "1" or not 1 < len(run.openers) < FEWEST_SURE_CLAUSES:
        return False
    is_plain = all(len(opener.steps) == 1 and blocks[opener.index].label and not opener.title for opener in run.openers)
    above, among = blocks[max(0, first.index - 2) : first.index], blocks[first.index : last.index]
    return is_plain and any(map(is_heading, above)) and not any(map(is_heading, among))


def _bridged(runs: Sequence["_Run"], blocks: Sequence[Block], text: str) -> list["_Run"]:
    """An extract jumps from clause 8 to clause 15. It is one numbering, if the lower numbers never go on."""
    kept: list[_Run] = []
    for run in runs:
        first = run.openers[0]
        stands_apart = len(run.openers) > 1 or first.title or text[blocks[first.index - 1].end - 1] == "."
        ended = [
            other
            for other in (kept[-MOST_OPEN_RUNS:] if stands_apart else ())
            if other.openers[-1].index < first.index
            and other.openers[-1].steps[0] + WIDEST_GAP < first.steps[0]
            and other.top_kind is blocks[first.index].kind
        ]
        if ended:
            max(ended, key=lambda other: other.openers[-1].steps).openers += run.openers
        else:
            kept.append(run)
    return kept


def _with_misnumbered(main: Sequence[Opener], openers: Sequence[Opener]) -> list[Opener]:
    """A clause 1.4 that was typed before 1.3 is a clause all the same, and no part of 1.2."""
    indexes, taken = {opener.index for opener in main}, {opener.number for opener in main}
    kept, chapter = [], None
    for opener in openers:
        fills_gap = chapter is not None and len(opener.steps) == 1 and main[0].steps < opener.steps < main[-1].steps
        if opener.index in indexes or ((opener.steps[0] == chapter or fills_gap) and opener.number not in taken):
            kept.append(opener)
            taken.add(opener.number)
            chapter = opener.steps[0]
        elif opener.steps[0] != chapter:
            chapter = None
    return kept


class _Run:
    def __init__(self) -> None:
        self.openers: list[Opener] = []
        self.top_kind: BlockKind | None = None
        """What kind of block its latest whole number was."""

    def add(self, opener: Opener, kind: BlockKind) -> None:
        self.openers.append(opener)
        if len(opener.steps) == 1:
            self.top_kind = kind

    def is_slip(self, opener: Opener) -> bool:
        """Whether it repeats the last number, or is 1.3 after 1.4. Neither starts a new numbering."""
        last, starts_again = self.openers[-1], opener.steps[-1] == 1
        in_chapter = len(opener.steps) > 1 and opener.steps[0] == last.steps[0]
        return not starts_again and (in_chapter or opener.number == last.number)

    def gap_to(self, opener: Opener, kind: BlockKind) -> float | None:
        """How many numbers would be skipped if `opener` came next; None if it cannot."""
        last = self.openers[-1]
        before, steps = last.steps, opener.steps
        if steps <= before:
            return 0 if steps == before and opener.number > last.number else None
        level = next(n for n, step in enumerate(steps) if n >= len(before) or step != before[n])
        skipped = steps[level] - (before[level] if level < len(before) else 0) - 1
        skipped = max(0, skipped) + sum(max(0, step - 1) for step in steps[level + 1 :])
        unlike = len(steps) == 1 and self.top_kind not in (kind, None)
        if unlike and (skipped or kind is BlockKind.ITEM):
            return None
        return skipped + unlike / 2 if skipped <= WIDEST_GAP or len(steps) > 1 else None
