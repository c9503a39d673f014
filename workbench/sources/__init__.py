"""Resolves a reference to the text that it names, and fetches official texts."""
