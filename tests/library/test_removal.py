import json
import zipfile
from io import BytesIO

import pypdfium2
import pytest
from sqlalchemy import select

from tests.graphs import DUTY, citing, clause, conclusion, graph, node
from tests.review.reviewing import CASE, by_key, decide, unzipped
from workbench import WorkbenchError
from workbench.library.held_uploads import HeldUploads, Question
from workbench.library.intake import Filing
from workbench.requests import Rule
from workbench.results.graph import Report
from workbench.review.pack.checking import check_pack
from workbench.store import tables

SECRET = "The Zanzibar office shall pay the broker a fee of nine percent on every policy sold."
JAPANESE = "受託者は毎月末日までに報告書を提出しなければならない。"


@pytest.fixture
def letter(add_text, act):
    return add_text(f"{SECRET}\n\n{JAPANESE}", "letter.md", source_id="law")


def stored(workbench):
    with workbench.database.read() as connection:
        rows = [tuple(row) for table in tables.metadata.sorted_tables for row in connection.execute(select(table))]
    return str(rows)


def packed(workbench, path):
    data = BytesIO(workbench.reviews.export(CASE, path).data)
    with zipfile.ZipFile(data) as pack, zipfile.ZipFile(BytesIO(pack.read("report.xlsx"))) as book:
        files = [*map(pack.read, pack.namelist()), *map(book.read, book.namelist())]
    return b"".join(files).decode(errors="ignore")


@pytest.mark.parametrize(
    ("quote", "reference", "gone"),
    [
        (SECRET, "ACT:art_1", "Zanzibar"),
        (SECRET.replace("shall", "may"), "no-such-file", "Zanzibar"),
        ("Zanzibar office", "letter:cl_9", "Zanzibar"),
        (JAPANESE[4:], "ACT", "報告書"),
    ],
)
def test_its_words_go_from_a_failed_citation_that_was_since_corrected(
    workbench, letter, tmp_path, quote, reference, gone
):
    wrong = workbench.validate(citing(quote, reference), case=CASE)
    workbench.validate(citing(), case=CASE, revises=wrong.id)
    decide(workbench, "K1")
    workbench.cases.keep_draft(workbench.cases.get(CASE), "graph", json.dumps(citing(quote, reference)))
    assert gone in stored(workbench)
    workbench.remove(letter.id)
    assert gone not in stored(workbench) + packed(workbench, tmp_path / "pack.zip")
    assert check_pack(tmp_path / "pack.zip").problems == ()
    assert by_key(workbench)["K1"].state == "Accepted"


def test_quotations_go_and_the_reviewers_own_words_stay_and_are_pointed_out(workbench, letter):
    own = "I doubt that they pay the broker a fee at all."
    workbench.validate(citing(), case=CASE)
    for note in (own, "See “The Zanzibar office shall pay the broker”, page 2.", f"Compare 「{JAPANESE}」"):
        decide(workbench, "K1", note=note)
    case = workbench.cases.get(CASE)
    workbench.cases.keep_draft(case, "checklist.requirements", SECRET)
    before = stored(workbench)
    going = workbench.upkeep.preview_removal(letter)
    assert stored(workbench) == before
    workbench.remove(letter.id)
    notes = [event.note for event in workbench.reviews.history(CASE).events if event.note]
    assert sorted(notes) == sorted([own, "See “[removed]”, page 2.", "Compare 「[removed]」"])
    assert workbench.cases.draft(case, "checklist.requirements") == SECRET
    assert {each.words for each in going.quotations} == set(notes) - {own}
    assert ([each.words for each in going.repeats], going.checks) == ([own, SECRET], ())


def test_a_typed_requirement_outlives_the_document_that_has_its_words(no_models, workbench, letter):
    result = workbench.results.get(workbench.checklist([SECRET], [letter.id]).id)
    workbench.remove(letter.id)
    assert workbench.results.request(result).requirements == [SECRET]


def test_words_that_a_case_has_from_another_document_stay_there(workbench, letter, add_text):
    add_text(SECRET, "letter.md", source_id="own", case=CASE)
    report = workbench.validate(citing(SECRET, "letter", source="own"), case=CASE)
    decide(workbench, "K1", note=f"It says: {SECRET}")
    workbench.remove(letter.id)
    assert not workbench.results.get(report.id).blanked
    assert by_key(workbench)["K1"].decision.note == f"It says: {SECRET}"


def test_a_signed_case_that_quotes_it_under_another_name_keeps_it(workbench, letter):
    workbench.validate(citing(SECRET), case=CASE)
    decide(workbench, "K1", "reject")
    workbench.reviews.sign(CASE, "Reviewer A")
    assert workbench.upkeep.preview_removal(letter).signed == (CASE,)
    with pytest.raises(WorkbenchError, match="signed case"):
        workbench.remove(letter.id)
    assert workbench.read(letter.id).text.startswith(SECRET)


