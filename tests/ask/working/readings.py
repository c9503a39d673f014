"""Readings for the tests, and a question put to them."""

from functools import cache
from pathlib import Path

from workbench.documents import Reading
from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings

DATA = Path(__file__).parent / "data"


@cache
def read(data, file_name):
    data = data.encode() if isinstance(data, str) else data
    key = f"{file_name}-{hash(data)}"
    content = read_file(data, file_name, ReadingSettings(), language="en")
    return Reading.of(content, id=key, document_id=key, name=Path(file_name).stem, reader_version=1)


def read_path(path):
    return read(path.read_bytes(), path.name)


def bundle(name):
    return [read_path(path) for path in sorted((DATA / name).iterdir()) if path.suffix != ".jsonl"]


def said(working):
    return " ".join(sentence.text for sentence in working.sentences)
