"""Which kind of file this is. Its ending says, and its first bytes must agree."""

import re
from enum import StrEnum
from pathlib import PurePath

from workbench.errors import UnreadableFileError


class Format(StrEnum):
    """The values are for messages."""

    PDF = "a PDF"
    IMAGE = "an image"
    WORD = "a Word document"
    EXCEL = "an Excel workbook"
    CSV = "a CSV file"
    HTML = "a web page"
    MAIL = "an e-mail"
    OUTLOOK = "an Outlook message"
    MARKDOWN = "a Markdown file"
    TEXT = "a text file"


ENDINGS_OF = {
    Format.PDF: (".pdf",),
    Format.WORD: (".docx", ".docm"),
    Format.EXCEL: (".xlsx", ".xlsm"),
    Format.CSV: (".csv", ".tsv"),
    Format.HTML: (".html", ".htm", ".xhtml"),
    Format.MAIL: (".eml",),
    Format.OUTLOOK: (".msg",),
    Format.MARKDOWN: (".md", ".markdown"),
    Format.TEXT: (".txt",),
    Format.IMAGE: (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp"),
}
_BY_ENDING = {ending: kind for kind, endings in ENDINGS_OF.items() for ending in endings}
_BINARY = (Format.PDF, Format.IMAGE, Format.WORD, Format.EXCEL, Format.OUTLOOK)
_REMEDIES = {
    **dict.fromkeys((".doc", ".rtf", ".odt", ".pages"), "Save it as .docx, and add that."),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "Save it as .xlsx, and add that."),
    **dict.fromkeys((".ppt", ".pptx", ".odp"), "Save it as a PDF, and add that."),
    **dict.fromkeys((".zip", ".7z", ".rar", ".gz", ".tar"), "Unpack it, and add the files in it."),
    **dict.fromkeys((".heic", ".gif", ".bmp"), "Save it as .png or .jpg, and add that."),
}
# A PDF may have anything before its mark, within this many bytes.
PDF_PREAMBLE = 1024

_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF....WEBP", re.DOTALL)
_PAGE = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ZIP = b"PK\x03\x04"


def format_of(data: bytes, file_name: str) -> Format:
    ending = PurePath(file_name.strip()).suffix.lower()
    if ending not in _BY_ENDING:
        remedy = _REMEDIES.get(ending, f"These can: {', '.join(_BY_ENDING)}. Save or rename it as one of them.")
        raise UnreadableFileError(
            f"Files {f'ending in {ending}' if ending else 'without an ending'} cannot be read. {remedy}"
        )
    named = _BY_ENDING[ending]
    if data.startswith(_OLD_OFFICE) and not _is_outlook(data):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UnreadableFileError("It is protected by a password. Save a copy without one, and add that.")
        raise UnreadableFileError("It is in an older Office format. Save it as .docx or .xlsx, and add that.")
    found = _by_signature(data, named)
    if found is named or (found is None and named not in _BINARY):
        return named
    if found is None:
        raise UnreadableFileError(
            f"It is named as {named}, but is not one, or is damaged. Get the file again, or correct its ending."
        )
    raise UnreadableFileError(
        f"It is named as {named}, but it is {found}. Change its ending to {ENDINGS_OF[found][0]}, and add it again."
    )


def _is_outlook(data: bytes) -> bool:
    return data.startswith(_OLD_OFFICE) and "__properties_version1.0".encode("utf-16-le") in data


def _by_signature(data: bytes, named: Format) -> Format | None:
    if _is_outlook(data):
        return Format.OUTLOOK
    if data.startswith(b"%PDF-") or (named is Format.PDF and b"%PDF-" in data[:PDF_PREAMBLE]):
        return Format.PDF
    if _IMAGE.match(data):
        return Format.IMAGE
    if data.startswith(_ZIP):
        # A zip's member names are stored uncompressed, and listed again at its end.
        at, kind = max((data.rfind(b"word/document"), Format.WORD), (data.rfind(b"xl/workbook"), Format.EXCEL))
        if at < 0 and named not in _BINARY:
            raise UnreadableFileError(f"It is named as {named}, but it is a zip archive. {_REMEDIES['.zip']}")
        return kind if at >= 0 else None
    return Format.HTML if _PAGE.match(data[:PDF_PREAMBLE]) else None
