"""The claims in what a reviewer brings: a memo as text or as a file, or a list of claims."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.claims import claims_in
from workbench.claims.extractor import Extractor
from workbench.claims.footnotes import called_notes
from workbench.claims.reading_cache import forget
from workbench.claims.results import ExtractionOptions
from workbench.documents import Block, BlockKind, MarkKind, Range, Reading
from workbench.errors import WorkbenchError
from workbench.library.intake import Upload
from workbench.memos.surroundings import LongQuotation, citations_after, long_quotations
from workbench.progress import Progress, silent
from workbench.reading.decoding import decode
from workbench.reading.draft import BLOCK_BREAK
from workbench.reading.files import READER_VERSION, read_file
from workbench.results.memo import Fallback
from workbench.settings.claims import ExtractionMode
from workbench.settings.reading import ReadingSettings
from workbench.text.markdown import first_line

# About 150 pages, and most of an hour's judging on a laptop.
LONGEST_MEMO = 500_000
_KEPT_AS_TYPED = (".md", ".markdown", ".txt", ".json")


@dataclass(frozen=True)
class WrittenClaim:
    text: str
    span: Range | None
    section: str = ""
    quotations: Sequence[LongQuotation] = ()
    """Those that it is a part of."""
    citations_after: Sequence[str] = ()
    """What follows it in brackets, or stands in its footnotes."""


@dataclass(frozen=True)
class MemoInput:
    text: str
    claims: list[WrittenClaim]
    fallbacks: tuple[Fallback, ...] = ()
    reworded_by: str | None = None
    """The LLM, where one wrote claims."""

    @property
    def title(self) -> str:
        return first_line(self.text)


def memo_text(upload: Upload, limits: ReadingSettings, progress: Progress = silent) -> str:
    """A memo's file as Markdown, as far as claims need it: with its headings, tables' headers and footnotes."""
    if upload.file_name.lower().endswith(_KEPT_AS_TYPED) or "." not in upload.file_name:
        return decode(upload.data)
    content = read_file(upload.data, upload.file_name, limits, progress)
    if content.unread_pages:
        pages = ", ".join(map(str, content.unread_pages))
        raise WorkbenchError(f"{upload.file_name}: page {pages} could not be read. Paste the memo's text instead.")
    reading = Reading.of(content, id="", document_id="", name="", reader_version=READER_VERSION)
    calls = [(call, note) for call, note in called_notes(reading) if _is_footnote(call, note, reading)]
    forget(reading.id)
    numbers = {note.start: number for number, (_, note) in enumerate(calls, 1)}
    lines = []
    for block in content.blocks:
        words = block.slice(content.without_note_calls)
        for call, note in reversed([each for each in calls if block.holds(each[0])]):
            before, after = words[: call.start - block.start], words[call.end - block.start :]
            words = f"{before}[^{numbers[note.start]}]{after}"
        words = " ".join(words.split())
        match block.kind:
            case BlockKind.FOOTNOTE if block.start in numbers:
                lines += ["", f"[^{numbers[block.start]}]: {words.removeprefix(block.label).strip()}"]
            case BlockKind.HEADING:
                lines += ["", f"{'#' * min(6, max(1, block.depth))} {words}"]
            case BlockKind.TABLE_HEADER:
                lines += ["", f"| {words} |", "|---" * (words.count("|") + 1) + "|"]
            case BlockKind.TABLE_ROW:
                lines += [f"| {words} |"] if lines and lines[-1].startswith("|") else ["", words]
            case BlockKind.PARAGRAPH | BlockKind.ITEM | BlockKind.FOOTNOTE:
                lines += ["", words]
    return "\n".join(lines).strip()


def _is_footnote(call: Range, note: Block, reading: Reading) -> bool:
    return reading.is_marked(call, MarkKind.NOTE_CALL) and not reading.is_marked(note, MarkKind.COMMENT)


def memo_input(
    given: str | Sequence[str], extractor: Extractor, choice: ExtractionOptions, progress: Progress
) -> MemoInput:
    items = [given] if isinstance(given, str) else given
    text = BLOCK_BREAK.join(items)
    if len(text) > LONGEST_MEMO:
        raise WorkbenchError(f"text: it has over {LONGEST_MEMO:,} characters. Check it in parts.")
    if not text.strip():
        raise WorkbenchError("text: it is empty. Give a memo, or a list of claims.")
    if any("\ud800" <= character <= "\udfff" for character in set(text)):
        raise WorkbenchError("text: it holds half of a character, such as a cut emoji. Remove it.")
    if isinstance(given, str):
        return _from_prose(text, extractor, choice, progress)
    claims, start = [], 0
    for item in items:
        claims.append(WrittenClaim(item, Range(start=start, end=start + len(item))))
        start += len(item) + len(BLOCK_BREAK)
    return MemoInput(text, claims)


def _from_prose(text: str, extractor: Extractor, choice: ExtractionOptions, progress: Progress) -> MemoInput:
    extraction = extractor.from_text(text, choice, progress)
    receipt, claims = extraction.receipt, list(extraction.claims)
    reworded = any(claim.mode in (ExtractionMode.LLM, ExtractionMode.APS) for claim in claims)
    if receipt.recipe.mode is not ExtractionMode.HEURISTIC:
        # A model that picks or rewords the claims must take nothing out of the check.
        kept = {(claim.text, claim.span) for claim in claims}
        claims = [*(claim for claim in claims_in(text) if (claim.text, claim.span) not in kept), *claims]
        claims.sort(key=lambda claim: claim.span.start if claim.span else len(text))
    spans = [claim.span for claim in claims]
    written = [
        WrittenClaim(claim.text, claim.span, claim.section, quotations, citations)
        for claim, quotations, citations in zip(
            claims, long_quotations(text, spans), citations_after(text, spans), strict=True
        )
    ]
    return MemoInput(text, written, receipt.fallbacks, (receipt.recipe.model or "unnamed") if reworded else None)
