"""Text from pictures, by rapidocr with the models that its wheel carries."""

import math
import re
from functools import cache
from statistics import median
from typing import TYPE_CHECKING, Any, NamedTuple

from corpusmill.core.text import UNSPACED
from corpusmill.readers.base import ReadParams, UnreadableError, missing_tool
from corpusmill.readers.pdf.geometry import Run, Sheet

if TYPE_CHECKING:
    from PIL.Image import Image

_SURE = 0.9  # a page's mean confidence; below it the page is tried upside down too
_LEGIBLE = 0.6  # a line's confidence
_PAGE_POINTS = 842  # a picture is measured as if it were an A4 page
_SAME_SIZE = 1.25  # boxes around one size of type differ by up to this factor
_UNSPACED = re.compile(f"[{UNSPACED}]")
_HAN_GAP = re.compile(f"(?<=[{UNSPACED}])(?<![章节条篇]) +(?=[{UNSPACED}])")


class Seen(NamedTuple):
    text: str
    corners: list[complex]  # clockwise from the start of the line's top
    confidence: float


def require_ocr(params: ReadParams) -> None:
    if not params.ocr:
        raise UnreadableError("needs_ocr", "only OCR can read this: set clean.read.ocr to true")
    try:
        _engine()
    except ImportError:
        install = "run `pip install '.[ocr]'` in Corpusmill's source folder"
        raise missing_tool("only OCR can read this, and it needs the `ocr` extra", install) from None


@cache
def _engine() -> Any:
    import onnxruntime  # type: ignore[import-untyped]
    from rapidocr import RapidOCR  # type: ignore[import-untyped]

    onnxruntime.set_default_logger_severity(3)
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,  # it turns single lines the wrong way; whole pages are turned here
            "Global.text_score": 0.0,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # files are already read side by side
        }
    )


def recognise(picture: "Image", page: int) -> Sheet:
    """The lines of a picture, set upright whichever way it lay."""
    lines = _see(picture)
    if lines and _confidence(lines) < _SURE:
        lines = max(lines, _see(picture.rotate(180)), key=_confidence)
    lines = [line for line in lines if line.confidence >= _LEGIBLE]
    if not lines:
        return Sheet(page, _PAGE_POINTS, [])
    # As complex numbers, points are turned and scaled by one product.
    direction = sum(line.corners[1] - line.corners[0] for line in lines)
    upright = abs(direction) / direction * _PAGE_POINTS / max(picture.size)
    width, height = picture.size
    edges = [(corner * upright).imag for corner in (0, width, height * 1j, width + height * 1j)]
    runs = [_place(line, upright, min(edges)) for line in lines]
    _even_sizes(runs)
    for order, run in enumerate(sorted(runs, key=lambda run: run.top)):
        run.order = order
    return Sheet(page, max(edges) - min(edges), runs)


def _see(picture: "Image") -> list[Seen]:
    result = _engine()(picture.convert("RGB"))
    if not getattr(result, "txts", None):
        return []
    lines = []
    for box, text, confidence in zip(result.boxes, result.txts, result.scores, strict=True):
        corners = [complex(x, y) for x, y in box]
        if len(text) > 1 and abs(corners[3] - corners[0]) >= 1.5 * abs(corners[1] - corners[0]):
            corners = corners[1:] + corners[:1]  # rapidocr reads a tall box from top to bottom
        if text.strip():
            lines.append(Seen(_HAN_GAP.sub("", text.strip()), corners, confidence))
    return lines


def _confidence(lines: list[Seen]) -> float:
    lengths = [abs(line.corners[1] - line.corners[0]) for line in lines]
    return sum(line.confidence * length for line, length in zip(lines, lengths, strict=True)) / (sum(lengths) or 1)


def _place(line: Seen, upright: complex, page_top: float) -> Run:
    corners = [corner * upright for corner in line.corners]
    left, right = min(corner.real for corner in corners), max(corner.real for corner in corners)
    middle = sum(corners).imag / 4 - page_top
    size = 0.8 * min(abs(corners[3] - corners[0]), abs(corners[2] - corners[1]))
    ems = (len(line.text) + len(_UNSPACED.findall(line.text))) / 2
    if ems > 4:  # a long line's width says more than its box's height
        size = min((right - left) / ems, 1.3 * size)
    return Run(line.text, left, middle - size / 2, right, middle + size / 2, max(size, 1.0), spaced=True)


def _even_sizes(runs: list[Run]) -> None:
    """Give lines of about one size exactly one size, as paragraphs and headings are told by it."""
    usual = median(run.size for run in runs for _ in run.text)
    for run in runs:
        steps = math.trunc(math.log(run.size / usual, _SAME_SIZE))
        run.size = round(usual * _SAME_SIZE**steps, 1)
        run.top, run.bottom = run.middle - run.size / 2, run.middle + run.size / 2
