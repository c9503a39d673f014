"""An e-mail's headers and body."""

import codecs
import mimetypes
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage, MIMEPart
from typing import Any, TypeAlias

from workbench.documents import BlockKind, Content
from workbench.errors import UnreadableFileError
from workbench.reading.attachments import Attach, Attachment
from workbench.reading.decoding import decode
from workbench.reading.draft import Draft
from workbench.reading.gaps import is_gap
from workbench.reading.joining import joined
from workbench.reading.limits import check_limit
from workbench.reading.quoted_mail import read_plain_body, with_history_marked
from workbench.reading.web_page import parse_html, read_page
from workbench.reading.words import tidy

HEADERS = ("From", "To", "Cc", "Date")
# Parsing costs a few kilobytes a part.
MOST_PARTS = 10_000
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_SEALED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")

Part: TypeAlias = "MIMEPart[Any, Any]"


def parse_mail(data: bytes) -> EmailMessage:
    check_limit(data.count(b"\n--"), MOST_PARTS, "parts")
    return message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=MAIL_POLICY)


def read_mail(message: EmailMessage, attach: Attach) -> Content:
    if not any(name in message for name in (*HEADERS, "Subject")):
        raise UnreadableFileError("It has no mail headers. Save the message again as .eml from the mail program.")
    if message.get_content_type() in _SEALED:
        raise UnreadableFileError("It is encrypted or sealed. Open it in the mail program, and print it to PDF.")
    leaves = list(_leaves(message))
    content = joined([_headers(message), *(_body(part) for part in leaves if _is_body(part))])
    warnings = list(content.warnings)
    if message.defects or any(part.defects for part in leaves):
        warnings.append("The message is cut short or malformed, so part of it may be missing. Save it again.")
    attached = [part for part in leaves if not _is_body(part) and part.get_content_type() not in _SIGNATURES]
    for number, part in enumerate(attached, 1):
        name = _name(part, number)
        if part.get_content_maintype() == "image" and "Content-ID" in part and not part.is_attachment():
            warnings.append(f"The picture “{name}” in the message's body was not read. Add it singly if it matters.")
        else:
            attach(Attachment(name, _bytes(part)))
    return content.model_copy(update={"title": tidy(str(message.get("Subject", ""))), "warnings": tuple(warnings)})


def _policy() -> "policy.EmailPolicy[EmailMessage]":
    """Addresses and dates are only shown, so they are kept as written. Parsing a malformed address can raise."""
    registry = HeaderRegistry()
    for name in HEADERS:
        registry.map_to_type(name, UnstructuredHeader)  # type: ignore[arg-type]
    return policy.default.clone(header_factory=registry)


MAIL_POLICY = _policy()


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
        inner = [each for each in inner if _is_body(each) or each.is_multipart()]
        inner = [next((each for each in reversed(inner) if _has_words(each)), inner[-1])] if inner else []
    for each in inner:
        yield from _leaves(each)


def _has_words(part: Part) -> bool:
    bodies = (_body(leaf) for leaf in _leaves(part) if _is_body(leaf))
    return any(not is_gap(block.slice(body.text)) for body in bodies for block in body.blocks)


def _is_body(part: Part) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and not part.is_attachment() and not part.get_filename()


def _body(part: Part) -> Content:
    text = decode(_bytes(part), part.get_content_charset())
    if part.get_content_subtype() == "html":
        return with_history_marked(read_page(parse_html(text), is_mail=True))
    flowed, delete_space = (str(part.get_param(name, "")).lower() for name in ("format", "delsp"))
    return with_history_marked(read_plain_body(text, flowed=flowed == "flowed", delete_space=delete_space == "yes"))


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
