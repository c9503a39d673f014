"""An extractive reader: which words of a text answer a question, and how much likelier that is than none."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.documents import Range
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats
from workbench.progress import Progress, silent

MAX_TOKENS = 320
LONGEST_ANSWER = 30
# The log-odds of words that the reader did not get to.
UNREAD = -20.0


@dataclass(frozen=True)
class Pointing:
    """For each token of the text, the log-odds that the answer starts or ends there, against there being none."""

    starts: Floats
    ends: Floats
    offsets: NDArray[np.int32]

    def best(self, touching: Range | None = None) -> tuple[Range, float]:
        """The likeliest answer with its log-odds, of all or of those that overlap a place in the text."""
        first, last = np.indices((len(self.starts),) * 2)
        allowed = (first <= last) & (last - first < LONGEST_ANSWER)
        if touching:
            allowed &= (self.offsets[first, 0] < touching.end) & (self.offsets[last, 1] > touching.start)
        if not allowed.any():
            return Range(start=0, end=0), UNREAD
        odds = np.where(allowed, self.starts[:, None] + self.ends, -np.inf)
        start, end = np.unravel_index(odds.argmax(), odds.shape)
        return Range(start=int(self.offsets[start, 0]), end=int(self.offsets[end, 1])), float(odds[start, end])


def read(models: LocalModels, pairs: Sequence[tuple[str, str]], progress: Progress = silent) -> list[Pointing]:
    """One for each pair of a question and a text. Raises `ModelUnavailableError`."""
    reader = models.transformer(models.settings.answer_reader, "AutoModelForQuestionAnswering", progress=progress)
    found = {}
    for batch in reader.batches(pairs, max_tokens=MAX_TOKENS):
        logits = zip(batch.outputs["start_logits"], batch.outputs["end_logits"], strict=True)
        for index, tokens, (starts, ends) in zip(batch.indexes, batch.encodings, logits, strict=True):
            text = [at for at, side in enumerate(tokens.sequence_ids) if side == 1]
            offsets = np.array(tokens.offsets, dtype=np.int32)[text]
            # The first token stands for "no answer".
            found[index] = Pointing(starts[text] - starts[0], ends[text] - ends[0], offsets)
    return [found[index] for index in range(len(pairs))]
