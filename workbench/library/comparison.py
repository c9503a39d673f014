"""What changed between two versions of a document. Provisions are paired by their words, and then by their numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from workbench.documents import Block, BlockKind, Provision, Range, Reading, Record, Span
from workbench.text.diffs import Change, DiffRun, word_diff, word_keys

# With fewer of their words in common, two provisions are paired only if they have the same number.
LEAST_SIMILARITY = 0.6
# Clauses of one agreement often differ in a few words, so of two near matches the one with the same number wins.
SAME_NUMBER_BONUS = 0.1


class Difference(StrEnum):
    CHANGED = "changed"
    ADDED = "added"
    REMOVED = "removed"


class ProvisionChange(Record):
    key: str
    """Such as `art_37`, as the later version has it. Empty for the text that stands outside every provision."""
    label: str
    earlier_label: str | None
    """Set where a changed provision had another number."""
    title: str
    difference: Difference
    before: Span | None
    after: Span | None
    words: tuple[DiffRun, ...]


class Renumbering(Record):
    """A provision with the same words under another number."""

    earlier_label: str
    label: str


class Comparison(Record):
    before_id: str
    after_id: str
    unchanged: int
    changes: tuple[ProvisionChange, ...]
    renumbered: tuple[Renumbering, ...]


def compare(before: Reading, after: Reading) -> Comparison:
    old, new = _own_words(before), _own_words(after)
    earlier = {later: provision for provision, later in counterparts(before, after).items()}
    pairs = [(earlier.get(later) if later else None, later) for later in (new | {None: ""} if None in old else new)]
    paired = set(earlier.values())
    pairs += [(provision, None) for provision in old if provision and provision not in paired]
    changes, renumbered = [], []
    for was, now in pairs:
        outside = was is None and now is None
        words = word_diff(old.get(was, "") if was or outside else "", new.get(now, "") if now or outside else "")
        moved = was.label if was and now and was.key != now.key else None
        in_old, in_new = (None in old, None in new) if outside else (was is not None, now is not None)
        if in_old and in_new and all(run.change is Change.SAME for run in words):
            renumbered += [Renumbering(earlier_label=moved, label=now.label)] if moved and now else []
            continue
        shown = now or was
        changes.append(
            ProvisionChange(
                key=shown.key if shown else "",
                label=shown.label if shown else "Text outside numbered provisions",
                earlier_label=moved,
                title=shown.title if shown else "",
                difference=(Difference.CHANGED if in_old else Difference.ADDED) if in_new else Difference.REMOVED,
                before=was and before.span(was.start, was.end),
                after=now and after.span(now.start, now.end),
                words=words,
            )
        )
    return Comparison(
        before_id=before.document_id,
        after_id=after.document_id,
        unchanged=len(pairs) - len(changes) - len(renumbered),
        changes=tuple(changes),
        renumbered=tuple(renumbered),
    )


def counterparts(before: Reading, after: Reading) -> dict[Provision, Provision]:
    """For each earlier provision that has one, the later provision that it became."""
    old, new = ({p: tuple(word_keys(words)) for p, words in _own_words(each).items() if p} for each in (before, after))
    found = {}
    for pairing in (_same_words_and_number, _same_words, _similar_words, _same_number):
        for was, now in list(pairing(old, new)):
            if was in old and now in new:
                found[was] = now
                del old[was], new[now]
    return found


def unnumbered(reading: Reading, place: Range) -> str:
    """The words of the blocks in a range, without the numbers of provisions, footnote marks and page furniture."""
    return "\n".join(_block_words(reading, block) for block in reading.blocks_in(place))


_Worded = dict[Provision, tuple[str, ...]]
_Pairs = Iterator[tuple[Provision, Provision]]


def _in_order(old: dict[Provision, object], new: dict[Provision, object]) -> _Pairs:
    """Pairs those with equal values: the first with the first, the second with the second."""
    waiting = defaultdict(list)
    for provision, value in reversed(new.items()):
        waiting[provision.kind, value].append(provision)
    return ((was, alike.pop()) for was, value in old.items() if (alike := waiting[was.kind, value]))


def _same_words_and_number(old: _Worded, new: _Worded) -> _Pairs:
    return _in_order({p: (p.key, words) for p, words in old.items()}, {p: (p.key, words) for p, words in new.items()})


def _same_words(old: _Worded, new: _Worded) -> _Pairs:
    return _in_order(dict(old), dict(new))


def _same_number(old: _Worded, new: _Worded) -> _Pairs:
    return _in_order({p: p.key for p in old}, {p: p.key for p in new})


def _similar_words(old: _Worded, new: _Worded) -> _Pairs:
    """The most alike first."""
    earlier, later = list(old), list(new)
    scores = cdist([*old.values()], [*new.values()], scorer=Indel.normalized_similarity, score_cutoff=LEAST_SIMILARITY)
    near = [(earlier[row], later[column], scores[row, column]) for row, column in np.argwhere(scores)]
    near.sort(key=lambda pair: -pair[2] - SAME_NUMBER_BONUS * (pair[0].key == pair[1].key))
    return ((was, now) for was, now, _ in near if was.kind is now.kind)


def _own_words(reading: Reading) -> dict[Provision | None, str]:
    """Each block counts for its innermost provision alone, so a change in clause 5.1 is not told again for clause 5."""
    blocks: dict[Provision | None, list[str]] = defaultdict(list)
    for block in reading.blocks:
        if block.kind is not BlockKind.FURNITURE:
            blocks[reading.provision_at(block.start)].append(_block_words(reading, block))
    return {provision: "\n".join(words) for provision, words in blocks.items()}


def _block_words(reading: Reading, block: Block) -> str:
    if block.kind is BlockKind.FURNITURE:
        return ""
    prose, provision = reading.without_note_calls, reading.provision_at(block.start)
    if provision is None or provision.start != block.start:
        return block.slice(prose)
    if block.label:
        return prose[block.words_start : block.end]
    return re.sub(rf"^\W*(?:[^\W\d]+\W+)?{re.escape(provision.number)}\b\W*", "", block.slice(prose), flags=re.I)
