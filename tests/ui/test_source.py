import io

from reportlab.pdfgen.canvas import Canvas

from tests.ui.pages import components, draw, marked, words
from workbench.documents import Content, Mark, MarkKind
from workbench.library.readings import store_reading
from workbench.ui.source import show_source


def span_of(reading, quote):
    start = reading.text.index(quote)
    return reading.span(start, start + len(quote))


def pdf(*pages):
    file = io.BytesIO()
    canvas = Canvas(file)
    for line in pages:
        canvas.drawString(72, 600, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def with_mark(workbench, document, quote, kind):
    reading = workbench.read(document.id)
    place = span_of(reading, quote)
    content = Content(**dict(reading) | {"marks": (Mark(start=place.start, end=place.end, kind=kind),)})
    with workbench.database.write() as connection:
        store_reading(connection, document.id, content, reading.reader_version)
    return workbench.read(document.id)


def test_quoted_and_left_out_words_are_marked_in_their_provision(workbench, add):
    text = "1. Straße 😀 İ. We shall not pay late.\n\n2. The next one.\n\n3. Another clause.\n\n4. Save in May."
    reading = workbench.read(add("terms.md", text).id)
    pieces = [span_of(reading, "We shall"), span_of(reading, "pay late.")]
    app = draw(show_source, pieces, omitted=[span_of(reading, "not "), span_of(reading, "in May")], key="source")
    assert marked(app, "quoted") == ["We shall", "pay late."]
    assert marked(app, "omitted") == ["not", "in May"]
    assert "terms · Clause 1" in words(app)
    assert "The next one." in words(app) and "Another clause" not in words(app)


def test_a_limit_from_an_earlier_provision_follows_the_quote_under_its_own_name(workbench, add):
    text = "Article 1\n\nScope\n\n1. It is law.\n\n2. Banks are exempt.\n\nArticle 2\n\nTerm\n\nIt lasts.\n\n"
    reading = workbench.read(add("act.md", text + "Article 3\n\nFines\n\nFirms shall pay.").id)
    app = draw(show_source, span_of(reading, "Firms shall pay."), omitted=[span_of(reading, "Banks are")], key="source")
    shown = "".join(run["text"] for run in components(app, "marked")[0]["runs"])
    assert shown.endswith("Firms shall pay.\n[…]\nFrom Article 1:\n2. Banks are exempt.")


def test_a_cell_is_named_by_its_address(workbench, add):
    reading = workbench.read(add("risks.csv", "Risk,Owner\nOutage,Operations\nLock-in,Procurement\n").id)
    assert "cell B3 (Owner)" in words(draw(show_source, span_of(reading, "Procurement"), key="source"))


def test_rows_of_a_spreadsheet_show_as_a_table_under_its_header(workbench, add):
    reading = workbench.read(add("risks.csv", "Risk,Owner\nOutage,IT\nLock-in,\nFraud,Finance\nFire,Estates\n").id)
    app = draw(show_source, [span_of(reading, "Lock-in"), span_of(reading, "Estates")], key="source")
    [shown] = components(app, "marked")
    cells = [["".join(run["text"] for run in cell) for cell in row] for row in shown["rows"]]
    assert cells == [["Risk", "Owner"], ["Lock-in", ""], ["Fire", "Estates"]]
    assert marked(app, "quoted") == ["Lock-in", "Estates"]
    assert marked(draw(show_source, span_of(reading, "Owner"), key="source"), "quoted") == ["Owner"]


def test_a_pdf_shows_the_page_that_holds_the_quote(workbench, add):
    reading = workbench.read(add("terms.pdf", pdf("The service starts in May.", "A fee is due monthly.")).id)
    [image] = draw(show_source, span_of(reading, "due monthly"), key="source").get("image")
    assert image.proto.imgs[0].caption == "Page 2. Highlighted: the quoted words"


def test_ocr_and_pending_insertions_are_flagged_only_where_they_are(workbench, add):
    document = add("terms.pdf", pdf("The fee is due monthly."))
    for kind, flag in ((MarkKind.OCR, "by OCR"), (MarkKind.PENDING_INSERTION, "nobody has accepted")):
        reading = with_mark(workbench, document, "monthly", kind)
        assert flag in words(draw(show_source, span_of(reading, "due monthly"), key="source"))
        assert flag not in words(draw(show_source, span_of(reading, "The fee"), key="source"))


def test_nothing_of_a_withheld_document_shows(workbench, add):
    document = add("opinion.pdf", pdf("The claim is hopeless."), restricted=True)
    app = draw(show_source, span_of(workbench.catalogue.reading(document), "hopeless"), key="source")
    assert "restricted" in words(app)
    assert "hopeless" not in words(app)
    assert not app.get("image")
