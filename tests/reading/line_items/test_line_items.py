from decimal import Decimal

import pytest

from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings

LINES = """
| Description | Qty | Unit price | Amount |
|---|---|---|---|
| Total Care plan | 2 | 1,000.00 | 2,000.00 |
| Training | 3 days | 150.00 | 450.00 |
"""


def read(text, name="file.md"):
    return read_file(text.encode(), name, ReadingSettings())


def amounts(content):
    return [item.amount for item in content.line_items]


def test_each_line_has_its_values_and_its_row():
    content = read(LINES)
    assert [(item.description, item.quantity, item.unit_price, item.amount) for item in content.line_items] == [
        ("Total Care plan", 2, 1000, 2000),
        ("Training", 3, 150, 450),
    ]
    assert content.line_items[1].place.slice(content.text) == "Training | 3 days | 150.00 | 450.00"


@pytest.mark.parametrize(
    ("ending", "stated", "adds_up"),
    [
        ("| Total | 5 | | 2,450.00 |", 2450, True),
        ("| | | Subtotal | 2,350.00 |\n| | | VAT 20% | 470.00 |\n| | | Total | 2,820.00 |", 2350, False),
        ("| Subtotal | | | 2,450.00 |\n| Shipping | | | 10.00 |\n| Total | | | 2,460.00 |", 2450, True),
        ("| VAT 20% | | | 490.00 |\n| Total | | | 2,940.00 |", None, None),
        ("| VAT 20% | | | 490.00 |\n| Total | | | 3,940.00 |", 3940, False),
        ("\nTotal payable: EUR 2,450.00", 2450, True),
        ("\nThe total of this invoice is EUR 2,540.00.", 2540, False),
        ("\nTotal (including VAT): EUR 2,940.00", None, None),
        ("\nTotal weight: 310", None, None),
        ("", None, None),
    ],
)
def test_the_lines_are_held_against_the_total_that_is_stated_for_them(ending, stated, adds_up):
    totals = read(LINES + ending).line_item_totals
    assert (totals.count, totals.sum, totals.stated_total, totals.adds_up) == (2, 2450, stated, adds_up)


def test_sections_with_subtotals_are_held_against_the_total_of_all():
    more = "| Subtotal | | | 2,450.00 |\n| Travel | 1 | 50.00 | 50.00 |\n| Subtotal | | | 50.00 |\n"
    content = read(LINES + more + "| Total | | | 2,500.00 |")
    assert amounts(content) == [2000, 450, 50]
    assert content.line_item_totals.stated_at.slice(content.text) == "2,500.00"
    assert content.line_item_totals.adds_up


def test_a_german_spreadsheet():
    rows = "Pos.;Art.-Nr.;Bezeichnung;Menge;Einzelpreis;MwSt.;Gesamtpreis\n1;4711;Schraube;1.000;0,25;19 %;250,00\n"
    content = read(rows + "2;4712;Motor;2;1.200,50;19 %;2.401,00\n;;Summe;;;;2.651,00\n", "file.csv")
    assert [(item.description, item.quantity, item.unit_price) for item in content.line_items] == [
        ("Schraube", 1000, Decimal("0.25")),
        ("Motor", 2, Decimal("1200.50")),
    ]
    assert content.line_item_totals.adds_up


def test_a_bill_needs_no_quantities():
    table = "| Description | Amount |\n|---|---|\n| Audit | 900.00 |\n| Report | 100.00 |\n| Total | 1,000.00 |"
    assert amounts(read(f"# Invoice 17\n\n{table}")) == [900, 100]
    assert amounts(read(f"# Budget\n\nEach invoice is paid monthly.\n\n{table}")) == []


@pytest.mark.parametrize(
    "table",
    [
        "| Risk | Description | Likelihood | Impact | Total |\n|-|-|-|-|-|\n| R1 | Outage | 2 | 3 | 6 |",
        "| Item | 2019 | 2018 |\n|-|-|-|\n| Revenue | 1,200 | 1,100 |\n| Total | 1,200 | 1,100 |",
        "| Period | Number of units | Average price | Total value left |\n|-|-|-|-|\n| May | 100 | 12.50 | 90,000 |",
        "| Loan | Amount | Interest rate |\n|-|-|-|\n| Term loan | 1,000 | 4.5% |",
    ],
)
def test_a_register_or_a_statement_is_no_invoice(table):
    content = read(table)
    assert content.tables
    assert (content.line_items, content.line_item_totals) == ((), None)
