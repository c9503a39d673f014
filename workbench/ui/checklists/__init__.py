"""The Checklists page."""
