import pytest

from tests.graphs import ACT, DUTY
from tests.review.reviewing import BANK, CASE, keep_cross_check, side, unzipped
from workbench.errors import ConflictError, WorkbenchError
from workbench.library.intake import Filing, Upload
from workbench.review.pack.checking import check_pack

ISSUE = "The deadline is too long for us."


@pytest.fixture
def write(workbench, act):
    def write(issue=ISSUE, rating="high", quotes=(DUTY,), **options):
        spans = [side(workbench, act, quote).span for quote in quotes]
        return workbench.reviews.write_finding(CASE, issue, rating, spans, "Reviewer A", **options)

    return write


def test_a_finding_on_two_documents_opens_as_a_graph_and_is_checked_in_the_pack(workbench, act, add_text, tmp_path):
    policy = add_text("We report within seven days.", "policy.md", case=CASE)
    spans = [side(workbench, act, DUTY).span, side(workbench, policy, "within seven days").span]
    item = workbench.reviews.write_finding(CASE, ISSUE, "medium", spans, "Reviewer A")
    assert (item.text, item.outcome, item.state) == (ISSUE, "Rated medium", "Raised")
    assert [event.actor for event in workbench.reviews.history(CASE).events[-2:]] == ["Reviewer A"] * 2
    workbench.reviews.export(CASE, tmp_path / "pack.zip")
    check = check_pack(tmp_path / "pack.zip")
    assert (check.problems, check.quotes) == ((), 2)
    assert [node.status for node in workbench.as_graph(item.result_id).nodes if node.kind == "clause"] == ["bound"] * 2


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [("central bank", "ministry", "Raised"), ("Small firms", "Large firms", "Changed since decided")],
)
def test_it_goes_stale_with_its_provision_and_a_recheck_finds_its_words_again(
    workbench, write, add_act, old, new, state
):
    item = write()
    amended = add_act("A new preamble.\n\n" + ACT.replace(old, new))
    assert bool(workbench.reviews.item(CASE, item.id).stale) == (state != "Raised")
    workbench.reviews.recheck(item.result_id)
    detail = workbench.reviews.detail(CASE, item.id)
    [excerpt] = detail.excerpts
    assert (excerpt.text, excerpt.span.document_id, detail.item.stale, detail.item.state) == (
        DUTY,
        amended.id,
        (),
        state,
    )


def test_words_that_are_gone_are_never_placed_by_guess(workbench, write, add_act):
    item = write()
    add_act(ACT.replace("fourteen", "seven"))
    with pytest.raises(ConflictError, match="cannot be placed in the new version"):
        workbench.reviews.recheck(item.result_id)
    assert workbench.reviews.item(CASE, item.id).stale


def test_an_edit_revises_it_and_the_history_keeps_the_first_words(workbench, write):
    first = write()
    second = write("It is far too long.", "low", revises=first.result_id)
    assert (second.id, second.outcome, second.state) == (first.id, "Rated low", "Raised")
    told = [event.statement for event in workbench.reviews.history(CASE).events if event.item_id]
    assert told == [ISSUE, "It is far too long."]
    with pytest.raises(ConflictError, match="written before"):
        write()


def test_rewording_a_finding_takes_its_place(workbench, write, act):
    check = keep_cross_check(workbench, side(workbench, act, DUTY), side(workbench, act, BANK), [act])
    own = write(quotes=(DUTY, BANK), origin="fnd_1")
    assert workbench.reviews.of_result(check.id)["fnd_1"].state == "Reworded"
    assert workbench.reviews.findings_by_origin(CASE)["fnd_1"].id == own.result_id


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"issue": " ? "}, "issue: say what"),
        ({"issue": "x" * 2001}, "issue: say what"),
        ({"rating": "grave"}, "rating: rate"),
        ({"quotes": ()}, "in one place or in two"),
        ({"quotes": (DUTY, BANK, "Small firms")}, "in one place or in two"),
        ({"quotes": (".",)}, "holds no word"),
    ],
)
def test_a_finding_that_lacks_something_is_refused(workbench, write, given, message):
    with pytest.raises(WorkbenchError, match=message):
        write(**given)
    assert workbench.reviews.overview(CASE).total == 0


def test_a_selection_cannot_cross_what_was_not_read(workbench):
    page = b"<p>The fee is <img src='fee.png'> a year.</p>"
    document = workbench.add_upload(Upload(file_name="fees.html", data=page), Filing(language="en"), case=CASE)
    reading = workbench.read(document.id)
    with pytest.raises(WorkbenchError, match="not read"):
        workbench.reviews.write_finding(CASE, ISSUE, "low", [reading.span(0, len(reading.text))], "Reviewer A")


def test_it_takes_no_words_of_another_case_or_of_a_restricted_document(workbench, write, act, add_text):
    other = side(workbench, add_text("Supplier B pays less.", "b.md", case="Supplier B"), "pays less").span
    with pytest.raises(WorkbenchError):
        workbench.reviews.write_finding(CASE, ISSUE, "low", [other], "Reviewer A")
    write()
    workbench.upkeep.restrict(act)
    with pytest.raises(WorkbenchError, match="restricted"):
        write("Another issue.")
    files = unzipped(workbench.reviews.export(CASE).data)
    assert (ISSUE.encode() in files["report.html"], any(b"fourteen" in data for data in files.values())) == (
        True,
        False,
    )
