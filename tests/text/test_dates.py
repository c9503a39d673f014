from datetime import date

import pytest

from workbench.text.dates import DateOrder, date_order, find_dates, is_ambiguous, parse_date


@pytest.mark.parametrize(
    "cell",
    [
        "2024-02-21",
        "2024/2/21",
        "2024-02-21T09:30:00+01:00",
        "21/02/2024 9:30 PM",
        "2/21/24",
        "21.02.2024",
        "21.02.24",
        "21-Feb-24",
        "21\u00a0February\u00a02024",
        "21st day of February, 2024",
        "Wednesday, February 21, 2024",
        "Feb. 21st 2024",
        "21 FEB 2024",
        "21. Februar 2024",
        "21 février 2024",
    ],
)
def test_the_usual_spellings_name_the_same_day(cell):
    assert parse_date(cell) == date(2024, 2, 21)


@pytest.mark.parametrize("cell", ["", "2024", "February 2024", "31/02/2024", "5.1.12", "due 2024-02-21", "10.0.12.20"])
def test_other_cells_name_no_day(cell):
    assert parse_date(cell) is None


def test_day_and_month_are_not_guessed():
    assert is_ambiguous("01/02/2024")
    assert parse_date("01/02/2024") is None
    assert parse_date("01/02/2024", DateOrder.DAY_FIRST) == date(2024, 2, 1)
    assert parse_date("01/02/2024", DateOrder.MONTH_FIRST) == date(2024, 1, 2)
    assert parse_date("02/02/2024") == date(2024, 2, 2)


@pytest.mark.parametrize(
    ("cells", "order"),
    [
        (["01/02/2024", "25/02/2024"], DateOrder.DAY_FIRST),
        (["01/02/2024", "02/25/2024", "open"], DateOrder.MONTH_FIRST),
        (["01/02/2024"], DateOrder.UNKNOWN),
        (["25/02/2024", "02/25/2024"], DateOrder.UNKNOWN),
    ],
)
def test_a_column_proves_its_order(cells, order):
    assert date_order(cells) is order


def test_dates_in_prose_are_as_precise_as_written():
    text = "Paragraph 3 may apply from March 2025, on each 31 March and until May 5, 2026 under Regulation 2022/2554."
    assert [(d.slice(text), d.year, d.month, d.day) for d in find_dates(text)] == [
        ("March 2025", 2025, 3, None),
        ("31 March", None, 3, 31),
        ("May 5, 2026", 2026, 5, 5),
    ]
