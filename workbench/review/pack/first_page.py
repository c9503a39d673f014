"""The report's first page, which stands alone: the subject, the conclusion, who signed, the gaps and the actions."""

from collections.abc import Iterator, Sequence
from datetime import date

from workbench.results.own_finding import Rating
from workbench.review.approval import without_address
from workbench.review.case_file import CaseFile, Stage, Verdict
from workbench.review.pack.blocks import Block, Heading, PageBreak, Run, Table, Text, facts, faint, strong, table, text
from workbench.review.pack.cards import shortened
from workbench.review.pack.dossier import Dossier, Line, moment
from workbench.review.records import Action, Concern, Decision, ItemKind
from workbench.review.signing import Signature
from workbench.sources.editions import spelled
from workbench.text.counting import counted
from workbench.text.workbook import Tone

# Word cannot shrink a page, so these limits keep it to one with names of usual length. What they cut follows it.
MOST_GAPS, MOST_ACTIONS = 5, 4
LONGEST_REASONS, MOST_LINES, LONGEST_ROW = 600, 5, 130
_TONES = {Verdict.APPROVED: Tone.GOOD, Verdict.WITH_CONDITIONS: Tone.DOUBTFUL, Verdict.REJECTED: Tone.BAD}
# A gap in the documents themselves comes before a fault in what an author said of them.
_KINDS = (ItemKind.OWN_FINDING, ItemKind.CELL, ItemKind.REQUIREMENT, ItemKind.FINDING)
# A rejected statement must not read as true, nor a graph's "Conclusion K1" as the reviewer's.
_LEAD_INS = dict.fromkeys((ItemKind.CONCLUSION, ItemKind.CLAIM, ItemKind.FACT), "It was claimed: ") | {
    ItemKind.ASSUMPTION: "It was assumed: "
}


def first_page(dossier: Dossier) -> Iterator[Block]:
    """The page, and after its end whatever did not fit."""
    file, conclusion = dossier.file, dossier.file.conclusion
    if broken := dossier.packed.breaks:
        yield text(strong("The stored record was altered. Do not rely on it.\n"), "\n".join(broken), tone=Tone.BAD)
    next_review = spelled(conclusion.next_review) if conclusion and conclusion.next_review else ""
    yield from facts({"Subject": file.subject, "Owner": file.owner, "Next review": next_review})
    if conclusion:
        verdict = strong(f"Conclusion: {conclusion.verdict}.\n")
        yield text(verdict, _opening(conclusion.note), tone=_TONES[conclusion.verdict])
    else:
        yield text(strong("No conclusion was recorded."))
    yield _signing(dossier)
    if moved := dossier.since_signing:
        more = f" And {counted(len(moved) - 1, 'other change')}, under Summary." * (len(moved) > 1)
        yield text(strong("Since it was signed: "), moved[0], more, tone=Tone.DOUBTFUL)
    gaps, asked = _gaps(dossier), _actions(dossier)
    no_gap = "No gap was recorded. That does not show that there is none: see “What was not checked”."
    yield from _top("Top gaps", _gap_table(gaps[:MOST_GAPS]), no_gap, len(gaps) - MOST_GAPS)
    yield from _top(
        "Open actions", _action_table(asked[:MOST_ACTIONS]), "No request is open.", len(asked) - MOST_ACTIONS
    )
    yield PageBreak()
    if conclusion and _opening(conclusion.note) != conclusion.note:
        yield from (Heading(1, Run("The reasons in full")), text(conclusion.note))
    if len(gaps) > MOST_GAPS:
        yield Heading(1, Run("Further gaps"))
        yield from _gap_table(gaps[MOST_GAPS:])
    if len(asked) > MOST_ACTIONS:
        yield Heading(1, Run("Further open actions"))
        yield from _action_table(asked[MOST_ACTIONS:])


def _top(title: str, tables: Sequence[Table], if_none: str, more: int) -> Iterator[Block]:
    yield Heading(1, Run(title))
    yield from tables
    if not tables:
        yield text(if_none)
    if more > 0:
        yield text(faint(f"And {more:,} more, listed after this page."))


def _opening(reasons: str) -> str:
    lines = [line for line in reasons.splitlines() if line.strip()]
    if len(reasons) <= LONGEST_REASONS and len(lines) <= MOST_LINES:
        return reasons
    return f"{shortened(reasons, LONGEST_REASONS)} [In full on the next page.]"


def who_signed(file: CaseFile, signature: Signature | None) -> Iterator[Run | str]:
    if conclusion := file.conclusion:
        yield f"Concluded by {conclusion.reviewer} on {moment(conclusion.at)}.\n"
    if signature:
        yield strong(f"Signed by {signature.reviewer} on {moment(signature.at)}")
        yield ", who approved the reviewer’s conclusion." if signature.submitted_by else ", with no second person."
    else:
        yield strong("DRAFT. ")
        yield "It is awaiting approval." if file.stage is Stage.SUBMITTED else "Nobody has signed this case."


