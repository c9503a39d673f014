import pytest

from tests.crosscheck.sources import entry, source
from workbench.crosscheck.registers import registers_of, row_against_row
from workbench.crosscheck.rules import MOST_ROWS_SHOWN, rule_against_language, rule_against_rows
from workbench.crosscheck.verdicts import sorted_out

VENDORS = """Ref,Vendor,Tier,Value (GBP),Approved by,Months between audits,Risk assessment,Waiver
V-1,Alder Ltd,Critical,90000,Audit Committee,12,Done,None
V-2,Birch Ltd,Critical,70000,Site Manager,6,Done,None
V-3,Cedar Ltd,Minor,4000,Site Manager,24,No,None
V-4,Damson Ltd,Critical,55000,Audit Committee,12,Done,None
V-5,Elder Ltd,Critical,60000,Site Manager,12,Done,Granted in May
V-6,Fir Ltd (charity),Minor,3000,Site Manager,36,Done,None
"""


def held(rule, table=VENDORS):
    [register] = registers_of(source(table, "vendors.csv"))
    findings, _ = sorted_out(rule_against_rows(entry(rule, "policy"), register))
    return [(each.kind[:7], each.b.said.quote[:3]) for each in findings]


@pytest.mark.parametrize(
    ("rule", "wanted"),
    [
        ("Each Critical vendor must be approved by the Audit Committee.", [("contrad", "V-2")]),
        ("Any vendor with a value above £65,000 needs the approval of the Audit Committee.", [("contrad", "V-2")]),
        ("Any vendor with a value above £80,000 needs the approval of the Audit Committee.", [("support", "V-1")]),
        ("Every vendor must be audited at least once a year.", [("contrad", "V-3"), ("contrad", "V-6")]),
        ("Every vendor must be audited at least once a year, except a charity.", [("contrad", "V-3")]),
        ("Every vendor must undergo a risk assessment.", [("contrad", "V-3")]),
        ("Every lift must be audited at least once a year.", []),
        ("A vendor must report any critical fault to the Audit Committee.", []),
    ],
)
def test_a_rule_is_held_against_the_rows_that_it_covers(rule, wanted):
    assert held(rule) == wanted


def test_many_breaking_rows_are_counted_and_not_all_listed():
    rows = "".join(f"P-{n},{950 if n % 4 == 0 else 500}\n" for n in range(200))
    [register] = registers_of(source("Pallet,Weight (kg)\n" + rows, "load.csv"))
    verdicts = list(rule_against_rows(entry("No pallet may weigh more than 900 kg.", "policy"), register))
    assert len(verdicts) == MOST_ROWS_SHOWN
    assert "50 of the 200 rows" in verdicts[0].explanation


def test_rows_are_matched_by_their_key_and_columns_by_their_name():
    order = "Part,Item,Quantity,Agreed unit price (EUR)\nK-1,Hinge,10,2.50\nK-2,Bolt,40,0.80\n"
    bill = "Line,Part,Item,Quantity,Unit price,Amount\n1,K-2,Bolt,40,0.95,38.00\n2,K-1,Hinge,10,2.5,25.00\n"
    [a], [b] = registers_of(source(order, "order.csv")), registers_of(source(bill, "bill.csv"))
    [verdict] = row_against_row(a, b, set())
    assert verdict.explanation == "K-2: 0.80 (Agreed unit price (EUR)) in order, but 0.95 (Unit price) in bill."


def test_tables_that_only_number_their_rows_alike_are_not_compared():
    a, b = (f"Ref,Thing,Amount\nR1,{one},{n}\nR2,{two},7\n" for one, two, n in (("Rent", "Heat", 5), ("Ink", "Tea", 9)))
    assert not list(row_against_row(*registers_of(source(a, "a.csv")), *registers_of(source(b, "b.csv")), set()))


def test_a_required_language_is_held_against_each_sentence():
    rule = entry("All documents shall be in English.", "contract")
    english = "Sender: Van der Meer Transport B.V., Den Haag\n\nKeep dry. Payment due on receipt of goods.\n\n"
    assert not list(rule_against_language(rule, source(english)))
    [verdict] = rule_against_language(rule, source(english + "Die Ware ist vor Nässe zu schützen und kühl zu lagern."))
    assert verdict.b.text.startswith("Die Ware")
    assert "German" in verdict.explanation
