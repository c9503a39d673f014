from datetime import date

import pytest
import streamlit as st

from tests.ui.pages import components, field, finish_jobs, graph, marked, open_page, press, words
from workbench.documents import Edition
from workbench.jobs.board import Board, JobKind, JobState
from workbench.library.intake import Filing, Upload

TERMS = "1. The fee is due within thirty days.\n\n2. Either party may end this agreement."


def upload(workbench, app, *files):
    app.file_uploader[0].set_value([(name, text.encode(), "text/plain") for name, text in files]).run()
    finish_jobs(workbench, "acme")
    return app.run()


@pytest.mark.parametrize("page", ["review", "documents"])
def test_an_empty_page_offers_the_demo(workbench, page):
    assert "Open the demo" in [button.label for button in open_page(page, case="acme").button]


def test_an_unknown_case_is_named_and_not_made(workbench):
    assert "There is no case “acne”" in words(open_page("documents", case="acne"))
    assert workbench.cases.find("acne") is None


def test_each_file_gets_a_receipt_and_a_bad_one_fails_alone(workbench):
    app = upload(workbench, open_page("documents", case="acme"), ("terms.md", TERMS), ("old.doc", "x"))
    assert "2 provisions." in words(app)
    assert "Save it as .docx" in app.error[0].value
    assert [document.name for document in workbench.documents(case="acme")] == ["terms"]


def test_two_files_of_one_batch_are_two_documents(workbench):
    upload(workbench, open_page("documents", case="acme"), ("terms.md", TERMS), ("terms.txt", "Other terms apply."))
    assert sorted(document.name for document in workbench.documents(case="acme")) == ["terms", "terms (2)"]


@pytest.mark.parametrize(
    ("answer", "names"),
    [
        ("A new version or translation", ["terms", "terms"]),
        ("Another document", ["terms", "terms (2)"]),
        ("Do not add it", ["terms"]),
    ],
)
def test_a_taken_name_is_asked_about_also_after_a_restart(workbench, add, answer, names):
    add("terms.md", TERMS)
    upload(workbench, open_page("documents", case="acme", view="add"), ("terms.md", TERMS.replace("thirty", "ten")))
    assert len(workbench.documents(case="acme")) == 1
    st.cache_resource.clear()  # All that a server holds for its pages.
    app = press(open_page("documents", case="acme", view="add"), answer)
    finish_jobs(workbench, "acme")
    assert sorted(document.name for document in workbench.documents(case="acme")) == names
    assert "Needs your answer" not in words(app)


def test_a_file_that_awaited_an_answer_is_not_offered_to_a_new_case_of_that_name(workbench, add):
    add("terms.md", TERMS)
    upload(workbench, open_page("documents", case="acme", view="add"), ("terms.md", TERMS.replace("thirty", "ten")))
    assert "Needs your answer" in words(open_page("documents", case="acme", view="add"))
    workbench.reviews.erase("acme")
    workbench.cases.start("acme")
    assert "Needs your answer" not in words(open_page("documents", case="acme", view="add"))


def test_a_waiting_job_can_be_cancelled(workbench):
    board = Board(workbench.cases)
    job = board.post(workbench.cases.get("acme"), JobKind.ADD, "long.pdf", {}, b"", lambda *job: None)
    assert "Cancelled" in words(press(open_page("documents", case="acme"), "Cancel"))
    assert board.get(job.id).state is JobState.CANCELLED


def test_an_unknown_act_is_refused_before_anything_is_sent(workbench):
    app = press(open_page("documents", case="acme"), "Fetch")
    assert "CELEX" in app.error[0].value
    assert Board(workbench.cases).all(workbench.cases.shared) == []


def test_a_link_opens_a_provision(workbench, add):
    app = open_page("documents", case="acme", document=add("terms.md", TERMS).id, provision="cl_2")
    assert [run["text"] for run in components(app, "marked")[0]["runs"]] == ["2. Either party may end this agreement."]


def test_tables_and_line_items_show_as_displayed(workbench, add):
    add("invoice.csv", "Description,Quantity,Unit price,Amount\nHosting,2,10.50,21.00\nTotal,,,25.00\n")
    assert open_page("documents", case="acme", part="tables").dataframe[0].value.loc["A2–D2", "Amount"] == "21.00"
    assert "stated total is 25" in open_page("documents", case="acme", part="line-items").warning[0].value


def test_search_works_on_keywords_says_so_and_queues_the_vectors(workbench, add):
    add("terms.md", TERMS)
    app = open_page("documents", case="acme", view="search", q="fee due")
    assert "thirty days" in marked(app, "quoted")[0]
    assert "keyword" in words(app)
    assert [job.title for job in Board(workbench.cases).all(workbench.cases.get("acme"), JobKind.EMBED)] == ["terms"]


def test_versions_are_compared_and_an_edition_is_confirmed(workbench, add):
    add("terms.md", TERMS, edition=Edition(valid_from=date(2020, 1, 1)))
    later = add("terms.md", TERMS.replace("thirty", "ten"), edition=Edition(valid_from=date(2021, 1, 1)))
    app = open_page("documents", case="acme", part="versions")
    assert (marked(app, "removed"), marked(app, "added")) == (["thirty"], ["ten"])
    assert "Nobody has verified" in words(app)
    field(app.text_input, "Your name").set_value("Policy owner")
    assert "Nobody has verified" not in words(press(app, "Confirm"))
    assert workbench.lookups.document(later.id).edition.confirmed_by == "Policy owner"


