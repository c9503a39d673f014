"""Bytes to text."""

from charset_normalizer import from_bytes

from workbench.errors import UnreadableFileError

# What Windows, Excel and everything else save. Among all code pages, a short German file passes for Baltic.
ENCODINGS = ("utf_8", "utf_16", "utf_32", "cp1252")
# What is labelled so is Windows-1252 in practice.
_LABELS_OF_CP1252 = ("iso-8859-1", "latin1", "latin_1", "us-ascii", "ascii")


def decode(data: bytes, declared: str | None = None) -> str:
    """The text, in the encoding that a mail or a page declares or in one of the usual ones."""
    candidates = [declared] if declared and declared not in _LABELS_OF_CP1252 else list(ENCODINGS)
    match = from_bytes(data, cp_isolation=candidates, threshold=1, language_threshold=1).best()
    if match is None or "\0" in str(match):
        raise UnreadableFileError("It is not text in an encoding that can be read. Save it as UTF-8, and add it again.")
    return str(match).removeprefix("\ufeff")
