import pytest

from workbench.judge.quantity_comparison import Figures


@pytest.mark.parametrize(
    ("claim", "clause"),
    [
        ("Logs must be restored within four hours.", "Logs shall be restored within 240 minutes."),
        ("The fee is £1.5 million.", "The fee is £1,500,000."),
        ("The audit took place in June 2025.", "The audit took place on 12 June 2025."),
        ("A crate must weigh at most 900 kg.", "No crate shall weigh more than 900 kg."),
        ("Delivery takes 3 to 5 days.", "Delivery takes at least 3 days and at most 5 days."),
    ],
)
def test_a_figure_in_another_form_is_matched(claim, clause):
    figures = Figures.of(claim, clause)
    assert (len(figures.matched), figures.missing) == (1, ())


@pytest.mark.parametrize(
    ("claim", "clause", "rivals"),
    [
        ("Report within 72 hours.", "Report within 24 hours.", [("72 hours", "24 hours")]),
        ("The lease expires on 1 May 2027.", "It expires on 1 May 2028.", [("1 May 2027", "1 May 2028")]),
        ("The fee is $900.", "The fee is €900.", [("$900", "€900")]),
        ("The term is 5 days.", "The term is 5 working days.", [("5 days", "5 working days")]),
        ("Report within 4 hours.", "Report each incident that costs £400.", []),
    ],
)
def test_a_missing_figure_is_held_only_against_one_of_its_sort(claim, clause, rivals):
    figures = Figures.of(claim, clause)
    assert len(figures.missing) == 1
    assert [(claimed.text, stated.text) for claimed, stated in figures.rivals] == rivals


@pytest.mark.parametrize(
    ("rule", "clause", "longer"),
    [
        ("Report within 48 hours.", "We report promptly, and no later than 72 hours after it.", True),
        ("Report within 48 hours.", "We report within three days.", True),
        ("Report within 48 hours.", "We report within two days.", False),
        ("Report within 48 hours.", "We report within 24 hours, and explain within 10 days.", False),
        ("Report within 48 hours.", "We keep each report for 90 days.", False),
        ("Give at least 30 days' notice.", "We give at least 60 days' notice.", False),
        ("Pay within 30 days.", "We pay within a month.", False),
    ],
)
def test_only_a_deadline_that_is_surely_longer_allows_longer(rule, clause, longer):
    assert Figures.of(rule, clause).allows_longer is longer
