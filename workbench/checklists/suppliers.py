"""Sorts files into suppliers: a folder is one supplier, and so is a file that stands in none."""

import os
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from io import BytesIO
from itertools import chain, count
from pathlib import Path, PurePosixPath

from workbench.documents import Document, Reading, Record
from workbench.errors import ConflictError, UnreadableFileError, WorkbenchError
from workbench.library.intake import Filing, Upload
from workbench.library.names import LONGEST_NAME, folded_name
from workbench.progress import Progress
from workbench.results.checklist import Supplier
from workbench.settings.reading import ReadingSettings
from workbench.text.hashing import digest

MOST_FILES = 1000

# Python unpacks other methods without a bound, whatever size the archive declares.
_BOUNDED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED, _NAME_IN_UTF8 = 0x1, 0x800
# What Finder, Office and Explorer leave in a folder.
_LITTER = (".", "__macosx", "~$", "thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class SupplierFile:
    supplier: str
    upload: Upload
    origin: str = field(default="", compare=False)
    """The ZIP file or the folder that it came in."""


class Added(Record):
    suppliers: dict[str, list[str]]
    """Each supplier's document ids."""
    left_out: list[str]
    """A sentence for each file that could not be read."""


def supplier_files(uploads: Iterable[Upload], limits: ReadingSettings) -> list[SupplierFile]:
    """An upload's name may have folders. ZIP files are unpacked, within one limit for all of them."""
    found: list[list[SupplierFile]] = []
    for upload in uploads:
        room = limits.max_unpacked_bytes - sum(len(each.upload.data) for each in chain(*found))
        inside = _unpacked(upload, room, limits) if upload.file_name.lower().endswith(".zip") else [upload]
        found.append(_by_folder(inside, upload.default_name))
        if sum(map(len, found)) > MOST_FILES:
            raise UnreadableFileError(f"There are more than {MOST_FILES:,} files. Add them in several parts.")
    return _kept_apart(found)


def files_at(given: Sequence[str | Path | SupplierFile], limits: ReadingSettings) -> list[SupplierFile]:
    """A folder is read as a ZIP file of it would be."""
    if isinstance(given, str | Path):
        raise WorkbenchError("files: give a list of paths.")
    found: list[list[SupplierFile]] = []
    for each in given:
        if isinstance(each, SupplierFile):
            found.append([replace(each, origin="")])  # Its supplier has been settled.
        elif (folder := Path(each).resolve()).is_dir():
            inside = {
                str(path.relative_to(folder.parent)): path for path in sorted(folder.rglob("*")) if path.is_file()
            }
            inside = {name: path for name, path in inside.items() if not _is_litter(name.partition(os.sep)[2])}
            if (
                len(inside) > MOST_FILES
                or sum(path.stat().st_size for path in inside.values()) > limits.max_unpacked_bytes
            ):
                raise UnreadableFileError(f"{folder.name} has too many files, or too large ones. Add them in parts.")
            uploads = [
                Upload(file_name=name, data=Upload.from_path(path, limits).data) for name, path in inside.items()
            ]
            found.append(_by_folder(uploads, f"{folder.parent.name} {folder.name}"))
        else:
            found.append(supplier_files([Upload.from_path(each, limits)], limits))
    return _kept_apart(found)


def apart_from(stored: Sequence[Document], files: Sequence[SupplierFile]) -> list[SupplierFile]:
    """A folder named like an earlier supplier is another one, such as "contracts (2)", unless the files are the same.

    Shared text would not tell, since many suppliers sign one template.
    """
    taken = {folded_name(each.supplier) for each in files}
    names = {}
    for name in dict.fromkeys(each.supplier for each in files if each.origin):
        sent = {digest(each.upload.data) for each in files if each.supplier == name}
        for other in _numbered(name):
            prefix = f"{folded_name(other)} - "
            theirs = {each.sha256 for each in stored if f"{folded_name(each.name)} - ".startswith(prefix)}
            if (theirs <= sent or sent <= theirs) and (other == name or folded_name(other) not in taken):
                names[name] = other
                taken.add(folded_name(other))
                break
    return [replace(each, supplier=names.get(each.supplier, each.supplier)) for each in files]


def packed(files: Sequence[SupplierFile]) -> bytes:
    """A ZIP file, for `unpacked` to read back in a job."""
    with zipfile.ZipFile(buffer := BytesIO(), "w") as archive:
        for number, each in enumerate(files):
            archive.writestr(f"{number}/{each.supplier.replace('/', '∕')}/{each.upload.file_name}", each.upload.data)
    return buffer.getvalue()


def unpacked(data: bytes) -> list[SupplierFile]:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        named = [(member.split("/", 2), archive.read(member)) for member in archive.namelist()]
    return [SupplierFile(supplier, Upload(file_name=name, data=data)) for (_, supplier, name), data in named]


def add_all(files: Sequence[SupplierFile], add: Callable[[Upload, Filing], Document], progress: Progress) -> Added:
    """A file that cannot be read is left out alone. One that a supplier has sent before becomes a new version."""
    added, names = Added(suppliers={}, left_out=[]), set()
    for done, each in enumerate(files):
        progress(f"Reading {each.upload.file_name}", done, len(files))
        stem = each.upload.default_name
        name = (stem if stem == each.supplier else f"{each.supplier} - {stem}")[:LONGEST_NAME]
        try:
            twin = folded_name(name) in names
            # A loose "contract.pdf" may be anyone's, so it must share text with the one that it would replace.
            document = add(each.upload, Filing(name=name, separate=twin, new_version=not twin and name != stem))
        except (UnreadableFileError, ConflictError) as error:
            added.left_out.append(f"{each.supplier}: a file was left out. {error}")
            continue
        names.add(folded_name(name))
        # Two loose files of one name are two suppliers.
        added.suppliers.setdefault(document.name if stem == each.supplier else each.supplier, []).append(document.id)
    if not added.suppliers:
        raise WorkbenchError(" ".join(["files: there is none that can be read.", *added.left_out[:3]]))
    unread = [each.supplier for each in files if each.supplier != each.upload.default_name]
    unread = [name for name in dict.fromkeys(unread) if name not in added.suppliers]
    added.left_out[:0] = [f"{name}: none of the files that were sent could be read or checked." for name in unread]
    return added


def with_suppliers(
    earlier: Sequence[Supplier], more: Mapping[str, Sequence[Reading]], document: Callable[[str], Document]
) -> dict[str, list[str]]:
    """A supplier that is there already gains the documents, and a new version takes the old one's place."""
    joined: dict[str, tuple[str, dict[str, str]]] = {}
    added = [(name, tuple(reading.document_id for reading in readings)) for name, readings in more.items()]
    for name, ids in [*((each.name, each.document_ids) for each in earlier), *added]:
        joined.setdefault(folded_name(name), (name, {}))[1].update({document(id_).series_id: id_ for id_ in ids})
    return {name: list(versions.values()) for name, versions in joined.values()}


def _numbered(name: str) -> Iterator[str]:
    return chain([name], (f"{name} ({number})" for number in count(2)))


def _kept_apart(uploads: Sequence[Sequence[SupplierFile]]) -> list[SupplierFile]:
    """Two suppliers may each send a folder "contracts". Read together, one's clause would count for the other."""
    files: list[SupplierFile] = []
    for upload in uploads:  # Their ZIP files may have one name too.
        taken = {folded_name(each.origin) for each in files if each.origin}
        files += [
            replace(each, origin=next(name for name in _numbered(each.origin) if folded_name(name) not in taken))
            for each in upload
        ]
    origins = Counter(name for name, _ in {(folded_name(each.supplier), each.origin) for each in files if each.origin})
    return [
        replace(each, supplier=f"{each.origin} - {each.supplier}")
        if each.origin and origins[folded_name(each.supplier)] > 1
        else each
        for each in files
    ]


def _is_wrapped(paths: Sequence[tuple[str, ...]]) -> bool:
    """Whether one folder stands around all the suppliers' folders. Beside loose files, it must hold several."""
    filed = [path for path in paths if len(path) > 1]
    inner = {path[1] for path in filed if len(path) > 2}
    fewest = 1 if len(filed) == len(paths) else 2
    return len({path[0] for path in filed}) == 1 and len(inner) >= fewest


def _by_folder(uploads: Sequence[Upload], origin: str) -> list[SupplierFile]:
    paths = [PurePosixPath(upload.file_name.replace("\\", "/").lstrip("/")).parts for upload in uploads]
    while _is_wrapped(paths):
        paths = [path[1:] or path for path in paths]
    files = [Upload(file_name=path[-1], data=upload.data) for path, upload in zip(paths, uploads, strict=True)]
    return [
        SupplierFile(path[0], file, origin) if len(path) > 1 else SupplierFile(file.default_name, file)
        for path, file in zip(paths, files, strict=True)
    ]


def _unpacked(upload: Upload, room: int, limits: ReadingSettings) -> list[Upload]:
    name = upload.file_name
    try:
        with zipfile.ZipFile(BytesIO(upload.data)) as archive:
            members = [
                member for member in archive.infolist() if not member.is_dir() and not _is_litter(member.filename)
            ]
            sizes = [member.file_size for member in members]
            if len(members) > MOST_FILES:
                raise UnreadableFileError(f"{name} has more than {MOST_FILES:,} files. Add them in several parts.")
            if sum(sizes) > room or max(sizes, default=0) > limits.max_bytes:
                raise UnreadableFileError(
                    f"{name} unpacks to more than {limits.max_unpacked_bytes / 1024**2:g} MB, or holds a file of more "
                    f"than {limits.max_bytes / 1024**2:g} MB. Add its files in several parts."
                )
            if any(member.compress_type not in _BOUNDED or member.flag_bits & _ENCRYPTED for member in members):
                raise UnreadableFileError(f"{name} has a password, or an unusual compression. Pack it again without.")
            return [Upload(file_name=_name(member), data=_read(archive, member)) for member in members]
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise UnreadableFileError(f"{name} is damaged, or no ZIP file. Get another copy.") from error


def _name(member: zipfile.ZipInfo) -> str:
    """Finder writes UTF-8 without saying so, which Python then reads as the old DOS encoding."""
    with suppress(UnicodeError):
        if not member.flag_bits & _NAME_IN_UTF8:
            return unicodedata.normalize("NFC", member.filename.encode("cp437").decode())
    return member.filename


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Asking for no more than it declares bounds what is unpacked."""
    with archive.open(member) as file:
        return file.read(member.file_size)


def _is_litter(path: str) -> bool:
    parts = PurePosixPath(path.replace("\\", "/").lower()).parts
    return not parts or any(part.startswith(_LITTER) and part != ".." for part in parts)
