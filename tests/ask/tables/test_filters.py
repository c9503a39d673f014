import re
from decimal import Decimal

import pytest

from tests.ask.tables.by_words import by_words
from tests.ask.working.readings import read, read_path, said

LEASES = read(
    """id,town,status,ends_on,rent_eur,height_cm,insured,damage_cost
L-1,Leeds,Live,2027-03-31,900,250,yes,0
L-2,York,Ended,2025-01-31,400,310,no,120
L-3,Leeds,Live,2027-09-30,1500,280,no,0
L-4,Hull,Live - disputed,2028-01-31,700,240,yes,30
""",
    "rent-register.csv",
)


@pytest.mark.parametrize(
    ("question", "ids"),
    [
        ("Which entries have a rent of 900 or more?", "L-1 L-3"),
        ("Which entries have a rent between 500 and 1,000?", "L-1 L-4"),
        ("Which entries are taller than 280 cm?", "L-2"),
        ("Which entries end in 2027?", "L-1 L-3"),
        ("Which entries are in York or Hull?", "L-2 L-4"),
        ("Which entries aren't in Leeds?", "L-2 L-4"),
        ("Which Leeds entries are not insured?", "L-3"),
        ("Which entries are not in Leeds, York or Hull?", ""),
        ("Which entries are in York or have a rent above 1,000?", "L-2 L-3"),
        ("Which insured entries are in Hull or have a rent of 900 or more?", "L-1 L-4"),
        ("Which entry has the lowest rent?", "L-2"),
        ("Which entries have a rent above 9,000?", ""),
    ],
)
def test_exactly_the_matching_rows_are_named(question, ids):
    working = by_words(question, LEASES)
    assert re.findall(r"L-\d", said(working)) == ids.split()
    assert working.computed[-1].result == len(ids.split())


@pytest.mark.parametrize(
    ("question", "result"),
    [
        ("How many entries are in the rent register?", 4),
        ("How many different towns are there?", 3),
        ("How many different towns have a rent above 800?", 1),
        ("What is the total rent in Leeds?", 2400),
        ("What is the rent of L-1 and L-2 together?", 1300),
        ("What is the average rent?", 875),
    ],
)
def test_counts_and_totals(question, result):
    assert by_words(question, LEASES).computed[-1].result == result


@pytest.mark.parametrize(
    "question",
    [
        "Which Leeds entries are furnished?",
        "Which Leeds entries are high rent?",
        "What is the total rent of the three Leeds entries?",
        "Which entries are in Paris?",
        "Which Leeds entries have damage?",
        "Which entries are not in York or have a rent above 1,000?",
        "Which entries end from 2027?",
        "How many towns are there?",
        "How much more is the highest rent than the lowest?",
    ],
)
def test_a_condition_that_is_not_understood_is_never_dropped(question):
    assert by_words(question, LEASES) is None


FINDINGS = """id,owner,type,status,days_open
F-1,Ann,Finding,Open,45
F-2,,Remark,Open,60
F-3,Bo,Finding,Closed,70
F-4,Ann,Remark,Open,10
"""


@pytest.mark.parametrize(
    ("question", "ids"),
    [
        ("Which open audits are older than 30 days?", "F-1 F-2"),
        ("Which open audit is the oldest?", "F-2"),
        ("Which open audits have an owner?", None),
        ("Which closed audits over 30 days?", None),
        ("How many open audits were there in May?", None),
        ("Which owner has the most audits?", None),
    ],
)
def test_no_word_that_picks_rows_is_lost(question, ids):
    working = by_words(question, read(FINDINGS, "audits.csv"))
    assert (working and " ".join(re.findall(r"F-\d", said(working)))) == ids


def test_a_column_s_name_is_not_its_value_of_the_same_stem():
    apps = read("app,criticality\nMail,High\nLedger,Critical\nWiki,Low\n", "apps.csv")
    assert said(by_words("Which apps have criticality high or critical?", apps)).endswith(": Mail and Ledger.")


@pytest.mark.parametrize(
    "question",
    [
        "How many laptops are in Leeds?",
        "How many thefts did the site York have?",
        "What is the total stock this year?",
    ],
)
def test_rows_do_not_stand_for_other_things_or_for_a_period(question):
    stock = read("site,device,stock\nLeeds,Laptop,40\nYork,Laptop,12\nLeeds,Phone,9\n", "devices.csv")
    assert by_words(question, stock) is None


