"""Runs a transformers model over many texts, with little padding and bounded memory."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.progress import Progress, silent

Floats = NDArray[np.float32]
Text = str | tuple[str, str]

# On a processor, larger batches are no faster, and their attention matrices are what memory peaks on.
BATCH_TOKENS = 2048
# A batch ends where a text would be more than a fifth padding.
LEAST_FILL = 0.8


def device_and_dtype(float32: bool) -> tuple[str, Any]:
    """The GPU when there is one; bfloat16 only where it is faster than float32."""
    import torch

    if torch.cuda.is_available():
        device, has_bfloat16 = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    elif torch.backends.mps.is_available():
        device, has_bfloat16 = "mps", False
    else:
        features = torch.cpu.get_capabilities()
        # AMD's bfloat16 instruction doubles the speed. Intel's is a third slower than float32, except with AMX.
        on_amd = "AMD" in features.get("cpu_name", "") or features.get("sse4a")
        device, has_bfloat16 = "cpu", features.get("amx_bf16") or (features.get("avx512_bf16") and on_amd)
    return device, torch.bfloat16 if has_bfloat16 and not float32 else torch.float32


def by_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indexes in batches of similar length, the longest first."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        width = lengths[batch[0]] if batch else 0
        if batch and (width * (len(batch) + 1) > BATCH_TOKENS or lengths[index] < LEAST_FILL * width):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


@dataclass(frozen=True)
class Batch:
    indexes: list[int]
    """Which of the given texts the rows are."""
    encodings: list[Any]
    """Each row's `tokenizers.Encoding`, with its `offsets`, `sequence_ids` and `word_ids`, unpadded."""
    outputs: dict[str, Floats]
    """The model's outputs by name, such as `logits`, padded on the right."""


@dataclass(frozen=True)
class Transformer:
    """A loaded model and its tokenizer. Hold `lock` to use either directly."""

    name: str
    model: Any
    tokenizer: Any
    lock: threading.RLock = field(default_factory=threading.RLock)

    @property
    def labels(self) -> list[str]:
        """The name of each column of the logits. The order differs between models."""
        return [label for _, label in sorted(self.model.config.id2label.items())]

    def batches(
        self,
        texts: Sequence[Text],
        *,
        max_tokens: int = 512,
        truncation: str = "longest_first",
        progress: Progress = silent,
        stage: str = "Reading",
    ) -> Iterator[Batch]:
        """Run the model over texts, or pairs of texts, each cut to `max_tokens`. Batches come in order of length."""
        import torch

        if not texts:
            return
        with self.lock:
            limit = min(max_tokens, self.tokenizer.model_max_length)
            tokens = self.tokenizer(list(texts), truncation=truncation, max_length=limit)
        done = 0
        for indexes in by_length([len(ids) for ids in tokens["input_ids"]]):
            with self.lock, torch.inference_mode():
                rows = {key: [values[index] for index in indexes] for key, values in tokens.items()}
                inputs = self.tokenizer.pad(rows, padding_side="right", return_tensors="pt").to(self.model.device)
                outputs = {
                    key: value.float().cpu().numpy()
                    for key, value in self.model(**inputs).items()
                    if torch.is_tensor(value)
                }
            yield Batch(indexes, [tokens.encodings[index] for index in indexes] if tokens.encodings else [], outputs)
            done += len(indexes)
            progress(stage, done, len(texts))

    def logits(self, texts: Sequence[Text], **options: Any) -> Floats:
        """A classifier's logits, one row a text in the given order. Takes the options of `batches`."""
        logits = np.zeros((len(texts), self.model.config.num_labels), dtype=np.float32)
        for batch in self.batches(texts, **options):
            logits[batch.indexes] = batch.outputs["logits"]
        return logits
