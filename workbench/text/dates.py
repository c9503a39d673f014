"""Dates in cells and in prose. One that reads two ways, such as 01/02/2024, is never guessed."""

import re
from collections.abc import Iterable
from datetime import date
from enum import StrEnum
from functools import cache

from babel.dates import get_month_names

from workbench.documents import Range

MONTH_LANGUAGES = ("de", "fr", "en")
# As in POSIX: 69 is 1969, and 68 is 2068.
CENTURY_PIVOT = 69
# Stands in for a year that is not given, so that 29 February exists.
LEAP_YEAR = 2000


class DateOrder(StrEnum):
    DAY_FIRST = "day_first"
    MONTH_FIRST = "month_first"
    UNKNOWN = "unknown"


class WrittenDate(Range):
    """A date as precise as it was written: "March 2025" has no day, and "31 March" no year."""

    year: int | None
    month: int
    day: int | None
    ambiguous: bool = False
    """Day and month may be the other way round."""

    @property
    def date(self) -> date | None:
        """The one day that this names, if it does."""
        return date(self.year, self.month, self.day) if self.year and self.day and not self.ambiguous else None


_CLOCK = re.compile(
    r"""
    (?: T | ,?\s+ ) \d{1,2} : \d\d (?: :\d\d (?:\.\d+)? )? \s? (?:[ap]m)?     # " 9:30 pm", "T09:30:00"
    \s? (?: Z | [A-Z]{3,4} | [-+][\d:]{2,5} )? $                              # " CET", "+01:00"
    """,
    re.VERBOSE | re.IGNORECASE,
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,?\s+", re.IGNORECASE)
_DIGIT = re.compile(r"[0-9]")
LONGEST_CELL = 60


def parse_date(text: str, order: DateOrder = DateOrder.UNKNOWN) -> date | None:
    """The day that a cell names, with or without a weekday or a time. None if it names none, or reads two ways."""
    written = _whole_cell(text, order)
    return written.date if written else None


def is_ambiguous(text: str) -> bool:
    """Whether the cell is a date whose day depends on the order of day and month."""
    written = _whole_cell(text, DateOrder.UNKNOWN)
    return written is not None and written.ambiguous


def date_order(texts: Iterable[str]) -> DateOrder:
    """The order that a column's dates prove, as 25/02/2024 does. Unknown if none does, or if they disagree."""
    proven = set()
    for text in texts:
        match = _pattern().search(text) if len(text) <= LONGEST_CELL and _DIGIT.search(text) else None
        if match and match["first"] and _numeric(match, DateOrder.UNKNOWN):
            if int(match["first"]) > 12:
                proven.add(DateOrder.DAY_FIRST)
            elif int(match["second"]) > 12:
                proven.add(DateOrder.MONTH_FIRST)
    return proven.pop() if len(proven) == 1 else DateOrder.UNKNOWN


def find_dates(text: str, order: DateOrder = DateOrder.UNKNOWN) -> list[WrittenDate]:
    """The dates in prose, in order. Months may be named in English, French or German. A year alone is not found."""
    if not _DIGIT.search(text):
        return []
    found = (_read(match, order) for match in _pattern().finditer(text))
    return [written for written in found if written]


def _whole_cell(text: str, order: DateOrder) -> WrittenDate | None:
    if len(text) > LONGEST_CELL or not _DIGIT.search(text):
        return None
    match = _pattern().fullmatch(_WEEKDAY.sub("", _CLOCK.sub("", text.strip())).strip())
    return _read(match, order) if match else None


@cache
def _months() -> dict[str, int]:
    names = {"sept": 9}
    for language in MONTH_LANGUAGES:
        for width in ("wide", "abbreviated"):
            names |= {name.rstrip(".").lower(): no for no, name in get_month_names(width, locale=language).items()}
    return names


@cache
def _pattern() -> re.Pattern[str]:
    month = f"(?:{'|'.join(sorted(_months(), key=len, reverse=True))})"
    initials = "".join(sorted({name[0] for name in _months()}))
    year = r"[12][0-9]{3}"
    day = r"[0-3]?[0-9]"
    return re.compile(
        rf"""
        (?<![\w/]) (?=[0-9{initials}]) (?<![0-9][-.,])
        (?: (?P<iso_year>{year}) (?P<iso_mark>[-‑/.]) (?P<iso_month>[01]?[0-9]) (?P=iso_mark) (?P<iso_day>{day})
            (?: (?=T[0-9]) | (?!\w) )                                                           # 2024-02-01
          | (?: (?P<first>{day}) (?P<mark>[-/.]) (?P<second>{day}) (?P=mark) (?P<year>{year}|[0-9]{{2}})  # 1/2/24
              | (?P<day_a>{day}) - (?P<month_a>{month}) - (?P<year_a>{year}|[0-9]{{2}})         # 01-Feb-24
              | (?P<day_b>{day}) (?:st|nd|rd|th|er|\.)? \s{{0,2}} (?:day\s)? (?:of\s)? (?P<month_b>{month})
                (?: \.? ,? \s{{0,2}} (?P<year_b>{year}) )?                                      # 1st of February 2024
              | (?P<month_c>{month}) \.? \s{{1,2}} (?P<day_c>{day}) (?:st|nd|rd|th)?
                (?: (?: \s?,\s{{0,2}} | \s{{1,2}} ) (?P<year_c>{year}) )?                       # Feb. 1, 2024
              | (?P<month_d>{month}) \.? ,? [-\s] (?:of\s)? (?P<year_d>{year})                  # February 2024
            ) (?!\w) (?![/.,][0-9])
        )
        """,
        re.VERBOSE | re.IGNORECASE,
    )


def _read(match: re.Match[str], order: DateOrder) -> WrittenDate | None:
    if match["iso_year"]:
        return _checked(match, int(match["iso_year"]), int(match["iso_month"]), int(match["iso_day"]))
    if match["first"]:
        return _numeric(match, order)
    parts = {name[:-2]: value for name, value in match.groupdict().items() if value and name[-2] == "_"}
    month = _months().get(parts["month"].lower())
    # Without a year, only a capital tells a month from a verb: "paragraph 3 may apply".
    if month is None or ("year" not in parts and not parts["month"].istitle()):
        return None
    return _checked(match, _year(parts.get("year")), month, int(parts["day"]) if "day" in parts else None)


def _numeric(match: re.Match[str], order: DateOrder) -> WrittenDate | None:
    first, second, year = int(match["first"]), int(match["second"]), _year(match["year"])
    if match["mark"] == ".":
        # "5.1.12" is a clause. Those who write a date with stops put the day first.
        if len(match["year"]) == 2 and len(match[0]) < len("05.01.12"):
            return None
        order = DateOrder.DAY_FIRST if order is DateOrder.UNKNOWN else order
    if second > 12 or (first <= 12 and order is DateOrder.MONTH_FIRST):
        return _checked(match, year, first, second)
    return _checked(match, year, second, first, ambiguous=order is DateOrder.UNKNOWN and second != first <= 12)


def _year(digits: str | None) -> int | None:
    if digits is None:
        return None
    year = int(digits)
    return year if len(digits) > 2 else year + (1900 if year >= CENTURY_PIVOT else 2000)


def _checked(
    match: re.Match[str], year: int | None, month: int, day: int | None, *, ambiguous: bool = False
) -> WrittenDate | None:
    try:
        date(year or LEAP_YEAR, month, 1 if day is None else day)
    except ValueError:
        return None
    return WrittenDate(start=match.start(), end=match.end(), year=year, month=month, day=day, ambiguous=ambiguous)
