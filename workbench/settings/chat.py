"""The optional chat endpoint."""

from workbench.documents import Record


class ChatSettings(Record):
    base_url: str | None = None
