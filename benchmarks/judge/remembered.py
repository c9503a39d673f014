"""The judge's models with their outputs kept on disk, so that fitting again takes seconds."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from workbench.models.local import LocalModels
from workbench.models.nli import Impression, Inference, Nli, Pair
from workbench.models.transformer import Floats
from workbench.progress import Progress, silent
from workbench.settings.models import ModelSettings


class Outputs:
    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path, timeout=60, isolation_level=None)
        self._database.executescript(
            "pragma journal_mode=wal; pragma synchronous=off; create table if not exists o(k blob primary key, v blob)"
        )

    def get(self, *key: str) -> Floats | None:
        row = self._database.execute("select v from o where k = ?", (_digest(key),)).fetchone()
        return np.frombuffer(row[0], np.float32) if row else None

    def put(self, values: Any, *key: str) -> None:
        row = _digest(key), np.asarray(values, np.float32).tobytes()
        self._database.execute("insert or replace into o values (?, ?)", row)


class RememberingModels(LocalModels):
    def __init__(self, outputs: Outputs) -> None:
        super().__init__(ModelSettings())
        self.outputs = outputs

    def embed(self, texts: Sequence[str], **options: Any) -> Floats:
        name = self.settings.embedder
        if new := [text for text in dict.fromkeys(texts) if self.outputs.get(name, text) is None]:
            for text, vector in zip(new, super().embed(new, **options), strict=True):
                self.outputs.put(vector, name, text)
        return np.array([self.outputs.get(name, text) for text in texts])


class RememberingNli(Nli):
    def __init__(self, models: RememberingModels) -> None:
        super().__init__(models)
        self._outputs, self._name = models.outputs, models.settings.nli

    def read(self, pair: Pair, progress: Progress = silent) -> Impression:
        known = self._outputs.get("read", self._name, *pair)
        if known is None:
            inference, gist = super().read(pair, progress)
            known = np.concatenate([inference, () if gist is None else gist], dtype=np.float32)
            self._outputs.put(known, "read", self._name, *pair)
        return Impression(Inference(*known[:3].tolist()), known[3:])


def _digest(key: tuple[str, ...]) -> bytes:
    return hashlib.sha256(json.dumps(key).encode()).digest()
