import pytest

from tests.crosscheck.sources import reading
from tests.derived import Derived
from workbench.crosscheck.compared import ComparedDocument, comparable_rows
from workbench.crosscheck.rows import row_against_row
from workbench.evidence import Scope
from workbench.evidence.clauses import clause_index
from workbench.evidence.index import ScopeIndex

ORDER = "Part,Item,Unit price (EUR),Quantity\nV-10,Brass valve,12.50,400\nV-11,Steel flange,8.00,150\n"


def table(text, name, kind="csv"):
    read = reading(text, f"{name}.{kind}")
    return ComparedDocument(
        read, Scope(ScopeIndex([clause_index(read)], Derived()), [], [], None), None, comparable_rows(read)
    )


def differences(other):
    return [(each.subject, *each.marked) for each in row_against_row(table(ORDER, "order"), table(other, "invoice"))]


def test_rows_with_one_key_are_compared_column_by_column():
    invoice = "Quantity,Ref,Fixed unit price\n150,v-11,8.40\n400,V-10,12.5\n"
    assert differences(invoice) == [("V-11, Unit price (EUR)", ["8.00"], ["8.40"])]


@pytest.mark.parametrize(
    "other",
    [
        "Part,Quantity\nV-20,1\nV-21,2\n",
        "Part,Weight (kg)\nV-10,3\nV-11,4\n",
        "Part,Item,Quantity\nV-10,Office chair,3\nV-11,Desk lamp,4\n",
    ],
    ids=["other keys", "another column", "the same numbering of other things"],
)
def test_rows_about_something_else_are_no_conflict(other):
    assert differences(other) == []


def test_figures_are_compared_at_their_full_value():
    rows = "| | Unit | Budget |\n|---|---|---|\n| | North | 1.2 |\n| x | South | 3 |\n"
    plan = table(f"# Plan\n\nAmounts in EUR millions.\n\n{rows}", "plan", "md")
    ledger = table("Unit,Budget (EUR)\nNorth,1300000\nSouth,3000000\n", "ledger")
    assert [each.subject for each in row_against_row(plan, ledger)] == ["North, Budget"]
