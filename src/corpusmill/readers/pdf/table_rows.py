"""A table's rows, made whole over page breaks and under a header of several rows."""

import re

from corpusmill.readers.pdf.joining import Joiner
from corpusmill.readers.pdf.paragraphs import Line, Paragraph

Rows = list[list[str]]

_CONTINUED = re.compile(r"[（(]续[）)]|^续上?表|^[（(]?[接承]上[页表]|\(continued\)|\(cont\.\)", re.I)
_FIGURE = re.compile(r"[-−+(]?[\d,.]*\d[%)]?")


def join_tables(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """A table that opens a page carries on one of the same shape that closed the page before."""
    joined: list[Paragraph] = []
    for paragraph in paragraphs:
        line = paragraph[0]
        captioned = len(joined) > 1 and _CONTINUED.search(joined[-1][0].run.text) is not None
        earlier = joined[-1 - captioned] if joined else None
        if earlier and _carries_on(earlier[-1], line):
            _append_rows(earlier[0].run.cells, line.run.cells)
            earlier.append(line)
            del joined[len(joined) - captioned :]
        else:
            joined.append(paragraph)
    return joined


def _carries_on(last: Line, line: Line) -> bool:
    one, other = last.run, line.run
    if not (one.cells and other.cells and line.column.page == last.column.page + 1):
        return False
    return len(one.cells[0]) == len(other.cells[0]) and abs(one.width - other.width) < 0.15 * one.width


def _append_rows(rows: Rows, more: Rows) -> None:
    repeated = next((n for n, (one, other) in enumerate(zip(rows, more, strict=False)) if one != other), None)
    more = more[min(len(rows), len(more)) if repeated is None else repeated :]
    if more and _is_rest_of(rows[-1], more[0]):
        rows[-1] = [f"{head}\n{tail}".strip() for head, tail in zip(rows[-1], more.pop(0), strict=True)]
    rows += more


def _is_rest_of(row: list[str], rest: list[str]) -> bool:
    """A row cut by the page goes on only in cells that were already as long as what follows."""
    pairs = list(zip(row, rest, strict=True))
    if not any(head and not tail for head, tail in pairs) or any(map(_FIGURE.fullmatch, rest)):
        return False
    return all(
        len(head.rpartition("\n")[2]) >= 0.8 * len(tail.partition("\n")[0]) and not tail.endswith(("：", ":"))
        for head, tail in pairs
    )


def table_texts(cells: Rows, joiner: Joiner) -> Rows:
    """Each cell as one line. Where a header's cell spans columns, their own headers join it."""
    rows = [[joiner.join_cell(cell) for cell in row] for row in cells]
    while len(rows) > 2 and _is_subheader(rows[0], rows[1]):
        rows[:2] = [[upper if lower in upper else f"{upper} {lower}" for upper, lower in zip(*rows[:2], strict=True)]]
    return rows


def _is_subheader(header: list[str], row: list[str]) -> bool:
    spans_columns = any(header[n] and header[n] == header[n + 1] and row[n + 1] for n in range(len(header) - 1))
    return spans_columns and any(upper and upper == lower for upper, lower in zip(header, row, strict=True))
