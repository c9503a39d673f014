import json

import pytest

from tests.cli.test_commands import run  # noqa: F401  A fixture.

INVOICE = """| Description | Quantity | Unit price | Amount |
|---|---|---|---|
| Bolts | 2 | 5.00 | 10.00 |
| Nuts | 3 | 2.00 | 6.00 |

## 1. Payment

1.1 Payment is due in 30 days.
"""


@pytest.mark.models
def test_an_answer_is_printed_with_its_sources_and_its_working(run, add_text):  # noqa: F811
    add_text(INVOICE, "invoice.md", extract_claims=False)
    status, printed, _ = run("ask", "What does clause 1.1 say?", "--document", "invoice")
    assert (status, printed) == (0, "Payment is due in 30 days. [S1]\n\nSources:\n  [S1] invoice, Clause 1.1\n")
    assert "Proof (verified):" in run("ask", "How many line items are there?")[1]
    assert (
        json.loads(run("ask", "How many line items are there?", "--json")[1])["proof"]["steps"][-1]["recomputed"] == "2"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["?"], "type a question"), (["Who?", "--top-k", "99"], "top_k"), (["Who?", "--as-of", "soon"], "as_of")],
)
def test_bad_input_exits_with_2_and_a_message(run, arguments, message):  # noqa: F811
    status, _, complaint = run("ask", *arguments)
    assert (status, message in complaint) == (2, True)
