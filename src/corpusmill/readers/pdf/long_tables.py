"""Tables that run over pages, made whole."""

import re

from corpusmill.readers.labels import FIGURE
from corpusmill.readers.pdf.paragraphs import Line, Paragraph

Rows = list[list[str]]

# What may stand between the parts of a table: a note that it goes on, or a stray page number.
_CONTINUED = re.compile(r"[（(]续[）)]|^续上?表|^[（(]?[接承]上[页表]|\(continued\)|\(cont\.\)|^\d{1,3}$", re.I)


def join_tables(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """A table that opens a page carries on one of the same shape that closed the page before."""
    joined: list[Paragraph] = []
    for paragraph in paragraphs:
        line = paragraph[0]
        kept = len(joined)
        while kept and line.run.cells and _CONTINUED.search(joined[kept - 1][0].run.text):
            kept -= 1
        if kept and _carries_on(joined[kept - 1][-1], line):
            del joined[kept:]
            _append_rows(joined[-1][0].run.cells, line.run.cells)
            joined[-1].append(line)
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
    if not any(head and not tail for head, tail in pairs) or any(map(FIGURE.fullmatch, rest)):
        return False
    return all(
        len(head.rpartition("\n")[2]) >= 0.8 * len(tail.partition("\n")[0]) and not tail.endswith(("：", ":"))
        for head, tail in pairs
    )
