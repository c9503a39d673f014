import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import select

from tests.graphs import citing
from tests.review.reviewing import CASE, by_key, decide, side
from workbench import Workbench, WorkbenchError
from workbench.errors import NotFoundError, StorageError
from workbench.jobs.board import Board, JobKind
from workbench.store import database, tables

SECRET, DOOMED = "Zanzibar", "Zanzibar deal"


@pytest.fixture
def doomed(workbench, reviews, add_text):
    """A signed case with the word in every place that takes text, its rows between those of a case that stays."""
    terms = "\n\n".join(f"The {SECRET} office shall pay fee number {n} within ten days." for n in range(150))
    document = add_text(terms, f"{SECRET}.md", case=DOOMED, source_id="law")
    quote = terms.partition("\n")[0]
    for n in range(6):
        workbench.validate(citing(quote, SECRET, f"{SECRET} pays.") | {"question": f"{SECRET} {n}?"}, case=DOOMED)
        decide(
            workbench, "K1", note=f"{SECRET} " * 20 * n, case=DOOMED, evidence=side(workbench, document, SECRET).span
        )
        decide(workbench, "K1", note="This stays. " * 20 * n)
    reviews.keep_draft(DOOMED, by_key(workbench, DOOMED)["K1"].id, "Reviewer A", f"{SECRET} dra")
    workbench.catalogue.put(document.reading_id, "vectors", SECRET.encode())
    Board(workbench.cases).post(
        workbench.cases.get(DOOMED), JobKind.VERIFY, SECRET, {"text": SECRET}, SECRET.encode(), lambda *job: None
    )
    reviews.sign(DOOMED, f"Reviewer in {SECRET}", SECRET)
    return document


def in_files(home):
    return [path.name for path in home.rglob("*") if SECRET.lower().encode() in path.read_bytes().lower()]


def test_erasing_lists_what_goes_and_leaves_no_row_of_it_and_all_of_the_other_case(workbench, reviews, doomed):
    going, kept = reviews.preview_erasure(DOOMED), reviews.history(CASE)
    assert (going.signed, going.documents, len(going.checks)) == (True, (SECRET,), 6)
    assert going.lines[2:4] == ("6 decisions, with their notes", "1 unsent draft and 1 job")
    assert reviews.erase(DOOMED, "Reviewer A") == going
    with workbench.database.read() as connection:
        for table in tables.metadata.sorted_tables:
            assert SECRET.lower() not in str([tuple(row) for row in connection.execute(select(table))]).lower(), table
    with pytest.raises(NotFoundError):
        workbench.read(doomed.id)
    assert reviews.history(CASE) == kept
    last = reviews.history(None).events[-1]
    assert (last.words, last.actor) == ("Case erased", "Reviewer A")


@pytest.mark.sqlite
def test_erased_text_is_in_neither_the_database_file_nor_its_log_while_the_app_stays_open(workbench, reviews, doomed):
    with Workbench(workbench.home) as app:
        app.reviews.overview(DOOMED)
        assert in_files(workbench.home)
        reviews.erase(DOOMED)
        assert in_files(workbench.home) == []
        assert [case.name for case in app.cases.all()] == [CASE]


@pytest.mark.sqlite
def test_an_erasure_that_a_reader_keeps_from_the_file_says_so_and_can_be_finished(workbench, doomed, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0)
    with Workbench(workbench.home) as impatient:
        with closing(sqlite3.connect(workbench.home / database.FILE_NAME, isolation_level=None)) as reader:
            reader.executescript("BEGIN; SELECT count(*) FROM cases;")
            with pytest.raises(StorageError, match="may still lie"):
                impatient.reviews.erase(DOOMED)
        impatient.database.forget_deleted()
    assert in_files(workbench.home) == []


def test_the_shared_library_and_an_unknown_case_cannot_be_erased(workbench):
    for case, message in ((None, "shared library cannot"), ("absent", "no case")):
        with pytest.raises(WorkbenchError, match=message):
            workbench.reviews.erase(case)
