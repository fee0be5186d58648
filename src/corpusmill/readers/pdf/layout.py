"""From placed text, whether a PDF's own or recognised, to blocks."""

import re
from collections import Counter

from corpusmill.core import Block, table_block
from corpusmill.readers.headings import Look, mark_headings
from corpusmill.readers.labels import BULLET, ORDINAL
from corpusmill.readers.pdf.aligned_tables import take_wide_tables
from corpusmill.readers.pdf.column_lines import read_column
from corpusmill.readers.pdf.columns import split_columns
from corpusmill.readers.pdf.furniture import remove_furniture
from corpusmill.readers.pdf.geometry import Run, Sheet, main_style
from corpusmill.readers.pdf.joining import Joiner
from corpusmill.readers.pdf.long_tables import join_tables
from corpusmill.readers.pdf.paragraphs import Paragraph, group_paragraphs

_SPACED_DIVISION = re.compile(r"^第 ?(\d+) ?([编篇章节条])")
_OPERATOR = re.compile("[=<>≤≥≈≠∑∫∏√∈→]")
_CODE_SIGN = re.compile(r"[{}=;_<>$#]|\w\(")
_MONO_ADVANCE = 0.6  # ems


def lay_out_sheets(sheets: list[Sheet], removed: Counter[str]) -> list[Block]:
    """What is left out is counted in `removed`."""
    runs = [run for sheet in sheets for run in sheet.runs]
    _unmark_typewriting(runs)
    body = main_style(run for run in runs if run.face == "text")
    removed["margin_chars"] += remove_furniture(sheets, body)
    columns = [read_column(sheet, part) for sheet in sheets for part in split_columns(take_wide_tables(sheet.runs))]
    paragraphs = join_tables(group_paragraphs(columns, body.size))
    joiner = Joiner(run.text for run in runs)
    blocks = [_block(paragraph, joiner) for paragraph in paragraphs]
    looks = [
        Look(lines[0].run.size, all(line.run.weight > body.weight for line in lines), len(lines))
        for lines in paragraphs
    ]
    mark_headings(blocks, looks, body.size)
    _mark_items(blocks, paragraphs)
    return [block for block in blocks if block.text]


def _unmark_typewriting(runs: list[Run]) -> None:
    """A document that is set in a fixed-width font throughout is not code for that."""
    mono = [run for run in runs if run.face == "mono"]
    if len(mono) > 0.8 * len(runs) and sum(bool(_CODE_SIGN.search(run.text)) for run in mono) < 0.2 * len(mono):
        for run in mono:
            run.face = "text"


def _block(paragraph: Paragraph, joiner: Joiner) -> Block:
    lines, page = [line.run for line in paragraph], paragraph[0].column.page
    if lines[0].cells:
        rows = [[joiner.join_cell(cell) for cell in row] for row in lines[0].cells]
        return table_block(rows, page) if len(rows) > 1 else Block("paragraph", " ".join(rows[0]).strip(), page=page)
    if all(line.face == "mono" for line in lines):
        return Block("code", _code(lines), page=page)
    text = joiner.join(line.text for line in lines)
    text = _SPACED_DIVISION.sub(r"第\1\2", text)
    is_formula = all(line.face == "math" for line in lines) and _OPERATOR.search(text)
    return Block("formula" if is_formula else "paragraph", text, page=page)


def _code(lines: list[Run]) -> str:
    """Indents and blank lines come back from where the lines stand."""
    margin = min(line.left for line in lines)
    steps = [line.bottom - above.bottom for above, line in zip([lines[0], *lines], lines, strict=False)]
    pitch = min((step for step in steps if step > 0), default=0)
    return "\n".join(
        "\n" * (step > 1.6 * pitch) + " " * round((line.left - margin) / (_MONO_ADVANCE * line.size)) + line.text
        for line, step in zip(lines, steps, strict=True)
    )


def _mark_items(blocks: list[Block], paragraphs: list[Paragraph]) -> None:
    indents: list[float] = []
    for block, paragraph in zip(blocks, paragraphs, strict=True):
        if block.kind == "paragraph" and (marker := BULLET.match(block.text) or ORDINAL.match(block.text)):
            block.kind, block.text, block.label = "item", block.text[marker.end() :], "".join(marker.groups())
            block.level = _list_depth(indents, paragraph)
        else:
            indents.clear()


def _list_depth(indents: list[float], item: Paragraph) -> int:
    """`indents` holds those of the lists that are open."""
    first = item[0]
    indent = first.run.left - first.column.left
    while indents and indent < indents[-1] + 0.6 * first.run.size:
        indents.pop()
    indents.append(indent)
    return len(indents) - 1
