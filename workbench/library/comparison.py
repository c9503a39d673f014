"""What changed between two versions of a document, provision by provision."""

from enum import StrEnum

from workbench.documents import BlockKind, Provision, Range, Reading, Record, Span
from workbench.text.diffs import Change, DiffRun, word_diff


class Difference(StrEnum):
    CHANGED = "changed"
    ADDED = "added"
    REMOVED = "removed"


class ProvisionChange(Record):
    key: str
    """Such as `art_37`. Empty for the text that stands outside every provision."""
    label: str
    title: str
    difference: Difference
    before: Span | None
    after: Span | None
    words: tuple[DiffRun, ...]


class Comparison(Record):
    before_id: str
    after_id: str
    unchanged: int
    changes: tuple[ProvisionChange, ...]


def compare(before: Reading, after: Reading) -> Comparison:
    old_words, new_words = _own_words(before), _own_words(after)
    old, new = ({provision.key: provision for provision in reading.provisions} for reading in (before, after))
    keys = list(new_words | old_words)
    changes = []
    for key in keys:
        words = word_diff(old_words.get(key, ""), new_words.get(key, ""))
        if all(run.change is Change.SAME for run in words):
            continue
        provision = new.get(key) or old.get(key)
        in_both = key in old_words and key in new_words
        changes.append(
            ProvisionChange(
                key=key,
                label=provision.label if provision else "Text outside numbered provisions",
                title=provision.title if provision else "",
                difference=Difference.CHANGED
                if in_both
                else Difference.ADDED
                if key in new_words
                else Difference.REMOVED,
                before=_span(before, old.get(key)),
                after=_span(after, new.get(key)),
                words=words,
            )
        )
    return Comparison(
        before_id=before.document_id,
        after_id=after.document_id,
        unchanged=len(keys) - len(changes),
        changes=tuple(changes),
    )


def _span(reading: Reading, provision: Provision | None) -> Span | None:
    return reading.span(provision.start, provision.end) if provision else None


def _own_words(reading: Reading) -> dict[str, str]:
    """Each block counts for its innermost provision alone, so a change in clause 5.1 is not told again for clause 5."""
    prose = reading.without_note_calls  # Editions number their footnotes differently.
    blocks: dict[str, list[Range]] = {}
    for block in reading.blocks:
        if block.kind is not BlockKind.FURNITURE:
            provision = reading.provision_at(block.start)
            blocks.setdefault(provision.key if provision else "", []).append(block)
    return {key: "\n".join(block.slice(prose) for block in group) for key, group in blocks.items()}
