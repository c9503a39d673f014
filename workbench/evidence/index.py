"""The index of a reading: its texts' postings and vectors, computed once and then stored."""

import hashlib
import threading
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import Generic, TypeVar

import numpy as np

from workbench.documents import DerivedStore, Reading
from workbench.evidence.keywords import KeywordIndex, Postings
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats
from workbench.progress import Progress

Unit = TypeVar("Unit")

# Half precision moves a cosine by less than 0.001, and halves the database.
STORED_AS = np.dtype("<f2")


class Index(Generic[Unit]):
    """Passages or clauses, each with the wording by which it is ranked. Without a reading, nothing is stored."""

    def __init__(self, units: Sequence[Unit], wordings: Sequence[str], reading: Reading | None = None) -> None:
        self.units, self.wordings = units, wordings
        self.language = reading.language if reading else None
        self.name = reading.name if reading else "the premises"
        self._reading_id = reading.id if reading else None
        # Changes when texts are cut or worded differently, so that an old index is never taken for theirs.
        self._digest = hashlib.sha256("\0".join(wordings).encode(errors="replace")).hexdigest()[:16]
        self._postings: Postings | None = None
        self._vectors: dict[str, Floats] = {}
        self._single_vectors: dict[str, bytes] = {}
        self._embedding = threading.Lock()

    def postings(self, store: DerivedStore) -> Postings:
        if self._postings is None and (data := self._stored(store, f"postings:{self.language}")):
            self._postings = Postings.from_bytes(data)
        return self._postings or self.index_words(store)

    def index_words(self, store: DerivedStore) -> Postings:
        self._postings = Postings.of(self.wordings, self.language)
        self._keep(store, f"postings:{self.language}", self._postings.to_bytes())
        return self._postings

    def vectors(self, models: LocalModels, store: DerivedStore, model: str | None = None) -> Floats | None:
        """None when the texts are not embedded yet. Never waits for that."""
        model = model or models.settings.embedder
        if model not in self._vectors and (data := self._stored(store, f"vectors:{model}")):
            self._vectors[model] = self._unpacked(data)
        return self._vectors.get(model)

    def embed(self, models: LocalModels, store: DerivedStore, progress: Progress, model: str | None = None) -> Floats:
        """The vectors, which are computed and stored if need be. Raises `ModelUnavailableError`."""
        model = model or models.settings.embedder
        with self._embedding:
            if not self.units:
                return np.zeros((0, 0), dtype=np.float32)
            if self.vectors(models, store, model) is None:
                stage = f"Preparing {self.name} for search"
                vectors = models.embed(self.wordings, model=model, kind="passage", progress=progress, stage=stage)
                self._keep(store, f"vectors:{model}", data := vectors.astype(STORED_AS).tobytes())
                self._vectors[model] = self._unpacked(data)
            return self._vectors[model]

    def embed_some(self, positions: Sequence[int], models: LocalModels, store: DerivedStore, model: str) -> Floats:
        """For a model that is too slow for every text. Each vector is computed once, and stored."""
        keys, known = {at: f"vector:{model}:{at}" for at in positions}, self._single_vectors
        with self._embedding:
            known |= {key: data for key in keys.values() if key not in known and (data := self._stored(store, key))}
            if missing := [at for at, key in keys.items() if key not in known]:
                vectors = models.embed([self.wordings[at] for at in missing], model=model, kind="passage")
                for at, vector in zip(missing, vectors, strict=True):
                    known[keys[at]] = vector.astype(STORED_AS).tobytes()
                    self._keep(store, keys[at], known[keys[at]])
        return np.array([np.frombuffer(known[keys[at]], STORED_AS) for at in positions], dtype=np.float32)

    def _unpacked(self, data: bytes) -> Floats:
        return np.frombuffer(data, STORED_AS).reshape(len(self.units), -1).astype(np.float32)

    def _stored(self, store: DerivedStore, kind: str) -> bytes | None:
        return store.get(self._reading_id, f"{kind}:{self._digest}") if self._reading_id else None

    def _keep(self, store: DerivedStore, kind: str, data: bytes) -> None:
        if self._reading_id:
            store.put(self._reading_id, f"{kind}:{self._digest}", data)


class ScopeIndex(Generic[Unit]):
    """The indexes of one check's readings, with their units numbered through as rows. It copies none of them."""

    def __init__(self, parts: Sequence[Index[Unit]], store: DerivedStore) -> None:
        self.parts, self._store = parts, store
        self.starts = [0, *accumulate(len(part.units) for part in parts)]
        self.size = self.starts[-1]
        self.keywords = KeywordIndex([(part.postings(store), part.language) for part in parts])

    def part_of(self, row: int) -> int:
        return bisect_right(self.starts, row) - 1

    def locate(self, row: int) -> tuple[int, Unit]:
        """Which reading the row is of, and its unit."""
        at = self.part_of(row)
        return at, self.parts[at].units[row - self.starts[at]]

    def embed_some(self, rows: Sequence[int], models: LocalModels, model: str) -> Floats:
        found: dict[int, Floats] = {}
        for at, group in groupby(sorted(rows), self.part_of):
            own = list(group)
            vectors = self.parts[at].embed_some([row - self.starts[at] for row in own], models, self._store, model)
            found.update(zip(own, vectors, strict=True))
        return np.array([found[row] for row in rows])

    def wording(self, row: int) -> str:
        at = self.part_of(row)
        return self.parts[at].wordings[row - self.starts[at]]
