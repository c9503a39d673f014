"""The zip package around a Word or Excel file."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree

from workbench.errors import UnreadableFileError
from workbench.reading.limits import check_elements, count_elements
from workbench.settings.reading import ReadingSettings

DAMAGED = "It is damaged or incomplete. Open it in Word or Excel, save a new copy, and add that."
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_TRANSITIONAL = b"http://schemas.openxmlformats.org/wordprocessingml/2006/main"


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self._names = set(archive.namelist())
        self._elements: dict[str, int] = {}

    def markup(self, name: str) -> bytes:
        """A part's XML, if all the parts that are held as trees stay within the limit."""
        data = self.archive.read(name)
        self._elements[name] = count_elements(data)
        check_elements(sum(self._elements.values()))
        return data

    def xml(self, name: str, *, recover: bool = False) -> etree._Element:
        """A part's tree. No DTD, entity or address is loaded. Excel's legacy drawings are not well-formed."""
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, recover=recover)
        root = etree.fromstring(self.markup(name).replace(_STRICT, _TRANSITIONAL, 1), parser)
        if root is None:
            raise UnreadableFileError(DAMAGED)
        return root

    def related(self, source: str, relation: str) -> list[str]:
        """The names of the parts that `source` relates to as, say, its "footnotes". The package itself is ""."""
        return [name for link, name in self._links(source) if link.get("Type", "").endswith(f"/{relation}")]

    def targets(self, source: str) -> dict[str | None, str]:
        """The names of the parts that `source` relates to, by the ids under which it mentions them."""
        return {link.get("Id"): name for link, name in self._links(source)}

    def _links(self, source: str) -> Iterator[tuple[etree._Element, str]]:
        folder, file = posixpath.split(source)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        for link in self.xml(listing) if listing in self._names else ():
            if (name := posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")) in self._names:
                yield link, name

    def core_property(self, name: str) -> str:
        return "".join(self.xml(part).findtext(f"{{*}}{name}") or "" for part in self.related("", "core-properties"))


@contextmanager
def open_package(data: bytes, limits: ReadingSettings) -> Iterator[Package]:
    """The package, if it unpacks within the limit. Damage that shows while it is read becomes a plain message."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile never yields more of a member than this declared size.
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > limits.max_unpacked_bytes:
                raise UnreadableFileError(
                    f"It unpacks to {size_in_words(unpacked)}, past the limit of "
                    f"{size_in_words(limits.max_unpacked_bytes)}. Split it into smaller files."
                )
            # XML takes ten times its size in memory, so no one part may be larger than a file may be.
            if any(
                m.file_size > limits.max_bytes and m.filename.endswith((".xml", ".rels")) for m in archive.infolist()
            ):
                limit = size_in_words(limits.max_bytes)
                raise UnreadableFileError(f"Its text unpacks past the limit of {limit}. Split it into smaller files.")
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise UnreadableFileError("It is protected by a password. Save a copy without one, and add that.")
            yield Package(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, SyntaxError) as error:
        raise UnreadableFileError(DAMAGED) from error


def size_in_words(size: int) -> str:
    return f"{size / 1024**2:,.1f} MB".replace(".0 ", " ") if size >= 1024**2 else f"{size:,} bytes"
