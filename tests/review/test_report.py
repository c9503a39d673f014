"""What a manager reads: the first page, the detail, the letter and an extract."""

import json
import zipfile
from io import BytesIO
from pathlib import Path

import pypdfium2
import pytest
from openpyxl import load_workbook

from tests.graphs import DUTY
from tests.review.reviewing import (
    BANK,
    CASE,
    ask_each_supplier,
    by_key,
    decide,
    keep_checklist,
    side,
    unzipped,
    word_pages,
)
from tests.review.test_pack import read
from tests.ui.compared import Compared
from workbench import Workbench
from workbench.errors import ConflictError, WorkbenchError
from workbench.library.results import REQUESTS
from workbench.results.checklist import Checklist, ChecklistCell, ChecklistRow, Requirement, Supplier
from workbench.results.crosscheck import CheckedDocument
from workbench.results.stored import ResultKind

pytestmark = pytest.mark.usefixtures("no_models")


def first_pages(pack):
    return " ".join(read(pack)[1][0].split()), word_pages(unzipped(pack.data)["report.docx"])[0]


def test_page_one_has_the_subject_conclusion_gaps_actions_and_signers(workbench, reviews, act):
    reviews.describe(CASE, "Incident reporting", "Compliance")
    reviews.write_finding(
        CASE, "No deadline binds the supplier.", "high", [side(workbench, act, DUTY).span], "Reviewer A"
    )
    decide(workbench, "K3", "reject")
    decide(workbench, "K2")
    decide(workbench, "F1", "ask_for_more", "Send the incident log.", owner="Procurement", due="2031-03-07")
    reviews.conclude(CASE, "approved with conditions", "Reviewer A", "Add a deadline first.", "2032-01-15")
    reviews.submit(CASE, "Reviewer A")
    reviews.sign(CASE, "Reviewer B")
    for page in first_pages(reviews.export(CASE)):
        for words in (
            *("Incident reporting", "15 January 2032", "Conclusion: approved with conditions. Add a deadline first."),
            *(
                "Signed by Reviewer B",
                "who approved the reviewer’s conclusion",
                "It was claimed: We have a month.",
                "Concluded by Reviewer A",
            ),
            "Send the incident log. Procurement 7 March 2031",
        ):
            assert words in page
        assert page.index("No deadline binds") < page.index("We have a month.")
        assert "We answer to the central bank" not in page


def test_page_one_stays_one_page_however_much_is_written(workbench, reviews, act):
    long = "A long account of the matter. " * 60
    for number in range(8):
        span = side(workbench, act, DUTY).span
        item = reviews.write_finding(CASE, f"{number} {long}", "medium", [span], "Reviewer A")
        reviews.decide(CASE, item.id, "ask_for_more", "Reviewer A", long, seen=item.seen)
    reviews.conclude(CASE, "rejected", "Reviewer A", f"{long}The last reason.")
    first, second, *_ = (" ".join(page.split()) for page in read(reviews.export(CASE))[1])
    assert (first.count("And 4 more"), "The last reason." in first, "The last reason." in second) == (2, False, True)


def test_a_full_first_page_keeps_its_margin_and_names_an_owner_without_her_address(workbench, reviews, act):
    long, span = "A long account of the matter. " * 60, side(workbench, act, DUTY).span
    reviews.describe(CASE, "Hosting", "Compliance")
    for number in range(5):
        item = reviews.write_finding(CASE, f"{number} {long}", "medium", [span], "Reviewer A")
        reviews.decide(CASE, item.id, "ask_for_more", "Reviewer B (b@example.org)", long, seen=item.seen)
    reviews.conclude(CASE, "rejected", "Reviewer A", long)
    reviews.sign(CASE, "Reviewer A", long)
    pack = reviews.export(CASE)
    assert all("Reviewer B" in page and "b@example.org" not in page for page in first_pages(pack))
    page = pypdfium2.PdfDocument(unzipped(pack.data)["report.pdf"])[0].get_textpage()
    heading, cell = (page.get_charbox(page.search(words).get_next()[0])[0] for words in ("Top gaps", "Subject"))
    assert 0 < cell - heading < 8


def test_what_page_one_only_counts_is_listed_after_it(workbench, reviews, act):
    for number in range(1, 7):
        item = reviews.write_finding(CASE, f"Gap {number}.", "high", [side(workbench, act, DUTY).span], "Reviewer A")
        due = f"2031-03-0{number}"
        reviews.decide(CASE, item.id, "ask_for_more", "Reviewer A", f"Send {number}.", seen=item.seen, due=due)
    first, rest = word_pages(unzipped(reviews.export(CASE).data)["report.docx"])
    assert "ACT, Article 1(1) [D1]. Gap 1." in first
    overflow = rest.partition("Summary")[0]
    for words in ("Gap 6. Rated high", "Send 5. Reviewer A 5 March 2031", "Send 6. Reviewer A 6 March 2031"):
        assert (words in first, words in overflow) == (False, True)
    assert "Gap 5." not in overflow


