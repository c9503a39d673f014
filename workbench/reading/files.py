"""From a file's bytes to its content: the one door to every reader.

Each reader is imported when it is needed, since some bring large libraries with them.
"""

from dataclasses import dataclass, replace

from workbench.documents import Content
from workbench.errors import UnreadableFileError
from workbench.progress import Progress, silent
from workbench.reading.attachments import Attach, Attachment, AttachmentBudget, with_attachments
from workbench.reading.cell_values import with_cell_values
from workbench.reading.decoding import decode
from workbench.reading.delimited import read_delimited
from workbench.reading.formats import Format, format_of
from workbench.reading.gaps import is_gap, with_gaps
from workbench.reading.language import language_of
from workbench.reading.line_items import with_line_items
from workbench.reading.lines import read_text
from workbench.reading.markdown import read_markdown
from workbench.reading.office import size_in_words
from workbench.reading.provisions import find_provisions
from workbench.reading.quoted_mail import as_quoted, with_printed_history_marked
from workbench.settings.reading import ReadingSettings

READER_VERSION = 9
"""Raised whenever the same bytes would be read differently."""
# Mail is forwarded within mail, but not this often.
DEEPEST_ATTACHMENT = 5


def read_file(
    data: bytes, file_name: str, limits: ReadingSettings, progress: Progress = silent, *, language: str | None = None
) -> Content:
    """The file's live text and structure. Its language is the one given, else the file's own, else detected.

    Raises `UnreadableFileError`, which names the file, the cause and the remedy.
    """
    return _Reader(limits, progress, language, AttachmentBudget(limits)).read(data, file_name)


@dataclass(frozen=True)
class _Reader:
    limits: ReadingSettings
    progress: Progress
    language: str | None
    allowance: AttachmentBudget
    nesting: int = 0

    def read(self, data: bytes, file_name: str) -> Content:
        try:
            self._check(data)
            kind = format_of(data, file_name)
            self.progress(f"Reading {file_name}", 0, 1)
            content = self._with_attachments(data, kind)
        except UnreadableFileError as error:
            raise UnreadableFileError(f"{file_name}: {error}") from error
        except RecursionError as error:
            raise UnreadableFileError(
                f"{file_name}: It is nested too deeply. Print it to PDF, and add that."
            ) from error
        if not content.page_count and all(is_gap(block.slice(content.text)) for block in content.blocks):
            reasons = " ".join(content.warnings) or "Check that it is the right file."
            raise UnreadableFileError(f"{file_name}: It holds no text that can be read. {reasons}")
        return content

    def _check(self, data: bytes) -> None:
        if not data:
            raise UnreadableFileError("It is empty. Save or download it again.")
        if len(data) > self.limits.max_bytes:
            size, limit = size_in_words(len(data)), size_in_words(self.limits.max_bytes)
            raise UnreadableFileError(f"It has {size}, past the limit of {limit}. Split it into smaller files.")
        if self.nesting > DEEPEST_ATTACHMENT:
            raise UnreadableFileError("It is attached too many files deep. Save it, and add it singly.")

    def _with_attachments(self, data: bytes, kind: Format) -> Content:
        files: list[Attachment] = []
        content = self._complete(self._content(data, kind, lambda file: files.append(self.allowance.admit(file))))
        is_mail = kind in (Format.MAIL, Format.OUTLOOK)
        content = as_quoted(content) if is_mail and self.nesting else with_printed_history_marked(content)
        if not files:
            return content
        attached = list(self.allowance.contents(files, replace(self, nesting=self.nesting + 1).read))
        return with_attachments(content, attached, is_cover=is_mail)

    def _content(self, data: bytes, kind: Format, attach: Attach) -> Content:
        if kind in (Format.PDF, Format.IMAGE):
            from workbench.reading.pdf import read_image, read_pdf

            if kind is Format.IMAGE:
                return read_image(data, self.limits, self.progress)
            return read_pdf(data, self.limits, self.progress, attach)
        if kind in (Format.MAIL, Format.OUTLOOK):
            from workbench.reading import mail, outlook

            return mail.read_mail((mail.parse_mail if kind is Format.MAIL else outlook.outlook_message)(data), attach)
        if kind is Format.WORD:
            from workbench.reading.word import read_word

            return read_word(data, self.limits, attach)
        if kind is Format.EXCEL:
            from workbench.reading.excel import read_excel

            return read_excel(data, self.limits, self.progress)
        if kind is Format.HTML:
            from workbench.reading import eurlex, web_page

            root = web_page.parse_saved_page(data)
            return eurlex.read_act(root) if eurlex.is_act(root) else web_page.read_page(root)
        if kind is Format.CSV:
            return read_delimited(decode(data), self.limits)
        return read_markdown(decode(data)) if kind is Format.MARKDOWN else read_text(decode(data))

    def _complete(self, content: Content) -> Content:
        found = {
            "language": self.language or language_of(content),
            "provisions": content.provisions or find_provisions(content),
        }
        return with_line_items(with_cell_values(with_gaps(content).model_copy(update=found)))
