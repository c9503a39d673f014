"""Counts a period forward or back from a moment, with a country's public holidays for working days."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache

import holidays
from babel import Locale
from dateutil.relativedelta import relativedelta

from workbench.text.quantities import Quantity

WORKING_DAY = "working day"
# Working days are counted one by one. No deadline is ten years of them away.
MOST_WORKING_DAYS = 2600
SATURDAY = 5


@dataclass(frozen=True)
class Calendar:
    country: str | None = None
    """An ISO 3166 code. Without one, every day from Monday to Friday is a working day."""

    def shifted(self, start: datetime, period: Quantity, *, back: bool = False) -> datetime | None:
        """The day of the start is not counted. None for a period of no exact length, such as half a month."""
        sign = -1 if back else 1
        months, minutes = period.in_unit("month"), period.in_unit("minute")
        try:
            if period.unit == WORKING_DAY and period.value % 1 == 0 and period.value <= MOST_WORKING_DAYS:
                for _ in range(int(period.value)):
                    start += timedelta(days=sign)
                    while not self.is_working_day(start.date()):
                        start += timedelta(days=sign)
                return start
            if months is not None and months % 1 == 0:
                end: datetime = start + relativedelta(months=sign * int(months))
                return end
            return None if minutes is None else start + timedelta(minutes=sign * float(minutes))
        except (OverflowError, ValueError):  # Beyond the year 9999.
            return None

    def working_days(self, start: date, end: date) -> int:
        """After the start, up to and with the end."""
        return sum(self.is_working_day(start + timedelta(days=day + 1)) for day in range((end - start).days))

    def is_working_day(self, day: date) -> bool:
        return _holidays(self.country).is_working_day(day) if self.country else day.weekday() < SATURDAY

    def note(self, period: Quantity) -> str:
        """What a sentence about the period must add."""
        if period.unit != WORKING_DAY:
            return ""
        if self.country:
            return f", leaving out weekends and the public holidays of {country_name(self.country)}"
        return ", counting Monday to Friday and no public holidays"


def countries() -> list[str]:
    return list(holidays.list_supported_countries(include_aliases=False))


def country_name(code: str) -> str:
    return str(Locale("en").territories.get(code, code))


@cache
def _holidays(country: str) -> holidays.HolidayBase:
    return holidays.country_holidays(country)
