"""Text with its place on a page. Lengths are in points, from the top left corner of the upright page."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct, field

from corpusmill.readers.fonts import Face

Box = tuple[float, float, float, float]  # left, top, right, bottom

ASCENT = 0.8  # the share of a font's size that lies above the baseline
_MAX_SLANT = math.radians(12)


class Run(Struct):
    """A word, a stretch of a line or a whole line; or a table, which has `cells` and no text."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    weight: int = 0  # 0 regular, 1 a Hei face (which Chinese uses for emphasis), 2 bold
    face: Face = "text"
    spaced: bool = False  # the file has a space before it
    order: int = 0  # its place in the order of drawing
    cells: list[list[str]] = field(default_factory=list)  # a cell's lines are still apart

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


class Sheet(Struct):
    """The text of a page that runs in one direction, turned upright."""

    page: int
    height: float
    runs: list[Run]
    turned: bool = False  # against the main text of its page


class Body(NamedTuple):
    """The size and the weight that most characters have."""

    size: float
    weight: int


def turn_box(box: Box, turns: int, width: float, height: float) -> Box:
    """Where a box lies after its page is given `turns` quarter turns clockwise."""
    left, top, right, bottom = box
    for _ in range(turns):
        left, top, right, bottom = height - bottom, left, height - top, right
        width, height = height, width
    return left, top, right, bottom


def upright_turns(angle: float) -> int | None:
    """The quarter turns that set text at this angle upright. None for slanted text: a watermark or a stamp."""
    turns = round(angle / (math.pi / 2))
    return turns % 4 if abs(angle - turns * math.pi / 2) < _MAX_SLANT else None


def share_a_line(one: Run, other: Run) -> bool:
    overlap = min(one.bottom, other.bottom) - max(one.top, other.top)
    return overlap > 0.45 * min(one.size, other.size)


def group_rows(runs: Iterable[Run]) -> list[list[Run]]:
    """Runs that stand side by side, from top to bottom and each row from left to right."""
    rows: list[list[Run]] = []
    anchor = None
    for run in sorted(runs, key=lambda run: run.top if run.cells else run.middle):
        if anchor and not (anchor.cells or run.cells) and share_a_line(anchor, run):
            rows[-1].append(run)
            anchor = run if run.width > anchor.width else anchor
        else:
            rows.append([run])
            anchor = run
    return [sorted(row, key=lambda run: run.left) for row in rows]


def covered_spans(spans: Iterable[tuple[float, float]], min_gap: float) -> list[tuple[float, float]]:
    """The stretches of an axis that `spans` cover, with gaps under `min_gap` closed."""
    merged: list[tuple[float, float]] = []
    for start, end in sorted(spans):
        if merged and start - merged[-1][1] < min_gap:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def main_style(runs: Iterable[Run]) -> Body:
    counts: Counter[tuple[float, int]] = Counter()
    for run in runs:
        counts[run.size, run.weight] += len(run.text)
    return Body(*max(counts, key=counts.__getitem__, default=(10.0, 0)))
