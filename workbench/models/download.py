"""Finds a model's files on this machine, or downloads the few that are needed."""

import io
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any

from workbench.errors import ModelUnavailableError
from workbench.progress import Progress

# In order of preference: the first holds no code, and the second is only ever read as plain tensors.
WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
SMALL_FILES = (".json", ".txt", ".model")
MEGABYTE = 1024**2


def find(name: str) -> Path | None:
    """The folder of a model that is wholly on this machine. Makes no network call."""
    from huggingface_hub import try_to_load_from_cache

    folder = Path(name).expanduser()
    if not folder.is_dir():
        config = try_to_load_from_cache(name, "config.json") if is_hub_name(name) else None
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
    from huggingface_hub import hf_hub_download, list_repo_files

    stage = f"Downloading the model {name} (MB)"
    cancelled: list[Exception] = []
    progress(stage, 0, 1)
    try:
        for file in needed(list_repo_files(name)):
            hf_hub_download(name, file, tqdm_class=_reporter(stage, progress, cancelled))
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


def needed(files: Iterable[str]) -> list[str]:
    """One format of the weights and the small files, without exports for other runtimes.

    The main weights come last, so that a folder which has them is whole.
    """
    # sentence-transformers keeps its further layers in numbered folders, such as 1_Pooling.
    paths = [PurePosixPath(file) for file in files if "/" not in file or file[0].isdigit()]
    small = [path for path in paths if path.suffix in SMALL_FILES]
    weights = next(filter(None, ([path for path in paths if path.match(pattern)] for pattern in WEIGHTS)), [])
    return [str(path) for path in small + sorted(weights, key=lambda path: -len(path.parts))]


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
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO())

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            if total := int(self.total or 0) // MEGABYTE:
                try:
                    progress(stage, min(int(self.n) // MEGABYTE, total), total)
                except Exception as error:
                    cancelled.append(error)
                    raise

    return Reporter


def _cause(error: Exception) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 403, 404):
        return "the hub has no such model, or does not give it out"
    return f"the hub answered {status}" if status else str(error).partition("\n")[0] or type(error).__name__
