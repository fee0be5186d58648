"""Reading order: down each column, then on to the next."""

from itertools import chain, pairwise

from corpusmill.readers.labels import ends_sentence
from corpusmill.readers.pdf.geometry import Run, covered_spans, group_rows, main_style

Spans = list[tuple[float, float]]

_MIN_GUTTER = 0.7  # ems, as are the rest
_SECTION_GAP = 1.8
_MIN_PROSE_WIDTH = 10
_MIN_BOX_WIDTH = 6
_MAX_OPENING_LINES = 4
_MAX_DEPTH = 8


def split_columns(runs: list[Run], depth: int = 0) -> list[list[Run]]:
    """The page's regions in reading order. Each is read from top to bottom."""
    em = main_style(runs).size
    bands = _bands(runs)
    regions: list[list[Run]] = []
    start = done = 0
    while start < len(bands) and depth < _MAX_DEPTH:
        end, spans = _reach_down(bands, start, em)
        gutter = _find_gutter(list(chain(*bands[start:end])), spans, em)
        if gutter is None:
            start = max((start + end) // 2, start + 1)
            continue
        start -= _reach_up(bands[done:start], bands[start], gutter, em)
        body = list(chain(*bands[start:end]))
        regions.append(list(chain(*bands[done:start])))
        regions += split_columns([run for run in body if run.left < gutter], depth + 1)
        regions += split_columns([run for run in body if run.left >= gutter], depth + 1)
        start = done = end
    regions.append(list(chain(*bands[done:])))
    return [region for region in regions if region]


def _bands(runs: list[Run]) -> list[list[Run]]:
    """Strips across the page with clear space between them."""
    bands: list[list[Run]] = []
    bottom = 0.0
    for run in sorted(runs, key=lambda run: run.top):
        if not bands or run.top > bottom - 0.1 * run.size:
            bands.append([])
        bands[-1].append(run)
        bottom = max(bottom, run.bottom)
    return bands


def _spans(bands: list[list[Run]], known: Spans, em: float) -> Spans:
    return covered_spans([*known, *((run.left, run.right) for band in bands for run in band)], _MIN_GUTTER * em)


def _reach_down(bands: list[list[Run]], start: int, em: float) -> tuple[int, Spans]:
    """Where the bands from `start` stop leaving a gutter open, and the spans that they cover."""
    spans = _spans(bands[start : start + 2], [], em)
    for index in range(start, len(bands)):
        widened = _spans([bands[index]], spans, em)
        if len(widened) < 2 or (
            index > start and len(spans) > 1 and _is_title_between(bands[index - 1 : index + 2], spans, em)
        ):
            return index - _opening_lines(bands[start:index], em), spans
        spans = widened
    return len(bands), spans


def _opening_lines(bands: list[list[Run]], em: float) -> int:
    """How many of the last bands stand apart from the columns, as the caption of a wide table below does."""
    gaps = [_gap(upper, lower) for upper, lower in pairwise(bands[-_MAX_OPENING_LINES - 1 :])]
    return next((len(gaps) - n for n, gap in enumerate(gaps) if gap > _SECTION_GAP * em and len(bands) > 8), 0)


def _reach_up(above: list[list[Run]], first: list[Run], gutter: float, em: float) -> int:
    """How many bands above belong to a column that starts higher than its neighbour, as beside a picture."""
    count, adjoining = 0, True
    for steps, (lower, band) in enumerate(pairwise([first, *reversed(above)]), 1):
        if any(run.left < gutter < run.right for run in band):
            break
        is_prose = any(run.width > 1.4 * _MIN_PROSE_WIDTH * em and run.size <= em for run in band)
        adjoining = is_prose or (adjoining and _gap(band, lower) < _SECTION_GAP * em)
        count = steps if adjoining else count
    return count


def _is_title_between(bands: list[list[Run]], spans: Spans, em: float) -> bool:
    """Whether the middle one of three bands comes after all the columns, and opens new ones or wide text."""
    if len(bands) < 3 or len(bands[1]) > 1 or bands[1][0].left > spans[0][1]:
        return False
    above, title, below = bands
    opens = any(run.right > spans[1][0] for run in below)
    return opens and _gap(above, title) > _SECTION_GAP * em


def _gap(upper: list[Run], lower: list[Run]) -> float:
    return lower[0].top - max(run.bottom for run in upper)


def _find_gutter(runs: list[Run], spans: Spans, em: float) -> float | None:
    """The first gap with text columns on both sides. Gaps in a table or after bullets are not gutters."""
    for left_span, right_span in pairwise(spans):
        gutter = (left_span[1] + right_span[0]) / 2
        left, right = ([run for run in runs if start <= run.left <= end] for start, end in (left_span, right_span))
        if not (left and right):
            continue
        narrower = min(end - start for start, end in (left_span, right_span)) / em
        prose = _prose_lines(left, left_span), _prose_lines(right, right_span)
        if narrower > _MIN_PROSE_WIDTH and min(prose) >= 1 and max(prose) >= 3:
            return gutter
        if prose[0] > 8 and len(right) == 1 and right[0].top < left[0].bottom and ends_sentence(right[0].text):
            return gutter  # a text's last line, alone in its column
        if narrower > _MIN_BOX_WIDTH and _drawn_in_turn(left, right):
            return gutter
    return None


def _prose_lines(runs: list[Run], span: tuple[float, float]) -> int:
    """The number of lines that fill their column, if at least half do."""
    rows = group_rows(run for run in runs if not run.cells)
    full = sum(sum(run.width for run in row) > 0.8 * (span[1] - span[0]) for row in rows)
    return full if 2 * full >= len(rows) else 0


def _drawn_in_turn(left: list[Run], right: list[Run]) -> bool:
    """Programs draw a table row by row, but columns and text boxes one after the other."""
    sides = sorted([(run.order, 0) for run in left] + [(run.order, 1) for run in right])
    switches = sum(one[1] != other[1] for one, other in pairwise(sides))
    return min(len(left), len(right)) >= 2 * switches