@pytest.mark.models
def test_an_accepted_answer_that_only_looked_at_it_stays(workbench, add_text, tmp_path):
    add_text("Risk,Status\nOutage,Open\nFraud,Open\nFlood,Closed\n", "risks.csv", case=CASE)
    looked_at = add_text("Zanzibar keeps a list of how many risks are open in each office.", "letter.md", case=CASE)
    answer = workbench.ask("How many risks are open?", case=CASE)
    assert looked_at.id in answer.version_ids and looked_at.id not in {each.document_id for each in answer.citations}
    decide(workbench, "answer", note="Counted.")
    workbench.remove(looked_at.id)
    assert workbench.results.body(workbench.results.get(answer.id), type(answer)).answer == answer.answer
    assert (by_key(workbench)["answer"].state, workbench.reviews.history(CASE).breaks) == ("Accepted", ())
    assert "Zanzibar" not in stored(workbench) + packed(workbench, tmp_path / "pack.zip")
    assert check_pack(tmp_path / "pack.zip").problems == ()


@pytest.mark.parametrize(("quote", "reference"), [(SECRET, "letter"), (SECRET, "ACT"), ("Zanzibar office", "letter")])
@pytest.mark.parametrize("restricted_first", [True, False])
def test_restricted_words_reach_no_pack(workbench, letter, tmp_path, quote, reference, restricted_first):
    if restricted_first:
        workbench.upkeep.restrict(letter)
    first = workbench.validate(citing(quote.replace("nine", "ten"), reference), case=CASE)
    workbench.validate(citing(quote, reference, "It is due."), case=CASE, revises=first.id)
    decide(workbench, "K1", "reject", note=f"Mind that {SECRET}")
    workbench.upkeep.restrict(letter)
    everything = packed(workbench, tmp_path / "pack.zip")
    assert "Zanzibar" not in everything and "Mind that [withheld]" in everything
    [page] = pypdfium2.PdfDocument(workbench.reviews.extract(CASE, by_key(workbench)["K1"].id))
    assert "Zanzibar" not in page.get_textpage().get_text_range()
    checked = check_pack(tmp_path / "pack.zip")
    assert checked.problems == () and any("lacks withheld words" in line for line in checked.unchecked)
    assert "Zanzibar" in stored(workbench)


@pytest.mark.models
def test_a_saved_checklist_loses_what_came_from_it_and_keeps_the_reviewers_rules(workbench, letter, act, tmp_path):
    own, saved = Rule(text="The broker shall pay a fee.", examples=["We pay."]), workbench.checklists
    saved.save("Taken", [Rule(text=SECRET), Rule(text="The office shall pay Zanzibar")], source=letter.id)
    saved.save("Taken", [*saved.find("Taken").rules, own], after=1)
    saved.save("Typed", [Rule(text="Fees are fair.", examples=[SECRET, "We pay."])])
    run = workbench.checklist("Typed", [act.id], case=workbench.cases.start(CASE).name)
    going = [each.words for each in workbench.upkeep.preview_removal(letter).rules]
    assert sorted(going) == sorted([SECRET, SECRET, "The office shall pay Zanzibar"])
    workbench.remove(letter.id)
    assert [each.rules for each in saved.versions("Taken")] == [(own,)]
    assert saved.find("Typed").rules == (Rule(text="Fees are fair.", examples=["We pay."]),)
    assert not workbench.results.get(run.id).blanked
    assert "Zanzibar" not in stored(workbench) + packed(workbench, tmp_path / "pack.zip")
    assert check_pack(tmp_path / "pack.zip").problems == ()


def test_a_short_quote_under_its_former_name_is_withheld_and_goes(workbench, letter, tmp_path):
    workbench.upkeep.rename(letter, "Side letter")
    workbench.validate(citing("Zanzibar office", "letter:cl_9"), case=CASE)
    workbench.upkeep.restrict(letter)
    assert "Zanzibar" not in packed(workbench, tmp_path / "pack.zip")
    workbench.remove(letter.id)
    assert "Zanzibar" not in stored(workbench)


@pytest.mark.models
def test_restricted_words_reach_no_spreadsheet_of_a_checklist(workbench, letter, act):
    rule = Rule(text=f"Unlike “{SECRET}”, fees must be fair.")
    run = workbench.checklist([rule], [act.id], case=workbench.cases.start(CASE).name)
    workbench.upkeep.restrict(letter)
    book = b"".join(unzipped(workbench.reviews.checklist_workbook([run.id])).values()).decode()
    assert "Zanzibar" not in book and "fees must be fair" in book


@pytest.mark.parametrize("place", [None, "Other"])
@pytest.mark.parametrize("signed", [False, True])
def test_a_misquote_of_another_cases_own_document_of_that_name_stays(workbench, add_text, place, signed):
    theirs = add_text(SECRET, "contract.md", source_id="law", case=place)
    add_text(SECRET.replace("nine", "ten"), "contract.md", source_id="law", case=CASE)
    report = workbench.validate(citing(SECRET, "contract"), case=CASE)
    decide(workbench, "K1", "reject")
    if signed:
        workbench.reviews.sign(CASE, "Reviewer A")
    going = workbench.upkeep.preview_removal(theirs)
    assert (going.checks, going.quotations, going.signed) == ((), (), ())
    assert [each.words for each in going.repeats] == [SECRET]
    workbench.remove(theirs.id)
    assert workbench.results.body(workbench.results.get(report.id), Report).nodes == report.nodes


