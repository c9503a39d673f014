"""Lines of text from a picture of a page, by rapidocr with the models in its wheel."""

import threading
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

import numpy as np
from PIL import Image

from workbench.reading.pdf.lines import Line, Page, joined, level_rows

MODELS = {
    "Det": "PP-OCRv6_det_small.onnx",
    "Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
    "Rec": "PP-OCRv6_rec_small.onnx",
}
# In pixels: A4 at 170 dots an inch. rapidocr scales anything larger down to this.
LONGEST_SIDE = 2000
WIDEST_ASPECT = 2
# Of 255. A page whose pixels differ by less is blank paper.
LEAST_CONTRAST = 24
# The height of the box that the detector draws round a line, in ems, and where in it the baseline runs.
BOX_HEIGHT = 1.3
BASELINE = 0.75
# A scan has no points, so its pages are all given the height of A4.
PAGE_HEIGHT = 842.0
# Lines read upside down come out as noise, at a confidence far below this.
SURE = 0.8
# Below this confidence a line is a speck or a signature.
LEGIBLE = 0.5
# The boxes of lines in one type differ in height by up to this share.
SIZE_NOISE = 0.25

# The engine keeps its options between the steps of a call.
_LOCK = threading.Lock()

# The corners of a box, clockwise from the top left of its text, in pixels.
Corners = Any


def is_blank(picture: Image.Image) -> bool:
    grey = np.asarray(picture.convert("L"))
    return int(grey.max()) - int(grey.min()) < LEAST_CONTRAST


def read_picture(picture: Image.Image, page_no: int) -> Page:
    """The page's lines from top to bottom. A page that lies on its side or its head is turned first."""
    turns, result = 0, _recognised(picture)
    if _lies_sideways(result):
        tried = [(turn, _recognised(picture.rotate(90 * turn, expand=True))) for turn in (1, 3)]
        turns, result = max(tried, key=lambda attempt: _confidence(attempt[1]))
    elif len(result) and _confidence(result) < SURE:
        tried = [(0, result), (2, _recognised(picture.rotate(180)))]
        turns, result = max(tried, key=lambda attempt: _confidence(attempt[1]))
    if not len(result):
        return Page(page_no, PAGE_HEIGHT, by_ocr=True)
    width, height = picture.size[::-1] if turns % 2 else picture.size
    slope = _slope(result.boxes)
    pieces = [
        _line(page_no, " ".join(text.split()), corners, words, slope, (width, height), turns)
        for text, corners, words, score in zip(
            result.txts, result.boxes, result.word_results, result.scores, strict=True
        )
        if text.strip() and score >= LEGIBLE
    ]
    usual = float(np.median([piece.size for piece in pieces])) if pieces else 0.0
    for piece in pieces:
        if abs(piece.size - usual) < SIZE_NOISE * usual:
            piece.size = usual
    return Page(page_no, PAGE_HEIGHT, [joined(row) for row in level_rows(pieces)], by_ocr=True)


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    # Given no paths, it would download a model that is missing or damaged.
    paths = {f"{step}.model_path": str(files("rapidocr") / "models" / name) for step, name in MODELS.items()}
    return RapidOCR(params={"Global.log_level": "critical", "Global.use_cls": False, "Global.text_score": 0.0, **paths})


def _recognised(picture: Image.Image) -> Any:
    # The engine enlarges a picture by its shorter side, so that a thin strip would fill the memory.
    least = max(picture.size) // WIDEST_ASPECT
    paper = Image.new("RGB", (max(picture.width, least), max(picture.height, least)), "white")
    paper.paste(picture)
    with _LOCK:
        return _engine()(paper, return_word_box=True)


def _confidence(result: Any) -> float:
    return float(np.mean(result.scores)) if len(result) else 0.0


def _lies_sideways(result: Any) -> bool:
    if not len(result):
        return False
    widths, heights = np.ptp(result.boxes, axis=1).T
    return bool(heights[heights > 2 * widths].sum() > widths[widths > 2 * heights].sum())


def _slope(boxes: Corners) -> float:
    """How far the scan is askew, going by its longer lines."""
    run, rise = (boxes[:, 1] - boxes[:, 0]).T
    long = run >= np.median(run)
    return float(np.median(rise[long] / np.maximum(run[long], 1)))


def _line(
    page_no: int, text: str, corners: Corners, words: Any, slope: float, size: tuple[int, int], turns: int
) -> Line:
    """The engine's words only say where the letters are: it also parts them where the type is merely wide."""
    if "".join(word for word, _, _ in words or ()) != text.replace(" ", ""):
        words = [(text.replace(" ", ""), 0, corners)]
    letters = []
    for word, _, word_corners in words:
        (left, top), (right, bottom) = np.min(word_corners, axis=0), np.max(word_corners, axis=0)
        letters += [(start, top, end, bottom) for start, end in pairwise(np.linspace(left, right, len(word) + 1))]
    pixels = np.array(letters)[np.cumsum([character != " " for character in text]) - 1]
    points = PAGE_HEIGHT / size[1]
    edges = (pixels[:, 0::2] + slope * pixels[:, 1::2].mean(axis=1, keepdims=True)) * points
    boxes = pixels / (size * 2)
    for _ in range(turns):
        boxes = np.c_[1 - boxes[:, 3], boxes[:, 0], 1 - boxes[:, 1], boxes[:, 2]]
    height = float(np.linalg.norm(corners[3] - corners[0]))
    x, y = corners.mean(axis=0).tolist()
    baseline = (y - slope * x + (BASELINE - 0.5) * height) * points
    places = np.c_[edges, boxes].astype(np.float32)
    return Line(page_no, text, places, float(edges[0, 0]), float(edges[-1, 1]), baseline, height * points / BOX_HEIGHT)
