"""One item of the report: the statement, what the check found, the quotes, and the decision."""

from collections.abc import Iterator, Sequence

from workbench.results.graph import Strength
from workbench.review.events import asked_of
from workbench.review.pack.blocks import Run, Style, Table, Text, faint, strong, text
from workbench.review.pack.dossier import Check, Line, moment
from workbench.review.passages import Excerpt
from workbench.review.records import Action, Concern, Decision, ItemKind, Summary
from workbench.review.replies import Reply
from workbench.review.signing import Signature
from workbench.sources.editions import spelled
from workbench.text.diffs import Change, DiffRun
from workbench.text.workbook import Tone

# A quote may be a whole annex. The pack's sources have all of it.
LONGEST_QUOTE = 3000
AROUND_A_CHANGE = 90
CEILINGS = {
    Strength.UNVERIFIED: "unverified",
    Strength.INT: "a reading",
    Strength.DET: "settled, if the quotes support it",
}


def shortened(words: str, longest: int) -> str:
    words = " ".join(words.split())
    return words if len(words) <= longest else f"{words[:longest].rsplit(' ', 1)[0]} …"


def outcome_tone(line: Line) -> Tone | None:
    """Never good: no result of a check is a pass."""
    return {Concern.FAILED: Tone.BAD, Concern.DOUBTFUL: Tone.DOUBTFUL}.get(line.subject.summary.concern)


def decision_tone(line: Line) -> Tone | None:
    return Tone.DOUBTFUL if line.stale or line.action in (None, Action.ASK_FOR_MORE) else None


def found(summary: Summary) -> str:
    ceiling = f" Evidence ceiling: {CEILINGS[summary.ceiling]}." if summary.ceiling else ""
    return f"{summary.outcome}.{ceiling}"


def decided(decision: Decision) -> str:
    asked = f" {asked_of(decision)}." if decision.owner else ""
    return f"{decision.words}. Decided by {decision.reviewer} on {moment(decision.at)}.{asked}"


def replied(reply: Reply) -> Text:
    return text(reply.text, faint(f"\nRecorded by {reply.recorded_by} on {moment(reply.at)}."))


def standing_of(signature: Signature | None) -> str:
    return f"Signed on {spelled(signature.at.date())}" if signature else "DRAFT"


def result_label(summary: Summary) -> str:
    return "The reviewer" if summary.kind is ItemKind.OWN_FINDING else "The check found"


def statement_of(summary: Summary) -> list[tuple[str, str]]:
    """An answer stands beside its question, and a requirement's own words before all that it says with its lead-in."""
    if summary.headline and summary.kind is ItemKind.ANSWER:
        return [("Question", summary.headline), ("Answer", summary.text)]
    if summary.headline:
        return [("Requirement", summary.headline), ("With its lead-in", summary.text)]
    return [("Issue" if summary.kind is ItemKind.OWN_FINDING else "Statement", summary.text)]


def card(check: Check, line: Line) -> Table:
    summary = line.subject.summary
    rows = [(text(faint(label)), cell) for label, cell in _rows(check, line)]
    return Table([18, 82], [text(strong(f"Item {line.number}")), text(strong(summary.label))], rows, card=True)


def _rows(check: Check, line: Line) -> Iterator[tuple[str, Text]]:
    subject, summary = line.subject, line.subject.summary
    yield from ((label, text(words)) for label, words in statement_of(summary))
    because = "".join(f"\n• {reason}" for reason in subject.because)
    outcome = strong(f"{summary.outcome}.")
    yield (
        result_label(summary),
        text(outcome, found(summary).removeprefix(outcome.text), because, tone=outcome_tone(line)),
    )
    if subject.suggestion:
        yield "A model suggests", text(subject.suggestion)
    for name, words in subject.steps:
        if name.startswith("Interpretation") and words not in because:
            yield name, text(words)
    for excerpt in line.excerpts:
        yield excerpt.role, quoted(excerpt)
    if inputs := check.rests_on(line):
        listed = (f"{other.subject.summary.label} (item {other.number}): {other.state.lower()}" for other in inputs)
        yield "Rests on", text("\n".join(listed))
    if line.stale:
        yield "Stale", text("\n".join(line.stale), tone=Tone.BAD)
    if line.change and line.change.before and found(line.change.before) != found(summary):
        yield "Found before", text(found(line.change.before))
    for changed in line.changed_words:
        yield "Changed words", text(strong(f"{changed.where}\n"), *_diff(changed.words))
    yield "Decision", text(*_decision(check, line), tone=decision_tone(line))
    yield from (("Reply", replied(reply)) for reply in line.replies)
    if line.attached:
        yield line.attached.role, quoted(line.attached)
    for decision in line.earlier:
        yield "Earlier decision", text(faint("\n".join(filter(None, (decided(decision), decision.note)))))
        yield from (("Reply to that", replied(reply)) for reply in line.replies_to.get(decision.number, ()))


def _decision(check: Check, line: Line) -> Iterator[Run | str]:
    if line.decision is None:
        yield strong("None.")
        yield " The item or its sources changed after the earlier decision." * bool(line.earlier)
        return
    yield strong(decided(line.decision))
    if line.decision.result_id != check.result.id:
        yield " Carried over from an earlier run: the item and the words that it cites are the same."
    yield f"\n{line.decision.note}" * bool(line.decision.note)


def quoted(excerpt: Excerpt, longest: int = LONGEST_QUOTE) -> Text:
    runs: list[Run | str] = [strong(excerpt.where or "No source named")]
    if excerpt.quoted:
        runs += ["\nQuoted as: ", f"“{excerpt.quoted}”"]
    if excerpt.text:
        cut = len(excerpt.text) - longest
        rest = f" [and {cut:,} more characters, in the pack’s sources]" if cut > 0 else excerpt.after
        runs += ["\nThe source says: " if excerpt.quoted else "\n", faint(excerpt.before)]
        runs += [Run(excerpt.text[:longest], Style.PLAIN if excerpt.quoted else Style.MARKED), faint(rest)]
    return text(*runs, f"\n{excerpt.remark}" * bool(excerpt.remark))


def _diff(runs: Sequence[DiffRun]) -> Iterator[Run]:
    for position, run in enumerate(runs):
        if run.change is not Change.SAME:
            yield Run(run.text.rstrip(), Style.REMOVED if run.change is Change.REMOVED else Style.ADDED)
            yield Run(" " * (run.change is Change.REMOVED or run.text[-1:].isspace()))
        elif len(run.text) <= 2 * AROUND_A_CHANGE:
            yield faint(run.text)
        else:
            head = run.text[:AROUND_A_CHANGE].rsplit(" ", 1)[0] if position else ""
            tail = run.text[-AROUND_A_CHANGE:].split(" ", 1)[-1] if position < len(runs) - 1 else ""
            yield faint(f"{head} … {tail}".lstrip())
