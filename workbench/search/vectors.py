"""Passages' vectors: computed once, and stored under the name of the model that made them."""

import numpy as np

from workbench.documents import DerivedStore, Reading
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats
from workbench.progress import Progress
from workbench.search.indexes import ReadingIndex

# Half precision moves a cosine by less than 0.001, and halves the database.
STORED_AS = np.dtype("<f2")


class Vectors:
    def __init__(self, models: LocalModels, derived: DerivedStore) -> None:
        self._models = models
        self._derived = derived
        self._model = models.settings.embedder

    def of_query(self, query: str, progress: Progress) -> Floats:
        self._models.embed([], model=self._model, progress=progress)  # Only a download or loading is worth a bar.
        vector: Floats = self._models.embed([query], model=self._model, kind="query")[0]
        return vector

    def are_stored(self, reading: Reading, index: ReadingIndex) -> bool:
        return not index.passages or self._derived.get(reading.id, self._key(index)) is not None

    def load(self, reading: Reading, index: ReadingIndex) -> Floats | None:
        """None when the reading is not embedded yet. Never waits for that."""
        if index.vectors is None and (data := self._derived.get(reading.id, self._key(index))):
            index.vectors = np.frombuffer(data, STORED_AS).reshape(len(index.passages), -1).astype(np.float32)
        return index.vectors

    def store(self, reading: Reading, index: ReadingIndex, progress: Progress) -> None:
        with index.embedding:
            if not self.are_stored(reading, index):
                stage = f"Preparing {reading.name} for search"
                vectors = self._models.embed(
                    index.wordings, model=self._model, kind="passage", progress=progress, stage=stage
                )
                self._derived.put(reading.id, self._key(index), vectors.astype(STORED_AS).tobytes())

    def _key(self, index: ReadingIndex) -> str:
        return f"vectors:{self._model}:{index.digest}"
