"""How near two words are in meaning, from a fixed table. See benchmarks/grounding/word_vectors.py."""

import lzma
import math
from collections.abc import Iterable
from functools import cache
from pathlib import Path

BITS = 256
CHINESE_WORDS, ENGLISH_WORDS = 36_000, 9_000  # each the commonest first
TABLE = Path(__file__).with_name("meanings.xz")


@cache
def _table() -> dict[str, int]:
    """Each word's embedding as one bit a dimension: near words differ in few bits."""
    names, _, signs = lzma.decompress(TABLE.read_bytes()).partition(b"\n")
    size = BITS // 8
    return {
        word: int.from_bytes(signs[place * size : (place + 1) * size])
        for place, word in enumerate(names.decode().split())
    }


@cache
def _ranks() -> dict[str, int]:
    scale = CHINESE_WORDS // ENGLISH_WORDS
    return {
        word: rank if rank < CHINESE_WORDS else (rank - CHINESE_WORDS) * scale for rank, word in enumerate(_table())
    }


def rarity(word: str) -> float:
    """From -2.7 for the commonest words to 2.5 for those that the table lacks."""
    return math.log(_ranks().get(word, CHINESE_WORDS) + 200) - 8


def is_common(word: str) -> bool:
    return word in _table()


def meanings(words: Iterable[str]) -> set[int]:
    """A Chinese word that the table lacks stands for the pieces of it that the table has."""
    table, found = _table(), set()
    for word in words:
        pieces = [word] if word in table or word.isascii() else [*word, *map(str.__add__, word, word[1:])]
        found |= {table[piece] for piece in pieces if piece in table}
    return found


def nearness(word: str, others: set[int]) -> float:
    """To the nearest of `others`: 1 for the same word, and about 0.2 by chance."""
    apart = [min(((own ^ other).bit_count() for other in others), default=BITS // 2) for own in meanings([word])]
    return 1 - 2 * sum(apart) / (BITS * len(apart)) if apart else 0.0
