"""Keeps vectors and hidden states on disk, so that only the first fit takes long."""

import hashlib
import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from workbench.models.local import LocalModels
from workbench.models.nli import Encoding, Nli
from workbench.settings.models import ModelSettings


class FolderStore:
    """A `DerivedStore` that several processes can share."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder

    def get(self, reading_id: str, key: str) -> bytes | None:
        file = self._file(reading_id, key)
        return file.read_bytes() if file.exists() else None

    def put(self, reading_id: str, key: str, data: bytes) -> None:
        file = self._file(reading_id, key)
        (partial := file.with_suffix(f".{os.getpid()}")).write_bytes(data)
        partial.replace(file)

    def _file(self, reading_id: str, key: str) -> Path:
        return self.folder / hashlib.sha256(f"{reading_id}\0{key}".encode()).hexdigest()[:32]


class RememberingNli(Nli):
    def __init__(self, models: LocalModels, store: FolderStore) -> None:
        super().__init__(models)
        self._store = store

    def read(self, premise: str, hypothesis: str) -> Encoding:
        key = f"{premise}\0{hypothesis}"
        if (data := self._store.get(self.name, key)) is None:
            read = super().read(premise, hypothesis)
            np.savez(buffer := io.BytesIO(), **read._replace(states=read.states.astype(np.float16))._asdict())
            self._store.put(self.name, key, data := buffer.getvalue())
        return Encoding(**np.load(io.BytesIO(data)))


class RememberingModels(LocalModels):
    """Embeds each single text once."""

    def __init__(self, settings: ModelSettings, store: FolderStore) -> None:
        super().__init__(settings)
        self._store = store

    def embed(self, texts: Sequence[str], **options: Any) -> np.ndarray:
        name = options.get("model") or self.settings.embedder
        missing = [text for text in dict.fromkeys(texts) if self._store.get(name, text) is None]
        if missing or not texts:
            vectors = super().embed(missing, **options)
            for text, vector in zip(missing, vectors, strict=True):
                self._store.put(name, text, vector.tobytes())
        return np.array([np.frombuffer(self._store.get(name, t), np.float32) for t in texts]) if texts else vectors
