"""Printed pages: PDFs, scans and photographs, read into content and drawn with a quotation highlighted."""

from workbench.reading.pdf.drawing import page_image
from workbench.reading.pdf.reader import read_image, read_pdf

__all__ = ["page_image", "read_image", "read_pdf"]
