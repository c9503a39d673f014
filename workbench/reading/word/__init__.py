"""Word documents, read from their XML: no library gives both automatic numbers and tracked insertions."""

from workbench.reading.word.reader import read_word

__all__ = ["read_word"]
