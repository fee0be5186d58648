"""The order in which a person reads the shapes on a slide."""

from typing import NamedTuple

from corpusmill.core import Block

_SLACK = 0.15  # of a shape's extent: boxes overlap a little where their text does not
_ALIGNED = 60_000  # about 5 points, in Office's units


class Shape(NamedTuple):
    start: tuple[float, float]  # left and top
    extent: tuple[float, float]
    blocks: list[Block]
    role: str = ""  # a placeholder's type
    size: int = 0  # of its largest type, where the shape itself says so


def reading_order(shapes: list[Shape]) -> list[Shape]:
    """Bands from the top, and in each band columns from the left."""
    bands: list[list[Shape]] = []
    for band in _split(shapes, 1):
        if bands and _continues_columns(bands[-1], band):
            bands[-1] += band
        else:
            bands.append(band)
    groups = bands if len(bands) > 1 else _split(shapes, 0)
    if len(groups) < 2:
        return sorted(shapes, key=lambda shape: (shape.start[1] // _ALIGNED, shape.start[0]))
    return [shape for group in groups for shape in reading_order(group)]


def _split(shapes: list[Shape], axis: int) -> list[list[Shape]]:
    groups: list[list[Shape]] = []
    end = float("-inf")
    for shape in sorted(shapes, key=lambda shape: shape.start[axis] + _SLACK * shape.extent[axis]):
        if shape.start[axis] + _SLACK * shape.extent[axis] > end:
            groups.append([])
        groups[-1].append(shape)
        end = max(end, shape.start[axis] + (1 - _SLACK) * shape.extent[axis])
    return groups


def _continues_columns(upper: list[Shape], lower: list[Shape]) -> bool:
    """Cards side by side, each a caption above its text, are read card by card. A label beside its text is a row."""
    above, below = _split(upper, 0), _split(lower, 0)
    if not 1 < len(above) == len(below) == len(_split(upper + lower, 0)):
        return False
    return all(_length(top) < _length(bottom) / 1.5 for top, bottom in zip(above, below, strict=True))


def _length(shapes: list[Shape]) -> int:
    return sum(len(block.text) for shape in shapes for block in shape.blocks)
