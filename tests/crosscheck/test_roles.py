import pytest

from tests.crosscheck.sources import reading
from workbench.crosscheck.compared import Role, comparable_rows, role_of
from workbench.evidence.clauses import clauses
from workbench.models.local import LocalModels
from workbench.settings.models import ModelSettings


def role(title, **models):
    return role_of(reading(f"# {title}\n\nThe gate is locked at night."), LocalModels(ModelSettings(**models)))


@pytest.mark.models
@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Harbour Dredging Regulations 2031", Role.LAW),
        ("Visitor Parking Policy", Role.STANDARD),
        ("Window Cleaning Agreement", Role.AGREEMENT),
        ("Lift inspection report for May", Role.RECORD),
        ("Summary of the window cleaning agreement", Role.SUMMARY),
    ],
)
def test_a_title_tells_which_document_sets_the_standard(title, expected):
    assert role(title) is expected


def test_with_an_embedder_that_it_was_not_fitted_on_no_role_is_guessed():
    assert role("Visitor Parking Policy", embedder="example/other") is None


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Cleaning contract between Orvale and Tellmark\n\nThe gate is locked.", "The gate is locked."),
        ("Notice period: 30 days\n\nThe gate is locked.", "Notice period: 30 days"),
        ("Governing law: Irish\n\nMonthly fee: EUR 900", "Governing law: Irish"),
        ("The gate is locked\n\nThe door is open.", "The gate is locked"),
        ("The gate is locked.\n\nThe door is open.", "The gate is locked."),
    ],
)
def test_the_title_of_a_plain_text_is_compared_with_nothing(text, first):
    read = reading(text, "note.txt")
    assert clauses(read)[comparable_rows(read)[0]].quote == first
