from datetime import date
from decimal import Decimal

import pytest

from workbench.errors import UnreadableFileError
from workbench.reading.files import read_file
from workbench.reading.frames import data_frame
from workbench.settings.reading import ReadingSettings

CLEAN = "Supplier,Cost,Due\nMüller,1200.50,2026-03-25\nNord,980,2026-01-02\n"


def read(text, encoding="utf-8", **limits):
    return read_file(text.encode(encoding), "register.csv", ReadingSettings(**limits), language="en")


def values(content, index=0):
    table = content.tables[index]
    return table.columns, [[c.number or c.day or c.slice(content.text) for c in row] for row in table.rows]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace("\n", "\r\n"), "cp1252"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        ("Supplier;Cost;Due\nMüller;1.200,50;25.03.2026\nNord;980;02.01.2026\n", "utf-8"),
        ("sep=|\n" + CLEAN.replace(",", "|"), "utf-8"),
        ('Supplier, Cost, Due\nMüller, "€1,200.50", 03/25/2026\nNord, 980, 01/02/2026', "utf-8"),
        ("Register,,\nOwner:,Risk team,\n,,\n" + CLEAN.replace("\nNord", "\n\nNord") + "\nExported in May\n", "utf-8"),
        ("".join(f",{line},\n" for line in CLEAN.splitlines()), "utf-8"),
        (CLEAN.replace("Nord", "Supplier,Cost,Due\nNord"), "utf-8"),
        (f"```csv\n{CLEAN}```\n", "utf-8"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text, encoding):
    content = read(text, encoding)
    assert values(content) == (
        ("Supplier", "Cost", "Due"),
        [["Müller", Decimal("1200.50"), date(2026, 3, 25)], ["Nord", 980, date(2026, 1, 2)]],
    )
    assert not content.warnings


def test_a_cell_has_the_address_that_a_spreadsheet_shows():
    content = read("Register\n\n" + CLEAN)
    assert [cell.address for cell in content.tables[0].rows[1]] == ["A5", "B5", "C5"]
    assert content.text.startswith("Register\n\n")


def test_a_second_table_under_its_own_title_is_kept_apart():
    content = read(CLEAN + "\nIncidents\nSite,Minutes\nDublin,12\n")
    assert values(content, 1) == (("Site", "Minutes"), [["Dublin", 12]])
    assert len(content.tables[0].rows) == 2


def test_a_file_without_a_header_loses_no_row():
    assert values(read("Müller,12\nNord,30\n")) == (("", ""), [["Müller", 12], ["Nord", 30]])


@pytest.mark.parametrize("doubtful", ["01/02/2024", "1.234"])
def test_a_column_that_reads_two_ways_is_named_and_not_guessed(doubtful):
    content = read(f"Supplier;Entry\nNord;{doubtful}\n")
    assert values(content)[1] == [["Nord", doubtful]]
    assert "“Entry”" in content.warnings[0]
    assert doubtful in content.warnings[0]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (CLEAN + "Oak,1,500,2026-01-05\n", "Row 4 has more cells"),
        (CLEAN + "Oak,#DIV/0!,2026-01-05\n", "Cell B4 shows the error #DIV/0!"),
        ("Supplier,Review date\nOak,46106\n", "dates that lost their format"),
        ("supplier,start_date\nOak,46106\n", "dates that lost their format"),
        ("Supplier,Approved on\nOak,46106\n", "dates that lost their format"),
    ],
)
def test_values_that_were_lost_on_export_are_named(text, warning):
    assert any(warning in each for each in read(text).warnings)


def test_an_unclosed_quotation_mark_names_its_line():
    with pytest.raises(UnreadableFileError, match="line 2 is never closed"):
        read(CLEAN.replace("Müller", '"Müller'))


def test_too_many_cells_are_refused():
    with pytest.raises(UnreadableFileError, match="limit of 5 cells"):
        read(CLEAN, max_cells=5)


def test_a_frame_is_typed_and_sums_without_the_total():
    content = read("Id,Cost,Cost,Due\n007,0.10,1,2026-03-25\n008,0.20,many,\n009,n/a,3,2026-01-02\nTotal,0.30,,\n")
    frame = data_frame(content.tables[0], content.text)
    assert frame["Id"].tolist() == ["007", "008", "009"]
    assert frame["Cost"].sum() == Decimal("0.30")
    assert frame["Cost (2)"].tolist() == ["1", "many", "3"]
    assert frame["Due"].max().date() == date(2026, 3, 25)
    assert len(data_frame(content.tables[0], content.text, with_total=True)) == 4


def test_amounts_of_five_digits_are_not_taken_for_dates():
    assert read("Supplier,Annual spend,Commission\nOak,46106,30500\n").warnings == ()
