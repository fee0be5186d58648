"""Mend a page's words: glyphs with no character, text drawn twice, and text that runs downwards."""

from collections import defaultdict
from itertools import pairwise

from corpusmill.core.text import has_han
from corpusmill.readers.pdf.geometry import Run, turn_box
from corpusmill.readers.pdf.words import UNKNOWN

_GRID = 4.0  # points; a second impression lies in the same column of this grid or in the next


def count_glyphs(directions: dict[int, list[Run]]) -> tuple[int, int]:
    """How many glyphs have a character, and how many have none."""
    text = "".join(word.text for words in directions.values() for word in words)
    return len(text) - text.count(UNKNOWN), text.count(UNKNOWN)


def count_certain(directions: dict[int, list[Run]]) -> int:
    """Where a font names no character pdfplumber guesses Latin ones, so only Han, signs and emoji are certain."""
    text = "".join(word.text for words in directions.values() for word in words)
    return sum(character >= "☀" for character in text) - text.count(UNKNOWN)


def without_unknown(words: list[Run]) -> list[Run]:
    for word in words:
        word.text = word.text.replace(UNKNOWN, "")
    return [word for word in words if word.text.strip()]


def without_overprint(words: list[Run]) -> list[Run]:
    """Text drawn again a hair away is bold text. A real 谢谢 has its second character a full step on."""
    seen: dict[tuple[str, int], list[Run]] = defaultdict(list)
    kept = []
    for word in words:
        column = int(word.left // _GRID)
        near = (other for shift in (0, -1, 1) for other in seen.get((word.text, column + shift), ()))
        if first := next((other for other in near if _coincide(word, other)), None):
            first.weight = 2
        else:
            seen[word.text, column].append(word)
            kept.append(word)
    return kept


def _coincide(word: Run, other: Run) -> bool:
    reach = 0.15 * word.size
    return abs(word.top - other.top) < reach and abs(word.left - other.left) <= min(reach, 0.5 * word.width)


def runs_downwards(words: list[Run]) -> bool:
    """Whether upright Chinese is set in columns, by a vertical font or glyph by glyph."""
    tall = sum(len(word.text) for word in words if word.bottom - word.top > 1.5 * word.size)
    stacked = sum(
        abs(below.left - above.left) < 1 and 0 < below.top - above.top < 1.5 * above.size and has_han(below.text)
        for above, below in pairwise(word for word in words if len(word.text) == 1)
    )
    return tall + stacked > 0.6 * sum(len(word.text) for word in words)


def lay_columns_flat(words: list[Run], width: float, height: float) -> None:
    """Turned to the left, columns that are read from the right become lines that are read from the top."""
    for word in words:
        box = (word.left, word.top, word.left + word.size, word.bottom)
        word.left, word.top, word.right, word.bottom = turn_box(box, 3, width, height)
