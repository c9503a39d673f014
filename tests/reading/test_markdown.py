import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.documents import BlockKind, MarkKind
from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings


def read(text, name="notes.md", language="en"):
    return read_file(text.encode(), name, ReadingSettings(), language=language)


def outline(content):
    return [(block.kind.value, block.depth, block.slice(content.text)) for block in content.blocks]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("A **bold**, *slanted* and `coded` [link](https://example.org).", "A bold, slanted and coded link."),
        ("Fee $5,000 or $7,500; a_b_c; 2*3*4; ~3~", "Fee $5,000 or $7,500; a_b_c; 2*3*4; ~3~"),
        ("<Supplier name> pays <b>R&amp;D</b>", "<Supplier name> pays R&D"),
        ("It shall ~~not~~ pay", "It shall pay"),
        ("It shall ~~not.\nNever~~ pay", "It shall pay"),
        ("It shall <del>not\n\never</del> pay", "It shall pay"),
        ('It shall <span style="display:none">not</span> pay<!-- or\n\nnot -->', "It shall pay"),
        ("> A quoted\n> line", "A quoted line"),
        ("> 5 days", "> 5 days"),
        ("Cafe\u0301  sub\u00adcontracts\u00a0work", "Café subcontracts work"),
        ("```markdown\n# Title\n```", "Title"),
    ],
)
def test_markup_goes_and_words_stay(source, shown):
    assert read(source).text == shown


@pytest.mark.parametrize("name", ["law.md", "law.txt"])
def test_pasted_law_keeps_its_labels_and_nests_by_them(name):
    source = "3.\tA firm must:\n\t(h)\tkeep records of:\n\t\t(i)\tclients;\n\t\t(ii)\torders;"
    source += "\n\t(i)\treport.\n7.\tIt may appeal."
    assert outline(read(source, name)) == [
        ("paragraph", 0, "3. A firm must:"),
        ("item", 1, "(h) keep records of:"),
        ("item", 2, "(i) clients;"),
        ("item", 2, "(ii) orders;"),
        ("item", 1, "(i) report."),
        ("paragraph", 0, "7. It may appeal."),
    ]


def test_bullets_nest_by_their_indent():
    assert [block.depth for block in read("Controls:\n\n- Access\n  - Keys\n  - Badges\n- Backup").blocks] == [
        0,
        1,
        2,
        2,
        1,
    ]


def test_wrapped_lines_are_joined_even_before_something_like_a_label():
    source = (
        "The supplier shall give the notice that is required under point\n"
        "(a) of this clause to the customer and to every affected third-\n"
        "party provider."
    )
    (block,) = outline(read(source))
    assert block[2].endswith(
        "under point (a) of this clause to the customer and to every affected third-party provider."
    )


def test_fields_and_names_on_their_own_lines_stay_apart():
    content = read("Invoice: 42\nDate: 1 May 2026\nJ. Smith signed it.")
    assert [(block.label, block.kind) for block in content.blocks] == [("", BlockKind.PARAGRAPH)] * 3


def test_a_footnote_call_is_marked():
    content = read("Report within 72[^1] hours.\n\n[^1]: Calendar hours.")
    assert [(mark.kind, mark.slice(content.text)) for mark in content.marks] == [(MarkKind.NOTE_CALL, "[1]")]
    assert outline(content)[-1] == ("footnote", 0, "[1] Calendar hours.")


def test_a_financial_table_has_stacked_headers_and_signed_values():
    content = read(
        "|  | 2019 |  | 2018 |  |\n|---|---|---|---|---|\n|  | Sales | Share | Sales | Share |\n"
        "| Europe | $ 1,234 | 5.2% | (12) | — |"
    )
    (table,) = content.tables
    assert table.columns == ("", "2019 Sales", "2019 Share", "2018 Sales", "2018 Share")
    assert [cell.number for cell in table.rows[0]] == [None, 1234, Decimal("0.052"), -12, None]
    assert [cell.slice(content.text) for cell in table.rows[0]] == ["Europe", "$ 1,234", "5.2%", "(12)", "—"]
    assert not content.warnings


def test_a_row_of_words_above_figures_is_no_header():
    (table,) = read("| Item | 2019 |\n|---|---|\n| Dividend | None |\n| Revenue | 12 |").tables
    assert (table.columns, len(table.rows)) == (("Item", "2019"), 2)


@pytest.mark.parametrize(("language", "value"), [("en", "1500"), ("de", "1.500")])
def test_a_number_that_only_the_language_decides_is_named(language, value):
    content = read("| Item | Fee |\n|---|---|\n| Hosting | 1,500 |", language=language)
    assert content.tables[0].rows[0][1].number == Decimal(value)
    assert "“Fee”" in content.warnings[0]


PIECES = [
    "word",
    "Word.",
    "12",
    "1.5",
    "(a)",
    "1.",
    "5.1",
    "(ii)",
    "Article 3",
    "-",
    "\n",
    "\n\n",
    "\t",
    "    ",
    "ß:",
    "|",
    "# ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from(["a.md", "a.txt"]))
def test_no_word_is_lost_and_every_range_stands_in_the_text(pieces, name):
    source = "Start " + " ".join(pieces)
    content = read(source, name)
    assert re.findall(r"\w+", content.text) == re.findall(r"\w+", source)
    assert "\n\n".join(block.slice(content.text) for block in content.blocks) == content.text
    assert len({provision.key for provision in content.provisions}) == len(content.provisions)
    assert all(provision.holds(part) for provision in content.provisions for part in provision.parts)


def test_a_no_break_space_may_follow_a_headings_mark():
    assert outline(read("##\u00a0Fees\n\nWe pay.")) == [("heading", 2, "Fees"), ("paragraph", 0, "We pay.")]


def test_a_total_with_spaced_thousands_and_one_decimal_is_read_whole():
    rows = "|Item|Quantity|Unit price|Amount|\n|-|-|-|-|\n|Oak|1|1 200,5|1 200,5|\n|Ash|2|50|100|\n|Total|||1 300,5|"
    totals = read(rows).line_item_totals
    assert (totals.stated_total, totals.adds_up) == (Decimal("1300.5"), True)
