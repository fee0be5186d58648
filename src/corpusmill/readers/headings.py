"""Headings, told by size, weight and numbering, and their levels."""

import re
from typing import NamedTuple

from corpusmill.core import Block
from corpusmill.core.text import count_han
from corpusmill.readers.labels import BULLET, CAPTION, CONTENTS_ENTRY, NAMED_RANKS, WORDING, section_rank

Standing = tuple[int, int]  # the smaller, the higher the heading

_LARGER = 1.13
_MAX_LINES = 3
_MAX_LENGTH = 160  # Latin letters; a Han character counts as three
_CLAUSE_END = re.compile(r"[.。;；,，、]$")
_PROSE = re.compile(r"[。；，]|[:：].")
_WORD = re.compile(r"[^\W\d_]{2}")
_UNNUMBERED = 99


class Look(NamedTuple):
    """How a paragraph is set."""

    size: float
    bold: bool  # heavier than the body, throughout
    lines: int = 1


def mark_headings(blocks: list[Block], looks: list[Look], body_size: float) -> None:
    """Each heading lies one level below the nearest earlier heading that outranks it."""
    open_sections: list[Standing] = []
    for index, (block, (size, bold, lines)) in enumerate(zip(blocks, looks, strict=True)):
        if block.kind != "paragraph" or lines > _MAX_LINES or not _reads_as_title(block.text):
            continue
        rank = section_rank(block.text)
        larger = size > _LARGER * body_size and "。" not in block.text
        plain = size < 0.93 * body_size or _PROSE.search(block.text)
        if larger or (not plain and (bold or _opens_section(blocks, index))):
            standing = -round(size), _UNNUMBERED if rank is None else rank
            while open_sections and open_sections[-1] >= standing:
                open_sections.pop()
            open_sections.append(standing)
            block.kind, block.level = "heading", min(len(open_sections), 6)


def _reads_as_title(text: str) -> bool:
    if _length(text) > _MAX_LENGTH or not _WORD.search(text):
        return False
    return not (_CLAUSE_END.search(text) or CAPTION.match(text) or BULLET.match(text) or CONTENTS_ENTRY.search(text))


def _opens_section(blocks: list[Block], index: int) -> bool:
    """In the body's own type, a short numbered line is a title if it stands alone before a text or a subtitle."""
    text, rank = blocks[index].text, section_rank(blocks[index].text)
    if rank is None or _length(text) > _MAX_LENGTH / 2 or text.endswith((":", "：")) or index + 1 == len(blocks):
        return False
    before, after = blocks[index - 1].text if index else "", blocks[index + 1].text
    if not WORDING.search(text[:12]) or rank in (section_rank(before), section_rank(after)):
        return False
    leads = _length(after) > _MAX_LENGTH / 2 or (section_rank(after) or 0) > rank
    return rank < NAMED_RANKS or (leads and not before.endswith((":", "：")))


def _length(text: str) -> int:
    return len(text) + 2 * count_han(text)
