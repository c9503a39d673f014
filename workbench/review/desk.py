"""The parts and verbs of the engine that a review needs."""

from typing import Any, Protocol

from workbench.evidence import Search
from workbench.evidence.claim_store import ClaimStore
from workbench.library.cases import Cases
from workbench.library.catalogue import Catalogue
from workbench.library.results import Results
from workbench.results.stored import Keepable
from workbench.settings import Settings


class Verb(Protocol):
    """Takes a result's stored request as keywords, with `case`, `revises` and `progress`."""

    def __call__(self, *args: Any, **kwargs: Any) -> Keepable: ...


class Desk(Protocol):
    settings: Settings
    cases: Cases
    catalogue: Catalogue
    results: Results
    searcher: Search

    def claim_store(self) -> ClaimStore: ...

    @property
    def open_graph(self) -> Verb: ...

    @property
    def verify(self) -> Verb: ...

    @property
    def ask(self) -> Verb: ...

    @property
    def cross_check(self) -> Verb: ...

    @property
    def checklist(self) -> Verb: ...
