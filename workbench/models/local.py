"""The local models: fetched on first use, loaded once a process, shared between threads."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

import numpy as np

from workbench.documents import Record
from workbench.errors import ModelUnavailableError
from workbench.models import download
from workbench.models.transformer import Floats, Transformer, by_length, device_and_dtype
from workbench.progress import Progress, silent
from workbench.settings.models import ModelSettings

T = TypeVar("T")

# Without a network, each try costs a time-out; so one search pays it and the following ones do not.
RETRY_AFTER_SECONDS = 300
# Only for sorting texts into batches before they are tokenized.
CHARACTERS_PER_TOKEN = 5
# As the models' cards state them.
LICENCES = {
    "sentence-transformers/all-MiniLM-L6-v2": "Apache-2.0",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "Apache-2.0",
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli": "MIT",
    "dslim/bert-base-NER": "MIT",
    "sentence-transformers/all-mpnet-base-v2": "Apache-2.0",
    "deepset/roberta-base-squad2": "CC BY 4.0",
}

_loaded: dict[tuple[str, str, bool], Any] = {}
_failed: dict[str, tuple[float, str]] = {}
_downloading: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
# transformers changes torch's global defaults while it loads, so models load one at a time.
_loading = threading.Lock()


class ModelStatus(Record):
    role: str
    """The field of `ModelSettings` that names it."""
    job: str
    name: str
    licence: str | None
    """None for a model of the user's own choice."""
    present: bool
    problem: str | None = None
    """Why its last download failed."""


class LocalModels:
    """Whatever needs a model raises `ModelUnavailableError` when it cannot be had."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings

    def embed(
        self,
        texts: Sequence[str],
        *,
        model: str | None = None,
        kind: Literal["query", "passage"] = "query",
        progress: Progress = silent,
        stage: str = "Comparing meanings",
    ) -> Floats:
        """One vector of length 1 a text. Texts that are compared as equals are all of the kind "query"."""
        name = model or self.settings.embedder
        encoder, lock = self.once(name, "SentenceTransformer", _sentence_encoder, progress)
        prompt = _prompt(name, encoder.prompts, kind)
        vectors = np.zeros((len(texts), encoder.get_embedding_dimension()), dtype=np.float32)
        done = 0
        for batch in by_length([min(len(text) // CHARACTERS_PER_TOKEN + 8, encoder.max_seq_length) for text in texts]):
            with lock:
                vectors[batch] = encoder.encode(
                    [texts[index] for index in batch], prompt=prompt, batch_size=len(batch), show_progress_bar=False
                )
            done += len(batch)
            progress(stage, done, len(texts))
        return cast(Floats, vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    def rerank(self, query: str, texts: Sequence[str], *, max_tokens: int = 512, progress: Progress = silent) -> Floats:
        """The cross-encoder's logit for each text: the higher, the better it answers the query."""
        reranker = self.transformer(self.settings.reranker, progress=progress)
        return reranker.logits([(query, text) for text in texts], max_tokens=max_tokens)[:, -1]

    def transformer(
        self, name: str, head: str = "AutoModelForSequenceClassification", *, progress: Progress = silent
    ) -> Transformer:
        """A model with its tokenizer. `head` names the transformers class that loads it."""

        def load(folder: Path, device: str, dtype: Any) -> Transformer:
            import transformers

            model = getattr(transformers, head).from_pretrained(folder, dtype=dtype, trust_remote_code=False)
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            return Transformer(name, model.to(device).eval(), tokenizer)

        return self.once(name, head, load, progress)

    def folder(self, name: str, progress: Progress = silent) -> Path:
        """Where a model's files are, after downloading them if need be."""
        with _downloading[name]:
            if found := download.find(name):
                return found
            if not download.is_hub_name(name):
                raise ModelUnavailableError(
                    f"There is no model at {name}. Give a Hugging Face name, or a folder with a model's "
                    "config.json, weights and tokenizer."
                )
            if self.settings.offline:
                raise ModelUnavailableError(
                    f"The model {name} is not on this machine, and WORKBENCH_MODELS_OFFLINE forbids downloads. "
                    "Run `workbench models` without that setting, or set a folder that holds the model."
                )
            with _remembering_failure(name):
                return download.download(name, progress)

    def catalogue(self) -> list[ModelStatus]:
        """Every model that the settings name. Makes no network call."""
        return [self._status(role) for role, name in self.settings if isinstance(name, str) and name]

    def get_all(self, progress: Progress = silent, names: Sequence[str] | None = None) -> list[ModelStatus]:
        """Download what is missing, trying failed ones again. One failure does not stop the others."""
        statuses = []
        for status in (each for each in self.catalogue() if names is None or each.name in names):
            _failed.pop(status.name, None)
            try:
                self.folder(status.name, progress)
                statuses.append(self._status(status.role))
            except ModelUnavailableError as error:
                statuses.append(status.model_copy(update={"problem": str(error)}))
        return statuses

    def _status(self, role: str) -> ModelStatus:
        name = getattr(self.settings, role)
        present = download.find(name) is not None
        return ModelStatus(
            role=role,
            job=ModelSettings.model_fields[role].description or "",
            name=name,
            licence=LICENCES.get(name),
            present=present,
            problem=_failed[name][1] if name in _failed and not present else None,
        )

    def once(self, name: str, head: str, load: Callable[[Path, str, Any], T], progress: Progress) -> T:
        """What `load` makes of a model's folder, device and number format. `head` tells one use of it from another."""
        key = name, head, self.settings.float32
        if key not in _loaded:
            folder = self.folder(name, progress)
            progress(f"Loading the model {name}", 0, 1)
            with _loading, _remembering_failure(f"{head} of {folder}"):
                if key not in _loaded:
                    _loaded[key] = self._load(name, folder, load)
        return cast(T, _loaded[key])

    def _load(self, name: str, folder: Path, load: Callable[[Path, str, Any], T]) -> T:
        try:
            from transformers.utils import logging

            logging.set_verbosity_error()
            logging.disable_progress_bar()
            return load(folder, *device_and_dtype(self.settings.float32))
        except ModelUnavailableError:
            raise
        except Exception as error:  # Damaged files raise whatever their parser likes.
            cause = str(error).partition("\n")[0]
            raise ModelUnavailableError(
                f"The model {name} could not be loaded ({cause}). Choose another, or replace its files in {folder}."
            ) from error


@contextmanager
def _remembering_failure(task: str) -> Iterator[None]:
    if task in _failed and time.monotonic() - _failed[task][0] < RETRY_AFTER_SECONDS:
        raise ModelUnavailableError(_failed[task][1])
    try:
        yield
    except ModelUnavailableError as error:
        _failed[task] = time.monotonic(), str(error)
        raise


def _sentence_encoder(folder: Path, device: str, dtype: Any) -> tuple[Any, threading.Lock]:
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(str(folder), device=device, model_kwargs={"dtype": dtype}, local_files_only=True)
    return encoder, threading.Lock()


def _prompt(name: str, declared: dict[str, str], kind: str) -> str:
    if prompt := declared.get(kind) or (kind == "passage" and declared.get("document")):
        return prompt
    # The E5 models were trained with these prefixes, and their files do not declare them.
    return f"{kind}: " if "e5" in Path(name).name.lower().split("-") else ""
