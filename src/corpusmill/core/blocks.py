"""Typed blocks, and the canonical Markdown that they are stored as."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from msgspec import Struct

from corpusmill.core.text import has_han

Kind = Literal["heading", "paragraph", "item", "code", "table", "formula", "turn"]
Role = Literal["", "user", "assistant", "system"]

_BACKTICKS = re.compile("````*")  # spelt out, so that the search skips to three
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_ITEM_INDENT = "    "  # deep enough to nest under "10. " as well as "- "


class Block(Struct, omit_defaults=True, gc=False):
    """One piece of a document. `text` has no Markdown around it, except that a table's is its pipe rows."""

    kind: Kind
    text: str
    level: int = 0  # a heading's 1 to 6; a list item's depth, from 0
    label: str = ""  # an item's number ("3."), code's language, a turn's speaker, a heading's own anchor
    role: Role = ""  # the side that a turn's speaker is on, where it is known
    page: int = 0
    links: tuple[str, ...] = ()  # each as `[words](target)`; `text` holds the words alone


class Span(Struct, omit_defaults=True, gc=False):
    """A block as it is stored: its text is `record.text[start:end]`."""

    kind: Kind
    start: int
    end: int
    level: int = 0
    label: str = ""
    role: Role = ""
    page: int = 0
    links: tuple[str, ...] = ()


Syntax = Callable[[Block], tuple[str, str]]


def markdown_syntax(block: Block) -> tuple[str, str]:
    """What Markdown puts before and after a block's text."""
    match block.kind:
        case "paragraph":
            return "", ""
        case "heading":
            return "#" * block.level + " ", ""
        case "item":
            return f"{_ITEM_INDENT * block.level}{block.label or '-'} ", ""
        case "code":
            fence = "`" * max((len(run) + 1 for run in _BACKTICKS.findall(block.text)), default=3)
            return f"{fence}{block.label}\n", f"\n{fence}"
        case "formula":
            return "$$\n", "\n$$"
        case "turn" if block.label:
            return block.label + ("：" if has_han(block.label) else ": "), ""
    return "", ""


def separator(previous: Block, block: Block) -> str:
    return "\n" if previous.kind == block.kind == "item" else "\n\n"


def lay_out(blocks: Iterable[Block], syntax: Syntax = markdown_syntax, opening: str = "") -> tuple[str, list[Span]]:
    """Join blocks into one text after `opening`, and say where each one's own text lies."""
    parts, spans, length = [opening], [], len(opening)
    previous = None
    for block in blocks:
        before, after = syntax(block)
        if previous is not None:
            before = separator(previous, block) + before
        start = length + len(before)
        end = start + len(block.text)
        spans.append(Span(block.kind, start, end, block.level, block.label, block.role, block.page, block.links))
        parts += (before, block.text, after)
        length, previous = end + len(after), block
    return "".join(parts), spans


def render_markdown(blocks: Iterable[Block]) -> str:
    parts: list[str] = []
    previous = None
    for block in blocks:
        before, after = markdown_syntax(block)
        parts += ("" if previous is None else separator(previous, block), before, block.text, after)
        previous = block
    return "".join(parts)


def table_block(rows: Sequence[Sequence[str]], page: int = 0) -> Block:
    """A table whose first row is its header. Short rows are padded, and each cell becomes one line."""
    width = max(map(len, rows))
    cells = [[" ".join(cell.split()).replace("|", "\\|") for cell in row] + [""] * (width - len(row)) for row in rows]
    cells.insert(1, ["---"] * width)
    return Block("table", "\n".join(f"| {' | '.join(row)} |" for row in cells), page=page)


def table_rows(table: Block) -> list[list[str]]:
    """A table's cells, header first."""
    lines = table.text.split("\n")
    del lines[1:2]
    return [[cell.strip().replace("\\|", "|") for cell in _CELL_BORDER.split(line)[1:-1]] for line in lines]
