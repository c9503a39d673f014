import json
from io import BytesIO

import pypdfium2
import pytest
from lxml import html
from openpyxl import load_workbook

from tests.graphs import ACT, DUTY, citing, clause, conclusion, graph
from tests.review.reviewing import BANK, CASE, GRAPH, by_key, decide, keep_cross_check, side, unzipped, word_pages
from workbench import WorkbenchError
from workbench.review.pack.checking import check_pack

MARKUP = "=1+1 <b>x</b> <img src=x> <font size=99> &amp; $5 {{ 7 }}"


def read(pack):
    """The words of each of the four reports."""
    files = unzipped(pack.data)
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(files["report.pdf"])]
    book = load_workbook(BytesIO(files["report.xlsx"]))
    texts = {
        "html": html.fromstring(files["report.html"].decode()).body.text_content(),
        "pdf": " ".join(pages),
        "docx": " ".join(word_pages(files["report.docx"])),
        "xlsx": " ".join(str(value) for sheet in book for row in sheet.values for value in row if value),
    }
    return {kind: " ".join(text.split()) for kind, text in texts.items()}, pages, book


def test_each_report_has_the_quotes_decisions_gaps_and_history_and_says_draft_until_signed(workbench, reviews, act):
    decide(workbench, "K3", "reject", "A first look.")
    decide(workbench, "K3", "accept", "Counsel confirms it.")
    keep_cross_check(workbench, side(workbench, act, DUTY), side(workbench, act, BANK), [act])
    draft = reviews.export(CASE)
    texts, pages, _ = read(draft)
    assert (draft.signed, "DRAFT" in draft.file_name, all("DRAFT" in page for page in pages)) == (False, True, True)
    for kind, text in texts.items():
        for words in (
            *("DRAFT", CASE, "We have a month.", "Misquoted", "within thirty days", DUTY, "Small firms may"),
            *("Counsel confirms it.", "A first look.", "Reviewer A", "Whether each cited provision applies today"),
            *("a/judge", "Claim Workbench 0.", "Case started", "Possible contradiction"),
        ):
            assert words in text, (kind, words)
    assert f"Accepted, although the check did not confirm it 1 {by_key(workbench)['K3'].number}" in texts["pdf"]
    reviews.sign(CASE, "Reviewer B")
    texts, _, _ = read(reviews.export(CASE))
    assert [("DRAFT" in text, draft.fingerprint in text.replace(" ", "")) for text in texts.values()] == [
        (False, True)
    ] * 4


def test_users_text_stays_text_and_what_the_font_lacks_is_shown_and_explained(workbench, reviews):
    european = "Ο πάροχος. Zażółć gęślą. Доставчикът. Ħamrun, Țară."
    decide(workbench, "K1", note=MARKUP, reviewer="=Reviewer")
    decide(workbench, "K2", note=f"{european} 合 \u202eabc \x07")
    pack = reviews.export(CASE)
    texts, _, book = read(pack)
    assert [(MARKUP in text, european in text) for text in texts.values()] == [(True, True)] * 4
    assert {cell.data_type for sheet in book for row in sheet.rows for cell in row} <= {"s", "n", "d", "inlineStr"}
    assert "[U+5408] [U+202E]abc [U+0007]" in texts["pdf"]
    assert "font lacks 1 character" in texts["pdf"]
    assert "合 [U+202E]abc" in texts["html"]
    page = html.fromstring(unzipped(pack.data)["report.html"])
    assert page.xpath("//script | //img | //link | //*[@src] | //a[not(starts-with(@href, '#'))]") == []


def test_a_quote_that_leaves_words_out_is_shown_as_its_author_wrote_it(workbench, act):
    workbench.validate(citing("A firm shall … disclose the report"), case=CASE)
    for text in read(workbench.reviews.export(CASE))[0].values():
        assert "A firm shall not disclose the report" in text
        assert "quoted: “A firm shall … disclose the report”" in text


def test_a_note_longer_than_a_page_is_printed_whole(workbench, reviews):
    decide(workbench, "K1", note=f"{'Lengthy words here. ' * 450}{'x' * 400} The end.")
    texts, _, _ = read(reviews.export(CASE))
    assert (texts["pdf"].count("Lengthy"), texts["pdf"].count("The end.")) == (900, 2)  # The item, and the history.


def test_a_pack_holds_versioned_json_and_the_cited_sources_but_no_other(workbench, reviews, report, act, add_text):
    add_text("Nobody cites this.", "idle.md", case=CASE)
    add_text("Nor this.", "shared.md")
    files = unzipped(reviews.export(CASE).data)
    [source] = json.loads(files["case.json"])["sources"]
    assert files[source["file"]] == ACT.encode()
    assert files[source["readings"][0]["text"]].decode() == workbench.read(act.id).text
    records = {
        name: json.loads(data) for name, data in files.items() if name.endswith(".json") and "sources" not in name
    }
    assert {record["schema"] for record in records.values()} == {
        f"claim-workbench.{kind}.v1" for kind in ("manifest", "case", "items", "history", "result")
    }
    assert records[f"results/{report.id}.json"]["request"]["graph"] == GRAPH
    assert len(files) == 12


