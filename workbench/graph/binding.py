"""Holds each clause and evidence node to the text that was served for it."""

from dataclasses import dataclass, field

from workbench.claims.caveats import Caveat, CaveatKind
from workbench.documents import EditionState, MarkKind, Range, Reading
from workbench.graph.composing import reference_to
from workbench.graph.locating import Location, crosses_rows, locate, locate_anywhere, resembling
from workbench.graph.refetch import address_of
from workbench.graph.schema import Citing, Clause, Evidence, wording
from workbench.results.graph import Check, Citation, Finding, Outcome, Reason, Severity, Status
from workbench.sources.editions import edition_name
from workbench.sources.shelf import split_reference
from workbench.sources.source import Refusal, Served, Source
from workbench.text.diffs import word_diff
from workbench.text.omissions import Omission, Position
from workbench.text.quotes import Quotation
from workbench.text.references import pinpoint_path

LONGEST_EXCERPT = 160
# An exception is of no use without its end. The source viewer has it whole, with any others.
LONGEST_CAVEAT, MOST_CAVEATS = 600, 4
SCOPE_NOTE = "chapter_exception"
_UNMARKED = {Position.HEAD: Check.OMITTED_HEAD, Position.TAIL: Check.OMITTED_TAIL}
_LIST_FRAMES = {
    Position.LEAD_IN: "the words that introduce the quoted point",
    Position.LEAD_OUT: "the words that close the quoted point's list",
}
_CAVEATS = {
    CaveatKind.QUALIFIER: "other words limit what it says",
    CaveatKind.HEADING: "it stands under a heading that forbids, excludes or voids it",
    CaveatKind.UNTICKED: "its box is not ticked",
    CaveatKind.ANSWER: "the answer beside it is not a plain yes",
    CaveatKind.DELETED: "it is wording that is deleted or replaced",
    CaveatKind.EARLIER_MAIL: "it is from an earlier mail, which the sender only quotes and may have withdrawn",
    CaveatKind.NO_STATEMENT: "it is a line of the contents, a title, a header or a footer, and states nothing",
    CaveatKind.COMMENT: "it is a comment in the margin, and no part of the text",
}


@dataclass
class Binding:
    """What was found out about one citing node."""

    node: Citing
    status: Status
    served: Served | None = None
    location: Location | None = None
    citation: Citation | None = None
    reasons: list[Reason] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def limit(self, outcome: Outcome, code: str, message: str, next_step: str) -> None:
        self.reasons.append(
            Reason(node_id=self.node.id, code=code, outcome=outcome, message=message, next_step=next_step)
        )

    def report(self, check: Check, severity: Severity, message: str) -> None:
        self.findings.append(Finding(check=check, severity=severity, node_id=self.node.id, message=message))

    def fail(self, status: Status, code: str, message: str, next_step: str) -> None:
        self.status = status
        self.limit(Outcome.NOT_ESTABLISHED, code, message, next_step)
        self.report(Check.NOT_BOUND, Severity.ERROR, message)


def bind(node: Citing, served: Served | Refusal, source: Source) -> Binding:
    binding = Binding(node, Status.RESOLVED_EVIDENCE if isinstance(node, Evidence) else Status.BOUND)
    if isinstance(served, Refusal):
        status = Status(served.kind)
        binding.fail(status, served.code, f"{status.replace('_', ' ')}: {served.reason}", served.remedy)
        return binding
    binding.served = served
    quotation = Quotation.parse(wording(node))
    path = pinpoint_path(node.pinpoint or "") if isinstance(node, Clause) else ()
    binding.location = locate(quotation, served, path)
    if binding.location:
        binding.citation = _cite_bound(binding.location)
        _check_omissions(binding, binding.location)
        _check_caveats(binding, binding.location)
        _check_text_quality(binding, binding.location)
        if path:
            _check_pinpoint(binding, binding.location, path)
    elif wording(node):
        binding.citation = _explain_mismatch(binding, quotation, served, source)
    else:
        binding.citation = _cite(served)
    _check_edition(binding, served)
    if binding.status is Status.BOUND:
        _check_language(binding, served)
    if binding.status is Status.RESOLVED_EVIDENCE:
        quoted = " and the quote matches" if binding.location else ""
        binding.limit(
            Outcome.EVIDENCE,
            "evidence_not_assessed",
            f"the document exists{quoted}, but whether it supports the claim was not assessed",
            "Read the document: the conclusion has a source, but has not been checked against it.",
        )
    return binding


def excerpt(text: str, longest: int = LONGEST_EXCERPT) -> str:
    words = " ".join(text.split()).strip(" ,;")
    return f"“{words}”" if len(words) <= longest else f"“{words[:longest].rpartition(' ')[0]} …”"


