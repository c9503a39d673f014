import pytest

from tests.review.reviewing import CASE, decide
from workbench.errors import ConflictError, ForbiddenError, WorkbenchError

AUTHOR, APPROVER = "Reviewer A (a@example.org)", "Reviewer B (b@example.org)"


@pytest.fixture
def submitted(reviews):
    reviews.set_four_eyes(True)
    reviews.conclude(CASE, "approved", AUTHOR, "All is in order.")
    reviews.submit(CASE, AUTHOR)


def test_a_laptop_starts_with_it_off_and_each_tenant_chooses_for_itself(workbench, reviews):
    assert not reviews.four_eyes()
    reviews.set_four_eyes(True)
    assert (reviews.four_eyes(), workbench.for_tenant("other").reviews.four_eyes()) == (True, False)
    assert reviews.history(None).events[-1].words == "Approval by a second person turned on"
    with pytest.raises(ConflictError, match="not awaiting approval"):
        reviews.sign(CASE, APPROVER)
    reviews.set_four_eyes(False)
    assert reviews.sign(CASE, AUTHOR).submitted_by is None


def test_only_whoever_concluded_can_submit(reviews):
    with pytest.raises(WorkbenchError, match="your own conclusion first"):
        reviews.submit(CASE, AUTHOR)
    reviews.conclude(CASE, "approved", APPROVER, "I will approve this myself.")
    with pytest.raises(WorkbenchError, match="your own conclusion first"):
        reviews.submit(CASE, AUTHOR)


@pytest.mark.parametrize("name", [AUTHOR, "Another Name (A@example.org)", "a@example.org"])
def test_whoever_submitted_can_neither_approve_nor_return(reviews, submitted, name):
    for act in (reviews.sign, reviews.send_back):
        with pytest.raises(ForbiddenError, match="another person"):
            act(CASE, name, "Fine.")


def test_a_returned_case_needs_a_note_and_a_new_submission(reviews, submitted):
    with pytest.raises(WorkbenchError, match="note: say why"):
        reviews.send_back(CASE, APPROVER, " ")
    reviews.send_back(CASE, APPROVER, "Decide K3.")
    assert (reviews.file(CASE).stage, reviews.file(CASE).handover.note) == ("Returned", "Decide K3.")
    with pytest.raises(ConflictError, match="not awaiting approval"):
        reviews.sign(CASE, APPROVER)
    reviews.submit(CASE, AUTHOR)
    reviews.export(CASE)
    signature = reviews.sign(CASE, APPROVER)
    assert (signature.submitted_by, signature.reviewer, reviews.file(CASE).stage) == (AUTHOR, APPROVER, "Signed")


@pytest.mark.parametrize("change", ["decision", "conclusion", "reopening"])
def test_a_submission_lapses_when_the_case_changes(workbench, reviews, submitted, change):
    if change == "decision":
        decide(workbench, "K1", reviewer=APPROVER)
    elif change == "conclusion":
        reviews.conclude(CASE, "rejected", APPROVER, "I disagree.")
    else:
        reviews.sign(CASE, APPROVER)
        reviews.reopen(CASE, APPROVER, "To look again.")
    assert [reviews.file(CASE).stage, reviews.register()[0].file.stage] == ["In review"] * 2
    with pytest.raises(ConflictError, match="not awaiting approval"):
        reviews.sign(CASE, APPROVER)


@pytest.mark.parametrize(
    ("case", "verdict", "reasons", "day", "message"),
    [
        (CASE, "fine", "Yes.", None, "verdict: "),
        (CASE, "approved", " ", None, "reasons: "),
        (CASE, "approved", "Yes.", "soon", "next_review: "),
        (None, "approved", "Yes.", None, "shared library"),
    ],
)
def test_a_conclusion_that_lacks_something_is_refused(reviews, case, verdict, reasons, day, message):
    with pytest.raises(WorkbenchError, match=message):
        reviews.conclude(case, verdict, AUTHOR, reasons, day)
