"""Natural language inference: does one text entail another, contradict it, or neither?"""

import hashlib
import json
import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from workbench.errors import ModelUnavailableError
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats
from workbench.progress import Progress, silent

MAX_TOKENS = 512
# About 70 megabytes.
REMEMBERED_PAIRS = 20_000
STAGE = "Comparing statements"

Pair = tuple[str, str]
"""A premise, and the hypothesis that is read against it."""


class Inference(NamedTuple):
    """Three probabilities that add up to 1. A stock model's are not calibrated."""

    entailment: float
    neutral: float
    contradiction: float


class Impression(NamedTuple):
    inference: Inference
    gist: Floats | None
    """The mean of the model's states for the hypothesis, having read the premise. Only DeBERTa-v3 gives one."""


class Nli:
    """The NLI model of the settings. It remembers results by hash, so it keeps no one's text."""

    def __init__(self, models: LocalModels) -> None:
        self._models = models
        self._known: OrderedDict[bytes, Impression] = OrderedDict()
        self._lock = threading.Lock()

    def infer(self, pairs: Sequence[Pair], progress: Progress = silent) -> list[Inference]:
        """One result a pair, which does not depend on the other pairs. Raises `ModelUnavailableError`."""
        results = []
        for pair in pairs:
            results.append(self.read(pair, progress).inference)
            progress(STAGE, len(results), len(pairs))
        return results

    def read(self, pair: Pair, progress: Progress = silent) -> Impression:
        key = hashlib.sha256(json.dumps(pair).encode()).digest()
        result = self._known.get(key) or self._read(pair, progress)
        with self._lock:
            self._known[key] = result
            if len(self._known) > REMEMBERED_PAIRS:
                self._known.popitem(last=False)
        return result

    def load(self, progress: Progress = silent) -> None:
        """Fetch and load the model now, so that the wait shows."""
        self._models.transformer(self._models.settings.nli, progress=progress)

    def _read(self, pair: Pair, progress: Progress) -> Impression:
        import torch

        transformer = self._models.transformer(self._models.settings.nli, progress=progress)
        columns = _columns(transformer.name, transformer.labels)
        with transformer.lock, torch.inference_mode():
            if quick := _quick(transformer.model, self._models.settings.float32):
                tokens = transformer.tokenizer(*pair, truncation=True, max_length=MAX_TOKENS)
                scores, states = quick.read(torch.tensor(tokens["input_ids"], device=transformer.model.device))
                claimed = [index for index, side in enumerate(tokens.sequence_ids()) if side == 1]
                logits = scores.float().cpu().numpy()
                gist = states[claimed].float().mean(0).cpu().numpy() if claimed else None
            else:
                logits, gist = transformer.logits([pair], max_tokens=MAX_TOKENS)[0], None
        odds = np.exp(logits[columns] - logits.max())
        return Impression(Inference(*map(float, odds / odds.sum())), gist)


@cache
def _quick(model: Any, float32: bool) -> Any:
    from workbench.models import int8
    from workbench.models.deberta import QuickDeberta, is_deberta_v3

    return QuickDeberta(model, int8=not float32 and int8.is_faster(model.device)) if is_deberta_v3(model) else None


def _columns(name: str, labels: list[str]) -> list[int]:
    lowered = [label.lower() for label in labels]
    if sorted(lowered) != sorted(Inference._fields):
        raise ModelUnavailableError(
            f"The model {name} answers {', '.join(labels)}. "
            "Set WORKBENCH_MODELS_NLI to one that answers entailment, neutral or contradiction."
        )
    return [lowered.index(field) for field in Inference._fields]
