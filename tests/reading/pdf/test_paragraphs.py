import json
import re
import textwrap

import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph

from tests.reading.pdf.printing import DUTY, drawn, laid_out, lines_at, marked, read, texts
from workbench.documents import BlockKind, MarkKind

BODY = ParagraphStyle("body", fontSize=10, leading=12, spaceAfter=6)
POINT = ParagraphStyle("point", BODY, leftIndent=40, bulletIndent=15)
TITLE = ParagraphStyle("title", BODY, fontName="Helvetica-Bold", alignment=1)


def running_lines(canvas, document):
    canvas.setFont("Helvetica", 8)
    canvas.drawString(72, 810, "Master services agreement")
    canvas.drawString(280, 30, f"Page {document.page}")


@pytest.mark.parametrize(
    "style",
    [
        BODY,
        ParagraphStyle("justified", BODY, alignment=4),
        ParagraphStyle("indented", BODY, firstLineIndent=20, spaceAfter=0),
        ParagraphStyle("double", BODY, leading=24, spaceAfter=12),
    ],
    ids=lambda style: style.name,
)
def test_paragraphs_come_back_whole_over_page_breaks_and_running_lines(style):
    written = [f"Duty {n * 7} is this. " + f"{DUTY}, and " * (n % 4) + f"{DUTY}." for n in range(30)]
    content = read(laid_out(*(Paragraph(text, style) for text in written), on_page=running_lines))

    assert texts(content) == written
    assert texts(content, BlockKind.FURNITURE).count("Master services agreement") == content.page_count
    assert any(content.page_at(block.start) != content.page_at(block.end - 1) for block in content.blocks)
    assert [page.start for page in content.pages[1:]] == [page.end for page in content.pages[:-1]]


def test_an_article_has_its_headings_paragraphs_and_nested_points():
    content = read(
        laid_out(
            Paragraph("Article 19", ParagraphStyle("number", BODY, alignment=1)),
            Paragraph("Reporting of incidents", TITLE),
            Paragraph(f"1. {DUTY}:", BODY),
            Paragraph("a first report, which states:", POINT, bulletText="(a)"),
            Paragraph("the time;", ParagraphStyle("inner", POINT, leftIndent=65, bulletIndent=40), bulletText="(i)"),
            Paragraph("a final report.", POINT, bulletText="(b)"),
        )
    )
    assert [(block.kind.value, block.label, block.depth) for block in content.blocks] == [
        ("heading", "", 5),
        ("heading", "", 5),
        ("paragraph", "1.", 0),
        ("item", "(a)", 1),
        ("item", "(i)", 2),
        ("item", "(b)", 1),
    ]


def test_a_reference_that_opens_a_line_is_not_a_point():
    lines = ("The provider shall keep the records that are listed in point", "(b) of the schedule for ten years.")
    assert texts(read(drawn(lines_at(700, *lines)))) == [" ".join(lines)]


def test_an_article_at_the_top_of_every_page_is_not_a_running_header():
    def page(number):
        return lambda c: (lines_at(790, f"Article {number}")(c), lines_at(700, f"Rule {number * 3} applies.")(c))

    assert texts(read(drawn(*map(page, range(1, 6)))), BlockKind.HEADING) == [f"Article {n}" for n in range(1, 6)]


def test_an_acts_number_at_the_foot_of_a_page_is_not_a_page_number():
    content = read(drawn(lines_at(80, "This amends, with effect from next year, Regulation (EU)", "2016/1011")))
    assert texts(content) == ["This amends, with effect from next year, Regulation (EU) 2016/1011"]


