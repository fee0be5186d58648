"""Headings, told by size, weight and numbering, and their levels."""

import re

from corpusmill.core.text import count_han
from corpusmill.readers.pdf.geometry import Run
from corpusmill.readers.pdf.labels import BULLET, CAPTION, CONTENTS_ENTRY, NAMED_RANKS, section_rank

Standing = tuple[int, int]  # the smaller, the higher the heading

_LARGER = 1.13
_MAX_LINES = 3
_MAX_LENGTH = 160  # Latin letters; a Han character counts as three
_CLAUSE_END = re.compile(r"[.。;；,，、]$")
_PROSE = re.compile(r"[。；，]|[:：].")
_WORD = re.compile(r"[^\W\d_]{2}")
_UNNUMBERED = 99


def heading_standing(text: str, lines: list[Run], body_size: float, body_weight: int) -> Standing | None:
    """None for text that is no heading."""
    if len(lines) > _MAX_LINES or len(text) + 2 * count_han(text) > _MAX_LENGTH or not _WORD.search(text):
        return None
    if _CLAUSE_END.search(text) or CAPTION.match(text) or BULLET.match(text) or CONTENTS_ENTRY.search(text):
        return None
    size, rank = lines[0].size, section_rank(text)
    bold = all(line.weight > body_weight for line in lines)
    named = rank is not None and rank < NAMED_RANKS and len(text) < 40
    stands_out = (bold or named) and size > 0.93 * body_size and not _PROSE.search(text)
    if (size > _LARGER * body_size and "。" not in text) or stands_out:
        return -round(size), _UNNUMBERED if rank is None else rank
    return None


def heading_levels(standings: list[Standing]) -> list[int]:
    """Each heading lies one level below the nearest earlier heading that outranks it."""
    open_sections: list[Standing] = []
    levels = []
    for standing in standings:
        while open_sections and open_sections[-1] >= standing:
            open_sections.pop()
        open_sections.append(standing)
        levels.append(min(len(open_sections), 6))
    return levels
