"""Answers that code works out from tables and labelled figures: filters, counts, totals and arithmetic."""

from workbench.ask.tables.line_items import line_summary
from workbench.ask.tables.query import select_rows
from workbench.ask.tables.routing import from_tables

__all__ = ["from_tables", "line_summary", "select_rows"]
