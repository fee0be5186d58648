"""Pipe tables, in which a value's label is its column's header or the cell to its left."""

import re
from collections.abc import Callable

from corpusmill.clean.mask.hits import MASK

TABLE = re.compile(r"^(\|.*\|\n\|(?: --- \|)++$(?:\n\|.*\|$)*)", re.MULTILINE)
TABLE_RULE = "\n| --- |"

_CELL_BORDER = re.compile(r"(?<!\\)\|")
_MAX_LABEL_CHARS = 24
_FORM_LABEL = re.compile(r"(?:姓 *名|人|电话|手机|号码?|地址|住址|邮箱|name|phone|address)[:：]?$", re.IGNORECASE)

MaskCell = Callable[[str, str], str]


def mask_table(table: str, mask_cell: MaskCell) -> str:
    """`mask_cell(label, cell)` is given each cell. Borders are never touched, so the table stays a table."""
    header_line, rule, *lines = table.split("\n")
    header = _mask_row(_CELL_BORDER.split(header_line), [], mask_cell)
    # In a form, such as | 姓名 | 张三 |, the first row is no header.
    labels = [] if any(MASK.fullmatch(cell.strip()) for cell in header) else header
    rows = (_mask_row(_CELL_BORDER.split(line), labels, mask_cell) for line in lines)
    return "\n".join(("|".join(header), rule, *map("|".join, rows)))


def _mask_row(cells: list[str], header: list[str], mask_cell: MaskCell) -> list[str]:
    masked = []
    for column, cell in enumerate(cells):
        if value := cell.strip():
            left = cells[column - 1].strip()
            label = header[column].strip() if column < len(header) else ""
            if len(left) <= _MAX_LABEL_CHARS and _FORM_LABEL.search(left) and not _FORM_LABEL.search(label):
                label = left
            cell = cell.replace(value, mask_cell(label[-_MAX_LABEL_CHARS:].rstrip(":："), value), 1)
        masked.append(cell)
    return masked
