"""Finds a model's files on this machine, or downloads the few that are needed."""

import io
from pathlib import Path
from typing import Any

from workbench.errors import ModelUnavailableError
from workbench.progress import Progress

# The commits that the fitted weights and every measured figure belong to. Any other model is taken at its latest.
REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli": "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    "dslim/bert-base-NER": "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc",
    "sentence-transformers/all-mpnet-base-v2": "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    "deepset/roberta-base-squad2": "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
}
# In order of preference: the first holds no code, and the second is only ever read as plain tensors.
WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
# sentence-transformers keeps its further layers in numbered folders, such as 1_Pooling.
ALL_BUT_WEIGHTS = ["*.json", "*.txt", "*.model", "[0-9]*/model.safetensors", "[0-9]*/pytorch_model.bin"]
OTHER_FOLDERS = "[!0-9]*/*"
MEGABYTE = 1024**2


def find(name: str) -> Path | None:
    """The folder of a model that is wholly on this machine. Makes no network call."""
    from huggingface_hub import try_to_load_from_cache

    folder = Path(name).expanduser()
    if not folder.is_dir():
        config = is_hub_name(name) and try_to_load_from_cache(name, "config.json", revision=REVISIONS.get(name))
        if not isinstance(config, str):
            return None
        folder = Path(config).parent
    return folder if _is_whole(folder) else None


def is_hub_name(name: str) -> bool:
    from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

    try:
        validate_repo_id(name)
    except ValueError:
        return False
    return not Path(name).is_dir()


def download(name: str, progress: Progress) -> Path:
    """Download a model into the Hugging Face cache. What `progress` raises passes through."""
    from huggingface_hub import snapshot_download

    stage = f"Downloading the model {name} (MB)"
    cancelled: list[Exception] = []
    progress(stage, 0, 1)
    try:
        # The weights come last, so that a folder which has them is whole.
        for wanted in (ALL_BUT_WEIGHTS, *WEIGHTS):
            snapshot_download(
                name,
                revision=REVISIONS.get(name),
                allow_patterns=wanted,
                ignore_patterns=OTHER_FOLDERS,
                tqdm_class=_reporter(stage, progress, cancelled),
            )
            if find(name):
                break
    except Exception as error:  # The hub's client lets its transports' own errors through.
        if not cancelled:
            raise ModelUnavailableError(
                f"The model {name} could not be downloaded ({_cause(error)}). Check its name and the connection, "
                "then run `workbench models`; or set a folder that holds the model."
            ) from error
    if cancelled:
        raise cancelled[0]
    folder = find(name)
    if folder is None:
        raise ModelUnavailableError(f"The model {name} has no PyTorch weights or no tokenizer. Choose another model.")
    return folder


def _is_whole(folder: Path) -> bool:
    weights = next(filter(None, (list(folder.glob(pattern)) for pattern in WEIGHTS)), [])
    if not weights or not (folder / "config.json").is_file():
        return False
    _, in_shards, shards = weights[0].stem.rpartition("-of-")
    if in_shards and shards.isdigit() and len(weights) < int(shards):
        return False
    return any(any(folder.glob(pattern)) for pattern in VOCABULARIES)


def _reporter(stage: str, progress: Progress, cancelled: list[Exception]) -> Any:
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[misc,type-arg,unused-ignore]
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), file=io.StringIO())
            # The hub counts a download twice: as it arrives, and as it is written.
            self._counts = options.get("desc") != "Downloading bytes"

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            if self._counts and (total := int(self.total or 0) // MEGABYTE):
                try:
                    progress(stage, min(int(self.n) // MEGABYTE, total), total)
                except Exception as error:
                    cancelled.append(error)
                    raise

    return Reporter


def _cause(error: BaseException) -> str:
    error = error.__cause__ if isinstance(error, FileNotFoundError) and error.__cause__ else error
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 403, 404):
        return "the hub has no such model, or does not give it out"
    return f"the hub answered {status}" if status else str(error).partition("\n")[0] or type(error).__name__
