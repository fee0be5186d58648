"""What a page holds besides text: ruled lines, pictures and shapes."""

import ctypes
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]
from msgspec import Struct, field

from corpusmill.readers.pdf.geometry import Box

_THIN = 3.0  # points
_MAX_DEPTH = 8  # of forms within forms
_MAX_SEGMENTS = 2000  # a longer path is a picture


class Drawings(Struct):
    rules: list[Box] = field(default_factory=list)
    picture_area: float = 0.0
    curved_shapes: int = 0  # text that was turned to outlines is many of these
    has_skipped_text: bool = False


def read_drawings(page: Any) -> Drawings:
    found = Drawings()
    left, _, _, top = page.get_bbox()
    to_sheet = pdfium.PdfMatrix(1, 0, 0, -1, -left, top)
    objects = (raw.FPDFPage_GetObject(page.raw, n) for n in range(raw.FPDFPage_CountObjects(page.raw)))
    _visit(objects, to_sheet, found, 0)
    return found


def _visit(objects: Iterator[Any], outer: Any, found: Drawings, depth: int) -> None:
    for item in objects:
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            found.has_skipped_text = found.has_skipped_text or _is_skipped(item)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(item, _matrix(item).multiply(outer), found)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            left, top, right, bottom = _matrix(item).multiply(outer).on_rect(0, 0, 1, 1)
            found.picture_area += (right - left) * (bottom - top)
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _MAX_DEPTH:
            inner = (raw.FPDFFormObj_GetObject(item, n) for n in range(raw.FPDFFormObj_CountObjects(item)))
            _visit(inner, _matrix(item).multiply(outer), found, depth + 1)


def _is_skipped(text: Any) -> bool:
    """PDFium leaves out text that has no width, as lone Han characters do where the machine lacks their font."""
    font = raw.FPDFTextObj_GetFont(text)
    if raw.FPDFFont_GetIsEmbedded(font):
        return False
    left, bottom, right, top, han_width = (ctypes.c_float() for _ in range(5))
    raw.FPDFPageObj_GetBounds(text, left, bottom, right, top)
    if right.value - left.value > 0.01:
        return False
    raw.FPDFFont_GetGlyphWidth(font, ord("一"), 1, han_width)
    return han_width.value > 0.9  # else it is a Latin font's space


def _matrix(item: Any) -> Any:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _add_path(path: Any, matrix: Any, found: Drawings) -> None:
    """A rule is a stroke along an axis, or a thin filled shape. Wider fills only shade cells."""
    strokes = _straight_strokes(path, matrix)
    if strokes is None:
        found.curved_shapes += 1
        return
    fill, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroked)
    for points in strokes:
        for part in pairwise(points) if stroked.value else [points]:
            xs, ys = zip(*part, strict=True)
            narrow, wide = sorted((max(xs) - min(xs), max(ys) - min(ys)))
            if narrow < _THIN and wide > 1:
                found.rules.append((min(xs), min(ys), max(xs), max(ys)))


def _straight_strokes(path: Any, matrix: Any) -> list[list[tuple[float, float]]] | None:
    """The points of each part of a path; None if it has curves."""
    count = raw.FPDFPath_CountSegments(path)
    if count > _MAX_SEGMENTS:
        return None
    strokes: list[list[tuple[float, float]]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return None
        if kind == raw.FPDF_SEGMENT_MOVETO or not strokes:
            strokes.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        strokes[-1].append(matrix.on_point(x.value, y.value))
    return strokes
