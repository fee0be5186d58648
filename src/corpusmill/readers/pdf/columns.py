"""Reading order: down each column, then on to the next."""

from itertools import pairwise

from corpusmill.readers.pdf.geometry import Run, covered_spans, group_rows, main_style

Spans = list[tuple[float, float]]

_MIN_GUTTER = 0.7  # ems, as are the rest
_SECTION_GAP = 1.8
_MIN_PROSE_WIDTH = 10
_MIN_BOX_WIDTH = 6
_MAX_DEPTH = 8


def split_columns(runs: list[Run], depth: int = 0) -> list[list[Run]]:
    """The page's regions in reading order. Each is read from top to bottom."""
    em, _ = main_style(runs)
    bands = _bands(runs)
    regions: list[list[Run]] = []
    start = done = 0
    while start < len(bands) and depth < _MAX_DEPTH:
        end, spans = _reach(bands, range(start, len(bands)), _spans(bands[start : start + 2], [], em), em)
        body = [run for band in bands[start : start + end] for run in band]
        gutter = _find_gutter(body, spans, em)
        if gutter is None:
            start += max(end // 2, 1)
            continue
        above, _ = _reach(bands, range(start - 1, done - 1, -1), spans, em, gutter)
        body += [run for band in bands[start - above : start] for run in band]
        regions.append([run for band in bands[done : start - above] for run in band])
        regions += split_columns([run for run in body if run.left < gutter], depth + 1)
        regions += split_columns([run for run in body if run.left >= gutter], depth + 1)
        start = done = start + end
    regions.append([run for band in bands[done:] for run in band])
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


def _reach(
    bands: list[list[Run]], indexes: range, spans: Spans, em: float, gutter: float | None = None
) -> tuple[int, Spans]:
    """How many of the bands leave a gutter open (this one, if given), and the spans that they then cover."""
    for count, index in enumerate(indexes):
        widened = _spans([bands[index]], spans, em)
        closed = len(widened) < 2 if gutter is None else any(left < gutter < right for left, right in widened)
        upper, lower = sorted((index, index - indexes.step))
        if closed or ((count or gutter) and _stands_apart(bands[index], bands[upper], bands[lower], em)):
            return count, spans
        spans = widened
    return len(indexes), spans


def _stands_apart(band: list[Run], upper: list[Run], lower: list[Run], em: float) -> bool:
    """Whether a band is a title between two sets of columns."""
    return len(band) == 1 and lower[0].top - max(run.bottom for run in upper) > _SECTION_GAP * em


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
