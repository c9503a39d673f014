"""Which numbered blocks are a document's clauses, and which are lists within it that count from 1 again."""

from collections.abc import Sequence

from workbench.documents import Block, BlockKind
from workbench.reading.openers import Opener

# Deleted clauses leave gaps in the numbering. A longer jump is a figure that happens to open a line.
WIDEST_GAP = 5
# A numbering that five others have interrupted is over.
MOST_OPEN_RUNS = 6
# Numbered headings are the outline, even if numbered paragraphs under them reach a little further.
HEADING_WEIGHT = 2


def main_numbering(openers: Sequence[Opener], blocks: Sequence[Block]) -> list[Opener]:
    """The run of rising numbers that spans most of the document."""
    runs: list[_Run] = []
    open_runs: list[_Run] = []
    for opener in openers:
        kind = blocks[opener.index].kind
        gaps = [(gap, -n) for n, run in enumerate(open_runs) if (gap := run.gap_to(opener, kind)) is not None]
        if gaps:
            run = open_runs.pop(-min(gaps)[1])
        else:
            runs.append(run := _Run())
        run.add(opener, kind)
        open_runs = [*open_runs[1 - MOST_OPEN_RUNS :], run]

    def reach(run: _Run) -> int:
        length = blocks[run.openers[-1].index].end - blocks[run.openers[0].index].start
        return length * HEADING_WEIGHT if run.top_kind is BlockKind.HEADING else length

    credible = [run for run in runs if len(run.openers) > 1 or run.top_kind in (BlockKind.HEADING, None)]
    return max(credible, key=reach).openers if credible else []


class _Run:
    def __init__(self) -> None:
        self.openers: list[Opener] = []
        self.top_kind: BlockKind | None = None
        """What kind of block its latest whole number was."""

    def add(self, opener: Opener, kind: BlockKind) -> None:
        self.openers.append(opener)
        if len(opener.steps) == 1:
            self.top_kind = kind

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
