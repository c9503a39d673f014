import random

import pytest
from cachetools import RRCache

from workbench.claims import reading_cache
from workbench.claims.reading_cache import KEPT_CHARACTERS, cached_by_reading
from workbench.documents import Reading

PAGES_100 = "x" * 400_000


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch):
    monkeypatch.setattr(reading_cache, "_cache", RRCache(KEPT_CHARACTERS, getsizeof=reading_cache._cache.getsizeof))


def worked_again(count):
    """How many of that many readings are worked on in a second walk through them all."""
    random.seed(1)
    worked = []
    work = cached_by_reading(worked.append)
    readings = [Reading(text=PAGES_100, id=str(n), document_id="d", name="act", reader_version=1) for n in range(count)]
    for reading in readings * 2:
        work(reading)
    return len(worked) - count


def test_a_library_of_two_thousand_pages_is_worked_on_once():
    assert worked_again(20) == 0


def test_a_library_just_past_the_budget_keeps_most_of_its_work():
    fitting = KEPT_CHARACTERS // len(PAGES_100)
    assert 0 < worked_again(fitting + 1) < fitting / 2
