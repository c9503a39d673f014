"""The Cross-check page."""
