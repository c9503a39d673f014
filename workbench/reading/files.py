"""From a file's bytes to its content: the one door to every reader."""

from charset_normalizer import from_bytes

from workbench.documents import Content
from workbench.errors import UnreadableFileError
from workbench.progress import Progress, silent
from workbench.reading.cell_values import with_cell_values
from workbench.reading.lines import read_text
from workbench.reading.markdown import read_markdown
from workbench.settings.reading import ReadingSettings

READER_VERSION = 1
ENDINGS = (".md", ".markdown", ".txt")


def read_file(
    data: bytes, file_name: str, limits: ReadingSettings, progress: Progress = silent, *, language: str | None = None
) -> Content:
    if not file_name.lower().endswith(ENDINGS):
        raise UnreadableFileError(f"{file_name} is of a kind that cannot be read.")
    text = str(from_bytes(data).best())
    content = read_text(text) if file_name.lower().endswith(".txt") else read_markdown(text)
    return with_cell_values(content.model_copy(update={"language": language or content.language}))
