"""What every step of a review works on."""

from dataclasses import dataclass

from workbench.library.cases import Cases
from workbench.library.catalogue import Catalogue
from workbench.library.results import Results
from workbench.settings import Settings


@dataclass(frozen=True)
class ReviewContext:
    settings: Settings
    cases: Cases
    catalogue: Catalogue
    results: Results
