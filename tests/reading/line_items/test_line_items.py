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
        ("| Total | 5 | 1,150.00 | 2,450.00 |", 2450, True),
        ("| Total | 5 | 1,150.00 | 2,540.00 |", 2540, False),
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


@pytest.mark.parametrize(("second", "listed"), [("Total", [60]), ("Total Care plan", [60, 60])])
def test_a_row_with_the_figures_of_the_only_line_is_its_total_or_the_same_again(second, listed):
    rows = f"Description,Qty,Unit price,Amount\nTotal Care plan,2,30.00,60.00\n{second},2,30.00,60.00\n"
    assert amounts(read(rows, "file.csv")) == listed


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


OTHER_LINES = "\n| Description | Qty | Unit price | Amount |\n|-|-|-|-|\n| Cables | 4 | 25.00 | 100.00 |\n"


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("# Invoice A-17", "# Invoice A-18", ("A-17", "A-18")),
        ("# Invoice\n\nHarbour Ltd, invoice no.: 17", "Harbour Ltd, invoice no.: 18", ("17", "18")),
        ("# Rechnung\n\nRechnungsnummer: 17", "# Gutschrift Nr. 3", ("17", "3")),
        ("# Invoice", "# Invoice", ("No. 1 in the file", "No. 2 in the file")),
    ],
)
def test_several_invoices_in_one_file_have_each_their_own_sum(first, second, names):
    content = read(f"{first}\n{LINES}\nTotal 2,450.00\n\n{second}\n{OTHER_LINES}\nTotal 110.00")
    assert (amounts(content), content.line_item_totals) == ([2000, 450, 100], None)
    assert content.warnings[-1].endswith(
        f"{names[1]}: 100.00 in 1 line item, but it states 110.00; {names[0]}: 2,450.00 in 2 line items, as stated."
    )


def test_an_invoice_and_its_copy_are_not_summed():
    assert read(f"# Invoice 17\n{LINES}\nTotal 2,450.00\n\n" * 2).line_item_totals is None


def test_invoices_without_quantities_are_told_apart_too():
    bill = "# Invoice {}\n\n| Description | Amount |\n|-|-|\n| Advice | {}.00 |\n| Travel | 5.00 |\n\n"
    content = read(bill.format(17, 90) + bill.format(18, 40))
    assert content.line_item_totals is None
    assert "17: 95.00 in 2 line items; 18: 45.00 in 2 line items" in content.warnings[-1]


@pytest.mark.parametrize(
    ("between", "total", "adds_up"),
    [
        ("Total 2,450.00\n\nInvoice 17, page 2", "2,560.00", False),
        ("Subtotal 2,450.00\n\nPurchase order 88", "2,560.00", False),
        ("Subtotal 2,450.00\n\nThis replaces invoice 12.", "2,560.00", False),
        ("Total 2,450.00\n\nInvoice 18", "2,550.00", True),
    ],
)
def test_the_sections_of_one_invoice_keep_one_sum(between, total, adds_up):
    totals = read(f"# Invoice 17\n{LINES}\n{between}\n{OTHER_LINES}\nTotal {total}").line_item_totals
    assert (totals.sum, totals.adds_up) == (2550, adds_up)
