import pytest

from tests.crosscheck.sources import entry
from workbench.crosscheck.figures import Standing, matches

SAME, MEETS, CLASH = Standing


@pytest.mark.parametrize(
    ("policy", "contract", "wanted"),
    [
        ("Faults must be fixed within 48 hours.", "Faults shall be fixed within two days.", [SAME]),
        ("Faults must be fixed within 48 hours.", "Faults shall be fixed within three days.", [CLASH]),
        ("Faults must be fixed within 48 hours.", "Faults shall be fixed within 12 hours.", [MEETS]),
        ("Cover must be at least £2 million.", "Cover shall be at least £5,000,000.", [MEETS]),
        ("Cover must be at least £5 million.", "Cover shall be at least £2,000,000.", [CLASH]),
        ("No crate may weigh more than 1 tonne.", "Crates weigh 900 kg.", [MEETS]),
        ("No crate may weigh more than 1 tonne.", "Crates weigh 1,200 kg.", [CLASH]),
        ("Tenants may object within 14 days.", "Objections shall be made within 72 hours.", [CLASH]),
        ("Lifts must be tested every year.", "Lifts are tested every six months.", [MEETS]),
        ("Lifts must be tested every year.", "Lifts are tested every two years.", [CLASH]),
        ("Bills must be paid in 30 days.", "Bills shall be paid in one month.", []),
        ("The rent is £900 a month.", "The rent is £10,800 a year.", []),
        ("The fee is £900.", "The fee is EUR 1,000.", []),
        ("The lease starts on 1 May 2025.", "The lease ends on 30 April 2030.", []),
        ("The lease ends on 1 May 2031.", "The lease starts on 1 May 2025 and ends on 30 April 2030.", [CLASH]),
        ("Any order above £5,000 needs two quotes.", "The order costs £700.", []),
        ("The site has 12 lifts.", "The site has 40 desks.", []),
        ("The site has 12 lifts.", "The site has 14 lifts.", [CLASH]),
    ],
)
def test_code_compares_figures(policy, contract, wanted):
    a, b = entry(policy, "policy"), entry(contract, "contract")
    assert [each.standing for each in matches(a, b)] == wanted
    assert [each.standing for each in matches(b, a)] == wanted


def test_between_equals_two_limits_differ_whichever_is_stricter():
    a, b = (entry(f"Data shall be erased within {days} days.", "contract") for days in (10, 30))
    assert [each.standing for each in (*matches(a, b), *matches(b, a))] == [CLASH, CLASH]
