import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, Spacer, Table

from tests.reading.pdf.printing import DUTY, cells, drawn, laid_out, read, texts
from workbench.documents import BlockKind

BODY = ParagraphStyle("body", fontSize=10, leading=12, spaceAfter=6)
BOLD_TOP = ("FONT", (0, 0), (-1, 0), "Helvetica-Bold")


@pytest.mark.parametrize("valign", ["TOP", "MIDDLE", "BOTTOM"])
def test_wrapped_cells_stay_whole_and_prose_stays_out(valign):
    rows = [
        ["Hosting", "Runs the core banking system in two regions of the Union", "99.9%", "1,200.00"],
        ["Support", "By phone", "98.0%", "300.00"],
        ["Backup", "Keeps a copy of all data for Ten Years After The Contract Ends", "99.5%", "80.00"],
    ]
    table = Table(
        [["Service", "Scope", "Target", "Fee"], *([a, Paragraph(b, BODY), c, d] for a, b, c, d in rows)],
        colWidths=[80, 150, 60, 70],
        style=[BOLD_TOP, ("VALIGN", (0, 0), (-1, -1), valign), ("ALIGN", (2, 0), (-1, -1), "RIGHT")],
    )
    content = read(laid_out(Paragraph(f"{DUTY}:", BODY), table, Spacer(1, 6), Paragraph(f"{DUTY}.", BODY)))

    assert [(table.columns, cells(content, table)) for table in content.tables] == [
        (("Service", "Scope", "Target", "Fee"), rows)
    ]
    assert texts(content) == [f"{DUTY}:", f"{DUTY}."]


def test_a_register_of_words_is_a_table():
    rows = [
        ["R-1", "The provider fails and no second one has been chosen", "Head of IT"],
        ["R-2", "Data leaves the Union", "Privacy officer"],
        ["R-3", "Keys are lost when the last administrator leaves", "Security officer"],
    ]
    grid = [["ID", "Risk", "Owner"], *([a, Paragraph(b, BODY), c] for a, b, c in rows)]
    content = read(
        laid_out(Table(grid, colWidths=[50, 150, 100], style=[BOLD_TOP, ("VALIGN", (0, 0), (-1, -1), "TOP")]))
    )
    assert cells(content, content.tables[0]) == rows


@pytest.mark.parametrize("repeated_rows", [0, 1])
def test_a_table_over_several_pages_is_one_table(repeated_rows):
    rows = [[f"Branch {n * 37 % 101}", str(n % 9 + 1), f"{n * 13}.50"] for n in range(1, 121)]
    content = read(laid_out(Table([["Place", "Staff", "Rent"], *rows], colWidths=90, repeatRows=repeated_rows)))

    assert content.page_count == 4
    assert [cells(content, table) for table in content.tables] == [rows]
    assert len(texts(content, BlockKind.TABLE_HEADER)) == 1


def test_a_quantity_close_to_its_price_is_a_cell_of_its_own():
    def draw(canvas):
        for y, row in (
            (700, ("Artikel", "Menge", "Preis")),
            (684, ("Milch", "1", "3,89")),
            (668, ("Brot", "2", "4,10")),
        ):
            canvas.drawString(72, y, row[0])
            canvas.drawRightString(300, y, row[1])
            canvas.drawString(304, y, row[2])

    content = read(drawn(draw))
    assert cells(content, content.tables[0]) == [["Milch", "1", "3,89"], ["Brot", "2", "4,10"]]


def test_a_number_that_wraps_onto_a_line_of_its_own_does_not_split_a_table_of_words():
    rows = [
        ["R1", "Invoices and the payment ledger", "72 months", "Finance"],
        ["R2", "Chats attached to a complaint", "3 years", "Customer Operations"],
        ["R3", "Audio of calls", "12 months", "Sales"],
        ["R4", "Help register", "1 year", "Customer Operations"],
    ]
    grid = [["Ref", "Record", "Period", "Custodian"], *([Paragraph(text, BODY) for text in row] for row in rows)]
    style = [BOLD_TOP, ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
    content = read(laid_out(Table(grid, colWidths=[40, 120, 52, 75], style=style)))
    assert [cells(content, table) for table in content.tables] == [rows]
