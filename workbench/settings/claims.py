"""How claims are extracted."""

from workbench.documents import Record


class ClaimSettings(Record):
    on_add: bool = True
