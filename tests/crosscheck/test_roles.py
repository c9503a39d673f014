import pytest

from tests.crosscheck.sources import reading
from workbench.crosscheck.compared import Role, role_of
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


@pytest.mark.models
def test_a_document_of_rules_is_no_record_whatever_its_title():
    rules = reading("# Lift inspection report\n\nThe lift must be oiled.\n\nIts doors shall close slowly.")
    assert role_of(rules, LocalModels(ModelSettings())) is not Role.RECORD
