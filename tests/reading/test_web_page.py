import pytest

from workbench.documents import BlockKind, MarkKind
from workbench.errors import UnreadableFileError
from workbench.reading.contrast import MAY_NOT_SHOW
from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings


def read(html, encoding="utf-8"):
    return read_file(html.encode(encoding), "page.html", ReadingSettings(), language="en")


def test_spaces_come_only_from_the_page_and_from_block_ends():
    assert (
        read("<p>the <em>Union</em>, en<b>abling</b></p><div>m<sup>2</sup></div>").text == "the Union, enabling\n\nm²"
    )


@pytest.mark.parametrize(
    "dead",
    [
        "<del>not</del>",
        "<s>not</s>",
        "<span hidden>not</span>",
        '<span style="DISPLAY: none !important">not</span>',
        '<span style="text-decoration: underline line-through">not</span>',
        '<span style="font-size:0px"><i>not</i></span>',
        '<style>p > .old { visibility: hidden }</style><span class="old">not</span>',
        "<script>not()</script>",
        "<!-- not -->",
    ],
)
def test_hidden_and_struck_text_is_left_out(dead):
    assert read(f"<p>It shall {dead} pay.</p>").text == "It shall pay."


def test_a_more_specific_rule_shows_what_another_hides():
    page = (
        '<style>.tab.open {display:block} .tab {display:none}</style><p class="tab open">Yes</p><p class="tab">No</p>'
    )
    assert read(page).text == "Yes"


def test_an_insertion_is_marked_also_inside_a_cell():
    content = read("<table><tr><th>Item<th>Term<tr><td>Notice<td><p>Within</p><p><ins>ten</ins> days</p></table>")
    assert [(mark.kind, mark.slice(content.text)) for mark in content.marks] == [(MarkKind.PENDING_INSERTION, "ten")]


def test_list_items_get_the_labels_that_a_browser_shows():
    content = read('<ol start="4"><li>Banks keep:<ol type="a"><li>logs;<li>keys.</ol><li>They report.</ol>')
    assert [(block.label, block.depth) for block in content.blocks] == [("4.", 0), ("a.", 1), ("b.", 1), ("5.", 0)]
    assert [provision.key for provision in content.provisions] == ["cl_4", "cl_5"]


def test_merged_cells_name_each_row_but_count_an_amount_once():
    content = read(
        "<table><tr><th rowspan=2>Site<th colspan=2>Cost<tr><th>Rent<th>Power"
        "<tr><td rowspan=2>Dublin<td rowspan=2>10<td>1<tr><td>2</table>"
    )
    (table,) = content.tables
    assert table.columns == ("Site", "Cost Rent", "Cost Power")
    assert [[cell.slice(content.text) for cell in row] for row in table.rows] == [
        ["Dublin", "10", "1"],
        ["Dublin", "", "2"],
    ]


def test_a_layout_table_is_prose_and_a_menu_is_furniture():
    content = read("<nav>Home</nav><table><tr><td><h1>Terms</h1><p>We host.</p></td></tr></table>")
    assert [block.kind for block in content.blocks] == [BlockKind.FURNITURE, BlockKind.HEADING, BlockKind.PARAGRAPH]


def test_the_declared_encoding_is_used():
    assert read('<meta charset="iso-8859-2"><p>Łódź</p>', "iso-8859-2").text == "Łódź"


def test_words_that_are_blacked_out_leave_a_gap():
    content = read("<p>It pays <span style='background: black'>no</span> rent.")
    assert content.text == "It pays ██ rent."
    assert any("redaction" in warning for warning in content.warnings)


def test_a_page_too_deep_to_read_whole_is_refused():
    with pytest.raises(UnreadableFileError, match="nested too deeply"):
        read("<p>Start</p>" + "<div>" * 5000 + "End")


@pytest.mark.parametrize(
    "markup",
    [
        "<style>@media screen {.x {display: none}}</style><p class=x>Gone",
        "<style>.x {display: none !important}</style><p class=x style='display: block'>Gone",
        "<p style='color: #fefefe'>Gone",
        "<font color=white>Gone</font>",
        "<div style='background: navy; color: navy'><p>Gone</div>",
        "<p style='color: rgba(0, 0, 0, 0)'>Gone",
        "<p style='max-height: 0; overflow: hidden'>Gone",
        "<p style='font-size: 1px'>Gone",
        "<p style='position: absolute; top: -9999px'>Gone",
        "<dialog>Gone</dialog>",
    ],
)
def test_text_that_nobody_sees_is_left_out_with_a_warning(markup):
    content = read(f"<p>Live.</p>{markup}")
    assert (content.text, content.warnings) == ("Live.", ("Hidden text was left out, and cannot be quoted.",))


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><td bgcolor=navy><font color=white>Live.</font></table>",
        "<div style='color: white; background: url(sky.png)'><p>Live.</div>",
        "<div style='color: white'><p style='color: black'>Live.</div>",
        "<link rel=stylesheet href=dark.css><p style='color: white'>Live.",
        "<style>@media print {p {display: none}}</style><p>Live.",
    ],
)
def test_text_that_may_show_is_kept(markup):
    content = read(markup)
    assert content.text == "Live."
    assert all("style sheets" in warning or warning == MAY_NOT_SHOW for warning in content.warnings)
    assert (MAY_NOT_SHOW in content.warnings) == ("sky.png" in markup or "dark.css" in markup)


def test_a_struck_item_keeps_its_number_from_the_next():
    content = read("<ol><li>It hosts.<li style='text-decoration: line-through'>It pays.<li>It audits.</ol>")
    assert content.provision("cl_3").slice(content.text) == "3. It audits."
    assert "pays" not in content.text


def test_what_only_a_style_an_icon_or_a_script_shows_is_not_lost(read):
    page = """<style>.no::before { content: "not " }</style><p>We may <b class="no"></b>let it.</p>
    <p><i class="fa fa-times"></i> Lift</p><p>We may <my-choice value="not"></my-choice> sell it.</p>"""
    assert read(page, "page.html").text == "We may not let it.\n\n✗ Lift\n\nWe may [not read: unknown element] sell it."
