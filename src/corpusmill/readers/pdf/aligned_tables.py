"""Tables with no lines between their columns, told by text that lines up."""

from bisect import bisect_right
from statistics import median

from corpusmill.readers.labels import BULLET, EQUATION_NUMBER, is_numbered
from corpusmill.readers.pdf.geometry import Run, covered_spans, group_rows
from corpusmill.readers.pdf.lines import join_runs

Spans = list[tuple[float, float]]

_MIN_ROWS = 3
_MAX_ROW_GAP = 3.5  # ems
_MAX_CELL_WIDTH = 14
_MAX_LOOSE_ROWS = 3  # rows in a row with a single cell


def lines_and_tables(rows: list[list[Run]]) -> list[Run]:
    """Each row as a line, except those that make tables."""
    found, start = [], 0
    while start < len(rows):
        end, columns = _extent(rows, start)
        if _is_table(rows[start:end], columns):
            found.append(_table(rows[start:end], columns))
            start = end
        else:
            found.append(join_runs(rows[start]))
            start += 1
    return found


def take_wide_tables(runs: list[Run]) -> list[Run]:
    """Find tables of short cells before the page is cut into columns, as a gutter may run through one."""
    rows = group_rows(runs)
    found: list[Run] = []
    start = 0
    while start < len(rows):
        end, columns = _extent(rows, start) if len(rows[start]) > 2 and _has_short_cells(rows[start]) else (start, [])
        if _is_table(rows[start:end], columns) and all(map(_has_short_cells, rows[start:end])):
            found.append(_table(rows[start:end], columns))
        else:
            found += [run for row in rows[start : max(end, start + 1)] for run in row]
        start = max(end, start + 1)
    return found


def _has_short_cells(row: list[Run]) -> bool:
    ems = [run.width / run.size for run in row]
    return max(ems) < _MAX_CELL_WIDTH and (len(row) < 3 or median(ems) < _MAX_CELL_WIDTH / 2)


def _columns(row: list[Run], known: Spans) -> Spans:
    return covered_spans([*known, *((run.left, run.right) for run in row)], 0.7 * row[0].size)


def _extent(rows: list[list[Run]], start: int) -> tuple[int, Spans]:
    """How far the rows from `start` keep their columns apart, and those columns."""
    end, columns = start, _columns(rows[start], [])
    if len(columns) < 2 or _is_list_row(rows[start]):
        return end, columns
    for index in range(start, len(rows)):
        row, above = rows[index], rows[max(index - 1, start)][0]
        widened = _columns(row, columns)
        gap = (row[0].top - above.bottom) / above.size
        bridges = any(sum(run.left < right and left < run.right for left, right in columns) > 1 for run in row)
        if row[0].cells or bridges or len(widened) < 2 or gap > _MAX_ROW_GAP or index - end >= _MAX_LOOSE_ROWS:
            break
        if len(row) > 1 or (end == index and gap < 0.6 and row[0].left > columns[0][1]):
            end, columns = index + 1, widened
    return end, columns


def _is_list_row(row: list[Run]) -> bool:
    label = row[0].text + " "
    return len(row) == 2 and len(label) < 10 and bool(BULLET.fullmatch(label) or is_numbered(label))


def _is_table(rows: list[list[Run]], columns: Spans) -> bool:
    full = [row for row in rows if len(row) > 1]
    runs = [run for row in full for run in row]
    if len(full) < _MIN_ROWS or sum(run.face != "text" for run in runs) > len(runs) / 2:
        return False
    has_signs = len(full) < 5 or any(run.face == "math" for run in runs)
    if has_signs and len(columns) < 4 and any(EQUATION_NUMBER.fullmatch(row[-1].text) for row in full):
        return False
    spread_out = sum(len(run.text) == 1 and run.text.isalpha() for run in runs) > len(runs) / 2
    labelled = all(row[0].text.endswith((":", "：")) for row in full)
    return not spread_out and not (labelled and len(columns) == 2)


def _table(rows: list[list[Run]], columns: Spans) -> Run:
    starts = [left for left, _ in columns]
    gaps = [below[0].top - above[0].bottom for above, below in zip([rows[0], *rows], rows, strict=False)]
    size = rows[0][0].size
    row_gap = median([gap for gap, row in zip(gaps[1:], rows[1:], strict=True) if len(row) == len(columns)] or [0])
    cells: list[list[str]] = []
    for row, gap in zip(rows, gaps, strict=True):
        placed: list[list[Run]] = [[] for _ in columns]
        for run in row:
            placed[max(bisect_right(starts, run.left) - 1, 0)].append(run)
        texts = [join_runs(runs).text if runs else "" for runs in placed]
        wrapped = gap < row_gap - 0.2 * size or (len(row) == 1 and not placed[0] and gap < 0.6 * size)
        if cells and not all(texts) and wrapped:
            cells[-1] = [f"{above}\n{text}".strip() for above, text in zip(cells[-1], texts, strict=True)]
        else:
            cells.append(texts)
    return Run(
        "", starts[0], rows[0][0].top, columns[-1][1], rows[-1][0].bottom, size, order=rows[0][0].order, cells=cells
    )
