import io
import json
from decimal import Decimal

import pypdfium2
import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, Spacer, Table

from tests.reading.pdf.printing import drawn, laid_out, read, scanned
from workbench.reading.line_items import with_line_items
from workbench.reading.pdf import read_image
from workbench.settings.reading import ReadingSettings

BODY = ParagraphStyle("body", fontSize=10, leading=12)
ITEMS = [
    ("Penetration test of the payment gateway and of 2 mobile apps", 1, Decimal("4800.00")),
    ("Licence 2026", 25, Decimal("12.40")),
    ("Support", 12, Decimal("95.00")),
]
EXPECTED = [(name, quantity, price, quantity * price) for name, quantity, price in ITEMS]
TOTAL = sum(line[-1] for line in EXPECTED)


def english(amount):
    return f"{amount:,.2f}"


def german(amount):
    return english(amount).translate(str.maketrans(",.", ".,"))


def french(amount):
    return english(amount).translate(str.maketrans(",.", " ,"))


def letter(title, grid, widths, *style):
    addresses = Table([["Bill to", "Details"], ["Example Bank plc", "Customer 4471"], ["1 Quay Street", "Net 30"]], 200)
    table = Table(grid, widths, style=[("ALIGN", (-2, 0), (-1, -1), "RIGHT"), *style], repeatRows=1)
    terms = Paragraph("Payment is due within 30 days. Late payments bear interest at 8% a year.", BODY)
    return laid_out(Paragraph(title, BODY), Spacer(1, 20), addresses, Spacer(1, 20), table, Spacer(1, 20), terms)


def american():
    rows = [[q, Paragraph(name, BODY), f"${english(p)}", f"${english(a)}"] for name, q, p, a in EXPECTED]
    totals = [
        ["", "", "Subtotal", f"${english(TOTAL)}"],
        ["", "", "Sales tax", "$500.00"],
        ["", "", "Total", "$6,750.00"],
    ]
    grid = [["QTY", "DESCRIPTION", "UNIT PRICE", "AMOUNT"], *rows, *totals]
    return letter("INVOICE", grid, [40, 200, 90, 90], ("GRID", (0, 0), (-1, -1), 0.5, "black"))


def german_with_stacked_header():
    rows = [
        [f"{n}.", Paragraph(name, BODY), f"{q} Stk.", "19 %", f"{german(p)} €", f"{german(a)} €"]
        for n, (name, q, p, a) in enumerate(EXPECTED, 1)
    ]
    header = ["Pos.", "Bezeichnung", "Menge", "USt.", "Einzelpreis\nnetto", "Gesamtpreis\nnetto"]
    grid = [header, *rows, ["", "Summe netto", "", "", "", f"{german(TOTAL)} €"]]
    dark = [("BACKGROUND", (0, 0), (-1, 0), "navy"), ("TEXTCOLOR", (0, 0), (-1, 0), "white")]
    return letter("Rechnung Nr. 17", grid, [35, 170, 55, 45, 75, 75], ("VALIGN", (0, 0), (-1, -1), "TOP"), *dark)


def french_and_centred():
    rows = [[Paragraph(name, BODY), q, french(p), french(a)] for name, q, p, a in EXPECTED]
    grid = [["Désignation", "Qté", "Prix unitaire HT", "Montant HT"], *rows, ["", "", "Total HT", french(TOTAL)]]
    centred = [("VALIGN", (0, 0), (-1, -1), "MIDDLE"), ("ALIGN", (0, 0), (-1, 0), "CENTER")]
    return letter("Facture", grid, [190, 60, 110, 110], *centred)


def typewritten():
    lines = ["INVOICE 88", "", f"{'Description':<62}{'Hours':>6}{'Rate':>11}{'Total':>11}", "-" * 90]
    lines += [f"{name:<62}{q:>6}{english(p):>11}{english(a):>11}" for name, q, p, a in EXPECTED]
    lines += ["-" * 90, f"{'Total due':>79}{english(TOTAL):>11}"]

    def draw(canvas):
        canvas.setFont("Courier", 9)
        for number, line in enumerate(lines):
            canvas.drawString(40, 700 - 11 * number, line)

    return drawn(draw)


def column_by_column():
    columns = [
        (50, "Service", [name for name, *_ in EXPECTED]),
        (370, "Quantity", [str(q) for _, q, *_ in EXPECTED]),
        (430, "Price", [english(p) for *_, p, _ in EXPECTED]),
        (500, "Line total", [english(a) for *_, a in EXPECTED]),
    ]

    def draw(canvas):
        for x, name, values in columns:
            for number, value in enumerate([name, *values]):
                canvas.drawString(x, 600 - 14 * number, value)
        canvas.drawString(430, 300, f"Total: EUR {english(TOTAL)}")

    return drawn(draw)


def values(content):
    return [(item.description, item.quantity, item.unit_price, item.amount) for item in content.line_items]


@pytest.mark.parametrize(
    "layout", [american, german_with_stacked_header, french_and_centred, typewritten, column_by_column]
)
def test_the_lines_of_a_printed_invoice(layout):
    content = with_line_items(read(layout()))
    assert values(content) == EXPECTED
    assert (content.line_item_totals.stated_total, content.line_item_totals.adds_up) == (TOTAL, True)


