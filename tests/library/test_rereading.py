import pytest

from tests.graphs import citing, node
from workbench import Workbench
from workbench.documents import Content
from workbench.review.pack.checking import check_pack
from workbench.settings import load_settings

TERMS = "1. Backups are not encrypted at rest.\n\n2. Logs are kept for a year."
MISREAD = "Backups are encrypted at rest."


@pytest.fixture
def add_misread(tmp_path, monkeypatch):
    """Adds the terms as a reader did that lost a word."""

    def add(workbench, **options):
        (tmp_path / "terms.txt").write_text(TERMS)
        with monkeypatch.context() as earlier:
            earlier.setattr("workbench.library.intake.read_file", lambda *_, **__: Content(text=MISREAD, language="en"))
            for module in ("intake", "rereading"):
                earlier.setattr(f"workbench.library.{module}.READER_VERSION", 1)
            document = workbench.add(tmp_path / "terms.txt", **options)
            workbench.cases.start("audit")
            report = workbench.validate(citing(MISREAD, "terms", source="documents"), case="audit")
        return document, node(report, "C1").span

    return add


def test_a_check_reads_the_file_again_and_old_spans_keep_their_reading(add_misread):
    with Workbench() as workbench:
        document, span = add_misread(workbench)
        assert node(workbench.validate(citing(MISREAD, "terms", source="documents")), "C1").status == "quote_mismatch"
        assert workbench.read(document.id).text == TERMS
        assert workbench.lookups.document(document.id).receipt.provisions == 2
        assert span.slice(workbench.lookups.reading_at(span).text) == MISREAD


@pytest.mark.parametrize(("case", "text"), [("audit", MISREAD), (None, TERMS)])
def test_a_signed_case_keeps_its_own_readings_and_its_pack(add_misread, tmp_path, case, text):
    with Workbench() as workbench:
        document, _ = add_misread(workbench, case=case)
        workbench.reviews.sign("audit", "Reviewer A", "Signed with items open.")
        assert workbench.read(document.id).text == text
        workbench.reviews.export("audit", tmp_path / "pack.zip")
    assert check_pack(tmp_path / "pack.zip").intact


def test_a_file_that_is_now_refused_keeps_its_text_and_says_so(add_misread, monkeypatch):
    with Workbench() as workbench:
        document, _ = add_misread(workbench)
    monkeypatch.setenv("WORKBENCH_READING_MAX_BYTES", "10")
    with Workbench(settings=load_settings()) as workbench:
        reading = workbench.read(document.id)
    assert (reading.text, "could not be read again" in reading.warnings[0]) == (MISREAD, True)
