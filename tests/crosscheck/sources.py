"""Documents as the cross-check sees them, without a home or a model."""

from pathlib import Path

from workbench.documents import Reading
from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings

DATA = Path(__file__).parent / "data"


def reading(text, file_name="note.md"):
    content = read_file(text.encode(), file_name, ReadingSettings(), language="en")
    name = Path(file_name).stem
    return Reading.of(content, id=f"rd_{name}", document_id=name, name=name, reader_version=1)
