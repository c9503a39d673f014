"""Each document's stored claims: made when it is added, told apart when missing or stale, and rebuilt."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum

from pydantic import ValidationError

from workbench.claims.extraction.extractor import BY_SETTINGS, Extractor
from workbench.claims.extraction.recent import kept_by_reading
from workbench.claims.extraction.results import Choice, Claim, ClaimReceipt, Extraction
from workbench.documents import DerivedStore, Reading, Record
from workbench.errors import ModelUnavailableError, WorkbenchError
from workbench.evidence.claim_search import ClaimHits, search_claims
from workbench.evidence.index import Index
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


class RebuildPolicy(StrEnum):
    MISSING = "missing"
    STALE = "stale"
    ALL = "all"


class Rebuilt(Record):
    document_id: str
    name: str
    receipt: ClaimReceipt


class ClaimStore:
    def __init__(self, extractor: Extractor, derived: DerivedStore) -> None:
        self._extractor = extractor
        self._derived = derived

    def on_add(
        self, reading: Reading, extract: bool | None = None, choice: Choice = BY_SETTINGS, progress: Progress = silent
    ) -> ClaimReceipt | None:
        """Extract for a new document. `extract` overrides the setting unless it is None."""
        by_default = self._extractor.settings.on_add and len(reading.blocks) <= MOST_BLOCKS_ON_ADD
        if not (by_default if extract is None else extract):
            return None
        receipt = self.receipt(reading.id)
        if receipt and choice in (receipt.choice, BY_SETTINGS) and self._is_current(receipt):
            return receipt
        return self.build(reading, None if choice == BY_SETTINGS else choice, progress)

    def build(self, reading: Reading, choice: Choice | None = None, progress: Progress = silent) -> ClaimReceipt:
        """Extract anew and replace what is stored. Without a `choice`, the one made for this document holds."""
        if choice is None:
            receipt = self.receipt(reading.id)
            choice = receipt.choice if receipt else BY_SETTINGS
        extraction = self._extractor.from_reading(reading, choice, progress)
        whole = zlib.compress(extraction.model_dump_json(round_trip=True, exclude_defaults=True).encode(), level=1)
        self._derived.put(reading.id, KEY, extraction.receipt.model_dump_json().encode() + b"\n" + whole)
        if self._extractor.settings.embed and (index := self._index(reading)):
            # A search makes the vectors that are missing, or says why it cannot.
            with suppress(ModelUnavailableError):
                index.embed(self._extractor.models, self._derived, progress, self._extractor.settings.embedder)
        return extraction.receipt

    def get(self, reading_id: str) -> Extraction | None:
        """The stored claims in the order of the text, with the document's entities and terms."""
        return _parsed(self._derived.get(reading_id, KEY))

    def receipt(self, reading_id: str) -> ClaimReceipt | None:
        try:
            return ClaimReceipt.model_validate_json((self._derived.get(reading_id, KEY) or b"").partition(b"\n")[0])
        except ValidationError:
            return None

    def state(self, reading_id: str) -> ClaimState:
        """Claims in a form that this release cannot read count as missing."""
        receipt = self.receipt(reading_id)
        if receipt is None:
            return ClaimState.MISSING
        return ClaimState.CURRENT if self._is_current(receipt) else ClaimState.STALE

    def is_due(self, reading_id: str, policy: str) -> bool:
        """Whether a rebuild under the policy takes this reading. "Stale" takes the missing too."""
        if policy not in tuple(RebuildPolicy):
            raise WorkbenchError(f"policy: {policy!r} is not known. Use one of {', '.join(RebuildPolicy)}.")
        state = self.state(reading_id)
        return policy == RebuildPolicy.ALL or state is ClaimState.MISSING or state == policy

    def rebuild(self, readings: Sequence[Reading], policy: str, progress: Progress = silent) -> list[Rebuilt]:
        """Each document is stored when it is done, so a cancelled run loses only the one in hand."""
        due = [reading for reading in readings if self.is_due(reading.id, policy)]
        rebuilt = []
        for done, reading in enumerate(due):
            receipt = self.build(reading, None, _within(progress, reading.name, done, len(due)))
            rebuilt.append(Rebuilt(document_id=reading.document_id, name=reading.name, receipt=receipt))
        progress("Extracting claims", len(due), len(due))
        return rebuilt

    def search(
        self,
        query: str,
        readings: Sequence[Reading],
        *,
        top_k: int = 10,
        by_vector: bool | None = None,
        progress: Progress = silent,
    ) -> ClaimHits:
        """The stored claims nearest to a query. `by_vector` overrides the setting `embed` unless it is None."""
        stored = [(reading, self._index(reading)) for reading in readings]
        by_vector = self._extractor.settings.embed if by_vector is None else by_vector
        models, embedder = self._extractor.models if by_vector else None, self._extractor.settings.embedder
        return search_claims(query, stored, top_k, models, self._derived, progress, embedder)

    def rebuild_word_index(self, readings: Sequence[Reading], progress: Progress = silent) -> int:
        """Index the stored claims' words anew, and return how many claims that were."""
        count = 0
        for done, reading in enumerate(readings):
            progress("Indexing claims", done, len(readings))
            if index := self._index(reading):
                index.index_words(self._derived)
                count += len(index.units)
        return count

    def _index(self, reading: Reading) -> Index[Claim] | None:
        data, kept = self._derived.get(reading.id, KEY), _kept_index(reading)
        if (index := kept.get(data)) is None and (extraction := _parsed(data)):
            kept.clear()
            index = kept[data] = Index(extraction.claims, [claim.text for claim in extraction.claims], reading)
        return index

    def _is_current(self, receipt: ClaimReceipt) -> bool:
        failed = any(fallback.worth_retrying for fallback in receipt.fallbacks)
        return not failed and receipt.recipe == self._extractor.recipe(receipt.choice)


@kept_by_reading
def _kept_index(reading: Reading) -> dict[bytes | None, Index[Claim]]:
    """The index of the reading's claims, under the stored bytes that it was made from."""
    return {}


def _parsed(data: bytes | None) -> Extraction | None:
    try:
        return Extraction.model_validate_json(zlib.decompress((data or b"").partition(b"\n")[2]))
    except (ValidationError, zlib.error):
        return None


def _within(progress: Progress, name: str, done: int, total: int) -> Progress:
    """Reports one document's work as a step of the whole run, so that it can be cancelled midway."""
    return lambda stage, _done, _total: progress(f"{stage}: {name}", done, total)
