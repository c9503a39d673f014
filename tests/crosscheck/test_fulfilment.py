import pytest

from tests.crosscheck.sources import entry
from workbench.crosscheck.figures import Standing, matches
from workbench.crosscheck.fulfilment import may_show


@pytest.mark.parametrize(
    ("duty", "fact", "shows"),
    [
        ("The firm shall hold a licence.", "The firm showed us its licence.", True),
        ("The firm shall hold a licence.", "The firm has applied for a licence.", False),
        ("The scales shall be calibrated.", "We recommend that the scales be calibrated.", False),
        ("A log shall be kept.", "We asked whether a log is kept.", False),
        ("A log shall be kept.", "No log was kept.", False),
        ("Laptops shall be encrypted.", "40 of the 40 laptops were encrypted.", True),
        ("Laptops shall be encrypted.", "31 of the 40 laptops were encrypted.", False),
        ("Laptops shall be encrypted.", "Of 40 laptops, 31 were encrypted.", False),
        ("Changes shall be approved before release.", "The change was approved a week before release.", True),
        ("Changes shall be approved before release.", "It was released on 3 May and approved on 20 May.", False),
        ("Alarms shall be tested every year.", "The alarms were tested in March 2026.", True),
        ("Alarms shall be tested every month.", "The alarms were tested in March 2026.", False),
        ("Alarms shall be tested every month.", "The alarms were tested every week.", True),
        ("Outages shall be reported within 24 hours.", "The outage was reported on 9 June 2026.", False),
        ("Outages shall be reported within 24 hours.", "The outage was reported after three hours.", True),
    ],
)
def test_only_a_report_of_something_done_in_full_can_show_a_duty_met(duty, fact, shows):
    a, b = entry(duty, "contract"), entry(fact)
    assert may_show(a, b, [each.mine for each in matches(a, b) if each.standing is not Standing.CLASH]) is shows
