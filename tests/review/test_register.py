from datetime import date
from io import BytesIO

import pytest
from openpyxl import load_workbook

from tests.graphs import DUTY
from tests.review.reviewing import BANK, CASE, decide, keep_cross_check, side


@pytest.fixture
def cases(workbench, reviews):
    decide(workbench, "K3", "reject", "The Übergang is too long.")
    decide(workbench, "K1", "ask_for_more")
    reviews.start("Supplier B", "=Payroll", "Reviewer B")
    reviews.conclude("Supplier B", "approved with conditions", "Reviewer B", "Add an exit plan.", "2031-03-07")
    workbench.for_tenant("other").reviews.start("Supplier C", "Payroll")


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("", {"Supplier B": [], CASE: []}),
        ("payroll", {"Supplier B": []}),
        ("plan exit", {"Supplier B": []}),
        ("übergang", {CASE: ["K3"]}),
        ("rejected month", {CASE: ["K3"]}),
        ("%", {}),
    ],
)
def test_cases_are_found_by_their_own_words_and_by_their_decisions(reviews, cases, search, found):
    assert {row.case.name: [item.key for item in row.matches] for row in reviews.register(search)} == found


def test_a_search_tells_nothing_of_a_restricted_documents_words(workbench, reviews, act):
    keep_cross_check(workbench, side(workbench, act, DUTY), side(workbench, act, BANK), [act], "Zanzibar differs.")
    decide(workbench, "fnd_1")
    assert len(reviews.register("zanzibar")) == 1
    workbench.upkeep.restrict(act)
    assert reviews.register("zanzibar") == []


def test_the_table_is_exported_with_its_decisions(reviews, cases):
    book = load_workbook(BytesIO(reviews.register_workbook(reviews.register())))
    head, second, first = book["Cases"].values
    assert second[:5] == ("Supplier B", "=Payroll", "Reviewer B", "In review", "Approved with conditions")
    assert (second[head.index("Next review")].date(), book["Cases"]["B2"].data_type) == (date(2031, 3, 7), "s")
    assert [first[head.index(name)] for name in ("Undecided", "More asked for", "Decided")] == [4, 1, 1]
    assert [row[5] for row in book["Decisions"].values] == ["Decision", "Rejected", "More asked for"]
