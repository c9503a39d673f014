from decimal import Decimal

import pytest

from tests.ask.working.readings import by_words, read, said

ACCOUNTS = read(
    """# Accounts

| | 2024 | 2023 | 2022 |
|---|---|---|---|
| Rent | $120 | $100 | $80 |
| Wages | 300 | 250 | 200 |
| Fines | 30 | - | 5 |
| Total costs | 450 | 350 | 285 |

Complaints fell from 200 to 150. Of the 40 samples, 37 passed.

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
        ("How many samples did not pass?", "40 − 37", "3"),
        ("How many samples failed?", "40 − 37", "3"),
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
        "How many samples passed?",
        "How many samples were not labelled?",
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


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("37 of the 40 samples passed.", 3),
        ("We took 40 samples, of which 37 passed.", 3),
        ("Of the 40 samples, 37 were tested.", None),
        ("Of the 40 samples, 3 failed.", None),
        ("Of the 40 samples, at least 37 passed.", None),
        ("Of the 40 samples, 37 passed. Of the 20 later samples, 11 passed.", None),
    ],
)
def test_a_remainder_needs_one_whole_and_the_opposite_part(text, result):
    working = by_words("How many samples failed?", read(text, "lab.md"))
    assert (working and working.computed[-1].result) == result


@pytest.mark.parametrize(
    ("lead", "first", "count"),
    [
        ("These binders must be on site:", "Consent", 3),
        ("These binders must not be on site:", "Consent", None),
        ("Binders such as these must be on site:", "Consent", None),
        ("These binders must be on site:", "Two consent binders", None),
        ("These posters must be on site:", "Consent", None),
    ],
)
def test_the_points_of_a_list_are_counted_where_each_is_one_of_the_things(lead, first, count):
    manual = read(f"{lead}\n\n- {first}\n- Safety\n- Training\n", "manual.md")
    working = by_words("How many binders must be on site?", manual)
    assert (working and working.computed[-1].result) == count
