import pytest

from workbench.models.local import LocalModels
from workbench.settings.models import ModelSettings


@pytest.fixture
def no_models(tmp_path):
    missing = str(tmp_path / "no-such-model")
    return LocalModels(ModelSettings(offline=True, ner=missing, embedder=missing))
