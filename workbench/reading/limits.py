"""Limits on what a file may grow into. A file of a few kilobytes can unpack, repeat or nest its way to gigabytes."""

from workbench.errors import UnreadableFileError

# Each keeps reading within about a gigabyte. 5,000 dense pages have 25 million characters.
MOST_CHARACTERS = 30_000_000
MOST_BLOCKS = 1_000_000
# A Word contract of 100 pages has about 200,000 elements and attributes.
MOST_ELEMENTS = 4_000_000


def check_limit(count: int, most: int, things: str) -> None:
    if count > most:
        raise UnreadableFileError(f"It has more than the limit of {most:,} {things}. Split it into smaller files.")


def check_characters(count: int) -> None:
    check_limit(count, MOST_CHARACTERS, "characters of text")


def count_elements(markup: bytes) -> int:
    """Elements and attributes, counted before any tree is built of them."""
    return markup.count(b"<") - markup.count(b"</") + markup.count(b"=")


def check_elements(count: int) -> None:
    check_limit(count, MOST_ELEMENTS, "elements of markup")
