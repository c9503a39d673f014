"""Limits on a file that is added."""

from pydantic import PositiveInt

from workbench.documents import Record


class ReadingSettings(Record):
    max_bytes: PositiveInt = 200 * 1024**2
    max_pages: PositiveInt = 5000
    max_unpacked_bytes: PositiveInt = 1024**3
    max_cells: PositiveInt = 1_000_000
    max_attachments: PositiveInt = 100
