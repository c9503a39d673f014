"""The lines of an invoice or an order, with their count and whether they add up to the stated total."""

from workbench.reading.line_items.e_invoice import with_e_invoice
from workbench.reading.line_items.from_tables import with_line_items

__all__ = ["with_e_invoice", "with_line_items"]
