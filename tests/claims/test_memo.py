from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.claims import claims_in

MEMO = """To: Board
Subject: Incident reports

Dear Board members,

Thank you for asking. Is a report due? Yes. **Fees** rose by 5%. [S1] They may rise again [S2, S3].

## Duties

The firm **must**:

- notify [the authority](https://example.org/keep) within 4 hours; and
- keep R&amp;D logs.

Key points:

1. Orvale 🙂 stores data in Dublin

| Site | Staff |
|--|--|
| Dublin | 12 |

```python
print("This is code.")
```

I hope this helps!

Kind regards,
Head of compliance and risk
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_memo_gives_its_claims_with_their_places_as_typed(line_end):
    memo = "\ufeff" + MEMO.replace("\n", line_end)
    assert [(claim.text, claim.span.slice(memo)) for claim in claims_in(memo)] == [
        ("Fees rose by 5%.", "**Fees** rose by 5%. [S1]"),
        ("They may rise again.", "They may rise again [S2, S3]."),
        (
            "The firm must notify the authority within 4 hours.",
            "notify [the authority](https://example.org/keep) within 4 hours; and",
        ),
        ("The firm must keep R&D logs.", "keep R&amp;D logs."),
        ("Orvale 🙂 stores data in Dublin.", "Orvale 🙂 stores data in Dublin"),
        ("Site: Dublin; Staff: 12.", "Dublin | 12"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Under Art. 19(4) of Reg. No. 2022/2554, firms must report, e.g. to BaFin.",
        "The moon is made of green cheese",
        "Orvale stores data abroad",
        "Hello, Orvale stores data abroad.",
        "Thanks to the backup, nothing was lost.",
        "Thank you for confirming that the data is encrypted.",
        "Sorry, the contract gives no audit right.",
        "No, the Supplier may not subcontract.",
        "The vendor gives no legal advice under the agreement.",
        "This is not legal advice under Article 4.",
        "Fee $5,000 or $7,500; a_b_c applies.",
        "Le prestataire conserve les données en France.",
    ],
)
def test_a_sentence_that_asserts_something_is_one_claim(text):
    assert [(claim.text, claim.quote) for claim in claims_in(text)] == [(text, text)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "Thank you for asking.",
        "Must firms report?",
        "# Reporting duties",
        "Scope of the Review",
        "Dear Sir or Madam,",
        "Dear members of the Board,",
        "Hello, everyone!",
        "Best regards, Ana Rao",
        "If you have any questions, please write to us.",
        "Let me know if you need more.",
        "Here is a summary of the rules:",
        "This overview is not legal advice.",
        "Please consult a lawyer before relying on this answer.",
        "I can draft the notice for you if you like.",
    ],
)
def test_other_text_is_no_claim(text):
    assert claims_in(text) == []


def test_a_memo_pasted_inside_a_fence_is_still_read():
    assert [claim.quote for claim in claims_in("```markdown\nThe fee\nis due.\n```")] == ["The fee\nis due."]


PIECES = ["The fee is due.", "It rose", "**", "`", "- ", "1. ", "# ", "> ", "|", "|--|--|", "[S1]", "[a](b)", "&lt;"]
PIECES += ["<b>", "~~", "```", ":", " ", "\n", "\n\n", "İ", "ﬁ", "\u00ad", "\\"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_spans_lie_in_the_text_and_in_order(markup):
    text = f"The rent is EUR 900.\n\n{markup}"
    claims = claims_in(text)
    assert claims[0].span.slice(text) == "The rent is EUR 900."
    assert all(0 <= claim.span.start < claim.span.end <= len(text) for claim in claims)
    assert all(first.span.end <= second.span.start for first, second in pairwise(claims))


@pytest.mark.parametrize(
    ("opening", "claims"),
    [
        ("3. **Final report.**", []),
        ("**Timing**.", []),
        ("Final report.", []),
        ("- **No final report.**", ["No final report."]),
        ("**Reports are late.**", ["Reports are late."]),
        ("**The vendor writes each report.**", ["The vendor writes each report."]),
        ("Fees rose.", ["Fees rose."]),
    ],
)
def test_a_run_in_heading_is_a_claim_only_if_it_asserts_something(opening, claims):
    rest = "A final report must follow within a month."
    assert [claim.text for claim in claims_in(f"{opening} {rest}")] == [*claims, rest]
