"""The local models' outputs, kept with the readings, so that nothing is worked out twice."""

import hashlib
import io
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from workbench.claims.judge import Judge
from workbench.crosscheck.entries import Source
from workbench.documents import DerivedStore
from workbench.models.download import find
from workbench.models.local import LocalModels
from workbench.models.nli import Inference
from workbench.models.reader import affirms
from workbench.models.transformer import Floats
from workbench.progress import Progress

Input = TypeVar("Input", str, tuple[str, str])

# Half precision moves a cosine by less than 0.001. A first run uses the rounded values too, so a second agrees with it.
STORED_AS = np.dtype("<f2")
# The most that a cancelled run has to embed again.
CHUNK = 256
NOWHERE = ""
"""In place of a reading's id, for typed text, of which nothing is kept."""


class Opinions:
    """For one run. Outputs are filed by a hash of their input, so the store holds no other document's words."""

    def __init__(self, models: LocalModels, derived: DerivedStore, judge: Judge, progress: Progress) -> None:
        self._models = models
        self._derived = derived
        self._judge = judge
        self._progress = progress
        self._known: defaultdict[str, dict[int, Floats]] = defaultdict(dict)
        self._filed: dict[tuple[str, str], set[int]] = {}
        self._changed: set[tuple[str, str]] = set()
        self._at = "Loading the models", 0, 1

    @property
    def used(self) -> tuple[str, ...]:
        return tuple(self._known)

    @property
    def has_reader(self) -> bool:
        """It is too large to be downloaded unasked, in the middle of a check that can do without it."""
        return all(map(find, (self._models.settings.reader, self._models.settings.reranker)))

    def report(self, stage: str, done: int, total: int) -> None:
        self._at = stage, done, total
        self._progress(stage, done, total)

    def tick(self, *_: object) -> None:
        """A chance to cancel. It is a model's `Progress` too, whose own count would make the bar jump."""
        self._progress(*self._at)

    def vectors(self, source: Source, texts: Sequence[str], *, thorough: bool) -> Floats:
        """One row a text."""
        model = self._models.settings.question_embedder if thorough else self._models.settings.embedder

        def embed(new: Sequence[str]) -> Floats:
            self._models.embed([], model=model, progress=self._progress)
            return self._models.embed(new, model=model, progress=self.tick)

        rows = self._outputs(source.id, model, texts, embed, f"Reading {source.name}") if texts else []
        return np.array(rows, dtype=np.float32)

    def infer(self, reading_id: str, premise: str, hypothesis: str) -> Inference:
        """The judge's view of whether the premise bears the hypothesis out."""
        model = self._models.settings.nli

        def entail(new: Sequence[tuple[str, str]]) -> Floats:
            self._models.folder(model, self._progress)
            return np.array(self._judge.entail(new, self.tick), dtype=np.float32)

        return Inference(*map(float, self._outputs(reading_id, model, [(premise, hypothesis)], entail)[0]))

    def relevance(self, reading_id: str, query: str, texts: Sequence[str]) -> list[float]:
        """The reranker's log-odds that each text is about the query."""

        def rerank(new: Sequence[tuple[str, str]]) -> Floats:
            return self._models.rerank(query, [text for _, text in new], progress=self.tick)

        pairs = [(query, text) for text in texts]
        return list(map(float, self._outputs(reading_id, self._models.settings.reranker, pairs, rerank)))

    def affirms(self, reading_id: str, text: str, question: str) -> float:
        """The reader's log-odds of a yes."""

        def ask(new: Sequence[tuple[str, str]]) -> Floats:
            self.tick()
            return np.array([affirms(self._models, *each) for each in new], dtype=np.float32)

        return float(self._outputs(reading_id, self._models.settings.reader, [(text, question)], ask)[0])

    def save(self) -> None:
        for reading_id, model in sorted(self._changed):
            hashes, packed = sorted(self._filed[reading_id, model]), io.BytesIO()
            rows = np.array([self._known[model][each] for each in hashes], dtype=STORED_AS)
            np.savez(packed, hashes=np.array(hashes, dtype=np.uint64), rows=rows)
            if reading_id != NOWHERE:
                self._derived.put(reading_id, _key(model), packed.getvalue())
        self._changed.clear()

    def _outputs(
        self,
        reading_id: str,
        model: str,
        inputs: Sequence[Input],
        work: Callable[[Sequence[Input]], Floats],
        stage: str = "",
    ) -> list[Floats]:
        filed, known = self._file(reading_id, model), self._known[model]
        hashes = [_hash(each) for each in inputs]
        new = {key: each for key, each in zip(hashes, inputs, strict=True) if key not in known}
        waiting = sorted(new, key=lambda key: len(new[key]))
        for start in range(0, len(waiting), CHUNK):
            if stage:
                self.report(stage, start, len(waiting))
            chunk = waiting[start : start + CHUNK]
            known.update(zip(chunk, work([new[key] for key in chunk]).astype(STORED_AS), strict=True))
            filed.update(chunk)
            self._changed.add((reading_id, model))
        if not filed.issuperset(hashes):
            filed.update(hashes)
            self._changed.add((reading_id, model))
        return [known[key] for key in hashes]

    def _file(self, reading_id: str, model: str) -> set[int]:
        if (reading_id, model) not in self._filed:
            self._filed[reading_id, model] = set()
            if reading_id != NOWHERE and (packed := self._derived.get(reading_id, _key(model))):
                stored = np.load(io.BytesIO(packed))
                self._filed[reading_id, model].update(hashes := stored["hashes"].tolist())
                self._known[model].update(zip(hashes, stored["rows"], strict=True))
        return self._filed[reading_id, model]


def _key(model: str) -> str:
    return f"cross-check:{model}"


def _hash(given: str | tuple[str, str]) -> int:
    return int.from_bytes(hashlib.blake2b(json.dumps(given).encode(), digest_size=8).digest())
