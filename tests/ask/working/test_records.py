"""Questions on a lease and a hosting contract, with the logs of what then happened."""

import pytest

from tests.ask.asking import ask, version
from tests.ask.working.readings import read_path

pytestmark = pytest.mark.models


@pytest.fixture
def asked(public_data):
    def in_folder(folder, question):
        paths = sorted(path for path in (public_data / "tried" / folder).iterdir() if "requirements" not in path.name)
        return ask(question, [(version(path.stem, path.stem)[0], read_path(path)) for path in paths])

    return in_folder


@pytest.mark.parametrize(
    ("question", "limit"),
    [
        ("Was the deposit returned on time?", "30 days"),
        ("Was the roof leak repaired on time?", "10 working days"),
        ("Was the fire alarm tested on time?", "30 days"),
        ("Was the rent paid on time?", "7 days"),
    ],
)
def test_asked_for_promised_planned_and_not_yet_paid_give_no_verdict(asked, question, limit):
    answer = asked("lease", question)
    assert (answer.answered, answer.proof.steps[-1].verdict) == (False, "not_evaluable")
    assert answer.answer.startswith("The documents do not record that the ")
    assert f"lease requires at most {limit}" in answer.answer


def test_one_supplier_s_delay_is_not_held_against_another_s_contract(asked):
    answer = asked("hosting", "Did Nimbus notify the credit union within the time the policy requires?")
    assert [notice.message for notice in answer.notices if "cirrus" in notice.message] == []


@pytest.mark.parametrize(
    ("folder", "question", "parts"),
    [
        ("lease", "What is the deadline for returning the deposit?", ["30 July 2025: "]),
        ("lease", "By when must the roof leak be repaired?", ["16 May 2025: "]),
        ("hosting", "Has invoice 2025-118 been paid?", ["No. ", "It has not been paid yet."]),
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
