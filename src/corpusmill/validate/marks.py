"""Count the markers in a text, and those that lack their partner."""

import re
from typing import NamedTuple

from corpusmill.core import Markers


class Marks(NamedTuple):
    items: int
    code_blocks: int
    unbalanced: int


class MarkReader:
    """A marker counts only where `chunk` would put one: prose about HTML may well mention `<h2>`."""

    def __init__(self, markers: Markers) -> None:
        self._markers = markers
        self._headings = [markers.heading(level) for level in range(1, 7)]
        self._item = re.compile(rf"^ *\S+ {re.escape(markers.list_item)}", re.MULTILINE)
        starts = [markers.code_start, markers.code_end, *(start for start, _ in self._headings)]
        self._starts, self._ends = tuple(starts), tuple(end for _, end in self._headings)

    def read(self, text: str) -> Marks:
        code_start, code_end = self._markers.code_start, self._markers.code_end
        code_blocks = unbalanced = 0
        in_code, awaited = False, ()  # type: bool, tuple[str, ...]
        for line in text.split("\n"):
            if in_code:
                in_code = line != code_end
                unbalanced += line.startswith(code_start)
            elif line == code_end:
                unbalanced += 1
            elif line.startswith(code_start):
                in_code, code_blocks = True, code_blocks + 1
            elif awaited or line.startswith(self._starts):
                awaited = awaited or tuple(end for start, end in self._headings if line.startswith(start))
                unbalanced += bool(awaited) and not line
                awaited = () if not line or line.endswith(awaited) else awaited
            elif line.endswith(self._ends):
                unbalanced += not any(start in line for start, end in self._headings if line.endswith(end))
        return Marks(len(self._item.findall(text)), code_blocks, unbalanced + in_code + bool(awaited))
