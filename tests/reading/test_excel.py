import io
import re
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill

from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings


def workbook(*rows):
    book = openpyxl.Workbook()
    book.active.title = "Register"
    for row in rows:
        book.active.append(row)
    return book


def read(book):
    saved = io.BytesIO()
    book.save(saved)
    return read_file(saved.getvalue(), "register.xlsx", ReadingSettings(), language="en")


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.995, "0.0%", "99.5%"),
        (0.03, "[<0.05]0.0%;0%", "3.0%"),
        (2, '[>3]"High";"Low"', "Low"),
        (0.1 + 0.2, "General", "0.3"),
        (timedelta(hours=3, seconds=5), "[mm]:ss", "180:05"),
        (timedelta(days=2), '[h] "hours"', "48 hours"),
        (1200, "General", "1200"),
        (2.675, "0.00", "2.68"),
        (-1234.5, "#,##0.00", "-1,234.50"),
        (-12, "#,##0;[Red](#,##0)", "(12)"),
        (1500, "#,##0.00\\ [$€-407]", "1,500.00 €"),
        (1500, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_)', "$1,500"),
        (1500000, '0.0,,"m"', "1.5m"),
        (417, "00000", "00417"),
        (1234567, "000-0000", "123-4567"),
        (1.5, "# ?/?", "1.5"),
        (12345, "0.00E+00", "1.23E+04"),
        (date(2026, 1, 2), "mm-dd-yy", "2026-01-02"),
        (date(2026, 1, 2), "dd.mm.yyyy", "02.01.2026"),
        (date(2026, 1, 2), "[$-409]d mmmm yyyy;@", "2 January 2026"),
        (datetime.fromisoformat("2026-01-02 15:04"), "m/d/yyyy h:mm AM/PM", "1/2/2026 3:04 PM"),
        (time(9, 30), "hh:mm", "09:30"),
        (timedelta(hours=36), "[h]:mm", "36:00"),
        (True, "General", "TRUE"),
    ],
)
def test_a_cell_reads_as_displayed(value, number_format, shown):
    book = workbook(["Item", "Value"], ["Uptime", value])
    book.active["B2"].number_format = number_format
    content = read(book)
    assert content.tables[0].rows[0][1].slice(content.text) == shown


def test_a_cell_keeps_its_sheet_its_address_and_its_saved_value():
    book = workbook(["Supplier register"], [], ["Item", "Uptime", "Due"], ["Hosting", 0.9954, date(2026, 1, 2)])
    book.active.merge_cells("A1:C1")
    book.active["B4"].number_format, book.active["C4"].number_format = "0.0%", "dd/mm/yyyy"
    content = read(book)
    (table,) = content.tables
    _, uptime, due = table.rows[0]
    assert (table.name, table.columns) == ("Register", ("Item", "Uptime", "Due"))
    assert (uptime.address, uptime.number, due.day) == ("B4", Decimal("0.9954"), date(2026, 1, 2))
    assert not content.warnings


def test_merged_cells_stack_the_header_and_name_each_row():
    book = workbook(["Site", "Cost", None], [None, "Rent", "Power"], ["Dublin", 10, 1], [None, 20, 2])
    for merged in ("A1:A2", "B1:C1", "A3:A4"):
        book.active.merge_cells(merged)
    content = read(book)
    assert content.tables[0].columns == ("Site", "Cost Rent", "Cost Power")
    assert content.text.endswith("Dublin | 10 | 1\n\nDublin | 20 | 2")


@pytest.mark.parametrize(
    ("second", "columns"),
    [
        (["Town", "Rent", "Power"], ("Site Town", "Cost Rent", "Cost Power")),
        (["Cork", "n/a", "n/a"], ("Site", "Cost", "Cost")),
    ],
)
def test_names_of_groups_may_stand_above_every_column(second, columns):
    book = workbook(["Site", "Cost", None], second, ["Dublin", 10, 1], ["Galway", 20, 2])
    book.active.merge_cells("B1:C1")
    assert read(book).tables[0].columns == columns


def test_what_is_hidden_struck_or_never_calculated_is_reported():
    partly = CellRichText("may ", TextBlock(InlineFont(strike=True), "not "), "leave")
    book = workbook(["Rule", "Cost"], [partly, "=1+1"], ["withdrawn", 5], ["filtered", 7])
    book.active["A3"].font = Font(strike=True)
    book.active.row_dimensions[4].hidden = True
    drafts = book.create_sheet("Drafts")
    drafts["A1"], drafts.sheet_state = "secret", "hidden"
    content = read(book)
    assert [row[0].slice(content.text) for row in content.tables[0].rows] == ["may leave", "", "filtered"]
    assert "secret" not in content.text
    for expected in (
        "no saved value and were not read (B2)",
        "left out (A2, A3)",
        "filtered out",
        "sheet “Drafts”",
    ):
        assert expected in " ".join(content.warnings)