def test_the_count_of_line_items_is_the_last_step():
    rows = "Description,Quantity,Unit price,Amount\nNut,2,5.00,10.00\nBolt,3,4.00,12.00\n"
    assert by_words("How many line items does the order have?", read(rows, "order.csv")).computed[-1].result == 2


def test_the_oldest_has_the_earliest_date():
    vans = read("van,bought,cost\nAda,2019-05-01,9\nBea,2023-01-09,7\n", "vans.csv")
    assert ": Ada (" in said(by_words("Which van is the oldest?", vans))


def test_the_register_s_own_name_is_no_condition():
    log = read(FINDINGS, "finding-log.csv")
    assert by_words("How many entries are in the finding log?", log).computed[-1].result == 4


def test_an_empty_cell_is_no_value_and_a_list_in_a_cell_is_not_counted():
    question = "How many different owners are there?"
    assert said(by_words(question, read(FINDINGS, "audits.csv"))).endswith(
        "2 different values of owner in audits: Ann and Bo."
    )
    assert by_words(question, read(FINDINGS.replace("Bo", "Bo and Ann"), "audits.csv")) is None


def test_rows_that_have_the_value_among_other_words_are_told_apart():
    text = said(by_words("Which entries are live?", LEASES))
    assert re.findall(r"L-\d", text) == ["L-1", "L-3"]
    assert text.endswith("Not counted: 1 row whose status has “Live” among other words.")


def test_a_word_of_the_same_stem_is_no_mention():
    tasks = read("task,frequency\nScan,Monthly\nPatch,Monthly\nDrill,Every six months\n", "tasks.csv")
    assert (
        said(by_words("Which tasks are monthly?", tasks)) == "2 rows of tasks have frequency Monthly: Scan and Patch."
    )


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("How many deliverables are there?", 19),
        ("How many deliverables are due monthly?", 4),
        ("Which activities is the 3PAO responsible for?", 4),
        ("Which activities relate to control CA-08?", 4),
    ],
)
def test_a_real_register(public_data, question, count):
    register = read_path(public_data / "files" / "fedramp-conmon-register.xlsx")
    assert by_words(question, register).computed[-1].result == count


@pytest.mark.parametrize(
    ("file", "name", "total", "relation"),
    [
        ("aws-invoice.pdf", "invoice", "4.11", "matches the stated total of 4.11"),
        ("zugferd-invoice-discounts.pdf", "invoice", "202.70", "matches the stated total of 202.70"),
        pytest.param(
            "purchase-order-scan.jpg",
            "purchase order",
            "240.00",
            "is 100.00 more than the stated subtotal of 140.00",
            marks=pytest.mark.models,
        ),
    ],
)
def test_real_line_items_are_added_and_held_against_the_stated_total(public_data, file, name, total, relation):
    document = read_path(public_data / "files" / file)
    working = by_words(f"What does the {name} add up to?", document)
    assert working.computed[-1].result == Decimal(total)
    assert relation in said(working)
    assert working.inputs[1].what.endswith(f": {working.inputs[1].value:,}")
    verdict = by_words(f"Does the {name} add up?", document).rules[0].verdict
    assert verdict == ("satisfied" if "matches" in relation else "violated")


def test_of_two_invoices_the_question_must_name_one(public_data):
    both = [read_path(public_data / "files" / name) for name in ("aws-invoice.pdf", "zugferd-invoice-discounts.pdf")]
    assert by_words("What does the invoice add up to?", *both) is None
    assert by_words("What does the AWS invoice add up to?", *both).computed[-1].result == Decimal("4.11")