def test_a_withheld_source_is_left_out_and_listed_as_unchecked(workbench, add_act, tmp_path):
    shared = add_act(case=None)
    workbench.validate(citing(), case=CASE)
    workbench.reviews.sign(CASE, "Reviewer A")
    workbench.upkeep.restrict(shared)
    pack = workbench.reviews.export(CASE, tmp_path / "pack.zip")
    assert pack.withheld == ("ACT",)
    assert not any(b"Small firms" in data for data in unzipped(pack.data).values())
    assert not any("Small firms" in text for text in read(pack)[0].values())
    check = check_pack(tmp_path / "pack.zip")
    assert (check.intact, check.quotes) == (True, 0)
    assert "“ACT” is withheld" in check.unchecked[0]
    assert "is left out: a document it cites was withheld" in check.unchecked[1]


def test_words_that_a_graph_left_out_or_misquoted_go_when_their_source_is_withheld(workbench, act, tmp_path):
    cut, wrong = clause("C1", "A firm shall not disclose the report"), clause("C2", DUTY.replace("fourteen", "thirty"))
    report = workbench.validate(graph(cut, wrong, conclusion("K1", "C1"), conclusion("K2", "C2")), case=CASE)
    sources_own = ("authority agrees", "fourteen")
    assert all(words in report.model_dump_json() for words in sources_own)
    decide(workbench, "K1", note="See there.", evidence=side(workbench, act, DUTY).span)
    workbench.upkeep.restrict(act)
    details = [workbench.reviews.detail(CASE, item.id).model_dump_json() for item in by_key(workbench).values()]
    workbench.reviews.recheck(report.id)
    pack = workbench.reviews.export(CASE, tmp_path / "pack.zip")
    texts = [*details, *read(pack)[0].values(), *(d.decode(errors="ignore") for d in unzipped(pack.data).values())]
    assert [words for words in sources_own for text in texts if words in text] == []
    check = check_pack(tmp_path / "pack.zip")
    assert (check.problems, "1 quote from it could not be compared" in check.unchecked[0]) == ((), True)


def test_words_that_a_check_copied_from_a_source_go_when_it_is_withheld(workbench, act, add_text, tmp_path):
    opinion = add_text("Counsel doubts the Zanzibar clause.", "opinion.md", case=CASE)
    sides = side(workbench, act, DUTY), side(workbench, opinion, "Zanzibar clause")
    keep_cross_check(workbench, *sides, [act, opinion], "One doubts the Zanzibar clause.")
    workbench.upkeep.restrict(opinion)
    [item] = workbench.reviews.items(CASE).items
    assert "Zanzibar" not in workbench.reviews.detail(CASE, item.id).model_dump_json()
    pack = workbench.reviews.export(CASE, tmp_path / "pack.zip")
    assert not any(b"Zanzibar" in data for data in unzipped(pack.data).values())
    assert not any("Zanzibar" in text for text in read(pack)[0].values())
    check = check_pack(tmp_path / "pack.zip")
    assert (check.problems, check.unchecked[1]) == ((), "The result “X” is left out: a document it cites was withheld.")


def test_a_signed_pack_shows_what_was_signed_and_says_that_the_law_has_moved_on(workbench, add_act, tmp_path):
    add_act(case=None)
    workbench.validate(citing(), case=CASE)
    workbench.reviews.sign(CASE, "Reviewer A")
    add_act(ACT.replace("fourteen", "seven"), case=None)
    text = read(workbench.reviews.export(CASE, tmp_path / "pack.zip"))[0]["html"]
    assert ("Since it was signed: “ACT” has a new version" in text, "seven" in text) == (True, False)
    assert check_pack(tmp_path / "pack.zip").intact


def test_a_recheck_and_a_removed_document_are_told_and_the_pack_still_checks(
    workbench, reviews, report, add_act, tmp_path
):
    amended = add_act(ACT.replace("fourteen", "seven"))
    decide(workbench, "F1", "confirm", f"See: {BANK}", evidence=side(workbench, amended, BANK).span)
    reviews.recheck(report.id)
    page = html.fromstring(unzipped(reviews.export(CASE, tmp_path / "a.zip").data)["report.html"])
    assert (set(page.xpath("//del/text()")), set(page.xpath("//ins/text()"))) == ({"fourteen"}, {"seven"})
    workbench.remove(amended.id)
    pack = reviews.export(CASE, tmp_path / "b.zip")
    assert not any(b"competent authority" in data for data in unzipped(pack.data).values())
    before, after = check_pack(tmp_path / "a.zip"), check_pack(tmp_path / "b.zip")
    assert (before.problems, before.unchecked, after.problems, len(after.unchecked)) == ((), (), (), 2)


def test_an_empty_case_and_a_viewer_get_a_pack_too(workbench, tmp_path):
    workbench.cases.start("Ωμέγα / ..")
    pack = workbench.for_tenant("default", writable=False).reviews.export("Ωμέγα / ..", tmp_path / "pack.zip")
    assert (pack.file_name.startswith("case-"), check_pack(tmp_path / "pack.zip").intact) == (True, True)
    assert "Nothing has been checked yet." in read(pack)[0]["pdf"]


@pytest.mark.parametrize(("out", "message"), [("old.zip", "exists already"), ("absent/a.zip", "cannot be written")])
def test_an_export_that_cannot_be_written_overwrites_and_records_nothing(reviews, tmp_path, out, message):
    (tmp_path / "old.zip").write_text("An earlier pack.")
    with pytest.raises(WorkbenchError, match=message):
        reviews.export(CASE, tmp_path / out)
    assert (tmp_path / "old.zip").read_text() == "An earlier pack."
    assert reviews.history(CASE).events[-1].event == "result_kept"