def test_struck_words_are_left_out_of_shared_strings_as_excel_saves_them():
    plain, shared = io.BytesIO(), io.BytesIO()
    workbook([1]).save(plain)
    strings = (
        '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        "<si><r><t>may </t></r><r><rPr><strike/></rPr><t>not </t></r><r><t>leave</t></r></si></sst>"
    )
    listed = (
        b'<Override PartName="/xl/strings.xml" '
        b'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"/>'
    )
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(shared, "w") as target:
        target.writestr("xl/strings.xml", strings)
        for name in source.namelist():
            part = source.read(name).replace(b't="n"><v>1<', b't="s"><v>0<')
            target.writestr(name, re.sub(rb"(<Types[^>]*>)", rb"\1" + listed, part))
    assert read_file(shared.getvalue(), "a.xlsx", ReadingSettings(), language="en").text == "Register\n\nmay leave"


def test_a_real_register_has_its_header_below_a_block_of_fields(public_data):
    content = read_file((public_data / "files/fedramp-conmon-register.xlsx").read_bytes(), "a.xlsx", ReadingSettings())
    table = content.tables[0]
    assert table.columns[:4] == ("Activity", "Control ID", "Description", "Frequency")
    assert next(c for row in table.rows for c in row if c.address == "B11").slice(content.text) == "CA-05"


def test_a_cell_in_its_backgrounds_colour_is_named():
    book = workbook(["Item", "Cost"], ["Rent", 12], ["Bribe", 5])
    book.active["A1"].font = book.active["A3"].font = Font(color="FFFFFF")
    book.active["A1"].fill = PatternFill("solid", fgColor="000080")
    (warning,) = read(book).warnings
    assert "their colour or a picture may hide (A3)" in warning


def test_raised_digits_and_symbol_fonts_read_as_they_show():
    book = workbook(["Plan", "Fee", "Tested"], ["Gold", None, "ü"])
    book.active["B2"] = CellRichText("70", TextBlock(InlineFont(vertAlign="superscript"), "3"))
    book.active["C2"].font = Font(name="Wingdings")
    assert read(book).text.endswith("Gold | 70³ | ✓")


def test_comments_and_print_headers_are_read_and_a_chart_leaves_a_gap():
    book = workbook(["Plan", "Fee"], ["Gold", 70], ["Tin", "=B2/2"])
    book.active["B2"].comment = Comment("Until May only.", "Legal")
    book.active.oddHeader.center.text = "Superseded"
    book.active.add_chart(BarChart())
    assert read(book).text.split("\n\n")[-4:] == [
        "Tin | [not read: formula]",
        "[not read: diagram]",
        "[Comment 1] On cell B2 of “Register”: Until May only.",
        "Superseded",
    ]


def with_drawing(book, relation, drawing):
    plain, saved = io.BytesIO(), io.BytesIO()
    book.save(plain)
    link = f'<Relationships><Relationship Id="d" Type="x/{relation}" Target="../drawing.xml"/></Relationships>'
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(saved, "w") as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name))
        archive.writestr("xl/worksheets/_rels/sheet1.xml.rels", link)
        archive.writestr("xl/drawing.xml", drawing)
    return read_file(saved.getvalue(), "register.xlsx", ReadingSettings(), language="en")


def test_a_text_box_is_read_after_the_cells():
    runs = '<r><t>Prices </t></r><r><rPr strike="sngStrike"/><t>never </t></r><r><t>double.</t></r>'
    drawing = f'<all xmlns="http://schemas.openxmlformats.org/drawingml/2006/main"><shape><p>{runs}</p></shape></all>'
    assert with_drawing(workbook(["Plan", "Fee"], ["Gold", 70]), "drawing", drawing).text.endswith("\n\nPrices double.")


def test_a_check_box_is_read_in_the_cell_that_it_lies_on():
    def control(row, state):
        anchor = f"<Anchor>1, 5, {row}, 2, 2, 0, {row + 1}, 1</Anchor>"
        return f'<shape><textbox>Done</textbox><ClientData ObjectType="Checkbox">{anchor}{state}</ClientData></shape>'

    book = workbook(["Control", "State"], ["Backups"], ["Drills"])
    content = with_drawing(book, "vmlDrawing", f"<xml>{control(1, '<Checked>1</Checked>')}{control(2, '')}</xml>")
    assert content.text.endswith("Backups | ☒ Done\n\nDrills | ☐ Done")


def test_a_date_in_a_built_in_format_of_an_asian_edition_is_no_plain_number():
    book = workbook(["Item", "Due"], ["Rent", 45292])
    book.active["B2"].number_format = "0"
    book.active["B2"]._style.numFmtId = 31
    content = read(book)
    assert (content.text.endswith("Rent | 2024-01-01"), content.tables[0].rows[0][1].day) == (True, date(2024, 1, 1))
