"""Small PDFs for tests, drawn line by line or laid out by reportlab."""

import io

import pypdfium2
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import SimpleDocTemplate

from workbench.documents import BlockKind
from workbench.reading.pdf import read_pdf
from workbench.settings.reading import ReadingSettings

DUTY = (
    "The provider shall keep a record of every incident that affects the service and shall give that record to "
    "the customer within five working days of any request that the customer makes in writing to the address above"
)


def drawn(*pages, **options):
    """A PDF with a page for each function, which is given the canvas."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=A4, **options)
    for draw in pages:
        canvas.setFont("Helvetica", 10)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def lines_at(top, *lines, left=72, pitch=12):
    def draw(canvas):
        for number, line in enumerate(lines):
            canvas.drawString(left, top - number * pitch, line)

    return draw


def laid_out(*story, on_page=lambda canvas, document: None):
    file = io.BytesIO()
    SimpleDocTemplate(file, pagesize=A4).build(list(story), onFirstPage=on_page, onLaterPages=on_page)
    return file.getvalue()


def scanned(pdf, page_no=1, scale=1.6):
    with pypdfium2.PdfDocument(pdf) as document:
        return document[page_no - 1].render(scale).to_pil().convert("RGB")


def read(pdf, **limits):
    return read_pdf(pdf, ReadingSettings(**limits))


def texts(content, *kinds):
    kinds = kinds or (BlockKind.PARAGRAPH, BlockKind.ITEM)
    return [block.slice(content.text) for block in content.blocks if block.kind in kinds]


def marked(content, kind):
    return [mark.slice(content.text) for mark in content.marks if mark.kind is kind]


def cells(content, table):
    return [[cell.slice(content.text) for cell in row] for row in table.rows]
