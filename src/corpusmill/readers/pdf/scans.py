"""Recognised lines, placed on a level page like a PDF's own text."""

import re
from statistics import median
from typing import TYPE_CHECKING

from corpusmill.core.text import UNSPACED, is_chinese
from corpusmill.readers.ocr import Seen, find_rules, recognise
from corpusmill.readers.pdf.geometry import Box, Run, Sheet
from corpusmill.readers.pdf.ruled_tables import take_ruled_tables

if TYPE_CHECKING:
    from PIL.Image import Image

_PAGE_POINTS = 842  # a picture is measured as if it were an A4 page
_LONG_LINE = 10  # ems; such a line's width tells its size better than its box's height does
_SIZE_STEP = 1.07  # long lines that differ by more are in different sizes
_SHORT_LINE_SLACK = 1.3
_FULL_PAGE = 20  # lines
_SIDE_MARGIN = 0.12  # of the width
_FULL_WIDTH = re.compile(f"[{UNSPACED}“”—…①-⑳()]")
_HAN_GAP = re.compile(f"(?<=[{UNSPACED}])(?<![章节条篇]) +(?=[{UNSPACED}])")


def read_scan(picture: "Image", page: int) -> Sheet:
    picture, lines = recognise(picture)
    if not lines:
        return Sheet(page, _PAGE_POINTS, [])
    # As complex numbers, points are levelled and scaled by one product.
    direction = sum(line.corners[1] - line.corners[0] for line in lines)
    level = abs(direction) / direction * _PAGE_POINTS / max(picture.size)
    width, height = picture.size
    edges = [(corner * level).imag for corner in (0, width, height * 1j, width + height * 1j)]

    def box(*points: complex) -> Box:
        xs, ys = [(point * level).real for point in points], [(point * level).imag - min(edges) for point in points]
        return min(xs), min(ys), max(xs), max(ys)

    lines = [line for line in lines if not _is_in_side_margin(line, width)] if len(lines) > _FULL_PAGE else lines
    runs = sorted((_place(line, box(*line.corners)) for line in lines), key=lambda run: run.top)
    _even_sizes(runs)
    for order, run in enumerate(runs):
        run.order = order
    tables, rest = take_ruled_tables(runs, [box(*ends) for ends in find_rules(picture)])
    return Sheet(page, max(edges) - min(edges), tables + rest)


def _is_in_side_margin(line: Seen, width: int) -> bool:
    """A page that is turned for its wide table has its header up one side."""
    middle = sum(line.corners).real / 4 / width
    return min(middle, 1 - middle) < _SIDE_MARGIN and line.height > 4 * line.length


def _place(line: Seen, box: Box) -> Run:
    left, top, right, bottom = box
    text, size = _HAN_GAP.sub("", line.text), 0.8 * (bottom - top)
    ems = (len(text) + len(_FULL_WIDTH.findall(text))) / 2
    if ems >= (3 if is_chinese(text) else _LONG_LINE):
        size = min((right - left) / (ems + 0.2), 1.3 * size)
    return Run(text, left, top, right, bottom, max(size, 1.0), spaced=True)


def _even_sizes(runs: list[Run]) -> None:
    """Give lines of about one size exactly one size, as paragraphs and headings are told by it."""
    groups: list[list[float]] = []
    for size in sorted(run.size for run in runs if run.width > _LONG_LINE * run.size):
        if not groups or size > _SIZE_STEP * median(groups[-1]) * _SIZE_STEP**0.5:
            groups.append([])
        groups[-1].append(size)
    usual = [median(group) for group in groups if len(group) > 1] or [median(run.size for run in runs)]
    above = usual[0]
    for run in runs:
        misfits = {size: max(size / run.size, run.size / size) for size in usual}
        nearest = min(usual, key=misfits.__getitem__)
        if run.width <= _LONG_LINE * run.size and misfits[above] < _SHORT_LINE_SLACK:
            nearest = above  # most likely a paragraph's last line
        if misfits[nearest] < _SHORT_LINE_SLACK:
            run.size = above = nearest
        run.size = round(run.size, 1)
        run.top, run.bottom = run.middle - run.size / 2, run.middle + run.size / 2
