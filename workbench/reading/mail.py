"""An e-mail with its attachments, as one text."""

import codecs
import mimetypes
import re
from collections.abc import Callable, Iterator
from email import message_from_bytes, policy
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage, MIMEPart
from typing import Any, TypeAlias

from workbench.documents import BlockKind, Content
from workbench.errors import UnreadableFileError
from workbench.reading.decoding import decode
from workbench.reading.draft import Draft
from workbench.reading.joining import joined
from workbench.reading.lines import read_text
from workbench.reading.web_page import parse_html, read_page
from workbench.reading.words import tidy
from workbench.settings.reading import ReadingSettings

HEADERS = ("From", "To", "Cc", "Date")
_REPLY_MARKS = re.compile(r"^(?:> ?)+", re.MULTILINE)
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_SEALED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")

Part: TypeAlias = "MIMEPart[Any, Any]"


def read_mail(
    data: bytes,
    limits: ReadingSettings,
    read_attachment: Callable[[bytes, str], Content],
    complete: Callable[[Content], Content],
) -> Content:
    """The headers and the body, passed through `complete`; then each attachment under a heading with its name."""
    message = message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=_policy())
    if not any(name in message for name in (*HEADERS, "Subject")):
        raise UnreadableFileError("It has no mail headers. Save the message again as .eml from the mail program.")
    if message.get_content_type() in _SEALED:
        raise UnreadableFileError("It is encrypted or sealed. Open it in the mail program, and print it to PDF.")
    leaves = list(_leaves(message))
    bodies = [_body(part) for part in leaves if _is_body(part)]
    own = complete(joined([_headers(message), *bodies]))
    attached = [part for part in leaves if not _is_body(part) and part.get_content_type() not in _SIGNATURES]
    contents, warnings = [own], []
    if message.defects or any(part.defects for part in leaves):
        warnings.append("The message is cut short or malformed, so part of it may be missing. Save it again.")
    for number, part in enumerate(attached, 1):
        name = _name(part, number)
        if part.get_content_maintype() == "image" and "Content-ID" in part and not part.is_attachment():
            warnings.append(f"The picture “{name}” in the message's body was not read. Add it singly if it matters.")
        elif len(contents) > 2 * limits.max_attachments:
            warnings.append(f"Only the first {limits.max_attachments} attachments were read. Add the others singly.")
        else:
            try:
                content = read_attachment(_bytes(part), name)
            except UnreadableFileError as error:
                warnings.append(f"An attachment was not read. {error}")
            else:
                named = tuple(f"{name}: {warning}" for warning in content.warnings)
                contents += [_heading(f"Attachment: {name}"), content.model_copy(update={"warnings": named})]
    whole = joined(contents)
    title = tidy(str(message.get("Subject", "")))
    return whole.model_copy(
        update={
            "title": title,
            "language": own.language,
            "warnings": tuple(dict.fromkeys([*whole.warnings, *warnings])),
        }
    )


def _policy() -> "policy.EmailPolicy[EmailMessage]":
    """Addresses and dates are only shown, so they are kept as written. Parsing a malformed address can raise."""
    registry = HeaderRegistry()
    for name in HEADERS:
        registry.map_to_type(name, UnstructuredHeader)  # type: ignore[arg-type]
    return policy.default.clone(header_factory=registry)


def _heading(words: str) -> Content:
    draft = Draft()
    draft.add(BlockKind.HEADING, words, depth=1)
    return draft.content()


def _headers(message: EmailMessage) -> Content:
    draft = Draft()
    if subject := tidy(str(message.get("Subject", ""))):
        draft.add(BlockKind.HEADING, subject, depth=1)
    for name in HEADERS:
        if words := tidy(", ".join(map(str, message.get_all(name, ())))):
            draft.add(BlockKind.PARAGRAPH, f"{name}: {words}")
    return draft.content()


def _leaves(part: Part) -> Iterator[Part]:
    """The parts in order. Of alternatives the last is the richest, and only HTML shows what is struck out."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    inner = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        inner = [each for each in inner if _is_body(each) or each.is_multipart()][-1:]
    for each in inner:
        yield from _leaves(each)


def _is_body(part: Part) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and not part.is_attachment() and not part.get_filename()


def _body(part: Part) -> Content:
    text = decode(_bytes(part), part.get_content_charset())
    return (
        read_page(parse_html(text)) if part.get_content_subtype() == "html" else read_text(_REPLY_MARKS.sub("", text))
    )


def _bytes(part: Part) -> bytes:
    if part.get_content_type() == "message/rfc822":
        return bytes(part.get_content().as_bytes())
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _name(part: Part, number: int) -> str:
    name = tidy(part.get_filename() or f"attachment {number}")
    ending = (
        ".eml" if part.get_content_type() == "message/rfc822" else mimetypes.guess_extension(part.get_content_type())
    )
    is_named = name.lower().endswith(".eml") if ending == ".eml" else "." in name
    return name if is_named else name + (ending or "")
