"""Each document's stored claims: made when it is added, rebuilt when missing or stale, and ranked as passages are."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum

import numpy as np
from pydantic import ValidationError

from workbench.claims.extractor import BY_SETTINGS, Extractor
from workbench.claims.results import Claim, ClaimReceipt, Extraction, ExtractionOptions
from workbench.documents import DerivedStore, Reading, Record
from workbench.errors import ModelUnavailableError, WorkbenchError
from workbench.evidence.index import Index, ScopeIndex
from workbench.evidence.passage_ranking import best_rows, first_scores
from workbench.evidence.search import checked_query
from workbench.models.transformer import Floats
from workbench.progress import Progress, silent

# One value, so that a receipt and its claims are replaced together: the receipt on a line, then the whole, packed.
KEY = "claims"
# Claims for each row of a large register take more memory than the register. They are made when asked for.
MOST_BLOCKS_ON_ADD = 25_000


class ClaimState(StrEnum):
    MISSING = "missing"
    STALE = "stale"
    """Made with other settings or an older extractor, or while a model was failing."""
    CURRENT = "current"


_REBUILT_BY_POLICY = {
    "missing": {ClaimState.MISSING},
    "stale": {ClaimState.MISSING, ClaimState.STALE},
    "all": set(ClaimState),
}


class Rebuilt(Record):
    name: str
    receipt: ClaimReceipt


class ClaimHit(Record):
    claim: Claim
    score: float


class ClaimHits(Record):
    hits: tuple[ClaimHit, ...]
    notices: tuple[str, ...]


class ClaimStore:
    def __init__(self, extractor: Extractor, derived: DerivedStore) -> None:
        self._extractor = extractor
        self._derived = derived

    def on_add(
        self,
        reading: Reading,
        extract: bool | None = None,
        choice: ExtractionOptions = BY_SETTINGS,
        progress: Progress = silent,
    ) -> None:
        """Extract for a new document. `extract` overrides the setting unless it is None."""
        by_default = self._extractor.settings.on_add and len(reading.blocks) <= MOST_BLOCKS_ON_ADD
        if not (by_default if extract is None else extract):
            return
        if self.state(reading.id) is not ClaimState.CURRENT or choice not in (self._choice(reading.id), BY_SETTINGS):
            self.build(reading, choice, progress)

    def build(
        self, reading: Reading, choice: ExtractionOptions = BY_SETTINGS, progress: Progress = silent
    ) -> ClaimReceipt:
        """Extract anew and replace what is stored. Without a `choice`, the one made for this document holds."""
        choice = self._choice(reading.id) if choice == BY_SETTINGS else choice
        extraction = self._extractor.from_reading(reading, choice, progress)
        whole = zlib.compress(extraction.model_dump_json(round_trip=True, exclude_defaults=True).encode(), level=1)
        self._derived.put(reading.id, KEY, extraction.receipt.model_dump_json().encode() + b"\n" + whole)
        if self._extractor.settings.embed:
            # A search makes the vectors that are missing, or says why it cannot.
            with suppress(ModelUnavailableError):
                for index in self._indexes([reading]):
                    self._vectors(index, progress)
        return extraction.receipt

    def get(self, reading_id: str) -> Extraction | None:
        """The stored claims in the order of the text, with the document's entities and terms."""
        try:
            return Extraction.model_validate_json(zlib.decompress(self._stored(reading_id).partition(b"\n")[2]))
        except (ValidationError, zlib.error):
            return None

    def state(self, reading_id: str) -> ClaimState:
        """Claims in a form that this release cannot read count as missing."""
        receipt = self._receipt(reading_id)
        if receipt is None:
            return ClaimState.MISSING
        failed = any(fallback.worth_retrying for fallback in receipt.fallbacks)
        is_stale = failed or receipt.recipe != self._extractor.recipe(receipt.choice)
        return ClaimState.STALE if is_stale else ClaimState.CURRENT

    def rebuild(self, readings: Sequence[Reading], policy: str, progress: Progress = silent) -> list[Rebuilt]:
        """Each document is stored when it is done, so a cancelled run loses only the one in hand."""
        if policy not in _REBUILT_BY_POLICY:
            raise WorkbenchError(f"policy: {policy!r} is not known. Use one of {', '.join(_REBUILT_BY_POLICY)}.")
        due = [reading for reading in readings if self.state(reading.id) in _REBUILT_BY_POLICY[policy]]
        rebuilt = []
        for done, reading in enumerate(due):
            receipt = self.build(reading, progress=_within(progress, reading.name, done, len(due)))
            rebuilt.append(Rebuilt(name=reading.name, receipt=receipt))
        progress("Extracting claims", len(due), len(due))
        return rebuilt

    def search(self, query: str, readings: Sequence[Reading], top_k: int = 10) -> ClaimHits:
        """By their words and, with the setting `embed`, by their meaning."""
        query, scope = checked_query(query, top_k), ScopeIndex(self._indexes(readings), self._derived)
        cosines, notices = np.full(scope.size, np.nan, dtype=np.float32), []
        if self._extractor.settings.embed and scope.size:
            try:
                asked = self._extractor.models.embed([query], model=self._extractor.settings.embedder)[0]
                cosines = np.concatenate([self._vectors(part, silent) @ asked for part in scope.parts])
            except ModelUnavailableError as error:
                notices.append(f"Only the words were searched. {error}")
        scores = first_scores(scope.keywords.match(query).scores, cosines, np.full(scope.size, True), scope.starts)
        hits = (ClaimHit(claim=scope.locate(row)[1], score=float(scores[row])) for row in best_rows(scores, top_k))
        return ClaimHits(hits=tuple(hits), notices=tuple(notices))

    def rebuild_word_index(self, readings: Sequence[Reading]) -> int:
        """Index the stored claims' words anew, and return how many claims that were."""
        indexes = (index for reading in readings for index in self._indexes([reading]))
        return sum(len(index.index_words(self._derived).lengths) for index in indexes)

    def _indexes(self, readings: Sequence[Reading]) -> list[Index[Claim]]:
        return [
            Index(stored.claims, [claim.text for claim in stored.claims], reading)
            for reading in readings
            if (stored := self.get(reading.id)) and stored.claims
        ]

    def _vectors(self, index: Index[Claim], progress: Progress) -> Floats:
        return index.embed(self._extractor.models, self._derived, progress, self._extractor.settings.embedder)

    def _stored(self, reading_id: str) -> bytes:
        return self._derived.get(reading_id, KEY) or b""

    def _receipt(self, reading_id: str) -> ClaimReceipt | None:
        try:
            return ClaimReceipt.model_validate_json(self._stored(reading_id).partition(b"\n")[0])
        except ValidationError:
            return None

    def _choice(self, reading_id: str) -> ExtractionOptions:
        receipt = self._receipt(reading_id)
        return receipt.choice if receipt else BY_SETTINGS


def _within(progress: Progress, name: str, done: int, total: int) -> Progress:
    """Reports one document's work as a step of the whole run, so that it can be cancelled midway."""
    return lambda stage, _done, _total: progress(f"{stage}: {name}", done, total)
