"""Outlook's `.msg`, rebuilt as the mail that it was, so that one reader serves both."""

import io
import struct
from email.message import EmailMessage
from email.utils import format_datetime

import compressed_rtf
from olefile import OleFileIO
from oxmsg import Message
from oxmsg.attachment import Attachment
from oxmsg.domain import constants
from oxmsg.storage import Storage
from striprtf.striprtf import rtf_to_text

from workbench.errors import UnreadableFileError
from workbench.reading.mail import MAIL_POLICY
from workbench.reading.words import tidy

# Property ids and stream names are those of Microsoft's MS-OXPROPS and MS-OXMSG.
DISPLAY_TO, DISPLAY_CC, RTF_COMPRESSED, ATTACH_CONTENT_ID = 0x0E04, 0x0E03, 0x1009, 0x3712
_EMBEDDED_MESSAGE = "__substg1.0_3701000D"
_PROPERTIES = "__properties_version1.0"
# An embedded message's properties start this many bytes earlier than a file's.
_SHORTER_HEADER = 8
# None of the three libraries has an error of its own for a malformed file.
_DAMAGE = (OSError, LookupError, ValueError, TypeError, ArithmeticError, struct.error)


def outlook_message(data: bytes) -> EmailMessage:
    try:
        with OleFileIO(io.BytesIO(data)) as file:
            return _as_mail(Storage.from_ole(file))
    except _DAMAGE as error:
        raise UnreadableFileError("It is damaged, or is no message. Save it again from Outlook.") from error


def _as_mail(storage: Storage) -> EmailMessage:
    source = Message(storage)
    if source.message_class.lower() == "ipm.note.smime":
        raise UnreadableFileError("It is encrypted or sealed. Open it in the mail program, and print it to PDF.")
    mail = EmailMessage(MAIL_POLICY)
    headers = {
        "Subject": source.subject,
        "From": source.sender,
        "To": source.properties.str_prop_value(DISPLAY_TO),
        "Cc": source.properties.str_prop_value(DISPLAY_CC),
        "Date": source.sent_date and format_datetime(source.sent_date),
    }
    for name, value in headers.items():
        mail[name] = tidy(value or "")
    mail.set_content(source.body or _rich_text(source))
    if source.html_body:
        mail.add_alternative(source.html_body, subtype="html")
    for attached in storage.iter_attachment_storages():
        _attach(mail, attached)
    return mail


def _rich_text(source: Message) -> str:
    packed = source.properties.binary_prop_value(RTF_COMPRESSED)
    try:
        rich = compressed_rtf.decompress(packed) if packed else b""
    except Exception as error:  # It raises nothing more specific.
        raise ValueError(error) from error
    return str(rtf_to_text(rich.decode("latin-1"), errors="replace"))


def _attach(mail: EmailMessage, storage: Storage) -> None:
    attachment = Attachment(storage)
    name = tidy(attachment.file_name or attachment.properties.str_prop_value(constants.PID_DISPLAY_NAME) or "")
    inner = next((each for each in storage.storages if each.name == _EMBEDDED_MESSAGE), None)
    if inner and (properties := next((stream for stream in inner.streams if stream.name == _PROPERTIES), None)):
        properties.bytes_ = bytes(_SHORTER_HEADER) + properties.bytes_
        mail.add_attachment(_as_mail(inner), filename=name or None)
        return
    is_shown = (attachment.mime_type or "").startswith("image/") and attachment.properties.str_prop_value(
        ATTACH_CONTENT_ID
    )
    mail.add_attachment(
        attachment.file_bytes or b"",
        maintype="image" if is_shown else "application",
        subtype="octet-stream",
        filename=name or None,
        disposition="inline" if is_shown else "attachment",
        cid="<shown>" if is_shown else None,
    )
