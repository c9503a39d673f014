import copy
import zipfile
from datetime import timedelta

import pytest
from lxml import etree
from typer.testing import CliRunner

from tests.graphs import ACT, citing, node
from workbench import WorkbenchError
from workbench.cli import app
from workbench.library.versions import today

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
SOON, LATELY = (str(today() + timedelta(days=days)) for days in (30, -30))
CATERING = "The caterer serves hot lunches in our canteen from noon, Monday to Friday."


def differences(comparison):
    return [(change.key, change.difference) for change in comparison.changes]


def marked(change):
    return [run.text.strip() for run in change.words if run.change != "same"]


def test_versions_are_compared_provision_by_provision(workbench, add_text):
    old = "## 1. Pay\n\n1.1 Pay in 30 days.\n\n1.2 It’s net.\n\n1.3 No interest."
    new = "## 1. Pay\n\n1.1 Pay in 45 days.\n\n1.2 It's  net.\n\n## 2. End\n\nIt ends."
    comparison = workbench.compare(add_text(old).id, add_text(new).id)
    assert differences(comparison) == [("cl_1.1", "changed"), ("cl_2", "added"), ("cl_1.3", "removed")]
    assert marked(comparison.changes[0]) == ["30", "45"]


@pytest.mark.parametrize("label", ["{}. ", "## Article {}\n\n"])
def test_provisions_are_paired_by_their_words_before_their_numbers(workbench, add_text, label):
    def numbered(*clauses):
        return "\n\n".join(label.format(number) + words for number, words in enumerate(clauses, 1))

    pay, tell, end = "The fee is due monthly.", "We report any breach within 72 hours.", "Either party may end this."
    before = add_text(numbered(pay, tell, end))
    after = add_text(numbered(pay, "Records are kept abroad.", tell.replace("72", "96"), end))
    comparison = workbench.compare(before.id, after.id)
    added, changed = comparison.changes
    assert (added.difference, changed.label[-1], changed.earlier_label[-1]) == ("added", "3", "2")
    assert marked(changed) == ["72", "96"]
    assert [(each.earlier_label[-1], each.label[-1]) for each in comparison.renumbered] == [("3", "4")]
    assert comparison.unchanged == 1


def test_a_clause_inserted_in_a_real_agreement_renumbers_the_rest(workbench, public_data, tmp_path):
    original, edited = public_data / "files" / "commonpaper-dpa.docx", tmp_path / "commonpaper-dpa.docx"
    with zipfile.ZipFile(original) as source, zipfile.ZipFile(edited, "w") as target:
        body = etree.fromstring(source.read("word/document.xml").replace(b"72 hours", b"96 hours"))
        heading = next(p for p in body.iter(f"{W}p") if "".join(p.itertext()).strip() == "Processing")
        heading.addprevious(inserted := copy.deepcopy(heading))
        for at, text in enumerate(inserted.iter(f"{W}t")):
            text.text = "" if at else "Insurance. Provider will keep cyber insurance."
        for name in source.namelist():
            target.writestr(name, etree.tostring(body) if name == "word/document.xml" else source.read(name))
    comparison = workbench.compare(*(workbench.add(file, extract_claims=False).id for file in (original, edited)))
    assert [change.difference for change in comparison.changes] == ["added", "changed"]
    assert marked(comparison.changes[1]) == ["72", "96"]
    assert len(comparison.renumbered) > 30


@pytest.mark.parametrize(
    ("uploads", "as_of", "wins"),
    [
        ([("2023-01-01", None), (None, None)], None, 1),
        ([("2023-01-01", "2023-12-31"), (None, None)], None, 1),
        ([("2023-01-01", "2023-12-31"), (None, None)], "2023-06-01", 0),
        ([("2023-01-01", None), (None, None), (LATELY, None)], None, 2),
        ([(None, None), ("2023-01-01", None)], None, 1),
        ([(None, None), ("2023-01-01", "2023-12-31")], None, 0),
        ([(None, None), ("2023-01-01", "2023-12-31")], "2023-06-01", 1),
        ([(None, None), (SOON, None)], None, 0),
        ([(SOON, None), (None, None)], None, 1),
        ([(SOON, None), (None, None)], SOON, 0),
        ([("2024-01-01", None), ("2023-01-01", None)], None, 0),
        ([("2024-01-01", None), (None, "2023-12-31")], None, 0),
    ],
)
def test_a_new_version_is_the_current_one_unless_its_dates_say_otherwise(workbench, add_text, uploads, as_of, wins):
    added = [add_text(f"Text {n}.", valid_from=first, valid_to=last) for n, (first, last) in enumerate(uploads)]
    assert workbench.provision("note", as_of=as_of).spans[0].document_id == added[wins].id


def test_the_options_of_an_upload_never_change_a_file_that_was_there(workbench, add_text):
    first = add_text(ACT)
    again = add_text(ACT, valid_from="2025-01-01", jurisdiction="de")
    dates, jurisdiction = again.receipt.warnings
    assert "keeps its dates" in dates and "jurisdiction stays unset" in jurisdiction
    with pytest.raises(WorkbenchError, match="Restrict it on the Documents page"):
        add_text(ACT, restricted=True)
    assert workbench.documents() == [first]


def test_a_file_that_shares_almost_no_text_with_its_namesake_is_refused_with_both_remedies(workbench, add_text):
    first = add_text(ACT)
    with pytest.raises(WorkbenchError, match=r"shares almost no text with “note”.*--separate.*--new-version"):
        add_text(CATERING)
    assert workbench.documents() == [first]
    assert add_text(CATERING, separate=True).name == "note (2)"
    assert add_text(CATERING, new_version=True).series_id == first.series_id


def test_the_command_refuses_a_stranger_and_shows_an_uploads_options_on_its_receipt(workbench, add_text, tmp_path):
    add_text(ACT)
    (tmp_path / "note.md").write_text(CATERING)
    command = ["add", str(tmp_path / "note.md"), "--language", "en", "--valid-from", "2025-01-17"]
    assert CliRunner().invoke(app, command).exit_code == 2
    assert "applies from 17 January 2025" in CliRunner().invoke(app, [*command, "--new-version"]).output


def test_a_renamed_document_is_found_under_both_names_and_takes_no_others(workbench, act, add_text):
    add_text("Other words.", name="Taken", source_id="law")
    with pytest.raises(WorkbenchError, match="already a “taken”"):
        workbench.upkeep.rename(act, "taken")
    workbench.upkeep.rename(act, "Incidents")
    assert workbench.read(act.id).name == "Incidents"
    for reference in ("Incidents:art_1", "ACT:art_1"):
        assert node(workbench.validate(citing(reference=reference)), "C1").citation.name == "Incidents"
    assert "Document “ACT” renamed “Incidents”" in [event.words for event in workbench.reviews.history(None).events]


def test_the_receipt_says_when_checks_will_not_use_the_file(add_text):
    add_text(ACT)
    assert add_text(ACT.replace("fourteen", "ten")).receipt.warnings == ()
    [warning] = add_text(ACT).receipt.warnings
    assert warning.startswith("This is not the current version of “note”")
