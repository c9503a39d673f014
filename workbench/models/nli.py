"""Natural language inference: does one text entail another, contradict it, or neither?"""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.errors import ModelUnavailableError
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats
from workbench.progress import Progress, silent

MAX_TOKENS = 512
# Counted back from the last layer. Lower layers tell near twins apart much less well.
LAYERS_FROM_TOP = (3, 0)

_Network = Callable[[Sequence[int]], tuple[Floats, list[Floats]]]


class Inference(NamedTuple):
    """Three probabilities that add up to 1. A stock model's are not calibrated."""

    entailment: float
    neutral: float
    contradiction: float


class Encoding(NamedTuple):
    """What the model made of a premise and a hypothesis, read together."""

    logits: Floats
    """In the order of `Inference`."""
    states: NDArray[np.floating]
    """Hidden states, by layer and token."""
    sides: NDArray[np.int8]
    """For each token: 0 in the premise, 1 in the hypothesis, and -1 for the model's own marks."""
    offsets: NDArray[np.int32]
    """Where each token starts and ends in its text."""

    @property
    def inference(self) -> Inference:
        odds = np.exp(self.logits - self.logits.max())
        return Inference(*map(float, odds / odds.sum()))


@dataclass(frozen=True)
class _Loaded:
    network: _Network
    tokenizer: Any
    columns: list[int]
    tokenizing: threading.Lock


class Nli:
    """By default the settings' model. A pair's result never depends on other pairs. Raises `ModelUnavailableError`."""

    def __init__(self, models: LocalModels, name: str | None = None) -> None:
        self._models = models
        self.name = name or models.settings.nli

    def load(self, progress: Progress = silent) -> _Loaded:
        return self._models.once(self.name, "NLI", self._load, progress)

    def read(self, premise: str, hypothesis: str) -> Encoding:
        model = self.load()
        with model.tokenizing:
            tokens = model.tokenizer(premise, hypothesis, truncation=True, max_length=MAX_TOKENS).encodings[0]
        logits, states = model.network(tokens.ids)
        sides = np.array([-1 if side is None else side for side in tokens.sequence_ids], dtype=np.int8)
        return Encoding(logits[model.columns], np.stack(states), sides, np.array(tokens.offsets, dtype=np.int32))

    def _load(self, folder: Path, device: str, _: Any) -> _Loaded:
        import torch
        import transformers

        from workbench.models import deberta

        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        columns = _columns(self.name, [label for _, label in sorted(config.id2label.items())])
        layers = [max(0, config.num_hidden_layers - back) for back in LAYERS_FROM_TOP]
        if device == "cpu" and not self._models.settings.float32 and deberta.can_run(config, folder):
            network: _Network = deberta.Deberta(config, folder, layers, torch.get_num_threads()).read
        else:
            network = _in_float32(folder, device, layers)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        return _Loaded(network, tokenizer, columns, threading.Lock())


def _in_float32(folder: Path, device: str, layers: Sequence[int]) -> _Network:
    import torch
    from transformers import AutoModelForSequenceClassification

    model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32, trust_remote_code=False)
    model = model.to(device).eval()

    def read(token_ids: Sequence[int]) -> tuple[Floats, list[Floats]]:
        with torch.inference_mode():
            output = model(torch.tensor([token_ids], device=device), output_hidden_states=True)
        states = output.get("hidden_states") or output.encoder_hidden_states
        return output.logits[0].cpu().numpy(), [states[layer][0].cpu().numpy() for layer in layers]

    return read


def _columns(name: str, labels: list[str]) -> list[int]:
    lowered = [label.lower() for label in labels]
    if sorted(lowered) != sorted(Inference._fields):
        raise ModelUnavailableError(
            f"The model {name} answers {', '.join(labels)}. "
            "Set WORKBENCH_MODELS_NLI to one that answers entailment, neutral or contradiction."
        )
    return [lowered.index(field) for field in Inference._fields]