def test_a_replaced_version_never_says_that_it_applies_today(workbench, add):
    first = add("terms.md", TERMS, edition=Edition(valid_from=date(2020, 1, 1), confirmed_by="Policy owner"))
    assert "applies today" in words(open_page("documents", case="acme", part="versions"))
    add("terms.md", TERMS.replace("thirty", "ten"))
    said = words(open_page("documents", case="acme", part="versions", document=first.id))
    assert "has been replaced by" in said and "applies today" not in said


def test_the_dates_of_one_upload_show_on_its_receipt_and_reach_no_other(workbench):
    app = open_page("documents", case="acme", view="add")
    app = upload(workbench, field(app.date_input, "Applies from").set_value(date(2025, 1, 17)).run(), ("a.md", TERMS))
    assert "applies from 17 January 2025" in words(app)
    upload(workbench, app, ("b.md", TERMS))
    assert [bool(document.edition) for document in workbench.documents(case="acme")] == [True, False]


def test_a_document_is_renamed_and_gets_a_version_under_any_file_name(workbench, add, on_one_page):
    first = add("terms.md", TERMS)
    app = open_page("documents", case="acme", part="manage")
    field(app.text_input, "Name").set_value("Master terms")
    press(app, "Rename")
    app = open_page("documents", case="acme", part="versions")
    app.file_uploader[0].set_value(("scan 7.txt", b"Nothing of the old wording is left in here.", "text/plain"))
    press(app, "Add this version")
    finish_jobs(workbench, "acme")
    assert [(v.name, v.series_id) for v in workbench.documents(case="acme")] == [("Master terms", first.series_id)] * 2


def test_the_cases_that_a_new_version_concerns_are_listed_and_rechecked_together(workbench):
    def share(text):
        workbench.add_upload(Upload(file_name="terms.md", data=text.encode()), Filing(language="en"))

    share(TERMS)
    for case in ("one", "two"):
        workbench.validate(graph("The fee is due within thirty days."), case=case)
    workbench.validate(graph("Either party may end this agreement.", "terms:cl_2"), case="acme")
    share(TERMS.replace("thirty", "ten"))
    app = open_page("documents", case="acme", part="versions")
    assert list(app.dataframe[0].value["Case"]) == ["one", "two"]
    press(app, "Re-check all")
    for case in ("one", "two"):
        finish_jobs(workbench, case)
        assert len(workbench.results.all(workbench.cases.get(case))) == 2
    assert not app.run().dataframe


def test_what_will_go_with_a_document_is_shown_first(workbench, add):
    add("terms.md", TERMS)
    report = workbench.validate(graph("The fee is due within thirty days."), case="acme")
    app = press(open_page("documents", case="acme", part="manage"), "Remove…")
    assert "Checks that lose their findings (1)" in words(app)
    assert list(app.dataframe[-1].value["Words"]) == [report.question]
    assert not workbench.results.get(report.id).blanked


def test_a_restricted_version_is_neither_shown_nor_compared(workbench, add):
    add("terms.md", TERMS)
    later = add("terms.md", TERMS.replace("thirty", "ninety"))
    press(open_page("documents", case="acme", part="manage"), "Restrict this version")
    assert workbench.lookups.document(later.id).restricted
    for part in ("provisions", "text", "versions"):
        assert "ninety" not in words(open_page("documents", case="acme", part=part))


def test_the_language_can_be_corrected_and_removal_asks_first(workbench, add):
    document = add("terms.md", TERMS)
    app = open_page("documents", case="acme", part="manage")
    field(app.selectbox, "Language").select("de")
    assert "cannot be undone" in words(press(press(app, "Correct the language"), "Remove…"))
    assert workbench.lookups.document(document.id).language == "de"


def test_claims_are_rebuilt_as_a_job_and_shown_beside_their_words(workbench, add):
    add("terms.md", TERMS)
    app = open_page("documents", case="acme", part="claims")
    press(app, "This document")
    finish_jobs(workbench, "acme")
    assert [job.state for job in Board(workbench.cases).all(workbench.cases.get("acme"))] == [JobState.COMPLETED]
    assert "2 claims" in words(app.run())
    assert marked(app, "quoted") == ["The fee is due within thirty days."]
    field(app.text_input, "Find a claim").set_value("ending the agreement").run()
    assert marked(app, "quoted") == ["Either party may end this agreement."]


def test_an_upload_can_skip_its_claims_and_the_missing_ones_are_made_later(workbench):
    app = open_page("documents", case="acme", view="add")
    upload(workbench, field(app.selectbox, "Extract its claims").select("No").run(), ("terms.md", TERMS))
    app = open_page("documents", case="acme", part="claims")
    assert "No claims have been extracted" in words(app)
    press(app, "All documents that have no claims")
    finish_jobs(workbench, "acme")
    assert "2 claims" in words(app.run())
