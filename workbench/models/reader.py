"""An extractive reader: which words of a passage answer a question, and how much likelier that is than none."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from workbench.documents import Range
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats
from workbench.progress import Progress, silent

# The limit that such models are evaluated with.
LONGEST_ANSWER_TOKENS = 30
# Below any margin that the model gives.
NO_ANSWER = -30.0


class Extract(NamedTuple):
    place: Range
    """The likeliest answer, as offsets in the passage."""
    margin: float
    """Its log-odds against "this passage has no answer"."""


def read(models: LocalModels, question: str, passages: Sequence[str], progress: Progress = silent) -> list[Extract]:
    """One extract a passage, from its first 512 tokens. Raises `ModelUnavailableError`."""
    reader = models.transformer(models.settings.reader, "AutoModelForQuestionAnswering", progress=progress)
    found: dict[int, Extract] = {}
    for batch in reader.batches([(question, passage) for passage in passages]):
        rows = zip(batch.encodings, batch.outputs["start_logits"], batch.outputs["end_logits"], strict=True)
        found |= {index: _likeliest(*row) for index, row in zip(batch.indexes, rows, strict=True)}
    return [found[index] for index in range(len(passages))]


def _likeliest(encoding: Any, starts: Floats, ends: Floats) -> Extract:
    tokens = np.flatnonzero([sequence == 1 for sequence in encoding.sequence_ids])
    if not len(tokens):
        return Extract(Range(start=0, end=0), NO_ANSWER)
    lengths = tokens[None] - tokens[:, None]
    scores = np.where((lengths >= 0) & (lengths < LONGEST_ANSWER_TOKENS), starts[tokens, None] + ends[tokens], -np.inf)
    first, last = np.unravel_index(scores.argmax(), scores.shape)
    place = Range(start=encoding.offsets[tokens[first]][0], end=encoding.offsets[tokens[last]][1])
    return Extract(place, float(scores[first, last] - starts[0] - ends[0]))
