import sys
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.text.arithmetic import ExpressionError, evaluate, find_calculations, plain
from workbench.text.numbers import NumberStyle


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1 + 0.2", "0.3"),
        ("10 - 3 - 2", "5"),
        ("2 + 3 × 4", "14"),
        ("(2 + 3) x 4", "20"),
        ("24 ÷ 4 ÷ 2", "3"),
        ("-2 * -3", "6"),
        ("EUR 40,470.00 + €2,100.00", "42570.00"),
        ("200 × 5 %", "10"),
        ("$1.5 million − 250k", "1250000"),
        ("(" * 5000 + "7" + ")" * 5000, "7"),
    ],
    ids=lambda each: each[:24],
)
def test_value(expression, value):
    assert evaluate(expression) == Decimal(value)


def test_style_decides_only_digits_with_two_readings():
    assert evaluate("1.500 + 0,5", NumberStyle.GERMAN) == Decimal("1500.5")
    assert evaluate("1.500 + 0,5") == 2


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("", "ends where a number"),
        ("1 +", "ends where a number"),
        ("1 + * 2", "lacks a number at character 5"),
        ("(1 + 2", "never closes"),
        ("1 + 2)", "closes nothing"),
        ("1 / 0", "divides by zero"),
        ("len('abc')", "'len' at character 1"),
        ("1 + " + "9" * 2000, "at character 5"),
    ],
    ids=lambda each: each[:24],
)
def test_a_bad_expression_names_its_cause(expression, cause):
    with pytest.raises(ExpressionError, match=cause):
        evaluate(expression)


def test_plain_has_no_exponent_and_no_minus_nought():
    assert [plain(Decimal(each)) for each in ("1E+3", "-0.00", "42570.00")] == ["1000", "0.00", "42570.00"]


@pytest.mark.parametrize(
    ("text", "recomputed", "is_right"),
    [
        ("The total is 40,470.00 (hosting) [S1] + 2,100.00 [S2] = 42,570.00.", "42570", True),
        ("So 40,470 + 2,100 = 42,750.", "42570", False),
        ("30 working days + 15 working days = 45 days", "45", True),
        ("1 / 8 = 0.13", "0.125", True),
        ("1 / 8 = 0.14", "0.125", False),
        ("(120 - 100) / 100 = 20 %", "20", True),
        ("12% - 10% = 2 points", "2", True),
        ("5 + 2 = 7 million", "7", True),
        ("3 - 5 = -2", "-2", True),
        ("- 4 + 5 = 9", "9", True),
        ("5 / 0 = 1", None, False),
    ],
)
def test_a_shown_calculation_is_redone(text, recomputed, is_right):
    [found] = find_calculations(text)
    assert (found.recomputed, found.is_right) == (recomputed and Decimal(recomputed), is_right)


@pytest.mark.parametrize(
    "text", ["Clause 4.1 = the notice clause.", "From 2023-2024 we grew.", "x = 5", "1 + 1 = " + "1" * 2000], ids=len
)
def test_prose_is_no_calculation(text):
    assert find_calculations(text) == []


PIECES = [
    *"0179.,'%+-−*×x/÷=≈()[]$€ \n",
    "1,000",
    "9" * 59,
    "9" * 1200,
    "0." + "0" * 55,
    " million",
    "bn",
    "EUR ",
    "[S1]",
    "٣",
]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from(NumberStyle))
def test_any_text_gives_a_value_or_a_named_error(text, style):
    for shown in (text, f"{text} = 1", f"1 + 1 = {text}"):
        for found in find_calculations(shown, style):
            assert all(each.slice(shown) == each.text for each in (found, found.result, *found.operands))
    try:
        assert evaluate(text, style).is_finite()
    except ExpressionError as error:
        assert str(error).startswith("The ")


@given(st.lists(st.lists(st.integers(0, 999), min_size=1, max_size=4), min_size=1, max_size=6))
def test_products_bind_before_sums(products):
    expected = Fraction(0)
    for factors in products:
        product = Fraction(1)
        for factor in factors:
            product *= factor
        expected += product
    assert evaluate(" + ".join(" × ".join(map(str, factors)) for factors in products)) == expected


def calls_made(text):
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        find_calculations(text)
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize("unit", ["1+", "1+1=", "1+1=2 ", "1=", "(1+", "(a", "[S1,", "-"])
def test_work_grows_in_step_with_repetitive_text(unit):
    assert calls_made(unit * 800 + "1=2") <= 4.2 * calls_made(unit * 200 + "1=2")
