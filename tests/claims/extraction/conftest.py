import hashlib

import pytest

from workbench.documents import Reading
from workbench.models.local import LocalModels
from workbench.reading.files import read_file
from workbench.settings.models import ModelSettings
from workbench.settings.reading import ReadingSettings


@pytest.fixture
def read():
    def read(text, file_name="terms.md"):
        data = text if isinstance(text, bytes) else text.encode()
        content = read_file(data, file_name, ReadingSettings(), language="en")
        key = hashlib.sha256(data).hexdigest()[:8]
        return Reading.of(content, id=f"r-{key}", document_id=f"d-{key}", name=file_name, reader_version=1)

    return read


@pytest.fixture
def no_models(tmp_path):
    missing = str(tmp_path / "no-such-model")
    return LocalModels(ModelSettings(offline=True, ner=missing, embedder=missing))
