"""Makes a result's next revision, and sets it beside the one before."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from itertools import zip_longest

from workbench.documents import Record
from workbench.errors import ConflictError, ModelUnavailableError, NotFoundError
from workbench.library import history
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.progress import Progress
from workbench.results.stored import Keepable
from workbench.review import index
from workbench.review.context import ReviewContext
from workbench.review.passages import Passages
from workbench.review.records import Decision, Summary
from workbench.text.counting import counted
from workbench.text.diffs import Change, DiffRun, word_diff

RESTORED = "revision_restored"

RunAgain = Callable[[Case, Result, Result, Progress], str]
"""Runs what the first result was asked as the revision after the second, and gives its id."""


class Movement(StrEnum):
    CHANGED = "changed"
    ADDED = "added"
    REMOVED = "removed"
    SAME = "same"


class ChangedWords(Record):
    where: str
    words: tuple[DiffRun, ...]


class ItemChange(Record):
    item_id: str
    movement: Movement
    before: Summary | None
    after: Summary | None
    words: tuple[ChangedWords, ...]
    """In the item itself, in the steps that it rests on and in the provisions that it cites."""
    decision: Decision | None
    """The last one made before the later revision."""
    carried_over: bool


class Revision(Record):
    """Two revisions of a result, item by item, the changed first."""

    before: Result
    after: Result
    headline: str
    changes: tuple[ItemChange, ...]


def recheck(context: ReviewContext, run_again: RunAgain, result_id: str, progress: Progress) -> Revision:
    latest = context.results.revisions(context.results.get(result_id))[0]
    place = context.cases.get(latest.case)
    context.cases.refuse_signed(place.name)
    return changes_in(context, run_again(place, latest, latest, progress))


def restore(context: ReviewContext, run_again: RunAgain, result_id: str, progress: Progress) -> Revision:
    earlier = context.results.get(result_id)
    place, all_of_them = context.cases.get(earlier.case), context.results.revisions(earlier)
    if all_of_them[0].id == earlier.id:
        raise ConflictError("id: this is the latest revision already. Name an earlier one.")
    context.cases.refuse_signed(place.name)
    made = run_again(place, earlier, all_of_them[0], progress)
    with context.cases.changing(place) as connection:
        number = len(all_of_them) - all_of_them.index(earlier)
        history.append(connection, place.id, RESTORED, result_id=earlier.id, revision=number, made=made)
    return changes_in(context, made)


def changes_in(context: ReviewContext, result_id: str) -> Revision:
    after = context.results.get(result_id)
    if after.revises is None:
        raise NotFoundError("This is the first revision of its check, so there is nothing to compare it with.")
    before = context.results.get(after.revises)
    return compare(context, context.cases.get(after.case), before, after)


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
    cited_before, cited_after = ({place.where for place in side.places} for side in (old, new))
    before, after = _texts(old, cited_after, passages), _texts(new, cited_before, passages)
    # A provision that only one side cites has not changed, though all its words are gone or new.
    remarks = dict.fromkeys(cited_after - cited_before, " (newly cited)")
    remarks |= dict.fromkeys(cited_before - cited_after, " (no longer cited)")
    found = []
    for where in after | before:
        was, now = before.get(where, []), after.get(where, [])
        if None in was + now:
            continue
        gone, come = [text for text in was if text not in now], [text for text in now if text not in was]
        for old_text, new_text in zip_longest(gone, come):
            runs = word_diff(old_text or "", new_text or "")
            if any(run.change is not Change.SAME for run in runs):
                found.append(ChangedWords(where=where + remarks.get(where, ""), words=runs))
    return tuple(found)


def _texts(found: index.Placed, cited_by_other: set[str], passages: Passages) -> dict[str, list[str | None]]:
    """None stands for the words of a withheld document."""
    summary = found.subject.summary
    texts: dict[str, list[str | None]] = {f"The {summary.kind} itself": [summary.text]}
    texts |= {name: [words] for name, words in found.subject.steps}
    for place in found.places:
        withheld = passages.document(place.span.document_id).withheld
        texts.setdefault(place.where, []).append(None if withheld else passages.words(place.span))
        if place.where in cited_by_other:
            around = texts.setdefault(f"{place.where}: its definitions, qualifiers and related text", [])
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