@pytest.mark.sqlite
def test_page_one_says_what_a_decision_of_the_first_release_means(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "release" / "0.1.0-full" / "home.zip") as archive:
        archive.extractall(tmp_path / "old")
    with Workbench(tmp_path / "old") as old:
        first, rest = word_pages(unzipped(old.reviews.export("supplier").data)["report.docx"])
    assert ("Not met 12.1" in first, "Conflict confirmed 11.3" in first, "Accepted" in first) == (True, True, False)
    assert "Possible contradiction Accepted" in rest
    assert "Nothing found; more asked for 12.5" in rest.partition("Summary")[0]


def test_an_open_request_is_on_the_banner_of_a_signed_case(workbench, reviews):
    for key, item in by_key(workbench).items():
        decide(workbench, key, "ask_for_more" if key == "K1" else item.choices[1].action)
    reviews.sign(CASE, "Reviewer A")
    for page in first_pages(reviews.export(CASE)):
        assert ("1 with an open request for more" in page, "Every item had a decision" in page) == (True, False)


def test_a_check_that_could_not_run_is_on_the_banner(workbench, reviews, act, add_text):
    assert workbench.cross_check([act.id, add_text(DUTY, case=CASE).id], case=CASE).why_not_run
    for key, item in by_key(workbench).items():
        decide(workbench, key, item.choices[1].action)
    reviews.sign(CASE, "Reviewer A")
    for page in first_pages(reviews.export(CASE)):
        assert "1 check gave no result" in page


def test_the_report_numbers_items_as_the_screen_does(workbench, reviews):
    Compared(workbench, CASE).cross_check()
    packed = json.loads(unzipped(reviews.export(CASE).data)["items.json"])["items"]
    assert {item["id"]: item["number"] for item in packed} == {i.id: i.number for i in by_key(workbench).values()}
    assert [by_key(workbench)[key].number for key in ("late", "rare")] == ["2.1", "2.2"]


def test_a_decision_says_what_it_means(workbench):
    compared = Compared(workbench, CASE)
    compared.cross_check(), compared.checklist(decided_by_row=True)
    made = [decide(workbench, key, note="Read.").words for key in ("late", "paid", "payment")]
    assert (*made, decide(workbench, "typed", "reject").words) == (
        "Conflict confirmed",
        "Confirmed as met",
        "Met",
        "Not met",
    )
    gaps = {key for key, item in by_key(workbench).items() if item.decision and item.is_gap(item.decision.action)}
    assert gaps == {"late", "typed"}


def test_requirements_read_apart_an_answer_has_its_question_and_no_nearest_text_is_printed(workbench, act, add_text):
    lead_in = "The contract shall, in writing and in a form that both parties can keep, include at least " * 3
    cell = ChecklistCell(
        document_id=act.id, outcome="nothing found", explanation="No.", nearest=side(workbench, act, BANK)
    )
    rows = [
        ChecklistRow(id=label, requirement=Requirement(text=lead_in + point, label=label, point=point), cells=[cell])
        for label, point in (("30(2)(a)", "the locations"), ("30(2)(b)", "an exit plan"))
    ]
    checked = [CheckedDocument(document_id=act.id, label="ACT", statements=1, examined=1)]
    request = REQUESTS[ResultKind.CHECKLIST](requirements=["x"], document_ids=[act.id])
    body = Checklist(
        status="completed", documents=checked, suppliers=[Supplier(name="ACT", document_ids=[act.id])], rows=rows
    )
    workbench.results.keep(workbench.cases.get(CASE), ResultKind.CHECKLIST, body, title="Terms", request=request)
    register = add_text("supplier,annual fee\nAlpha,1200\nBeta,3400\n", "fees.csv", case=CASE)
    answer = workbench.ask("What is the total annual fee?", [register.id], case=CASE)
    texts = read(workbench.reviews.export(CASE))[0]
    for kind in ("html", "pdf", "docx"):
        assert "ACT, requirement 30(2)(a). the locations" in texts[kind]
        assert "ACT, requirement 30(2)(b). an exit plan" in texts[kind]
        assert f"What is the total annual fee? {answer.answer[:12]}" in texts[kind]
        assert (BANK in texts[kind], "Nearest text" in texts[kind]) == (False, False)


def test_requirements_under_one_heading_are_told_apart_by_their_numbers(workbench, reviews, act):
    result = keep_checklist(workbench, [act], ["Security", "Security", "4.1", ""])
    labels = {item.label.removeprefix("ACT, requirement ") for item in reviews.of_result(result.id).values()}
    assert labels == {"1 (Security)", "2 (Security)", "4.1", "4"}


