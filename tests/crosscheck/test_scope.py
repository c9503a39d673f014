import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.crosscheck.sources import entry
from workbench.crosscheck.budget import fair_parts
from workbench.crosscheck.parties import Cast
from workbench.crosscheck.scope import is_excepted, speak_of_themselves
from workbench.crosscheck.suspicions import elsewhere

PARTIES = 'Between Orvale Hosting Ltd (the "Supplier") and Tellmark Bank plc (the "Customer").\n\n'


@pytest.mark.parametrize(
    ("rule", "fact", "outside"),
    [
        ("Files must stay in the EEA.", "Files are kept in Pune.", "Pune"),
        ("Files must stay in the EEA.", "Files are kept in Oslo.", None),
        ("Files must stay in the European Union.", "Files are kept in Lyon, with a copy in Zurich.", "Zurich"),
        ("Files must never leave Germany.", "Files are kept in Ohio.", "Ohio"),
        ("Files must not be kept in Russia.", "Files are kept in Kazan.", "Kazan"),
        ("Files must not be kept in Russia.", "Files are kept in Lisbon.", None),
        ("Goods shall be sent to Derby, United Kingdom.", "Goods went to Luton.", "Luton"),
        ("Goods shall be sent to Derby.", "Goods went from Lille to Derby.", None),
        ("Labels must be in English or French.", "Labels were printed in Polish.", "Polish"),
        ("Files must stay in the UK.", "Supplier: Orvale Hosting Ltd, Boston, United States", None),
    ],
)
def test_a_place_or_language_that_a_rule_does_not_allow(rule, fact, outside):
    found = elsewhere(entry(rule, "policy"), entry(fact))
    assert (found and found[1].words) == outside


@pytest.mark.parametrize(
    ("fact", "excepted"),
    [
        ("A guide dog was let into the canteen.", True),
        ("A cat was let into the canteen.", False),
        ("Animals may enter the canteen, except guide dogs in training.", False),
    ],
)
def test_a_stated_exception_covers_only_what_it_names(fact, excepted):
    rule = entry("Animals must not enter the canteen, except guide dogs.", "policy")
    assert is_excepted(rule, entry(fact)) is excepted


def test_a_definition_can_leave_something_out():
    rule = entry('"Records" means all files, excluding till receipts.\n\nRecords must be kept for six years.', "policy")
    assert is_excepted(rule, entry("Till receipts are kept for one year."))
    assert not is_excepted(rule, entry("Payslips are kept for one year."))


@pytest.mark.parametrize(
    ("one", "other", "apart"),
    [
        ("This policy takes effect on 1 May 2025.", "This contract takes effect on 1 June 2025.", True),
        ("The hosting contract took effect on 1 May 2025.", "This contract takes effect on 1 June 2025.", False),
        ("Last updated 1 May 2025.", "The service starts on 1 June 2025.", True),
        ("Delivery date: 1 May 2025", "Delivery shall take place on 1 June 2025.", False),
        ("Just two passed: Lift A and Lift B.", "Three lifts are in order.", False),
    ],
)
def test_two_documents_may_each_have_their_own_date(one, other, apart):
    assert speak_of_themselves(entry(one, "policy"), entry(other, "contract")) is apart


@pytest.mark.parametrize(
    ("one", "other", "apart"),
    [
        ("The Minister shall report by 1 May 2027.", "The Minister shall report by 1 June 2028.", True),
        ("‘Vessel’ means a ship of any size.", "‘Vessel’ means a tank for liquids.", True),
        ("Spills must be reported within one day.", "Spills must be reported within a week.", False),
    ],
)
def test_two_acts_each_have_their_own_calendar_and_definitions(one, other, apart):
    assert speak_of_themselves(entry(one, "Harbours Act"), entry(other, "Chemicals Act")) is apart


@pytest.mark.parametrize(
    ("policy", "contract", "differ"),
    [
        ("The Bank must give notice.", "The Customer shall give notice.", False),
        ("The Bank must give notice.", "The Supplier shall give notice.", True),
        ("A Service Provider must give notice.", "The Supplier shall give notice.", False),
        ("A Service Provider must give notice.", "The Customer shall give notice.", True),
        ("Notice must be given.", "The Customer shall give notice.", False),
    ],
)
def test_parties_are_told_apart_through_their_aliases(policy, contract, differ):
    a = entry(f'This binds Tellmark Bank plc (the "Bank").\n\n{policy}', "policy")
    b = entry(PARTIES + contract, "contract")
    assert Cast(a.source, b.source).other_actor(a, b) is differ


@given(st.lists(st.integers(0, 50), max_size=8), st.integers(0, 200))
def test_a_budget_is_used_up_and_nobody_left_short_gets_much_less_than_another(needs, budget):
    parts = fair_parts(needs, budget)
    assert sum(parts) == min(budget, sum(needs))
    assert all(part == need or max(parts) - 1 <= part < need for part, need in zip(parts, needs, strict=True))
