"""Count the markers in a text, and those that lack their partner."""

import re
from typing import NamedTuple

from corpusmill.core import Markers


class Marks(NamedTuple):
    total: int
    items: int
    code_blocks: int
    unbalanced: int


class MarkReader:
    def __init__(self, markers: Markers) -> None:
        self._markers = markers
        self._pairs = {(markers.code_start, markers.code_end), *map(markers.heading, range(1, 7))}
        valued = markers.section, markers.subsection, markers.id, markers.ref
        self._openings = {opening for marker in valued if (opening := marker.partition("{}")[0])}
        # An opening comes last, so it matches only where its marker is never closed.
        self._pattern = re.compile("|".join([markers.pattern().pattern, *map(re.escape, sorted(self._openings))]))

    def count(self, text: str) -> int:
        return len(self._pattern.findall(text))

    def read(self, text: str) -> Marks:
        found = self._pattern.findall(text)
        present = set(found)
        unbalanced = sum(map(found.count, present & self._openings))
        unbalanced += sum(_unpaired(found, *pair) for pair in self._pairs if not present.isdisjoint(pair))
        return Marks(
            len(found), found.count(self._markers.list_item), found.count(self._markers.code_start), unbalanced
        )


def _unpaired(found: list[str], start: str, end: str) -> int:
    depth = strays = 0
    for marker in found:
        if marker == end and depth:
            depth -= 1
        elif marker == start:
            depth += 1
        elif marker == end:
            strays += 1
    return depth + strays
