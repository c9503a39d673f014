import pytest

from workbench.claims.extraction import Assertion
from workbench.claims.judge.scope import added_only, dropped_proviso, widened

LATE = "If a parcel is late, the Buyer may cancel the order."


def overreach(claim, source):
    claim, source = Assertion(text=claim), Assertion(text=source)
    found = widened(claim, source) or added_only(claim, [source]) or dropped_proviso(claim, source)
    return found and (found.stated or found.claimed)


@pytest.mark.parametrize(
    ("claim", "source", "named"),
    [
        ("The Buyer may cancel the order.", LATE, "If a parcel is late"),
        ("The Buyer may cancel the order of a parcel.", LATE, "If a parcel is late"),
        ("Staff must not travel.", "Staff must not travel without written approval.", "without written approval"),
        ("A waiver is valid.", "A waiver is valid only if it is signed.", "only if it is signed"),
        ("All records must be sealed.", "All medical records must be sealed.", "All medical records"),
        ("Any gift must be declared.", "Any gift exceeding £50 must be declared.", "Any gift exceeding £50"),
        ("Only the Buyer may inspect.", "The Buyer may inspect.", "Only"),
    ],
)
def test_a_claim_that_says_more_than_its_source_is_caught(claim, source, named):
    assert overreach(claim, source).startswith(named)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("The Buyer may cancel the order when delivery is delayed.", LATE),
        ("The Buyer may cancel the order of a late parcel.", LATE),
        ("The Buyer may cancel the order in certain cases.", LATE),
        ("The Seller must label crates.", "Where appropriate, the Seller shall label crates."),
        ("The Seller must pack.", "The Seller shall pack, and the Buyer shall pay unless a crate is broken."),
        ("A test is due each year.", "A test is due each calendar year."),
        ("Data may be kept only in Spain.", "Data shall not be kept outside Spain."),
        ("The mill burned.", "The mill burned when lightning struck."),
    ],
)
def test_a_claim_that_keeps_the_limits_is_let_be(claim, source):
    assert overreach(claim, source) is None