@pytest.mark.models
def test_the_lines_of_a_scan_that_is_askew():
    file = io.BytesIO()
    scanned(american(), scale=2).crop((0, 100, 1190, 800)).rotate(1.5, resample=3, fillcolor="white").save(file, "PNG")
    content = with_line_items(read_image(file.getvalue(), ReadingSettings()))
    assert values(content) == EXPECTED
    assert content.line_item_totals.adds_up


def test_every_line_of_a_long_invoice_is_counted_once():
    rows = [["Seal kit", 1, "2.00", "2.00"]] * 150
    grid = [["Item", "Qty", "Price", "Amount"], *rows, ["", "", "Total", "300.00"]]
    totals = with_line_items(read(letter("Invoice", grid, [200, 50, 80, 80]))).line_item_totals
    assert (totals.count, totals.adds_up) == (150, True)


def with_attachment(pdf, xml):
    file = io.BytesIO()
    with pypdfium2.PdfDocument(pdf) as document:
        document.new_attachment("invoice.xml").set_data(xml.encode())
        document.save(file)
    return file.getvalue()


def ubl(lines):
    body = "".join(
        f"<a:InvoiceLine><b:InvoicedQuantity>{q}</b:InvoicedQuantity><b:LineExtensionAmount>{a}</b:LineExtensionAmount>"
        f"<a:Item><b:Name>{name}</b:Name></a:Item><a:Price><b:PriceAmount>{p * 100}</b:PriceAmount>"
        "<b:BaseQuantity>100</b:BaseQuantity></a:Price></a:InvoiceLine>"
        for name, q, p, a in lines
    )
    total = f"<a:LegalMonetaryTotal><b:LineExtensionAmount>{TOTAL}</b:LineExtensionAmount></a:LegalMonetaryTotal>"
    return f'<Invoice xmlns="urn:invoice" xmlns:a="urn:a" xmlns:b="urn:b">{total}{body}</Invoice>'


def test_an_embedded_e_invoice_gives_the_lines_and_each_is_tied_to_its_printed_row():
    content = read(with_attachment(american(), ubl(EXPECTED)))
    assert (values(content), content.warnings) == (EXPECTED, ())
    assert content.line_items[2].place.slice(content.text) == "12 | Support | $95.00 | $1,140.00"
    assert content.line_item_totals.adds_up


def test_an_e_invoice_that_differs_from_its_page_is_flagged():
    content = read(with_attachment(american(), ubl(EXPECTED[:2])))
    assert values(content) == EXPECTED[:2]
    assert "printed page differ" in content.warnings[0]
    assert content.line_item_totals.adds_up is False


def test_a_damaged_e_invoice_leaves_the_printed_lines():
    content = with_line_items(read(with_attachment(american(), "<Invoice>")))
    assert values(content) == EXPECTED
    assert "damaged" in content.warnings[0]


def test_real_e_invoices_agree_with_their_own_pages(public_data):
    folder = public_data / "sets" / "zugferd"
    for case in map(json.loads, (folder / "cases.jsonl").read_text(encoding="utf-8").splitlines()):
        content = read((folder / "pdfs" / f"{case['id']}.pdf").read_bytes())
        assert [item.amount for item in content.line_items] == [Decimal(n["amount"]) for n in case["answer"]["lines"]]
        assert all(item.place for item in content.line_items), case["id"]


def test_nested_subtotals_are_not_counted_twice(public_data):
    totals = with_line_items(read((public_data / "files" / "aws-invoice.pdf").read_bytes())).line_item_totals
    assert (totals.count, totals.sum, totals.adds_up) == (4, Decimal("4.11"), True)


@pytest.mark.parametrize("title_at", [800, 690])
def test_invoices_on_following_pages_are_not_summed(title_at):
    def page(number, price):
        def draw(canvas):
            canvas.drawString(72, title_at, f"Invoice no. {number}")
            rows = [["Description", "Qty", "Unit price", "Amount"], ["Toner", 2, english(price), english(2 * price)]]
            rows += [["Paper", 1, "8.00", "8.00"], ["Total", "", "", english(2 * price + 8)]]
            table = Table(rows, 110, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")])
            table.wrapOn(canvas, 500, 500)
            table.drawOn(canvas, 72, 580)

        return draw

    content = with_line_items(read(drawn(page(41, 30), page(42, 50))))
    assert content.line_item_totals is None
    assert "41: 68.00 in 2 line items, as stated; 42: 108.00 in 2 line items, as stated" in content.warnings[-1]


@pytest.mark.parametrize(("second", "taken"), [(EXPECTED[:2], EXPECTED[:2]), (EXPECTED[2:], EXPECTED)])
def test_of_two_different_e_invoices_neither_stands_for_the_file(second, taken):
    with pypdfium2.PdfDocument(with_attachment(american(), ubl(EXPECTED[:2]))) as document:
        document.new_attachment("second.xml").set_data(ubl(second).encode())
        document.save(file := io.BytesIO())
    assert values(with_line_items(read(file.getvalue()))) == taken
