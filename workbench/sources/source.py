"""The interface through which a cited text is fetched again. Nothing is taken from a graph on trust."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from workbench.documents import Document, Provision, Range, Reading, Record
from workbench.sources.editions import EditionStanding
from workbench.text.quotes import Binder


class Address(Record):
    source_id: str | None
    """None in a v1 graph, which may leave the source open."""
    name: str
    key: str | None = None
    """`art_19`, `cl_5.1` or `p_4`; None for the whole document."""
    language: str | None = None
    jurisdiction: str | None = None

    @property
    def reference(self) -> str:
        return f"{self.name}:{self.key}" if self.key else self.name


class RefusalKind(StrEnum):
    WITHHELD = "withheld"
    NOT_SERVED = "not_served"
    UNAVAILABLE = "unavailable"


class Refusal(Record):
    kind: RefusalKind
    code: str
    reason: str
    remedy: str


@dataclass(frozen=True)
class Served:
    document: Document
    reading: Reading
    binder: Binder
    standing: EditionStanding
    ranges: tuple[Range, ...]
    """The text that the address names."""
    provision: Provision | None = None
    page_no: int | None = None

    @property
    def reference(self) -> str:
        """The address in our own spelling."""
        key = self.provision.key if self.provision else self.page_no and f"p_{self.page_no}"
        return f"{self.document.name}:{key}" if key else self.document.name


class Source(Protocol):
    """Either method may raise `OSError` or `StorageError`; the citation is then `unavailable`."""

    def serve(self, address: Address) -> Served | Refusal: ...

    def other_editions(self, address: Address) -> list[Served]:
        """The same address in each other version of its document that may be read, newest first."""
        ...
