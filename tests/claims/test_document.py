from itertools import pairwise

import pytest

from workbench.claims import Assertion, forget, statements

TERMS = """# Terms

## 4. Duties

4.1 Fees are due monthly. The Vendor shall not:

(a) sell the data; or

(b) move it to:

(i) another country;

(ii) another firm.

4.2 A party that:

(a) pays late, or

(b) pays too little,

shall owe interest.

4.3 The Vendor keeps these records.

- Logs are kept for a year.

| Crate | Gross weight (kg) | Note |
|---|---|---|
| C-1 | 780 | |

Signed for the Vendor
"""


def test_each_statement_stands_alone(read):
    assert [(each.kind, each.text) for each in statements(read(TERMS)) if each.kind != "lead_in"] == [
        ("sentence", "Fees are due monthly."),
        ("item", "The Vendor shall not sell the data."),
        ("item", "The Vendor shall not move it to another country."),
        ("item", "The Vendor shall not move it to another firm."),
        ("item", "A party that pays late, shall owe interest."),
        ("item", "A party that pays too little, shall owe interest."),
        ("sentence", "The Vendor keeps these records."),
        ("item", "Logs are kept for a year."),
        ("row", "Crate: C-1; Gross weight (kg): 780."),
        ("fragment", "Signed for the Vendor"),
    ]


def test_a_point_names_its_place_and_the_lead_ins_that_it_borrows(read):
    reading = read(TERMS)
    point = next(each for each in statements(reading) if each.quote == "another firm.")
    assert [place.slice(reading.text) for place in point.context] == ["The Vendor shall not:", "move it to:"]
    assert (point.section, point.heading) == ("Clause 4.1(b)(ii)", "4. Duties")
    assert (point.party, point.modality) == ("Vendor", "must_not")


def test_a_row_has_its_header_and_the_units_in_it(read):
    reading = read(TERMS)
    [row] = [each for each in statements(reading) if each.kind == "row"]
    assert [place.slice(reading.text) for place in row.context] == ["Crate | Gross weight (kg) | Note"]
    assert [(each.slice(row.text), each.unit) for each in row.quantities] == [("780", "kg")]


def test_statements_are_kept_until_the_document_is_forgotten(read):
    reading = read(TERMS)
    first = statements(reading)
    assert statements(read(TERMS)) is first
    forget(reading.id)
    assert statements(reading) is not first
    assert statements(reading) == first


@pytest.mark.parametrize(
    ("text", "party"),
    [
        ("The Supplier shall keep logs.", "Supplier"),
        ("If it is late, the Seller must pay at least 2 %", "Seller"),
        ("The Board, assisted by its staff, may inspect.", "Board"),
        ("If it is late, or in part, the Seller must pay.", "Seller"),
        ("Financial entities, other than microenterprises, shall test.", "Financial entities"),
        ("The firm and, where applicable, its testers shall report.", "firm and its testers"),
        ("Employees who manage vendors must train.", "Employees"),
        ("We will keep bills for a year.", "We"),
        ("Records must be deleted by 30 June.", None),
        ("The contract is governed by Dutch law.", None),
        ("Helpdesk records are erased.", None),
        ("It shall reply.", None),
    ],
)
def test_the_party_is_whoever_acts(text, party):
    assert Assertion(text=text).party == party


def test_conditions_and_exceptions_run_to_the_end_of_their_clause():
    claim = Assertion(text="If delivery is late, the Seller pays, except where the Buyer caused it.")
    assert (claim.conditions, claim.exceptions) == (("If delivery is late",), ("except where the Buyer caused it",))


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("No crate shall weigh more than 900 kg.", "at_most"),
        ("A crate shall not exceed 900 kg.", "at_most"),
        ("Crates of more than 900 kg must not be stacked.", "more_than"),
        ("Do it, but staff must not lift it if it weighs more than 900 kg.", "more_than"),
    ],
)
def test_a_prohibition_turns_only_the_bound_that_it_forbids(text, bound):
    assert [limit.bound for limit in Assertion(text=text).limits] == [bound]


def test_real_law_is_cut_without_overlap_and_quoted_exactly(read, public_data):
    act = public_data / "law" / "dora.32022R2554.oj.en.xhtml"
    reading = read(act.read_bytes(), act.name)
    found = statements(reading)
    assert all(each.span.slice(reading.text) == each.quote for each in found)
    assert all(first.span.end <= second.span.start for first, second in pairwise(found))
    [point] = [each for each in found if each.section == "Article 19(4)(a)"]
    assert (point.party, point.modality, len(point.context)) == ("Financial entities", "must", 1)
