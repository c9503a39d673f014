from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from workbench.text.numbers import NumberStyle, is_ambiguous, number_style, parse_number, style_of_language


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1500", "1500"),
        ("1,500.25", "1500.25"),
        ("1.500,25", "1500.25"),
        ("1\u202f500,25", "1500.25"),
        ("1’500.25", "1500.25"),
        ("15,00,000", "1500000"),
        ("0,125", "0.125"),
        ("3,89", "3.89"),
        (".5", "0.5"),
        ("(12)", "-12"),
        ("$ (1,200.50)", "-1200.5"),
        ("−3\u00a0%", "-0.03"),
        ("(4.5)%", "-0.045"),
        ("99.5%", "0.995"),
        ("-€40", "-40"),
        ("40,00-", "-40"),
        ("40,- €", "40"),
        ("CHF 1'200", "1200"),
        ("US$7", "7"),
        ("1.5E+06", "1500000"),
    ],
)
def test_a_cell_with_one_reading_has_it_in_every_style(cell, value):
    assert {parse_number(cell, style) for style in NumberStyle} == {Decimal(value)}
    assert not is_ambiguous(cell)


@pytest.mark.parametrize(
    "cell", ["", "-", "n/a", "OR-106", "TOP-10", "ISO 27001", "1 3,89", "5.1.2", "01.02.2024", "10-20", "(12", "3 days"]
)
def test_other_cells_are_no_numbers(cell):
    assert parse_number(cell, NumberStyle.ENGLISH) is None
    assert not is_ambiguous(cell)


def test_two_readings_need_a_style():
    assert is_ambiguous("1,500 €")
    assert parse_number("1,500 €") is None
    assert parse_number("1,500 €", NumberStyle.ENGLISH) == 1500
    assert parse_number("1,500 €", NumberStyle.GERMAN) == Decimal("1.5")


@pytest.mark.parametrize(
    ("cells", "style"),
    [
        (["1,500", "12.50"], NumberStyle.ENGLISH),
        (["1.500", "12,50 €", "Total"], NumberStyle.GERMAN),
        (["1,500", "12"], NumberStyle.UNKNOWN),
        (["1,5", "2.5"], NumberStyle.UNKNOWN),
    ],
)
def test_a_column_tells_its_style(cells, style):
    assert number_style(cells) is style


def test_a_language_has_a_style():
    styles = [style_of_language(language) for language in ("en", "fr", "zz", None)]
    assert styles == [NumberStyle.ENGLISH, NumberStyle.GERMAN, NumberStyle.UNKNOWN, NumberStyle.UNKNOWN]


@given(st.decimals(-(10**12), 10**12, places=3), st.sampled_from(["en", "de", "fr", "en_IN", "sv"]))
def test_what_a_locale_writes_is_read_back(value, locale):
    assert parse_number(format_decimal(value, locale=locale), style_of_language(locale)) == value
