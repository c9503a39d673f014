import pytest
from cachetools import RRCache

from tests.derived import Derived
from tests.evidence.library import reading
from tests.judge.sources import CONTRACT
from workbench.claims import forget, reading_cache
from workbench.evidence import Finder
from workbench.evidence.clauses import clause_index
from workbench.evidence.keywords import Postings
from workbench.models.local import LocalModels
from workbench.settings.models import ModelSettings


@pytest.fixture
def finder():
    return Finder(LocalModels(ModelSettings()), Derived())


@pytest.mark.models
def test_it_finds_a_clause_in_other_words_and_reads_it_with_its_exception(finder):
    ranking = finder.scope([CONTRACT]).find("Arden has two hours to bring the platform back.")
    assert ranking.clauses[0].section == "Clause 1.2"
    assert "shall not apply during a flood" in ranking.excerpt(ranking.rows[0]).text


@pytest.mark.models
def test_a_reference_narrows_the_search_to_its_provision_and_what_limits_it(finder):
    cited, other = CONTRACT.provision("cl_1.2"), reading("The Supplier shall encrypt all backups.", "other")
    ranking = finder.scope([other, CONTRACT]).find("Backups are encrypted.", [CONTRACT.span(cited.start, cited.end)])
    assert sorted(clause.section for clause in ranking.clauses) == ["Clause 1.2", "Clause 3.1"]


@pytest.mark.models
def test_an_added_note_is_indexed_alone_even_after_a_restart(finder, monkeypatch):
    lease, note = reading("Rent is due monthly.", "lease"), reading("The roof leaks.", "leak")
    finder.scope([lease])
    forget(lease.id)
    indexed, embedded = [], []
    of, embed = Postings.of, LocalModels.embed
    monkeypatch.setattr(Postings, "of", lambda texts, language: indexed.extend(texts) or of(texts, language))
    monkeypatch.setattr(LocalModels, "embed", lambda s, texts, **kw: embedded.extend(texts) or embed(s, texts, **kw))
    scope = finder.scope([lease, note])
    assert indexed == embedded == ["The roof leaks."]
    assert scope.find("When is the rent due?").clauses[0].document_name == "lease"


def test_an_index_is_kept_until_its_reading_is_forgotten():
    lease = reading("Rent is due weekly.", "weekly")
    kept = clause_index(lease)
    assert clause_index(lease) is kept
    forget(lease.id)
    assert clause_index(lease) is not kept


def test_all_indexes_share_one_cap(monkeypatch):
    monkeypatch.setattr(
        reading_cache, "_cache", RRCache(10 * reading_cache.LEAST_WEIGHT, getsizeof=reading_cache._cache.getsizeof)
    )
    notes = [reading(f"Room {number} is locked.", f"room-{number}") for number in range(20)]
    first = [clause_index(note) for note in notes]
    assert sum(clause_index(note) is index for note, index in zip(notes, first, strict=True)) <= 10
