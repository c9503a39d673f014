"""Bytes to text."""

from charset_normalizer import from_bytes

from workbench.errors import UnreadableFileError

# What Windows, Excel and everything else save. Among all code pages, a short German file passes for Baltic.
ENCODINGS = ("utf_8", "utf_32", "utf_16", "cp1252")
# Tables of signs and figures look garbled to the library's measure, so nothing is refused for its looks.
ANY_MESS = 100
# Fixed-width exports leave a stray NUL; a program or a picture is full of them.
MOST_NULS = 0.02
# What is labelled so is Windows-1252 in practice.
_LABELS_OF_CP1252 = ("iso-8859-1", "latin1", "latin_1", "us-ascii", "ascii")


def decode(data: bytes, declared: str | None = None) -> str:
    """The text, in the first encoding that fits: Unicode, then what a mail or a page declares, else Windows-1252."""
    last = declared if declared and declared not in _LABELS_OF_CP1252 and "utf" not in declared else ENCODINGS[-1]
    matches = from_bytes(data, cp_isolation=[*ENCODINGS[:-1], last], threshold=ANY_MESS, preemptive_behaviour=False)
    # The library's own favourite reads valid UTF-8 as Windows-1252 whenever "Â£" looks more like words than "£".
    match = min(matches, key=lambda match: not match.encoding.startswith("utf"), default=None)
    if match is None or str(match).count("\0") > MOST_NULS * len(data):
        raise UnreadableFileError("It is not text in an encoding that can be read. Save it as UTF-8, and add it again.")
    return str(match).removeprefix("\ufeff")
