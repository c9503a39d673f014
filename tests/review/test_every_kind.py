import pytest

from tests.review.reviewing import CASE
from workbench.review.pack.checking import check_pack

CONTRACT = """\
1. The Supplier may use subcontractors without the consent of the Customer.

2. The Supplier shall store Customer Data in Ireland.
"""
POLICY = "1. The Supplier must not use subcontractors without the consent of the Customer.\n"
MEMO = 'The contract says that the Supplier must "store Customer Data in Ireland". Subcontractors need consent.'


@pytest.mark.models
def test_memos_answers_findings_and_checklist_cells_are_decided_rechecked_and_packed(workbench, add_text, tmp_path):
    contract, policy = add_text(CONTRACT, "contract.md", case=CASE), add_text(POLICY, "policy.md", case=CASE)
    workbench.verify(MEMO, [contract.id], case=CASE)
    workbench.ask("Where must the Supplier store Customer Data?", [contract.id], case=CASE)
    workbench.cross_check([contract.id, policy.id], case=CASE)
    workbench.checklist(policy.id, [contract.id], case=CASE)
    reviews = workbench.reviews
    items = reviews.items(CASE).items
    assert {item.kind for item in items} == {"claim", "answer", "finding", "cell"}
    for item in items:
        assert any(excerpt.text for excerpt in reviews.detail(CASE, item.id).excerpts)
        reviews.decide(CASE, item.id, "reject", "Reviewer A", seen=item.seen)

    add_text(CONTRACT.replace("Ireland", "Iceland"), "contract.md", case=CASE)
    stale = reviews.overview(CASE).stale_checks
    assert {check.result.kind for check in stale} == {"memo", "answer", "checklist"}  # Clause 1 is as it was.
    for check in stale:
        reviews.recheck(check.result.id)
    states = {item.kind: item.state for item in reviews.items(CASE).items}
    assert (states["finding"], states["answer"]) == ("Dismissed", "Changed since decided")
    assert reviews.overview(CASE).stale == 0

    reviews.sign(CASE, "Reviewer B")
    reviews.export(CASE, tmp_path / "pack.zip")
    check = check_pack(tmp_path / "pack.zip")
    assert (check.problems, check.unchecked, check.quotes >= 2 * len(items)) == ((), (), True)
