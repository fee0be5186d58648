"""CSV and TSV."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from corpusmill.readers.base import MB, Raw, ReadParams, Refusal, UnreadableError, require_size
from corpusmill.readers.decoding import BAD_BYTE, bad_bytes, open_text
from corpusmill.readers.grid import Row, clean_cell
from corpusmill.readers.packing import open_unpacked
from corpusmill.readers.sheets import Sheet, read_sheets, record_header

_DELIMITERS = "\x1f,\t;|"  # the first stands for none: one column
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)  # a first line that Excel understands
_SAMPLE_LINES = 200
_MAX_REREAD_LINES = 1_000_000


def read_delimited(path: Path, params: ReadParams) -> Iterator[Raw | Refusal]:
    limit = params.max_document_mb * MB
    csv.field_size_limit(limit)
    with open_unpacked(path, params) as stream:
        text = open_text(stream)
        lines = iter(lambda: text.readline(limit + 1), "")
        head = list(islice(lines, _SAMPLE_LINES))
        if head and (declared := _DECLARED.fullmatch(head[0])):
            delimiter, head[0] = declared[1], "\n"
        else:
            delimiter = max(_DELIMITERS, key=lambda candidate: _fit(head, candidate, params))
        yield from read_sheets([Sheet("", _rows(chain(head, lines), delimiter, params))], params)


def _fit(lines: list[str], delimiter: str, params: ReadParams) -> tuple[int, int, int]:
    """The width of a header that names a text column, or else the rows of equal width. csv.Sniffer fails on titles."""
    rows = list(_rows(iter(lines), delimiter, params))
    if header := record_header(rows, params):
        return header.width, 0, 0
    widths = Counter(len(row.cells) for row in rows if isinstance(row, Row))
    return max(((0, count, width) for width, count in widths.items() if width > 1), default=(0, 0, 0))


def _rows(lines: Iterator[str], delimiter: str, params: ReadParams) -> Iterator[Row | Refusal]:
    """A quote that is never closed would swallow the rows after it, so those are read again."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            require_size(len(line), params.max_document_mb, "max_document_mb")
            taken.append(line)
            yield line

    number, repeated = 1, 0
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield _row(number, cells)
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield _misquoted(number, taken[0], delimiter)
            again.extendleft(reversed(taken[1:]))
            number, repeated = number + 1, repeated + len(taken)
            taken.clear()
        if repeated > 20 * number + _MAX_REREAD_LINES:
            raise UnreadableError("invalid_csv", f"quotes do not pair up from line {number}: export the file again")


def _row(number: int, cells: list[str]) -> Row | Refusal:
    return bad_bytes(number) if any(BAD_BYTE in cell for cell in cells) else Row(number, list(map(clean_cell, cells)))


def _misquoted(number: int, line: str, delimiter: str) -> Row | Refusal:
    if line.count('"') % 2:
        return Refusal("invalid_csv", 'a quote is never closed: close it, or write it as ""', line=number)
    if delimiter == "\t":  # most programs write TSV without quoting
        return _row(number, line.split("\t"))
    return _row(number, next(csv.reader([line], delimiter=delimiter)))
