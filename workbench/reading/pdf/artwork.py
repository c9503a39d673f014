"""What is drawn on a PDF page beside its text: rules, filled areas and pictures."""

import ctypes
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as raw

from workbench.reading.pdf.pdfium import address, all_of, annotations, each, pointers

# Left, bottom, right and top in the page's own coordinates.
Box = tuple[float, float, float, float]

# In points. A word processor strikes text through with less than one; PDFium's bounds add the pen's width twice.
THICKEST_RULE = 3.2
# A path with more segments is a drawing, and not worth taking apart for rules.
MOST_SEGMENTS = 600
DEEPEST_FORM = 12
LONGEST_ARROWHEAD = 16
# A circle is four curves of three points each. A rounded box has straight sides between them.
POINTS_OF_ROUND_FRAME = range(13, 20)
# In points. A smaller ring is a bullet.
SMALLEST_ROUND_FRAME = 8


@dataclass(slots=True)
class Artwork:
    rules: list[Box] = field(default_factory=list)
    areas: list[Box] = field(default_factory=list)
    """Whatever could cover text or swallow it, pictures included."""
    boxes: list[Box] = field(default_factory=list)
    """The filled parts of a path that has several."""
    borders: list[Box] = field(default_factory=list)
    """The sides of outlined rectangles, which some tables have instead of rules."""
    pictures: list[Box] = field(default_factory=list)
    frames: list[Box] = field(default_factory=list)
    """Those rectangles, whole, and the bounds of outlined circles and rounded boxes."""
    arrowheads: int = 0
    struck: list[Box] = field(default_factory=list)
    """Text that a strike-out annotation crosses."""


def read_artwork(page: pypdfium2.PdfPage, known_text: Collection[int]) -> Artwork:
    """`known_text` are the addresses of objects that need no look, which on most pages is nearly all."""
    artwork = Artwork()
    count = raw.FPDFPage_CountObjects(page)
    objects = each("FPDFPage_GetObject", all_of(page), range(count), returns=ctypes.c_size_t)
    others = list(set(objects.tolist()).difference(known_text))
    _collect(artwork, np.array(others, np.uint64), pypdfium2.PdfMatrix(), 0)
    for note in annotations(page):
        kind = raw.FPDFAnnot_GetSubtype(note)
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            artwork.struck += _marked_boxes(note)
        elif kind in (raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_REDACT, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_HIGHLIGHT):
            artwork.areas += _marked_boxes(note)
    return artwork


def _collect(artwork: Artwork, objects: Any, to_page: pypdfium2.PdfMatrix, depth: int) -> None:
    kinds = each("FPDFPageObj_GetType", pointers(objects.tolist()))
    for index in np.flatnonzero(kinds != raw.FPDF_PAGEOBJ_TEXT):
        drawn = ctypes.cast(int(objects[index]), raw.FPDF_PAGEOBJECT)
        if kinds[index] == raw.FPDF_PAGEOBJ_FORM:
            if depth < DEEPEST_FORM:
                count = raw.FPDFFormObj_CountObjects(drawn)
                inner = [address(raw.FPDFFormObj_GetObject(drawn, position)) for position in range(count)]
                _collect(artwork, np.array(inner, np.uint64), _matrix(drawn).multiply(to_page), depth + 1)
            continue
        sides = [ctypes.c_float() for _ in range(4)]
        if not raw.FPDFPageObj_GetBounds(drawn, *sides):
            continue
        box = to_page.on_rect(*(side.value for side in sides))
        if _is_thin(box):
            artwork.rules.append(box)
        elif kinds[index] == raw.FPDF_PAGEOBJ_PATH:
            _collect_path(artwork, drawn, box, to_page)
        else:
            artwork.areas.append(box)
            if kinds[index] == raw.FPDF_PAGEOBJ_IMAGE:
                artwork.pictures.append(box)


def _collect_path(artwork: Artwork, path: Any, box: Box, to_page: pypdfium2.PdfMatrix) -> None:
    """One path may hold the rules of many lines."""
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    if fill.value or raw.FPDFPath_CountSegments(path) == 2:
        artwork.areas.append(box)
    if raw.FPDFPath_CountSegments(path) <= MOST_SEGMENTS:
        for points in _subpaths(path, _matrix(path).multiply(to_page)):
            xs, ys = zip(*points, strict=True)
            part = (min(xs), min(ys), max(xs), max(ys))
            if _is_thin(part):
                artwork.rules.append(part)
                if len(points) == raw.FPDFPath_CountSegments(path) == 2:  # A stroke of a broad pen is a bar.
                    pen = (box[3] - box[1] - part[3] + part[1]) / 4
                    artwork.boxes.append((part[0], part[1] - pen, part[2], part[3] + pen))
            elif fill.value and len(set(points)) == 3 and max(part[2] - part[0], part[3] - part[1]) < LONGEST_ARROWHEAD:
                artwork.arrowheads += 1
            elif len(points) in (4, 5):
                left, bottom, right, top = part
                artwork.boxes += [part] if fill.value and part != box else []
                if stroke.value:
                    artwork.frames += [part] if len(set(xs)) == len(set(ys)) == 2 else []
                    artwork.borders += [(x, bottom, x, top) for x in (left, right)]
                    artwork.borders += [(left, y, right, y) for y in (bottom, top)]
            elif stroke.value and _is_round_frame(points, part):
                artwork.frames.append(part)


def _is_round_frame(points: list[tuple[float, float]], bounds: Box) -> bool:
    is_closed = math.dist(points[0], points[-1]) < 1
    return len(points) in POINTS_OF_ROUND_FRAME and is_closed and bounds[2] - bounds[0] >= SMALLEST_ROUND_FRAME


def _subpaths(path: Any, to_page: pypdfium2.PdfMatrix) -> Iterator[list[tuple[float, float]]]:
    x, y = ctypes.c_float(), ctypes.c_float()
    points, starts = [], []
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append(to_page.on_point(x.value, y.value))
        if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            starts.append(index)
    return (points[start:end] for start, end in pairwise([*starts, len(points)]))


def _marked_boxes(note: Any) -> list[Box]:
    boxes = []
    quad, rect = raw.FS_QUADPOINTSF(), raw.FS_RECTF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
        raw.FPDFAnnot_GetAttachmentPoints(note, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        boxes.append((min(xs), min(ys), max(xs), max(ys)))
    if not boxes and raw.FPDFAnnot_GetRect(note, rect):
        boxes.append((rect.left, rect.bottom, rect.right, rect.top))
    return boxes


def _matrix(drawn: Any) -> pypdfium2.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(drawn, matrix)
    return pypdfium2.PdfMatrix.from_raw(matrix)


def _is_thin(box: Box) -> bool:
    return min(box[2] - box[0], box[3] - box[1]) <= THICKEST_RULE