@pytest.mark.parametrize("has_namesake", [False, True])
@pytest.mark.parametrize("quote", [SECRET, SECRET.replace("shall", "may")])
def test_a_case_that_could_not_cite_it_loses_the_quote_and_keeps_its_report(
    workbench, act, add_text, tmp_path, has_namesake, quote
):
    theirs = add_text(SECRET, "contract.md", source_id="law", case="Other")
    if has_namesake:
        namesake = "The Lisbon office shall pay the broker nothing on a policy sold."
        add_text(namesake, "contract.md", source_id="law", case=CASE)
    nodes = clause("C1"), clause("C2", quote, "contract"), conclusion("K1", "C1"), conclusion("K2", "C2")
    report = workbench.validate(graph(*nodes), case=CASE)
    decide(workbench, "K1")
    decide(workbench, "K2", "reject")
    going = workbench.upkeep.preview_removal(theirs)
    assert (going.checks, [(each.case, each.what) for each in going.quotations]) == ((), [(CASE, "A check")])
    workbench.remove(theirs.id)
    kept = workbench.results.body(workbench.results.get(report.id), Report)
    assert (node(kept, "C1"), node(kept, "C2").text) == (node(report, "C1"), "[removed]")
    assert [by_key(workbench)[key].state for key in ("K1", "K2")] == ["Accepted", "Rejected"]
    assert "Zanzibar" not in stored(workbench) + packed(workbench, tmp_path / "pack.zip")
    assert check_pack(tmp_path / "pack.zip").problems == ()


@pytest.mark.models
@pytest.mark.parametrize("said", [f"They write: “{SECRET}”", SECRET, f"They write “{SECRET} It is final.” to us."])
def test_a_memo_that_does_not_rest_on_it_loses_the_quote_and_keeps_its_findings(
    workbench, act, add_text, tmp_path, said
):
    theirs = add_text(SECRET, "contract.md", source_id="law", case="Other")
    workbench.cases.start(CASE)
    memo = workbench.verify(f"{said}\n\n{DUTY}", case=CASE)
    decide(workbench, memo.claims[-1].id, note="Read.")
    going = workbench.upkeep.preview_removal(theirs)
    assert (going.checks, [(each.case, each.what) for each in going.quotations]) == ((), [(CASE, "A check")])
    workbench.remove(theirs.id)
    kept = workbench.results.body(workbench.results.get(memo.id), type(memo))
    first, last = kept.claims[0], kept.claims[-1]
    assert "[removed]" in first.text and first.span.slice(kept.text) == first.text
    assert (last.span.slice(kept.text), last.label, last.evidence) == (DUTY, "supported", memo.claims[-1].evidence)
    assert by_key(workbench)[last.id].state == "Accepted"
    everything = stored(workbench) + packed(workbench, tmp_path / "pack.zip")
    assert "Zanzibar" not in everything and "nine percent" not in everything
    assert check_pack(tmp_path / "pack.zip").problems == ()


@pytest.mark.models
def test_a_checklist_and_an_answer_that_only_quote_it_keep_their_findings(workbench, act, add_text, tmp_path):
    theirs = add_text(SECRET, "contract.md", source_id="law", case="Other")
    workbench.cases.start(CASE)
    grid = workbench.checklist([f"Unlike “{SECRET}”, fees must be fair.", DUTY], [act.id], case=CASE)
    answer = workbench.ask(f"Who must report incidents, given “{SECRET}”?", case=CASE)
    assert workbench.upkeep.preview_removal(theirs).checks == ()
    workbench.remove(theirs.id)
    kept_grid, kept_answer = (workbench.results.body(workbench.results.get(r.id), type(r)) for r in (grid, answer))
    assert (kept_grid.rows[1], kept_answer.citations) == (grid.rows[1], answer.citations)
    assert "zanzibar" not in (stored(workbench) + packed(workbench, tmp_path / "pack.zip")).lower()
    assert check_pack(tmp_path / "pack.zip").problems == ()


def test_a_copy_that_waits_for_an_answer_goes_with_it_and_another_file_stays(workbench, letter):
    held, case = HeldUploads(workbench.cases), workbench.cases.start(CASE)
    for name, data in (("copy.md", workbench.catalogue.file(letter)), ("other.md", b"Other terms.")):
        held.hold(case, Question(file_name=name, filing=Filing(), place=CASE, claims=None, taken="terms"), data)
    workbench.remove(letter.id)
    assert [held.upload(key).file_name for key in held.all(case)] == ["other.md"]
