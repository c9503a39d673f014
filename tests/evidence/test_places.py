import pytest

from tests.evidence.library import ACT, AGREEMENT, REGISTER, Derived, reading
from workbench.evidence import FoundBy, Search
from workbench.models.local import LocalModels
from workbench.settings.models import ModelSettings


def search(query, *more):
    readings = [reading(AGREEMENT, "hosting"), reading(REGISTER, "register"), reading(ACT, "IRA"), *more]
    return Search(LocalModels(ModelSettings()), Derived()).search(query, readings, embed=False)


@pytest.mark.parametrize(
    ("query", "section", "opening"),
    [
        ("Article 19(2)", "Article 19(2)", "2. Entities shall submit"),
        ("art. 19(2)(b) ira", "Article 19(2)(b)", "(b) a final report."),
        ("Article 19(2) of Regulation (EU) 2030/77", "Article 19(2)", "2. Entities shall submit"),
        ("Article 19", "Article 19(1)", "1. Entities shall report"),
        ("Which notification does Article 19 ask for?", "Article 19(2)", "2. Entities shall submit"),
        ("Article 19 Final report", "Article 19(2)", "2. Entities shall submit"),
        ("clause 5.1 of the Hosting Agreement", "Clause 5.1", "5.1 The Supplier may"),
        ("clause 5.1", "Clause 5.1", "5.1 The Supplier may"),
        ("5.1", "Clause 5.1", "5.1 The Supplier may"),
        ("OR-106", None, "OR-106 | Birch"),
        ("or106", None, "OR-106 | Birch"),
        ("Who provides OR-106?", None, "OR-106 | Birch"),
    ],
)
def test_a_reference_finds_its_place_before_any_mention_of_it(query, section, opening):
    first = search(query).hits[0]
    assert (first.found_by, first.section, first.text[: len(opening)]) == (FoundBy.REFERENCE, section, opening)


def test_a_point_comes_with_its_lead_in():
    [lead_in] = search("Article 19(2)(b)").hits[0].lead_ins
    assert lead_in.slice(reading(ACT).text) == "2. Entities shall submit:"


def test_a_reference_that_fits_two_documents_is_called_ambiguous_unless_one_is_named():
    other = reading(ACT, "IRA RTS")
    both = search("Article 19(1)", other)
    assert [hit.document_name for hit in both.hits if hit.found_by is FoundBy.REFERENCE] == ["IRA", "IRA RTS"]
    assert "ambiguous" in both.notices[-1]
    for name in ("IRA", "IRA RTS"):
        hits = search(f"Article 19(1) {name}", other).hits
        assert [hit.document_name for hit in hits if hit.found_by is FoundBy.REFERENCE] == [name]


@pytest.mark.parametrize(
    "query",
    [
        "Article 19 GDPR",
        "GDPR Article 19",
        "article 19 nis2",
        "Article 19 of the Companies Act",
        "Article 19 XYZ",
        "Article 19 of Regulation (EU) 2016/679",
        "Article 77",
        "OR-107",
    ],
)
def test_a_place_that_is_not_in_scope_is_not_claimed(query):
    result = search(query)
    assert all(hit.found_by is not FoundBy.REFERENCE for hit in result.hits)
    assert "not" in result.notices[-1].split()


def test_a_missing_paragraph_is_said_to_be_missing():
    assert "Article 19(9) was not found" in search("Article 19(9)").notices[-1]


def test_an_act_is_known_by_its_short_name_whatever_its_file_is_called():
    act = reading(ACT.replace("2030/77", "2022/2554"), "download")
    amending = reading(ACT.replace("2030/77", "2030/78 amending Regulation (EU) 2022/2554"), "amending")
    hits = search("Art. 19(1) DORA", act, amending).hits
    assert [hit.document_name for hit in hits if hit.found_by is FoundBy.REFERENCE] == ["download"]
