import pytest
from sqlalchemy import delete, select, update

from tests.graphs import ACT, citing
from tests.review.reviewing import CASE, GRAPH, by_key, decide
from workbench.errors import ConflictError, WorkbenchError
from workbench.review.pack.checking import check_pack
from workbench.store import tables


def test_signing_lists_what_is_undecided_and_freezes_the_case(workbench, reviews, report, act, add_act):
    decide(workbench, "K1")
    signature = reviews.sign(CASE, "Reviewer B", "For the board.", seen=reviews.overview(CASE).seen)
    assert set(signature.undecided) == {item.id for key, item in by_key(workbench).items() if key != "K1"}
    assert reviews.overview(CASE).signature == signature
    for change in (
        lambda: decide(workbench, "K2"),
        lambda: add_act(ACT + "More."),
        lambda: workbench.validate(citing(), case=CASE),
        lambda: workbench.remove(act.id),
        lambda: workbench.upkeep.confirm_edition(act, "Reviewer A"),
        lambda: reviews.recheck(report.id),
        lambda: reviews.sign(CASE, "Reviewer A"),
    ):
        with pytest.raises(ConflictError, match="is signed"):
            change()


def test_a_shared_document_that_a_signed_case_cites_goes_only_when_that_case_is_erased(workbench, add_act):
    shared = add_act(case=None)
    workbench.validate(GRAPH, case=CASE)
    workbench.reviews.sign(CASE, "Reviewer A")
    with pytest.raises(ConflictError, match="Erase that case first"):
        workbench.remove(shared.id)
    workbench.reviews.erase(CASE)
    workbench.remove(shared.id)
    assert workbench.documents() == []


def test_reopening_needs_a_reason_and_is_recorded(workbench, reviews):
    with pytest.raises(ConflictError, match="not signed"):
        reviews.reopen(CASE, "Reviewer A", "A new contract.")
    reviews.sign(CASE, "Reviewer A")
    with pytest.raises(WorkbenchError, match="reason: "):
        reviews.reopen(CASE, "Reviewer B", " ")
    reviews.reopen(CASE, "Reviewer B", "A new contract.")
    last = reviews.history(CASE).events[-1]
    assert (last.words, last.actor, last.note) == ("Case reopened", "Reviewer B", "A new contract.")
    assert (reviews.overview(CASE).signature, decide(workbench, "K1").words) == (None, "Accepted")


def test_what_the_signer_has_not_seen_or_what_is_empty_cannot_be_signed(workbench, reviews):
    seen = reviews.overview(CASE).seen
    decide(workbench, "K1")
    workbench.cases.start("Empty")
    for case, options, message in ((CASE, {"seen": seen}, "changed while"), ("Empty", {}, "nothing to sign")):
        with pytest.raises(WorkbenchError, match=message):
            reviews.sign(case, "Reviewer A", **options)


def entry(number, **values):
    def alter(connection, case):
        ours = (tables.history.c.case_id == case.id) & (tables.history.c.number == number)
        if "details" in values:
            values["details"] = connection.scalar(select(tables.history.c.details).where(ours)) | values["details"]
        connection.execute((update(tables.history).values(values) if values else delete(tables.history)).where(ours))

    return alter


def column(table, name, change):
    def alter(connection, _):
        connection.execute(update(table).values({name: change(connection.scalar(select(table.c[name])))}))

    return alter


ALTERATIONS = {
    "a name": (entry(4, actor="Reviewer B"), "History entry 4 was changed"),
    "a time": (entry(4, at="last year"), "History entry 4 was changed"),
    "a decision": (entry(4, details={"action": "accept"}), "History entry 4 was changed"),
    "a decision made unreadable": (entry(4, details={"action": 7}), "History entry 4 was changed"),
    "a note": (entry(4, note="All is well."), "note of history entry 4"),
    "an entry deleted": (entry(4), "entry 4 is missing"),
    "the last entry deleted": (entry(5), "decision of history entry 5 is missing"),
    "a result": (column(tables.results, "body", lambda body: body.replace("a month", "a week")), "not the one that"),
    "a result emptied": (column(tables.results, "body", lambda _: None), "not the one that"),
    "a title": (column(tables.results, "title", str.upper), "not the one that"),
    "a file": (column(tables.files, "data", lambda data: data + b" "), "file of “ACT”"),
    "a stored text": (column(tables.readings, "content", lambda text: text.replace("Small", "Large")), "text of “ACT”"),
}


@pytest.mark.parametrize("what", ALTERATIONS)
def test_an_altered_record_cannot_be_signed_and_its_pack_says_so(workbench, reviews, tmp_path, what):
    alter, message = ALTERATIONS[what]
    assert decide(workbench, "K3", "reject", "Wrong period.").number == 4
    decide(workbench, "K1")
    case = workbench.cases.get(CASE)
    with workbench.database.write() as connection:
        alter(connection, case)
    with pytest.raises(ConflictError, match=message):
        reviews.sign(CASE, "Reviewer A")
    if "“ACT”" not in message:
        assert message in " ".join(reviews.history(CASE).breaks)
    assert message in " ".join(reviews.export(CASE, tmp_path / "pack.zip").breaks)
    assert message in " ".join(check_pack(tmp_path / "pack.zip").problems)


def test_unsigning_a_case_in_the_database_shows(workbench, reviews):
    reviews.sign(CASE, "Reviewer A")
    with workbench.database.write() as connection:
        connection.execute(update(tables.cases).values(signed_at=None))
    assert reviews.history(CASE).breaks == ("The history and the case disagree on whether it is signed.",)
    decide(workbench, "K1")
    assert reviews.export(CASE).breaks
