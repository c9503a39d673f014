from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from workbench.text.workbook import CUT_MARK, LONGEST_CELL, Sheet, Tone, Toned, workbook


def opened(*sheets):
    return load_workbook(BytesIO(workbook(sheets)))


@pytest.mark.parametrize("text", ["=1+1", "+44 20", "-3", "@SUM(A1)", " =A1", "#N/A", "007"])
def test_text_stays_text_in_cells_and_headers(text):
    data = workbook([Sheet("One", [text], [[text], [Toned(text, Tone.BAD)]])])
    cells = [row[0] for row in load_workbook(BytesIO(data)).active.iter_rows()]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s")] * 3
    assert b"<f>" not in ZipFile(BytesIO(data)).read("xl/worksheets/sheet1.xml")


def test_numbers_keep_their_type_and_times_are_in_utc():
    noon = datetime(2025, 3, 1, 13, tzinfo=timezone(timedelta(hours=1)))
    page = opened(Sheet("One", ["a", "b", "c"], [[Decimal("1.5"), noon, None]])).active
    assert (page["A2"].value, page["C2"].value) == (1.5, None)
    assert page["B2"].value.replace(tzinfo=UTC) == noon


def test_what_a_cell_cannot_hold_is_marked():
    page = opened(Sheet("One", ["a"], [["bell\x07"], ["x" * 40_000]])).active
    assert page["A2"].value == "bell\ufffd"
    assert len(page["A3"].value) == LONGEST_CELL
    assert page["A3"].value.endswith(CUT_MARK)


def test_sheet_names_are_made_legal_and_distinct():
    names = ["a/b: [c]", "A B C", "x" * 40, "x" * 41, "?"]
    book = opened(*(Sheet(name, ["a"], []) for name in names))
    assert book.sheetnames == ["a b c", "A B C 2", "x" * 31, "x" * 29 + " 2", "Table"]
