import gc
import hashlib
import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest
from hypothesis import HealthCheck, settings

from tests.graphs import ACT
from tests.no_models import NO_MODELS
from workbench import Workbench
from workbench.documents import Reading
from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings
from workbench.store.database import Database

# By default the collector walks through every imported library again and again, for a sixth of the tests' time.
gc.set_threshold(50_000)

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

PUBLIC_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
POSTGRES = os.environ.get("TEST_POSTGRES_URL")


@pytest.fixture(autouse=True)
def own_home(request, tmp_path, monkeypatch):
    """No test sees the user's data folder or settings. With TEST_POSTGRES_URL set, each gets a database there."""
    for name in [name for name in os.environ if name.startswith("WORKBENCH_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "home"))
    if POSTGRES and not request.node.get_closest_marker("sqlite"):
        monkeypatch.setenv("WORKBENCH_DATABASE_URL", request.getfixturevalue("postgres"))


@contextmanager
def postgres_database(template):
    name = f"test_{uuid4().hex}"
    with psycopg.connect(f"{POSTGRES}/postgres", autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    yield name
    with psycopg.connect(f"{POSTGRES}/postgres", autocommit=True) as server:  # A test may have restarted it.
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def migrated_postgres():
    """The migrations take longer than most tests, so they run once, and each test gets a copy."""
    if not POSTGRES:
        pytest.skip("TEST_POSTGRES_URL is not set; .ci/with-postgres starts a server and sets it")
    with postgres_database("template0") as name:
        Database.at(f"{POSTGRES}/{name}").close()
        yield name


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("migrated")
    Database.in_home(home).close()
    return home


@pytest.fixture
def postgres(migrated_postgres):
    """The address of a PostgreSQL database with empty tables."""
    with postgres_database(migrated_postgres) as name:
        yield f"{POSTGRES}/{name}"


@pytest.fixture(scope="session")
def public_data():
    """Real law, office files and labelled sets, which are kept beside the repository."""
    if not PUBLIC_DATA.is_dir():
        pytest.skip("the public texts and data sets are not beside this checkout")
    return PUBLIC_DATA


@pytest.fixture
def no_models(monkeypatch):
    """Ask for it before `workbench`."""
    for name, value in NO_MODELS.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def workbench(tmp_path, migrated_home):
    home = tmp_path / "home"
    if not home.exists() and "WORKBENCH_DATABASE_URL" not in os.environ:
        shutil.copytree(migrated_home, home)
    with Workbench(home) as opened:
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
def read():
    """Reads some text as a file of that name, without a home."""

    def read(text, file_name="terms.md"):
        data = text if isinstance(text, bytes) else text.encode()
        content = read_file(data, file_name, ReadingSettings(), language="en")
        key = hashlib.sha256(data).hexdigest()[:8]
        return Reading.of(content, id=f"r-{key}", document_id=f"d-{key}", name=file_name, reader_version=1)

    return read


@pytest.fixture
def act(add_text):
    return add_text(ACT, "act.md", name="ACT", source_id="law", jurisdiction="EU")
