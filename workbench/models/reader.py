"""A reader that is shown sentences and a question: which sentence it answers from, or how likely it is to decline."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from workbench.errors import ModelUnavailableError
from workbench.models.local import LocalModels
from workbench.models.transformer import Transformer
from workbench.progress import Progress, silent

DECLINE = "unanswerable"
# The form in which the Flan models were taught to decline.
INSTRUCTION = f'Read this and answer the question. If the question is unanswerable, say "{DECLINE}".'
# Enough for a name, a date or an amount. The words only point, so their end is not needed.
ANSWER_TOKENS = 8
SENTENCE_TOKENS = 160
QUESTION_TOKENS = 96
# Only the decoder's last layers look at the answer; the earlier ones look at everything.
POINTING_LAYERS = 1 / 6


class Reply(NamedTuple):
    words: str
    """How its answer begins when it may not decline. They are the model's, and never shown as a document's."""
    decline: float
    """The log-probability that it would rather decline."""
    attention: tuple[float, ...]
    """Each sentence's share of its attention as it began to answer."""


def read(models: LocalModels, question: str, sentences: Sequence[str], progress: Progress = silent) -> Reply:
    """Raises `ModelUnavailableError`."""
    with _held(models, progress) as reader:
        return _reply(reader, question, sentences)


@contextmanager
def _held(models: LocalModels, progress: Progress) -> Iterator[Transformer]:
    reader = models.transformer(models.settings.reader, "AutoModelForSeq2SeqLM", progress=progress)
    with reader.lock:
        _prepare(reader.model, models.settings.float32)
        yield reader


def _tokens(reader: Transformer, text: str, most: int | None = None) -> list[int]:
    return list(reader.tokenizer(text, add_special_tokens=False, split_special_tokens=True)["input_ids"][:most])


def _finite(reader: Transformer, number: float) -> float:
    if not np.isfinite(number):
        raise ModelUnavailableError(f"The model {reader.name} gave no numbers. Set WORKBENCH_MODELS_FLOAT32=true.")
    return number


@cache
def _prepare(model: Any, float32: bool) -> None:
    from workbench.models import int8

    model.decoder.set_attn_implementation("eager")  # The fused kernels do not tell their attention.
    if not float32 and int8.is_faster(model.device):
        int8.shrink(model)


def _reply(reader: Transformer, question: str, sentences: Sequence[str]) -> Reply:
    import torch

    tokens = partial(_tokens, reader)
    model, end, decline = reader.model, reader.tokenizer.eos_token_id, tokens(DECLINE, 1)[0]
    pieces = [tokens(text, SENTENCE_TOKENS) for text in (INSTRUCTION, *sentences)]
    prompt = [token for piece in pieces for token in piece] + tokens(question, QUESTION_TOKENS) + [end]
    written, state = [model.config.decoder_start_token_id], None
    with torch.inference_mode():
        encoded = model.encoder(input_ids=torch.tensor([prompt], device=model.device))
        while len(written) <= ANSWER_TOKENS and written[-1] != end:
            first = len(written) == 1
            last = torch.tensor([written[-1:]], device=model.device)
            step = model(encoder_outputs=encoded, decoder_input_ids=last, cache=state, output_attentions=first)
            state, logs = step.past_key_values, step.logits[0, -1].float().log_softmax(-1)
            if first:
                layers, declining = step.cross_attentions, float(logs[decline])
                logs[decline] = -torch.inf
            written.append(int(logs.argmax()))
    looked = torch.stack(layers[-max(1, round(len(layers) * POINTING_LAYERS)) :]).float().mean((0, 1, 2, 3)).cpu()
    edges = np.cumsum([len(piece) for piece in pieces])
    shares = np.add.reduceat(looked.numpy(), edges)[:-1]
    return Reply(
        words=reader.tokenizer.decode(written, skip_special_tokens=True).strip(),
        decline=_finite(reader, declining),
        attention=tuple((shares / shares.sum()).tolist()),
    )
