import pytest

from tests.evidence.library import reading
from workbench.claims.qualifiers import qualifiers


@pytest.mark.parametrize(
    ("lead_in", "name", "limits"),
    [
        ("The Model Clauses are completed as follows", "Clause 2", False),
        ("The UK SCCs apply with the following changes", "Clause 2", False),
        ("The Model Clauses are completed as follows", "Clause 2 of this Agreement", True),
        ("The Hosting Agreement is amended as follows", "Clause 2", True),
        ("Where the Model Clauses are in force", "Clause 2", True),
    ],
)
def test_another_instruments_clause_is_not_taken_for_ours(lead_in, name, limits):
    text = f"This Agreement starts today.\n\n1. {lead_in}:\n\n(a) {name} does not apply.\n\n2. The Buyer may audit."
    assert bool(qualifiers(reading(text, "terms"))) is limits
