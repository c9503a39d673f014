import os
from uuid import uuid4

import pytest
import streamlit as st
from streamlit.components.v2.component_manager import BidiComponentManager

from tests.no_models import NO_MODELS
from workbench.engine import Workbench
from workbench.jobs.runner import Runner
from workbench.library.intake import Filing, Upload
from workbench.settings import load_settings


@pytest.fixture(autouse=True)
def no_search_for_components(monkeypatch):
    """Each `AppTest` would scan every installed package for components. Ours register themselves."""
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", lambda *arguments, **keywords: None)


@pytest.fixture
def on_one_page(monkeypatch):
    """`AppTest` has no navigation, so going somewhere changes only the URL's parameters."""

    def switch_page(page, query_params):
        st.query_params.from_dict(query_params)
        st.rerun()

    monkeypatch.setattr(st, "switch_page", switch_page)


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as environment:
        for name in [name for name in os.environ if name.startswith("WORKBENCH_")]:
            environment.delenv(name)
        for name, value in NO_MODELS.items():
            environment.setenv(name, value)
        settings = load_settings()
    with Workbench(home, settings=settings) as opened, Runner(opened) as running:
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
