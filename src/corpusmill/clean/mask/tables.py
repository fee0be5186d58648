"""Pipe tables, in which a value's label is its column's header or the cell to its left."""

import re

from corpusmill.clean.mask.hits import MASK

TABLE = re.compile(r"^(\|.*\|\n\|(?: --- \|)++$(?:\n\|.*\|$)*)", re.MULTILINE)
TABLE_RULE = "\n| --- |"

_CELL_BORDER = re.compile(r"(?<!\\)\|")
_MAX_LABEL_CHARS = 24
_ABOUT_PEOPLE = re.compile(r"\b(?:phone|mobile|e-?mail|age|gender|birth|department|salary)", re.IGNORECASE)
_LABEL_WORD = re.compile("名|人|电话|手机|号|址|[Nn]ame|[Pp]hone|[Aa]ddress")
_FORM_LABEL = re.compile(f"(?<![0-9])(?:{_LABEL_WORD.pattern})码?[:：]?$")


def cell_grid(table: str) -> list[list[str]]:
    """The rows' cells with their padding, so that joining them with | gives the table back."""
    return [_CELL_BORDER.split(line) if "\\" in line else line.split("|") for line in table.split("\n")]


def cell_labels(row: list[str], header: list[str]) -> list[str]:
    """The label of each cell. Leave `header` empty for the first row."""
    labels = header[: len(row)] + [""] * (len(row) - len(header))
    if _LABEL_WORD.search("".join(row)):
        for column, left in enumerate(map(str.strip, row[:-1]), 1):
            if len(left) <= _MAX_LABEL_CHARS and _FORM_LABEL.search(left) and not _FORM_LABEL.search(labels[column]):
                labels[column] = left.rstrip(":：")
    return labels


def header_labels(first_row: list[str]) -> list[str]:
    """Once it is masked. In a form, such as | 姓名 | 张三 |, the first row is no header."""
    cells = [cell.strip() for cell in first_row]
    if any(map(MASK.fullmatch, cells)):
        return []
    if not any(map(_ABOUT_PEOPLE.search, cells)):  # then Name names things, as `name:` does in code
        cells = ["name" if cell == "Name" else cell for cell in cells]
    return [cell[-_MAX_LABEL_CHARS:].rstrip(":：") for cell in cells]