def _cite(served: Served, **found: object) -> Citation:
    document, reading, provision = served.document, served.reading, served.provision
    cited = served.ranges[0]
    return Citation.model_validate(
        {
            "reference": served.reference,
            "source_id": document.source_id,
            "document_id": document.id,
            "name": document.name,
            "label": provision.label if provision else f"Page {served.page_no}" if served.page_no else "",
            "title": provision.title if provision else "",
            "jurisdiction": document.jurisdiction,
            "language": document.language,
            "edition": served.standing.state,
            "served": reading.span(cited.start, cited.end),
            **found,
        }
    )


def _cite_bound(location: Location) -> Citation:
    reading = location.served.reading
    omitted = [each for each in location.omissions if not each.position.frames_list or each.qualifiers]
    limits = [*location.caveats, *location.scope_limits][:MOST_CAVEATS]
    return _cite(
        location.served,
        pieces=[reading.span(piece.start, piece.end) for piece in location.pieces],
        omitted=[reading.span(words.start, words.end) for words in (*omitted, *limits)],
        pinpoint=", ".join(location.pinpoints) or None,
        page_no=reading.page_at(location.whole.start),
        ocr=location.is_marked(MarkKind.OCR),
    )


def _explain_mismatch(binding: Binding, quotation: Quotation, served: Served, source: Source) -> Citation:
    reading, address, quote = served.reading, address_of(binding.node), wording(binding.node)
    cited = _cite(served)
    where = f"{cited.name}, {cited.label}" if cited.label else cited.name
    other = next((edition for edition in source.other_editions(address) if locate(quotation, edition)), None)
    if other:
        binding.report(
            Check.EDITION,
            Severity.ERROR,
            f"the quote matches only {edition_name(other.document)}, not {edition_name(served.document)}",
        )
    elif address.key and (place := locate_anywhere(quotation, served)):
        reference, label = _name_of(served, place)
        message = f"the quote is not in {where}: it stands in {label} ({reference})"
        binding.fail(
            Status.QUOTE_ELSEWHERE, "quote_elsewhere", message, f"Cite {reference}, and check that it applies."
        )
        return _cite(served, found_in=reference, **_near(served, place))
    message, next_step = (
        f"the quote is not in {where}",
        "Compare the quote with the source, correct it and check again.",
    )
    if other:
        message += f" as it stands; it is from {edition_name(other.document)}"
        next_step = "Quote the edition that applies, or check as of a day when the quoted one did."
    elif address.language and reading.language and address.language != reading.language:
        message += f", which is in {reading.language}; a quote in {address.language} cannot be compared with it"
        next_step = f"Quote the {reading.language} text, or add the document in {address.language}."
    elif any(
        crosses_rows(reading, pieces) for each in served.ranges for pieces in served.binder.places(quotation, each)
    ):
        message, next_step = f"the quote runs from one table row of {where} into another", "Quote each row by itself."
    elif reading.unread_pages:
        message += f" as far as it was read (pages not read: {', '.join(map(str, reading.unread_pages))})"
    binding.fail(Status.QUOTE_MISMATCH, "quote_mismatch", message, next_step)
    if place := resembling(quote, served):
        near = place.slice(reading.without_note_calls)
        quote = near[0] + quote[1:] if quote[0].lower() == near[0].lower() else quote  # A first capital is typography.
        return _cite(served, diff=word_diff(near, quote), **_near(served, place))
    return cited


def _near(served: Served, place: Range) -> dict[str, object]:
    reading = served.reading
    return {
        "nearest": reading.span(place.start, place.end),
        "page_no": reading.page_at(place.start),
        "ocr": reading.is_marked(place, MarkKind.OCR),
    }


def _name_of(served: Served, place: Range) -> tuple[str, str]:
    """The reference under which the place can be cited, and what a reader calls it."""
    reference = reference_to(served.reading, place)
    key = split_reference(reference)[1] or ""
    provision = served.reading.provision(key)
    return reference, provision.label if provision else f"page {key[2:]}" if key else "another part of the document"


def _check_omissions(binding: Binding, location: Location) -> None:
    for omission in location.omissions:
        left_out = omission.slice(location.served.reading.without_note_calls)
        words = excerpt(left_out)
        if not omission.marked and (check := _UNMARKED.get(omission.position)):
            how = "stops before its sentence ends" if check is Check.OMITTED_TAIL else "starts inside its sentence"
            binding.report(check, Severity.WARNING, f"the quote {how} and does not say so; it leaves out {words}")
        if omission.may_change_sense:
            _report_unfair(binding, _material(omission, excerpt(left_out, LONGEST_CAVEAT)))