def test_a_history_entry_reads_as_it_did_after_a_sentence_is_added_above(workbench, act):
    memo = workbench.verify(f"{DUTY} {BANK}", case=CASE)
    decide(workbench, memo.claims[0].id, note="Read.")
    decide(workbench, memo.claims[1].id, "reject")
    before = workbench.reviews.history(CASE).events
    assert [(event.words.partition(" of ")[0], event.statement) for event in before[-2:]] == [
        ("Accepted: Claim 1", DUTY),
        ("Rejected: Claim 2", BANK),
    ]
    workbench.verify(f"The fee is due within thirty days. {DUTY} {BANK}", case=CASE, revises=memo.id)
    assert workbench.reviews.history(CASE).events[: len(before)] == before


def test_open_requests_make_one_letter_and_hold_their_replies(workbench, reviews):
    with pytest.raises(WorkbenchError, match="no request is waiting"):
        reviews.letter(CASE)
    decide(workbench, "K1", "ask_for_more", "Send the policy.")
    decide(workbench, "K2", "ask_for_more", "Name your authority.", due="2031-03-07")
    decide(workbench, "K3", "reject", "Our own remark.")
    [letter] = word_pages(reviews.letter(CASE, "Reviewer A"))
    assert "1 Name your authority. 7 March 2031" in letter
    assert ("2 Send the policy." in letter, "Our own remark" in letter) == (True, False)

    reviews.record_reply(CASE, by_key(workbench)["K2"].id, "Reviewer A", "It is the ministry.")
    assert "Name your authority" not in word_pages(reviews.letter(CASE))[0]
    decide(workbench, "K2")
    assert [item.key for item in reviews.requests(CASE)] == ["K1"]
    assert all("It is the ministry." in text for text in read(reviews.export(CASE))[0].values())
    with pytest.raises(ConflictError, match="no open request"):
        reviews.record_reply(CASE, by_key(workbench)["K2"].id, "Reviewer A", "Again.")
    with pytest.raises(WorkbenchError, match="only a request for more"):
        decide(workbench, "K4", owner="Procurement")


def test_the_letter_to_one_supplier_says_nothing_of_another(workbench, reviews, add_text):
    contracts = [add_text(f"{name} hosts the data.", f"{name}.txt", case=CASE) for name in ("North", "South")]
    ask_each_supplier(workbench, keep_checklist(workbench, contracts, ["4.1"]))
    decide(workbench, "K1", "ask_for_more", "Ask South for its policy.")
    [own], [whole] = (word_pages(reviews.letter(CASE, supplier=supplier)) for supplier in ("North", None))
    assert ("North, requirement 4.1" in own, "South" in own) == (True, False)
    assert all(words in whole for words in ("North, requirement", "South, requirement", "Ask South"))


def test_a_request_with_no_note_does_not_put_our_own_finding_in_the_letter(workbench, reviews, add_text):
    terms = add_text("The fee is fixed for a year.", "terms.md", case=CASE)
    span = side(workbench, terms, "The fee is fixed").span
    own = reviews.write_finding(CASE, "We would pay double if pressed.", "high", [span], "Reviewer A")
    reviews.decide(CASE, own.id, "ask_for_more", "Reviewer A", seen=own.seen)
    [letter] = word_pages(reviews.letter(CASE))
    assert ("Write here what you need" in letter, "pay double" in letter) == (True, False)


def test_restricted_words_reach_neither_the_letter_nor_the_table_of_cases(workbench, reviews, add_text):
    advice = "Counsel thinks that the Zanzibar claim will very likely fail."
    opinion = add_text(advice, "opinion.md", case=CASE)
    decide(workbench, "K1", "ask_for_more", f"Mind this. {advice}")
    own = reviews.write_finding(CASE, advice, "high", [side(workbench, opinion, advice).span], "Reviewer A")
    reviews.decide(CASE, own.id, "ask_for_more", "Reviewer A", seen=own.seen)
    reviews.conclude(CASE, "rejected", "Reviewer A", advice)

    def mentions():
        book = load_workbook(BytesIO(reviews.register_workbook(reviews.register())))
        texts = word_pages(reviews.letter(CASE))[0], str([list(sheet.values) for sheet in book])
        assert all("Mind this." in text for text in texts)
        return [text.count("Zanzibar") for text in texts]

    assert mentions() == [1, 3]
    workbench.upkeep.restrict(opinion)
    assert mentions() == [0, 0]


@pytest.mark.parametrize("note", ["The period is wrong.", "The period is wrong. " * 900])
def test_an_extract_is_one_page_with_one_decision(workbench, reviews, note):
    with pytest.raises(WorkbenchError, match="Decide it first"):
        reviews.extract(CASE, by_key(workbench)["K3"].id)
    decide(workbench, "K2", note="Another matter.")
    [page] = pypdfium2.PdfDocument(reviews.extract(CASE, decide(workbench, "K3", "reject", note).item_id))
    text = " ".join(page.get_textpage().get_text_range().split())
    for words in ("We have a month.", "Rejected. Decided by Reviewer A", "The period is wrong.", DUTY, "DRAFT"):
        assert words in text
    assert "Another matter" not in text
