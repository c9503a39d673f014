"""The files inside a mail, a PDF or a Word document. Each is read after its host, under a heading with its name."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from workbench.documents import BlockKind, Content
from workbench.errors import UnreadableFileError
from workbench.reading.draft import Draft
from workbench.reading.gaps import Gap, with_gaps
from workbench.reading.joining import joined
from workbench.reading.limits import check_characters, check_limit
from workbench.reading.words import tidy
from workbench.settings.reading import ReadingSettings


class Attachment(NamedTuple):
    name: str
    data: bytes


Attach = Callable[[Attachment], None]
"""How a reader hands over a file that it finds."""


class AttachmentBudget:
    """What one upload's attachments have used, at every depth together."""

    def __init__(self, limits: ReadingSettings) -> None:
        self._limits = limits
        self._files = self._bytes = 0

    def admit(self, attachment: Attachment) -> Attachment:
        self._bytes += len(attachment.data)
        check_limit(self._bytes, self._limits.max_bytes, "bytes in its attachments")
        return attachment

    def contents(self, attached: Sequence[Attachment], read: Callable[[bytes, str], Content]) -> Iterator[Content]:
        characters = 0
        for written, data in attached:
            name = tidy(written)
            self._files += 1
            if self._files > self._limits.max_attachments:
                most = self._limits.max_attachments
                yield _heading(name, f"Only the first {most} attachments were read. Add the others singly.")
                continue
            try:
                content = read(data, name)
            except UnreadableFileError as error:
                yield _heading(name, f"An attachment was not read. {error}")
                continue
            characters += len(content.text)
            check_characters(characters)
            yield _heading(name)
            yield content.model_copy(update={"warnings": tuple(f"{name}: {warning}" for warning in content.warnings)})


def _heading(name: str, why_unread: str = "") -> Content:
    draft = Draft()
    draft.add(BlockKind.HEADING, f"Attachment: {name}", depth=1)
    if why_unread:
        draft.add(BlockKind.PARAGRAPH, Gap.FILE.mark)
        draft.warnings.append(why_unread)
    return with_gaps(draft.content())


def with_attachments(host: Content, attached: Sequence[Content], *, is_cover: bool) -> Content:
    """A document keeps its own clause numbers and line items. A cover, such as a mail, has no better claim to them."""
    whole = joined([host, *attached])
    check_characters(len(whole.text))
    kept = ["title", "language", "pages", "page_count", "unread_pages", "boxes"]
    kept += ["line_items", "line_item_totals"] if host.line_items and not is_cover else []
    own = {name: getattr(host, name) for name in kept}
    if not is_cover:
        own["provisions"] = (*host.provisions, *(p for p in whole.provisions if p.start >= len(host.text)))
    return whole.model_copy(update=own | {"warnings": tuple(dict.fromkeys(whole.warnings))})
