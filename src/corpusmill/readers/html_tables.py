"""HTML tables: which hold data, and their cells as a grid."""

from collections.abc import Callable, Iterator

from bs4 import Tag

from corpusmill.core import Block, table_block
from corpusmill.readers.base import UnreadableError
from corpusmill.readers.html_elements import is_hidden

_MAX_COLUMNS = 1000  # HTML's own limit for one span
_MAX_CARRIED_CHARS = 20_000_000
_LAYOUT_CELL_CHARS = 600
_NEVER_IN_DATA = frozenset(("table", "h1", "h2", "h3"))

Row = list[Tag]
ReadCell = Callable[[Tag], list[Block]]


def data_rows(table: Tag) -> list[Row]:
    """The rows of a table of data, and none for a table that only lays out the page."""
    if table.get("role") == "presentation":
        return []
    has_code = False
    for element in table.descendants:
        if isinstance(element, Tag):
            if element.name in _NEVER_IN_DATA:
                return []
            has_code |= element.name == "pre"
    sections = sorted(_children(table, "thead", "tbody", "tfoot", "tr"), key=lambda section: section.name == "tfoot")
    lines = (line for section in sections for line in ([section] if section.name == "tr" else _children(section, "tr")))
    rows = [list(_children(line, "td", "th")) for line in lines]
    cells = [cell for row in rows for cell in row]
    lengths = [len(cell.get_text(strip=True)) for cell in cells]
    if len(rows) < 2 or max(map(len, rows)) < 2 or sum(lengths) < _text_outside_caption(table):
        return []
    is_page = has_code or max(lengths) > max(_LAYOUT_CELL_CHARS, sum(lengths) / 2)
    return [] if is_page and all(cell.name == "td" for cell in cells) else rows


def _children(parent: Tag, *names: str) -> Iterator[Tag]:
    return (child for child in parent.children if isinstance(child, Tag) and child.name in names)


def _text_outside_caption(table: Tag) -> int:
    """Broken markup can leave text between the cells, where a grid would lose it."""
    captions = sum(len(caption.get_text(strip=True)) for caption in _children(table, "caption"))
    return len(table.get_text(strip=True)) - captions


def table_blocks(table: Tag, rows: list[Row], read: ReadCell) -> list[Block]:
    """The caption and title rows as paragraphs, then the table, with a merged cell's text in each of its places."""
    rows = [row for row in rows if not (row and _is_hidden(row[0].parent))]
    blocks = [block for caption in _children(table, "caption") for block in read(caption)]
    while len(rows) > 2 and len(rows[0]) == 1 and _span(rows[0][0], "colspan") > 1 == _span(rows[0][0], "rowspan"):
        blocks += read(rows.pop(0)[0])
    links: list[str] = []

    def cell_text(cell: Tag) -> str:
        content = read(cell)
        links.extend(link for block in content for link in block.links)
        return " ".join(map(_one_line, content))

    grid = _grid([[cell for cell in row if not _is_hidden(cell)] for row in rows], cell_text)
    if (depth := _header_depth(rows)) > 1:
        grid[:depth] = [[" ".join(dict.fromkeys(column)) for column in zip(*grid[:depth], strict=True)]]
    columns = [column for column in zip(*(row for row in grid if any(row)), strict=True) if any(column)]
    if columns:
        blocks.append(table_block(list(zip(*columns, strict=True))))
        blocks[-1].links = tuple(links)
    return blocks


def _is_hidden(element: Tag | None) -> bool:
    return element is not None and is_hidden(element.name, element.attrs)


def _one_line(block: Block) -> str:
    fence = {"code": "`", "formula": "$"}.get(block.kind, "")
    return f"{fence}{block.text}{fence}" if fence else f"{block.label} {block.text}".lstrip()


def _span(cell: Tag, name: str) -> int:
    value = str(cell.get(name, "")).strip()[:6]
    return int(value) or (10**6 if name == "rowspan" else 1) if value.isdecimal() else 1


def _header_depth(rows: list[Row]) -> int:
    """How many rows the header takes: more than one only where a cell of it spans columns."""
    depth = next((index for index, row in enumerate(rows) if any(cell.name == "td" for cell in row)), 0)
    return depth if depth and any(_span(cell, "colspan") > 1 for cell in rows[0]) else 1


def _grid(rows: list[Row], cell_text: Callable[[Tag], str]) -> list[list[str]]:
    grid: list[dict[int, str]] = [{} for _ in rows]
    carried = 0
    for top, row in enumerate(rows):
        left = 0
        for cell in row:
            while left in grid[top]:
                left += 1
            text, width = cell_text(cell), min(_span(cell, "colspan"), _MAX_COLUMNS)
            covered = grid[top : top + _span(cell, "rowspan")]
            carried += (len(covered) * width - 1) * (len(text) + 3)
            _require_room(carried)
            for line in covered:  # a note across the whole table is said once
                line |= dict.fromkeys(range(left, left + width), "" if len(row) == 1 and not left else text)
                line[left] = text
            left += width
    columns = range(max((max(line, default=0) for line in grid), default=0) + 1)
    _require_room(carried + 3 * (len(columns) * len(grid) - sum(map(len, grid))))
    return [[line.get(column, "") for column in columns] for line in grid]


def _require_room(chars: int) -> None:
    if chars > _MAX_CARRIED_CHARS:
        message = f"a table's merged cells unfold into over {_MAX_CARRIED_CHARS:,} characters: split the table"
        raise UnreadableError("too_large", message)
