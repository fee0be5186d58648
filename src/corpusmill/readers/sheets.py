"""Sheets of cells: records where a column holds text, and else one document of tables."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from corpusmill.core import Block
from corpusmill.readers.base import MB, Raw, ReadParams, Refusal, UnreadableError
from corpusmill.readers.grid import Covered, Row, grid_blocks
from corpusmill.readers.records import Numbered, names_text, read_records

_HEADER_ROWS = 50
_DEFAULT_NAME = re.compile(r"(?:sheet|工作表|tabelle|feuil) ?\d*", re.IGNORECASE)


class Sheet(NamedTuple):
    name: str
    rows: Iterator[Row | Refusal]


def read_sheets(sheets: Iterable[Sheet], params: ReadParams) -> Iterator[Raw | Refusal]:
    tables: list[tuple[str, list[Row]]] = []
    faults: list[Refusal] = []
    for name, all_rows in sheets:
        rows = (row for row in all_rows if isinstance(row, Refusal) or any(row.cells))
        head = list(islice(rows, _HEADER_ROWS))
        if header := record_header(head, params):
            above = [row for row in head if isinstance(row, Row) and row.number < header.number]
            context = {"sheet": "" if _DEFAULT_NAME.fullmatch(name) else name, "caption": _caption(above)}
            yield from read_records(_records(header, chain(head, rows), context), params)
        elif whole := list(_within_limit(chain(head, rows), faults, params)):
            tables.append((name, whole))
    if tables:
        yield _document(tables)
    yield from faults


def record_header(head: list[Row | Refusal], params: ReadParams) -> Row | None:
    """The row that names a text column, if all above it are titles and notes: narrower, or set apart."""
    rows = [row for row in head if isinstance(row, Row) and any(row.cells)]
    widest = 0
    for position, row in enumerate(rows):
        set_apart = position and row.number > rows[position - 1].number + 1 and position <= 5
        is_title = row.width == 1 and min((later.width for later in rows[position + 1 :]), default=1) > 1
        if (row.width > widest or (set_apart and row.width > 1)) and not is_title and names_text(row.cells, params):
            return row
        widest = max(widest, row.width)
    return None


def _caption(rows: list[Row]) -> str:
    return "\n".join(" ".join(row.values) for row in rows)


def _records(header: Row, rows: Iterable[Row | Refusal], context: dict[str, str]) -> Iterator[Numbered | Refusal]:
    names: list[str] = []
    for position, cell in enumerate(header.cells, 1):
        names.append(cell if cell and cell not in names else f"{cell or 'column'} {position}")
    for row in rows:
        if isinstance(row, Refusal):
            yield row
        elif row.number <= header.number or row.cells == header.cells:  # joined exports repeat their header
            continue
        elif any(row.cells[len(names) :]):
            message = f"{len(row.cells)} cells under a header of {len(names)}: put quotes round text with a separator"
            yield Refusal("invalid_csv", message, line=row.number)
        else:
            cells = chain(context.items(), zip(names, row.cells, strict=False))
            yield row.number, {name: cell for name, cell in cells if cell and not isinstance(cell, Covered)}


def _within_limit(rows: Iterable[Row | Refusal], faults: list[Refusal], params: ReadParams) -> Iterator[Row]:
    size = 0
    for row in rows:
        if isinstance(row, Refusal):
            faults.append(row)
            continue
        size += sum(map(len, row.cells)) + len(row.cells)
        if size > params.max_document_mb * MB:
            message = (
                f"a table with no text column is one document, and this one is over {params.max_document_mb} MB: "
                "add its text column to clean.read.text_fields, or raise clean.read.max_document_mb"
            )
            raise UnreadableError("too_large", message)
        yield row


def _document(tables: list[tuple[str, list[Row]]]) -> Raw:
    blocks: list[Block] = []
    title = ""
    for name, rows in tables:
        content = grid_blocks(rows)
        caption = content[0].text if content[0].kind == "heading" else ""
        title = title or (caption if not blocks else "")
        if name and name != caption and (len(tables) > 1 or not (caption or _DEFAULT_NAME.fullmatch(name))):
            for block in content:
                block.level += block.kind == "heading"
            blocks.append(Block("heading", name, 1))
        blocks += content
    return Raw(blocks, title=title)
