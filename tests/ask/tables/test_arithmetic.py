from decimal import Decimal

import pytest

from tests.ask.tables.by_words import by_words
from tests.ask.working.readings import read, said

ACCOUNTS = read(
    """# Accounts

| | 2024 | 2023 | 2022 |
|---|---|---|---|
| Rent | $120 | $100 | $80 |
| Wages | 300 | 250 | 200 |
| Fines | 30 | - | 5 |
| Total costs | 450 | 350 | 285 |

Complaints fell from 200 to 150.

Parking costs $90 a month. The alarm answers in 48 hours, and the lift engineer in three days.
""",
    "accounts.md",
)


@pytest.mark.parametrize(
    ("question", "expression", "result"),
    [
        ("What is the change in rent from 2023 to 2024?", "120 − 100", "20"),
        ("What was the percentage change in wages between 2023 and 2024?", "(300 − 250) ÷ 250 × 100", "20"),
        ("What is the average rent from 2022 to 2024?", "(80 + 100 + 120) ÷ 3", "100"),
        ("What is the ratio of wages to rent in 2024?", "300 ÷ 120", "2.5"),
        ("What is rent as a percentage of wages in FY23?", "100 ÷ 250 × 100", "40"),
        ("What are rent and fines in 2024 combined?", "120 + 30", "150"),
        ("By what percentage did complaints fall?", "(150 − 200) ÷ 200 × 100", "-25"),
        ("How many hours slower is the lift engineer than the alarm?", "72 − 48", "24"),
    ],
)
def test_the_expression_is_the_one_asked_for(question, expression, result):
    working = by_words(question, ACCOUNTS)
    assert (working.computed[-1].expression, working.computed[-1].result) == (expression, Decimal(result))


def test_each_input_points_at_its_figure():
    working = by_words("What is the change in rent from 2023 to 2024?", ACCOUNTS)
    assert [each.figure.slice(ACCOUNTS.text) for each in working.inputs] == ["$100", "$120"]
    assert all(each.span.holds(each.figure) for each in working.inputs)
    assert said(working) == "The change is USD 20, from $100 (Rent, 2023) to $120 (Rent, 2024)."


@pytest.mark.parametrize(
    "question",
    [
        "What were total costs in 2024?",
        "Why did rent increase from 2023 to 2024?",
        "What is the change in heating from 2023 to 2024?",
        "What is the change in rent from 2019 to 2024?",
        "What is the change in rent?",
        "What was the percentage change in fines from 2023 to 2024?",
        "What was the rent from Leeds in 2024?",
        "What were the total costs in 2023 and 2024 respectively?",
        "What is the change in average rent from 2023 to 2024?",
        "What does the change in wages between 2023 and 2024 include?",
        "What are rent and fines in 2024 plus $40?",
        "What is the sum of rent " + "and wages " * 60,
    ],
    ids=lambda each: each[:60],
)
def test_nothing_is_worked_out_for_a_lookup_or_a_missing_figure(question):
    assert by_words(question, ACCOUNTS) is None


def test_two_currencies_are_not_added():
    fees = "The audit fee is EUR 500. The filing fee is {} 200."
    question = "What is the audit fee plus the filing fee?"
    assert by_words(question, read(fees.format("EUR"), "fees.md")).computed[-1].result == 700
    assert by_words(question, read(fees.format("USD"), "fees.md")) is None


def test_two_currencies_are_not_added_by_way_of_a_bare_figure():
    table = "| Item | 2024 |\n|---|---|\n| Rent | 100 |\n| Wages | €200 |\n| Fines | $30 |"
    question = "What is the sum of rent, wages and fines?"
    assert by_words(question, read(table.replace("$", "€"), "costs.md")).computed[-1].result == 330
    assert by_words(question, read(table, "costs.md")) is None


def test_the_days_allowed_for_two_payments_are_not_their_sum():
    lease = read("The rent is payable within 7 days. The deposit is returned within 30 days.", "terms.md")
    assert by_words("What are the rent and the deposit together?", lease) is None
