"""A place where personal data was found, and the mask that replaces it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

MASK = re.compile(r"\[[A-Z][A-Z0-9_]{0,80}_MASKED\]")
PRIVATE_KEY = "PRIVATE KEY"


class Hit(NamedTuple):
    start: int
    end: int
    type: str


Finder = Callable[[str], Iterator[Hit]]


def merged(hits: Iterable[Hit]) -> list[Hit]:
    """Hits in order. Those that overlap become one, of the longest's type, so that no piece is left showing."""
    result: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: hit.start):
        if result and hit.start < (last := result[-1]).end:
            longest = max(last, hit, key=lambda hit: hit.end - hit.start)
            result[-1] = Hit(last.start, max(last.end, hit.end), longest.type)
        else:
            result.append(hit)
    return result


def apply_hits(text: str, hits: Iterable[Hit], counts: Counter[str]) -> str:
    parts: list[str] = []
    position = 0
    for hit in merged(hits):
        parts += (text[position : hit.start], f"[{hit.type.upper()}_MASKED]")
        counts[hit.type] += 1
        position = hit.end
    return "".join(parts) + text[position:]


def outside_masks(text: str, hits: Iterable[Hit]) -> list[Hit]:
    """The hits that touch no earlier mask."""
    masked = {position for mask in MASK.finditer(text) for position in range(*mask.span())}
    return [hit for hit in hits if masked.isdisjoint(range(hit.start, hit.end))]
