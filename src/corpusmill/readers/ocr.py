"""Text from pictures, by rapidocr with the models that its wheel carries."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from corpusmill.core.errors import how_to_install
from corpusmill.readers.base import ReadParams, UnreadableError, missing_tool

if TYPE_CHECKING:
    from PIL.Image import Image

SIDE_PIXELS = 2000  # rapidocr scales anything larger down to this

_SURE = 0.9  # a page's mean confidence; below it the page may be upside down
_SAMPLES = 5  # lines that are read both ways up
_LEGIBLE = 0.6  # a line's confidence
_STRIP_MARGIN = 100  # pixels, as are the next two
_MIN_RULE_PIXELS = 61
_MAX_RULE_THICKNESS = 10


class Seen(NamedTuple):
    text: str
    corners: list[complex]  # clockwise from the top left
    confidence: float

    @property
    def length(self) -> float:
        return abs(self.corners[1] - self.corners[0])

    @property
    def height(self) -> float:
        return abs(self.corners[3] - self.corners[0])


def require_ocr(params: ReadParams) -> None:
    if not params.ocr:
        raise UnreadableError("needs_ocr", "only OCR can read this: set clean.read.ocr to true")
    try:
        _engine()
    except ImportError:
        raise missing_tool("only OCR can read this, and it needs the `ocr` extra", how_to_install("ocr")) from None


@cache
def _engine() -> Any:
    import onnxruntime  # type: ignore[import-untyped]
    import rapidocr

    onnxruntime.set_default_logger_severity(3)
    folder = Path(rapidocr.__file__).with_name("models")
    models = {part: sorted(folder.glob(f"*_{part.lower()}_*.onnx")) for part in ("Det", "Cls", "Rec")}
    if not all(models.values()):
        raise ImportError("rapidocr has lost its models")
    return rapidocr.RapidOCR(
        params={
            **{f"{part}.model_path": str(paths[0]) for part, paths in models.items()},  # or it may download them
            "Global.log_level": "critical",
            "Global.use_cls": False,  # it turns single lines the wrong way; whole pages are turned here
            "Global.text_score": 0.0,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # files are already read side by side
        }
    )


def recognise(picture: "Image") -> tuple["Image", list[Seen]]:
    """The picture, turned so that its lines run from left to right, and those lines."""
    picture = picture.convert("RGB")
    picture.thumbnail(_fitting_size(*picture.size))
    lines = _see(picture)
    sideways = sum(line.height for line in lines) > sum(line.length for line in lines)
    if lines and (sideways or _confidence(lines) < _SURE):
        samples = _longest_lines(picture, lines)
        # A turn to the left also lays Chinese that is set in columns flat.
        angle = max((90, 270) if sideways else (0, 180), key=lambda angle: _legibility(samples, angle))
        if angle:
            picture = picture.rotate(angle, expand=True)
            lines = _see(picture)
    return picture, [line for line in lines if line.confidence >= _LEGIBLE]


def _longest_lines(picture: "Image", lines: list[Seen]) -> list["Image"]:
    crops = []
    for line in sorted(lines, key=lambda line: -max(line.length, line.height))[:_SAMPLES]:
        xs, ys = [corner.real for corner in line.corners], [corner.imag for corner in line.corners]
        crops.append(picture.crop((int(min(xs)), int(min(ys)), int(max(xs)), int(max(ys)))))
    return crops


def _legibility(samples: list["Image"], angle: int) -> float:
    return sum(sum(_engine()(sample.rotate(angle, expand=True), use_det=False).scores) for sample in samples)


def _fitting_size(width: int, height: int) -> tuple[int, int]:
    """A long screenshot keeps its width, and is read in strips."""
    longest = max(SIDE_PIXELS, SIDE_PIXELS * max(width, height) // (2 * min(width, height)))
    return longest, longest


def _see(picture: "Image") -> list[Seen]:
    """Strips overlap, and a line belongs to the strip that has it away from its edge."""
    lines = []
    step = SIDE_PIXELS - 2 * _STRIP_MARGIN
    tops = range(0, max(picture.height - 2 * _STRIP_MARGIN, 1), step)
    for top in tops:
        strip = picture.crop((0, top, picture.width, min(top + SIDE_PIXELS, picture.height)))
        result = _engine()(strip, use_det=True)
        if not getattr(result, "txts", None):
            continue
        for box, text, confidence in zip(result.boxes, result.txts, result.scores, strict=True):
            line = Seen(text.strip(), [complex(x, y + top) for x, y in box], confidence)
            middle = sum(line.corners).imag / 4
            if line.text and min(max((middle - _STRIP_MARGIN) // step, 0) * step, tops[-1]) == top:
                lines.append(line)
    return lines


def _confidence(lines: list[Seen]) -> float:
    return sum(line.confidence * line.length for line in lines) / (sum(line.length for line in lines) or 1)


def find_rules(picture: "Image") -> Iterator[tuple[complex, complex]]:
    """The ends of the long thin lines in a picture."""
    import cv2
    import numpy as np

    grey = np.asarray(picture.convert("L"))
    ink = cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 15, 20)
    for across, pixels in ((True, ink), (False, np.ascontiguousarray(ink.T))):
        thickened = cv2.dilate(pixels, np.ones((3, 1), np.uint8))  # a slanting line climbs in steps
        strokes = cv2.morphologyEx(thickened, cv2.MORPH_OPEN, np.ones((1, _MIN_RULE_PIXELS), np.uint8))
        for outline in cv2.findContours(strokes, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            points = outline.reshape(-1, 2).tolist()
            (x0, y0), (x1, y1) = min(points), max(points)
            if cv2.contourArea(outline) < _MAX_RULE_THICKNESS * (x1 - x0):
                yield (complex(x0, y0), complex(x1, y1)) if across else (complex(y0, x0), complex(y1, x1))
