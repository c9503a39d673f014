import pytest

from tests.graphs import ACT
from tests.review.reviewing import CASE, GRAPH


@pytest.fixture
def add_act(add_text):
    def add(text=ACT, **options):
        return add_text(text, "act.md", **{"name": "ACT", "source_id": "law", "case": CASE} | options)

    return add


@pytest.fixture
def act(add_act):
    return add_act()


@pytest.fixture
def report(workbench, act):
    return workbench.validate(GRAPH, case=CASE)


@pytest.fixture
def reviews(workbench, report):
    return workbench.reviews
