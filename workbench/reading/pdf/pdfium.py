"""The way into PDFium: one lock, plain messages for files that it refuses, and calls made in bulk."""

import ctypes
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import repeat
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
    try:
        yield document
    finally:
        with LOCK:
            document.close()


@contextmanager
def loaded_page(document: pypdfium2.PdfDocument, page_no: int) -> Iterator[pypdfium2.PdfPage]:
    """Holds the lock for one page only, so that a long file does not stall other tabs."""
    with LOCK:
        page = document[page_no - 1]
        try:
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


def rendered(page: pypdfium2.PdfPage, scale: float, *, grey: bool = False) -> NDArray[np.uint8]:
    """The page as it is shown, in RGB or grey, at `scale` pixels a point."""
    width, height = page.get_size()
    bitmap = page.render(
        min(scale, (MOST_RENDERED_PIXELS / (width * height)) ** 0.5), grayscale=grey, rev_byteorder=True
    )
    try:
        pixels: NDArray[np.uint8] = bitmap.to_numpy().copy()
    finally:
        bitmap.close()
    return pixels.reshape(pixels.shape[:2]) if grey else pixels[:, :, :3]


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def each(name: str, *arguments: int | Sequence[int], returns: Any = ctypes.c_int) -> NDArray[Any]:
    """What a PDFium function returns for each row of arguments. A single number stands for all rows."""
    columns = [repeat(argument) if isinstance(argument, int) else argument for argument in arguments]
    return np.fromiter(map(_bare(name, returns), *columns), dtype=returns)


def filled(
    name: str, *arguments: int | Sequence[int], shape: tuple[int, int], dtype: Any, apart: bool = False, blank: int = 0
) -> Any:
    """What a PDFium function writes for each row of arguments, into one structure or, if `apart`, one field each.

    A row stays `blank` where the function has nothing to say.
    """
    table = np.full(shape, blank, dtype)
    first = table.ctypes.data
    fields = range(0, table.strides[0], table.itemsize) if apart else [0]
    each(name, *arguments, *(range(first + field, first + table.nbytes, table.strides[0]) for field in fields))
    return table


@cache
def _bare(name: str, returns: Any) -> Callable[..., Any]:
    """The function with plain addresses for pointers.

    Mapped over a page, it costs a third of a call through pypdfium2, which makes reading every character affordable.
    """
    function = getattr(raw, name)
    arguments = [ctypes.c_int if kind is ctypes.c_int else ctypes.c_void_p for kind in function.argtypes]
    return ctypes.PYFUNCTYPE(returns, *arguments)(address(function))
