"""What words mean, from a fixed table. See benchmarks/grounding/word_vectors.py."""

import lzma
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

BITS = 256
CHINESE_WORDS, ENGLISH_WORDS = 60_000, 12_000  # each the commonest first
TABLE = Path(__file__).with_name("meanings.xz")
_COMMON = 36_000


@cache
def _table() -> tuple[dict[str, int], NDArray[np.uint8]]:
    """Each word's row, and its embedding as one bit a dimension: near words differ in few bits."""
    names, _, signs = lzma.decompress(TABLE.read_bytes()).partition(b"\n")
    rows = {word: row for row, word in enumerate(names.decode().split())}
    return rows, np.frombuffer(signs, np.uint8).reshape(len(rows), -1)


def is_listed(word: str) -> bool:
    return word in _table()[0]


def _rank(word: str) -> int:
    row = _table()[0].get(word)
    if row is None:
        return CHINESE_WORDS
    return row if row < CHINESE_WORDS else (row - CHINESE_WORDS) * (CHINESE_WORDS // ENGLISH_WORDS)


def is_common(word: str) -> bool:
    return _rank(word) < _COMMON


def rarity(word: str) -> float:
    """From -2.7 for the commonest words to 3 for those that the table lacks."""
    return math.log(_rank(word) + 200) - 8


def vectors(words: Sequence[str]) -> Floats:
    """Of length one, so that a product is 1 for the same word and about 0 by chance. Zero for an unlisted word."""
    rows, signs = _table()
    found = np.array([rows.get(word, -1) for word in words], np.intp)
    unit: Floats = np.where(np.unpackbits(signs[found], axis=1), BITS**-0.5, -(BITS**-0.5)).astype(np.float32)
    unit[found < 0] = 0
    return unit