@pytest.mark.parametrize(
    ("header", "cells", "question", "answer"),
    [
        ("fee", "1200 3400", "What is the total fee?", "The total fee is 4,600,"),
        ("Fee (EUR)", "2000 1990", "What is the total fee?", "The total fee is EUR 3,990,"),
        ("mileage", "2000 40", "What is the total mileage?", "The total mileage is 2,040,"),
        ("annual_cost_gbp", "1200 80", "What is the total annual cost?", "The total annual cost is GBP 1,280,"),
        ("Weight (kg)", "3 5", "What is the average weight?", "The average weight is 4 kg,"),
        ("Total due", "3 5", "What is the sum of the total due?", "The total of “Total due” is 8,"),
        ("founded", "2000 1990", "What is the total founded?", None),
        ("year", "1887 1923", "What is the total year?", None),
    ],
)
def test_a_total_takes_four_digits_for_an_amount_and_names_its_unit_once(header, cells, question, answer):
    first, second = cells.split()
    working = by_words(question, read(f"supplier,{header}\nAlpha,{first}\nBeta,{second}\n", "list.csv"))
    assert (working and said(working).partition(" over ")[0]) == answer


def test_a_filter_applies_the_scale_in_a_columns_header():
    register = read("supplier,spend (EUR millions)\nAlpha,0.4\nBeta,2.5\nGamma,0.9\n", "spend.csv")
    answer = said(by_words("Which suppliers have a spend of more than EUR 1 million?", register))
    assert "Beta" in answer and "Alpha" not in answer


def test_a_total_applies_the_scale_in_a_columns_header():
    register = read("supplier,spend (EUR millions)\nAlpha,0.4\nBeta,2.5\nGamma,0.9\n", "spend.csv")
    assert by_words("What is the total spend?", register).computed[-1].result == 3_800_000
    assert "Beta" in said(by_words("Which suppliers have a spend above 1?", register))


def test_a_filter_applies_the_scale_in_the_line_above_a_table():
    rows = "| Supplier | Spend |\n|---|---|\n| Alpha | 0.4 |\n| Beta | 2.5 |\n"
    register = read(f"# Suppliers\n\nAmounts in EUR millions.\n\n{rows}", "spend.md")
    answer = said(by_words("Which suppliers have a spend of more than EUR 1 million?", register))
    assert "Beta" in answer and "Alpha" not in answer


def test_a_name_that_begins_like_a_scale_multiplies_nothing():
    register = read("branch,spend (EUR)\nThousand Oaks,400\nLeeds,2500\n", "spend.csv")
    answer = said(by_words("Which branches have a spend of more than EUR 1,000?", register))
    assert "Leeds" in answer and "Oaks" not in answer


def test_a_word_after_a_columns_name_is_no_part_of_another_cell():
    loans = read("id,purpose,arrears\nA-1,Figure skates,4\nA-2,Car,9\nA-3,Roof,1\n", "loans.csv")
    assert re.findall(r"A-\d", said(by_words("Which loans have an arrears figure of 3 or more?", loans))) == [
        "A-1",
        "A-2",
    ]


def test_rows_may_go_by_the_name_that_a_sentence_about_the_register_gives_them():
    policy = read("Each tenancy is entered in the rent register.", "policy.md")
    assert by_words("What is the total rent of the live tenancies?", LEASES, policy).computed[-1].result == 2400
    assert by_words("What is the total rent of the live garages?", LEASES, policy) is None


REPAIRS = read(
    "id,state,homes,raised\nR-1,Open,20,2024-02-01\nR-2,Closed,18,2025-03-01\nR-3,Open,40,2026-03-01\n", "repairs.csv"
)


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("Which repairs have between 15 and 25 homes?", "2 rows of repairs have homes between 15 and 25"),
        ("Which repairs have 15 to 25 homes?", "2 rows of repairs have homes 15 to 25"),
        ("How many open repairs are still open?", "2 rows of repairs have state Open"),
        ("Which repairs were raised between 2025 and 2026?", "2 rows of repairs have raised between 2025 and 2026"),
        ("Which repairs were raised in 2024 or 2026?", "2 rows of repairs have raised 2024 or raised 2026"),
        (
            "Which repairs were raised between 2 February 2024 and 1 March 2025?",
            "1 row of repairs has raised between 2 February 2024 and 1 March 2025",
        ),
        ("Which repairs were raised in 2024 and 2025?", None),
        ("Which repairs were opened in 2025?", None),
    ],
)
def test_the_conditions_are_echoed_as_they_were_meant(question, opening):
    working = by_words(question, REPAIRS)
    assert (working and said(working).partition(":")[0]) == opening
