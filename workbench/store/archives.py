"""Writes and opens the ZIP files that leave a home: backups and audit packs."""

import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from workbench.errors import ConflictError, UnreadableFileError, WorkbenchError

# Python unpacks other methods without a bound, whatever size the archive declares.
_BOUNDED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED = 0x1


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read. It appears whole or not at all, and never in the place of another."""
    try:
        if path.exists() and (not path.is_file() or path.stat().st_size):
            raise ConflictError(f"out: {path} exists already. Give the name of a new file.")
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
            partial = Path(folder, path.name)
            partial.touch(mode=0o600)
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
    except OSError as error:
        raise WorkbenchError(f"out: {path} cannot be written ({error.strerror}). Choose another place.") from error


@contextmanager
def opened(path: Path) -> Iterator[zipfile.ZipFile]:
    """No member gives more bytes than it declares. Damage that shows while one is read is refused in the same way."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise WorkbenchError(f"path: {path} cannot be opened ({error.strerror}). Give a file's path.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            if any(m.compress_type not in _BOUNDED or m.flag_bits & _ENCRYPTED for m in archive.infolist()):
                raise UnreadableFileError(
                    f"{path.name} is encrypted, or packed in another way than it was written. Use the original file."
                )
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError) as error:
        raise UnreadableFileError(f"{path.name} is damaged, or no ZIP file ({error}). Get another copy.") from error
