"""jieba's table of general Chinese, so that a keyword is what sets the corpus apart from it."""

import numpy as np

from corpusmill.profile.lines import gather, line_spans
from corpusmill.profile.spans import Array, Text
from corpusmill.profile.table import spread
from corpusmill.segment.dictionary import jieba_file

_OPENING_BYTES = 8
_OPENING_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_OPENING_BYTES + 1)], np.uint64)
_SIEVE_BITS = 20


def listed_idf(names: bytes) -> tuple[Array, Array]:
    """The keys and the values of the table's words that are among these lines, and of a few others."""
    starts, lengths = line_spans(names)
    sieve = np.zeros(1 << _SIEVE_BITS, bool)
    sieve[_hash_openings(names, starts, lengths - 1)] = True

    # Most of the table is words that the corpus lacks, and parsing those is slow.
    table = jieba_file("analyse/idf.txt").read_bytes().rstrip() + b"\n"
    word_ends, line_ends = np.flatnonzero(np.frombuffer(table, np.uint8) <= ord(" ")).reshape(-1, 2).T
    starts = np.append(0, line_ends[:-1] + 1)
    rows = np.flatnonzero(sieve.take(_hash_openings(table, starts, word_ends - starts)))
    starts, word_ends, line_ends = starts[rows], word_ends[rows] + 1, line_ends[rows] + 1
    words = Text(gather(table, starts, word_ends - starts).replace(b" ", b"\n").decode())
    values = gather(table, word_ends, line_ends - word_ends).split()
    return words.keys(*words.line_spans()), np.fromiter(map(float, values), float, len(values))


def _hash_openings(text: bytes, starts: Array, lengths: Array) -> Array:
    eights = np.ndarray(len(text), "<u8", text + bytes(_OPENING_BYTES), strides=(1,))
    return spread(eights[starts] & _OPENING_MASKS.take(lengths, mode="clip"), _SIEVE_BITS)