def _signing(dossier: Dossier) -> Text:
    lines, signature = dossier.lines, dossier.signature
    counts = {
        "with no decision": sum(line.decision is None for line in lines),
        "with an open request for more": sum(line.action is Action.ASK_FOR_MORE for line in lines),
        "stale, since a source changed after the check": sum(bool(line.stale) for line in lines),
    }
    left = "; ".join(f"{count:,} {words}" for words, count in counts.items() if count)
    state = f"Of {counted(len(lines), 'item')}: {left}." if left else "Every item had a decision." * bool(lines)
    if lost := sum(not check.has_result for check in dossier.checks):
        state = f"{state} {counted(lost, 'check')} gave no result: see “What was not checked”.".lstrip()
    note = f"\nThe signer’s note: “{shortened(signature.note, LONGEST_ROW)}”" if signature and signature.note else ""
    tone = Tone.DOUBTFUL if left or lost or not signature else Tone.GOOD
    return text(*who_signed(dossier.file, signature), note, f"\n{state}" * bool(state), tone=tone)


def _weight(line: Line) -> tuple[bool, bool, int, int]:
    summary = line.subject.summary
    kind = _KINDS.index(summary.kind) if summary.kind in _KINDS else len(_KINDS)
    rated_low = summary.kind is ItemKind.OWN_FINDING and Rating.LOW in line.subject.states
    settled = summary.is_gap(line.action)
    doubtful = not settled and summary.concern is not Concern.FAILED
    return not settled, doubtful, len(_KINDS) if rated_low else kind, line.subject.urgency


def _may_be_a_gap(line: Line) -> bool:
    """Still open, and either its check failed or nothing was found that meets a requirement."""
    summary = line.subject.summary
    least = Concern.DOUBTFUL if summary.kind in _KINDS else Concern.FAILED
    return line.action in (None, Action.ASK_FOR_MORE) and summary.concern <= least


def _gaps(dossier: Dossier) -> list[Line]:
    """What a reviewer found wrong, and then what a check did and nobody has decided on."""
    found = (line for line in dossier.lines if line.subject.summary.is_gap(line.action) or _may_be_a_gap(line))
    return sorted(found, key=_weight)


def _gap_table(gaps: Sequence[Line]) -> list[Table]:
    rows = ((_named(line), _verdict(line), line.number) for line in gaps)
    return table({"Gap": 72, "Standing": 20, "Item": 8}, rows)


def _named(line: Line) -> Text:
    summary = line.subject.summary
    # A reviewer's words seldom say whose contract they are about.
    name = "; ".join(each.where for each in line.excerpts) if summary.kind is ItemKind.OWN_FINDING else summary.label
    label = _LEAD_INS.get(summary.kind, f"{shortened(name, LONGEST_ROW)}. " * bool(name))
    settled = summary.is_gap(line.action) and line.action is not Action.ASK_FOR_MORE
    note = line.decision.note if line.decision and settled else ""
    why = f"\n{shortened(note, LONGEST_ROW)}" if note else ""
    return text(strong(label), shortened(summary.brief, 2 * LONGEST_ROW - len(label)), faint(why))


def _verdict(line: Line) -> Text:
    summary = line.subject.summary
    stale = " (stale)" * bool(line.stale)
    if not summary.is_gap(line.action):
        return text(f"{summary.outcome}; {line.state.lower()}{stale}", tone=Tone.DOUBTFUL)
    if summary.kind is ItemKind.OWN_FINDING:
        return text(f"{summary.outcome} by the reviewer{stale}", tone=Tone.BAD)
    # Release 0.1.0 recorded a confirmed conflict as "Accepted", which here would read as a risk that was accepted.
    return text(summary.wording(line.action)[1] if line.action else line.state, stale, tone=Tone.BAD)


def _actions(dossier: Dossier) -> list[tuple[Line, Decision]]:
    asked = [(line, line.decision) for line in dossier.lines if line.decision and line.action is Action.ASK_FOR_MORE]
    return sorted(asked, key=lambda pair: pair[1].due or date.max)


def _action_table(asked: Sequence[tuple[Line, Decision]]) -> list[Table]:
    rows = (
        (
            text(
                shortened(request.note or line.subject.summary.brief, LONGEST_ROW),
                faint(" (reply received)" * bool(line.replies)),
            ),
            shortened(without_address(request.owner or request.reviewer), LONGEST_ROW // 2),
            spelled(request.due) if request.due else "No date",
            line.number,
        )
        for line, request in asked
    )
    return table({"Asked for": 52, "Owner": 22, "Due": 18, "Item": 8}, rows)
