from uuid import uuid4

import pytest
from streamlit.components.v2.component_manager import BidiComponentManager

from workbench.engine import Workbench
from workbench.jobs.runner import Runner
from workbench.library.intake import Filing, Upload
from workbench.settings import Settings
from workbench.settings.models import ModelSettings


@pytest.fixture(autouse=True)
def no_search_for_components(monkeypatch):
    """Each `AppTest` would scan every installed package for components. Ours register themselves."""
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", lambda *arguments, **keywords: None)


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    no_models = ModelSettings(offline=True, embedder=str(home / "absent"))
    with Workbench(home, settings=Settings(models=no_models)) as opened, Runner(opened) as running:
        yield running


@pytest.fixture
def workbench(runner):
    """What the pages get: a tenant of its own for each test, with the case "acme"."""
    runner.workbench = runner.workbench.for_tenant(uuid4().hex)
    runner.workbench.cases.start("acme")
    return runner.workbench


@pytest.fixture
def add(workbench):
    def add(file_name, data, **filing):
        upload = Upload(file_name=file_name, data=data.encode() if isinstance(data, str) else data)
        return workbench.add_upload(upload, Filing(language="en", **filing), case="acme")

    return add
