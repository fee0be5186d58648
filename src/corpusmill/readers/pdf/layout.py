"""From placed text, whether a PDF's own or recognised, to blocks."""

import re

from corpusmill.core import Block, table_block
from corpusmill.readers.pdf.aligned_tables import lines_and_tables
from corpusmill.readers.pdf.columns import split_columns
from corpusmill.readers.pdf.furniture import remove_furniture
from corpusmill.readers.pdf.geometry import Run, Sheet, group_rows, main_style
from corpusmill.readers.pdf.headings import Standing, heading_levels, heading_standing
from corpusmill.readers.pdf.joining import Joiner
from corpusmill.readers.pdf.labels import BULLET, ORDINAL
from corpusmill.readers.pdf.paragraphs import Column, Paragraph, group_paragraphs
from corpusmill.readers.pdf.table_rows import join_tables, table_texts

_LEADER = re.compile(r"(?:[.·…] ?){6,}")
_OPERATOR = re.compile("[=<>≤≥≈≠∑∫∏√∈→]")
_CODE_SIGN = re.compile(r"[{}=;_<>$#]|\w\(")
_MONO_ADVANCE = 0.6  # ems


def lay_out_sheets(sheets: list[Sheet]) -> list[Block]:
    _unmark_typewriting([run for sheet in sheets for run in sheet.runs])
    runs = [run for sheet in sheets for run in sheet.runs]
    body_size, body_weight = main_style(run for run in runs if run.face == "text")
    remove_furniture(sheets, body_size, body_weight)
    columns = [_column(sheet.page, region) for sheet in sheets for region in split_columns(sheet.runs)]
    joiner = Joiner(run.text for run in runs)

    blocks: list[Block] = []
    headings: list[tuple[Block, Standing]] = []
    list_indents: list[float] = []
    for paragraph in join_tables(group_paragraphs(columns, body_size)):
        block = _block(paragraph, joiner)
        lines = [line.run for line in paragraph]
        if block.kind == "paragraph" and (standing := heading_standing(block.text, lines, body_size, body_weight)):
            block.kind = "heading"
            headings.append((block, standing))
        if block.kind == "paragraph" and _mark_item(block):
            block.level = _list_depth(list_indents, paragraph)
        else:
            list_indents.clear()
        blocks.append(block)
    for (block, _), level in zip(headings, heading_levels([standing for _, standing in headings]), strict=True):
        block.level = level
    return [block for block in blocks if block.text]


def _unmark_typewriting(runs: list[Run]) -> None:
    """A document that is set in a fixed-width font throughout is not code for that."""
    mono = [run for run in runs if run.face == "mono"]
    if len(mono) > 0.8 * len(runs) and sum(bool(_CODE_SIGN.search(run.text)) for run in mono) < 0.2 * len(mono):
        for run in mono:
            run.face = "text"


def _column(page: int, region: list[Run]) -> Column:
    lines = lines_and_tables(group_rows(region))
    for line in lines:
        if line.face != "mono" and _LEADER.search(line.text):
            line.text = " … ".join(part.strip() for part in _LEADER.split(line.text))
    prose = [line for line in lines if not line.cells] or lines
    lefts, rights = sorted(line.left for line in prose), sorted(line.right for line in prose)
    strays = len(prose) // 10  # notes in the margin
    return Column(page, lines, lefts[strays], rights[-1 - strays])


def _block(paragraph: Paragraph, joiner: Joiner) -> Block:
    lines, page = [line.run for line in paragraph], paragraph[0].column.page
    if lines[0].cells:
        rows = table_texts(lines[0].cells, joiner)
        return table_block(rows, page) if len(rows) > 1 else Block("paragraph", " ".join(rows[0]).strip(), page=page)
    if all(line.face == "mono" for line in lines):
        return Block("code", _code(lines), page=page)
    text = joiner.join(line.text for line in lines)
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


def _mark_item(block: Block) -> bool:
    if marker := BULLET.match(block.text) or ORDINAL.match(block.text):
        block.kind, block.text = "item", block.text[marker.end() :]
        block.label = marker[1] if marker.groups() else ""
    return marker is not None


def _list_depth(indents: list[float], item: Paragraph) -> int:
    """`indents` holds those of the lists that are open."""
    first = item[0]
    indent = first.run.left - (first.column.left if first.column.left > first.column.right / 2 else 0)
    while indents and indent < indents[-1] + 0.6 * first.run.size:
        indents.pop()
    indents.append(indent)
    return len(indents) - 1
