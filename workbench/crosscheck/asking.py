"""Asks the reader a question about a text, to be answered yes or no."""

import numpy as np

from workbench.errors import ModelUnavailableError
from workbench.models.local import LocalModels
from workbench.models.reader import _prepare

TEXT_TOKENS, QUESTION_TOKENS = 352, 128
# The form in which the Flan models were taught to choose.
OPTIONS = "OPTIONS: - yes - no"


def affirms(models: LocalModels, text: str, question: str) -> float:
    """The log-odds of a yes. Raises `ModelUnavailableError`."""
    import torch

    reader = models.transformer(models.settings.reader, "AutoModelForSeq2SeqLM")

    def tokens(words: str, most: int | None = None) -> list[int]:
        return list(reader.tokenizer(words, add_special_tokens=False, split_special_tokens=True)["input_ids"][:most])

    with reader.lock, torch.inference_mode():
        model = reader.model
        _prepare(model, models.settings.float32)
        asked = tokens(question, QUESTION_TOKENS) + tokens(OPTIONS)
        prompt = [*tokens(text, TEXT_TOKENS), *asked, reader.tokenizer.eos_token_id]
        logits = model(
            input_ids=torch.tensor([prompt], device=model.device),
            decoder_input_ids=torch.tensor([[model.config.decoder_start_token_id]], device=model.device),
            use_cache=False,
        ).logits[0, -1]
        yes, no = (float(logits[tokens(words)].float().logsumexp(0)) for words in ("yes Yes", "no No"))
    if not np.isfinite(yes - no):
        raise ModelUnavailableError(f"The model {reader.name} gave no numbers. Set WORKBENCH_MODELS_FLOAT32=true.")
    return yes - no
