"""The tables, titles and notes that people lay out on a sheet."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from corpusmill.core import Block, table_block
from corpusmill.core.text import join_wrapped

_NO_VALUE = re.compile(r"NaN|nan|NaT|<NA>|Unnamed: \d+|\x1a")  # what pandas and DOS leave behind
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports stop Excel from dropping leading zeros
_NUMBER = re.compile(r"[-+(¥￥$€]{0,2}\d[\d,./: %)-]*")
_NOTE = re.compile(r"[。：:；]|\.$")
_MAX_TITLE_CHARS = 60
MAX_VALUE_CHARS = 12


class Covered(str):
    """The value of a merged cell, in the columns after its first."""

    __slots__ = ()


class Row(NamedTuple):
    number: int
    cells: list[str]

    @property
    def columns(self) -> set[int]:
        """Those that hold a value of their own."""
        return {column for column, cell in enumerate(self.cells) if cell and not isinstance(cell, Covered)}

    @property
    def values(self) -> list[str]:
        return [cell for cell in self.cells if cell and not isinstance(cell, Covered)]

    @property
    def width(self) -> int:
        return len(self.values)

    @property
    def is_merged(self) -> bool:
        return any(isinstance(cell, Covered) for cell in self.cells)


def clean_cell(cell: str) -> str:
    cell = cell.strip().removeprefix("\ufeff")
    if found := _KEPT_AS_TEXT.fullmatch(cell):
        return found[1]
    return "" if _NO_VALUE.fullmatch(cell) else cell


def grid_blocks(rows: list[Row]) -> list[Block]:
    """`rows` are the filled ones."""
    return [block for band in _bands(rows) for part in _side_by_side(band) for block in _region_blocks(part)]


def _bands(rows: list[Row]) -> Iterator[list[Row]]:
    """Runs of rows. Empty rows end one only where something new starts, since people also leave them in a table."""
    band, columns, in_table = [rows[0]], rows[0].columns, rows[0].width > 1
    for previous, row in pairwise(rows):
        if in_table and row.number > previous.number + 1 and _starts_anew(previous, row, columns):
            yield band
            band, columns, in_table = [], set(), False
        band.append(row)
        columns |= row.columns
        in_table |= row.width > 1
    yield band


def _starts_anew(previous: Row, row: Row, columns: set[int]) -> bool:
    if any(map(_NUMBER.fullmatch, row.values)):
        return not row.columns & columns
    was_number = any(_NUMBER.fullmatch(above) and cell for above, cell in zip(previous.cells, row.cells, strict=False))
    return row.width == 1 or was_number or not row.columns <= columns


def _side_by_side(rows: list[Row]) -> Iterator[list[Row]]:
    """Tables next to each other have empty columns between them, and start or end on different rows."""
    used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})
    runs = [[column for _, column in run] for _, run in groupby(enumerate(used), lambda pair: pair[1] - pair[0])]
    parts = [[Row(row.number, row.cells[run[0] : run[-1] + 1]) for row in rows] for run in runs]
    parts = [[row for row in part if any(row.cells)] for part in parts]
    extents = {(part[0].number, part[-1].number) for part in parts}
    if len(extents) > 1 and all(len(run) > 1 for run in runs) and all(len(part) > 1 for part in parts):
        yield from (band for part in parts for band in _bands(part))
    else:
        yield rows


def _region_blocks(rows: list[Row]) -> Iterator[Block]:
    wide = [position for position, row in enumerate(rows) if row.width > 1]
    start, end = (wide[0], len(rows)) if wide else (len(rows), len(rows))
    while end > start and rows[end - 1].width == 1 and _is_note(rows[end - 1]):
        end -= 1
    while start < end - 2 and _is_preamble(rows[start], rows[start + 1]):
        start += 1
    for position, row in enumerate(rows[:start]):
        text = " ".join(row.values)
        is_title = position == 0 and wide and row.width == 1 and len(text) <= _MAX_TITLE_CHARS
        yield (
            Block("heading", " ".join(text.split()), 1)
            if is_title and not _NOTE.search(text)
            else Block("paragraph", text)
        )
    if start < end:
        yield _table(rows[start:end])
    yield from (Block("paragraph", row.values[0]) for row in rows[end:])


def _is_note(row: Row) -> bool:
    return row.is_merged or bool(_NOTE.search(row.values[0]))


def _is_preamble(row: Row, below: Row) -> bool:
    """A line such as `单位：元    日期：…` between the title and the header."""
    labelled = any(_NOTE.search(value) for value in row.values) or below.number > row.number + 1
    return row.width == 1 or (labelled and row.width < below.width and not any(map(_NUMBER.fullmatch, below.values)))


def _table(rows: list[Row]) -> Block:
    used = sorted(set().union(*(row.columns for row in rows)))
    cells = [[row.cells[column] if column < len(row.cells) else "" for column in used] for row in rows]
    while len(cells) > 2 and _is_upper_header(cells[0], cells[1]):
        cells[:2] = [[" ".join(dict.fromkeys(filter(None, names))) for names in zip(*cells[:2], strict=True)]]
    header = [join_wrapped(cell.splitlines()) for cell in cells[0]]
    return table_block([header, *map(_said_once, cells[1:])])


def _is_upper_header(upper: list[str], lower: list[str]) -> bool:
    """A header cell that is merged over columns, which the row below names one by one."""
    pairs = list(zip(upper, lower, strict=True))
    spanning = any(isinstance(above, Covered) and below and not isinstance(below, Covered) for above, below in pairs)
    reaching_down = any(above and above == below for above, below in pairs)
    return spanning and (reaching_down or not any(map(_NUMBER.fullmatch, lower)))


def _said_once(cells: list[str]) -> list[str]:
    """A price that is merged over two columns holds for both. A remark, or a band across the table, is one text."""
    is_band = Row(0, cells).width == 1
    return ["" if isinstance(cell, Covered) and (is_band or len(cell) > MAX_VALUE_CHARS) else cell for cell in cells]
