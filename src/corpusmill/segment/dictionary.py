"""jieba's dictionary as arrays. rjieba holds the same, but does not show it."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

PLANE = 0x10000  # no listed word has a character beyond it


class Words(NamedTuple):
    """Each word is a span of `codes`."""

    codes: Array
    starts: Array
    ends: Array


def jieba_file(name: str) -> Path:
    """Importing jieba itself would take seconds."""
    package = find_spec("jieba")
    assert package is not None
    assert package.origin is not None
    return Path(package.origin).parent / name


def read_dictionary() -> tuple[Words, Array]:
    """The words, and how often each was seen."""
    codes = np.frombuffer(jieba_file("dict.txt").read_bytes().decode().encode("utf-16-le"), "<u2")
    word_ends, count_ends, line_ends = np.flatnonzero(codes <= ord(" ")).reshape(-1, 3).T
    places = word_ends + 1
    counts = codes.take(places).astype(np.int64) - ord("0")
    rows = np.flatnonzero(count_ends - places > 1)
    places = places.take(rows)
    while len(rows):
        places += 1
        counts[rows] = 10 * counts.take(rows) + codes.take(places) - ord("0")
        longer = np.flatnonzero(codes[1:].take(places) != ord(" "))
        rows, places = rows.take(longer), places.take(longer)
    return Words(codes, np.append(0, line_ends[:-1] + 1), word_ends), counts
