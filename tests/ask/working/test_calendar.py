from datetime import date, datetime

import pytest
from pydantic import ValidationError

from workbench.ask.working import Calendar
from workbench.settings.ask import AskSettings
from workbench.text.quantities import find_quantities


@pytest.mark.parametrize(
    ("country", "start", "period", "back", "end"),
    [
        (None, "2025-06-30", "30 days", False, "2025-07-30"),
        (None, "2025-01-31", "1 month", False, "2025-02-28"),
        (None, "2024-02-29", "3 years", False, "2027-02-28"),
        (None, "2025-12-31", "2 weeks", True, "2025-12-17"),
        (None, "2025-05-06 22:30", "4 hours", False, "2025-05-07 02:30"),
        (None, "2025-12-23", "3 working days", False, "2025-12-26"),
        ("IE", "2025-12-23", "3 working days", False, "2025-12-30"),
        ("IE", "2025-03-18", "1 business day", True, "2025-03-14"),
        (None, "2025-01-01", "1.5 months", False, None),
        (None, "2025-01-01", "9,000 years", False, None),
        (None, "2025-01-01", "9,000,000 working days", False, None),
    ],
)
def test_a_period_is_counted_exactly_or_not_at_all(country, start, period, back, end):
    [length] = find_quantities(period)
    counted = Calendar(country).shifted(datetime.fromisoformat(start), length, back=back)
    assert counted == (end and datetime.fromisoformat(end))


def test_working_days_between_two_days_leave_out_the_chosen_country_s_holidays():
    days = date(2025, 12, 23), date(2025, 12, 30)
    assert (Calendar().working_days(*days), Calendar("IE").working_days(*days)) == (5, 3)


def test_an_unknown_country_is_refused():
    assert AskSettings(holiday_country="ie").holiday_country == "IE"
    with pytest.raises(ValidationError, match="two-letter code"):
        AskSettings(holiday_country="Atlantis")
