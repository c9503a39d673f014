import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from workbench.errors import ModelUnavailableError
from workbench.models import download
from workbench.models.local import LocalModels
from workbench.models.transformer import BATCH_TOKENS, by_length, device_and_dtype
from workbench.settings.models import ModelSettings

COMMIT = "a" * 40
FILES = {
    "config.json": b"{}",
    "tokenizer.json": b"{ }",
    "model.safetensors": bytes(2 * 1024**2),
    "pytorch_model.bin": b"unwanted",
    "onnx/model.onnx": b"unwanted too",
    "onnx/config.json": b"{}",
}


class Hub(BaseHTTPRequestHandler):
    """Has every model but those named `absent…`."""

    def do_GET(self):
        self.server.paths.append(self.path)
        listing = [{"type": "file", "path": name, "size": len(data), "oid": COMMIT} for name, data in FILES.items()]
        body = json.dumps(listing).encode() if "/tree/" in self.path else FILES.get(self.path.rpartition("/")[2], b"")
        commit = next((pinned for pinned in download.REVISIONS.values() if pinned in self.path), COMMIT)
        body = json.dumps({"id": "model", "sha": commit}).encode() if "/revision/" in self.path else body
        self.send_response(404 if "absent" in self.path else 200)
        for name, value in {"X-Repo-Commit": commit, "ETag": f"e{len(body)}", "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """The paths that were asked of a hub on loopback, with an empty cache."""
    from huggingface_hub import constants
    from huggingface_hub.hf_api import api

    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.paths = []
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}")
    monkeypatch.setattr(api, "endpoint", address)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server.paths
    server.shutdown()
    server.server_close()


def test_a_download_takes_only_what_is_needed_shows_progress_and_is_not_repeated(hub):
    models, steps = LocalModels(ModelSettings()), []
    folder = models.folder("example/tiny", lambda *step: steps.append(step))
    assert sorted(file.name for file in folder.iterdir()) == ["config.json", "model.safetensors", "tokenizer.json"]
    assert steps[-1] == ("Downloading the model example/tiny (MB)", 2, 2)
    hub.clear()
    assert (models.folder("example/tiny"), hub) == (folder, [])


def test_a_cancelled_download_is_neither_a_model_nor_a_failure(hub):
    def cancel(stage, done, total):
        if done:
            raise InterruptedError

    models = LocalModels(ModelSettings())
    with pytest.raises(InterruptedError):
        models.folder("example/tiny", cancel)
    assert download.find("example/tiny") is None
    assert models.folder("example/tiny").is_dir()


def test_a_failed_download_is_tried_again_only_when_all_are_asked_for(hub):
    models = LocalModels(ModelSettings(embedder="example/absent-embedder"))
    for _ in range(3):
        with pytest.raises(ModelUnavailableError, match="no such model"):
            models.embed(["text"])
    assert len([path for path in hub if "absent" in path]) == 1
    assert not any(status.present for status in models.catalogue())
    statuses = {status.role: status for status in models.get_all()}
    assert len([path for path in hub if "absent" in path]) == 2
    assert "no such model" in statuses.pop("embedder").problem
    assert all(status.present and status.job for status in statuses.values())


def test_a_default_model_is_asked_for_at_its_pinned_revision(hub):
    models = LocalModels(ModelSettings())
    assert [status.name for status in models.catalogue() if status.name not in download.REVISIONS] == []
    pinned = download.REVISIONS[models.settings.nli]
    assert models.folder(models.settings.nli).name == pinned
    assert hub and all(pinned in path for path in hub)


def test_every_default_model_has_its_licence_listed():
    assert [status.name for status in LocalModels(ModelSettings()).catalogue() if not status.licence] == []


def test_offline_makes_no_call(hub):
    with pytest.raises(ModelUnavailableError, match="OFFLINE"):
        LocalModels(ModelSettings(offline=True)).folder("example/tiny")
    assert hub == []


def test_a_folder_that_holds_no_model_is_named(tmp_path):
    with pytest.raises(ModelUnavailableError, match="no model at"):
        LocalModels(ModelSettings()).folder(str(tmp_path))


def test_importing_does_not_import_torch():
    check = "import sys, workbench.evidence, workbench.models.chat; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_batches_hold_each_text_once_and_stay_small():
    lengths = [500, 10, 12, 480, 11] * 20
    batches = list(by_length(lengths))
    assert sorted(index for batch in batches for index in batch) == list(range(100))
    assert all(len(batch) * max(lengths[index] for index in batch) <= BATCH_TOKENS for batch in batches)


@pytest.mark.models
@pytest.mark.parametrize(
    ("features", "forced", "dtype"),
    [
        ({"cpu_name": "AMD EPYC", "avx512_bf16": True}, False, "bfloat16"),
        ({"cpu_name": "AMD EPYC", "avx512_bf16": True}, True, "float32"),
        ({"cpu_name": "AMD EPYC"}, False, "float32"),
        ({"cpu_name": "Intel Xeon", "avx512_bf16": True}, False, "float32"),
        ({"cpu_name": "Intel Xeon", "avx512_bf16": True, "amx_bf16": True}, False, "bfloat16"),
    ],
)
def test_bfloat16_is_used_only_where_it_is_faster(monkeypatch, features, forced, dtype):
    import torch

    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    assert device_and_dtype(forced) == ("cpu", getattr(torch, dtype))


@pytest.mark.models
def test_a_damaged_model_is_unavailable(tmp_path):
    for name in [name for name in FILES if "/" not in name]:
        (tmp_path / name).write_text("damaged")
    with pytest.raises(ModelUnavailableError, match="could not be loaded"):
        LocalModels(ModelSettings()).transformer(str(tmp_path))


@pytest.mark.models
def test_results_come_in_the_order_of_the_texts_and_a_model_loads_once(capfd):
    models = LocalModels(ModelSettings())
    texts = ["The fee is due.", "It rains a great deal in the hills of the north. " * 80, "Payment must be made."]
    vectors = models.embed(texts)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert vectors[0] @ vectors[2] > vectors[0] @ vectors[1]
    assert models.rerank("Where does it rain?", texts).argmax() == 1
    name = models.settings.reranker
    assert models.transformer(name) is LocalModels(ModelSettings()).transformer(name)
    assert capfd.readouterr() == ("", "")
