"""Questions on a lease and a hosting contract, with the logs of what then happened."""

import pytest

from tests.ask.asking import ask, version
from tests.ask.working.shelves import read_path

pytestmark = pytest.mark.models


@pytest.fixture
def asked(public_data):
    def in_folder(folder, question):
        paths = sorted(path for path in (public_data / "tried" / folder).iterdir() if "requirements" not in path.name)
        return ask(question, [(version(path.stem, path.stem)[0], read_path(path)) for path in paths])

    return in_folder


@pytest.mark.parametrize(
    "question",
    ["Was the deposit returned on time?", "Was the roof leak repaired on time?", "Was the fire alarm tested on time?"],
)
def test_asked_for_promised_and_planned_are_not_done(asked, question):
    answer = asked("lease", question)
    assert (answer.answered, answer.proof.steps[-1].verdict) == (False, "not_evaluable")
    assert answer.answer.startswith("The documents do not record that the ")


@pytest.mark.parametrize(
    ("folder", "question", "parts"),
    [
        ("lease", "What is the deadline for returning the deposit?", ["30 July 2025: "]),
        ("lease", "What is the sum of the rent and the service charge?", ["3,300 a month, or GBP 9,900 a quarter"]),
        ("lease", "What is the total amount of the unpaid items?", ["2,050"]),
        ("hosting", "By what date must invoice 2025-118 be paid?", ["10 July 2025: "]),
        ("hosting", "Did Nimbus notify the credit union within the time the policy requires?", ["No. ", "24 hours"]),
        (
            "hosting",
            "What is the hosting fee over a year?",
            ["services-agreement, the total is EUR 24,000", "incident-report, the total is EUR 30,000"],
        ),
    ],
)
def test_what_the_records_allow_is_worked_out(asked, folder, question, parts):
    answer = asked(folder, question)
    assert [part for part in parts if part not in answer.answer] == []
    assert answer.answered
