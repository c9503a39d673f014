"""Sets two revisions of a result side by side."""

from collections import Counter
from dataclasses import replace
from itertools import zip_longest

from workbench.errors import ModelUnavailableError
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.results.stored import Keepable
from workbench.review import index
from workbench.review.context import ReviewContext
from workbench.review.passages import Passages
from workbench.review.records import ChangedWords, Decision, ItemChange, Movement, Revision
from workbench.text.counting import counted
from workbench.text.diffs import Change, word_diff

RESTORED = "revision_restored"


def refuse_empty_revision(context: ReviewContext, revised: Result, body: Keepable) -> None:
    """A check that could not run must not take the place of one that did, and of its decisions."""
    reason = body.why_not_run
    if (
        reason
        and not (revised.blanked or revised.unreadable)
        and not context.results.body(revised, Keepable).why_not_run
    ):
        raise ModelUnavailableError(f"It could not be checked again, so the last result stays. {reason}")


def compare(context: ReviewContext, case: Case, before: Result, after: Result) -> Revision:
    passages = Passages(context.catalogue)
    with context.cases.database.read() as connection:
        decisions = {
            id_: [decision for decision in made if decision.number < after.number]
            for id_, made in index.decisions_on(connection, case, None).items()
        }
    old, new = (
        {
            found.id: replace(found, subject=passages.guarded(found.subject))
            for found in index.placed(context, case, result, passages, lambda _: decisions)
        }
        for result in (before, after)
    )
    changes = []
    for id_ in new | old:
        last = next(iter(decisions.get(id_, ())), None)
        changes.append(_change(id_, old.get(id_), new.get(id_), last, passages))
    changes.sort(key=lambda change: list(Movement).index(change.movement))
    return Revision(before=before, after=after, headline=_headline(changes, before), changes=tuple(changes))


def _change(
    item_id: str, old: index.Placed | None, new: index.Placed | None, last: Decision | None, passages: Passages
) -> ItemChange:
    before, after = old and old.subject.summary, new and new.subject.summary
    words: tuple[ChangedWords, ...] = ()
    movement = Movement.ADDED if new else Movement.REMOVED
    if old and new and before and after:
        same = (old.basis, before.outcome, before.ceiling) == (new.basis, after.outcome, after.ceiling)
        movement = Movement.SAME if same else Movement.CHANGED
        words = () if old.basis == new.basis else _changed_words(old, new, passages)
    return ItemChange(
        item_id=item_id,
        movement=movement,
        before=before,
        after=after,
        words=words,
        decision=last,
        carried_over=bool(last and new and last.basis == new.basis),
    )


def _changed_words(old: index.Placed, new: index.Placed, passages: Passages) -> tuple[ChangedWords, ...]:
    before, after = _texts(old, passages), _texts(new, passages)
    found = []
    for where in after | before:
        was, now = before.get(where, []), after.get(where, [])
        if None in was + now:
            continue
        gone, come = [text for text in was if text not in now], [text for text in now if text not in was]
        for old_text, new_text in zip_longest(gone, come):
            runs = word_diff(old_text or "", new_text or "")
            if any(run.change is not Change.SAME for run in runs):
                found.append(ChangedWords(where=where, words=runs))
    return tuple(found)


def _texts(found: index.Placed, passages: Passages) -> dict[str, list[str | None]]:
    """None stands for the words of a withheld document."""
    summary = found.subject.summary
    texts: dict[str, list[str | None]] = {f"The {summary.kind} itself": [summary.text]}
    texts |= {name: [words] for name, words in found.subject.steps}
    for place in found.places:
        withheld = passages.document(place.span.document_id).withheld
        texts.setdefault(place.where, []).append(None if withheld else passages.words(place.span))
        around = texts.setdefault(f"{place.where}: its definitions and qualifiers", [])
        around += [None] if withheld else passages.surroundings(place)
    return texts


def _headline(changes: list[ItemChange], before: Result) -> str:
    moved = Counter(change.movement for change in changes)
    names = {Movement.CHANGED: "changed", Movement.ADDED: "new", Movement.REMOVED: "gone", Movement.SAME: "unchanged"}
    tally = ", ".join(f"{moved[movement]:,} {name}" for movement, name in names.items() if moved[movement])
    sentences = [f"{counted(len(changes), 'item')}: {tally}." if changes else "Neither revision has an item."]
    if decided := [change for change in changes if change.decision and change.after]:
        carried = sum(change.carried_over for change in decided)
        again = f"; {len(decided) - carried:,} to be made again" if carried < len(decided) else ""
        sentences.append(f"{counted(carried, 'decision')} carried over{again}.")
    if before.blanked:
        sentences.append("The earlier revision was blanked when a document was removed, so it cannot be shown.")
    return " ".join(sentences)
