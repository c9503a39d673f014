"""What lies on a page without being part of it: the answers in a form, comments, pen strokes and attached files."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as raw

from workbench.reading.attachments import Attachment
from workbench.reading.gaps import Gap
from workbench.reading.pdf.glyphs import shown
from workbench.reading.pdf.insets import Inset
from workbench.reading.pdf.pdfium import annotations
from workbench.reading.symbols import NO_ANSWER, box
from workbench.reading.words import tidy

_TICKS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
# A link's description and a pop-up's copy of its comment say nothing new. Free text is read as printed.
_NO_COMMENTS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_FREETEXT)


@dataclass(slots=True)
class Annotations:
    insets: list[Inset] = field(default_factory=list)
    comments: list[Inset] = field(default_factory=list)
    files: list[Attachment] = field(default_factory=list)

    def take(self, page: pypdfium2.PdfPage) -> None:
        """Reads them, and hides each field that was read, so that its answer is not printed a second time."""
        for note in annotations(page):
            kind, rect = raw.FPDFAnnot_GetSubtype(note), raw.FS_RECTF()
            unseen = raw.FPDFAnnot_GetFlags(note) & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW)
            if unseen or kind in _NO_COMMENTS or not raw.FPDFAnnot_GetRect(note, rect):
                continue
            place = shown(np.array([[rect.left, rect.bottom, rect.right, rect.top]]), page)[0]
            if kind == raw.FPDF_ANNOT_WIDGET:
                if page.formenv and (answer := _answer(page.formenv, note)):
                    self.insets.append(Inset(answer, place))
                    raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN)
                continue
            if kind == raw.FPDF_ANNOT_INK:
                self.insets.append(Inset(Gap.HANDWRITING.mark, place))
            elif kind == raw.FPDF_ANNOT_FILEATTACHMENT and (file := raw.FPDFAnnot_GetFileAttachment(note)):
                self.files.append(attached_file(pypdfium2.PdfAttachment(file, page.pdf)))
            if words := _text(raw.FPDFAnnot_GetStringValue, note, b"Contents"):
                author = _text(raw.FPDFAnnot_GetStringValue, note, b"T")
                self.comments.append(Inset(f"{author}: {words}" if author else words, place))


def attached_file(attachment: pypdfium2.PdfAttachment) -> Attachment:
    """One that is damaged comes empty, and is reported as not read."""
    name = _text(raw.FPDFAttachment_GetName, attachment)
    try:
        return Attachment(name, bytes(attachment.get_data()))
    except pypdfium2.PdfiumError:
        return Attachment(name, b"")


def _answer(form: Any, widget: Any) -> str:
    """Empty for a button or a signature, which are read as they are printed."""
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _TICKS:
        return box(bool(raw.FPDFAnnot_IsChecked(form, widget)))
    if kind in _CHOICES:
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        chosen = [n for n in options if raw.FPDFAnnot_IsOptionSelected(form, widget, n)]
        if chosen:
            return ", ".join(_text(raw.FPDFAnnot_GetOptionLabel, form, widget, n) for n in chosen) or NO_ANSWER
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD:
        return ""
    return _text(raw.FPDFAnnot_GetFormFieldValue, form, widget) or NO_ANSWER


def _text(getter: Callable[..., int], *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return tidy(buffer.raw.decode("utf-16-le", errors="replace"))
