import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.graphs import ACT
from workbench import Workbench

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

PUBLIC_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test sees the user's data folder or settings."""
    for name in [name for name in os.environ if name.startswith("WORKBENCH_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def public_data():
    """Real law, office files and labelled sets, which are kept beside the repository."""
    if not PUBLIC_DATA.is_dir():
        pytest.skip("the public texts and data sets are not beside this checkout")
    return PUBLIC_DATA


@pytest.fixture
def workbench(tmp_path):
    with Workbench(tmp_path / "home") as opened:
        yield opened


@pytest.fixture
def add_text(workbench, tmp_path):
    """Adds some text as a file of that name."""

    def add(text, file_name="note.md", **options):
        path = tmp_path / file_name
        path.write_text(text, encoding="utf-8")
        return workbench.add(path, **{"language": "en"} | options)

    return add


@pytest.fixture
def act(add_text):
    return add_text(ACT, "act.md", name="ACT", source_id="law", jurisdiction="EU")