def _check_caveats(binding: Binding, location: Location) -> None:
    reading = location.served.reading
    for caveat in location.caveats[:MOST_CAVEATS]:
        _report_unfair(binding, f"the quote is real, but {_told(caveat, reading)}")
    for limit in location.scope_limits[:MOST_CAVEATS]:
        words = excerpt(limit.slice(reading.without_note_calls), LONGEST_CAVEAT)
        message = f"the quote is exact, but {limit.where or 'another provision'} limits where it applies: {words}"
        next_step = "Check that this exception is not your case, and judge whether the quote supports the conclusion."
        binding.limit(Outcome.MATCHED, SCOPE_NOTE, message, next_step)
    cited = location.served.provision
    if location.recital and not (cited and cited.label == location.recital):
        message = f"the quote stands in {location.recital}, which gives reasons and lays down no rule"
        binding.report(Check.RECITAL, Severity.WARNING, message)


def _told(caveat: Caveat, reading: Reading) -> str:
    words = excerpt(caveat.slice(reading.without_note_calls), LONGEST_CAVEAT)
    return f"{_CAVEATS[caveat.kind]}{f' ({caveat.where})' * bool(caveat.where)}: {words}"


def _report_unfair(binding: Binding, message: str) -> None:
    binding.report(Check.MATERIAL_OMISSION, Severity.WARNING, message)
    next_step = "Read the words that were left out, and decide whether they change the conclusion."
    binding.limit(Outcome.READING, "material_omission", message, next_step)


def _material(omission: Omission, words: str) -> str:
    if omission.joins:
        return f"the omission joins separate paragraphs or sentences into one; it leaves out {words}"
    if omission.cut_figure:
        return f"the quote has only a part of “{omission.cut_figure}”; it leaves out {words}"
    if omission.swaps and not omission.qualifiers:
        return f"the words after the omission belong to another party, duty or figure; it leaves out {words}"
    what = _LIST_FRAMES.get(omission.position, "the words left out")
    if omission.unread:
        return f"{what} are in a language in which negations and exceptions are not recognised: {words}"
    cues = ", ".join(f"“{word}”" for word in omission.qualifiers)
    return f"{what} hold a negation, an exception, a condition or a limit ({cues}): {words}"


def _check_text_quality(binding: Binding, location: Location) -> None:
    if location.is_marked(MarkKind.OCR):
        message = "the quote matches text that was read from a scan, which can be misread or struck out unnoticed"
        binding.limit(Outcome.READING, "ocr", message, "Compare the quote with the page image.")
    if location.is_marked(MarkKind.CAMOUFLAGED):
        message = "the quote has words that their colour or a picture may hide from a reader"
        binding.limit(Outcome.READING, "camouflaged", message, "Look for the words in the original file.")
    if location.is_marked(MarkKind.UNSTYLED):
        message = "the quote is from a web page whose style sheets are not in the file, and may hide or strike it out"
        binding.limit(Outcome.READING, "unstyled", message, "Print the page to PDF from a browser, and add that.")
    if location.has_gap_in_row:
        message = "a part of the quote's table row could not be read, and may limit it"
        binding.limit(Outcome.READING, "gap_in_row", message, "Look at the row in the original file.")
    if location.has_pending_deletion:
        message = "the quote reads this way only if a tracked deletion is accepted, and nobody has accepted it"
        binding.limit(Outcome.READING, "pending_deletion", message, "Check that the change was agreed.")
    elif location.is_marked(MarkKind.PENDING_INSERTION):
        message = "the quote includes a tracked insertion that has not been accepted"
        binding.limit(Outcome.READING, "pending_insertion", message, "Check that the change was agreed.")


def _check_pinpoint(binding: Binding, location: Location, path: tuple[str, ...]) -> None:
    if location.fits(path):
        return
    given = "".join(f"({step})" for step in path)
    located = " and ".join(location.pinpoints) or "no numbered paragraph or point"
    binding.report(Check.PINPOINT, Severity.ERROR, f"it cites {given}, but the quote stands in {located}")


def _check_edition(binding: Binding, served: Served) -> None:
    standing = served.standing
    if standing.doubt:
        message = f"{served.document.name}: {standing.doubt}"
        severity = Severity.WARNING if standing.state is EditionState.UNVERIFIED else Severity.ERROR
        binding.report(Check.EDITION, severity, message)
        binding.limit(Outcome.READING, f"edition_{standing.state}", message, standing.remedy)


def _check_language(binding: Binding, served: Served) -> None:
    declared, language = address_of(binding.node).language, served.document.language
    if language is None:
        message = "the document's language is not known, so the match cannot be relied on"
        next_step = "Set the document's language on the Documents page, and check again."
        binding.limit(Outcome.NOT_ESTABLISHED, "language_unknown", message, next_step)
    elif declared is None:
        message = "the quote does not declare its language"
        binding.limit(Outcome.READING, "language_undeclared", message, f"Give `quote_language` as {language}.")
    elif declared != language:
        message = f"the quote is declared as {declared} and the source is in {language}, so it counts as a translation"
        binding.limit(Outcome.READING, "translation", message, "Quote the source in its own language.")
