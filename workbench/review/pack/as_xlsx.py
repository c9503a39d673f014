"""The report as a workbook, with one row for each item, quote, decision and event."""

from collections.abc import Iterator

from workbench.review.pack import report
from workbench.review.pack.cards import CEILINGS, decided, decision_tone, found, outcome_tone
from workbench.review.pack.dossier import Check, Dossier, Line, document_marks
from workbench.review.records import Action
from workbench.text.diffs import Change
from workbench.text.workbook import Sheet, Tone, Toned, Value, workbook

Row = dict[str, Value | Toned]
_DIFF = {Change.SAME: "{}", Change.REMOVED: "[removed: {}] ", Change.ADDED: "[added: {}] "}


def as_xlsx(dossier: Dossier, standing: str) -> bytes:
    lines = dossier.lines
    sheets: dict[str, list[Row]] = {
        "Case": [{"About": about, "This case": value} for about, value in _case(dossier, standing)],
        "Items": [_item(check, line) for check in dossier.checks for line in check.lines.values()],
        "Quotes": [row for line in lines for row in _quotes(line)],
        "Decisions": [row for line in lines for row in _decisions(line)],
        "Changes": [row for line in lines for row in _changes(line)],
        "Checks": [_check(check) for check in dossier.checks],
        "Documents": list(_documents(dossier)),
        "Not checked": [{"Not checked": gap, "Check or document": where} for gap, where in report.not_checked(dossier)],
        "History": list(_history(dossier)),
    }
    filled = {name: rows for name, rows in sheets.items() if rows}
    return workbook([Sheet(name, list(rows[0]), [list(row.values()) for row in rows]) for name, rows in filled.items()])


def _toned(words: str, tone: Tone | None) -> Value | Toned:
    return Toned(words, tone) if tone else words


def _case(dossier: Dossier, standing: str) -> Iterator[tuple[str, Value | Toned]]:
    packed, signature = dossier.packed, dossier.signature
    yield "Name", dossier.title
    yield from (("Subject", dossier.file.subject), ("Owner", dossier.file.owner))
    if conclusion := dossier.file.conclusion:
        yield from (("Conclusion", conclusion.verdict.capitalize()), ("Reasons", conclusion.note))
        yield from (("Concluded by", conclusion.reviewer), ("Next review", conclusion.next_review))
    yield "Standing", _toned(standing, None if signature and not packed.breaks else Tone.DOUBTFUL)
    yield from (("Altered", Toned(broken, Tone.BAD)) for broken in packed.breaks)
    if signature:
        yield "Submitted by", signature.submitted_by
        yield "Signed by", signature.reviewer
        yield "Signed (UTC)", signature.at
        yield "Note", signature.note
    yield from (("Since it was signed", why) for why in dossier.since_signing)
    yield "Items", len(dossier.lines)
    yield "Without a decision", sum(line.decision is None for line in dossier.lines)
    yield "With an open request", sum(line.action is Action.ASK_FOR_MORE for line in dossier.lines)
    yield "Exported (UTC)", packed.exported_at
    yield "Exported by", packed.exported_by
    yield "Written with", f"Claim Workbench {packed.release}"
    yield "How to read it", "No result of a check says that a statement is true. The file report.pdf explains each."


def _item(check: Check, line: Line) -> Row:
    summary, decision = line.subject.summary, line.decision
    return {
        "Item": line.number,
        "Check": check.result.title,
        "What": summary.label,
        "Question or point": summary.headline,
        "Statement": summary.text,
        "The check found": _toned(summary.outcome, outcome_tone(line)),
        "Evidence ceiling": summary.ceiling and CEILINGS[summary.ceiling],
        "Because": "\n".join(line.subject.because),
        "A model suggests": line.subject.suggestion,
        "Rests on items": ", ".join(other.number for other in check.rests_on(line)),
        "Decision": _toned(line.state, decision_tone(line)),
        "Reviewer": decision.reviewer if decision else None,
        "Decided (UTC)": decision.at if decision else None,
        "Note": decision.note if decision else None,
        "Stale": "\n".join(line.stale),
    }


def _quotes(line: Line) -> Iterator[Row]:
    for excerpt in filter(None, (*line.excerpts, line.attached)):
        span = excerpt.span
        yield {
            "Item": line.number,
            "Role": excerpt.role,
            "Where": excerpt.where,
            "Before": excerpt.before,
            "The source says": excerpt.text,
            "After": excerpt.after,
            "Quoted as, and not confirmed": excerpt.quoted,
            "Remark": excerpt.remark,
            "Stored text": span.reading_id if span else None,
            "From": span.start if span else None,
            "To": span.end if span else None,
        }


def _decisions(line: Line) -> Iterator[Row]:
    for decision in filter(None, (line.decision, *line.earlier)):
        yield {
            "Item": line.number,
            "Decision": decided(decision),
            "Stands": "Yes" if decision is line.decision else "No",
            "Note": decision.note,
            "Replies": "\n".join(reply.text for reply in line.replies_to.get(decision.number, ())),
            "History no.": decision.number,
        }


def _changes(line: Line) -> Iterator[Row]:
    before = line.change.before if line.change else None
    for changed in line.changed_words:
        words = (_DIFF[run.change].format(run.text) for run in changed.words)
        yield {
            "Item": line.number,
            "Found before": found(before) if before else None,
            "Found now": found(line.subject.summary),
            "Where": changed.where,
            "Words": "".join(words),
        }


def _check(check: Check) -> Row:
    return {
        "Check": check.number,
        "Subject": check.result.title,
        "Kind": check.kind,
        "Run (UTC)": check.result.created_at,
        "About": "\n".join(check.about),
        "Warnings": "\n".join(check.warnings),
        "Models": "\n".join(check.models) or "None",
        "Result": check.result.id,
    }


def _documents(dossier: Dossier) -> Iterator[Row]:
    marks = document_marks(dossier.state)
    for document in dossier.state.documents:
        yield {
            "No.": marks[document.id],
            "Document": document.name,
            "File": document.file_name,
            "Language": document.language,
            "Edition": report.validity(document),
            "Added (UTC)": document.recorded_at,
            "What was read": document.receipt.in_words,
            "Use": dossier.use_of(document),
            "SHA-256": document.sha256,
        }


def _history(dossier: Dossier) -> Iterator[Row]:
    for e in dossier.events:
        yield {
            "No.": e.number,
            "Time (UTC)": e.at,
            "By": e.actor,
            "Event": e.words,
            "Decided on": e.statement,
            "Note": e.note,
            "Seal": e.hash,
        }
