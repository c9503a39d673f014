"""The way into PDFium: one lock, plain messages for files that it refuses, and calls made in bulk."""

import ctypes
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice, repeat
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as raw
from numpy.typing import NDArray

from workbench.errors import UnreadableFileError

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

# PDFium is not thread-safe even across documents, and each browser tab is a thread.
LOCK = threading.RLock()
# A poster-sized page is drawn smaller than asked, so that it cannot fill the memory.
MOST_RENDERED_PIXELS = 12_000_000
SCRATCH_ROWS = 1024


@contextmanager
def opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    """The document, which may only be touched under `LOCK`, as `loaded_page` does."""
    with LOCK:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise UnreadableFileError(
                    "This PDF is encrypted. Open it with its password, save a copy without one, and add that copy."
                ) from error
            raise UnreadableFileError(
                "This PDF is damaged or incomplete. Download or export it again, and add the new copy."
            ) from error
        if document.get_formtype() != raw.FORMTYPE_XFA_FULL:
            document.init_forms()
    try:
        yield document
    finally:
        with LOCK:
            document.close()


@contextmanager
def loaded_page(
    document: pypdfium2.PdfDocument, page_no: int, prepare: Callable[[pypdfium2.PdfPage], None] | None = None
) -> Iterator[pypdfium2.PdfPage]:
    """Holds the lock for one page only, so that a long file does not stall other tabs.

    `prepare` sees the page while it still has its annotations.
    """
    with LOCK:
        page = document[page_no - 1]
        try:
            if prepare:
                prepare(page)
            # What was typed into a form is printed with the page, but is no part of its text until flattened.
            typed = {raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT}
            if any(raw.FPDFAnnot_GetSubtype(note) in typed for note in annotations(page)):
                raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
                page.close()
                page = document[page_no - 1]
            yield page
        finally:
            page.close()


def annotations(page: pypdfium2.PdfPage) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        try:
            yield note
        finally:
            raw.FPDFPage_CloseAnnot(note)


def rendered(page: pypdfium2.PdfPage, scale: float) -> NDArray[np.uint8]:
    """The page as it is shown, in RGB, at `scale` pixels a point."""
    width, height = page.get_size()
    bitmap = page.render(min(scale, (MOST_RENDERED_PIXELS / (width * height)) ** 0.5), rev_byteorder=True)
    try:
        return np.array(bitmap.to_numpy()[:, :, :3])
    finally:
        bitmap.close()


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def pointers(addresses: Iterable[int]) -> list[Any]:
    """Addresses as arguments for `each` and `filled`, which would cut a plain number to 32 bits."""
    return list(map(ctypes.c_void_p.from_param, addresses))


def each(name: str, *columns: Iterable[Any], returns: Any = ctypes.c_int) -> NDArray[Any]:
    """What a PDFium function returns for each row of arguments, which are small integers or `pointers`."""
    return np.fromiter(map(_bare(name, returns), *columns), dtype=returns)


def all_of(handle: Any) -> Iterable[Any]:
    """A column that passes the same page, or the same text of a page, in every row."""
    return repeat(pointers([address(handle.raw)])[0])


def filled(
    name: str, *columns: Iterable[Any], rows: int, blank: Sequence[float], dtype: Any, apart: bool = False
) -> Any:
    """What a PDFium function writes for each row of arguments, into one structure or, if `apart`, one field each.

    A row stays `blank` where the function has nothing to say. The caller holds `LOCK`.
    """
    table, fields = _scratch(len(blank), dtype, apart)
    result = np.empty((rows, len(blank)), dtype)
    arguments = list(map(iter, columns))
    for start in range(0, rows, SCRATCH_ROWS):
        table[: rows - start] = blank
        deque(map(_bare(name, None), *(islice(column, SCRATCH_ROWS) for column in arguments), *fields), maxlen=0)
        result[start : start + SCRATCH_ROWS] = table[: rows - start]
    return result


@cache
def _scratch(width: int, dtype: Any, apart: bool) -> tuple[NDArray[Any], list[list[Any]]]:
    """A table for PDFium to write into, and pointers to its rows, which cost more to make than to use."""
    table = np.zeros((SCRATCH_ROWS, width), dtype)
    first, row = table.ctypes.data, table.strides[0]
    offsets = range(0, row, table.itemsize) if apart else [0]
    return table, [pointers(range(first + offset, first + table.nbytes, row)) for offset in offsets]


@cache
def _bare(name: str, returns: Any) -> Callable[..., Any]:
    """The function without checks on its arguments.

    Mapped over a page, it costs a fifth of a call through pypdfium2, which makes reading every character affordable.
    """
    function = ctypes.PYFUNCTYPE(returns)(address(getattr(raw, name)))
    function.argtypes = None  # type: ignore[assignment]
    return function