@pytest.mark.parametrize("woven", [False, True])
def test_columns_are_read_one_after_the_other(woven):
    text = f"{DUTY}, and {DUTY.lower()}."
    lines = textwrap.wrap(text, 45)
    half = (len(lines) + 1) // 2
    places = [(72 + 240 * (n // half), 700 - 12 * (n % half), line) for n, line in enumerate(lines)]

    def draw(canvas):
        for place in sorted(places, key=lambda place: -place[1]) if woven else places:
            canvas.drawString(*place)

    assert texts(read(drawn(draw))) == [text]


def test_text_that_was_drawn_last_but_stands_first_is_read_first():
    content = read(drawn(lambda c: (lines_at(400, "Then this.")(c), lines_at(600, "First this.")(c))))
    assert texts(content) == ["First this.", "Then this."]


def with_footnote(canvas):
    text = canvas.beginText(72, 200)
    text.textOut("The provider shall comply with Regulation 2022/2554")
    text.setFont("Helvetica", 6), text.setRise(4), text.textOut("1")
    text.setFont("Helvetica", 10), text.setRise(0), text.textOut(" on premises of 40 m")
    text.setFont("Helvetica", 6), text.setRise(4), text.textOut("2")
    text.setFont("Helvetica", 10), text.setRise(0), text.textOut(" and shall")
    text.setTextOrigin(72, 100)
    text.setFont("Helvetica", 5), text.setRise(3), text.textOut("1")
    text.setFont("Helvetica", 8), text.setRise(0), text.textOut("14 December 2022.")
    canvas.drawText(text)


def test_a_footnote_leaves_the_flow_and_its_mark_stays_apart_from_the_number():
    content = read(drawn(with_footnote, lines_at(700, "report every breach.")))

    assert texts(content) == [
        "The provider shall comply with Regulation 2022/2554[1] on premises of 40 m² and shall report every breach."
    ]
    assert marked(content, MarkKind.NOTE_CALL) == ["[1]"]
    note = content.blocks[-1]
    assert (note.kind, note.label, note.slice(content.text)) == (BlockKind.FOOTNOTE, "1", "1 14 December 2022.")
    assert [page.page_no for page in content.pages] == [1, 2, 1]


@pytest.mark.parametrize(
    ("end", "start", "elsewhere", "joined", "mark"),
    [
        ("sub-", "contractor", "Each sub-contractor is named.", "sub-contractor", ["-"]),
        ("sub-", "contractor", "All subcontractors are named.", "subcontractor", [""]),
        ("termi-", "nation", "Nothing else.", "termination", [""]),
        ("non-", "binding", "Nothing else.", "non-binding", ["-"]),
        ("In-", "Scope", "Nothing else.", "In-Scope", ["-"]),
        ("10-", "15", "Nothing else.", "10-15", ["-"]),
        ("short-", "and long-term", "Nothing else.", "short- and long-term", []),
    ],
)
def test_a_line_end_hyphen_is_decided_by_the_documents_own_words(end, start, elsewhere, joined, mark):
    content = read(
        drawn(lines_at(700, f"The provider shall answer in full for the {end}", f"{start} work.", "", elsewhere))
    )
    assert texts(content)[0] == f"The provider shall answer in full for the {joined} work."
    assert marked(content, MarkKind.LINE_END_HYPHEN) == mark


def test_a_table_of_contents_is_no_statement():
    entries = [f"{n}. Clause {'.' * 60} {n}" for n in (1, 1, 2)]
    content = read(drawn(lines_at(700, *entries), lines_at(700, "1. The fee is due.")))
    assert texts(content) == ["1. The fee is due."]
    assert not content.tables


@pytest.mark.parametrize(
    "name",
    [
        "dora-2022-2554.pdf",
        "cssf-25-893-incident-reporting.pdf",
        "cssf-22-806-outsourcing-redline.pdf",
        "aws-invoice.pdf",
        "zugferd-invoice-discounts.pdf",
    ],
)
def test_real_files_say_what_their_pages_show(public_data, name):
    content = read((public_data / "files" / name).read_bytes())
    cases = map(json.loads, (public_data / "files" / "expected.jsonl").read_text(encoding="utf-8").splitlines())
    cases = [case for case in cases if case["file"] == name]
    assert cases
    for case in cases:
        pattern = r"[\s|]+".join(map(re.escape, (case.get("phrase") or case["absent"]).split()))
        pages = [content.page_at(match.start()) for match in re.finditer(pattern, content.text)]
        assert case["page"] in pages if "phrase" in case else not pages, case


def test_a_label_that_touches_its_words_is_still_a_label():
    def draw(canvas):
        canvas.drawRightString(90, 700, "(13)")
        canvas.drawString(90, 700, "In order to protect persons.")
        canvas.drawString(72, 650, "(s)he may object.")

    assert texts(read(drawn(draw))) == ["(13) In order to protect persons.", "(s)he may object."]
