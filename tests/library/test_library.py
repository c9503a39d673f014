from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.graphs import ACT, DUTY, citing, node
from workbench import WorkbenchError
from workbench.library.history import entry_hash
from workbench.library.intake import Filing, Upload, batch_filings
from workbench.results.graph import Report


def test_adding_a_file_twice_adds_nothing(workbench, add_text):
    with ThreadPoolExecutor(4) as pool:
        upload = Upload(file_name="a.md", data=b"The supplier shall pay.")
        added = set(pool.map(lambda _: workbench.add_upload(upload, Filing(language="en"), case="x"), range(4)))
    assert list(added) == workbench.documents(case="x")
    assert [entry.event for entry in workbench.cases.history(workbench.cases.get("x"))] == [
        "case_started",
        "document_added",
    ]


def test_a_document_is_its_place_source_name_and_language(workbench, add_text):
    first = add_text("One.", "Contract.md", case="A")
    assert add_text("Two.", "contract.txt", case="A").series_id == first.series_id
    others = [{"case": "B"}, {}, {"case": "A", "source_id": "mail"}, {"case": "A", "language": "fr"}]
    assert len({first.series_id, *(add_text("One.", "Contract.md", **other).series_id for other in others)}) == 5


def test_two_files_of_one_batch_are_two_documents_however_often_it_is_added(workbench):
    uploads = [Upload(file_name=name, data=name.encode()) for name in ("a/terms.md", "b/Terms.txt")]
    for _ in range(2):
        for upload, filing in zip(uploads, batch_filings(uploads, Filing(language="en")), strict=True):
            workbench.add_upload(upload, filing)
    assert [document.name for document in workbench.documents()] == ["terms", "Terms (2)"]


def test_a_taken_name_is_told_before_adding(workbench, act):
    def namesakes(text):
        upload = Upload(file_name="act.md", data=text.encode())
        return workbench.intake.namesakes(workbench.cases.shared, upload, Filing(source_id="law"))

    assert (namesakes(ACT), namesakes("Other.")) == ([], [act])


def test_a_better_reader_adds_a_reading_and_old_spans_keep_theirs(workbench, act, add_text, monkeypatch):
    span = node(workbench.validate(citing()), "C1").span
    monkeypatch.setattr("workbench.library.intake.READER_VERSION", 999)
    again = add_text(ACT, "act.md", name="ACT", source_id="law")
    assert (again.id, again.reading_id != act.reading_id) == (act.id, True)
    assert span.slice(workbench.catalogue.reading(again, span.reading_id).text) == DUTY


def test_a_language_is_detected_and_can_be_corrected(workbench, add_text):
    document = add_text("Der Auftragnehmer muss jeden Vorfall unverzüglich schriftlich melden.", language=None)
    assert document.language == "de"
    corrected = workbench.upkeep.correct_language(document, "Dutch")
    assert (corrected.id, corrected.language, workbench.read(document.id).language) == (document.id, "nl", "nl")
    assert add_text("Ein anderer Text.", language="de").series_id != document.series_id


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"language": "xx"}, "language: "),
        ({"name": " "}, "name: "),
        ({"name": 7}, "name: "),
        ({"case": "\0"}, "case: "),
        ({"valid_from": "1/2/2025"}, "valid_from: "),
        ({"valid_from": "2025-02-01", "valid_to": "2025-01-01"}, "valid_to: "),
    ],
)
def test_a_wrong_call_names_its_field_and_adds_nothing(workbench, add_text, options, message):
    with pytest.raises(WorkbenchError, match=message):
        add_text("Text.", **options)
    assert workbench.documents() == []


def test_other_cases_and_tenants_documents_are_out_of_reach(workbench, add_text):
    document = add_text("Secret terms.", case="A")
    workbench.cases.start("B")
    for attempt in (
        lambda: workbench.read(document.id, case="B"),
        lambda: workbench.search("terms", document_ids=[document.id], case="B"),
        lambda: workbench.for_tenant("other").read(document.id),
    ):
        with pytest.raises(WorkbenchError, match="there is no document"):
            attempt()
    with pytest.raises(WorkbenchError, match="at least one id"):
        workbench.search("terms", document_ids=[], case="A")


def test_a_removed_document_leaves_only_its_hash(workbench, act, add_text):
    add_text(ACT.replace("fourteen", "ten"), name="ACT", source_id="law")
    report = workbench.validate(citing(DUTY), case="Audit")
    workbench.cases.keep_draft(workbench.cases.get("Audit"), "graph", f"I think: {DUTY}")
    workbench.remove(act.id)

    assert workbench.documents() == []
    for file in workbench.home.glob("*"):
        assert b"major incidents" not in file.read_bytes(), file
    with pytest.raises(WorkbenchError, match="“ACT” was removed"):
        workbench.read(act.id)
    kept = workbench.results.get(report.id)
    with pytest.raises(WorkbenchError, match="blanked"):
        workbench.results.body(kept, Report)
    assert [n.get("quote") or n["statement"] for n in workbench.results.request(kept).graph["nodes"]] == [
        "[removed]",
        "We must report.",
    ]
    history = workbench.cases.history(workbench.cases.shared)
    assert act.sha256 in [entry.details["sha256"] for entry in history if entry.event == "document_removed"]
    assert [entry.previous_hash for entry in history[1:]] == [entry_hash(entry) for entry in history[:-1]]
    assert add_text(ACT, name="ACT", source_id="law").id == act.id


def test_a_new_version_whose_language_cannot_be_told_replaces_the_old(workbench, add_text):
    first = add_text("id,fee\nA,100", "fees.csv")
    second = add_text("id,fee\nA,200", "fees.csv", language=None)
    assert (second.series_id, second.language) == (first.series_id, "en")
    assert node(workbench.validate(citing("A | 100", "fees", source="documents")), "C1").status == "quote_mismatch"


def test_a_namesake_that_seems_to_be_in_another_language_says_that_it_is_no_new_version(add_text):
    add_text("The supplier shall pay.", "terms.md")
    other = add_text("---\nlang: fr\n---\n\nLe fournisseur paie.", "terms.md", language=None)
    assert "kept beside that one" in other.receipt.warnings[0]


def test_a_day_or_a_path_of_the_wrong_type_is_named(workbench):
    with pytest.raises(WorkbenchError, match="as_of"):
        workbench.validate(citing(), as_of=2025)
    with pytest.raises(WorkbenchError, match="path"):
        workbench.add(None)


def test_a_restricted_document_cannot_be_read_or_compared(workbench, add_text):
    before, after = add_text(ACT), add_text(ACT + "More.", restricted=True)
    for call in (workbench.read, workbench.indexes.claims, partial(workbench.compare, before.id)):
        with pytest.raises(WorkbenchError, match="is restricted"):
            call(after.id)


def test_a_bad_llm_address_is_refused_before_it_is_stored(workbench):
    with pytest.raises(WorkbenchError, match="base_url"):
        workbench.llm.connect("localhost:11434", "small")
    assert workbench.llm.client() is None
