"""The report's words, for a reader who has never seen the app."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from workbench.documents import Document
from workbench.results.graph import State
from workbench.review.pack.blocks import Block, Heading, Paper, Run, Table, Text, faint, strong, table, text
from workbench.review.pack.cards import card, decision_tone, outcome_tone, shortened, standing_of
from workbench.review.pack.dossier import Check, Dossier, Line, document_marks, moment
from workbench.review.pack.first_page import first_page
from workbench.review.records import Action, ItemKind, Summary
from workbench.sources.editions import spelled
from workbench.text.counting import counted
from workbench.text.workbook import Tone

LONGEST_IN_A_LIST = 150
MOST_NUMBERS = 12
_MEANINGS = {
    "Not established": "A quote or its source was not found, or the reasoning is broken. It may still be true.",
    State.MISQUOTED: "A quote that it rests on differs from its source. It may still be true.",
    State.ELSEWHERE: "A quote is real, but stands in another provision than the one cited.",
    State.NO_PROVISION: "The cited document has no such provision.",
    State.SOURCE_MISSING: "A document that it cites is not in the case.",
    State.RESTRICTED: "A document that it cites may not be used.",
    State.UNAVAILABLE: "A document or page that it cites could not be read.",
    State.CIRCULAR: "Its reasoning rests on itself.",
    State.STEP_MISSING: "It rests on a step that its author never gave.",
    State.NO_SOURCE: "It cites no provision.",
    State.NOT_VERIFIED: "A quote could not be relied on, as when its document’s language is not known.",
    State.FIGURE: "It states a period, an amount or a share that the quoted words do not have.",
    State.LIMIT: "A quote is real, but leaves out a negation, an exception or a condition.",
    State.EDITION: "The quoted edition may not be the one that applies.",
    State.PINPOINT: "A quote stands in another paragraph than the one cited.",
    State.CAVEAT: "A quote was found, but needs a look, as in a scan, a recital or a chapter with an exception.",
    State.PARTIAL: "A quote has only a part of its sentence, and does not say so.",
    "Evidence not assessed": "It cites a document that exists. Nobody but a reviewer has weighed that document.",
    "Rests on an assumption": "Its author took something for granted.",
    "Rests on your input": "It depends on a fact that was stated to its author, and that no document was asked about.",
    "A reading": "The quotes were found, but it interprets them, or something about a quote is in doubt.",
    "Quotes matched": "Every quote is real and exact. That does not show that they support it.",
    "Not checked": "The check says nothing about it. Facts and assumptions are never checked by machine.",
    "Possibly contradicted": "A source seems to say otherwise.",
    "No support found": "No passage was found that supports it. One may still exist.",
    "Partly supported at most": "A source seems to bear out some of it, but not all.",
    "Possibly supported": "A model is not sure. Read the passage before relying on it.",
    "Likely supported": "A model is fairly sure that the quoted passage supports it. Models can be wrong.",
    "No answer found": "No passage was found that answers the question. One may still exist.",
    "Not grounded in the documents": "The answer says something that the cited passages do not.",
    "Partly grounded": "A figure or a step of the answer could not be traced to a passage.",
    "Possible contradiction": "Two passages seem to disagree.",
    "Possible support": "One passage seems to show that an obligation in another was met.",
    "Conflict": "A document seems to go against the requirement.",
    "Nothing found": "No passage on the requirement was found in at least one document.",
    "Evidence found": "Each document has words on the requirement. Whether they suffice is for a reviewer.",
}


def paper_of(dossier: Dossier) -> Paper:
    sections = {
        "Summary": _summary(dossier),
        "How to read this report": _key(dossier),
        "Scope": _scope(dossier),
        "Outcomes and decisions": (block for check in dossier.checks for block in _check(check)),
        "What was not checked": _not_checked(dossier),
        "Models and versions": _models(dossier),
        "History": _history(dossier),
        "Checking this pack": _verification(dossier),
    }
    blocks = list(first_page(dossier))
    for title, section in sections.items():
        blocks += [Heading(1, Run(title)), *(list(section) or [text("Nothing has been checked yet.")])]
    packed = dossier.packed
    by = f" by {packed.exported_by}" if packed.exported_by else ""
    return Paper(
        kind="Audit report",
        title=dossier.title,
        subtitle=f"Exported on {moment(packed.exported_at)}{by}",
        standing="ALTERED RECORD" if packed.breaks else standing_of(dossier.signature),
        blocks=blocks,
    )


def _summary(dossier: Dossier) -> Iterator[Block]:
    if not dossier.checks:
        return
    lines, actions = dossier.lines, Counter(line.action for line in dossier.lines)
    undecided, waiting = actions[None], actions[Action.ASK_FOR_MORE]
    yield text(
        "This report shows what the statements under review rest on, what software found when it looked them up in "
        "the documents, and what a reviewer then decided. ",
        strong(f"{counted(len(dossier.checks), 'check')} gave {counted(len(lines), 'item')}"),
        f": {len(lines) - undecided - waiting:,} decided, {waiting:,} with more asked for and {undecided:,} undecided.",
    )
    if dossier.since_signing:
        yield text(strong("Since it was signed:\n"), "\n".join(dossier.since_signing), tone=Tone.DOUBTFUL)
    points = [(words, tone, found) for words, tone, found in _points(dossier) if found]
    yield from table(
        {"Needs attention": 48, "Count": 9, "Where": 43},
        ((text(words, tone=tone), f"{len(found):,}", _some(found)) for words, tone, found in points),
    )
    yield from table(
        {"Item": 7, "Statement": 51, "The check found": 21, "Decision": 21},
        (
            (
                line.number,
                _statement(line.subject.summary),
                text(line.subject.summary.outcome, tone=outcome_tone(line)),
                text(line.state, " (stale)" * bool(line.stale), tone=decision_tone(line)),
            )
            for line in lines
        ),
    )


def _some(numbers: Sequence[str]) -> str:
    more = f" and {len(numbers) - MOST_NUMBERS:,} more" if len(numbers) > MOST_NUMBERS else ""
    return ", ".join(numbers[:MOST_NUMBERS]) + more


def _statement(summary: Summary) -> Text:
    if summary.headline and summary.kind is ItemKind.ANSWER:
        return text(
            strong(f"{shortened(summary.headline, LONGEST_IN_A_LIST)} "), shortened(summary.text, LONGEST_IN_A_LIST)
        )
    return text(strong(f"{summary.label}. "), shortened(summary.brief, LONGEST_IN_A_LIST))


def _points(dossier: Dossier) -> Iterator[tuple[str, Tone, list[str]]]:
    def numbers(lines: Iterable[Line]) -> list[str]:
        return [line.number for line in lines]

    lines = dossier.lines
    accepted = [(check, line) for check in dossier.checks for line in check.lines.values() if line.action == "accept"]
    unconfirmed = (line for _, line in accepted if line.subject.summary.needs_reason)
    undermined = (line for check, line in accepted if any(o.action is Action.DISPUTE for o in check.rests_on(line)))
    yield (
        "A gap, by a reviewer’s decision",
        Tone.BAD,
        numbers(line for line in lines if line.subject.summary.is_gap(line.action)),
    )
    yield "Accepted, although the check did not confirm it", Tone.BAD, numbers(unconfirmed)
    yield "Accepted, although it rests on something disputed", Tone.BAD, numbers(undermined)
    yield "Stale: a source changed after the check", Tone.BAD, numbers(line for line in lines if line.stale)
    yield "No decision", Tone.DOUBTFUL, numbers(line for line in lines if not line.decision)
    yield "More was asked for", Tone.DOUBTFUL, numbers(line for line in lines if line.action is Action.ASK_FOR_MORE)
    yield "Checks with further warnings", Tone.DOUBTFUL, [f"check {c.number}" for c in dossier.checks if c.warnings]


def _key(dossier: Dossier) -> Iterator[Block]:
    yield text(
        "Three things are kept apart. ",
        strong("A quote was found: "),
        "software compared it with the source, word for word. ",
        strong("A model suggests: "),
        "the opinion of a language model, which can be wrong. ",
        strong("A reviewer decided: "),
        "a person’s judgement, with a name and a time. A decision never changes what the check found, and no result "
        "of a check says that a statement is true.",
    )
    yield text(
        "Cited words are highlighted, with the text around them in grey; a mark such as [D1] names the document’s "
        "version under Scope. Labels such as C1 and K1 are the author’s own, for the steps of their reasoning. A "
        "conclusion’s evidence ceiling is the most that its sources could carry, whatever its author declared."
    )
    lines = sorted(dossier.lines, key=lambda line: line.subject.summary.concern)
    tones = {line.subject.summary.outcome: outcome_tone(line) for line in lines}
    yield from table(
        {"The check found": 26, "It means": 74},
        ((text(outcome, tone=tone), _MEANINGS[outcome]) for outcome, tone in tones.items() if outcome in _MEANINGS),
    )


def validity(document: Document) -> str:
    edition = document.edition
    if edition is None:
        return "No dates given"
    facts = [
        edition.valid_from and f"from {spelled(edition.valid_from)}",
        edition.valid_to and f"until {spelled(edition.valid_to)}",
        edition.celex and f"CELEX {edition.celex}",
        edition.fetched_on and f"fetched on {spelled(edition.fetched_on)}",
        edition.confirmed_by and f"confirmed by {edition.confirmed_by}",
    ]
    words = ", ".join(str(fact) for fact in facts if fact) or "no dates given"
    return words[0].upper() + words[1:]


def _scope(dossier: Dossier) -> Iterator[Block]:
    marks = document_marks(dossier.state)
    yield from table(
        {"Check": 8, "Subject": 53, "Kind": 14, "Run on": 18, "Items": 7},
        (
            (str(c.number), c.result.title, c.kind, spelled(c.result.created_at.date()), f"{len(c.lines):,}")
            for c in dossier.checks
        ),
    )
    yield from table(
        {"No.": 6, "Document": 33, "Edition": 25, "What was read": 21, "Use": 15},
        (
            (
                marks[d.id],
                text(strong(d.name), faint(f"\n{d.file_name}\nAdded {moment(d.recorded_at)}")),
                validity(d),
                d.receipt.in_words,
                text(dossier.use_of(d), tone=Tone.DOUBTFUL if d.id in dossier.packed.withheld else None),
            )
            for d in dossier.state.documents
        ),
    )


def _check(check: Check) -> Iterator[Block]:
    yield Heading(2, Run(f"Check {check.number}: {check.result.title}"))
    yield text(faint(" ".join([f"{check.kind}, run on {moment(check.result.created_at)}.", *check.about])))
    yield from (card(check, line) for line in check.lines.values())
    yield from table(
        {f"Further warnings on check {check.number}": 100}, ([text(w, tone=Tone.DOUBTFUL)] for w in check.warnings)
    )


def _in_checks(found: Iterable[tuple[str, Check]], dossier: Dossier) -> list[tuple[str, str]]:
    numbers = defaultdict(list)
    for words, check in found:
        numbers[words].append(str(check.number))
    return [(words, "All" if len(n) == len(dossier.checks) else ", ".join(n)) for words, n in numbers.items()]


def not_checked(dossier: Dossier) -> list[tuple[str, str]]:
    """Each gap, with the checks or the document that it concerns."""
    gaps = []
    for document in dossier.state.documents:
        if document.id in dossier.packed.withheld:
            gaps.append(("Its owner has withheld it, so this pack has neither its file nor its text.", document.name))
        if pages := document.receipt.pages_not_read:
            gaps.append((f"Page {', '.join(map(str, pages))} could not be read.", document.name))
        if pages := document.receipt.pages_by_ocr:
            gaps.append((f"{counted(len(pages), 'page')} read from a scan, which can be misread.", document.name))
    return gaps + _in_checks(((words, check) for check in dossier.checks for words in check.not_checked), dossier)


def _not_checked(dossier: Dossier) -> list[Table]:
    return table({"Not checked": 78, "Check or document": 22}, not_checked(dossier))


def models(dossier: Dossier) -> list[tuple[str, str]]:
    used = _in_checks(((f"Model: {name}", check) for check in dossier.checks for name in check.models), dossier)
    return used + _in_checks((("No model", check) for check in dossier.checks if not check.models), dossier)


def _models(dossier: Dossier) -> Iterator[Block]:
    readers = sorted({reading.reader_version for source in dossier.packed.sources for reading in source.readings})
    signed = f", and signed with {dossier.state.release}" if dossier.signature else ""
    read = f" The sources were read by version {', '.join(map(str, readers))} of its file reader." if readers else ""
    yield text(f"This pack was written with Claim Workbench {dossier.packed.release}{signed}.{read}")
    yield from table({"Used": 78, "Check": 22}, models(dossier))


def _history(dossier: Dossier) -> list[Table]:
    numbers = {line.id: line.number for line in dossier.lines}
    return table(
        {"No.": 6, "Time (UTC)": 17, "By": 15, "Item": 7, "Event": 55},
        (
            (
                str(e.number),
                f"{e.at:%Y-%m-%d %H:%M}",
                e.actor or "",
                numbers.get(e.item_id or "", ""),
                text(
                    e.words,
                    f"\n“{shortened(e.statement, LONGEST_IN_A_LIST)}”" * bool(e.statement),
                    faint(f"\n{e.note}" * bool(e.note)),
                ),
            )
            for e in dossier.events
        ),
    )


def _verification(dossier: Dossier) -> Iterator[Block]:
    yield text(
        "This report belongs to a ZIP file that also holds the full results, the history and the cited sources. "
        "Whoever exported it was shown a fingerprint to keep elsewhere. To learn whether anything has changed since, "
        "install Claim Workbench and run:\n",
        strong("workbench check-pack PACK.zip --fingerprint FINGERPRINT"),
    )
    yield text(
        "Each event of the history is sealed to the one before it, and the reports to the last, so an edit shows. "
        "The seal uses no secret: someone who rewrites the whole pack can seal it again, and only the fingerprint that "
        "was kept exposes that. Times come from the clock of the machine. "
        "Where the app is used without a login, a name is only what was typed."
    )
    if dossier.events:
        yield text(faint(f"Seal of the last event, no. {dossier.events[-1].number}: {dossier.events[-1].hash}"))
