"""Rewrite the few blocks that no cut could fit into a chunk, so that none of their text is lost."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from math import inf

from msgspec.structs import replace

from corpusmill.core import Block, table_rows
from corpusmill.core.blocks import Kind
from corpusmill.core.text import has_han

Measure = Callable[[str], int]

_HEADING_OVERHEAD = 12
_MAX_LABEL_CHARS = 20
_ROOM_PER_LEVEL = 16  # so that an item's indent takes at most a quarter


def demote_headings(blocks: list[Block], room: float, measure: Measure) -> list[Block]:
    """A heading never ends a chunk, so one that ends the document, or is too long to share a chunk, is a paragraph."""
    result, left = [], 0.0
    for block in reversed(blocks):
        if block.kind != "heading":
            left = room
        elif (left := left - measure(block.text) - _HEADING_OVERHEAD) < 0:
            block, left = Block("paragraph", block.text, page=block.page, links=block.links), room
        result.append(block)
    return result[::-1]


def room_to_stay(kind: Kind, level: int, label: str, measure: Measure) -> float:
    """The room from which `fit_block` leaves such a block as it is, whatever its text."""
    if kind == "heading":
        return -inf
    if kind == "table":
        return inf
    return max(_room_for_label(measure(label)), _ROOM_PER_LEVEL * level if kind == "item" else 0)


def _room_for_label(size: int) -> float:
    return inf if size > 2 * _MAX_LABEL_CHARS else 4 * size


def fit_block(block: Block, room: int, measure: Measure) -> Iterable[Block]:
    if block.kind == "table" and measure(block.text) > room:
        return _fit_table(block, room, measure)
    if block.kind != "heading" and room < _room_for_label(measure(block.label)):
        return Block("paragraph", block.label, page=block.page), replace(block, label="")
    if block.kind == "item" and room < _ROOM_PER_LEVEL * block.level:
        return (replace(block, level=room // _ROOM_PER_LEVEL),)
    return (block,)


def _fit_table(table: Block, room: int, measure: Measure) -> Iterator[Block]:
    """A row too long to stand under the header becomes a paragraph a cell, each naming its row and column."""
    lines = table.text.split("\n")
    head = "\n".join(lines[:2])
    left = room - measure(head) - 2
    fits = [measure(line) <= left for line in lines[2:]]
    if fits and all(fits):
        yield table
        return
    header, *rows = table_rows(table)
    if not any(fits):
        yield Block("paragraph", " | ".join(header), page=table.page, links=table.links)
    for fitting, run in groupby(range(len(rows)), fits.__getitem__):
        if fitting:
            yield replace(table, text="\n".join([head, *(lines[row + 2] for row in run)]))
        else:
            texts = (text for row in run for text in _cell_texts(header, rows[row]))
            yield from (Block("paragraph", text, page=table.page) for text in texts)


def _cell_texts(header: list[str], row: list[str]) -> Iterator[str]:
    colon = "：" if has_han("".join(row)) else ": "
    subject = row[0] if len(row[0]) <= 2 * _MAX_LABEL_CHARS else ""
    names = header + [""] * (len(row) - len(header))
    for column, (name, cell) in enumerate(zip(names, row, strict=False)):
        label = " ".join(filter(None, (subject if column else "", name)))
        if cell:
            yield f"{label}{colon}{cell}" if label else cell
